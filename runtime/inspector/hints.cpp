#include "hints.h"

#include <imgui.h>

namespace mirrorc {

namespace inspector_detail {

namespace {

bool is_upper_at(std::string_view text, std::size_t at) {
    return at < text.size() && text[at] >= 'A' && text[at] <= 'Z';
}

bool is_lower_at(std::string_view text, std::size_t at) {
    return at < text.size() && text[at] >= 'a' && text[at] <= 'z';
}

bool is_for_editors(const Property& property) {
    return property.is(Property::Editable) || property.is(Property::ReadOnly);
}

} // namespace

const Property* Hints::nearest_with(std::string_view key) const {
    return has_own(key) ? own_ : outer_ ? outer_->nearest_with(key) : nullptr;
}

std::string Hints::text(std::string_view key) const {
    const Property* found = nearest_with(key);
    return found ? std::string(*found->metadata(key)) : "";
}

std::optional<double> Hints::number(std::string_view key) const {
    const Property* found = nearest_with(key);
    return found ? found->number(key) : std::nullopt;
}

std::string category_of(const Named& named) {
    return std::string(named.metadata("Category").value_or(""));
}

void show_tool_tip(const Named& named) {
    const auto tip = named.metadata("ToolTip");
    if (tip && ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled))
        ImGui::SetTooltip("%s", std::string(*tip).c_str());
}

bool is_shown(const Property& property, bool is_nested) {
    const Type* type = property.shape->type();
    if (property.is(Property::Hidden) || (type && type->has("HideInDetails")))
        return false;
    if (is_for_editors(property))
        return true;
    for (const Property& sibling : property.owner->properties) {
        if (is_for_editors(sibling))
            return false;
    }
    return is_nested;
}

} // namespace inspector_detail

std::string label_of(const Named& named) {
    using inspector_detail::is_lower_at;
    using inspector_detail::is_upper_at;

    if (const auto given = named.metadata("DisplayName"))
        return std::string(*given);
    std::string_view name = named.name.substr(named.name.find_last_of(":.") + 1);
    if (is_upper_at(name, 1) && is_lower_at(name, 2) && name.find_first_of("bCEF") == 0)
        name.remove_prefix(1);
    std::string label;
    for (std::size_t at = 0; at < name.size(); ++at) {
        if (at != 0 && is_lower_at(name, at - 1) && is_upper_at(name, at))
            label += ' ';
        label += name[at];
    }
    return label;
}

} // namespace mirrorc
