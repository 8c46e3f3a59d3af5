// The worlds that a VM has seen. A pointer into one of their pools would dangle once the pool
// changes, so a script gets a component's wrapper instead.
#include "worlds.h"

#include <mirrorc/script/components.h>

#include <cstddef>

namespace mirrorc::luau::binder {

namespace {

/// Returns an unused entry. Those of destroyed worlds are reused, so their number does not grow.
WorldEntry& free_entry(const Call& call) {
    for (WorldEntry& entry : call.vm.worlds) {
        if (!entry.world() && entry.generation != UINT16_MAX) {
            ++entry.generation;
            entry.columns.clear();
            return entry;
        }
    }
    WorldEntry* added = nullptr;
    guarded(call, [&] { added = &call.vm.worlds.emplace_back(); });
    return *added;
}

/// Looks for worlds in the object in this box, and in its direct properties.
void note_worlds_of(const Call& call, const Box& box) {
    char* const object = box.cls().binding ? find_value(box) : nullptr;
    if (!object)
        return;
    note_world(call, Ref(object, *box.cls().shape));
    for (const Member& member : box.cls().members) {
        if (!member.place)
            continue;
        Ref value(object + *member.place, *member.property->shape);
        const bool points = value.shape().kind_ == Kind::Object;
        if (!is_world(points ? *value.shape().element() : value.shape()))
            continue;
        if (points)
            guarded(call, [&] { value = value.target().value_or({}); });
        note_world(call, value);
    }
}

/// If `value` is inside a component of this world, pushes it as a part of that.
bool push_enclosed(const Call& call, WorldEntry& entry, Ref value) {
    script::Enclosing found;
    guarded(call, [&] { found = script::find_enclosing(*entry.world(), value); });
    if (!found.pool)
        return false;

    lua_State* const L = call.L;
    lua_rawcheckstack(L, LUA_MINSTACK);
    const Type& type = found.pool->type();
    const Class* const cls = find_record(call.vm, type);
    if (!cls || cls->is_vector()) {
        // This component has no wrapper that could follow it, so the script gets a copy.
        push(call, value, frozen_copy);
        return true;
    }
    push_component(L, entry, {found.pool, &class_of(call, type)}, found.entity,
                   found.component.data(), value.is_const(), 0);
    const int component = lua_gettop(L);
    if (!push_held_by_any(call, value, component, component))
        push(call, value, frozen_copy);
    lua_replace(L, component);
    return true;
}

} // namespace

WorldEntry& entry_of(const Call& call, World& world) {
    for (WorldEntry& entry : call.vm.worlds) {
        if (entry.watch.address == &world)
            return entry;
    }
    Class& cls = *call.vm.world_class;
    WorldEntry& entry = free_entry(call);
    static_cast<Box&>(entry) = Box(cls, Addressing::Borrowed);
    script::watch(entry.watch, Ref(&world, cls.type()));
    return entry;
}

void close_worlds(State& vm) {
    for (WorldEntry& entry : vm.worlds)
        script::unwatch(entry.watch);
}

void note_world(const Call& call, Ref object) {
    const Class* const cls = call.vm.world_class;
    if (void* const world = cls && object ? object.cast(cls->type()).data() : nullptr)
        entry_of(call, *static_cast<World*>(world));
}

bool push_as_component(const Call& call, Ref object) {
    const Type* const type = call.vm.world_class ? object.type() : nullptr;
    for (std::size_t at = 0; type && at < call.vm.worlds.size(); ++at) {
        WorldEntry& entry = call.vm.worlds[at];
        if (entry.world() && entry.world()->pool(*type) && push_enclosed(call, entry, object))
            return true;
    }
    return false;
}

bool push_in_world(const Call& call, Ref value, int last) {
    if (!call.vm.world_class)
        return false;
    for (int index = 1; index <= last; ++index) {
        if (const Box* const box = box_at(call, index))
            note_worlds_of(call, *box);
    }
    for (std::size_t at = 0; at < call.vm.worlds.size(); ++at) {
        WorldEntry& entry = call.vm.worlds[at];
        if (entry.world() && push_enclosed(call, entry, value))
            return true;
    }
    return false;
}

} // namespace mirrorc::luau::binder
