// The entities and components of a world, laid out as a save has them:
//
//     {"Version": 1, "Entities": [0, 1], "Components": {"FName": [[1, {"Text": "Orc"}]]}}
//
// That is an ordinary struct to both formats, so every tool for saves can read it.
#pragma once

#include "entities.h"

namespace mirrorc::saving {

constexpr std::uint32_t world_version = 1;
constexpr std::string_view version_key = "Version";
constexpr std::string_view entities_key = "Entities";
constexpr std::string_view components_key = "Components";
constexpr std::string_view properties_key = "Properties";

/// A component is nested in the root, its `Components`, a list of rows, and a row.
constexpr std::size_t levels_above_component = 4;

/// The components of one type.
struct Column {
    Pool* pool;
    const Plan* plan;
    std::vector<Entity> entities = {};
    std::vector<void*> values = {};
};

struct WorldContents {
    /// Sorts everything by the entities' numbers, and gives each saved pool a column. Two equal
    /// worlds then have the same saved form whatever their history, as patches require.
    void make_canonical(const World& world, Plans& plans);

    std::vector<Entity> entities;
    /// The columns, in the order of their names.
    std::vector<Column> columns;
    /// The world itself, if its class is reflected and has properties. Otherwise the plan is null.
    Object properties = {};
};

/// Collects a whole world, or fails if a load could not recreate it.
Report gather(const World& world, Plans& plans, WorldContents& contents);
/// Collects some live entities, which are saved under these `numbers`.
Report gather(const World& world, Plans& plans, const std::vector<Entity>& entities,
              const std::vector<Entity>& numbers, WorldContents& contents);

/// Returns the world as an object of its own reflected class. The plan is null if that has no
/// properties.
Object own_properties(const World& world, Plans& plans);

/// Returns the plan of an entity's plain number, which is never remapped.
const Plan& number_plan(const World& world, Plans& plans);

/// Returns the pool with this current or former name, or null.
Pool* pool_named(const World& world, std::string_view name);

/// EnTT never moves such a component, so a load cannot build it in a temporary.
inline bool is_pinned(const Plan& plan) {
    return !detail::has(*plan.shape, Shape::MoveConstructible);
}

/// The plans that describe a world's contents to a sink.
struct WorldLayout {
    WorldLayout(const WorldContents& contents, const Plan& number, Plans& plans);

    Plan root;
    Plan entities;
    Plan components;
    detail::StableBuffer<Plan> columns;
};

/// All that a `Saver` needs to save a world.
struct WorldToSave {
    WorldToSave(const World& world, EntityMap::Others others) : map(world, others) {}

    WorldContents contents;
    EntityMap map;
    /// If it is false, each entity is saved unchanged, even a dead one.
    bool maps_entities = true;
    /// The saver sets it if it has written null for a dead entity.
    bool has_dead_references = false;
    std::unique_ptr<WorldLayout> layout;
};

Report save_world(WorldToSave& world, Plans& plans, Node& data);

} // namespace mirrorc::saving

namespace mirrorc {

/// Gives the archive access to the members of `World` and `Pool` that only engines and the runtime
/// may call.
struct WorldAccess {
    static std::size_t insert_all(Pool& pool, Span<Entity> entities, void* values) {
        return pool.insert_all(entities, values);
    }
    static bool revive(World& world, Entity entity) { return world.revive(entity); }
    static Result<std::size_t> slot_of(const World& world, Entity entity) {
        return world.slot_of(entity);
    }
    static bool is_unused(const World& world) { return world.is_unused(); }
    static std::string_view find_unknown_type(const World& world, Span<Entity> entities) {
        return world.find_unknown_type(entities);
    }
    static bool is_removing(const World& world) { return world.removal_; }
    static const std::vector<std::unique_ptr<Pool>>& pools_as_added(const World& world) {
        return world.as_added_;
    }
};

} // namespace mirrorc
