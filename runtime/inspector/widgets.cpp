// The widgets of numbers, text and colours.
#include "widgets.h"

#include <algorithm>
#include <cmath>
#include <imgui.h>
#include <limits>

namespace mirrorc::inspector_detail {

namespace {

/// Returns the `T` that is nearest to a bound. An integer type uses `whole`, which is the bound
/// rounded inwards.
template <class T>
T bound_as(double bound, double whole) {
    constexpr T least = std::numeric_limits<T>::lowest();
    constexpr T most = std::numeric_limits<T>::max();
    const double wanted = std::is_integral_v<T> ? whole : bound;
    return wanted <= static_cast<double>(least)  ? least
           : wanted >= static_cast<double>(most) ? most
                                                 : static_cast<T>(wanted);
}

template <class T>
T clamped(T number, const Hints& hints) {
    // The comparisons are negated, so that a NaN is out of bounds too.
    if (const auto given = hints.number("ClampMin")) {
        if (const T least = bound_as<T>(*given, std::ceil(*given)); !(number >= least))
            return least;
    }
    if (const auto given = hints.number("ClampMax")) {
        if (const T most = bound_as<T>(*given, std::floor(*given)); !(number <= most))
            return most;
    }
    return number;
}

/// Writes the units into the right end of the last item.
void draw_units(const std::string& units) {
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    const float left = ImGui::GetItemRectMax().x - padding.x - ImGui::CalcTextSize(units.c_str()).x;
    ImGui::GetWindowDrawList()->AddText({left, ImGui::GetItemRectMin().y + padding.y},
                                        ImGui::GetColorU32(ImGuiCol_TextDisabled), units.c_str());
}

/// `T` is the widest signed, unsigned or floating type. `set` refuses a number that does not fit
/// the value's own type.
template <class T>
bool edit_number(Ref value, const Hints& hints, ImGuiDataType type, std::string format) {
    const T before = *value.get<T>();
    const std::string units = hints.text("Units");
    T number = before;
    bool is_edited = false;
    if (hints.has("NoDrag")) {
        is_edited = ImGui::InputScalar("##", type, &number, nullptr, nullptr, format.c_str());
        draw_units(units);
    } else {
        format += units.empty() ? "" : " ";
        for (const char letter : units)
            format.append(letter == '%' ? 2 : 1, letter);
        const double step = hints.number("Delta").value_or(std::is_integral_v<T> ? 0.2 : 0.1);
        is_edited = ImGui::DragScalar("##", type, &number, static_cast<float>(step), nullptr,
                                      nullptr, format.c_str(), ImGuiSliderFlags_NoRoundToFormat);
    }
    number = clamped(number, hints);
    return is_edited && number != before && value.set(number);
}

/// Not every engine compiles ImGui's own overloads for `std::string`.
bool input_text(std::string& text, bool is_multiline) {
    const ImGuiInputTextCallback resize = [](ImGuiInputTextCallbackData* data) {
        std::string& edited = *static_cast<std::string*>(data->UserData);
        edited.resize(static_cast<std::size_t>(data->BufTextLen));
        data->Buf = edited.data();
        return 0;
    };
    constexpr ImGuiInputTextFlags flags = ImGuiInputTextFlags_CallbackResize;
    if (!is_multiline)
        return ImGui::InputText("##", text.data(), text.size() + 1, flags, resize, &text);
    const ImVec2 size(0, 2.2f * ImGui::GetFrameHeight());
    return ImGui::InputTextMultiline("##", text.data(), text.size() + 1, size, flags, resize,
                                     &text);
}

bool edit_file_path(std::string& path) {
    const float side = ImGui::GetFrameHeight();
    const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
    ImGui::BeginGroup();
    ImGui::SetNextItemWidth(ImGui::CalcItemWidth() - side - gap);
    bool is_edited = input_text(path, false);
    ImGui::SameLine(0, gap);
    if (ImGui::Button("...", {side, side}))
        ImGui::OpenPopup("Files");
    ImGui::EndGroup();
    if (ImGui::BeginPopup("Files")) {
        is_edited |= pick_file(path);
        ImGui::EndPopup();
    }
    return is_edited;
}

bool edit_text(std::string& text, const Hints& hints, Assets* assets) {
    if (assets && hints.has("AssetType"))
        return pick_asset_name(text, hints, assets);
    if (hints.has("FilePath"))
        return edit_file_path(text);
    return input_text(text, hints.has("Multiline"));
}

bool edit_characters(Ref array, const Hints& hints, Assets* assets) {
    std::string text(static_cast<const char*>(array.data()), array.size());
    text.resize(std::min(text.find('\0'), text.size()));
    if (!edit_text(text, hints, assets) || text.size() >= array.size() || array.is_const())
        return false;
    text.resize(array.size());
    return text.copy(static_cast<char*>(array.data()), text.size()) != 0;
}

} // namespace

bool is_scalar(Ref value) {
    return value.kind() <= Kind::Enum ||
           (value.kind() == Kind::Array && value.shape().element()->cpp_id == cpp_id<char>);
}

bool edit_scalar(Ref value, const Hints& hints, Assets* assets) {
    const Kind kind = value.kind();
    if (kind == Kind::Boolean) {
        bool is_on = *value.get<bool>();
        return ImGui::Checkbox("##", &is_on) && value.set(is_on);
    }
    if (kind == Kind::Enum)
        return pick_enumerator(value);
    if (kind == Kind::String) {
        std::string text = value.get<std::string>().value_or("");
        return edit_text(text, hints, assets) && value.set(text);
    }
    if (kind == Kind::Array)
        return edit_characters(value, hints, assets);
    if (kind == Kind::U32 && hints.has("Color")) {
        ImVec4 color = ImGui::ColorConvertU32ToFloat4(*value.get<ImU32>());
        return ImGui::ColorEdit4("##", &color.x) &&
               value.set(ImGui::ColorConvertFloat4ToU32(color));
    }
    if (is_floating(kind)) {
        const char* format = kind == Kind::F32 ? "%.6g" : "%.15g";
        return edit_number<double>(value, hints, ImGuiDataType_Double, format);
    }
    // An integer is signed where it can be, so that a drag below zero does not wrap around.
    return kind == Kind::U64 ? edit_number<ImU64>(value, hints, ImGuiDataType_U64, "%llu")
                             : edit_number<ImS64>(value, hints, ImGuiDataType_S64, "%lld");
}

bool edit_color(const std::vector<Ref>& channels, const Hints& hints) {
    const bool are_bytes = is_integer(channels[0].kind());
    float color[4] = {};
    for (std::size_t at = 0; at < channels.size(); ++at)
        color[at] = channels[at].get<float>().value_or(0) / (are_bytes ? 255.0f : 1.0f);
    ImGuiColorEditFlags flags = are_bytes ? ImGuiColorEditFlags_Uint8 : ImGuiColorEditFlags_Float;
    if (channels.size() == 3)
        flags |= ImGuiColorEditFlags_NoAlpha;
    if (!ImGui::ColorEdit4("##", color, flags))
        return false;

    bool changed = false;
    for (std::size_t at = 0; at < channels.size(); ++at) {
        const Result<> done = are_bytes
                                  ? channels[at].set(clamped(std::lround(color[at] * 255), hints))
                                  : channels[at].set(clamped(color[at], hints));
        changed |= static_cast<bool>(done);
    }
    return changed;
}

} // namespace mirrorc::inspector_detail
