#pragma once

#include <mirrorc/markers.h>

#include "Behaviour.generated.h"

REFLECT(Scriptable)
class CScriptedBehaviour {
    GENERATED_BODY()

public:
    virtual ~CScriptedBehaviour() = default;

    FUNCTION()
    virtual float Update(float) { return 0; }
};
