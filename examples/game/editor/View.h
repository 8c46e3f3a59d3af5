// Draws the editor with Dear ImGui: a tool bar, the entities, the arena and the inspector.
#pragma once

#include "Editor.h"

#include <mirrorc/inspector.h>

namespace Gems {

class FView {
public:
    explicit FView(FEditor& Editor);

    /// Draws one frame, and returns what the user has asked for in it.
    FUserInput Draw();

private:
    ECommand DrawToolBar() const;
    void DrawEntities();
    void DrawArena();

    FEditor& Editor;
    mirrorc::Inspector Inspector;
    /// The inspector has changed something, in a drag that may not be over yet.
    bool bIsEditing = false;
};

} // namespace Gems
