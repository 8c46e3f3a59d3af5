// What the editor does, apart from how it looks: play and stop, undo, saving and loading.
#pragma once

#include "Game.h"
#include "Scripts.h"

#include <mirrorc/assets.h>
#include <mirrorc/patch.h>
#include <optional>
#include <vector>

#include "Editor.generated.h"

namespace Gems {

REFLECT(NoLua, NoCSharp)
enum class ECommand { None, Play, Stop, Undo, Redo, Save, Load, Spawn, Duplicate, Delete };

/// What the user does for some frames. A recording has one on each line, as JSON.
REFLECT(AllFields, NoLua, NoCSharp)
struct FUserInput {
    GENERATED_BODY()

    int Frames = 1;
    FVec Steer;
    /// The `FName` of an entity to select, before the command.
    std::string Select;
    ECommand Command = ECommand::None;
};

class FEditor {
public:
    static constexpr float FrameSeconds = 1.0f / 60;

    /// Loads the scripts, the prefabs and the level. It throws if it cannot.
    explicit FEditor(std::filesystem::path AssetFolder);

    /// Carries out the input, and runs the game for that long if it is playing.
    void Advance(const FUserInput& Input);
    /// Makes a step of the history out of all that has changed in the level since the last one.
    void FinishEdit();

    bool IsPlaying() const { return bIsPlaying; }
    bool CanDo(ECommand Command) const;
    std::string NameOf(entt::entity Entity) const;

private:
    std::filesystem::path Folder;
    FScripts Scripts;

public:
    CGame Game;
    mirrorc::AssetList Assets;
    entt::entity Selected = entt::null;
    std::string Status = "Press Play, and steer with the arrow keys.";

private:
    void Do(ECommand Command);
    void LoadLevel();
    void Travel(const mirrorc::Patch& Patch);

    /// The level as of the last finished edit. Stop goes back to it.
    mirrorc::Node Level;
    std::vector<mirrorc::Patch> History;
    /// How many steps of the history are in effect.
    std::size_t StepsDone = 0;
    bool bIsPlaying = false;
};

} // namespace Gems
