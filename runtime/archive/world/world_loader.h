// From a source to a world, all or nothing.
//
// The components are built aside while the data is read, so a failure changes no pool and the
// engine's listeners see only whole values. Then they are moved into their pools.
#pragma once

#include "../loader.h"
#include "contents.h"

namespace mirrorc::saving {

/// The components of one type that a load has built aside. They lie side by side.
class StagedColumn {
public:
    StagedColumn(Pool& its_pool, const Plan& its_plan) : pool(its_pool), plan(its_plan) {}
    StagedColumn(const StagedColumn&) = delete;
    ~StagedColumn() { free_components(); }

    /// Call it once.
    void reserve(std::size_t count);
    void free_components();
    std::size_t capacity() const { return capacity_; }
    /// Makes default components until there are `count`. False if the type has no default.
    bool construct(std::size_t count);
    char* component(std::size_t row) const { return first_ + row * plan.size; }

    Pool& pool;
    const Plan& plan;
    /// The entities that will get them.
    std::vector<Entity> entities;
    /// Where each starts in the source, if they are pinned.
    std::vector<Mark> marks;
    /// As the data has it.
    std::string_view name;

private:
    char* first_ = nullptr;
    std::size_t capacity_ = 0;
    std::size_t constructed_ = 0;
};

/// Call `read` and `Loader::link`. Then take the other steps in their order, as far as they apply.
class WorldLoader {
public:
    enum class Numbers : std::uint8_t {
        /// Each entity is a new one.
        New,
        /// Each has its saved number, or the load fails.
        Saved,
        /// Each has its saved number if the world can take them all.
        SavedIfPossible,
        /// The data is only looked at, and will not go into the world.
        Unchecked,
    };

    /// Lets a patch change a component where it lies.
    struct Existing {
        virtual ~Existing() = default;
        /// Says nothing if the entity has no such component. Otherwise it deals with the value that
        /// comes next in the source, and says whether that went well.
        virtual std::optional<bool> update(const Pool& pool, Entity entity, const Place&) = 0;
        virtual bool update_properties(Object properties, const Place& place) = 0;
    };

    WorldLoader(World& world, Loader& loader, Numbers numbers);
    WorldLoader(const WorldLoader&) = delete;
    /// Destroys the entities that it has created, unless the load went on to fill them.
    ~WorldLoader();

    // world/read.cpp
    bool read();

    // world/fill.cpp
    /// Destroys every entity but the loaded ones. With `spares_namesakes`, an entity also stays if
    /// it has the number of a loaded one.
    void destroy_others(bool spares_namesakes);
    bool revive_entities();
    /// The loader must have committed.
    bool insert_components();
    void post_load();

    /// The entity that the data calls so, or null.
    Entity entity_for(Entity saved) const;
    /// In the order of the data.
    const std::vector<Entity>& entities() const {
        return map.to.empty() ? map.from.entities() : map.to;
    }

    /// What was read, as a save would take it.
    WorldContents contents() const;

    EntityMap map;

    // Set these before `read`.

    Existing* existing = nullptr;
    /// False passes over the properties of the world itself.
    bool is_whole_world = true;
    /// A patch has edited the data, so it may have components of an entity that is gone.
    bool is_patched = false;

private:
    // world/read.cpp
    bool read_root(Item& record);
    bool read_member(std::string_view key);
    bool read_version(const Place& place);
    bool read_entities(const Place& place);
    bool check_slots(const Place& place, bool reports);
    bool create_entities(const Place& place);
    bool read_properties(const Place& place);
    bool read_number(const Plan& plan, Entity& number, const Place& place);
    bool open(Item& item, Item::Form form, const Place& place);

    // world/read_components.cpp
    bool read_components(const Place& place);
    bool read_column(const Place& components);
    bool read_rows(Item& list, StagedColumn& column, const Place& place);
    bool read_batch(Item& list, StagedColumn& column);
    bool read_component(StagedColumn& column, Entity saved, const Place& place);
    bool not_a_row(const Item& row, const Place& place);

    // world/fill.cpp
    bool insert(const StagedColumn& column);
    void insert_carefully(Pool& pool, Entity entity, void* value);
    bool insert_pinned(const StagedColumn& column, std::size_t row);

    World& world_;
    Loader& loader_;
    Source& source_;
    Plans& plans_;
    Numbers numbers_;
    const Plan& number_plan_;
    bool has_entities_ = false;
    /// The entities of `map.to` stay.
    bool is_filled_ = false;
    /// The world's own, if they were loaded.
    Object properties_ = {};
    /// It also has those that came under a former name and gave way.
    Buffer<std::unique_ptr<StagedColumn>> staged_;
    Buffer<StagedColumn*> columns_;
    /// For each entity, whether the list that is being read has had it.
    std::vector<char> has_row_;
};

/// Replaces all of a world.
Report load_world(Source& source, World& world, Plans& plans);

/// Applies a patch to the canonical form of a world or a prefab.
Report edit_world(Node& data, const Patch& patch, const World& world, OnConflict on_conflict);

} // namespace mirrorc::saving
