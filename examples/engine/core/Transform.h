#pragma once

#include "Vector.h"

#include "Transform.generated.h"

namespace Core {

/// Where an entity is.
REFLECT(Component, Category = "Scene")
struct FTransform {
    GENERATED_BODY()

    PROPERTY(Editable, Replicated, Units = "m", Delta = 0.1)
    FVector Position;

    /// The turn about the vertical axis.
    PROPERTY(Editable, Replicated, Units = "deg", ClampMin = -180, ClampMax = 180)
    float Yaw = 0;

    FUNCTION()
    void Move(const FVector& By) {
        Position = {Position.X + By.X, Position.Y + By.Y, Position.Z + By.Z};
    }
};

} // namespace Core
