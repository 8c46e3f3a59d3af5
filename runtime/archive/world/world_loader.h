// Loads a world from a source, all or nothing.
//
// The components are built in temporary storage while the data is read, so a failure changes no
// pool and the engine's listeners see only complete values. Then they are moved into their pools.
#pragma once

#include "../loader.h"
#include "contents.h"

namespace mirrorc::saving {

/// The components of one type that a load has built, in a temporary array.
class StagedColumn {
public:
    StagedColumn(Pool& its_pool, const Plan& its_plan) : pool(its_pool), plan(its_plan) {}
    StagedColumn(const StagedColumn&) = delete;
    ~StagedColumn() { free_components(); }

    /// Allocates the array. Call it only once.
    void reserve(std::size_t count);
    void free_components();
    std::size_t capacity() const { return capacity_; }
    /// Constructs default components until there are `count`. It returns false if the type has no
    /// default constructor.
    bool construct(std::size_t count);
    char* component(std::size_t row) const { return first_ + row * plan.size; }

    Pool& pool;
    const Plan& plan;
    /// The entities that will get the components.
    std::vector<Entity> entities;
    /// The position of each component in the source, if the type is pinned.
    std::vector<Mark> marks;
    /// The type's name in the data, which may be a former one.
    std::string_view name;

private:
    char* first_ = nullptr;
    std::size_t capacity_ = 0;
    std::size_t constructed_ = 0;
};

/// Call `read` and `Loader::link`. Then call the functions of fill.cpp that apply, in their order.
class WorldLoader {
public:
    enum class Numbers : std::uint8_t {
        /// Each entity is a new one.
        New,
        /// Each has its saved number, or the load fails.
        Saved,
        /// Each has its saved number if the world can take them all.
        SavedIfPossible,
        /// The data is only inspected, and will not go into the world.
        Unchecked,
    };

    /// Lets a patch change a component in place.
    struct Existing {
        virtual ~Existing() = default;
        /// Returns nothing if the entity has no such component. Otherwise it applies the next value
        /// in the source, and returns whether that succeeded.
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
    /// Destroys every entity but the loaded ones. With `keeps_same_numbers`, it also keeps an
    /// entity that has the number of a loaded one.
    void destroy_others(bool keeps_same_numbers);
    bool revive_entities();
    /// The loader must have committed.
    bool insert_components();
    void post_load();

    /// Returns the entity that was loaded for a saved number, or null.
    Entity entity_for(Entity saved) const;
    /// Returns the loaded entities, in the order of the data.
    const std::vector<Entity>& entities() const {
        return map.to.empty() ? map.from.entities() : map.to;
    }

    /// Returns the loaded data, in the form that a save takes.
    WorldContents contents() const;

    EntityMap map;

    // Set these before `read`.

    Existing* existing = nullptr;
    /// If it is false, the properties of the world itself are skipped.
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
    void insert_or_replace(Pool& pool, Entity entity, void* value);
    bool insert_pinned(const StagedColumn& column, std::size_t row);

    World& world_;
    Loader& loader_;
    Source& source_;
    Plans& plans_;
    Numbers numbers_;
    const Plan& number_plan_;
    bool has_entities_ = false;
    /// The destructor must keep the entities of `map.to`.
    bool is_filled_ = false;
    /// The world's own properties, if they were loaded.
    Object properties_ = {};
    /// All columns, including those under a former name that the current name has replaced.
    Buffer<std::unique_ptr<StagedColumn>> staged_;
    Buffer<StagedColumn*> columns_;
    /// For each entity, whether the current list has had a row for it.
    std::vector<char> has_row_;
};

/// Replaces all entities and components of a world.
Report load_world(Source& source, World& world, Plans& plans);

/// Applies a patch to the canonical form of a world or a prefab.
Report edit_world(Node& data, const Patch& patch, const World& world, OnConflict on_conflict);

} // namespace mirrorc::saving
