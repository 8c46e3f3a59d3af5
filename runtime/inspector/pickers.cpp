// The drop-down lists: enumerators, alternatives, classes, assets and files.
#include "widgets.h"

#include <algorithm>
#include <filesystem>
#include <imgui.h>

namespace mirrorc::inspector_detail {

namespace {

std::string label_of_shape(const Shape& shape) {
    return shape.type() ? label_of(*shape.type()) : std::string(to_string(shape.kind()));
}

/// `kinds` is a comma-separated list. An empty list matches every kind.
bool is_of_kind(const Asset& asset, std::string_view kinds) {
    if (kinds.empty())
        return true;
    for (std::size_t start = 0; start < kinds.size();) {
        const std::size_t end = std::min(kinds.find(',', start), kinds.size());
        std::string_view kind = kinds.substr(start, end - start);
        kind.remove_prefix(std::min(kind.find_first_not_of(' '), kind.size()));
        if (kind.substr(0, kind.find_last_not_of(' ') + 1) == asset.kind)
            return true;
        start = end + 1;
    }
    return false;
}

/// Draws a line for each matching asset. If the user picks one other than `current`, it returns
/// that name. `pointer` is null for a string.
std::optional<std::string> list_assets(Assets& assets, const Hints& hints, const Shape* pointer,
                                       const std::optional<std::string>& current) {
    const std::string kinds = hints.text("AssetType");
    std::optional<std::string> picked;
    int id = 0;
    ImGui::PushID("Assets");
    assets.for_each([&](const Asset& asset) {
        if (!is_of_kind(asset, kinds) || (pointer && !assets.fits(asset, *pointer)))
            return;
        const bool is_current = asset.name == current;
        if (list_entry(asset.name, id++, is_current) && !is_current)
            picked = asset.name;
    });
    ImGui::PopID();
    return picked;
}

/// Returns true if the pointer owns its target, so that the inspector may create one.
bool makes_objects(Ref pointer, const Hints& hints) {
    const Ownership owns = pointer.shape().ownership();
    return owns == Ownership::Unique || (owns == Ownership::Shared && !hints.has("AssetType"));
}

bool takes_assets(Ref pointer, const Assets* assets) {
    return assets && pointer.shape().ownership() != Ownership::Unique;
}

std::optional<std::string> asset_name(Ref pointer, Assets* assets) {
    return takes_assets(pointer, assets) && pointer.target() ? assets->name(pointer) : std::nullopt;
}

/// Draws a line for each class that the pointer can own. `current` is the object that it owns now,
/// if any.
bool list_classes(Ref pointer, Ref current) {
    const Shape& declared = *pointer.shape().element();
    if (!declared.type())
        return list_entry(label_of_shape(declared), 0, static_cast<bool>(current)) && !current &&
               pointer.emplace();

    std::vector<const Type*> types = declared.type()->derived();
    types.insert(types.begin(), declared.type());
    const Type* picked = nullptr;
    int id = 0;
    for (const Type* type : types) {
        if (type->is(Type::Abstract))
            continue;
        const bool is_current = current && *type == *current.type();
        if (list_entry(label_of(*type), id++, is_current) && !is_current)
            picked = type;
        show_tool_tip(*type);
    }
    return picked && pointer.emplace(picked);
}

/// Returns the path as UTF-8 on every system, because ImGui needs that.
std::string path_text(const std::filesystem::path& path) {
    const auto text = path.generic_u8string();
    return {text.begin(), text.end()};
}

/// A folder is a submenu, so only those that are opened are read.
bool pick_file_in(const std::filesystem::path& folder, std::string& path) {
    std::error_code failure;
    std::vector<std::filesystem::directory_entry> entries;
    for (std::filesystem::directory_iterator at(folder, failure), end; !failure && at != end;
         at.increment(failure))
        entries.push_back(*at);
    std::sort(entries.begin(), entries.end());

    bool is_picked = false;
    for (const auto& entry : entries) {
        const std::string name = path_text(entry.path().filename());
        if (!entry.is_directory(failure)) {
            if (ImGui::MenuItem(name.c_str())) {
                path = path_text(entry.path().lexically_normal());
                is_picked = true;
            }
        } else if (ImGui::BeginMenu(name.c_str())) {
            is_picked |= pick_file_in(entry.path(), path);
            ImGui::EndMenu();
        }
    }
    return is_picked;
}

} // namespace

bool list_entry(const std::string& label, int id, bool is_selected) {
    const char* const end = label.data() + label.size();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width =
        std::max(ImGui::CalcTextSize(label.data(), end).x, ImGui::GetContentRegionAvail().x);
    ImGui::PushID(id);
    const bool is_picked = ImGui::Selectable("##", is_selected, 0, {width, 0});
    ImGui::PopID();
    ImGui::GetWindowDrawList()->AddText(corner, ImGui::GetColorU32(ImGuiCol_Text), label.data(),
                                        end);
    return is_picked;
}

bool pick_enumerator(Ref value) {
    const Type& type = *value.type();
    const std::int64_t current = *type.enum_from_text(*enum_text(value));
    const Enumerator* exact = type.find_enumerator(current);
    if (!ImGui::BeginCombo("##", (exact ? label_of(*exact) : type.enum_to_text(current)).c_str()))
        return false;

    const bool is_mask = type.is(Type::BitMask);
    std::int64_t chosen = current;
    int id = 0;
    for (const Enumerator& option : type.enumerators) {
        if (option.has("Hidden") || (is_mask && option.value == 0))
            continue;
        if (is_mask) {
            bool is_on = (current & option.value) == option.value;
            if (ImGui::Checkbox(label_of(option).c_str(), &is_on))
                chosen = is_on ? current | option.value : current & ~option.value;
        } else if (list_entry(label_of(option), id++, current == option.value)) {
            chosen = option.value;
        }
        show_tool_tip(option);
    }
    ImGui::EndCombo();
    return chosen != current && set_enum_text(value, type.enum_to_text(chosen));
}

bool pick_alternative(Ref variant) {
    const Span<const Shape*> shapes = variant.shape().parts();
    const auto label = [&](std::size_t at) {
        return at >= shapes.size() ? "" : shapes[at] ? label_of_shape(*shapes[at]) : "None";
    };
    const std::size_t held = variant.alternative();
    if (!ImGui::BeginCombo("##", label(held).c_str()))
        return false;
    std::size_t chosen = held;
    for (std::size_t at = 0; at < shapes.size(); ++at) {
        if (list_entry(label(at), static_cast<int>(at), at == held))
            chosen = at;
    }
    ImGui::EndCombo();
    return chosen != held && variant.choose(chosen);
}

bool pick_asset_name(std::string& name, const Hints& hints, Assets* assets) {
    if (!ImGui::BeginCombo("##", name.empty() ? "None" : name.c_str()))
        return false;
    const bool clears = ImGui::Selectable("None", name.empty()) && !name.empty();
    const std::optional<std::string> picked = list_assets(*assets, hints, nullptr, name);
    ImGui::EndCombo();
    if (clears || picked)
        name = picked.value_or("");
    return clears || picked;
}

bool is_edited_in_place(Ref pointer, const Hints& hints, Assets* assets) {
    return makes_objects(pointer, hints) && !asset_name(pointer, assets);
}

bool pick_target(Ref pointer, const Hints& hints, Assets* assets) {
    const Ref target = pointer.target().value_or({});
    const std::optional<std::string> name = asset_name(pointer, assets);
    const std::string preview = name ? *name : target ? label_of_shape(target.shape()) : "None";
    if (!ImGui::BeginCombo("##", preview.c_str()))
        return false;

    bool changed = ImGui::Selectable("None", !target) && target && pointer.clear();
    if (!changed && makes_objects(pointer, hints))
        changed = list_classes(pointer, name ? Ref() : target);
    const std::optional<std::string> picked =
        takes_assets(pointer, assets) ? list_assets(*assets, hints, &pointer.shape(), name)
                                      : std::nullopt;
    ImGui::EndCombo();
    if (!picked)
        return changed;

    // The resolver binds a new, empty pointer, so that a failure leaves the old target in place.
    Result<Value> bound = Value::make(pointer.shape());
    return bound && assets->bind(*bound, *picked) && pointer.set(*std::move(bound));
}

bool pick_file(std::string& path) {
    return pick_file_in(".", path);
}

} // namespace mirrorc::inspector_detail
