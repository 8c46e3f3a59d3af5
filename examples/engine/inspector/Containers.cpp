// The rows of containers, optionals and pointers. A change to one waits until its rows are drawn.
#include "PropertyGrid.h"
#include "Widgets.h"

#include <imgui.h>
#include <mirrorc/json.h>

namespace Inspector {

using mirrorc::Kind;
using mirrorc::Ref;

namespace {

std::string KeyText(Ref Key) {
    if (Key.kind() == Kind::Enum)
        return *mirrorc::enum_text(Key);
    if (Key.kind() == Kind::String)
        return *Key.get<std::string>();
    std::string Text;
    mirrorc::JsonWriter Writer(Text);
    return mirrorc::save(Key, Writer) ? Text : "?";
}

std::string AlternativeLabel(const mirrorc::Shape* Shape) {
    if (!Shape)
        return "None";
    return Shape->type() ? LabelOf(*Shape->type()) : std::string(to_string(Shape->kind()));
}

bool PickAlternative(Ref Variant) {
    const mirrorc::Span<const mirrorc::Shape*> Shapes = Variant.shape().parts();
    const std::size_t Held = Variant.alternative();
    if (!ImGui::BeginCombo("##",
                           Held < Shapes.size() ? AlternativeLabel(Shapes[Held]).c_str() : ""))
        return false;
    bool bPicked = false;
    for (std::size_t At = 0; At < Shapes.size(); ++At) {
        ImGui::PushID(int(At));
        if (ImGui::Selectable(AlternativeLabel(Shapes[At]).c_str(), At == Held) && At != Held)
            bPicked = static_cast<bool>(Variant.choose(At));
        ImGui::PopID();
    }
    ImGui::EndCombo();
    return bPicked;
}

} // namespace

bool FPropertyGrid::Tool(const char* Glyph, const std::string& Path, bool bEnabled) const {
    const float Side = ImGui::GetFrameHeight();
    ImGui::BeginDisabled(!bEnabled);
    ImGui::PushStyleColor(ImGuiCol_Button, 0);
    const bool bPressed = ImGui::Button(Glyph, {Side, Side});
    ImGui::PopStyleColor();
    ImGui::EndDisabled();
    Announce(Path);
    ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
    return bPressed;
}

/// Returns whether the button that adds an element was pressed.
bool FPropertyGrid::DrawCount(Ref Container, bool bResizes, const FRow& Row) {
    const float End = ImGui::GetCursorPosX() + ImGui::CalcItemWidth();
    ImGui::AlignTextToFramePadding();
    ImGui::TextDisabled(Container.size() == 1 ? "%zu element" : "%zu elements", Container.size());
    if (!bResizes)
        return false;
    ImGui::SameLine();
    ImGui::SetCursorPosX(End - ImGui::GetFrameHeight());
    return Tool("+", Row.Path + "/Add");
}

bool FPropertyGrid::DrawSequence(Ref Container, const FRow& Row) {
    const Kind Is = Container.kind();
    const bool bResizes =
        Is == Kind::Vector && !Container.is_const() && !Row.Hints.HasOwn("NoResize");
    const bool bMoves = (Is == Kind::Vector || Is == Kind::Array) && !Container.is_const() &&
                        !Row.Hints.HasOwn("NoReorder");
    const std::size_t Count = Container.size();
    std::size_t Raised = Count;
    std::size_t Removed = Count;
    bool bAdds = false;
    bool bChanged = false;
    if (DrawRow(Row, true, false, [&] { bAdds = DrawCount(Container, bResizes, Row); })) {
        for (std::size_t At = 0; At < Count; ++At) {
            FRow Element{std::to_string(At), Row.Path + "[" + std::to_string(At) + "]", Row.Hints};
            Element.ToolCount = int(bMoves) + int(bResizes);
            Element.Tools = [&] {
                Raised = bMoves && Tool("↑", Element.Path + "/Raise", At != 0) ? At : Raised;
                Removed = bResizes && Tool("×", Element.Path + "/Remove") ? At : Removed;
            };
            bChanged |= DrawValue(*Container.at(At), Element);
        }
        ImGui::TreePop();
    }
    return (bAdds && Container.append()) || (Removed < Count && Container.erase_at(Removed)) ||
           (Raised < Count && Container.at(Raised)->swap(*Container.at(Raised - 1))) || bChanged;
}

bool FPropertyGrid::DrawKeyed(Ref Container, const FRow& Row) {
    const bool bResizes = !Container.is_const() && !Row.Hints.HasOwn("NoResize");
    const mirrorc::Parameter NewKey[] = {{"Key", Container.shape().key(), mirrorc::Passing::Value}};
    bool bAdds = false;
    bool bChanged = false;
    Ref Removed;
    if (DrawRow(Row, true, false,
                [&] { bAdds = Ask(DrawCount(Container, bResizes, Row), NewKey, "Add", Row); })) {
        int Index = 0;
        static_cast<void>(Container.for_each([&](Ref Key, Ref Value) {
            const std::string Name = Key ? KeyText(Key) : std::to_string(Index);
            FRow Entry{Name, Row.Path + "[" + Name + "]", Row.Hints};
            Entry.ToolCount = int(bResizes);
            Entry.Tools = [&] {
                if (bResizes && Tool("×", Entry.Path + "/Remove"))
                    Removed = Key ? Key : Value;
            };
            ImGui::PushID(Index++);
            bChanged |= DrawValue(Value, Entry);
            ImGui::PopID();
        }));
        ImGui::TreePop();
    }
    if (Removed) {
        const mirrorc::Result<mirrorc::Value> Key = mirrorc::Value::copy(Removed);
        return Key && Container.erase(*Key);
    }
    return (bAdds && Container.insert(Drafts[0])) || bChanged;
}

bool FPropertyGrid::DrawHolder(Ref Holder, const FRow& Row) {
    const bool bOptional = Holder.kind() == Kind::Optional;
    const auto Contents = [&] {
        const Ref Inner = (bOptional ? Holder.at(0) : Holder.target()).value_or({});
        return Holder.is_const() ? Inner.as_const() : Inner;
    };
    // What is borrowed is edited where it is owned.
    const mirrorc::Ownership Owns = Holder.shape().ownership();
    const bool bShared = Owns == mirrorc::Ownership::Shared && !Row.Hints.Has("AssetType");
    const bool bFolds = Contents() && (bOptional || Owns == mirrorc::Ownership::Unique || bShared);
    // A shared object may lead back to itself, so it starts folded.
    if (bShared && bFolds)
        ImGui::GetStateStorage()->GetIntRef(ImGui::GetID(Row.Path.c_str()), 0);

    bool bChanged = false;
    const bool bOpen = DrawRow(Row, bFolds, Holder.is_const(), [&] {
        bool bSet = Holder.size() != 0;
        bChanged = bOptional ? ImGui::Checkbox("##", &bSet) && Holder.resize(bSet ? 1 : 0)
                             : EditPointer(Holder, Row.Hints, Assets);
        Announce(Row.Path + "/Choose");
    });
    if (bOpen)
        bChanged |= DrawContents(Contents(), Row);
    return bChanged;
}

bool FPropertyGrid::DrawVariant(Ref Variant, const FRow& Row) {
    bool bChanged = false;
    const bool bOpen = DrawRow(Row, Variant.size() != 0, Variant.is_const(), [&] {
        bChanged = PickAlternative(Variant);
        Announce(Row.Path + "/Choose");
    });
    if (bOpen)
        bChanged |= DrawContents(Variant.at(0).value_or({}), Row);
    return bChanged;
}

bool FPropertyGrid::DrawContents(Ref Inner, const FRow& Row) {
    const bool bChanged = Inner.kind() == Kind::Struct
                              ? DrawMembers(Inner, Row, true)
                              : Inner && DrawValue(Inner, {"Value", Row.Path, Row.Hints});
    ImGui::TreePop();
    return bChanged;
}

bool FPropertyGrid::DrawConverted(Ref Value, const FRow& Row) {
    mirrorc::Result<mirrorc::Value> Copy = Value.converted();
    if (!Copy)
        return false;
    const bool bReadOnly = Value.is_const() || Value.shape().can(mirrorc::Shape::View);
    return DrawValue(bReadOnly ? Copy->ref().as_const() : Copy->ref(), Row) && Value.set(*Copy);
}

} // namespace Inspector
