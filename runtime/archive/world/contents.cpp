// Collects the contents of a world for a save, and describes them to a format.
#include "contents.h"

namespace mirrorc::saving {

namespace {

Report check_pools(const World& world, const Plans& plans, const WorldContents& contents,
                   const std::vector<Entity>& entities) {
    if (!plans.options().must_load)
        return {};
    const std::string_view unknown =
        WorldAccess::find_unknown_type(world, {entities.data(), entities.size()});
    if (!unknown.empty()) {
        constexpr std::string_view remedy =
            "mark it REFLECT(Component) and add its module with add_components, or call leave_out<";
        return {Error::Unsupported,
                join({"an entity has a component of type ", unknown,
                      ", which the world does not know; ", remedy, unknown, ">() on the world"})};
    }
    for (const Column& column : contents.columns) {
        if (!column.plan->shape->can(Shape::DefaultConstructible)) {
            const std::string_view name = column.pool->type().name;
            return {Error::Unsupported,
                    join({"a load could not make it: give ", name,
                          " a default constructor, or call leave_out<", name, ">() on the world"}),
                    join({components_key, ".", name})};
        }
    }
    return {};
}

template <class T>
void reorder(std::vector<T>& items, const Buffer<std::size_t>& order) {
    const std::vector<T> before = items;
    for (std::size_t at = 0; at < order.size(); ++at)
        items[at] = before[order[at]];
}

Buffer<std::size_t> order_of(const std::vector<Entity>& entities) {
    return sorted_positions(entities.size(), [&](std::size_t left, std::size_t right) {
        return entities[left] < entities[right];
    });
}

constexpr Type record_named(std::string_view name) {
    return {
        {stable_id(name), Kind::Struct, Kind::Struct, Shape::Reflected}, {name}, stable_id(name)};
}

void make_record(Plan& plan, const Type& type) {
    plan.coding = Coding::Struct;
    plan.shape = plan.type = &type;
    plan.cpp_id = type.cpp_id;
}

void add_member(Plan& record, std::string_view key, const Plan& plan) {
    Field& field = record.fields.emplace_back();
    field.name = key;
    field.key = key;
    field.plan = &plan;
    field.make_json_key();
    record.traits |= plan.traits & Plan::HasPointers;
}

void make_container(Plan& plan, const Shape& shape, const Plan& key, const Plan& element) {
    plan.coding = shape.kind_ == Kind::Set ? Coding::Set : Coding::Map;
    plan.shape = &shape;
    plan.key = &key;
    plan.element = &element;
    plan.traits = element.traits & Plan::HasPointers;
}

} // namespace

Report gather(const World& world, Plans& plans, WorldContents& contents) {
    world.list(contents.entities);
    contents.properties = own_properties(world, plans);
    for (Pool* const pool : world.pools()) {
        if (!world.saves(*pool) || pool->size() == 0)
            continue;
        Column& column = contents.columns.emplace_back(Column{pool, &plans.of(pool->type())});
        pool->list(column.entities);
        column.values.resize(column.entities.size());
        pool->find_all({column.entities.data(), column.entities.size()}, column.values.data());
    }
    return check_pools(world, plans, contents, contents.entities);
}

Report gather(const World& world, Plans& plans, const std::vector<Entity>& entities,
              const std::vector<Entity>& numbers, WorldContents& contents) {
    contents.entities = numbers;
    std::vector<void*> found(entities.size());
    for (Pool* const pool : world.pools()) {
        if (!world.saves(*pool) ||
            pool->find_all({entities.data(), entities.size()}, found.data()) == 0)
            continue;
        Column& column = contents.columns.emplace_back(Column{pool, &plans.of(pool->type())});
        for (std::size_t at = 0; at < found.size(); ++at) {
            if (found[at]) {
                column.entities.push_back(numbers[at]);
                column.values.push_back(found[at]);
            }
        }
    }
    return check_pools(world, plans, contents, entities);
}

void WorldContents::make_canonical(const World& world, Plans& plans) {
    reorder(entities, order_of(entities));
    std::vector<Column> all;
    for (Pool* const pool : world.pools()) {
        if (!world.saves(*pool))
            continue;
        Column& column = all.emplace_back(Column{pool, &plans.of(pool->type())});
        for (Column& filled : columns) {
            if (filled.pool == pool)
                column = std::move(filled);
        }
        const Buffer<std::size_t> order = order_of(column.entities);
        reorder(column.entities, order);
        reorder(column.values, order);
    }
    columns = std::move(all);
}

Object own_properties(const World& world, Plans& plans) {
    const detail::Real real = world.MirrorcReal();
    const Plan* const plan = real.type ? &plans.of(*real.type) : nullptr;
    if (!plan || (plan->coding == Coding::Struct && plan->fields.empty()))
        return {};
    return {plan, offset_by(real.address, 0)};
}

const Plan& number_plan(const World& world, Plans& plans) {
    return plans.of(world.entity_shape().size() <= 4 ? shape_of<std::uint32_t>()
                                                     : shape_of<std::uint64_t>());
}

Pool* pool_named(const World& world, std::string_view name) {
    const Type* const type = find_saved_type(name);
    if (type)
        return world.pool(*type);
    // A pool works even if its module is not registered.
    for (Pool* const pool : world.pools()) {
        if (pool->type().name == name || pool->type().was_named(name))
            return pool;
    }
    return nullptr;
}

WorldLayout::WorldLayout(const WorldContents& contents, const Plan& number, Plans& plans) {
    static constexpr Type root_type = record_named("mirrorc::World");
    static constexpr Type components_type = record_named("mirrorc::World::Components");
    static constexpr Shape set{0, Kind::Set, Kind::Set};
    static constexpr Shape map{0, Kind::Map, Kind::Map};

    make_record(components, components_type);
    for (const Column& column : contents.columns) {
        Plan& rows = columns.emplace_back();
        make_container(rows, map, number, *column.plan);
        add_member(components, column.pool->type().name, rows);
    }
    make_container(entities, set, number, number);

    make_record(root, root_type);
    add_member(root, version_key, plans.of(shape_of<std::uint32_t>()));
    add_member(root, entities_key, entities);
    add_member(root, components_key, components);
    if (contents.properties.plan)
        add_member(root, properties_key, *contents.properties.plan);
}

} // namespace mirrorc::saving
