// `Adaptor`, which tells the runtime how to use an engine's own string, container or handle.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

namespace mirrorc {

/// Specialise this for a string, container or handle whose members differ from those of its
/// standard counterpart. Define static functions for only the operations that differ. For the
/// others the runtime calls `size()`, `operator[]`, `resize()`, `find()`, `c_str()` and so on.
///
///     string    view(s) -> string_view, assign(s, string_view)
///     vector    size(c), at(c, index) -> element&, resize(c, count)
///     array     at(c, index) -> element&
///     optional  get(c) -> element* or null, emplace(c), clear(c)
///     pair      first(c) -> first&, second(c) -> second&
///     set       Key; size(c), each(c, visit(key)), find(c, key) -> key* or null,
///               insert(c, key&&), erase(c, key), clear(c)
///     map       Key, Element; size(c), each(c, visit(key, value)), find(c, key) -> value* or null,
///               insert(c, key&&, value&&), erase(c, key), clear(c)
///     handle    get(h) -> target* or null, bind(h, target*), adopt(h, target*), clear(h)
///
/// `bind` points a handle at an object that it does not own. `adopt` gives it a new object and must
/// free the old one; an owning handle cannot be loaded without it. A handle with no `get()` or
/// `Get()` can still be copied, but its `Ref::target` is `Error::Unsupported`.
///
/// A `static_assert` fails if the elements are not the kind of number, enum, class or container
/// that the project's `[[type]]` table declares.
///
/// These kinds of `[[type]]` are for Luau only:
///
/// | Kind | Function | Default |
/// |---|---|---|
/// | `scalar` | `get(w)` | `static_cast<Value>(w)` |
/// | `scalar` | `set(w, value)` | `w = value`, or `T(value)` to make a new one if that compiles |
/// | `result` | `ok(r)` | `r.has_value()` |
/// | `result` | `value(r)` | `*r` |
/// | `result` | `error(r)`, which returns text | `r.error()` |
/// | `task` | `ready(t)`, which must not block | `t.valid()` and `t.wait_for(0s)` |
/// | `task` | `take(t)`, which is called once | `t.get()` |
/// | `task` | `cancel(t)` | does nothing |
///
/// For example:
///
///     template <class T>
///     struct mirrorc::Adaptor<TResult<T>> {
///         static bool ok(TResult<T>& result) { return result.IsOk(); }
///         static T value(TResult<T>& result) { return result.Unwrap(); }
///         static std::string error(TResult<T>& result) { return result.Message(); }
///     };
template <class T>
struct Adaptor {};

namespace detail {

template <class T>
constexpr T* address_of(T& value) {
    // std::addressof would bring in all of <memory>.
    return __builtin_addressof(value);
}

template <int N>
struct Rank : Rank<N - 1> {};
template <>
struct Rank<0> {};

template <class Way, class C, class... A>
using Outcome = decltype(Way::call(Rank<4>{}, std::declval<C&>(), std::declval<A>()...));

// An unoptimised build would compile `std::forward` as one more function for each type.
template <class Way, class C, class... A>
Outcome<Way, C, A...> use(C& c, A&&... a) {
    return Way::call(Rank<4>{}, c, static_cast<A&&>(a)...);
}

template <class, template <class...> class Expression, class... A>
inline constexpr bool detect = false;
template <template <class...> class Expression, class... A>
inline constexpr bool detect<std::void_t<Expression<A...>>, Expression, A...> = true;

template <template <class...> class Expression, class... A>
inline constexpr bool is_valid = detect<void, Expression, A...>;

template <class Way, class C, class... A>
inline constexpr bool works = is_valid<Outcome, Way, C, A...>;

// Defines one way to do an operation on `c`, with the arguments `a` and `b`. Overload resolution
// picks the way of the highest rank that compiles.
#define MIRRORC_WAY(rank, ...)                                                                     \
    template <class C, class A = int, class B = int>                                               \
    static auto call(Rank<rank>, C& c, [[maybe_unused]] A&& a = 0, [[maybe_unused]] B&& b = 0)     \
        -> decltype(__VA_ARGS__) {                                                                 \
        return __VA_ARGS__;                                                                        \
    }

namespace way {

template <class Unit>
std::string_view bytes_of(const Unit* first, std::size_t count) {
    return {reinterpret_cast<const char*>(first), count * sizeof(Unit)};
}

template <class Unit>
const Unit* first_unit(std::string_view bytes) {
    return reinterpret_cast<const Unit*>(bytes.data());
}

template <class Unit>
std::size_t unit_count(std::string_view bytes) {
    return bytes.size() / sizeof(Unit);
}

template <class Iterator>
Iterator advanced(Iterator position, std::size_t steps) {
    for (; steps != 0; --steps)
        ++position;
    return position;
}

template <class C, class Visit>
void each_key(C& set, Visit& visit) {
    for (const auto& key : set) {
        visit(key);
        if (!visit.result)
            break;
    }
}

template <class C, class Visit>
void each_entry(C& map, Visit& visit) {
    for (auto&& entry : map) {
        visit(entry.first, entry.second);
        if (!visit.result)
            break;
    }
}

template <class C, class Iterator>
auto key_at(C& set, Iterator position) {
    return position == set.end() ? nullptr : detail::address_of(*position);
}

template <class C, class Iterator>
auto value_at(C& map, Iterator position) {
    return position == map.end() ? nullptr : detail::address_of(position->second);
}

// clang-format off
struct View {
    MIRRORC_WAY(3, std::string_view(Adaptor<C>::view(c)))
    MIRRORC_WAY(2, way::bytes_of(c.native().data(), c.native().size()))
    MIRRORC_WAY(1, way::bytes_of(c.data(), static_cast<std::size_t>(c.size())))
    // NOLINTNEXTLINE(readability-redundant-string-cstr): other strings may have only this.
    MIRRORC_WAY(0, std::string_view(c.c_str()))
};
struct Assign {
    MIRRORC_WAY(4, void(Adaptor<C>::assign(c, a)))
    MIRRORC_WAY(3, void(c = decltype(void(c.native()), typename C::string_type())(way::first_unit<typename C::value_type>(a), way::unit_count<typename C::value_type>(a))))
    MIRRORC_WAY(2, void(c.assign(way::first_unit<typename C::value_type>(a), way::unit_count<typename C::value_type>(a))))
    MIRRORC_WAY(1, void(c = C(way::first_unit<typename C::value_type>(a), way::unit_count<typename C::value_type>(a))))
    MIRRORC_WAY(0, void(c = C(a.data(), a.size())))
};
// This returns a pointer to a code unit of the text that `View` returns.
struct Unit {
    MIRRORC_WAY(2, (void(Adaptor<C>::view(c)), ""))
    MIRRORC_WAY(1, c.data())
    MIRRORC_WAY(0, c.c_str())
};
struct Size {
    MIRRORC_WAY(1, static_cast<std::size_t>(Adaptor<C>::size(c)))
    MIRRORC_WAY(0, static_cast<std::size_t>(c.size()))
};
struct Index {
    MIRRORC_WAY(1, Adaptor<C>::at(c, a))
    MIRRORC_WAY(0, c[a])
};
struct At {
    template <class C>
    static auto call(Rank<2>, C& c, std::size_t a) -> decltype(Index::call(Rank<1>{}, c, a)) {
        return Index::call(Rank<1>{}, c, a);
    }
    MIRRORC_WAY(0, *way::advanced(c.begin(), a))
};
struct Resize {
    MIRRORC_WAY(1, void(Adaptor<C>::resize(c, a)))
    MIRRORC_WAY(0, void(c.resize(a)))
};
struct Push {
    MIRRORC_WAY(1, void(c.push_back(std::move(a))))
    MIRRORC_WAY(0, void(c.emplace(std::move(a))))
};
struct Pop {
    MIRRORC_WAY(0, void(c.pop_back()))
};
struct Clear {
    MIRRORC_WAY(3, void(Adaptor<C>::clear(c)))
    MIRRORC_WAY(2, void(c.clear()))
    MIRRORC_WAY(1, void(c.reset()))
    MIRRORC_WAY(0, void(c = C()))
};
struct Contents {
    MIRRORC_WAY(1, Adaptor<C>::get(c))
    MIRRORC_WAY(0, c.has_value() ? detail::address_of(*c) : nullptr)
};
struct Emplace {
    MIRRORC_WAY(1, void(Adaptor<C>::emplace(c)))
    MIRRORC_WAY(0, void(c.emplace()))
};
struct First {
    MIRRORC_WAY(1, Adaptor<C>::first(c))
    MIRRORC_WAY(0, (c.first))
};
struct Second {
    MIRRORC_WAY(1, Adaptor<C>::second(c))
    MIRRORC_WAY(0, (c.second))
};
struct KeyOf {
    MIRRORC_WAY(1, static_cast<typename Adaptor<C>::Key*>((void(c), nullptr)))
    MIRRORC_WAY(0, static_cast<typename C::key_type*>((void(c), nullptr)))
};
struct ValueOf {
    MIRRORC_WAY(1, static_cast<typename Adaptor<C>::Element*>((void(c), nullptr)))
    MIRRORC_WAY(0, static_cast<typename C::mapped_type*>((void(c), nullptr)))
};
struct EachKey {
    MIRRORC_WAY(1, void(Adaptor<C>::each(c, a)))
    MIRRORC_WAY(0, way::each_key(c, a))
};
struct EachEntry {
    MIRRORC_WAY(1, void(Adaptor<C>::each(c, a)))
    MIRRORC_WAY(0, way::each_entry(c, a))
};
struct FindKey {
    MIRRORC_WAY(1, Adaptor<C>::find(c, a))
    MIRRORC_WAY(0, way::key_at(c, c.find(a)))
};
struct FindValue {
    MIRRORC_WAY(1, Adaptor<C>::find(c, a))
    MIRRORC_WAY(0, way::value_at(c, c.find(a)))
};
struct InsertKey {
    MIRRORC_WAY(1, void(Adaptor<C>::insert(c, std::move(a))))
    MIRRORC_WAY(0, void(c.insert(std::move(a))))
};
// An insertion with a hint compiles to less code than a plain `emplace`, and is faster if the keys
// come in order.
struct InsertEntry {
    MIRRORC_WAY(3, void(Adaptor<C>::insert(c, std::move(a), std::move(b))))
    MIRRORC_WAY(2, void(c.emplace_hint(c.end(), std::move(a), std::move(b))))
    MIRRORC_WAY(1, void(c.emplace(std::move(a), std::move(b))))
    MIRRORC_WAY(0, void(c[std::move(a)] = std::move(b)))
};
// The caller has checked that the key is present. A standard container compiles to less code if it
// erases by position than by key.
struct Erase {
    MIRRORC_WAY(2, void(Adaptor<C>::erase(c, a)))
    MIRRORC_WAY(1, (void(sizeof(typename C::insert_return_type)), void(c.erase(c.find(a)))))
    MIRRORC_WAY(0, void(c.erase(a)))
};
struct Target {
    MIRRORC_WAY(4, Adaptor<C>::get(c))
    MIRRORC_WAY(3, c.lock().get())
    MIRRORC_WAY(2, c.get())
    MIRRORC_WAY(1, c.Get())
    MIRRORC_WAY(0, c ? detail::address_of(*c) : nullptr)
};
// An owning smart pointer cannot be assigned a raw one, so this never takes ownership by accident.
struct Bind {
    MIRRORC_WAY(1, void(Adaptor<C>::bind(c, a)))
    MIRRORC_WAY(0, void(c = a))
};
struct Wrap {
    MIRRORC_WAY(0, void(c = C(a)))
};
struct Adopt {
    MIRRORC_WAY(0, void(Adaptor<C>::adopt(c, a)))
};
struct Release {
    MIRRORC_WAY(0, void(c.release()))
};
struct Lock {
    MIRRORC_WAY(1, c.lock())
    MIRRORC_WAY(0, (void(c.use_count()), C(c)))
};
// clang-format on

} // namespace way

#undef MIRRORC_WAY

} // namespace detail
} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
