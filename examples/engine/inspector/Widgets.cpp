#include "Widgets.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <imgui.h>
#include <imgui_stdlib.h>
#include <limits>
#include <sstream>

namespace Inspector {

using mirrorc::Kind;
using mirrorc::Ref;

namespace {

template <class T>
T Clamped(T Number, const FHints& Hints) {
    const auto Bound = [](double Limit, double Whole) {
        constexpr T Least = std::numeric_limits<T>::lowest();
        constexpr T Most = std::numeric_limits<T>::max();
        const double Wanted = std::is_integral_v<T> ? Whole : Limit;
        return Wanted <= double(Least) ? Least : Wanted >= double(Most) ? Most : T(Wanted);
    };
    // Negated, so that a NaN is out of bounds too.
    if (const auto Min = Hints.Number("ClampMin"); Min && !(Number >= Bound(*Min, std::ceil(*Min))))
        return Bound(*Min, std::ceil(*Min));
    if (const auto Max = Hints.Number("ClampMax");
        Max && !(Number <= Bound(*Max, std::floor(*Max))))
        return Bound(*Max, std::floor(*Max));
    return Number;
}

/// `T` is the widest type of its family. `set` refuses what the value's own type cannot hold.
template <class T>
bool EditNumber(Ref Value, const FHints& Hints, ImGuiDataType Type, std::string Format) {
    const T Before = *Value.get<T>();
    T Number = Before;
    bool bEdited = false;
    const std::string Units = Hints.Text("Units");
    const std::string Bare = Format;
    Format += Units.empty() ? "" : " ";
    for (const char Letter : Units)
        Format.append(Letter == '%' ? 2 : 1, Letter);
    if (Hints.Has("NoDrag")) {
        bEdited = ImGui::InputScalar("##", Type, &Number, nullptr, nullptr, Bare.c_str());
        const ImVec2 Padding = ImGui::GetStyle().FramePadding;
        const float Left =
            ImGui::GetItemRectMax().x - Padding.x - ImGui::CalcTextSize(Units.c_str()).x;
        ImGui::GetWindowDrawList()->AddText({Left, ImGui::GetItemRectMin().y + Padding.y},
                                            ImGui::GetColorU32(ImGuiCol_TextDisabled),
                                            Units.c_str());
    } else {
        const auto Step = float(Hints.Number("Delta").value_or(std::is_integral_v<T> ? 0.2 : 0.1));
        bEdited = ImGui::DragScalar("##", Type, &Number, Step, nullptr, nullptr, Format.c_str(),
                                    ImGuiSliderFlags_NoRoundToFormat);
    }
    Number = Clamped(Number, Hints);
    return bEdited && Number != Before && Value.set(Number);
}

bool EditEnum(Ref Value) {
    const mirrorc::Type& Type = *Value.type();
    const bool bMask = Type.is(Type.BitMask);
    const std::int64_t Now = *Type.enum_from_text(*mirrorc::enum_text(Value));
    const mirrorc::Enumerator* Exact = Type.find_enumerator(Now);
    if (!ImGui::BeginCombo("##", (Exact ? LabelOf(*Exact) : Type.enum_to_text(Now)).c_str()))
        return false;
    std::int64_t Chosen = Now;
    for (const mirrorc::Enumerator& Option : Type.enumerators) {
        if (Option.has("Hidden") || (bMask && Option.value == 0))
            continue;
        bool bOn = bMask ? (Now & Option.value) == Option.value : Now == Option.value;
        if (bMask && ImGui::Checkbox(LabelOf(Option).c_str(), &bOn))
            Chosen = bOn ? Now | Option.value : Now & ~Option.value;
        else if (!bMask && ImGui::Selectable(LabelOf(Option).c_str(), bOn))
            Chosen = Option.value;
        ShowToolTip(Option);
    }
    ImGui::EndCombo();
    return Chosen != Now && mirrorc::set_enum_text(Value, Type.enum_to_text(Chosen));
}

/// `Kinds` is a list with commas. An empty one offers every kind.
bool IsOffered(const FAsset& Asset, const std::string& Kinds) {
    std::istringstream List(Kinds);
    for (std::string Wanted; std::getline(List >> std::ws, Wanted, ',');) {
        if (Wanted.substr(0, Wanted.find_last_not_of(' ') + 1) == Asset.Kind)
            return true;
    }
    return Kinds.empty();
}

bool PickAsset(std::string& Name, const FAssets& Assets,
               mirrorc::Callback<bool(const FAsset&)> Suits) {
    if (!ImGui::BeginCombo("##", Name.empty() ? "None" : Name.c_str()))
        return false;
    const std::string Before = Name;
    if (ImGui::Selectable("None", Before.empty()))
        Name.clear();
    for (const FAsset& Asset : Assets.All) {
        if (Suits(Asset) && ImGui::Selectable(Asset.Name.c_str(), Asset.Name == Before))
            Name = Asset.Name;
    }
    ImGui::EndCombo();
    return Name != Before;
}

/// A folder is a submenu, so only those that are opened are read.
bool PickFileIn(const std::filesystem::path& Folder, std::string& Path) {
    std::error_code Unreadable;
    std::vector<std::filesystem::directory_entry> Entries;
    for (const auto& Entry : std::filesystem::directory_iterator(Folder, Unreadable))
        Entries.push_back(Entry);
    std::ranges::sort(Entries);
    bool bPicked = false;
    for (const auto& Entry : Entries) {
        const std::string Name = Entry.path().filename().string();
        if (!Entry.is_directory(Unreadable)) {
            if (ImGui::MenuItem(Name.c_str())) {
                Path = Entry.path().lexically_normal().generic_string();
                bPicked = true;
            }
        } else if (ImGui::BeginMenu(Name.c_str())) {
            bPicked |= PickFileIn(Entry.path(), Path);
            ImGui::EndMenu();
        }
    }
    return bPicked;
}

bool EditFilePath(std::string& Path) {
    const float Side = ImGui::GetFrameHeight();
    const float Gap = ImGui::GetStyle().ItemInnerSpacing.x;
    ImGui::BeginGroup();
    ImGui::SetNextItemWidth(ImGui::CalcItemWidth() - Side - Gap);
    bool bEdited = ImGui::InputText("##", &Path);
    ImGui::SameLine(0, Gap);
    if (ImGui::Button("...", {Side, Side}))
        ImGui::OpenPopup("Files");
    ImGui::EndGroup();
    if (ImGui::BeginPopup("Files")) {
        bEdited |= PickFileIn(".", Path);
        ImGui::EndPopup();
    }
    return bEdited;
}

bool EditText(std::string& Text, const FHints& Hints, const FAssets& Assets) {
    if (Hints.Has("AssetType")) {
        const std::string Kinds = Hints.Text("AssetType");
        return PickAsset(Text, Assets,
                         [&](const FAsset& Asset) { return IsOffered(Asset, Kinds); });
    }
    if (Hints.Has("FilePath"))
        return EditFilePath(Text);
    if (Hints.Has("Multiline"))
        return ImGui::InputTextMultiline("##", &Text, {0, 2.2f * ImGui::GetFrameHeight()});
    return ImGui::InputText("##", &Text);
}

bool PickClass(Ref Owner) {
    const Ref Object = Owner.target().value_or({});
    const mirrorc::Type* Declared = Owner.shape().element()->type();
    const auto Label = [](const mirrorc::Type* Type) { return Type ? LabelOf(*Type) : "Value"; };
    if (!ImGui::BeginCombo("##", Object ? Label(Object.type()).c_str() : "None"))
        return false;
    bool bPicked = ImGui::Selectable("None", !Object) && Object && Owner.clear();
    auto Types = Declared ? Declared->derived() : std::vector<const mirrorc::Type*>();
    Types.insert(Types.begin(), Declared);
    for (const mirrorc::Type* Type : Types) {
        if (Type && Type->is(Type->Abstract))
            continue;
        const bool bCurrent = Object && (!Type || *Type == *Object.type());
        if (ImGui::Selectable(Label(Type).c_str(), bCurrent) && !bCurrent)
            bPicked = static_cast<bool>(Owner.emplace(Type));
        if (Type)
            ShowToolTip(*Type);
    }
    ImGui::EndCombo();
    return bPicked;
}

} // namespace

bool IsScalar(Ref Value) {
    return Value.kind() <= Kind::Enum || (Value.kind() == Kind::Array &&
                                          Value.shape().element()->cpp_id == mirrorc::cpp_id<char>);
}

bool EditScalar(Ref Value, const FHints& Hints, const FAssets& Assets) {
    const Kind Is = Value.kind();
    if (Is == Kind::Boolean) {
        bool bOn = *Value.get<bool>();
        return ImGui::Checkbox("##", &bOn) && Value.set(bOn);
    }
    if (Is == Kind::Enum)
        return EditEnum(Value);
    if (Is == Kind::String) {
        std::string Text = *Value.get<std::string>();
        return EditText(Text, Hints, Assets) && Value.set(Text);
    }
    if (Is == Kind::Array) {
        std::string Text(static_cast<const char*>(Value.data()), Value.size());
        Text.resize(std::min(Text.find('\0'), Text.size()));
        if (!EditText(Text, Hints, Assets) || Text.size() >= Value.size())
            return false;
        Text.resize(Value.size());
        return Text.copy(static_cast<char*>(Value.data()), Text.size()) != 0;
    }
    if (Is == Kind::U32 && Hints.Has("Color")) {
        ImVec4 Color = ImGui::ColorConvertU32ToFloat4(*Value.get<ImU32>());
        return ImGui::ColorEdit4("##", &Color.x) &&
               Value.set(ImGui::ColorConvertFloat4ToU32(Color));
    }
    if (mirrorc::is_floating(Is))
        return EditNumber<double>(Value, Hints, ImGuiDataType_Double,
                                  Is == Kind::F32 ? "%.6g" : "%.15g");
    // Signed where it can be, so that a drag below zero does not wrap around.
    return Is == Kind::U64 ? EditNumber<ImU64>(Value, Hints, ImGuiDataType_U64, "%llu")
                           : EditNumber<ImS64>(Value, Hints, ImGuiDataType_S64, "%lld");
}

bool EditColor(const std::vector<Ref>& Channels, const FHints& Hints) {
    const bool bBytes = mirrorc::is_integer(Channels[0].kind());
    float Color[4] = {};
    for (std::size_t At = 0; At < Channels.size(); ++At)
        Color[At] = Channels[At].get<float>().value_or(0) / (bBytes ? 255 : 1);
    const ImGuiColorEditFlags Flags =
        (bBytes ? ImGuiColorEditFlags_Uint8 : ImGuiColorEditFlags_Float) |
        (Channels.size() == 3 ? ImGuiColorEditFlags_NoAlpha : 0);
    if (!ImGui::ColorEdit4("##", Color, Flags))
        return false;
    bool bChanged = false;
    for (std::size_t At = 0; At < Channels.size(); ++At) {
        bChanged |= static_cast<bool>(
            bBytes ? Channels[At].set(Clamped(std::lround(Color[At] * 255), Hints))
                   : Channels[At].set(Clamped(Color[At], Hints)));
    }
    return bChanged;
}

bool EditPointer(Ref Pointer, const FHints& Hints, FAssets& Assets) {
    const mirrorc::Ownership Owns = Pointer.shape().ownership();
    if (Owns == mirrorc::Ownership::Unique ||
        (Owns == mirrorc::Ownership::Shared && !Hints.Has("AssetType")))
        return PickClass(Pointer);
    const mirrorc::Type* Wanted = Pointer.shape().element()->type();
    const auto Suits = [&](const FAsset& Asset) {
        return Wanted && Asset.Object.cast(*Wanted) && IsOffered(Asset, Hints.Text("AssetType"));
    };
    std::string Name = Assets.name(Pointer).value_or(Pointer.target() ? "Not an asset" : "");
    return PickAsset(Name, Assets, Suits) &&
           (Name.empty() ? Pointer.clear() : Assets.bind(Pointer, Name));
}

} // namespace Inspector
