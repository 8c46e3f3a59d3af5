// Copies some entities of a world, as duplicates or as the instances of a prefab.
//
// `Id` is the engine's entity type, such as `entt::entity`, or `mirrorc::Entity`. After a failure,
// the world and the output argument are unchanged.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/patch.h>
#include <mirrorc/world.h>

namespace mirrorc {

namespace detail {

MIRRORC_API Report duplicate(World& world, const std::vector<Entity>& originals,
                             std::vector<Entity>& copies, const Options& options);
MIRRORC_API Report save_prefab(const World& world, const std::vector<Entity>& entities,
                               Node& prefab, const Options& options);
MIRRORC_API Report instantiate(World& world, const Node& prefab, std::vector<Entity>& instance,
                               const Patch& overrides, const Options& options,
                               OnConflict on_conflict);
MIRRORC_API Report find_overrides(const World& world, const Node& prefab,
                                  const std::vector<Entity>& instance, Patch& overrides,
                                  const Options& options);

template <class To, class From>
std::vector<To> cast_entities(const std::vector<From>& entities) {
    std::vector<To> cast;
    cast.reserve(entities.size());
    for (const From entity : entities)
        cast.push_back(static_cast<To>(entity));
    return cast;
}

} // namespace detail

/// Creates a copy of each of the `originals`, as a save and a load would, and puts the new entities
/// in `copies`. A reference to one of the originals then points to its copy, and references to
/// other entities are unchanged. Shared objects are copied unless the resolver names them.
/// `DuplicateTransient` properties are not copied.
template <class Id>
Report duplicate(World& world, const std::vector<Id>& originals, std::vector<Id>& copies,
                 const Options& options = {}) {
    std::vector<Entity> made;
    Report report =
        detail::duplicate(world, detail::cast_entities<Entity>(originals), made, options);
    if (report)
        copies = detail::cast_entities<Id>(made);
    return report;
}

/// Saves these entities in the format of a world. It fails if they refer to a live entity outside
/// the prefab, since that number would mean nothing in another level.
template <class Id>
Report save_prefab(const World& world, const std::vector<Id>& entities, Node& prefab,
                   const Options& options = {}) {
    return detail::save_prefab(world, detail::cast_entities<Entity>(entities), prefab, options);
}

/// Adds the entities of a prefab, or of any saved world, to `world`. `instance` receives them in
/// the prefab's order, with null for any that the `overrides` remove.
template <class Id>
Report instantiate(World& world, const Node& prefab, std::vector<Id>& instance,
                   const Patch& overrides = {}, const Options& options = {},
                   OnConflict on_conflict = OnConflict::Fail) {
    std::vector<Entity> made;
    Report report = detail::instantiate(world, prefab, made, overrides, options, on_conflict);
    if (report)
        instance = detail::cast_entities<Id>(made);
    return report;
}

/// Finds how an `instance` that `instantiate` made of this prefab differs from it now. Like
/// `save_prefab`, it refuses a reference to a live entity outside the prefab.
///
/// Overrides can change properties, add and remove components, and remove entities. They name an
/// entity by its number in the prefab:
/// `[{"path": ["Components", "FHealth", 0, "Max"], "after": 150}]`.
template <class Id>
Report find_overrides(const World& world, const Node& prefab, const std::vector<Id>& instance,
                      Patch& overrides, const Options& options = {}) {
    return detail::find_overrides(world, prefab, detail::cast_entities<Entity>(instance), overrides,
                                  options);
}

} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
