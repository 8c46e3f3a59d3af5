#include "Editor.h"

#include <fstream>
#include <mirrorc/json.h>
#include <mirrorc/prefab.h>
#include <sstream>

namespace Gems {

namespace {

void Require(const mirrorc::Report& Report) {
    if (!Report)
        throw std::runtime_error(Report.message());
}

mirrorc::Node ReadJson(const std::filesystem::path& Path) {
    std::ostringstream File;
    if (!(File << std::ifstream(Path, std::ios::binary).rdbuf()))
        throw std::runtime_error("cannot read " + Path.string());
    const std::string Text = File.str();
    mirrorc::JsonReader Reader(Text);
    mirrorc::Node Data;
    Require(mirrorc::read(Data, Reader));
    return Data;
}

/// The old file stays whole until the new one is.
void WriteJson(const std::filesystem::path& Path, const mirrorc::Node& Data) {
    std::string Text;
    mirrorc::JsonWriter Writer(Text, 2);
    Require(mirrorc::write(Data, Writer));
    const auto Partial = std::filesystem::path(Path) += ".partial";
    if (!(std::ofstream(Partial, std::ios::binary) << Text << std::endl))
        throw std::runtime_error("cannot write " + Partial.string());
    std::filesystem::rename(Partial, Path);
}

} // namespace

FEditor::FEditor(std::filesystem::path AssetFolder)
    : Folder(std::move(AssetFolder)), Scripts(Folder / "scripts") {
    for (const auto& File : std::filesystem::directory_iterator(Folder / "prefabs")) {
        const std::string Name = File.path().stem().string();
        Game.Prefabs[Name] = ReadJson(File.path());
        Assets.add(Name, "Prefab");
    }
    LoadLevel();
}

void FEditor::Advance(const FUserInput& Input) try {
    if (const std::string News = Scripts.Poll(); !News.empty())
        Status = News;
    for (const auto [Entity, Name] : Game.Registry.view<FName>().each()) {
        if (!Input.Select.empty() && Name.Text == Input.Select)
            Selected = Entity;
    }
    if (CanDo(Input.Command))
        Do(Input.Command);

    Game.Input = Input.Steer;
    for (int Frame = 0; bIsPlaying && Frame < Input.Frames; ++Frame)
        Game.Tick(FrameSeconds);
} catch (const std::exception& Error) {
    Status = Error.what();
}

void FEditor::FinishEdit() {
    mirrorc::Node Edited;
    if (bIsPlaying)
        return;
    if (const mirrorc::Report Saved = mirrorc::save(Game.World, Edited); !Saved) {
        Status = Saved.message();
        return;
    }
    if (mirrorc::Patch Step = mirrorc::diff(Level, Edited); !Step.empty()) {
        History.resize(StepsDone++);
        History.push_back(std::move(Step));
    }
    Level = std::move(Edited);
}

bool FEditor::CanDo(ECommand Command) const {
    switch (Command) {
    case ECommand::None:
        return false;
    case ECommand::Stop:
        return bIsPlaying;
    case ECommand::Undo:
        return !bIsPlaying && StepsDone > 0;
    case ECommand::Redo:
        return !bIsPlaying && StepsDone < History.size();
    case ECommand::Play:
    case ECommand::Save:
    case ECommand::Load:
        return !bIsPlaying;
    case ECommand::Spawn:
        return true;
    case ECommand::Duplicate:
    case ECommand::Delete:
        return Game.Registry.valid(Selected);
    }
    return false;
}

std::string FEditor::NameOf(entt::entity Entity) const {
    const FName* const Name = Game.Registry.try_get<FName>(Entity);
    return Name ? Name->Text : "Entity " + std::to_string(entt::to_entity(Entity));
}

void FEditor::Do(ECommand Command) {
    FinishEdit();
    switch (Command) {
    case ECommand::None:
        break;
    case ECommand::Play:
        bIsPlaying = true;
        break;
    case ECommand::Stop: {
        mirrorc::Options Options;
        Options.keep_entity_numbers = true;
        Require(mirrorc::load(Game.World, Level, Options));
        bIsPlaying = false;
        break;
    }
    case ECommand::Undo:
        Travel(History[StepsDone - 1].inverse());
        --StepsDone;
        break;
    case ECommand::Redo:
        Travel(History[StepsDone]);
        ++StepsDone;
        break;
    case ECommand::Save:
        WriteJson(Folder / "level.json", Level);
        break;
    case ECommand::Load:
        LoadLevel();
        break;
    case ECommand::Spawn:
        Selected = Game.Spawn("Enemy", CGame::ArenaSize * 0.5f);
        break;
    case ECommand::Duplicate: {
        std::vector<entt::entity> Copies;
        Require(mirrorc::duplicate(Game.World, {Selected}, Copies));
        Selected = Copies[0];
        break;
    }
    case ECommand::Delete:
        Game.Registry.destroy(Selected);
        break;
    }
    Status = mirrorc::enum_to_text(Command);
    FinishEdit();
}

void FEditor::LoadLevel() {
    Require(mirrorc::load(Game.World, ReadJson(Folder / "level.json")));
    Require(mirrorc::save(Game.World, Level));
    History.clear();
    StepsDone = 0;
}

void FEditor::Travel(const mirrorc::Patch& Patch) {
    Require(mirrorc::apply_patch(Game.World, Patch));
    Require(mirrorc::save(Game.World, Level));
}

} // namespace Gems
