#pragma once

#include "Vector.h"

#include "Light.generated.h"

namespace Game {

/// A light that shines in all directions.
REFLECT(Component, Category = "Rendering", DisplayName = "Point Light")
struct FLight {
    GENERATED_BODY()

    PROPERTY(Editable, Color)
    Core::FVector Tint{1, 1, 1};

    PROPERTY(Editable, Units = "lm", ClampMin = 0, Delta = 10)
    float Brightness = 800;

    PROPERTY(Editable, DisplayName = "Casts Shadows", Category = "Shadows")
    bool bShadows = false;

    PROPERTY(Editable, EditCondition = "bShadows", Units = "m", Category = "Shadows")
    float ShadowRange = 10;
};

} // namespace Game
