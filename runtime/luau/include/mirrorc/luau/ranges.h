// Implements `#object` and `for ... in object` for a class with `size`, `begin` and `end`.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/tables.h>

#include <cstddef>
#include <type_traits>
#include <utility>

MIRRORC_QUIET_BEGIN

namespace mirrorc::luau {

/// Describes the whole object as a container that cannot be resized. If it has `at`, scripts get
/// views of its elements. Otherwise they get copies.
struct Range : detail::ContainerShape {
    /// Calls the class's own `size()`, which need not be the number of its elements.
    std::size_t (*length)(void* object) = nullptr;
    bool has_constant_elements = false;
};

namespace ranges {

using detail::as;
using detail::is_valid;

template <class T>
using Iterator = decltype(std::declval<T&>().begin());

template <class T>
using Length = std::enable_if_t<std::is_integral_v<decltype(std::declval<T&>().size())>>;

/// The type of `*iterator`. It is valid only if a loop can iterate over the class.
template <class T>
using Dereferenced = decltype(void(++std::declval<Iterator<T>&>()),
                              void(std::declval<Iterator<T>&>() != std::declval<T&>().end()),
                              *std::declval<Iterator<T>&>());

template <class T>
using Indexed = decltype(*(std::declval<T&>().begin() +
                           (std::declval<T&>().end() - std::declval<T&>().begin())));

/// The mapped type, if `E` is a map's entry. Such an entry has a `const` key.
template <class E>
using Entry = std::enable_if_t<std::is_const_v<typename E::first_type>, typename E::second_type>;

template <class E>
constexpr const Shape* element_shape = &shape_of<detail::Bare<E>>();

template <class T>
struct MIRRORC_HIDDEN Operations {
    using Element = detail::Bare<Dereferenced<T>>;

    static std::size_t length(void* object) {
        return static_cast<std::size_t>(as<T>(object).size());
    }

    static std::size_t distance(void* object) {
        return static_cast<std::size_t>(as<T>(object).end() - as<T>(object).begin());
    }

    static const void* at(void* object, std::size_t index) {
        using Distance = decltype(as<T>(object).end() - as<T>(object).begin());
        return detail::address_of(*(as<T>(object).begin() + static_cast<Distance>(index)));
    }

    /// An element may be a temporary, which lives only during its visit.
    static Result<> each(void* object, detail::EntryCallback visit) {
        for (auto next = as<T>(object).begin(); next != as<T>(object).end(); ++next) {
            const Element& element = *next;
            Result<> visited;
            if constexpr (is_valid<Entry, Element>)
                visited =
                    visit(detail::address_of(element.first), detail::address_of(element.second));
            else
                visited = visit(nullptr, detail::address_of(element));
            if (!visited)
                return visited;
        }
        return {};
    }

    static constexpr Range describe() {
        constexpr Kind kind = is_valid<Entry, Element> ? Kind::Map : Kind::Vector;
        Range range{{{cpp_id<Operations>, kind, kind, 0, sizeof(T), alignof(T), nullptr}}};
        range.length = range.count = &length;
        range.each = &each;
        range.has_constant_elements = std::is_const_v<std::remove_reference_t<Dereferenced<T>>>;
        if constexpr (kind == Kind::Map) {
            range.key_shape = element_shape<typename Element::first_type>;
            range.element_shape = element_shape<Entry<Element>>;
        } else {
            range.element_shape = element_shape<Element>;
            if constexpr (is_valid<Indexed, T> && std::is_lvalue_reference_v<Dereferenced<T>>) {
                range.count = &distance;
                range.at = &at;
            }
        }
        return range;
    }
};

template <class T>
struct MIRRORC_HIDDEN Described {
    static constexpr Range range = Operations<T>::describe();
};

} // namespace ranges

/// Returns the description of `T`, or null if its three functions are not those of a container.
template <class T>
constexpr const Range* range() {
    if constexpr (detail::is_valid<ranges::Dereferenced, T> && detail::is_valid<ranges::Length, T>)
        return &ranges::Described<T>::range;
    else
        return nullptr;
}

} // namespace mirrorc::luau

MIRRORC_QUIET_END

#include <mirrorc/detail/restore_macros.h>
