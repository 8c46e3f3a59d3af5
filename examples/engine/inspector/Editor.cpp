#include "Editor.h"

#include "LevelFile.h"
#include "Name.h"

#include <algorithm>
#include <imgui.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

namespace Inspector {

using mirrorc::Ref;

namespace {

bool IsShortcut(ImGuiKey Key) {
    const ImGuiIO& Input = ImGui::GetIO();
    return Input.KeyCtrl && !Input.WantTextInput && ImGui::IsKeyPressed(ImGui::GetKeyIndex(Key));
}

} // namespace

FEditor::FEditor(Core::FWorld& InWorld, Core::FWorld (*InMakeEmptyWorld)(), mirrorc::Assets& Assets)
    : Grid(Assets), World(InWorld), MakeEmptyWorld(InMakeEmptyWorld) {
    Options.resolver = &Assets;
}

void FEditor::Draw() {
    if (Gesture && (Gesture->Widget == 0 || Gesture->Widget != ImGui::GetActiveID()))
        FinishGesture();
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::Begin("Inspector", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    DrawToolBar();
    const float Height = -ImGui::GetTextLineHeightWithSpacing();
    ImGui::BeginChild("Entities", {9 * ImGui::GetFontSize(), Height}, true);
    DrawEntities();
    ImGui::EndChild();
    ImGui::SameLine();
    ImGui::BeginChild("Components", {0, Height}, true);
    if (std::ranges::count(World.Entities(), Selected) != 0) {
        for (const Ref Component : World.Components(Selected))
            DrawComponent(Component);
        DrawAddMenu();
    }
    ImGui::EndChild();
    ImGui::TextDisabled("%s", Status.c_str());
    ImGui::End();
}

void FEditor::DrawToolBar() {
    if (Button("Undo", Done > 0) || IsShortcut(ImGuiKey_Z))
        Step(false);
    ImGui::SameLine();
    if (Button("Redo", Done < History.size()) || IsShortcut(ImGuiKey_Y))
        Step(true);
    ImGui::SameLine(0, 2 * ImGui::GetFontSize());
    if (Button("Save") && Succeeds(SaveLevel(World, File, Options)))
        Status = "Saved " + File;
    ImGui::SameLine();
    if (Button("Load"))
        Load();
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    ImGui::InputText("##File", &File);
}

void FEditor::DrawEntities() {
    for (const Core::FEntity Entity : World.Entities()) {
        const std::string Number = std::to_string(std::uint32_t(Entity));
        std::string Label = "Entity " + Number;
        for (const Ref Component : World.Components(Entity)) {
            if (const auto* Name = Component.as<Core::FName>(); Name && !Name->Text.empty())
                Label = Name->Text;
        }
        if (ImGui::Selectable((Label + "###" + Number).c_str(), Entity == Selected))
            Selected = Entity;
    }
}

void FEditor::DrawComponent(Ref Component) {
    const mirrorc::Type& Type = *Component.type();
    if (Type.has("HideInDetails"))
        return;
    ImGui::PushID(Component.data());
    const bool bOpen =
        ImGui::CollapsingHeader(mirrorc::label_of(Type).c_str(), ImGuiTreeNodeFlags_DefaultOpen);
    // The grid writes straight to the component, so the state to go back to is taken beforehand.
    mirrorc::Node Before;
    const bool bUndoable = bOpen && Succeeds(mirrorc::save(Component, Before, Options));
    if (bOpen && Grid.draw(Component) && bUndoable) {
        if (Gesture && Gesture->Component.data() != Component.data())
            FinishGesture();
        if (!Gesture)
            Gesture = {Selected, Component, std::move(Before), ImGui::GetActiveID()};
    }
    ImGui::PopID();
}

void FEditor::DrawAddMenu() {
    ImGui::Spacing();
    if (Button("Add Component"))
        ImGui::OpenPopup("Add");
    if (!ImGui::BeginPopup("Add"))
        return;
    const std::vector<Ref> Present = World.Components(Selected);
    std::map<std::string, std::vector<const mirrorc::Type*>> ByCategory;
    for (const std::string_view Name : World.ComponentNames()) {
        const mirrorc::Type* Type = mirrorc::find_type(Name);
        const auto IsOfType = [&](Ref Component) { return *Component.type() == *Type; };
        if (!Type->has("HideInComponentList") && std::ranges::none_of(Present, IsOfType))
            ByCategory[std::string(Type->metadata("Category").value_or(""))].push_back(Type);
    }
    for (const auto& [Category, Types] : ByCategory) {
        ImGui::TextDisabled("%s", Category.c_str());
        for (const mirrorc::Type* Type : Types) {
            if (ImGui::Selectable(("  " + mirrorc::label_of(*Type)).c_str()) &&
                World.Add(Selected, Type->name))
                Record({Selected, Type->name, {}});
        }
    }
    ImGui::EndPopup();
}

bool FEditor::Button(const char* Label, bool bEnabled) const {
    ImGui::BeginDisabled(!bEnabled);
    const bool bPressed = ImGui::Button(Label);
    ImGui::EndDisabled();
    return bPressed;
}

void FEditor::FinishGesture() {
    const std::optional<FGesture> Ended = std::exchange(Gesture, std::nullopt);
    mirrorc::Node After;
    if (!Ended || !Succeeds(mirrorc::save(Ended->Component, After, Options)))
        return;
    if (mirrorc::Patch Patch = mirrorc::diff(Ended->Before, After); !Patch.empty())
        Record({Ended->Entity, Ended->Component.type()->name, std::move(Patch)});
}

void FEditor::Record(FEdit Edit) {
    Status =
        (Edit.Patch ? "Edited " : "Added ") + mirrorc::label_of(*mirrorc::find_type(Edit.Type));
    History.resize(Done++);
    History.push_back(std::move(Edit));
}

void FEditor::Step(bool bForward) {
    FinishGesture();
    if (Done == (bForward ? History.size() : 0))
        return;
    const FEdit& Edit = History[bForward ? Done : Done - 1];
    const Ref Component = World.Add(Edit.Entity, Edit.Type);
    if (Edit.Patch && !Succeeds(mirrorc::apply_patch(
                          Component, bForward ? *Edit.Patch : Edit.Patch->inverse(), Options)))
        return;
    Status = (bForward ? "Redid a change to " : "Undid a change to ") +
             mirrorc::label_of(*Component.type());
    if (!Edit.Patch && !bForward)
        World.Remove(Edit.Entity, Edit.Type);
    Done = bForward ? Done + 1 : Done - 1;
    Selected = Edit.Entity;
}

void FEditor::Load() {
    Core::FWorld Loaded = MakeEmptyWorld();
    const mirrorc::Report Report = LoadLevel(Loaded, File, Options);
    if (!Succeeds(Report))
        return;
    Gesture.reset();
    World = std::move(Loaded);
    History.clear();
    Done = 0;
    Status = "Loaded " + File;
    for (const std::string& Key : Report.unmatched)
        Status += "; ignored " + Key;
}

bool FEditor::Succeeds(const mirrorc::Report& Report) {
    if (!Report)
        Status = Report.message();
    return static_cast<bool>(Report);
}

} // namespace Inspector
