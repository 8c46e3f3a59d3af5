// Moves the loaded data into the world. Nothing is undone from here on. The engine's listeners run
// at each insertion and may change the world in any way, so this code assumes nothing after one.
#include "world_loader.h"

namespace mirrorc::saving {

WorldLoader::~WorldLoader() {
    // A world reuses the entity that it destroyed last, so this restores the order of the free
    // ones.
    for (std::size_t at = is_filled_ ? 0 : map.to.size(); at-- != 0;)
        world_.destroy(map.to[at]);
}

Entity WorldLoader::entity_for(Entity saved) const {
    const std::size_t position = map.from.find(saved);
    return position == EntityIndex::absent ? world_.null() : entities()[position];
}

void WorldLoader::destroy_others(bool keeps_same_numbers) {
    is_filled_ = true;
    std::vector<Entity> live;
    world_.list(live);
    if (live == map.to)
        return;
    EntityIndex created;
    created.assign(map.to);
    const EntityIndex& spared = keeps_same_numbers ? map.from : created;

    // A listener may create an entity, such as debris, when another is destroyed.
    constexpr int most_rounds = 16;
    bool has_destroyed = true;
    for (int round = 0; round < most_rounds && std::exchange(has_destroyed, false); ++round) {
        world_.list(live);
        for (std::size_t at = live.size(); at-- != 0;)
            has_destroyed =
                (!spared.contains(live[at]) && world_.destroy(live[at])) || has_destroyed;
    }
}

bool WorldLoader::revive_entities() {
    if (numbers_ != Numbers::Saved)
        return true;
    for (const Entity entity : map.from.entities()) {
        if (!(existing && world_.is_alive(entity)) && !WorldAccess::revive(world_, entity)) {
            return loader_.fail(Error::Ambiguous, {},
                                {"a listener has created an entity in the place of ",
                                 std::to_string(entity), ", so the world is only partly loaded"});
        }
    }
    return true;
}

bool WorldLoader::insert_components() {
    is_filled_ = true;
    // A listener may need other components of its entity, so the engine decides the order.
    const std::vector<std::unique_ptr<Pool>>& pools = WorldAccess::pools_as_added(world_);
    for (std::size_t turn = 0; turn < pools.size(); ++turn) { // NOLINT(modernize-loop-convert)
        for (StagedColumn* column : columns_) {
            if (&column->pool != pools[turn].get())
                continue;
            if (!insert(*column))
                return false;
            // The next pool can use the memory.
            column->free_components();
        }
    }
    return true;
}

bool WorldLoader::insert(const StagedColumn& column) {
    const std::size_t count = column.entities.size();
    for (std::size_t row = 0; row < count; ++row) {
        if (is_pinned(column.plan)) {
            if (!insert_pinned(column, row))
                return false;
            continue;
        }
        const Span<Entity> rest(&column.entities[row], count - row);
        row += WorldAccess::insert_all(column.pool, rest, column.component(row));
        if (row < count)
            insert_or_replace(column.pool, column.entities[row], column.component(row));
    }
    return true;
}

/// A listener for another type may have destroyed the entity, or given it such a component.
void WorldLoader::insert_or_replace(Pool& pool, Entity entity, void* value) {
    const Ref moved = Ref(value, pool.type()).moved();
    if (world_.add(entity, pool, moved).error() == Error::Unsupported &&
        world_.remove(entity, pool))
        static_cast<void>(world_.add(entity, pool, moved));
}

/// The staged component has shown that the data is valid. This loads the data again into the real
/// one.
bool WorldLoader::insert_pinned(const StagedColumn& column, std::size_t row) {
    const Entity entity = column.entities[row];
    const Result<Ref> component = world_.add(entity, column.pool);
    if (!component)
        return true;
    source_.cursor = column.marks[row];
    Loader again(plans_, source_);
    again.entities_ = loader_.entities_;
    if (!again.load({&column.plan, component->data(), false}, {}) || !again.link() ||
        !again.commit())
        return loader_.fail(again.report.error, {}, {again.report.reason});
    loader_.created_.append(again.created_);
    column.pool.notify_replaced(entity);
    return true;
}

void WorldLoader::post_load() {
    PostLoader calls(plans_, loader_.created_for_post_load());
    const auto is_due = [&](const Plan& plan) {
        return plan.is(Plan::HasPostLoad) || (plan.is(Plan::HasOwners) && calls.has_created());
    };
    for (const StagedColumn* column : columns_) {
        if (!is_due(column->plan))
            continue;
        for (const Entity entity : column->entities) {
            if (const Object component{&column->plan, column->pool.find(entity)}; component.address)
                calls.run({&component, 1});
        }
    }
    if (properties_.plan)
        calls.run({&properties_, 1});
}

Report load_world(Source& source, World& world, Plans& plans) {
    using Numbers = WorldLoader::Numbers;
    if (WorldAccess::is_removing(world))
        return {Error::Unsupported, "a world cannot be loaded while it is removing something"};
    // If the world has never had an entity, no old reference can mistake a loaded entity for its
    // own.
    const Numbers numbers = plans.options().keep_entity_numbers ? Numbers::Saved
                            : WorldAccess::is_unused(world)     ? Numbers::SavedIfPossible
                                                                : Numbers::New;
    const Mark start = source.cursor;
    Loader loader(plans, source);
    WorldLoader loading(world, loader, numbers);
    if (!loading.read() || !loader.link()) {
        prefer_syntax_error(loader.report, source, start, plans);
        return std::move(loader.report);
    }
    loading.destroy_others(false);
    if (loading.revive_entities() && loader.commit() && loading.insert_components())
        loading.post_load();
    return std::move(loader.report);
}

} // namespace mirrorc::saving
