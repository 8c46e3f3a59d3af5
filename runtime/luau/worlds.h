// The code that a world's methods, its loops and the wrappers of its components share.
#pragma once

#include "binder.h"

namespace mirrorc::luau::binder {

/// The world that a method is called on, which is the box at index 1.
struct CalledWorld {
    const Box& box;
    World& world;
    WorldEntry& entry;

    bool is_const() const { return box.is(Box::Constant); }

    /// If a script owns the world, the wrappers of its components must keep it alive.
    MIRRORC_INLINE bool is_owned_by_script() const {
        const Box& root = root_of(box);
        return root.addressing() == Addressing::Owned ||
               (as_borrowed(root) && as_borrowed(root)->last_root);
    }
};

// known_worlds.cpp

/// Returns the entry of a live world, and creates it on first use.
WorldEntry& entry_of(const Call& call, World& world);

// components.cpp

/// Pushes a wrapper, or a copy of a component that is Luau's own `vector`. The wrapper keeps alive
/// the value at the stack index `owner`, unless that is zero.
void push_component(lua_State* L, WorldEntry& entry, const Column& column, Entity entity,
                    const void* value, bool is_const, int owner);

// worlds.cpp

/// Raises an error unless argument 1 is a live world.
World& checked_world(const Call& call);
/// Adds the column for the class whose table is at `index`. It raises an error if that is not a
/// component of the world.
const Column& add_column(const Call& call, WorldEntry& entry, int index);

// world_loops.cpp

int each_entity(lua_State* L, Member& member, const Box* self, Plan*, int height);

/// Returns the world at index 1. `self` is as for `call_member`.
MIRRORC_INLINE CalledWorld called_world(const Call& call, const Box* self) {
    auto* world = reinterpret_cast<World*>(self ? part_in(*self, *call.vm.world_class) : nullptr);
    if (!MIRRORC_LIKELY(world)) {
        world = &checked_world(call);
        self = &known_box(call.L, 1);
    }
    WorldEntry*& entry = call.vm.last_world;
    if (!MIRRORC_LIKELY(entry && entry->world() == world))
        entry = &entry_of(call, *world);
    return {*self, *world, *entry};
}

/// Returns the column of the class whose table is at `index`.
MIRRORC_INLINE const Column& column_at(const Call& call, const CalledWorld& called, int index) {
    const Column* const known = called.entry.columns.find(lua_topointer(call.L, index));
    return MIRRORC_LIKELY(known) ? *known : add_column(call, called.entry, index);
}

} // namespace mirrorc::luau::binder
