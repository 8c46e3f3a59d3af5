// The rows of the grid, and which kind of row each value gets.
#include "grid.h"

#include "widgets.h"

#include <imgui.h>

namespace mirrorc {

namespace inspector_detail {

namespace {

bool begin_grid(float width = 0) {
    if (!ImGui::BeginTable("Grid", 2, ImGuiTableFlags_SizingStretchProp, {width, 0}))
        return false;
    ImGui::TableSetupColumn("Name", 0, 0.35f);
    ImGui::TableSetupColumn("Value", 0, 0.65f);
    return true;
}

/// Returns the numbers of a vector or a colour, which share a row. For any other value the list is
/// empty.
std::vector<Ref> numbers_of(Ref value, const Hints& hints) {
    std::vector<Ref> numbers;
    const auto take = [&](Ref number) {
        numbers.push_back(number);
        const bool is_number = is_integer(number.kind()) || is_floating(number.kind());
        return is_number && numbers.size() <= 4 ? Error::Ok : Error::WrongType;
    };
    const auto take_member = [&](Ref owner, const Property& member) {
        const bool is_plain = is_shown(member, true) && !member.is(Property::ReadOnly) &&
                              !member.has("ClampMin") && !member.has("ClampMax") &&
                              !member.has("EditCondition");
        const bool is_short = member.name.size() == 1 || hints.has("Color");
        return take(is_plain && is_short ? member.ref(owner).value_or({}) : Ref());
    };
    const Result<> took_all = value.kind() == Kind::Array
                                  ? value.for_each([&](Ref, Ref number) { return take(number); })
                                  : value.for_each_property(take_member);
    return took_all ? numbers : std::vector<Ref>();
}

} // namespace

std::string path_below(const std::string& path, std::string_view name) {
    return path + (path.empty() ? "" : ".") + std::string(name);
}

bool Grid::draw_object(Ref object, const std::string& path) {
    if (!begin_grid())
        return false;
    const bool changed = object.kind() == Kind::Struct
                             ? draw_members(object.real(), {"", path}, false)
                             : object && draw_value(object, {"Value", path});
    ImGui::EndTable();
    return changed;
}

bool Grid::draw_value(Ref value, const Row& row) {
    const Kind kind = value.kind();
    bool changed = false;
    if (const Inspector::Widget* custom = custom_widget(value.shape())) {
        // The widget takes a mutable value, so it gets a copy of a constant.
        Result<Value> copy = value.is_const() ? Value::copy(value) : Error::Empty;
        draw_row(row, false, value.is_const(), [&] {
            if (!value.is_const())
                changed = custom->edit(value);
            else if (copy)
                custom->edit(*copy);
            announce(row.path);
        });
    } else if (is_entity(value.shape())) {
        draw_row(row, false, value.is_const(), [&] {
            changed = pick_entity(value);
            announce(row.path);
        });
    } else if (is_scalar(value)) {
        draw_row(row, false, value.is_const() || value.shape().can(Shape::View), [&] {
            changed = edit_scalar(value, row.hints, inspector_.assets_);
            announce(row.path);
        });
    } else if (const std::vector<Ref> numbers = numbers_of(value, row.hints);
               !numbers.empty() && !is_entity(numbers[0].shape())) {
        draw_row(row, false, value.is_const(),
                 [&] { changed = draw_numbers(numbers, value, row); });
    } else if (kind == Kind::Struct) {
        if (draw_row(row, true, false, [] {})) {
            changed = draw_members(value, row, true);
            ImGui::TreePop();
        }
    } else if (kind == Kind::Optional || is_pointer(kind)) {
        changed = draw_holder(value, row);
    } else if (kind == Kind::Variant) {
        changed = draw_variant(value, row);
    } else if (kind == Kind::Converted) {
        changed = draw_converted(value, row);
    } else if (kind == Kind::Set || kind == Kind::Map) {
        changed = draw_keyed(value, row);
    } else if (is_container(kind)) {
        changed = draw_sequence(value, row);
    } else {
        const std::string text = "(" + std::string(to_string(kind)) + ")";
        draw_row(row, false, true, [&] { ImGui::TextUnformatted(text.c_str()); });
    }
    return changed;
}

bool Grid::draw_numbers(const std::vector<Ref>& numbers, Ref whole, const Row& row) {
    const auto members =
        whole.type() ? whole.type()->all_properties() : std::vector<const Property*>();
    const auto notify = [&](std::size_t at) {
        if (!members.empty())
            static_cast<void>(notify_changed(whole, members[at]->name));
    };
    if (row.hints.has("Color") && numbers.size() >= 3) {
        const bool changed = edit_color(numbers, row.hints);
        announce(row.path);
        for (std::size_t at = 0; changed && at < numbers.size(); ++at)
            notify(at);
        return changed;
    }

    constexpr ImU32 axis_colors[] = {IM_COL32(224, 90, 90, 255), IM_COL32(110, 190, 100, 255),
                                     IM_COL32(90, 150, 235, 255), IM_COL32(160, 160, 160, 255)};
    const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
    const float width = (ImGui::CalcItemWidth() + gap) / static_cast<float>(numbers.size()) - gap;
    bool changed = false;
    for (std::size_t at = 0; at < numbers.size(); ++at) {
        ImGui::PushID(static_cast<int>(at));
        ImGui::SetNextItemWidth(width);
        const Hints hints = members.empty() ? row.hints : Hints(*members[at], row.hints);
        if (edit_scalar(numbers[at], hints, inspector_.assets_)) {
            changed = true;
            notify(at);
        }
        announce(members.empty() ? row.path + "[" + std::to_string(at) + "]"
                                 : path_below(row.path, members[at]->name));
        const ImVec2 corner = ImGui::GetItemRectMin();
        ImGui::GetWindowDrawList()->AddRectFilled(corner, {corner.x + 3, ImGui::GetItemRectMax().y},
                                                  ImGui::GetColorU32(axis_colors[at]));
        ImGui::SameLine(0, gap);
        ImGui::PopID();
    }
    return changed;
}

bool Grid::draw_row(const Row& row, bool folds, bool is_read_only, Callback<void()> widget) const {
    ImGui::TableNextColumn();
    ImGui::AlignTextToFramePadding();
    bool is_open = false;
    if (folds) {
        ImGuiTreeNodeFlags flags =
            ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_SpanAvailWidth;
        if (!row.help || !row.hints.has_own("DefaultCollapsed"))
            flags |= ImGuiTreeNodeFlags_DefaultOpen;
        is_open = ImGui::TreeNodeEx(row.path.c_str(), flags, "%s", row.label.c_str());
        announce(row.path + "/Fold");
    } else {
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetTreeNodeToLabelSpacing());
        ImGui::TextUnformatted(row.label.c_str());
    }
    if (row.help)
        show_tool_tip(*row.help);

