// The frozen table of a namespace or a class. Its metatable answers for what the table cannot hold:
// static fields, and all that the class inherits.
#include "binder.h"

#include <cstring>
#include <string>
#include <string_view>

namespace mirrorc::luau::binder {

namespace {

/// The key, in a scope's metatable, of a table that leads from names to `Variable`s.
constexpr const char* variables_key = "variables";

/// Replaces the scope on top with what it has under the key at index 2: a value, a `Variable` as a
/// light userdata, or nil.
int replace_with_own(lua_State* L) {
    const int scope = lua_gettop(L);
    lua_pushvalue(L, 2);
    if (lua_rawget(L, scope) == LUA_TNIL) {
        lua_getmetatable(L, scope);
        lua_rawgetfield(L, -1, variables_key);
        lua_pushvalue(L, 2);
        lua_rawget(L, -2);
    }
    lua_replace(L, scope);
    lua_settop(L, scope);
    return lua_type(L, scope);
}

/// Pushes the same from the nearest base of this class that has the key.
bool push_inherited(lua_State* L, State& vm, const Type& type) {
    for (const Base& base : type.bases) {
        if (const Class* const cls = base.type() ? find_record(vm, *base.type()) : nullptr) {
            push_scope(L, vm, cls->binding->path);
            if (replace_with_own(L) != LUA_TNIL)
                return true;
            lua_pop(L, 1);
        }
        if (base.type() && push_inherited(L, vm, *base.type()))
            return true;
    }
    return false;
}

/// For a metamethod whose upvalues are the path of the scope, its class or null, and its variables.
bool push_member(lua_State* L) {
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(3)) != LUA_TNIL)
        return true;
    const auto* const cls = static_cast<Class*>(lua_tolightuserdata(L, lua_upvalueindex(2)));
    const char* const key = lua_tostringatom(L, 2, nullptr);
    // The `new` of a base would make an object of the wrong class.
    return cls && key && std::strcmp(key, "new") != 0 && push_inherited(L, *cls->vm, cls->type());
}

/// In a sandbox, Luau looks `FRules.Lives` up once, while it loads a function, and keeps the value
/// unless that raises an error. It stops the collector meanwhile, and no line of a script is
/// running.
bool may_be_loading(lua_State* L) {
    lua_Debug caller;
    return !lua_gc(L, LUA_GCISRUNNING, 0) &&
           !(lua_getinfo(L, 1, "l", &caller) && caller.currentline > 0);
}

/// Puts the number, vector or string on top into its scope, where Luau then finds it with no call.
void keep_constant(lua_State* L, const Variable& constant) {
    const std::string_view name = constant.getter.name;
    const std::size_t dot = name.rfind('.');
    push_scope(L, *constant.getter.vm, name.substr(0, dot));
    lua_pushvalue(L, -2);
    define(L, name.substr(dot + 1));
    lua_pop(L, 1);
}

int read_from_scope(lua_State* L) {
    if (!push_member(L)) {
        luaL_error(L, "'%s' is not a member of %s", luaL_tolstring(L, 2, nullptr),
                   lua_tostring(L, lua_upvalueindex(1)));
    }
    auto* const variable = static_cast<Variable*>(lua_tolightuserdata(L, -1));
    if (!variable)
        return 1;
    if (!variable->is_constant && may_be_loading(L)) {
        luaL_error(
            L, "%s: while the collector is stopped, only a script with line numbers can read it",
            variable->getter.name.c_str());
    }
    lua_settop(L, 0);
    call_member(L, variable->getter, nullptr, 0);
    if (variable->is_constant && lua_type(L, -1) <= LUA_TSTRING)
        keep_constant(L, *variable);
    return 1;
}

int assign_in_scope(lua_State* L) {
    auto* const variable =
        push_member(L) ? static_cast<Variable*>(lua_tolightuserdata(L, -1)) : nullptr;
    if (!variable)
        luaL_error(L, "attempt to modify a readonly table");
    if (variable->setter.overloads.empty())
        luaL_error(L, "%s: it is read-only", variable->getter.name.c_str());
    lua_pushvalue(L, 3);
    lua_replace(L, 1);
    lua_settop(L, 1);
    return call_member(L, variable->setter, nullptr, 1);
}

/// Sets `__index` and `__newindex` in the metatable on top.
void define_lookups(lua_State* L, std::string_view path, Class* cls) {
    for (const luaL_Reg& lookup :
         {luaL_Reg{"__index", read_from_scope}, {"__newindex", assign_in_scope}}) {
        lua_pushlstring(L, path.data(), path.size());
        lua_pushlightuserdata(L, cls);
        lua_rawgetfield(L, -3, variables_key);
        lua_pushcclosure(L, lookup.func, lookup.name, 3);
        define(L, lookup.name);
    }
}

} // namespace

void push_scope(lua_State* L, State& vm, std::string_view path) {
    lua_rawcheckstack(L, 8);
    lua_getref(L, vm.scopes);
    lua_pushlstring(L, path.data(), path.size());
    if (lua_rawget(L, -2) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
        lua_createtable(L, 0, 4);
        lua_newtable(L);
        define(L, variables_key);
        define_lookups(L, path, nullptr);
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
}

void inherit_statics(lua_State* L, Class& cls) {
    lua_getmetatable(L, -1);
    define_lookups(L, cls.binding->path, &cls);
    lua_pop(L, 1);
}

void add_accessor(lua_State* L, State& vm, const Binding& binding, const char* key,
                  const Method& accessor) {
    const std::string name = std::string(binding.path) + "." + key;
    Variable& variable = vm.variables[name];
    variable.is_constant = accessor.kind == Method::ConstantGetter;
    Member& member = accessor.kind == Method::Setter ? variable.setter : variable.getter;
    member.vm = &vm;
    member.name = name;
    member.is_static = true;
    add_overload(member, accessor, binding.type ? binding.type() : nullptr);

    lua_getmetatable(L, -1);
    lua_rawgetfield(L, -1, variables_key);
    lua_pushlightuserdata(L, &variable);
    define(L, key);
    lua_pop(L, 2);
}

} // namespace mirrorc::luau::binder
