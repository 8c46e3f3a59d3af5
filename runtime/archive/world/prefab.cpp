// Saves some entities of a world, and adds them to a world again.
#include "world_loader.h"

#include <mirrorc/prefab.h>

namespace mirrorc {
namespace saving {

namespace {

using Others = EntityMap::Others;

Report save_entities(const World& world, Plans& plans, const std::vector<Entity>& entities,
                     Others others, Node& data) {
    for (const Entity entity : entities) {
        if (!world.is_alive(entity))
            return {Error::NotFound,
                    join({"the entity ", std::to_string(entity), " is not alive"})};
    }
    WorldToSave saved(world, others);
    if (const std::size_t twin = saved.map.from.assign(entities); twin != EntityIndex::absent) {
        return {Error::Ambiguous,
                join({"the entity ", std::to_string(entities[twin]), " is given twice"})};
    }
    const Report gathered = gather(world, plans, entities, entities, saved.contents);
    return gathered ? save_world(saved, plans, data) : gathered;
}

/// `order` lists saved entities. `made` receives the new entity for each of those, or null if the
/// data lacks it, and then the other new entities.
Report add_entities(World& world, Plans& plans, const Node& data, Others others,
                    const EntityIndex* order, std::vector<Entity>& made) {
    NodeSource source(data);
    Loader loader(plans, source);
    WorldLoader loading(world, loader, WorldLoader::Numbers::New);
    loading.map.others = others;
    loading.is_whole_world = false;
    loading.is_patched = order != nullptr;
    if (!loading.read() || !loader.link() || !loader.commit() || !loading.insert_components())
        return std::move(loader.report);

    made.clear();
    if (order) {
        for (const Entity saved : order->entities())
            made.push_back(loading.entity_for(saved));
    }
    for (const Entity saved : loading.map.from.entities()) {
        if (!order || !order->contains(saved))
            made.push_back(loading.entity_for(saved));
    }
    loading.post_load();
    return std::move(loader.report);
}

/// A prefab as the current types would save it. One that was read from a file may lack properties
/// or have former names, and does not say which of its lists are sets.
struct FreshPrefab {
    FreshPrefab(const World& world, Plans& plans, const Node& prefab) {
        NodeSource source(prefab);
        Loader loader(plans, source);
        // With unchecked numbers, the loader only reads the world's pools, so the cast is safe.
        WorldLoader loading(const_cast<World&>(world), loader, WorldLoader::Numbers::Unchecked);
        loading.is_whole_world = false;
        const bool is_loaded = loading.read() && loader.link() && loader.commit();
        report = std::move(loader.report);
        if (!is_loaded)
            return;

        WorldToSave saved(world, Others::BecomeNull);
        saved.maps_entities = false;
        saved.contents = loading.contents();
        saved.contents.make_canonical(world, plans);
        entities = std::move(loading.map.from);
        if (Report failure = save_world(saved, plans, data); !failure)
            report = std::move(failure);
    }

    Report report;
    Node data;
    /// The entities, in the prefab's own order.
    EntityIndex entities;
};

void add_unmatched(Report& report, const Report& earlier) {
    report.unmatched.insert(report.unmatched.begin(), earlier.unmatched.begin(),
                            earlier.unmatched.end());
}

} // namespace
} // namespace saving

Report detail::duplicate(World& world, const std::vector<Entity>& originals,
                         std::vector<Entity>& copies, const Options& options) {
    using namespace saving;
    Options own = options;
    own.leave_out |= Property::DuplicateTransient;
    const BorrowedPlans plans(own, as_saved(world));
    Node data;
    const Report saved = save_entities(world, *plans, originals, Others::Stay, data);
    return saved ? add_entities(world, *plans, data, Others::Stay, nullptr, copies) : saved;
}

Report detail::save_prefab(const World& world, const std::vector<Entity>& entities, Node& prefab,
                           const Options& options) {
    const saving::BorrowedPlans plans(options, as_saved(world));
    return saving::save_entities(world, *plans, entities, saving::Others::AreRefused, prefab);
}

Report detail::instantiate(World& world, const Node& prefab, std::vector<Entity>& instance,
                           const Patch& overrides, const Options& options, OnConflict on_conflict) {
    using namespace saving;
    const BorrowedPlans plans(options, as_saved(world));
    if (overrides.empty())
        return add_entities(world, *plans, prefab, Others::BecomeNull, nullptr, instance);

    FreshPrefab fresh(world, *plans, prefab);
    if (!fresh.report)
        return std::move(fresh.report);
    Report edited = edit_world(fresh.data, overrides, world, on_conflict);
    if (!edited)
        return edited;
    Report report =
        add_entities(world, *plans, fresh.data, Others::BecomeNull, &fresh.entities, instance);
    add_unmatched(report, edited);
    add_unmatched(report, fresh.report);
    return report;
}

Report detail::find_overrides(const World& world, const Node& prefab,
                              const std::vector<Entity>& instance, Patch& overrides,
                              const Options& options) {
    using namespace saving;
    const BorrowedPlans plans(options, as_saved(world));
    FreshPrefab fresh(world, *plans, prefab);
    if (!fresh.report)
        return std::move(fresh.report);
    const std::vector<Entity>& numbers = fresh.entities.entities();
    if (instance.size() != numbers.size()) {
        return {Error::WrongArgumentCount,
                join({"the prefab has ", std::to_string(numbers.size()),
                      " entities, and the instance has ", std::to_string(instance.size())})};
    }

    // The instance is saved under the prefab's numbers.
    WorldToSave saved(world, Others::AreRefused);
    std::vector<Entity> live;
    for (std::size_t at = 0; at < instance.size(); ++at) {
        if (world.is_alive(instance[at])) {
            live.push_back(instance[at]);
            saved.map.to.push_back(numbers[at]);
        }
    }
    if (saved.map.from.assign(live) != EntityIndex::absent)
        return {Error::Ambiguous, "the instance has an entity twice"};
    Node edited;
    Report report = gather(world, *plans, live, saved.map.to, saved.contents);
    saved.contents.make_canonical(world, *plans);
    if (report)
        report = save_world(saved, *plans, edited);
    if (report)
        overrides = diff(fresh.data, edited);
    return report;
}

} // namespace mirrorc
