#pragma once

#include <mirrorc/markers.h>

#include "Health.generated.h"

namespace Game {

/// How much harm something can take.
REFLECT(Category = "Combat")
struct FHealth {
    GENERATED_BODY()

    /// Hit points when unhurt.
    PROPERTY(Editable, ClampMin = 1)
    float Max = 100;

    PROPERTY(ReadOnly)
    float Current = 50;

    /// Returns the hit points afterwards.
    FUNCTION()
    float Heal(float Amount) {
        Current = Current + Amount < Max ? Current + Amount : Max;
        return Current;
    }
};

} // namespace Game
