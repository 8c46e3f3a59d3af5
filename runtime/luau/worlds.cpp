// The methods of a `mirrorc::World`.
#include "worlds.h"

#include <mirrorc/script/components.h>

#include <cstdint>

namespace mirrorc::luau::binder {

namespace {

MIRRORC_OUT_OF_LINE Entity read_entity_slowly(const Call& call) {
    const Ref number = read_number(call, 2, shape_of<Entity>());
    if (!number)
        fail(call, "bad argument #1 (expected entity): ", call.vm.problem);
    const Entity entity = *number.as<Entity>();
    call.finish(0);
    return entity;
}

/// Returns the entity that is a method's first argument.
MIRRORC_INLINE Entity entity_of(const Call& call) {
    std::uint32_t small = 0;
    return MIRRORC_LIKELY(take<std::uint32_t>(call.L, 2, &small)) ? small
                                                                  : read_entity_slowly(call);
}

MIRRORC_INLINE Call call_on(lua_State* L, const Member& member) {
    return {L, *member.vm, member.name.c_str()};
}

MIRRORC_INLINE void* find_in(const Call& call, const Column& column, Entity entity) {
    void* found = nullptr;
    if (!attempt(&call.vm, [&] { found = column.pool->find(entity); }))
        call.raise();
    return found;
}

/// Runs an edit inside a frame, because the engine's listeners may run scripts that must not
/// destroy the world.
template <class Work>
void edit_world(const Call& call, const CalledWorld& called, const Work& work) {
    guarded(call, [&] {
        const Calling calling(call.vm, nullptr, &called.box);
        work();
    });
}

CalledWorld edited_world(const Call& call, const Box* self) {
    clean_up(call);
    const CalledWorld called = called_world(call, self);
    if (called.is_const())
        fail(call, "the world is read-only");
    lock_weak(call, called.box);
    return called;
}

/// Call this before a pool gains or loses a component. It raises an error if that could move a
/// component that an active call uses.
void check_moves(const Call& call, const World& world, const Pool& edited, script::PoolEdit edit) {
    if (!call.vm.is_called_back())
        return;
    for (const Pool* const pool : world.pools()) {
        if (script::may_move(*pool, edited, edit) && is_pool_in_use(call, *pool)) {
            fail(call, "C++ is calling this script, and is using a ",
                 name_of(call.vm, pool->type()),
                 " that this could move or destroy; do it once that call has returned");
        }
    }
}

void check_removal(const Call& call, const World& world, const Pool& pool, Ref component) {
    check_moves(call, world, pool, script::PoolEdit::Removes);
    check_change(call, component, Edit::Remove);
}

int create(lua_State* L, Member& member, const Box* self, Plan*, int) {
    const Call call = call_on(L, member);
    const CalledWorld called = edited_world(call, self);
    const Entity null = called.world.null();
    Entity entity = null;
    edit_world(call, called, [&] { entity = called.world.create(); });
    if (entity == null)
        fail(call, "the world has no room for another entity");
    push_integer(call, {entity, false});
    return call.finish(1);
}

int is_alive(lua_State* L, Member& member, const Box* self, Plan*, int) {
    const Call call = call_on(L, member);
    const World& world = called_world(call, self).world;
    const Entity entity = entity_of(call);
    bool answer = false;
    guarded(call, [&] { answer = world.is_alive(entity); });
    lua_pushboolean(L, answer);
    return 1;
}

int destroy(lua_State* L, Member& member, const Box* self, Plan*, int) {
    const Call call = call_on(L, member);
    const CalledWorld called = edited_world(call, self);
    const Entity entity = entity_of(call);

    // All components are checked before any is released.
    const auto each_component = [&](const auto& visit) {
        for (const Pool* const pool : called.world.pools()) {
            Ref component;
            guarded(call, [&] { component = called.world.get(entity, pool->type()); });
            if (component)
                visit(*pool, component);
        }
    };
    if (call.vm.is_called_back() || call.vm.has_kept)
        each_component(
            [&](const Pool& pool, Ref it) { check_removal(call, called.world, pool, it); });
    if (call.vm.is_called_back())
        each_component([&](const Pool&, Ref it) { prepare_to_destroy(call, it); });

    bool was_alive = false;
    edit_world(call, called, [&] { was_alive = called.world.destroy(entity); });
    lua_pushboolean(L, was_alive);
    return call.finish(1);
}

int get(lua_State* L, Member& member, const Box* self, Plan*, int) {
    const Call call = call_on(L, member);
    const CalledWorld called = called_world(call, self);
    const Entity entity = entity_of(call);
    const Column& column = column_at(call, called, 3);
    if (const void* const found = find_in(call, column, entity))
        push_component(L, called.entry, column, entity, found, called.is_const(),
                       called.is_owned_by_script() ? 1 : 0);
    else
        lua_pushnil(L);
    return 1;
}

int has(lua_State* L, Member& member, const Box* self, Plan*, int) {
    const Call call = call_on(L, member);
    const CalledWorld called = called_world(call, self);
    const Entity entity = entity_of(call);
    lua_pushboolean(L, find_in(call, column_at(call, called, 3), entity) != nullptr);
    return 1;
}

int add(lua_State* L, Member& member, const Box* self, Plan*, int) {
    const Call call = call_on(L, member);
    const CalledWorld called = edited_world(call, self);
    const Entity entity = entity_of(call);
    const Column column = column_at(call, called, 3);
    const Shape& shape = *column.cls->shape;

    const bool has_value = !lua_isnoneornil(L, 4);
    const Ref value = has_value ? read_copy(call, 4, shape, Use::Stored) : Ref();
    if (has_value && !value)
        fail(call, "bad argument #3 (expected ", column.cls->name, "): ", call.vm.problem);
    if (const Ref present{find_in(call, column, entity), shape}; !present) {
        check_moves(call, called.world, *column.pool, script::PoolEdit::Adds);
    } else if (value) {
        check_change(call, present, Edit::Replace);
        prepare_to_destroy(call, present);
    }

    // The world keeps the targets of the copy's raw pointers alive.
    if (value)
        keep_copy(call, 4, 1);
    Result<Ref> added = Error::Empty;
    edit_world(call, called, [&] { added = called.world.add(entity, *column.pool, value); });
    if (added.error() == Error::NotFound)
        fail(call, "the entity no longer exists, or is losing this component");
    must(call, [&] { return added; });
    push_component(L, called.entry, column, entity, added->data(), false,
                   called.is_owned_by_script() ? 1 : 0);
    return call.finish(1);
}

int remove(lua_State* L, Member& member, const Box* self, Plan*, int) {
    const Call call = call_on(L, member);
    const CalledWorld called = edited_world(call, self);
    const Entity entity = entity_of(call);
    const Column column = column_at(call, called, 3);

    bool had_it = false;
    if (const Ref component{find_in(call, column, entity), *column.cls->shape}) {
        check_removal(call, called.world, *column.pool, component);
        prepare_to_destroy(call, component);
        edit_world(call, called, [&] { had_it = called.world.remove(entity, *column.pool); });
    }
    lua_pushboolean(L, had_it);
    return call.finish(1);
}

int get_null(lua_State* L) {
    const Call call(L, state_of(L), "Null");
    push_integer(call, {called_world(call, nullptr).world.null(), false});
    return 1;
}

} // namespace

World& checked_world(const Call& call) {
    Class& cls = *call.vm.world_class;
    return *static_cast<World*>(base_of(call, receiver_of(call, cls), cls.type()));
}

const Column& add_column(const Call& call, WorldEntry& entry, int index) {
    const void* const table = lua_topointer(call.L, index);
    const Scope* const scope = call.vm.scopes_by_table.find(table);
    const Class* const named = scope ? scope->cls : nullptr;
    if (!named)
        fail(call, "bad argument #", index - 1, " (expected the type of a component): got ",
             name_at(call, index));
    Pool* const pool = entry.world()->pool(named->type());
    if (!pool)
        fail(call, named->name, " is not a component of this world");

    const Column column{pool, &class_of(call, named->type())};
    guarded(call, [&] { entry.columns.insert(table, column); });
    return *entry.columns.find(table);
}

Span<BuiltIn> world_members() {
    static constexpr BuiltIn members[] = {
        {"Create", create}, {"Destroy", destroy},  {"IsAlive", is_alive},
        {"Add", add},       {"Get", get},          {"Has", has},
        {"Remove", remove}, {"Each", each_entity}, {"Null", nullptr, get_null},
    };
    return members;
}

} // namespace mirrorc::luau::binder
