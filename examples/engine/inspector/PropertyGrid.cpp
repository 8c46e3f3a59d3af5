#include "PropertyGrid.h"

#include "Widgets.h"

#include <algorithm>
#include <imgui.h>

namespace Inspector {

using mirrorc::Kind;
using mirrorc::Ref;

namespace {

bool BeginGrid(float Width = 0) {
    if (!ImGui::BeginTable("Grid", 2, ImGuiTableFlags_SizingStretchProp, {Width, 0}))
        return false;
    ImGui::TableSetupColumn("Name", 0, 0.35f);
    ImGui::TableSetupColumn("Value", 0, 0.65f);
    return true;
}

std::string Below(const std::string& Path, std::string_view Name) {
    return Path + (Path.empty() ? "" : ".") + std::string(Name);
}

/// The numbers of a vector or a colour, which share a row. Empty for anything else.
std::vector<Ref> ComponentsOf(Ref Value, const FHints& Hints) {
    std::vector<Ref> Numbers;
    const auto Take = [&](Ref Number) {
        Numbers.push_back(Number);
        const bool bFits =
            Numbers.size() <= 4 && (is_integer(Number.kind()) || is_floating(Number.kind()));
        return bFits ? mirrorc::Error::Ok : mirrorc::Error::WrongType;
    };
    const auto TakeMember = [&](Ref Owner, const mirrorc::Property& Member) {
        const bool bPlain = IsShown(Member, true) && !Member.is(Member.ReadOnly) &&
                            !Member.has("ClampMin") && !Member.has("ClampMax") &&
                            !Member.has("EditCondition");
        const bool bShort = Member.name.size() == 1 || Hints.Has("Color");
        return Take(bPlain && bShort ? Member.ref(Owner).value_or({}) : Ref());
    };
    const bool bAll =
        Value.kind() == Kind::Array
            ? static_cast<bool>(Value.for_each([&](Ref, Ref Number) { return Take(Number); }))
            : static_cast<bool>(Value.for_each_property(TakeMember));
    return bAll ? Numbers : std::vector<Ref>();
}

void CollectActions(const mirrorc::Type& Type, std::vector<const mirrorc::Function*>& Actions) {
    for (const mirrorc::Base& Base : Type.bases) {
        if (Base.type())
            CollectActions(*Base.type(), Actions);
    }
    using mirrorc::Function;
    constexpr auto Passive =
        Function::Const | Function::Static | Function::PostLoad | Function::PropertyChanged;
    for (const Function& Own : Type.functions) {
        std::erase_if(Actions, [&](const Function* Hidden) {
            return Hidden == &Own || (Hidden->name == Own.name && *Hidden->owner != Type);
        });
        if ((Own.flags & Passive) == 0 && Own.name != "FromSaved")
            Actions.push_back(&Own);
    }
}

} // namespace

bool FPropertyGrid::Draw(Ref Object) {
    if (!BeginGrid())
        return false;
    const bool bChanged = DrawMembers(Object.real(), {"", ""}, false);
    ImGui::EndTable();
    return bChanged;
}

bool FPropertyGrid::DrawMembers(Ref Object, const FRow& Outer, bool bNested) {
    std::vector<std::pair<Ref, const mirrorc::Property*>> Properties;
    std::vector<const mirrorc::Function*> Actions;
    std::vector<std::string> Categories = {""};
    const auto List = [&](const mirrorc::Named& Member) {
        if (std::ranges::count(Categories, CategoryOf(Member)) == 0)
            Categories.push_back(CategoryOf(Member));
    };
    static_cast<void>(Object.for_each_property([&](Ref Owner, const mirrorc::Property& Property) {
        if (IsShown(Property, bNested)) {
            Properties.emplace_back(Owner, &Property);
            List(Property);
        }
    }));
    for (const mirrorc::Property& Static : Object.type()->statics) {
        if (IsShown(Static, false)) {
            Properties.emplace_back(Object, &Static);
            List(Static);
        }
    }
    CollectActions(*Object.type(), Actions);
    for (const mirrorc::Function* Action : Actions)
        List(*Action);

    bool bChanged = false;
    for (const std::string& Category : Categories) {
        const bool bHeaded = !Category.empty();
        if (bHeaded && !DrawRow({Category, Outer.Path + "/" + Category}, true, false, nullptr))
            continue;
        for (const auto& [Owner, Property] : Properties) {
            if (CategoryOf(*Property) == Category)
                bChanged |= DrawProperty(Owner, *Property, Outer);
        }
        std::vector<const mirrorc::Function*> Here = Actions;
        std::erase_if(Here, [&](auto* Action) { return CategoryOf(*Action) != Category; });
        if (!Here.empty()) {
            DrawRow({"", Outer.Path + "/Actions"}, false, Object.is_const(), [&] {
                for (const mirrorc::Function* Action : Here)
                    bChanged |= DrawFunction(Object, *Action, Outer);
            });
        }
        if (bHeaded)
            ImGui::TreePop();
    }
    return bChanged;
}

bool FPropertyGrid::DrawProperty(Ref Owner, const mirrorc::Property& Property, const FRow& Outer) {
    const FRow Row{
        LabelOf(Property), Below(Outer.Path, Property.name), {Property, Outer.Hints}, &Property};
    const auto Condition = Property.metadata("EditCondition");
    ImGui::PushID(&Property);
    bool bDrawn = false;
    bool bChanged = false;
    // A static field is no part of the object, so undo could not take an edit of it back.
    const bool bEditable = !Property.is(Property.ReadOnly) && !Property.is(Property.Static);
    if (bEditable && (!Condition || ConditionHolds(Owner, *Condition))) {
        // An error keeps an unchanged value from going through the setter.
        bChanged = static_cast<bool>(Property.edit(Owner, [&](Ref Value) {
            bDrawn = true;
            return DrawValue(Value, Row) ? mirrorc::Error::Ok : mirrorc::Error::Empty;
        }));
    }
    if (!bDrawn)
        static_cast<void>(Property.read(Owner, [&](Ref Value) { DrawValue(Value, Row); }));
    ImGui::PopID();
    if (bChanged)
        static_cast<void>(mirrorc::notify_changed(Owner, Property.name));
    return bChanged;
}

bool FPropertyGrid::DrawFunction(Ref Object, const mirrorc::Function& Function, const FRow& Outer) {
    const FRow Row{LabelOf(Function), Outer.Path + "/" + std::string(Function.name)};
    ImGui::PushID(&Function);
    bool bCalled = ImGui::Button((Row.Label + (Function.required != 0 ? "..." : "")).c_str());
    ShowToolTip(Function);
    Announce(Row.Path);
    ImGui::SameLine();
    std::vector<Ref> Arguments;
    if (Function.required != 0) {
        bCalled = Ask(bCalled, {Function.parameters.begin(), Function.required}, "Call", Row);
        if (bCalled)
            Arguments.assign(Drafts.begin(), Drafts.end());
    }
    ImGui::PopID();
    return bCalled && Function.apply(Object, {Arguments.data(), Arguments.size()});
}

bool FPropertyGrid::DrawValue(Ref Value, const FRow& Row) {
    const Kind Is = Value.kind();
    bool bChanged = false;
    if (IsScalar(Value)) {
        const bool bReadOnly = Value.is_const() || Value.shape().can(mirrorc::Shape::View);
        DrawRow(Row, false, bReadOnly, [&] {
            bChanged = EditScalar(Value, Row.Hints, Assets);
            Announce(Row.Path);
        });
    } else if (const std::vector<Ref> Numbers = ComponentsOf(Value, Row.Hints); !Numbers.empty()) {
        DrawRow(Row, false, Value.is_const(),
                [&] { bChanged = DrawComponents(Numbers, Value, Row); });
    } else if (Is == Kind::Struct) {
        if (DrawRow(Row, true, false, nullptr)) {
            bChanged = DrawMembers(Value, Row, true);
            ImGui::TreePop();
        }
    } else if (Is == Kind::Optional || is_pointer(Is)) {
        bChanged = DrawHolder(Value, Row);
    } else if (Is == Kind::Variant) {
        bChanged = DrawVariant(Value, Row);
    } else if (Is == Kind::Converted) {
        bChanged = DrawConverted(Value, Row);
    } else if (is_container(Is)) {
        bChanged =
            Is == Kind::Set || Is == Kind::Map ? DrawKeyed(Value, Row) : DrawSequence(Value, Row);
    } else {
        DrawRow(Row, false, true, [&] { ImGui::Text("(%s)", to_string(Is).data()); });
    }
    return bChanged;
}

bool FPropertyGrid::DrawComponents(const std::vector<Ref>& Numbers, Ref Whole, const FRow& Row) {
    const auto Members =
        Whole.type() ? Whole.type()->all_properties() : std::vector<const mirrorc::Property*>();
    const auto Notify = [&](std::size_t At) {
        if (!Members.empty())
            static_cast<void>(mirrorc::notify_changed(Whole, Members[At]->name));
    };
    if (Row.Hints.Has("Color") && Numbers.size() >= 3) {
        const bool bChanged = EditColor(Numbers, Row.Hints);
        Announce(Row.Path);
        for (std::size_t At = 0; bChanged && At < Numbers.size(); ++At)
            Notify(At);
        return bChanged;
    }

    constexpr ImU32 AxisColors[] = {0xff5a5ae0, 0xff64be6e, 0xffeb965a, 0xffa0a0a0};
    const float Gap = ImGui::GetStyle().ItemInnerSpacing.x;
    const float Width = (ImGui::CalcItemWidth() + Gap) / float(Numbers.size()) - Gap;
    bool bChanged = false;
    for (std::size_t At = 0; At < Numbers.size(); ++At) {
        ImGui::PushID(int(At));
        ImGui::SetNextItemWidth(Width);
        if (EditScalar(Numbers[At], Members.empty() ? Row.Hints : FHints(*Members[At], Row.Hints),
                       Assets)) {
            bChanged = true;
            Notify(At);
        }
        Announce(Members.empty() ? Row.Path + "[" + std::to_string(At) + "]"
                                 : Below(Row.Path, Members[At]->name));
        const ImVec2 Corner = ImGui::GetItemRectMin();
        ImGui::GetWindowDrawList()->AddRectFilled(Corner, {Corner.x + 3, ImGui::GetItemRectMax().y},
                                                  ImGui::GetColorU32(AxisColors[At]));
        ImGui::SameLine(0, Gap);
        ImGui::PopID();
    }
    return bChanged;
}

bool FPropertyGrid::DrawRow(const FRow& Row, bool bFolds, bool bReadOnly,
                            const std::function<void()>& Editor) {
    ImGui::TableNextColumn();
    ImGui::AlignTextToFramePadding();
    ImGuiTreeNodeFlags Flags =
        ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_SpanAvailWidth;
    Flags |= Row.Hints.HasOwn("DefaultCollapsed") && Row.Help ? 0 : ImGuiTreeNodeFlags_DefaultOpen;
    bool bOpen = false;
    if (bFolds) {
        bOpen = ImGui::TreeNodeEx(Row.Path.c_str(), Flags, "%s", Row.Label.c_str());
        Announce(Row.Path + "/Fold");
    } else {
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetTreeNodeToLabelSpacing());
        ImGui::TextUnformatted(Row.Label.c_str());
    }
    if (Row.Help)
        ShowToolTip(*Row.Help);

