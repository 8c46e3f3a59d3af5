// The rows of containers, optionals and pointers. Elements are added, removed or moved only after
// all of a container's rows have been drawn.
#include "grid.h"
#include "widgets.h"

#include <cstdio>
#include <imgui.h>

namespace mirrorc::inspector_detail {

namespace {

/// Returns the label of a map's entry. The parts of a struct or a container are separated by
/// commas.
std::string key_text(Ref key) {
    const Kind kind = key.kind();
    if (kind == Kind::Boolean)
        return *key.get<bool>() ? "true" : "false";
    if (kind == Kind::Enum)
        return *enum_text(key);
    if (kind == Kind::String)
        return key.get<std::string>().value_or("?");
    if (is_integer(kind)) {
        return is_signed(kind) ? std::to_string(*key.get<std::int64_t>())
                               : std::to_string(*key.get<std::uint64_t>());
    }
    if (is_floating(kind)) {
        char text[32];
        static_cast<void>(std::snprintf(text, sizeof text, "%g", *key.get<double>()));
        return text;
    }

    std::string parts;
    const auto add = [&](Ref part) { parts += (parts.empty() ? "" : ", ") + key_text(part); };
    static_cast<void>(key.for_each([&](Ref, Ref part) { add(part); }));
    static_cast<void>(key.for_each_property(
        [&](Ref owner, const Property& member) { return member.read(owner, add); }));
    return parts.empty() ? "?" : parts;
}

} // namespace

bool Grid::draw_tool(Tool tool, const std::string& path, bool is_enabled) const {
    const float side = ImGui::GetFrameHeight();
    ImGui::BeginDisabled(!is_enabled);
    ImGui::PushStyleColor(ImGuiCol_Button, ImU32{0});
    // The multiplication sign is in Latin-1, which ImGui's own font has.
    const bool is_pressed = tool == Tool::Raise ? ImGui::ArrowButton("Raise", ImGuiDir_Up)
                            : tool == Tool::Add ? ImGui::Button("+", {side, side})
                                                : ImGui::Button("\xc3\x97", {side, side});
    ImGui::PopStyleColor();
    ImGui::EndDisabled();
    announce(path + (tool == Tool::Raise ? "/Raise" : tool == Tool::Add ? "/Add" : "/Remove"));
    ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
    return is_pressed;
}

bool Grid::draw_count(Ref container, bool resizes, const Row& row) const {
    const float end = ImGui::GetCursorPosX() + ImGui::CalcItemWidth();
    const std::size_t count = container.size();
    ImGui::AlignTextToFramePadding();
    ImGui::TextDisabled("%s %s", std::to_string(count).c_str(),
                        count == 1 ? "element" : "elements");
    if (!resizes)
        return false;
    ImGui::SameLine();
    ImGui::SetCursorPosX(end - ImGui::GetFrameHeight());
    return draw_tool(Tool::Add, row.path);
}

bool Grid::draw_sequence(Ref container, const Row& row) {
    const Kind kind = container.kind();
    const bool resizes =
        kind == Kind::Vector && !container.is_const() && !row.hints.has_own("NoResize");
    const bool reorders = (kind == Kind::Vector || kind == Kind::Array) && !container.is_const() &&
                          !row.hints.has_own("NoReorder");
    const std::size_t count = container.size();
    std::size_t raised = count;
    std::size_t removed = count;
    bool adds = false;
    bool changed = false;
    if (draw_row(row, true, false, [&] { adds = draw_count(container, resizes, row); })) {
        for (std::size_t at = 0; at < count; ++at) {
            Row element{std::to_string(at), row.path + "[" + std::to_string(at) + "]", row.hints};
            element.tool_count = (reorders ? 1 : 0) + (resizes ? 1 : 0);
            element.tools = [&] {
                if (reorders && draw_tool(Tool::Raise, element.path, at != 0))
                    raised = at;
                if (resizes && draw_tool(Tool::Remove, element.path))
                    removed = at;
            };
            changed |= draw_value(container.at(at).value_or({}), element);
        }
        ImGui::TreePop();
    }

    if (adds) {
        const Result<Ref> added = container.append();
        clear_entity(added.value_or({}));
        return added || changed;
    }
    if (removed < count)
        return container.erase_at(removed) || changed;
    if (raised < count)
        return container.at(raised)->swap(*container.at(raised - 1)) || changed;
    return changed;
}

bool Grid::draw_keyed(Ref container, const Row& row) {
    const bool resizes = !container.is_const() && !row.hints.has_own("NoResize");
    const Parameter new_key[] = {{"Key", container.shape().key(), Passing::Value}};
    bool adds = false;
    bool changed = false;
    Ref removed;
    const auto heading = [&] {
        adds = ask(draw_count(container, resizes, row), new_key, "Add", row);
    };
    if (draw_row(row, true, false, heading)) {
        int index = 0;
        static_cast<void>(container.for_each([&](Ref key, Ref value) {
            const std::string name = key ? key_text(key) : std::to_string(index);
            Row entry{name, row.path + "[" + name + "]", row.hints};
            entry.tool_count = resizes ? 1 : 0;
            entry.tools = [&] {
                if (draw_tool(Tool::Remove, entry.path))
                    removed = key ? key : value;
            };
            ImGui::PushID(index++);
            changed |= draw_value(value, entry);
            ImGui::PopID();
        }));
        ImGui::TreePop();
    }

    if (removed) {
        const Result<Value> key = Value::copy(removed);
        return (key && container.erase(*key)) || changed;
    }
    return (adds && container.insert(inspector_.drafts_[0])) || changed;
}

bool Grid::draw_holder(Ref holder, const Row& row) {
    const bool is_optional = holder.kind() == Kind::Optional;
    const auto contents = [&] {
        if (!is_optional && !is_edited_in_place(holder, row.hints, inspector_.assets_))
            return Ref();
        const Ref inner = (is_optional ? holder.at(0) : holder.target()).value_or({});
        return holder.is_const() ? inner.as_const() : inner;
    };
    const bool folds = static_cast<bool>(contents());
    // A shared object may point back to itself, so it starts folded.
    if (folds && !is_optional && holder.shape().ownership() == Ownership::Shared)
        ImGui::GetStateStorage()->GetIntRef(ImGui::GetID(row.path.c_str()), 0);

    bool changed = false;
    const bool is_open = draw_row(row, folds, holder.is_const(), [&] {
        bool has_value = holder.size() != 0;
        changed = is_optional
                      ? ImGui::Checkbox("##", &has_value) && holder.resize(has_value ? 1 : 0)
                      : pick_target(holder, row.hints, inspector_.assets_);
        announce(row.path + "/Choose");
    });
    if (changed && is_optional)
        clear_entity(contents());
    if (is_open)
        changed |= draw_contents(contents(), row);
    return changed;
}

bool Grid::draw_variant(Ref variant, const Row& row) {
    bool changed = false;
    const bool is_open = draw_row(row, variant.size() != 0, variant.is_const(), [&] {
        changed = pick_alternative(variant);
        announce(row.path + "/Choose");
    });
    if (is_open)
        changed |= draw_contents(variant.at(0).value_or({}), row);
    return changed;
}

bool Grid::draw_contents(Ref inner, const Row& row) {
    const bool changed = inner.kind() == Kind::Struct && !custom_widget(inner.shape())
                             ? draw_members(inner, row, true)
                             : inner && draw_value(inner, {"Value", row.path, row.hints});
    ImGui::TreePop();
    return changed;
}

bool Grid::draw_converted(Ref value, const Row& row) {
    Result<Value> copy = value.converted();
    if (!copy)
        return false;
    const bool is_read_only = value.is_const() || value.shape().can(Shape::View);
    return draw_value(is_read_only ? copy->ref().as_const() : copy->ref(), row) && value.set(*copy);
}

} // namespace mirrorc::inspector_detail
