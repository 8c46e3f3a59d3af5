#pragma once
#include <mirrorc/bridge.h>
#include <mirrorc/markers.h>

#include "Caller.generated.h"

/// Calls Godot through the generated methods, and through pointer calls that are written by hand.
REFLECT(GodotClass = "Node2D")
struct Caller {
    GENERATED_BODY()

    /// Prints the case, the side, the nanoseconds of a call and its last result, between tabs.
    FUNCTION()
    void Run(int Turns);
};
