// Chooses the userdata tag of a box.
//
// Luau reads a field fastest through a callback that cannot raise an error. So a class has its own
// tag for script-owned objects and their members, which cannot be destroyed without the binder's
// knowledge. All other objects share one tag, whose callbacks check the object first. The wrappers
// of components are checked too, but are made so often that their class has a second tag, which
// sets the metatable for free.
#include "binder.h"

#include <algorithm>
#include <cstddef>

namespace mirrorc::luau::binder {

namespace {

/// Claims a free tag, or returns zero if there is none.
int take_tag(lua_State* L, State& vm) {
    const int first = (std::max)(vm.options.first_tag, 1);
    for (int tag = (std::min)(vm.options.last_tag, LUA_UTAG_LIMIT - 1); tag >= first; --tag) {
        lua_getuserdatametatable(L, tag);
        const bool is_taken = !lua_isnil(L, -1) || lua_getuserdatadtor(L, tag);
        lua_pop(L, 1);
        if (!is_taken) {
            vm.is_own_tag[tag] = true;
            return tag;
        }
    }
    return 0;
}

int take_shared_tag(lua_State* L, State& vm) {
    const int tag = take_tag(L, vm);
    if (tag != 0)
        lua_setuserdatadtor(L, tag, Destructor<collect>::call);
    return tag;
}

void choose_shared_tags(lua_State* L, State& vm) {
    vm.object_tag = take_shared_tag(L, vm);
    vm.other_tag = take_shared_tag(L, vm);
    if (vm.object_tag != 0)
        register_object_tag(L, vm);
}

/// Claims a tag and gives it the class's metatable, or returns zero.
int take_class_tag(lua_State* L, Class& cls) {
    State& vm = *cls.vm;
    if (!cls.is_built())
        build_class(L, cls);
    if (vm.object_tag < 0)
        choose_shared_tags(L, vm);
    const bool is_wanted = !vm.options.wants_tag || vm.options.wants_tag(cls.type());
    const int tag = is_wanted && vm.object_tag != 0 ? take_tag(L, vm) : 0;
    if (tag != 0) {
        lua_getref(L, cls.metatable);
        lua_setuserdatametatable(L, tag);
    }
    return tag;
}

} // namespace

void choose_component_tag(lua_State* L, Class& cls) {
    cls.component_tag = take_class_tag(L, cls);
    if (cls.component_tag != 0)
        register_checked_access(L, cls.component_tag);
}

void choose_tag(lua_State* L, Class& cls) {
    cls.tag = take_class_tag(L, cls);
    if (cls.tag == 0)
        return;

    if (cls.needs_destructor)
        lua_setuserdatadtor(L, cls.tag, Destructor<collect>::call);
    if (cls.constructor_cache)
        cls.constructor_cache->tag = cls.tag;
    register_shortcuts(L, cls);
}

void untag(const Call& call, int index) {
    lua_State* const L = call.L;
    const Box& box = known_box(L, index);
    if (box.cls().tag <= 0 || lua_userdatatag(L, index) != box.cls().tag)
        return;
    lua_setuserdatatag(L, index, call.vm.object_tag);
    lua_rawcheckstack(L, 4);
    for (const Member& member : box.cls().members) {
        if (member.marshalling.path != FastPath::Object)
            continue;
        const MemberName name{box, *member.place, *member.marshalling.cls, false};
        if (name.names(name.key().push_box(call)))
            untag(call, lua_gettop(L));
        lua_pop(L, 1);
    }
}

void* push_userdata(lua_State* L, Class& cls, std::size_t size, bool may_need_ending) {
    State& vm = *cls.vm;
    if (vm.object_tag < 0)
        choose_shared_tags(L, vm);
    const int tag = cls.binding ? vm.object_tag : vm.other_tag;
    void* const data = tag == 0 && may_need_ending
                           ? lua_newuserdatadtor(L, size, Destructor<collect>::call)
                           : lua_newuserdatatagged(L, size, tag);
    lua_getref(L, cls.metatable);
    lua_setmetatable(L, -2);
    return data;
}

} // namespace mirrorc::luau::binder
