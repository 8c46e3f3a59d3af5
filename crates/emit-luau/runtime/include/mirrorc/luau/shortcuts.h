// The paths for numbers and `bool`s. Whatever they decline takes the general path, which explains.
#pragma once

#include <mirrorc/luau/rows.h>

#include <limits>
#include <lua.h>
#include <tuple>

namespace mirrorc::luau {

/// Converts only what is exact, or for a `float` in range.
template <class T>
MIRRORC_INLINE bool take(lua_State* L, int index, T& value) {
    if constexpr (std::is_enum_v<T>) {
        std::underlying_type_t<T> number{};
        return take(L, index, number) && (value = static_cast<T>(number), true);
    } else if constexpr (std::is_same_v<T, bool>) {
        return lua_type(L, index) == LUA_TBOOLEAN && (value = lua_toboolean(L, index) != 0, true);
    } else {
        if (lua_type(L, index) != LUA_TNUMBER)
            return false;
        const double number = lua_tonumber(L, index);
        using Limits = std::numeric_limits<T>;
        if (!(number >= double(Limits::lowest()) && number <= double((Limits::max)())))
            return false;
        if (Limits::is_integer && double(static_cast<T>(number)) != number)
            return false;
        value = static_cast<T>(number);
        return true;
    }
}

template <class T>
MIRRORC_INLINE void give(lua_State* L, T value) {
    if constexpr (std::is_same_v<T, bool>)
        lua_pushboolean(L, value);
    else
        lua_pushnumber(L, static_cast<double>(value));
}

template <class T, std::size_t Offset>
struct MIRRORC_HIDDEN PlainField {
    static T& in(void* object) {
        return *static_cast<T*>(static_cast<void*>(static_cast<char*>(object) + Offset));
    }

    /// A box begins with the address of its object.
    static void get(void* box, void* result) {
        const T value = in(*static_cast<void**>(box));
        if constexpr (std::is_same_v<T, bool>)
            lua_userdatadirectfield_setboolean(result, value);
        else
            lua_userdatadirectfield_setnumber(result, static_cast<double>(value));
    }

    static void push(lua_State* L, void* object) { luau::give(L, in(object)); }
    static bool store(lua_State* L, void* object) { return luau::take(L, 3, in(object)); }

    static constexpr Shortcut shortcut = {get, push, store};
};

template <class T, std::size_t Offset>
constexpr const Shortcut* plain_field = &PlainField<std::remove_cv_t<T>, Offset>::shortcut;

template <class... A, class Function, std::size_t... Index>
MIRRORC_INLINE int call_plain(lua_State* L, Function function, std::index_sequence<Index...>) {
    [[maybe_unused]] std::tuple<A...> values;
    if (lua_gettop(L) != int(sizeof...(A)) + 1 ||
        !(luau::take(L, int(Index) + 2, std::get<Index>(values)) && ...))
        return declined;
    if constexpr (std::is_void_v<decltype(function(std::get<Index>(values)...))>) {
        function(std::get<Index>(values)...);
        return 0;
    } else {
        luau::give(L, function(std::get<Index>(values)...));
        return 1;
    }
}

/// Calls a method with the arguments that follow its object.
template <class... A, class Function>
MIRRORC_INLINE int call_plain(lua_State* L, Function function) {
    return luau::call_plain<A...>(L, function, std::index_sequence_for<A...>{});
}

} // namespace mirrorc::luau
