// The components of an entity, and the picker for an entity property.
#include "grid.h"
#include "widgets.h"

#include <algorithm>
#include <imgui.h>

namespace mirrorc::inspector_detail {

EntityEdit Grid::draw_entity(World& world, Entity entity) {
    if (!world.is_alive(entity))
        return {};
    EntityEdit edit;
    // A component's function may add a pool, so the loop fetches the list again each time.
    for (std::size_t at = 0; at < world.pools().size(); ++at) {
        Pool& pool = *world.pools()[at];
        if (!pool.find(entity) || pool.type().has("HideInDetails"))
            continue;
        ImGui::PushID(&pool);
        if (const EntityEdit own = draw_component(world, entity, pool))
            edit = own;
        ImGui::PopID();
    }
    if (Pool* const picked = draw_add_menu(world, entity); picked && world.add(entity, *picked))
        edit = {EntityEdit::Added, &picked->type()};
    return edit;
}

EntityEdit Grid::draw_component(World& world, Entity entity, Pool& pool) {
    const Type& type = pool.type();
    const std::string path(type.name);
    // The user could not add such a component again, so it has no button to remove it.
    bool stays = true;
    const bool is_removable = !type.has("HideInComponentList");
    const bool is_open = ImGui::CollapsingHeader(
        label_of(type).c_str(), is_removable ? &stays : nullptr, ImGuiTreeNodeFlags_DefaultOpen);
    show_tool_tip(type);
    announce(path + "/Header");
    if (!stays)
        return world.remove(entity, pool) ? EntityEdit{EntityEdit::Removed, &type} : EntityEdit{};
    if (!is_open || !draw_object(world.get(entity, type), path))
        return {};
    if (pool.find(entity))
        pool.notify_replaced(entity);
    return {EntityEdit::Changed, &type};
}

Pool* Grid::draw_add_menu(const World& world, Entity entity) const {
    ImGui::Spacing();
    if (ImGui::Button("Add Component"))
        ImGui::OpenPopup("Add");
    announce("/Add Component");
    if (!ImGui::BeginPopup("Add"))
        return nullptr;

    std::vector<Pool*> offered;
    for (Pool* pool : world.pools()) {
        const Type& type = pool->type();
        if (!pool->find(entity) && !type.has("HideInComponentList") &&
            type.can(Shape::DefaultConstructible))
            offered.push_back(pool);
    }
    std::sort(offered.begin(), offered.end(), [](const Pool* left, const Pool* right) {
        return std::pair(category_of(left->type()), label_of(left->type())) <
               std::pair(category_of(right->type()), label_of(right->type()));
    });

    Pool* picked = nullptr;
    std::string heading;
    int id = 0;
    for (Pool* pool : offered) {
        if (std::string category = category_of(pool->type()); category != heading) {
            heading = std::move(category);
            ImGui::TextDisabled("%s", heading.c_str());
        }
        if (list_entry((heading.empty() ? "" : "  ") + label_of(pool->type()), id++, false))
            picked = pool;
        show_tool_tip(pool->type());
        announce("/Add/" + std::string(pool->type().name));
    }
    if (offered.empty())
        ImGui::TextDisabled("There is nothing more to add.");
    ImGui::EndPopup();
    return picked;
}

bool Grid::is_entity(const Shape& shape) const {
    return world_ &&
           (shape.cpp_id == world_->entity_shape().cpp_id || shape.cpp_id == cpp_id<EntityField>);
}

Entity Grid::null_entity(const Shape& shape) const {
    return shape.cpp_id == cpp_id<EntityField> ? static_cast<Entity>(EntityField::None)
                                               : world_->null();
}

void Grid::clear_entity(Ref value) const {
    if (value && (is_entity(value.shape()) || value.shape().cpp_id == cpp_id<EntityField>))
        static_cast<void>(value.underlying().set(null_entity(value.shape())));
}

bool Grid::pick_entity(Ref value) const {
    const Entity null = null_entity(value.shape());
    const Entity current = value.underlying().get<Entity>().value_or(null);
    const auto label = [&](Entity entity) -> std::string {
        if (entity == null)
            return "None";
        if (!world_->is_alive(entity))
            return "Destroyed entity";
        const std::string name = inspector_.entity_name ? inspector_.entity_name(entity) : "";
        return name.empty() ? "Entity " + std::to_string(entity) : name;
    };
    if (!ImGui::BeginCombo("##", label(current).c_str()))
        return false;

    std::vector<Entity> entities;
    world_->list(entities);
    entities.insert(entities.begin(), null);
    Entity chosen = current;
    // A world may have very many entities, so only the lines in view are drawn.
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(entities.size()), ImGui::GetTextLineHeightWithSpacing());
    while (clipper.Step()) {
        for (int line = clipper.DisplayStart; line < clipper.DisplayEnd; ++line) {
            const Entity entity = entities[static_cast<std::size_t>(line)];
            if (list_entry(label(entity), line, entity == current))
                chosen = entity;
        }
    }
    ImGui::EndCombo();
    return chosen != current && value.underlying().set(chosen);
}

} // namespace mirrorc::inspector_detail
