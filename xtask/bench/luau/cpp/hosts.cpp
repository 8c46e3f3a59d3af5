// Runs a script on the generated binding, or on one written by hand with Luau's fastest hooks.
#include "Bench.luau.h"
#include "Health.h"

#include <cstdio>
#include <cstdlib>
#include <lua.h>
#include <luacode.h>
#include <luacodegen.h>
#include <lualib.h>
#include <new>
#include <string_view>

namespace {

constexpr int tag = 1;
enum Atom : int16_t { Max, Heal };

/// The hand-written binding makes the checks that are usual in C. It accepts numeric strings, extra
/// arguments and numbers of any range.
int call(lua_State* L, void* object, int atom, uint16_t*, int) {
    if (atom != Heal)
        luaL_error(L, "no such method");
    lua_pushnumber(L, static_cast<FHealth*>(object)->Heal(float(luaL_checknumber(L, 2))));
    return 1;
}

void set(lua_State* L, void* object, int atom, uint16_t*, int) {
    if (atom != Max)
        luaL_error(L, "no such property");
    static_cast<FHealth*>(object)->Max = float(luaL_checknumber(L, 3));
}

int on_index(lua_State* L) {
    int atom = -1;
    lua_tostringatom(L, 2, &atom);
    if (atom != Max)
        luaL_error(L, "no such property");
    lua_pushnumber(L, static_cast<FHealth*>(luaL_checkudatatagged(L, 1, tag))->Max);
    return 1;
}

int on_newindex(lua_State* L) {
    int atom = -1;
    lua_tostringatom(L, 2, &atom);
    set(L, luaL_checkudatatagged(L, 1, tag), atom, nullptr, tag);
    return 0;
}

int on_namecall(lua_State* L) {
    int atom = -1;
    lua_namecallatom(L, &atom);
    return call(L, luaL_checkudatatagged(L, 1, tag), atom, nullptr, tag);
}

int construct(lua_State* L) {
    ::new (lua_newuserdatataggedwithmetatable(L, sizeof(FHealth), tag)) FHealth();
    return 1;
}

void open_by_hand(lua_State* L) {
    lua_callbacks(L)->useratom = [](lua_State*, const char* text, size_t size) -> int16_t {
        const std::string_view name(text, size);
        return name == "Max" ? Max : name == "Heal" ? Heal : -1;
    };
    const luaL_Reg metamethods[] = {
        {"__index", on_index}, {"__newindex", on_newindex}, {"__namecall", on_namecall}, {}};
    lua_newtable(L);
    luaL_register(L, nullptr, metamethods);
    lua_setuserdatametatable(L, tag);
    lua_registeruserdatadirectaccess(L, tag, nullptr, set, call);
    lua_registeruserdatadirectfieldget(L, tag, "Max", [](void* object, void* result) {
        lua_userdatadirectfield_setnumber(result, static_cast<FHealth*>(object)->Max);
    });
    const luaL_Reg functions[] = {{"new", construct}, {}};
    luaL_register(L, "FHealth", functions);
}

} // namespace

/// Returns the number that the script returns.
extern "C" double run_script(const char* source, size_t size, bool by_hand, bool native) {
    lua_State* L = luaL_newstate();
    if (native)
        luau_codegen_create(L);
    luaL_openlibs(L);
    (by_hand ? open_by_hand : mirrorc_open_luau_Bench)(L);
    luaL_sandbox(L);
    char* code = luau_compile(source, size, nullptr, &size);
    const bool loaded = luau_load(L, "=bench", code, size, 0) == LUA_OK;
    std::free(code);
    if (loaded && native)
        luau_codegen_compile(L, -1);
    if (!loaded || lua_pcall(L, 0, 1, 0) != LUA_OK) {
        std::fprintf(stderr, "%s\n", lua_tostring(L, -1));
        std::exit(1);
    }
    const double result = lua_tonumber(L, -1);
    lua_close(L);
    return result;
}
