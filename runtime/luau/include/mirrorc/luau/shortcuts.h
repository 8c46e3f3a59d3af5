// The paths for numbers and `bool`s. Whatever they decline takes the general path, which explains.
#pragma once

#include <mirrorc/luau/box.h>
#include <mirrorc/luau/rows.h>

#include <atomic>
#include <cstddef>
#include <limits>
#include <lua.h>
#include <new>
#include <tuple>
#include <type_traits>
#include <utility>

namespace mirrorc::luau {

namespace binder {

int set_general(lua_State* L, Member& member);
/// `new`, where the class is held by reference and has a default constructor.
int call_constructor(lua_State* L);

/// What the shortcut for `new()` knows of its VM. Fetching an upvalue would cost a tenth more.
struct Seat {
    std::atomic<bool> taken{false};
    /// Zero until the class has one.
    int tag = 0;
    Box box;
    /// Null if the class needs no destructor.
    std::size_t* users = nullptr;
};

} // namespace binder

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

    static void get(void* box, void* result) {
        const T value = in(static_cast<binder::Box*>(box)->address());
        if constexpr (std::is_same_v<T, bool>)
            lua_userdatadirectfield_setboolean(result, value);
        else
            lua_userdatadirectfield_setnumber(result, static_cast<double>(value));
    }

    static void push(lua_State* L, void* object) { luau::give(L, in(object)); }
    static int store(lua_State* L, void* object, binder::Member& member) {
        return MIRRORC_LIKELY(luau::take(L, 3, in(object))) ? 0 : binder::set_general(L, member);
    }

    static constexpr Shortcut shortcut = {get, push, store};
};

template <class T, std::size_t Offset>
constexpr const Shortcut* plain_field = &PlainField<std::remove_cv_t<T>, Offset>::shortcut;

template <class T>
struct MIRRORC_HIDDEN PlainConstructor {
    static inline binder::Seat seat;

    static int call(lua_State* L) {
        if (!MIRRORC_LIKELY(lua_gettop(L) == 0 && seat.tag != 0))
            return binder::call_constructor(L);
        void* const data =
            lua_newuserdatataggedwithmetatable(L, sizeof(binder::Box) + sizeof(T), seat.tag);
        ::new (data) binder::Box(seat.box);
        ::new (static_cast<char*>(data) + sizeof(binder::Box)) T();
        if (seat.users)
            ++*seat.users;
        return 1;
    }
};

template <class T>
constexpr Constructor constructor() {
    if constexpr (std::is_nothrow_default_constructible_v<T> && alignof(T) <= alignof(binder::Box))
        return {&PlainConstructor<T>::call, &PlainConstructor<T>::seat};
    return {};
}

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
