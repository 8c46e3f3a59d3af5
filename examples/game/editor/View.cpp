#include "View.h"

#include <algorithm>
#include <imgui.h>

namespace Gems {

namespace {

bool IsDown(ImGuiKey Key) {
    return !ImGui::GetIO().WantTextInput && ImGui::IsKeyDown(ImGui::GetKeyIndex(Key));
}

bool IsShortcut(ImGuiKey Key) {
    return ImGui::GetIO().KeyCtrl && IsDown(Key) && ImGui::IsKeyPressed(ImGui::GetKeyIndex(Key));
}

void DrawShape(ImDrawList& Canvas, const FLook& Look, ImVec2 Centre, float Radius) {
    const ImU32 Colour = ImColor(Look.Tint[0], Look.Tint[1], Look.Tint[2]);
    switch (Look.Shape) {
    case EShape::Circle:
        return Canvas.AddCircleFilled(Centre, Radius, Colour);
    case EShape::Diamond:
        return Canvas.AddNgonFilled(Centre, Radius, Colour, 4);
    case EShape::Triangle:
        return Canvas.AddNgonFilled(Centre, Radius, Colour, 3);
    case EShape::Ring:
        return Canvas.AddCircle(Centre, Radius, Colour, 0, 3);
    }
}

} // namespace

FView::FView(FEditor& InEditor) : Editor(InEditor), Inspector(InEditor.Assets) {
    Inspector.entity_name = [this](mirrorc::Entity Entity) {
        return Editor.NameOf(static_cast<entt::entity>(Entity));
    };
}

FUserInput FView::Draw() {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::Begin("Gems", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    FUserInput Input;
    Input.Command = DrawToolBar();
    Input.Steer.X = float(IsDown(ImGuiKey_RightArrow) - IsDown(ImGuiKey_LeftArrow));
    Input.Steer.Y = float(IsDown(ImGuiKey_DownArrow) - IsDown(ImGuiKey_UpArrow));

    const float Em = ImGui::GetFontSize();
    const float Height = -ImGui::GetTextLineHeightWithSpacing();
    ImGui::BeginChild("Entities", {8 * Em, Height}, true);
    DrawEntities();
    ImGui::EndChild();
    ImGui::SameLine();
    ImGui::BeginChild("Arena", {-25 * Em, Height});
    DrawArena();
    ImGui::EndChild();
    ImGui::SameLine();
    ImGui::BeginChild("Inspector", {0, Height}, true);
    if (Inspector.draw(Editor.Game.World, entt::to_integral(Editor.Selected)))
        bIsEditing = true;
    ImGui::EndChild();
    ImGui::TextDisabled("%s", Editor.Status.c_str());
    ImGui::End();

    // A whole drag is one step of the history.
    if (bIsEditing && !ImGui::IsAnyItemActive()) {
        bIsEditing = false;
        Editor.FinishEdit();
    }
    return Input;
}

ECommand FView::DrawToolBar() const {
    ECommand Chosen = IsShortcut(ImGuiKey_Z)   ? ECommand::Undo
                      : IsShortcut(ImGuiKey_Y) ? ECommand::Redo
                                               : ECommand::None;
    for (const mirrorc::Enumerator& Enumerator : mirrorc::type_of<ECommand>().enumerators) {
        const auto Command = static_cast<ECommand>(Enumerator.value);
        if (Command == ECommand::None)
            continue;
        ImGui::BeginDisabled(!Editor.CanDo(Command));
        if (ImGui::Button(mirrorc::label_of(Enumerator).c_str()))
            Chosen = Command;
        ImGui::EndDisabled();
        ImGui::SameLine();
    }
    ImGui::NewLine();
    return Chosen;
}

void FView::DrawEntities() {
    std::vector<mirrorc::Entity> Numbers;
    Editor.Game.World.list(Numbers);
    for (const mirrorc::Entity Number : Numbers) {
        const auto Entity = static_cast<entt::entity>(Number);
        const std::string Label = Editor.NameOf(Entity) + "###" + std::to_string(Number);
        if (ImGui::Selectable(Label.c_str(), Entity == Editor.Selected))
            Editor.Selected = Entity;
    }
}

void FView::DrawArena() {
    const ImVec2 Corner = ImGui::GetCursorScreenPos();
    const ImVec2 Room = ImGui::GetContentRegionAvail();
    const float Scale = std::min(Room.x / CGame::ArenaSize.X, Room.y / CGame::ArenaSize.Y);
    const auto ToScreen = [&](FVec At) {
        return ImVec2(Corner.x + At.X * Scale, Corner.y + At.Y * Scale);
    };
    ImDrawList& Canvas = *ImGui::GetWindowDrawList();
    Canvas.AddRectFilled(Corner, ToScreen(CGame::ArenaSize), IM_COL32(12, 14, 20, 255));

    const bool bIsClicked = ImGui::IsWindowHovered() && ImGui::IsMouseClicked(0);
    const FVec Mouse = FVec{ImGui::GetMousePos().x - Corner.x, ImGui::GetMousePos().y - Corner.y};
    const entt::registry& Registry = Editor.Game.Registry;
    for (const auto [Entity, Body, Look] : Registry.view<FBody, FLook>().each()) {
        const ImVec2 Centre = ToScreen(Body.Position);
        const float Radius = Body.Radius * Scale;
        DrawShape(Canvas, Look, Centre, Radius);
        if (const FHealth* const Health = Registry.try_get<FHealth>(Entity)) {
            for (int Life = 0; Life < Health->Lives; ++Life) {
                const float Across = 9 * (float(Life) - float(Health->Lives - 1) / 2);
                Canvas.AddCircleFilled({Centre.x + Across, Centre.y - Radius - 11}, 3,
                                       IM_COL32_WHITE);
            }
        }
        if (bIsClicked && Body.Position.DistanceTo(Mouse * (1 / Scale)) < Body.Radius)
            Editor.Selected = Entity;
        if (Entity == Editor.Selected)
            Canvas.AddCircle(Centre, Radius + 4, IM_COL32(255, 255, 255, 140));
    }
}

} // namespace Gems
