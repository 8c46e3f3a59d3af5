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
/// destroyed entity does not name the one that takes its place.
using Entity = std::uint64_t;

/// The type of a field that holds an entity where the engine's own type is not known, as in a
/// script's class. Every world remaps it.
enum class EntityField : std::uint32_t {
    /// No entity. It is also the number of `entt::null`.
    None = 0xffffffff
};

/// The shape of an `EntityField`. It constructs as 0, which is an entity, so set it to `None`.
MIRRORC_API const Shape& entity_shape();

namespace detail {
/// In bytes. It is huge for an address before `start`.
inline std::size_t distance_from(const void* start, const void* address) {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start);
}
} // namespace detail

/// The components of one type. A pool lives as long as its world. A component may move whenever
/// the engine runs, so hold the entity and `find` the component again.
class MIRRORC_API Pool {
public:
    /// Makes a pool for components of this type.
    explicit Pool(const Type& type) : type_(&type) {}
    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;
    virtual ~Pool();

    /// Returns the type of its components.
    const Type& type() const { return *type_; }

    /// The component, or null if this number is not that of a live entity that has one. It is not
    /// null for an empty tag that the entity has.
    virtual void* find(Entity entity) const = 0;
    /// Returns the number of entities that have the component.
    virtual std::size_t size() const = 0;
    /// Replaces the contents of `entities` with the owners of the components. Adding components to
    /// an empty pool in that order must give the pool its present order.
    virtual void list(std::vector<Entity>& entities) const = 0;

    /// The same entities, in the order in which the engine's own loops visit them.
    virtual void list_for_loop(std::vector<Entity>& entities) const { list(entities); }
    /// Calls `find` for each entity, and returns how many have the component.
    virtual std::size_t find_all(Span<Entity> entities, void** components) const;
    /// The entity in whose component this address lies, or `NotFound`. An empty tag has no address
    /// of its own, so it need not be found.
    virtual Result<Entity> owner_of(const void* address) const;
    /// Whether adding a component to this pool may move the others. EnTT's pages never move.
    virtual bool moves_when_it_grows() const { return true; }
    /// Whether a change to another pool may move these components, as in a group of EnTT that owns
    /// them, or in an engine that stores entities by archetype.
    virtual bool moves_with_other_pools() const { return true; }
    /// Tells the engine that a component has been given a new value where it lies.
    virtual void notify_replaced(Entity) {}

protected:
    friend class World;
    friend struct WorldAccess;

    /// Gives a component to a live entity that has none. It is moved from `value`, or is a default
    /// one if that is null. The caller has checked that `type()` can be constructed so.
    virtual void insert(Entity entity, void* value) = 0;
    /// A faster way for a load, which a pool need not have. It moves `values`, which lie side by
    /// side, to these entities. It stops at one that is dead or has the component, and returns how
    /// many it has inserted.
    virtual std::size_t insert_all(Span<Entity>, void* /*values*/) { return 0; }
    /// Removes the component from an entity that has it.
    virtual void erase(Entity entity) = 0;

private:
    const Type* type_;
};

/// The entities and components of an engine, as scripts, saves and editors see them. Every public
/// function takes any number as an entity. Use a world from one thread at a time.
class MIRRORC_API World : public Tracked {
public:
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    virtual ~World();

    /// The number that stands for no entity, such as that of `entt::null`.
    Entity null() const { return null_; }
    /// The engine's entity type. A save remaps every value of this type.
    const Shape& entity_shape() const { return *entity_shape_; }

    /// A new entity, or `null()` if the world is full.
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
    /// Returns the pool, or the one that the world already has for that type. A load fills the
    /// pools in the order in which they were added.
    Pool& add_pool(std::unique_ptr<Pool> pool);

    /// Leaves the components of this type out of saves, duplicates and prefabs. A save fails if it
    /// meets a component that has no pool and is not left out.
    template <class T>
    void leave_out() {
        left_out_.push_back(cpp_id<T>);
    }
    /// Returns false if `leave_out` has excluded the pool's type from saves.
    bool saves(const Pool& pool) const;

    /// The entity's component, or an empty `Ref`.
    Ref get(Entity entity, const Type& type) const;
    /// Gives the entity a copy of `value`, which is moved if it allows that, or a default component
    /// without one. A component that is already there stays, and is assigned the `value`.
    /// The error is `NotFound` for a dead entity, `WrongType` for a value of another type, and
    /// `Unsupported` if the type lacks the constructor or the assignment.
    Result<Ref> add(Entity entity, Pool& pool, Ref value = {});
    /// Returns false if the entity had no such component.
    bool remove(Entity entity, Pool& pool);

    /// `GENERATED_BODY()` overrides it, so that a save finds the properties of a derived class.
    virtual detail::Real MirrorcReal() const { return {nullptr, this}; }

protected:
    friend struct WorldAccess;

    /// `null` is the value of the engine's entity type that stands for no entity.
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
    /// For `erase`, in an engine that does not remove the components itself.
    static void erase_component(Entity entity, Pool& pool) {
        if (pool.find(entity))
            pool.erase(entity);
    }
    /// The number without its version, or an error if no entity can have this number. Only one
    /// entity at a time lives in a slot.
    virtual Result<std::size_t> slot_of(Entity entity) const = 0;
    /// Creates the entity with exactly this number, as an undo must. The number has a slot. Returns
    /// false if a live entity is in it.
    virtual bool revive(Entity entity) = 0;

    /// Whether it has never had an entity. A load then keeps the saved numbers.
    virtual bool is_unused() const { return false; }
    /// The name of a type that has no pool and is not left out, if one of these entities has such
    /// a component.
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
    /// Makes `next` look at the last `rows` of this batch again. Call it when the engine has run
    /// since the batch was found, because the addresses in it may then be stale.
    void put_back(std::size_t rows);

    /// Returns the entity of each row in the present batch.
    const Entity* entities() const { return entities_.data() + (end_ - rows_); }
    /// The address of each row's component in `pools[column]`. The array stays where it is until
    /// the next `start`.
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
