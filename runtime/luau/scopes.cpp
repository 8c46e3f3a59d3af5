// The frozen table of a namespace or a class. Its metatable supplies static fields and inherited
// members, which the table cannot store.
#include "binder.h"

#include <cstring>
#include <string>
#include <string_view>

namespace mirrorc::luau::binder {

namespace {

/// Returns the scope's own variable for the key at index 2, or null.
MIRRORC_INLINE Variable* own_variable(lua_State* L, const Scope& scope) {
    Variable* const* const found = scope.variables.find(lua_tostringatom(L, 2, nullptr));
    return found ? *found : nullptr;
}

/// Returns whether the scope's class hides its bases' member for that key, which must be a string.
bool hides_inherited(lua_State* L, const Scope& scope) {
    return any_in(scope.hidden, [&](std::string_view name) { return name == lua_tostring(L, 2); });
}

/// Pushes the nearest base's member for that key: a value, or a `Variable` as a light userdata.
bool push_inherited(lua_State* L, State& vm, const Type& type) {
    for (const Base& base : type.bases) {
        if (const Class* const cls = base.type() ? find_record(vm, *base.type()) : nullptr) {
            const Scope& scope = push_scope(L, vm, cls->binding->path);
            Variable* const variable = own_variable(L, scope);
            lua_pushvalue(L, 2);
            const int held = lua_rawget(L, -2);
            lua_remove(L, -2);
            if (held != LUA_TNIL)
                return true;
            lua_pop(L, 1);
            if (variable)
                return lua_pushlightuserdata(L, variable), true;
            if (hides_inherited(L, scope))
                continue;
        }
        if (base.type() && push_inherited(L, vm, *base.type()))
            return true;
    }
    return false;
}

MIRRORC_OUT_OF_LINE bool push_from_bases(lua_State* L, const Scope& scope) {
    const char* const key = lua_tostringatom(L, 2, nullptr);
    // The `new` of a base would make an object of the wrong class.
    return scope.cls && key && std::strcmp(key, "new") != 0 && !hides_inherited(L, scope) &&
           push_inherited(L, *scope.cls->vm, scope.cls->type());
}

/// In a sandbox, Luau looks up `FRules.Lives` once while it loads a function, and caches the value
/// unless that raises an error. Loading is recognised because the collector is stopped and no line
/// of a script is running.
bool may_be_loading(lua_State* L) {
    lua_Debug caller;
    return !lua_gc(L, LUA_GCISRUNNING, 0) &&
           !(lua_getinfo(L, 1, "l", &caller) && caller.currentline > 0);
}

/// Copies the number, vector or string on top into its scope, where Luau then finds it without a
/// call.
void cache_constant(lua_State* L, const Variable& constant) {
    const std::string_view name = constant.getter.name;
    const std::size_t dot = name.rfind('.');
    push_scope(L, *constant.getter.vm, name.substr(0, dot));
    lua_pushvalue(L, -2);
    define(L, name.substr(dot + 1));
    lua_pop(L, 1);
}

int read_from_scope(lua_State* L) {
    const Scope& scope = upvalue<Scope>(L);
    Variable* variable = own_variable(L, scope);
    if (!MIRRORC_LIKELY(variable)) {
        if (!push_from_bases(L, scope))
            luaL_error(L, "'%s' is not a member of %s", luaL_tolstring(L, 2, nullptr),
                       scope.path.c_str());
        variable = static_cast<Variable*>(lua_tolightuserdata(L, -1));
        if (!variable)
            return 1;
    }
    if (!variable->is_constant && may_be_loading(L)) {
        luaL_error(
            L, "%s: while the collector is stopped, only a script with line numbers can read it",
            variable->getter.name.c_str());
    }
    lua_settop(L, 0);
    call_member(L, variable->getter, nullptr, 0);
    if (variable->is_constant && lua_type(L, -1) <= LUA_TSTRING)
        cache_constant(L, *variable);
    return 1;
}

int assign_in_scope(lua_State* L) {
    const Scope& scope = upvalue<Scope>(L);
    Variable* variable = own_variable(L, scope);
    if (!MIRRORC_LIKELY(variable) && push_from_bases(L, scope)) {
        variable = static_cast<Variable*>(lua_tolightuserdata(L, -1));
        lua_settop(L, 3);
    }
    if (!variable)
        luaL_error(L, "attempt to modify a readonly table");
    if (variable->setter.overloads.empty())
        luaL_error(L, "%s: it is read-only", variable->getter.name.c_str());
    lua_replace(L, 1);
    lua_settop(L, 1);
    return call_member(L, variable->setter, nullptr, 1);
}

} // namespace

Scope& push_scope(lua_State* L, State& vm, std::string_view path) {
    lua_rawcheckstack(L, 8);
    lua_getref(L, vm.scopes);
    lua_pushlstring(L, path.data(), path.size());
    const bool is_new = lua_rawget(L, -2) == LUA_TNIL;
    if (is_new) {
        lua_pop(L, 1);
        lua_newtable(L);
    }
    Scope& scope = vm.scopes_by_table[lua_topointer(L, -1)];
    if (is_new) {
        scope.path = path;
        lua_createtable(L, 0, 4);
        push_closure(L, read_from_scope, "__index", &scope);
        define(L, "__index");
        push_closure(L, assign_in_scope, "__newindex", &scope);
        define(L, "__newindex");
        lua_pushboolean(L, false);
        define(L, "__metatable");
        lua_setmetatable(L, -2);
        lua_setreadonly(L, -1, true);

        lua_pushlstring(L, path.data(), path.size());
        lua_pushvalue(L, -2);
        lua_rawset(L, -4);
        if (const std::size_t dot = path.rfind('.'); dot != path.npos) {
            push_scope(L, vm, path.substr(0, dot));
            lua_pushvalue(L, -2);
            define(L, path.substr(dot + 1));
            lua_pop(L, 1);
        }
    }
    lua_remove(L, -2);
    return scope;
}

void add_accessor(lua_State* L, State& vm, Scope& scope, const Binding& binding, const char* key,
                  const Method& accessor) {
    const std::string name = std::string(binding.path) + "." + key;
    Variable& variable = vm.variables[name];
    variable.is_constant = accessor.kind == Method::ConstantGetter;
    Member& member = accessor.kind == Method::Setter ? variable.setter : variable.getter;
    member.vm = &vm;
    member.name = name;
    member.is_static = true;
    add_overload(member, accessor, binding.type ? binding.type() : nullptr);

    lua_pushstring(L, key);
    const char* const interned = lua_tostring(L, -1);
    member.key_reference = store(L);
    scope.variables[interned] = &variable;
}

} // namespace mirrorc::luau::binder
