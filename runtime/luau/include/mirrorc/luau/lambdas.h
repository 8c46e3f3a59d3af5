// Adds hand-written members to a class as lambdas. Call these functions before you open the class's
// module.
//
//     luau::add_method(L, "Heal", [](FHealth& health, float amount) { health.Current += amount; });
//     luau::add_property(L, "IsLow", [](const FHealth& health) { return health.Current < 10; });
//     luau::add_function(L, mirrorc::type_of<FHealth>(), "Full", [] { return FHealth(); });
//
// Argument checks and lifetimes work as for a `FUNCTION`. A lambda can capture variables. It can
// take and return numbers, enums, strings, reflected classes, pointers to those, and a
// `std::vector` of any of them.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/luau.h>
#include <mirrorc/tables.h>

#include <cstddef>
#include <type_traits>
#include <utility>

MIRRORC_QUIET_BEGIN

namespace mirrorc::luau {

namespace binder {

/// The `object` argument of a lambda's thunk. The thunk reads both members before the lambda runs.
struct LambdaTarget {
    void* function;
    void* object;
};

enum class LambdaKind { Method, Static, Getter, Setter };

/// Registers a lambda, and moves from `function`.
void add_lambda(lua_State* L, const Type& type, const char* name, LambdaKind kind,
                const Signature& signature, bool is_const, Ref function);

template <class T>
constexpr Passing passing_for =
    !std::is_reference_v<T>                       ? Passing::Value
    : std::is_rvalue_reference_v<T>               ? Passing::Move
    : std::is_const_v<std::remove_reference_t<T>> ? Passing::ConstReference
                                                  : Passing::Reference;

template <class T>
struct PassFor {
    using Type = form::Pass<detail::Bare<T>, detail::FormOf<detail::Bare<T>>, passing_for<T>>;
};

template <>
struct PassFor<void> {
    using Type = form::Nothing;
};

/// `Self` is the class of the object, with its `const`, or `void` for a static function.
template <class F, class Self, class R, class... A>
struct MIRRORC_HIDDEN LambdaThunk {
    using Returned = typename PassFor<R>::Type;

    template <std::size_t... At>
    static R call(LambdaTarget target, [[maybe_unused]] void* const* arguments,
                  std::index_sequence<At...>) {
        F& function = *static_cast<F*>(target.function);
        if constexpr (std::is_void_v<Self>)
            return function(PassFor<A>::Type::from(arguments[At])...);
        else
            return function(*static_cast<Self*>(target.object),
                            PassFor<A>::Type::from(arguments[At])...);
    }

    static void thunk(void* target, void* const* arguments, std::size_t, void* result) {
        Returned::store(result, [&]() -> R {
            return call(*static_cast<LambdaTarget*>(target), arguments,
                        std::index_sequence_for<A...>());
        });
    }

    // The last element keeps the array from being empty.
    static constexpr Parameter parameters[] = {PassFor<A>::Type::parameter({})..., {}};
    static constexpr Signature signature = {
        &thunk, {parameters, sizeof...(A)}, sizeof...(A), Returned::shape(), Returned::declared};

    static void add(lua_State* L, const Type& type, const char* name, LambdaKind kind,
                    F& function) {
        const Ref erased(static_cast<void*>(&function), *tables::shape<F, form::Opaque>);
        add_lambda(L, type, name, kind, signature, std::is_const_v<Self>, erased.moved());
    }
};

// These are only declared. They deduce the signature of a function pointer or a lambda.
template <class R, class... A>
auto plain_signature(R (*)(A...)) -> R (*)(A...);
template <class C, class R, class... A>
auto plain_signature(R (C::*)(A...)) -> R (*)(A...);
template <class C, class R, class... A>
auto plain_signature(R (C::*)(A...) const) -> R (*)(A...);
template <class F>
auto plain_signature(const F&) -> decltype(plain_signature(&F::operator()));

template <class F>
using PlainSignature = decltype(binder::plain_signature(std::declval<F&>()));

/// Excludes a `lua_CFunction`, which goes to the overloads in <mirrorc/luau.h>.
template <class F>
using IfTyped = std::enable_if_t<!std::is_convertible_v<F, lua_CFunction>>;

template <class F, class R, class Self, class... A>
void add_with_object(lua_State* L, const char* name, LambdaKind kind, F& function,
                     R (*)(Self&, A...)) {
    LambdaThunk<F, Self, R, A...>::add(L, type_of<std::remove_const_t<Self>>(), name, kind,
                                       function);
}

template <class F, class R, class... A>
void add_static(lua_State* L, const Type& type, const char* name, F& function, R (*)(A...)) {
    LambdaThunk<F, void, R, A...>::add(L, type, name, LambdaKind::Static, function);
}

} // namespace binder

/// Adds `object:name(...)` to the class that the lambda takes first, by reference. Adding a name
/// again adds an overload. The VM keeps the lambda until it closes.
template <class F>
void add_method(lua_State* L, const char* name, F method) {
    binder::add_with_object(L, name, binder::LambdaKind::Method, method,
                            binder::PlainSignature<F>());
}

/// Adds `Type.name(...)` in the same way.
template <class F, class = binder::IfTyped<F>>
void add_function(lua_State* L, const Type& type, const char* name, F function) {
    binder::add_static(L, type, name, function, binder::PlainSignature<F>());
}

/// Adds a read-only property. `get` takes the object.
template <class Get>
void add_property(lua_State* L, const char* name, Get get) {
    binder::add_with_object(L, name, binder::LambdaKind::Getter, get,
                            binder::PlainSignature<Get>());
}

/// Adds a property. `set` takes the object and the value.
template <class Get, class Set>
void add_property(lua_State* L, const char* name, Get get, Set set) {
    luau::add_property(L, name, std::move(get));
    binder::add_with_object(L, name, binder::LambdaKind::Setter, set,
                            binder::PlainSignature<Set>());
}

} // namespace mirrorc::luau

MIRRORC_QUIET_END

#include <mirrorc/detail/restore_macros.h>
