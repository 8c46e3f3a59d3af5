// The game without a window: `gems_replay < assets/recording.jsonl`. It draws the editor into
// nothing, and prints the state of the game after each line of input.

#include "View.h"

#include <imgui.h>
#include <iostream>
#include <mirrorc/json.h>

namespace {

void PrintState(const Gems::FEditor& Editor) {
    const entt::registry& Registry = Editor.Game.Registry;
    std::cout << Editor.Status << " | entities: " << Registry.view<Gems::FName>().size()
              << ", gems: " << Registry.view<Gems::FGem>().size();
    if (Registry.valid(Editor.Selected)) {
        std::cout << " | " << Editor.NameOf(Editor.Selected);
        if (const auto* Body = Registry.try_get<Gems::FBody>(Editor.Selected))
            std::cout << " at " << Body->Position.X << ", " << Body->Position.Y;
        if (const auto* Health = Registry.try_get<Gems::FHealth>(Editor.Selected))
            std::cout << ", lives: " << Health->Lives;
        if (const auto* Script = Registry.try_get<Gems::FScript>(Editor.Selected))
            std::cout << ' ' << mirrorc::to_json(Script->Class);
    }
    std::cout << std::endl;
}

} // namespace

int main() try {
    mirrorc_register_Gems();
    Gems::FEditor Editor(GEMS_ASSETS);
    Gems::FView View(Editor);
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().DisplaySize = {1240, 610};
    ImGui::GetIO().Fonts->Build();
    std::cout.precision(1);
    std::cout << std::fixed;

    for (std::string Line; std::getline(std::cin, Line);) {
        Gems::FUserInput Input;
        if (const mirrorc::Report Read = mirrorc::from_json(Input, Line); !Read)
            throw std::runtime_error(Line + ": " + Read.message());
        Editor.Advance(Input);
        ImGui::NewFrame();
        View.Draw();
        ImGui::Render();
        PrintState(Editor);
    }
    ImGui::DestroyContext();
} catch (const std::exception& Error) {
    std::cerr << "error: " << Error.what() << '\n';
    return 1;
}
