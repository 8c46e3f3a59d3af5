// What the methods of a world, its loops and the wrappers of its components have in common.
#pragma once

#include "binder.h"

namespace mirrorc::luau::binder {

/// The world that a method is called on, which is the box at index 1.
struct CalledWorld {
    const Box& box;
    World& world;
    WorldEntry& entry;
};

// known_worlds.cpp

/// The entry of a live world, which is made on first use.
WorldEntry& entry_of(const Call& call, World& world);

// components.cpp

/// Whether a script owns the world in this box, so that its components must keep it alive.
bool is_scripts_world(const Box& box);
/// Pushes a wrapper, or a copy of a component that is Luau's own `vector`. The wrapper keeps alive
/// the value at the stack index `owner`, unless that is zero.
void push_component(lua_State* L, WorldEntry& entry, const Column& column, Entity entity, Ref value,
                    int owner);

// worlds.cpp

/// `self` is as for `call_member`.
CalledWorld called_world(const Call& call, const Box* self);
/// Of the class whose table is at `index`.
const Column& column_at(const Call& call, const CalledWorld& called, int index);

// world_loops.cpp

int each_entity(lua_State* L, Member& member, const Box* self, Plan*, int height);

} // namespace mirrorc::luau::binder
