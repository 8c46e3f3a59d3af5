// Implements `for entity, body, health in world:Each(FBody, FHealth)`.
//
// A loop begins with a copy of the entities, and looks up each one's components when its turn
// comes, so its body may change the world in any way. The copy is stored in a userdata and not in a
// `Query`, because a script may leave the loop at any time and the collector must see that memory.
#include "worlds.h"

#include <algorithm>
#include <cstddef>
#include <new>

namespace mirrorc::luau::binder {

namespace {

constexpr int most_columns = 8;

/// The state of a loop. The entities follow it in memory.
struct alignas(Entity) EntityLoop {
    WorldEntry* entry;
    std::uint16_t generation;
    bool is_const;
    /// Whether the wrappers must keep the world's box alive, which is the second upvalue.
    bool keeps_world;
    int column_count;
    Column columns[most_columns];
    std::size_t done;
    std::size_t size;

    Entity* entities() { return reinterpret_cast<Entity*>(this + 1); }
};

/// Returns whether the entity has all the components, and stores their addresses in `found`.
MIRRORC_INLINE bool find_row(const EntityLoop& loop, const World& world, Entity entity,
                             void** found) {
    for (int at = 0; at < loop.column_count; ++at) {
        found[at] = loop.columns[at].pool->find(entity);
        if (!found[at])
            return false;
    }
    return loop.column_count != 0 || world.is_alive(entity);
}

int next_entity(lua_State* L) {
    auto& loop = *static_cast<EntityLoop*>(lua_touserdata(L, lua_upvalueindex(1)));
    WorldEntry& entry = *loop.entry;
    const Call call(L, *entry.cls().vm, "Each");
    const World* const world = entry.world();
    if (!world || entry.generation != loop.generation)
        fail(call, "this world no longer exists");

    void* found[most_columns];
    guarded(call, [&] {
        while (loop.done < loop.size && !find_row(loop, *world, loop.entities()[loop.done], found))
            ++loop.done;
    });
    if (loop.done == loop.size)
        return 0;

    // Making a wrapper may run destructors, which may move the components. So vectors are copied
    // out of them first.
    ArgumentStorage vectors[most_columns];
    for (int at = 0; at < loop.column_count; ++at) {
        if (const Class& cls = *loop.columns[at].cls; cls.is_vector())
            found[at] =
                std::memcpy(&vectors[at], found[at], cls.binding->vector_size * sizeof(float));
    }

    const Entity entity = loop.entities()[loop.done++];
    push_integer(call, {entity, false});
    for (int at = 0; at < loop.column_count; ++at) {
        const Column& column = loop.columns[at];
        push_component(L, entry, column, entity, found[at], loop.is_const,
                       loop.keeps_world ? lua_upvalueindex(2) : 0);
    }
    return loop.column_count + 1;
}

/// Lists the entities of the smallest pool, in the engine's own order.
void list_candidates(const World& world, const EntityLoop& loop, std::vector<Entity>& entities) {
    const auto is_smaller = [](const Column& left, const Column& right) {
        return left.pool->size() < right.pool->size();
    };
    if (loop.column_count == 0)
        world.list(entities);
    else
        std::min_element(loop.columns, loop.columns + loop.column_count, is_smaller)
            ->pool->list_for_loop(entities);
}

} // namespace

int each_entity(lua_State* L, Member& member, const Box* self, Plan*, int height) {
    const Call call(L, *member.vm, member.name.c_str());
    const CalledWorld called = called_world(call, self);
    if (height - 1 > most_columns)
        fail(call, "it takes at most ", most_columns, " types");

    EntityLoop loop{&called.entry,
                    called.entry.generation,
                    called.is_const(),
                    called.is_owned_by_script(),
                    height - 1,
                    {},
                    0,
                    0};
    for (int at = 0; at < loop.column_count; ++at)
        loop.columns[at] = column_at(call, called, at + 2);
    std::vector<Entity>& entities = call.vm.entities;
    guarded(call, [&] { list_candidates(called.world, loop, entities); });
    loop.size = entities.size();

    void* const data = lua_newuserdata(L, sizeof loop + loop.size * sizeof(Entity));
    std::copy(entities.begin(), entities.end(), (::new (data) EntityLoop(loop))->entities());
    lua_pushvalue(L, 1);
    lua_pushcclosure(L, next_entity, "next", 2);
    return 1;
}

} // namespace mirrorc::luau::binder
