// A world of entities and components, as scripts, saves and editors see it. An engine implements
// `World` and `Pool` over its own storage. <mirrorc/entt.h> does that for EnTT.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/tracked.h>
#include <mirrorc/type.h>

#include <memory>
#include <vector>

namespace mirrorc {

/// The integer inside the engine's own entity type. It includes a version, so the number of a
/// destroyed entity does not name the one that replaces it.
using Entity = std::uint64_t;

/// The type of an entity field where the engine's own entity type is not known, as in a script's
/// class. Every world remaps it.
enum class EntityField : std::uint32_t {
    /// No entity. It is also the number of `entt::null`.
    None = 0xffffffff
};

/// Returns the shape of an `EntityField`. It constructs a value of 0, which is a valid entity, so
/// set a new one to `None`.
MIRRORC_API const Shape& entity_shape();

namespace detail {
/// Returns the distance in bytes. It wraps to a huge number for an address before `start`.
inline std::size_t distance_from(const void* start, const void* address) {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start);
}
} // namespace detail

/// The components of one type. A pool lives as long as its world. A component may move whenever
/// engine code runs, so store the entity and `find` the component again.
class MIRRORC_API Pool {
public:
    /// Makes a pool for components of this type.
    explicit Pool(const Type& type) : type_(&type) {}
    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;
    virtual ~Pool();

    /// Returns the type of its components.
    const Type& type() const { return *type_; }

    /// Returns the entity's component, or null if the entity is not alive or has none. An empty tag
    /// that the entity has is not null.
    virtual void* find(Entity entity) const = 0;
    /// Returns the number of entities that have the component.
    virtual std::size_t size() const = 0;
    /// Replaces the contents of `entities` with the owners of the components. Adding components to
    /// an empty pool in that order must give the pool its present order.
    virtual void list(std::vector<Entity>& entities) const = 0;

    /// Lists the same entities, in the order in which the engine's own loops visit them.
    virtual void list_for_loop(std::vector<Entity>& entities) const { list(entities); }
    /// Calls `find` for each entity, and returns how many have the component.
    virtual std::size_t find_all(Span<Entity> entities, void** components) const;
    /// Returns the entity whose component contains this address, or `Error::NotFound`. An empty tag
    /// has no address of its own, so it need not be found.
    virtual Result<Entity> owner_of(const void* address) const;
    /// Returns true if adding a component to this pool may move the others. EnTT's pages never
    /// move.
    virtual bool moves_when_it_grows() const { return true; }
    /// Returns true if a change to another pool may move these components. That happens in an
    /// owning group of EnTT, and in an engine that stores entities by archetype.
    virtual bool moves_with_other_pools() const { return true; }
    /// Tells the engine that a component has been changed in place.
    virtual void notify_replaced(Entity) {}

protected:
    friend class World;
    friend struct WorldAccess;

    /// Adds a component to a live entity that has none. It is moved from `value`, or is a default
    /// one if that is null. The caller has checked that `type()` has that constructor.
    virtual void insert(Entity entity, void* value) = 0;
    /// Moves the array `values` to these entities, and returns how many it has inserted. It stops
    /// at an entity that is not alive or already has the component. Overriding it is optional, and
    /// makes loads faster.
    virtual std::size_t insert_all(Span<Entity>, void* /*values*/) { return 0; }
    /// Removes the component from an entity that has it.
    virtual void erase(Entity entity) = 0;

private:
    const Type* type_;
};

/// The entities and components of an engine, as scripts, saves and editors see them. Every public
/// function accepts any number as an entity, even one that is not alive.
///
/// Use a world from one thread at a time, and destroy it before you unload a library that defines
/// its components. To implement a world for your own ECS, you need an entity type that is an
/// unsigned enum and includes a version.
class MIRRORC_API World : public Tracked {
public:
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    virtual ~World();

    /// Returns the number that means no entity, such as that of `entt::null`.
    Entity null() const { return null_; }
    /// Returns the shape of the engine's entity type. A save remaps every value of this type.
    const Shape& entity_shape() const { return *entity_shape_; }

    /// Creates an entity, or returns `null()` if the world is full.
    virtual Entity create() = 0;
    /// Returns true if this is the number of an entity that exists now.
    virtual bool is_alive(Entity entity) const = 0;
    /// Replaces the contents of `entities` with the live ones.
    virtual void list(std::vector<Entity>& entities) const = 0;
    /// Destroys an entity with its components. Returns false if it was not alive.
    bool destroy(Entity entity);

    /// Returns the pool of this type, or null if the type is not a component of this world.
    Pool* pool(const Type& type) const;
    /// Returns all the pools, in the order of their types' names.
    Span<Pool*> pools() const { return {by_name_.data(), by_name_.size()}; }
    /// Adds a pool and returns it. If the world already has a pool for that type, it returns that
    /// one instead. A load fills the pools in the order in which they were added.
    Pool& add_pool(std::unique_ptr<Pool> pool);

