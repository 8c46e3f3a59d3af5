// Applies a patch to a world, as an undo does. It touches only what differs.
#include "../patch/guard.h"
#include "../patch/updater.h"
#include "world_loader.h"

#include <algorithm>

namespace mirrorc {
namespace saving {

namespace patching {

/// Updates a world from the state in `current` to the state in `wanted`.
class WorldUpdater final : public WorldLoader::Existing {
public:
    /// `present` are the canonical contents that `current` was saved from.
    WorldUpdater(World& world, Plans& plans, const WorldContents& present, const Node& current,
                 const Node& wanted)
        : world_(world), present_(present), current_(current), updater_(plans, wanted) {
        for (const Column& column : present.columns)
            stays_.emplace_back(column.entities.size());
    }

    Report run() {
        Loader& loader = updater_.loader_;
        WorldLoader loading(world_, loader, WorldLoader::Numbers::Saved);
        loading.existing = this;
        loading.is_patched = true;
        if (!loading.read() || !loader.link() || !updater_.commit())
            return std::move(loader.report);

        loading.destroy_others(true);
        remove_components();
        if (loading.revive_entities() && loading.insert_components()) {
            for (const auto& [pool, entity] : changed_) {
                if (pool->find(entity))
                    pool->notify_replaced(entity);
            }
            loading.post_load();
        }
        return std::move(loader.report);
    }

private:
    std::optional<bool> update(const Pool& pool, Entity entity, const Place& place) override {
        if (index_ == present_.columns.size() || present_.columns[index_].pool != &pool) {
            for (index_ = 0; present_.columns[index_].pool != &pool;)
                ++index_;
        }
        const Column& column = present_.columns[index_];
        const auto found = std::lower_bound(column.entities.begin(), column.entities.end(), entity);
        if (found == column.entities.end() || *found != entity)
            return std::nullopt;

        const auto row = static_cast<std::size_t>(found - column.entities.begin());
        const Node& rows = current_.find(components_key)->as<Node::Record>()->members[index_].value;
        const Node& before = rows.as<Node::List>()->items[row].as<Node::List>()->items[1];
        stays_[index_][row] = true;
        if (next_value() != before)
            changed_.push_back({column.pool, entity});
        return updater_.update({column.plan, column.values[row]}, next_value(), before, place);
    }

    bool update_properties(Object properties, const Place& place) override {
        return updater_.update(properties, next_value(), *current_.find(properties_key), place);
    }

    const Node& next_value() const {
        return *static_cast<const Node*>(updater_.source_.cursor.upcoming);
    }

    void remove_components() {
        for (std::size_t index = 0; index < present_.columns.size(); ++index) {
            const Column& column = present_.columns[index];
            for (std::size_t row = 0; row < column.entities.size(); ++row) {
                if (!stays_[index][row])
                    world_.remove(column.entities[row], *column.pool);
            }
        }
    }

    World& world_;
    const WorldContents& present_;
    const Node& current_;
    Updater updater_;
    /// The index of the column that `update` used last.
    std::size_t index_ = 0;
    std::vector<std::vector<char>> stays_;
    Buffer<std::pair<Pool*, Entity>> changed_;
};

} // namespace patching

Report edit_world(Node& data, const Patch& patch, const World& world, OnConflict on_conflict) {
    // A stored patch may know a component by its former name.
    Patch renamed = patch;
    for (Change& change : renamed.changes) {
        std::vector<Node>& path = change.path;
        const auto* name = path.size() > 1 && path[0] == Node(components_key)
                               ? path[1].as<std::string>()
                               : nullptr;
        if (const Pool* pool = name ? pool_named(world, *name) : nullptr)
            path[1] = pool->type().name;
    }
    return patching::edit_data(data, renamed, on_conflict, true);
}

} // namespace saving

Report apply_patch(World& world, const Patch& patch, const Options& options,
                   OnConflict on_conflict) {
    using namespace saving;
    if (WorldAccess::is_removing(world))
        return {Error::Unsupported, "a world cannot be patched while it is removing something"};
    // This save is only compared, and never loaded.
    Options own = options;
    own.must_load = false;
    own.keep_entity_numbers = true;
    const BorrowedPlans plans(own, detail::as_saved(world));

    WorldToSave present(world, EntityMap::Others::Stay);
    Node current;
    Report report = gather(world, *plans, present.contents);
    present.contents.make_canonical(world, *plans);
    if (report)
        report = save_world(present, *plans, current);
    if (!report)
        return report;

    Node wanted = current;
    Report edited = edit_world(wanted, patch, world, on_conflict);
    if (!edited)
        return edited;

    // The patch may revive an entity. A reference that still has its number must become null.
    present.maps_entities = false;
    if (present.has_dead_references)
        report = save_world(present, *plans, current);
    if (!report)
        return report;

    // Deep objects are saved apart from their owners, so none can be kept.
    if (wanted.find(root_key) || current.find(root_key)) {
        NodeSource source(wanted);
        report = load_world(source, world, *plans);
    } else {
        report = patching::WorldUpdater(world, *plans, present.contents, current, wanted).run();
    }
    report.unmatched.insert(report.unmatched.end(), edited.unmatched.begin(),
                            edited.unmatched.end());
    return report;
}

} // namespace mirrorc
