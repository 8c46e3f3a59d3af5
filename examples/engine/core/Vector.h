#pragma once

#include <mirrorc/markers.h>

#include "Vector.generated.h"

namespace Core {

REFLECT(ScriptValue)
struct FVector {
    GENERATED_BODY()

    PROPERTY(Editable)
    float X = 0;

    PROPERTY(Editable)
    float Y = 0;

    PROPERTY(Editable)
    float Z = 0;
};

} // namespace Core
