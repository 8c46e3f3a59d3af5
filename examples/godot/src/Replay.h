#pragma once

#include <godot_classes.h>
#include <mirrorc/markers.h>

#include "Replay.generated.h"

namespace gd = mirrorc::gd;

REFLECT()
struct FRecordedInput {
    GENERATED_BODY()

    /// The physics step that the input preceded.
    PROPERTY()
    int Step = 0;

    PROPERTY()
    std::string Action;

    PROPERTY()
    bool bPressed = false;
};

/// With `-- record FILE` it writes the player's input to a file. With `-- replay FILE` it plays
/// that back, and then quits.
REFLECT(GodotClass = "Node", GodotName = "Replay")
class CReplay {
    GENERATED_BODY()

    FUNCTION()
    void _ready();

    FUNCTION()
    void _input(const gd::InputEvent& Event);

    FUNCTION()
    void _physics_process(double);

    FUNCTION()
    void _exit_tree();

    void Record(const std::string& Action, bool bPressed);

    PROPERTY(Editable)
    gd::PackedStringArray Actions = {"ui_accept", "ui_left", "ui_right", "ui_up", "ui_down"};

    /// The inputs that are still to be played, with the next one last.
    PROPERTY(ScriptHidden)
    std::vector<FRecordedInput> Pending;

    PROPERTY(ScriptHidden)
    gd::FileAccess Recording;

    PROPERTY(ReadOnly)
    int Step = 0;
};
