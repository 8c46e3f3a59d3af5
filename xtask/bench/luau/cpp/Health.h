#pragma once

#include <mirrorc/markers.h>

#include "Health.generated.h"

REFLECT()
struct FHealth {
    GENERATED_BODY()

    PROPERTY()
    float Max = 100;

    PROPERTY()
    float Current = 0;

    FUNCTION()
    float Heal(float Amount) { return Current += Amount; }
};
