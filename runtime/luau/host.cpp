// The functions of <mirrorc/luau.h>.
#include "binder.h"

namespace mirrorc::luau {

namespace {

void extend(lua_State* L, const Type& type, const char* name, lua_CFunction function,
            lua_CFunction set, bool is_property, bool is_static) {
    const binder::Call call(L, binder::state_of(L), name);
    if (binder::find_record(call.vm, type))
        binder::fail(call, type.name, " is frozen; add members before its module is opened");
    call.vm.extensions[type.cpp_id].push_back({name, function, set, is_property, is_static});
}

} // namespace

void configure(lua_State* L, const Options& options) {
    binder::state_of(L).options = options;
}

void push(lua_State* L, Ref object) {
    const binder::Call call(L, binder::state_of(L), "mirrorc::luau::push");
    if (!object)
        return lua_pushnil(L);
    const bool is_object = object.kind() == Kind::Struct;
    const Ref seen = is_object ? binder::visible_part(call.vm, object) : Ref();
    if (is_object && !seen)
        binder::fail(call, binder::name_of(call.vm, object.shape()), " is not open in this VM");
    if (seen && !binder::class_of(call, seen.shape()).is_value())
        binder::push_borrowed(call, seen);
    else
        binder::push(call, object, binder::frozen_copy);
    call.finish(1);
}

void push_copy(lua_State* L, Ref value) {
    const binder::Call call(L, binder::state_of(L), "mirrorc::luau::push_copy");
    binder::push(call, value);
    call.finish(1);
}

void invalidate(lua_State* L, Ref object) {
    const binder::Call call(L, binder::state_of(L), "mirrorc::luau::invalidate");
    const Ref whole = (is_pointer(object.kind()) ? object.target().value_or({}) : object).real();
    if (whole && whole.kind() == Kind::Struct)
        binder::forget(call, whole.data(), *whole.type());
}

Ref to_ref(lua_State* L, int index) {
    const binder::Call call(L, binder::state_of(L), "mirrorc::luau::to_ref");
    const binder::Box* const box = binder::box_at(call, index);
    return box ? binder::locate(call, *box) : Ref();
}

void add_method(lua_State* L, const Type& type, const char* name, lua_CFunction method) {
    extend(L, type, name, method, nullptr, false, false);
}

void add_function(lua_State* L, const Type& type, const char* name, lua_CFunction function) {
    extend(L, type, name, function, nullptr, false, true);
}

void add_property(lua_State* L, const Type& type, const char* name, lua_CFunction get,
                  lua_CFunction set) {
    extend(L, type, name, get, set, true, false);
}

} // namespace mirrorc::luau
