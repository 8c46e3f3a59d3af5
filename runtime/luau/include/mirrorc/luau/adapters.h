// Describes the `[[type]]`s that only Luau can use: handles, scalars, results and tasks. Each
// operation calls the type's `mirrorc::Adaptor` if that defines it, and otherwise assumes the
// interface of the matching standard type.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/luau/tables.h>

#include <chrono>
#include <cstdint>
#include <new>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

MIRRORC_QUIET_BEGIN

namespace mirrorc::luau {

struct Adapter {
    enum Kind : std::uint8_t { Handle, Scalar, Result, Task };

    Kind kind;
    const char* name;
    /// The complete shape. The shape of a reference parameter may be incomplete.
    const Shape* shape;
    /// The shape of the value inside. It is null for a handle, and for `void`.
    const Shape* value = nullptr;
    /// Tests whether a pointer is not null, a result is a success, or a task is done.
    bool (*test)(void* object) = nullptr;
    /// Constructs the value in `storage`. It may move the value out of a result or a task.
    void (*take)(void* object, void* storage) = nullptr;
    void (*construct)(void* storage, void* value) = nullptr;
    void (*assign)(void* object, void* value) = nullptr;
    void (*explain)(void* object, std::string& error) = nullptr;
    void (*cancel)(void* object) = nullptr;
    bool (*equal)(const void* left, const void* right) = nullptr;
    /// Whether two handles are equal exactly when their bytes are.
    bool is_bytes = false;
    /// For a pointer to `const`, the id of the non-const pointer that converts to it.
    std::uint64_t also_takes = 0;
};

namespace adapt {

using detail::as;
using detail::is_valid;

template <class T>
using Equality = decltype(bool(std::declval<const T&>() == std::declval<const T&>()));
template <class T>
using OwnGet = decltype(Adaptor<T>::get(std::declval<T&>()));
template <class T, class V>
using OwnSet = decltype(Adaptor<T>::set(std::declval<T&>(), std::declval<V>()));
template <class T>
using OwnOk = decltype(Adaptor<T>::ok(std::declval<T&>()));
template <class T>
using OwnValue = decltype(Adaptor<T>::value(std::declval<T&>()));
template <class T>
using OwnError = decltype(Adaptor<T>::error(std::declval<T&>()));
template <class T>
using OwnReady = decltype(Adaptor<T>::ready(std::declval<T&>()));
template <class T>
using OwnTake = decltype(Adaptor<T>::take(std::declval<T&>()));
template <class T>
using OwnCancel = decltype(Adaptor<T>::cancel(std::declval<T&>()));

template <class T, class Held = form::Nothing>
constexpr Adapter row(Adapter::Kind kind, const char* name) {
    return {kind, name, tables::shape<T, form::Opaque>, Held::shape()};
}

template <class T>
constexpr Adapter handle(const char* name) {
    static_assert(std::is_copy_constructible_v<T>, "a [[type]] of kind handle must be copyable");
    Adapter adapter = row<T>(Adapter::Handle, name);
    if constexpr (std::is_pointer_v<T>) {
        adapter.test = [](void* object) { return as<T>(object) != nullptr; };
        adapter.also_takes = cpp_id<detail::Pointee<T>*>;
    }
    if constexpr (is_valid<Equality, T> && !std::is_pointer_v<T>)
        adapter.equal = [](const void* a, const void* b) { return bool(as<T>(a) == as<T>(b)); };
    adapter.is_bytes = std::has_unique_object_representations_v<T>;
    return adapter;
}

template <class T, class V>
void assign_scalar(void* object, void* value) {
    static_assert(is_valid<OwnSet, T, V> || std::is_assignable_v<T&, V>,
                  "this scalar wrapper needs a mirrorc::Adaptor with set()");
    if constexpr (is_valid<OwnSet, T, V>)
        Adaptor<T>::set(as<T>(object), std::move(as<V>(value)));
    else
        as<T>(object) = std::move(as<V>(value));
}

template <class T, class Held>
constexpr Adapter scalar(const char* name) {
    using V = typename Held::Cpp;
    Adapter adapter = row<T, Held>(Adapter::Scalar, name);
    adapter.take = [](void* object, void* storage) {
        if constexpr (is_valid<OwnGet, T>)
            ::new (storage) V(static_cast<V>(Adaptor<T>::get(as<T>(object))));
        else
            ::new (storage) V(static_cast<V>(as<T>(object)));
    };
    // An aggregate is excluded, because parentheses would just initialise its first member.
    constexpr bool constructs =
        !is_valid<OwnSet, T, V> && !std::is_aggregate_v<T> && std::is_constructible_v<T, V>;
    if constexpr (constructs) {
        adapter.construct = [](void* storage, void* value) {
            ::new (storage) T(std::move(as<V>(value)));
        };
    }
    if constexpr (!constructs || std::is_assignable_v<T&, V>)
        adapter.assign = assign_scalar<T, V>;
    return adapter;
}

template <class T, class Held>
constexpr Adapter result(const char* name) {
    Adapter adapter = row<T, Held>(Adapter::Result, name);
    adapter.test = [](void* object) -> bool {
        if constexpr (is_valid<OwnOk, T>)
            return Adaptor<T>::ok(as<T>(object));
        else
            return as<T>(object).has_value();
    };
    if constexpr (!std::is_same_v<Held, form::Nothing>) {
        adapter.take = [](void* object, void* storage) {
            if constexpr (is_valid<OwnValue, T>)
                ::new (storage) typename Held::Cpp(std::move(Adaptor<T>::value(as<T>(object))));
            else
                ::new (storage) typename Held::Cpp(std::move(*as<T>(object)));
        };
    }
    adapter.explain = [](void* object, std::string& error) {
        const auto keep = [&](const auto& text) {
            static_assert(std::is_constructible_v<std::string_view, decltype(text)>,
                          "this result type needs a mirrorc::Adaptor whose error() gives text");
            error = std::string_view(text);
        };
        if constexpr (is_valid<OwnError, T>)
            keep(Adaptor<T>::error(as<T>(object)));
        else
            keep(as<T>(object).error());
    };
    return adapter;
}

template <class T, class Held>
constexpr Adapter task(const char* name) {
    Adapter adapter = row<T, Held>(Adapter::Task, name);
    adapter.test = [](void* object) -> bool {
        if constexpr (is_valid<OwnReady, T>) {
            return Adaptor<T>::ready(as<T>(object));
        } else {
            if (!as<T>(object).valid())
                binder::throw_script_error("the task has no state");
            const auto status = as<T>(object).wait_for(std::chrono::seconds(0));
            return status != decltype(status)::timeout;
        }
    };
    adapter.take = [](void* object, void* storage) {
        Held::store(storage, [object]() -> decltype(auto) {
            if constexpr (is_valid<OwnTake, T>)
                return Adaptor<T>::take(as<T>(object));
            else
                return as<T>(object).get();
        });
    };
    if constexpr (is_valid<OwnCancel, T>)
        adapter.cancel = [](void* object) { Adaptor<T>::cancel(as<T>(object)); };
    return adapter;
}

} // namespace adapt
} // namespace mirrorc::luau

MIRRORC_QUIET_END

#include <mirrorc/detail/restore_macros.h>
