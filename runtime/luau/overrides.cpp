// Finds the functions of a script's table that look like misspelt overrides.
#include "binder.h"

#include <mirrorc/script/class.h>

#include <algorithm>
#include <string_view>

namespace mirrorc::luau::binder {

namespace {

bool resembles(std::string_view key, std::string_view name) {
    return script::resembles(key, name) ||
           (key.substr(0, name.size()) == name && key.substr(name.size()) == "ToLua");
}

/// Whether one of the tables from `first` to `last` on the stack has this key.
bool is_defined(lua_State* L, int first, int last, const char* name) {
    bool found = false;
    for (; first <= last && !found; ++first, lua_pop(L, 1))
        found = lua_rawgetfield(L, first, name) != LUA_TNIL;
    return found;
}

/// Checks the table on top. The tables from `first` up to it inherit from it.
bool find_misspelt_override(const Call& call, int first, Span<const char*> names) {
    lua_State* const L = call.L;
    const int table = lua_gettop(L);
    for (int at = 0; (at = lua_rawiter(L, table, at)) >= 0; lua_pop(L, 2)) {
        if (lua_type(L, -2) != LUA_TSTRING || !lua_isfunction(L, -1))
            continue;
        const std::string_view key = lua_tostring(L, -2);
        if (key.substr(0, 2) == "__" || std::find(names.begin(), names.end(), key) != names.end())
            continue;
        for (const char* const name : names) {
            // If the real override exists too, this function is a helper.
            if (resembles(key, name) && !is_defined(L, first, table, name)) {
                refuse(call, "'", key, "' overrides nothing; did you mean '", name,
                       "'? If it is a helper, rename it");
                return true;
            }
        }
    }
    return false;
}

} // namespace

bool has_misspelt_override(const Call& call, int index, const Class& cls) {
    lua_State* const L = call.L;
    const int top = lua_gettop(L);
    lua_pushvalue(L, index);
    bool found = false;
    do {
        lua_rawcheckstack(L, 8);
        found = find_misspelt_override(call, top + 1, cls.binding->subclass.names);
    } while (!found && lua_gettop(L) - top < longest_chain && push_inherited(L) == LUA_TTABLE);
    lua_settop(L, top);
    return found;
}

int push_inherited(lua_State* L) {
    if (!lua_getmetatable(L, -1)) {
        lua_pushnil(L);
        return LUA_TNIL;
    }
    const int type = lua_rawgetfield(L, -1, "__index");
    lua_remove(L, -2);
    return type;
}

} // namespace mirrorc::luau::binder
