// The data of the game. Each component here is saved, inspected, undone and scripted, with no list
// to keep anywhere else.
#pragma once

#include <mirrorc/markers.h>
#include <string>

#include "Components.generated.h"

namespace Gems {

REFLECT(ScriptValue, AllFields)
struct FVec {
    GENERATED_BODY()

    float X = 0;
    float Y = 0;

    FUNCTION() FVec operator+(FVec Other) const { return {X + Other.X, Y + Other.Y}; }
    FUNCTION() FVec operator*(float Factor) const { return {X * Factor, Y * Factor}; }
    FUNCTION() float DistanceTo(FVec Other) const;
    /// A vector of length one that points from here to `Other`, or zero if that is here.
    FUNCTION() FVec DirectionTo(FVec Other) const;
};

REFLECT(Component)
struct FName {
    GENERATED_BODY()

    PROPERTY(Editable) std::string Text;
};

/// Where an entity is. The arena is 16 by 12 metres.
REFLECT(Component)
struct FBody {
    GENERATED_BODY()

    PROPERTY(Editable, Delta = 0.05, Units = "m") FVec Position = { 8, 6 };
    PROPERTY(NoSerialize) FVec Velocity;
    PROPERTY(Editable, ClampMin = 0.1, ClampMax = 3, Delta = 0.01, Units = "m") float Radius = 0.4f;

    FUNCTION() bool Touches(const FBody& Other) const;
};

REFLECT()
enum class EShape { Circle, Diamond, Triangle, Ring };

REFLECT(Component)
struct FLook {
    GENERATED_BODY()

    PROPERTY(Editable) EShape Shape = EShape::Circle;
    PROPERTY(Editable, Color) float Tint[3] = { 1, 1, 1 };
};

REFLECT(Component)
struct FHealth {
    GENERATED_BODY()

    PROPERTY(Editable, ClampMin = 0, ClampMax = 10) int Lives = 3;
};

REFLECT(Component)
struct FGem {
    GENERATED_BODY()

    PROPERTY(Editable, ClampMin = 1) int Points = 10;
};

/// Makes instances of a prefab at this entity's position.
REFLECT(Component)
struct FSpawner {
    GENERATED_BODY()

    PROPERTY(Editable, AssetType = "Prefab") std::string Prefab;
    PROPERTY(Editable, ClampMin = 0.1, Delta = 0.05, Units = "s") float Period = 3;
    PROPERTY() float Waited = 0;
};

/// The entity is destroyed at the end of the frame.
REFLECT(Component, HideInComponentList)
struct FDead {
    GENERATED_BODY()
};

} // namespace Gems
