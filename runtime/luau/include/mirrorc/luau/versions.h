// Hides the differences between the releases of Luau, from 0.657 on.
//
// Luau's headers define no version. So each function that an older release lacks has a template
// here with the same parameters. Overload resolution prefers the real function wherever that
// exists.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lua.h>

// This namespace is global like Luau's own functions, so the fallbacks overload them and do not
// hide them.
namespace mirrorc_luau_fallbacks {

#ifndef lua_rawgetp
/// `table` is counted from the top.
template <class State>
int lua_rawgetp(State* L, int table, void* key) {
    lua_pushlightuserdata(L, key);
    return lua_rawget(L, table - 1);
}

template <class State>
void lua_rawsetp(State* L, int table, void* key) {
    lua_pushlightuserdata(L, key);
    lua_insert(L, -2);
    lua_rawset(L, table - 1);
}
#endif

template <class State>
const char* lua_tolstringatom(State* L, int index, std::size_t* size, int*) {
    return lua_type(L, index) == LUA_TSTRING ? lua_tolstring(L, index, size) : nullptr;
}

template <class State>
void lua_setuserdatametatable(State* L, int tag) {
    lua_setuserdatametatable(L, tag, -1);
}

// Without direct access, Luau calls the metamethods, which do the same more slowly.

using DirectAccess = void (*)(lua_State*, void*, int, std::uint16_t*, int);
using DirectCall = int (*)(lua_State*, void*, int, std::uint16_t*, int);

template <class State>
void lua_registeruserdatadirectaccess(State*, int, DirectAccess, DirectAccess, DirectCall) {}
template <class State>
void lua_registeruserdatadirectfieldget(State*, int, const char*, void (*)(void*, void*)) {}
template <class Result>
void lua_userdatadirectfield_setnumber(Result*, double) {}
template <class Result>
void lua_userdatadirectfield_setboolean(Result*, int) {}

} // namespace mirrorc_luau_fallbacks

namespace mirrorc::luau {

using namespace mirrorc_luau_fallbacks;

namespace binder {

/// `call` is a destructor for `lua_newuserdatadtor`. Older releases pass it no `lua_State*`.
template <void (*Destroy)(void* data)>
struct Destructor {
    static void call(void* data) { Destroy(data); }
    static void call(lua_State*, void* data) { Destroy(data); }
};

/// `call` is a `useratom` callback for any release. It assigns every string the same atom.
struct AnyAtom {
    static std::int16_t call(const char*, std::size_t) { return 0; }
    static std::int16_t call(lua_State*, const char*, std::size_t) { return 0; }
};

} // namespace binder
} // namespace mirrorc::luau
