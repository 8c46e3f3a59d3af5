#pragma once

#include "World.h"

#include <mirrorc/inspector.h>
#include <mirrorc/patch.h>

namespace Inspector {

/// The whole window: a tool bar, the entities, and the components of the selected one.
class FEditor {
public:
    /// `MakeEmptyWorld` gives a world with the pools of every component, for a load to fill.
    FEditor(Core::FWorld& World, Core::FWorld (*MakeEmptyWorld)(), mirrorc::Assets& Assets);

    /// Once a frame.
    void Draw();

    mirrorc::Inspector Grid;
    std::string File = "level.json";
    std::string Status = "Drag a number, or double-click it to type.";

private:
    /// One entry of the history. Without a patch, it added the component.
    struct FEdit {
        Core::FEntity Entity;
        std::string_view Type;
        std::optional<mirrorc::Patch> Patch;
    };

    /// A drag or a typed text changes a value over many frames, and is one edit.
    struct FGesture {
        Core::FEntity Entity;
        mirrorc::Ref Component;
        mirrorc::Node Before;
        unsigned Widget;
    };

    void DrawToolBar();
    void DrawEntities();
    void DrawComponent(mirrorc::Ref Component);
    void DrawAddMenu();
    bool Button(const char* Label, bool bEnabled = true) const;

    void FinishGesture();
    void Record(FEdit Edit);
    void Step(bool bForward);
    void Load();
    /// Shows a failure in the status line.
    bool Succeeds(const mirrorc::Report& Report);

    Core::FWorld& World;
    Core::FWorld (*MakeEmptyWorld)();
    mirrorc::Options Options;
    Core::FEntity Selected{};
    std::optional<FGesture> Gesture;
    std::vector<FEdit> History;
    /// How many entries of the history are in effect.
    std::size_t Done = 0;
};

} // namespace Inspector
