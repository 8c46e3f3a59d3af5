// The wrappers of components. Each stores an entity and a pool, and never an address.
//
// A loop makes one for each entity, so a wrapper is plain data that is registered in no table. Its
// parent is the VM's entry for the world, which is not a userdata and outlives every wrapper.
#include "worlds.h"

#include <cstddef>
#include <new>

namespace mirrorc::luau::binder {

namespace {

/// Returns the whole component that a wrapper refers to or into.
Ref whole_of(const Component& component) {
    char* const start = find_component(component);
    return start ? Ref(start - component.offset_or_index, component.pool().type()) : Ref();
}

MIRRORC_INLINE void* push_wrapper(lua_State* L, Class& cls) {
    if (!MIRRORC_LIKELY(cls.component_tag >= 0))
        choose_component_tag(L, cls);
    return MIRRORC_LIKELY(cls.component_tag != 0)
               ? lua_newuserdatataggedwithmetatable(L, sizeof(Component), cls.component_tag)
               : push_userdata(L, cls, sizeof(Component), false);
}

Box box_for(Class& cls, bool is_const) {
    return {cls, Addressing::Index, is_const ? std::uintptr_t(Box::Constant) : 0};
}

} // namespace

char* find_component(const Component& component) {
    const auto& entry = static_cast<const WorldEntry&>(*component.parent);
    if (!MIRRORC_LIKELY(entry.watch.address && entry.generation == component.generation))
        return nullptr;
    void* found = nullptr;
    attempt(component.cls().vm, [&] { found = component.pool().find(component.entity); });
    return found ? static_cast<char*>(found) + component.offset_or_index : nullptr;
}

void push_component(lua_State* L, WorldEntry& entry, const Column& column, Entity entity,
                    const void* value, bool is_const, int owner) {
    Class& cls = *column.cls;
    if (cls.is_vector())
        return push_vector(L, cls, value);

    void* const data = push_wrapper(L, cls);
    auto* const made = ::new (data) Component;
    static_cast<Box&>(*made) = box_for(cls, is_const);
    made->far_address = column.pool;
    made->parent = &entry;
    made->offset_or_index = 0;
    made->key = nullptr;
    made->property = nullptr;
    made->depth = 1;
    made->is_component = true;
    made->keeps_world = owner != 0;
    made->generation = entry.generation;
    made->entity = entity;
    if (owner != 0)
        keep_alive(Call(L, *cls.vm, ""), lua_gettop(L), owner);
}

void push_component_member(lua_State* L, const Component& whole, const Member& member) {
    Class& cls = *member.marshalling.cls;
    auto* const made = ::new (push_wrapper(L, cls)) Component(whole);
    static_cast<Box&>(*made) = box_for(cls, member.marshalling.is_const || whole.is(Box::Constant));
    made->offset_or_index += *member.place;
    made->property = &member;
}

const Component* component_of(const Box& box) {
    const View* view = as_view(box);
    while (view && !view->is_component)
        view = as_view(*view->parent);
    return static_cast<const Component*>(view);
}

const Pool* pool_at(const Call& call, int index) {
    const Box* const box = call.vm.world_class ? box_at(call, index) : nullptr;
    const Component* const component = box ? component_of(*box) : nullptr;
    return component ? &component->pool() : nullptr;
}

bool moves_with_component(const Box& box) {
    const Component* const component = component_of(box);
    const Ref whole = component ? whole_of(*component) : Ref();
    return whole && is_in_range(find_value(box), whole.data(), whole.shape().size());
}

bool may_be_kept(const Call& call, int index) {
    const Box* const box = box_at(call, index);
    if (box && moves_on_reload(*box))
        return bool(refuse(call, reload_moves_it));
    if (!box || !moves_with_component(*box))
        return true;
    return bool(refuse(call, "C++ may keep a pointer to it, but a component can move; pass the "
                             "entity, or mark the function `ScriptNoKeep` if it keeps none"));
}

} // namespace mirrorc::luau::binder
