// The fast paths for numbers and `bool`s. If one declines a value, the general path converts it or
// reports the error.
//
// They use only built-in types, so a shard that needs nothing else includes none of the user's
// headers. Members with the same types share the code.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/luau/box.h>
#include <mirrorc/luau/rows.h>
#include <mirrorc/luau/versions.h>
#include <mirrorc/script/number.h>

#include <cstddef>
#include <cstring>
#include <lua.h>
#include <new>
#include <type_traits>
#include <utility>

namespace mirrorc::luau {

namespace binder {

int set_general(lua_State* L, Member& member);
/// Implements `new` where the shortcut below cannot. `height` is the height of the stack.
int call_new(lua_State* L, Member& member, int height);

/// The data that the shortcut for `new()` needs about its class and its VM. It is a static
/// variable, because fetching an upvalue would make the call about a tenth slower.
struct ConstructorCache {
    /// Only `claim_cache` and `release_cache` use this.
    bool is_taken = false;
    /// The class's userdata tag, or zero until it has one.
    int tag = 0;
    Box box;
    Member* member = nullptr;
    std::size_t size = 0;
    /// Constructs the object, and cannot throw.
    detail::Manager manage = nullptr;
    /// Points to `State::users`, or is null if the class needs no destructor.
    std::size_t* users = nullptr;
};

} // namespace binder

/// Converts the value at `index` if it fits exactly, or for a `float` if it is in range.
template <class T>
MIRRORC_INLINE bool take(lua_State* L, int index, void* address) {
    T value;
    if constexpr (std::is_same_v<T, bool>) {
        if (lua_type(L, index) != LUA_TBOOLEAN)
            return false;
        value = lua_toboolean(L, index) != 0;
    } else {
        if (!MIRRORC_LIKELY(lua_type(L, index) == LUA_TNUMBER &&
                            script::fits(script::convert(lua_tonumber(L, index), value))))
            return false;
    }
    std::memcpy(address, &value, sizeof value);
    return true;
}

/// The bytes are copied, since the value may be an enum of which `T` is the underlying type.
template <class T>
MIRRORC_INLINE T load(const void* address) {
    T value;
    std::memcpy(&value, address, sizeof value);
    return value;
}

template <class T>
MIRRORC_INLINE void push_plain(lua_State* L, const void* address) {
    if constexpr (std::is_same_v<T, bool>)
        lua_pushboolean(L, luau::load<T>(address));
    else
        lua_pushnumber(L, static_cast<double>(luau::load<T>(address)));
}

template <class T, std::uint32_t Offset>
struct MIRRORC_HIDDEN PlainField {
    static void get(void* box, void* result) {
        const T value = luau::load<T>(static_cast<binder::Box*>(box)->address() + Offset);
        if constexpr (std::is_same_v<T, bool>)
            lua_userdatadirectfield_setboolean(result, value);
        else
            lua_userdatadirectfield_setnumber(result, static_cast<double>(value));
    }

    static int store(lua_State* L, void* object, binder::Member& member) {
        const bool is_taken = luau::take<T>(L, 3, static_cast<char*>(object) + Offset);
        return MIRRORC_LIKELY(is_taken) ? 0 : binder::set_general(L, member);
    }

    static constexpr Shortcut shortcut = {get, store, Offset};
};

template <class T, std::uint32_t Offset>
constexpr const Shortcut* plain_field = &PlainField<T, Offset>::shortcut;

MIRRORC_INLINE int construct(lua_State* L, const binder::ConstructorCache& constructor_cache) {
    if (const int height = lua_gettop(L);
        !MIRRORC_LIKELY(height == 0 && constructor_cache.tag != 0))
        return binder::call_new(L, *constructor_cache.member, height);
    void* const data =
        lua_newuserdatataggedwithmetatable(L, constructor_cache.size, constructor_cache.tag);
    ::new (data) binder::Box(constructor_cache.box);
    constructor_cache.manage(detail::Operation::Construct,
                             static_cast<char*>(data) + sizeof(binder::Box), nullptr);
    if (constructor_cache.users)
        ++*constructor_cache.users;
    return 1;
}

/// Each class has a `Tag` of its own, and therefore its own cache.
template <class Tag>
struct MIRRORC_HIDDEN PlainConstructor {
    static inline binder::ConstructorCache constructor_cache;

    static int call(lua_State* L) { return luau::construct(L, constructor_cache); }
};

template <class Tag>
constexpr Constructor constructor = {&PlainConstructor<Tag>::call,
                                     &PlainConstructor<Tag>::constructor_cache};

/// Storage for a number, a `bool`, or the address of one.
union Slot {
    double number;
    const void* address;
};

template <class Signature, class Positions>
struct PlainMethod;

/// `R` is `void`, a number, or a reference to one.
template <class R, class... A, std::size_t... Position>
struct MIRRORC_HIDDEN PlainMethod<R(A...), std::index_sequence<Position...>> {
    static int call(lua_State* L, void* object, detail::Thunk thunk) {
        // The last element of each array keeps it from being empty.
        Slot values[sizeof...(A) + 1];
        Slot& result = values[sizeof...(A)];
        if (lua_gettop(L) != int(sizeof...(A)) + 1 ||
            !(luau::take<A>(L, int(Position) + 2, &values[Position]) && ...))
            return declined;

        void* const arguments[] = {&values[Position]..., nullptr};
        thunk(object, arguments, sizeof...(A), &result);
        if constexpr (std::is_reference_v<R>)
            luau::push_plain<std::decay_t<R>>(L, result.address);
        else if constexpr (!std::is_void_v<R>)
            luau::push_plain<R>(L, &result);
        return std::is_void_v<R> ? 0 : 1;
    }
};

/// Calls the thunk of a method with the arguments that follow its object.
template <class R, class... A>
constexpr CallShortcut plain_method = &PlainMethod<R(A...), std::index_sequence_for<A...>>::call;

} // namespace mirrorc::luau

#include <mirrorc/detail/restore_macros.h>