    /// Leaves the components of this type out of saves, duplicates and prefabs. A save fails if it
    /// meets a component that has no pool and is not left out.
    template <class T>
    void leave_out() {
        left_out_.push_back(cpp_id<T>);
    }
    /// Returns false if `leave_out` has excluded the pool's type from saves.
    bool saves(const Pool& pool) const;

    /// Returns the entity's component, or an empty `Ref`.
    Ref get(Entity entity, const Type& type) const;
    /// Adds a component to the entity, and returns it. The component is copied or moved from
    /// `value`, or is a default one if you pass none. If the entity already has the component, this
    /// only assigns `value` to it.
    ///
    /// The error is `NotFound` for an entity that is not alive, `WrongType` for a value of another
    /// type, and `Unsupported` if the type lacks the constructor or the assignment.
    Result<Ref> add(Entity entity, Pool& pool, Ref value = {});
    /// Removes a component. It returns false if the entity had no such component.
    bool remove(Entity entity, Pool& pool);

    /// `GENERATED_BODY()` overrides it, so that a save finds the properties of a derived class.
    virtual detail::Real MirrorcReal() const { return {nullptr, this}; }

protected:
    friend struct WorldAccess;

    /// Makes a world without pools. `null` is the value of the engine's entity type that means no
    /// entity.
    template <class EngineEntity>
    explicit World(EngineEntity null)
        : entity_shape_(detail::shape_in<form::Scalar, EngineEntity>()),
          null_(static_cast<Entity>(null)) {
        static_assert(std::is_enum_v<EngineEntity>,
                      "an entity must be an enum, so that a save can tell it from other numbers");
        static_assert(std::is_unsigned_v<std::underlying_type_t<EngineEntity>>,
                      "give the enum an unsigned type, as in `enum class FEntity : std::uint32_t`");
    }

    /// Destroys a live entity with its components.
    virtual void erase(Entity entity) = 0;
    /// Removes the entity's component if it has one. Call it from `erase` if your engine does not
    /// remove the components itself.
    static void erase_component(Entity entity, Pool& pool) {
        if (pool.find(entity))
            pool.erase(entity);
    }
    /// Returns the entity's slot, which is its number without the version, or an error if no entity
    /// can have this number. A slot has at most one live entity.
    virtual Result<std::size_t> slot_of(Entity entity) const = 0;
    /// Creates the entity with exactly this number, as an undo must. The caller has checked that
    /// the number has a slot. It returns false if a live entity is in that slot.
    virtual bool revive(Entity entity) = 0;

    /// Returns true if the world has never had an entity. A load then keeps the saved numbers.
    virtual bool is_unused() const { return false; }
    /// Looks for a component of these entities whose type has no pool and is not left out. It
    /// returns the type's name, or an empty string.
    virtual std::string_view find_unknown_type(Span<Entity>) const { return {}; }

private:
    struct Removal;

    bool is_removing(Entity entity, const Pool* pool) const;

    const Shape* entity_shape_;
    Entity null_;
    std::vector<std::unique_ptr<Pool>> as_added_;
    std::vector<Pool*> by_id_;
    std::vector<Pool*> by_name_;
    std::vector<std::uint64_t> left_out_;
    /// The innermost `destroy` or `remove` that is running. The engine's listeners may call others.
    const Removal* removal_ = nullptr;
};

/// A loop over the entities that have some components, in batches. The world may change in any way
/// between two batches: an entity that has the components from `start` until its turn is visited
/// exactly once, and one that is created meanwhile is not visited.
///
///     query.start(world, pools);
///     while (const std::size_t rows = query.next())
///         use(query.entities(), query.components(0), query.components(1), rows);
class MIRRORC_API Query {
public:
    /// The most rows that a batch can have.
    static constexpr std::size_t batch_size = 256;

    /// Starts a loop over the entities that have a component in each pool. With no pools, it visits
    /// every entity. A query keeps its memory from one loop to the next.
    void start(const World& world, Span<Pool*> pools);
    /// Finds the next batch of at most `limit` rows, and returns their number, or 0 at the end.
    std::size_t next(std::size_t limit = batch_size);
    /// Makes `next` look at the last `rows` of this batch again. Call it when engine code has run
    /// since the batch was found, because the addresses in it may then be stale.
    void put_back(std::size_t rows);

    /// Returns the entity of each row in the present batch.
    const Entity* entities() const { return entities_.data() + (end_ - rows_); }
    /// Returns the address of each row's component in `pools[column]`. The array does not move
    /// until the next `start`.
    void* const* components(std::size_t column) const {
        return components_.data() + column * batch_size;
    }

private:
    bool is_complete(std::size_t row) const;
    void drop_incomplete_rows();

    const World* world_ = nullptr;
    std::vector<Pool*> pools_;
    std::vector<Entity> entities_;
    std::vector<void*> components_;
    /// The batch is the `rows_` entities before `end_`.
    std::size_t end_ = 0;
    std::size_t rows_ = 0;
};

} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