    ImGui::TableNextColumn();
    ImGui::PushID(row.path.c_str());
    const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
    const float tools = static_cast<float>(row.tool_count) * (ImGui::GetFrameHeight() + gap);
    const float width = ImGui::GetContentRegionAvail().x - tools;
    const ImVec2 start = ImGui::GetCursorPos();
    ImGui::PushItemWidth(width);
    ImGui::BeginDisabled(is_read_only);
    widget();
    ImGui::EndDisabled();
    ImGui::PopItemWidth();
    if (row.tool_count != 0) {
        ImGui::SetCursorPos({start.x + width + gap, start.y});
        row.tools();
    }
    ImGui::PopID();
    if (is_open)
        ImGui::TreePush(row.path.c_str());
    return is_open;
}

bool Grid::ask(bool opens, Span<Parameter> wanted, const char* verb, const Row& row) {
    // A popup within the popup would replace the drafts that the outer one is drawing.
    if (is_asking_)
        return false;
    std::vector<Value>& drafts = inspector_.drafts_;
    if (opens) {
        drafts.clear();
        for (const Parameter& parameter : wanted) {
            Result<Value> made = Value::make(*parameter.shape);
            drafts.push_back(made ? std::move(*made) : Value());
            clear_entity(drafts.back());
        }
        ImGui::OpenPopup("Ask");
    }
    if (drafts.size() != wanted.size() || !ImGui::BeginPopup("Ask"))
        return false;

    is_asking_ = true;
    if (begin_grid(24 * ImGui::GetFontSize())) {
        for (std::size_t at = 0; at < wanted.size(); ++at)
            draw_value(drafts[at],
                       {label_of({wanted[at].name}), row.path + "/" + std::to_string(at)});
        ImGui::EndTable();
    }
    is_asking_ = false;

    const bool is_confirmed = ImGui::Button(verb, {-1, 0});
    announce(row.path + "/Confirm");
    if (is_confirmed)
        ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return is_confirmed;
}

const Inspector::Widget* Grid::custom_widget(const Shape& shape) const {
    const Inspector::Widget* latest = nullptr;
    for (const Inspector::Widget& widget : inspector_.widgets_) {
        if (widget.cpp_id == shape.cpp_id && !shape.can(Shape::PackedBit))
            latest = &widget;
    }
    return latest;
}

void Grid::announce(const std::string& path) const {
    if (inspector_.after_widget)
        inspector_.after_widget(path);
}

} // namespace inspector_detail

bool Inspector::draw(Ref object) {
    return inspector_detail::Grid(*this, nullptr).draw_object(object, "");
}

bool Inspector::draw(Ref object, const World& world) {
    return inspector_detail::Grid(*this, &world).draw_object(object, "");
}

EntityEdit Inspector::draw(World& world, Entity entity) {
    return inspector_detail::Grid(*this, &world).draw_entity(world, entity);
}

} // namespace mirrorc
