// The parts of the tables that only scripts need: the lengths of lists, `Tracked` bases, and the
// pointers and objects in unmarked members.
#pragma once

#include <mirrorc/type.h>

#include <array>

MIRRORC_QUIET_BEGIN

namespace mirrorc::detail {

/// Throws a `std::length_error`. With exceptions off it aborts.
[[noreturn]] MIRRORC_API void refuse_long_list(std::size_t size);

/// Copies a script's value to a static field. If it cannot, it throws or aborts in the same way.
MIRRORC_API void assign_variable(const Shape& shape, void* variable, const void* value);

// Only a C-style cast can convert to a private base.
template <class T>
using TrackedCast = std::enable_if_t<std::is_base_of_v<Tracked, T>,
                                     decltype((const Tracked*)std::declval<const T*>())>;

template <class T>
MIRRORC_HIDDEN const Tracked* find_tracked(const void* object) {
    return (const Tracked*)static_cast<const T*>(object);
}

template <class T>
using ConstElement = decltype(std::declval<const T&>().begin() != std::declval<const T&>().end(),
                              *std::declval<const T&>().begin());
template <class T>
using TextOf = decltype(std::declval<const T&>().c_str());
template <class T>
using SecondMember = decltype(std::declval<const T&>().first, &T::second);
template <class T>
using OwnedTarget =
    decltype(std::declval<const typename T::element_type*&>() = std::declval<const T&>().get());
template <class T>
using OwnerCount = decltype(std::declval<const T&>().use_count());
template <class T>
using OptionalValue = decltype(std::declval<const T&>().has_value(), *std::declval<const T&>());

/// Detects a range that stores its elements. An element that is computed on demand has no address,
/// and one of the range's own type would recurse forever.
template <class T>
using StoredElement = std::enable_if_t<std::is_reference_v<ConstElement<T>> &&
                                       !std::is_same_v<std::decay_t<ConstElement<T>>, T>>;

} // namespace mirrorc::detail

namespace mirrorc::tables {

/// Converts the length of a script's list to the type of the parameter that takes it, and fails if
/// it does not fit.
template <class Count>
Count count_as(std::size_t size) {
    const auto count = static_cast<Count>(size);
    if (!MIRRORC_LIKELY(static_cast<std::size_t>(count) == size))
        detail::refuse_long_list(size);
    return count;
}

template <class T>
constexpr auto tracked() -> const Tracked* (*)(const void*) {
    if constexpr (detail::is_valid<detail::TrackedCast, T>)
        return &detail::find_tracked<T>;
    return nullptr;
}

using PointerVisitor = Callback<void(const void* slot)>;

/// Calls `show` with the address of each raw pointer in a value. It returns false if it cannot find
/// them all.
template <class T>
bool show_pointers([[maybe_unused]] const T& value, [[maybe_unused]] PointerVisitor show) {
    using namespace detail;
    if constexpr (std::is_scalar_v<T> || is_valid<TextOf, T>) {
        if constexpr (std::is_pointer_v<T>)
            show(&value);
        return true;
    } else if constexpr (is_valid<SecondMember, T>) {
        return tables::show_pointers(value.first, show) &&
               tables::show_pointers(value.second, show);
    } else if constexpr (is_valid<ConstElement, T>) {
        if constexpr (is_valid<StoredElement, T>) {
            bool is_complete = true;
            for (auto next = value.begin(); next != value.end() && is_complete; ++next)
                is_complete = tables::show_pointers(*next, show);
            return is_complete;
        } else {
            return false;
        }
    } else if constexpr (std::is_trivially_copyable_v<T> && !std::is_array_v<T>) {
        const auto* const bytes = reinterpret_cast<const char*>(detail::address_of(value));
        for (std::size_t at = 0; at + sizeof(void*) <= sizeof(T); at += sizeof(void*))
            show(bytes + at);
        return true;
    } else {
        return false;
    }
}

/// Replaces `show_pointers` for a class with a member that may contain pointers, and that generated
/// code cannot read.
inline bool unknown_pointers(const void*, PointerVisitor) {
    return false;
}

using ObjectVisitor = Callback<void(const void* object, std::uint64_t cpp_id)>;

/// Calls `show` with the value if it is an object, and with the objects that it contains or alone
/// owns. The runtime looks inside those whose classes are reflected, so a class need not be defined
/// here.
template <class T>
void show_objects([[maybe_unused]] const T& value, [[maybe_unused]] ObjectVisitor show) {
    using namespace detail;
    if constexpr (std::is_array_v<T>) {
        for (const auto& element : value)
            tables::show_objects(element, show);
    } else if constexpr (!std::is_class_v<T> || is_valid<TextOf, T>) {
        return;
    } else if constexpr (is_valid<OwnedTarget, T>) {
        if constexpr (is_valid<OwnerCount, T>) {
            if (value.use_count() != 1)
                return;
        }
        show(value.get(), cpp_id<std::remove_cv_t<typename T::element_type>>);
    } else if constexpr (is_valid<OwnBody, T>) {
        show(address_of(value), cpp_id<T>);
    } else if constexpr (is_valid<SecondMember, T>) {
        tables::show_objects(value.first, show);
        tables::show_objects(value.second, show);
    } else if constexpr (is_valid<OptionalValue, T>) {
        if (value.has_value())
            tables::show_objects(*value, show);
    } else if constexpr (is_valid<StoredElement, T>) {
        for (auto next = value.begin(); next != value.end(); ++next)
            tables::show_objects(*next, show);
    }
}

} // namespace mirrorc::tables

MIRRORC_QUIET_END
