#pragma once

#include "Vector.h"

#include <cstdint>
#include <memory>

#include "Body.generated.h"

namespace Game {

REFLECT(BitMask)
enum class ELayers : std::uint8_t { None = 0, Ground = 1, Players = 2, Arrows = 4 };

REFLECT()
class CShape {
    GENERATED_BODY()

public:
    virtual ~CShape() = default;

    FUNCTION()
    virtual float Volume() const = 0;
};

REFLECT()
class CSphere : public CShape {
    GENERATED_BODY()

public:
    float Volume() const override { return 4.18879f * Radius * Radius * Radius; }

private:
    PROPERTY(Editable, Units = "m", ClampMin = 0, Delta = 0.05)
    float Radius = 0.5f;
};

REFLECT()
class CBox : public CShape {
    GENERATED_BODY()

public:
    float Volume() const override { return Size.X * Size.Y * Size.Z; }

private:
    PROPERTY(Editable, Units = "m", ClampMin = 0, Delta = 0.05)
    Core::FVector Size{1, 1, 1};
};

/// Lets an entity move and collide.
REFLECT(Component, Category = "Physics")
struct FBody {
    GENERATED_BODY()

    PROPERTY(Editable)
    std::unique_ptr<CShape> Shape;

    PROPERTY(Editable)
    ELayers CollidesWith = ELayers::Ground;

    PROPERTY(ReadOnly, NoSerialize, Units = "m/s")
    Core::FVector Velocity;
};

} // namespace Game