    ImGui::TableNextColumn();
    ImGui::PushID(Row.Path.c_str());
    const float Gap = ImGui::GetStyle().ItemInnerSpacing.x;
    const float Tools = float(Row.ToolCount) * (ImGui::GetFrameHeight() + Gap);
    const float Width = ImGui::GetContentRegionAvail().x - Tools;
    const ImVec2 Start = ImGui::GetCursorPos();
    ImGui::PushItemWidth(Width);
    ImGui::BeginDisabled(bReadOnly);
    if (Editor)
        Editor();
    ImGui::EndDisabled();
    ImGui::PopItemWidth();
    if (Row.Tools) {
        ImGui::SetCursorPos({Start.x + Width + Gap, Start.y});
        Row.Tools();
    }
    ImGui::PopID();
    if (bOpen)
        ImGui::TreePush(Row.Path.c_str());
    return bOpen;
}

bool FPropertyGrid::Ask(bool bOpen, mirrorc::Span<mirrorc::Parameter> Wanted, const char* Verb,
                        const FRow& Row) {
    // A popup within the popup would replace the drafts that the outer one is drawing.
    if (bAsking)
        return false;
    if (bOpen) {
        Drafts.clear();
        for (const mirrorc::Parameter& Parameter : Wanted) {
            mirrorc::Result<mirrorc::Value> Made = mirrorc::Value::make(*Parameter.shape);
            Drafts.push_back(Made ? std::move(*Made) : mirrorc::Value());
        }
        ImGui::OpenPopup("Ask");
    }
    if (!ImGui::BeginPopup("Ask"))
        return false;
    bAsking = true;
    if (BeginGrid(24 * ImGui::GetFontSize())) {
        for (std::size_t At = 0; At < Wanted.size(); ++At)
            DrawValue(Drafts[At],
                      {LabelOf({Wanted[At].name}), Row.Path + "/" + std::to_string(At)});
        ImGui::EndTable();
    }
    bAsking = false;
    const bool bConfirmed = ImGui::Button(Verb, {-1, 0});
    Announce(Row.Path + "/Confirm");
    if (bConfirmed)
        ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return bConfirmed;
}

void FPropertyGrid::Announce(const std::string& Path) const {
    if (AfterWidget)
        AfterWidget(Path);
}

} // namespace Inspector
