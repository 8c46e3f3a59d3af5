// Deduces the form of a value that C++ code passes to the runtime. No generated table describes
// such a value.
#pragma once

#include <mirrorc/form/pointer.h>

#include <vector>

namespace mirrorc {
namespace detail {

template <class T>
using OwnBody = std::enable_if_t<std::is_same_v<typename T::MirrorcSelf, T>>;

template <class T>
using SmartPointer = std::enable_if_t<std::is_object_v<typename T::element_type> &&
                                      (is_valid<OwnerOf, T> || is_valid<DeleterOf, T>)>;

template <class T>
using WeakPointer = decltype(std::declval<T&>().expired());

/// Deduces the ownership of a smart pointer that has the standard interface.
template <class T>
constexpr Ownership ownership_of() {
    if constexpr (is_valid<DeleterOf, T>)
        return Ownership::Unique;
    else
        return is_valid<WeakPointer, T> ? Ownership::Weak : Ownership::Shared;
}

template <class T>
inline constexpr bool is_std_vector = false;
template <class T, class Allocator>
inline constexpr bool is_std_vector<std::vector<T, Allocator>> = true;

template <class T>
inline constexpr bool is_std_string = false;
template <class Unit>
inline constexpr bool is_std_string<std::basic_string<Unit>> = true;

template <class T>
inline constexpr bool is_std_string_view = false;
template <class Unit>
inline constexpr bool is_std_string_view<std::basic_string_view<Unit>> = true;

template <class T>
using FilePath = decltype(std::declval<T&>().lexically_normal().native());

template <class T>
constexpr auto deduce_form();

template <class T>
using FormOf = decltype(deduce_form<std::remove_cv_t<T>>());

template <class T>
constexpr auto deduce_form() {
    if constexpr (std::is_arithmetic_v<T> || is_valid<NumberIn, T>) {
        return form::Scalar{};
    } else if constexpr (std::is_enum_v<T>) {
        return form::ForeignEnum{};
    } else if constexpr (is_std_string_view<T> || std::is_same_v<T, const char*>) {
        return form::StringView{};
    } else if constexpr (is_std_string<T> || is_valid<FilePath, T>) {
        return form::String{};
    } else if constexpr (std::is_array_v<T>) {
        if constexpr (std::is_same_v<std::remove_extent_t<T>, char>)
            return form::String{};
        else
            return form::Array<FormOf<std::remove_extent_t<T>>, std::extent_v<T>>{};
    } else if constexpr (std::is_pointer_v<T> && std::is_class_v<std::remove_pointer_t<T>>) {
        return form::Borrowed<form::Record<is_valid<OwnBody, Pointee<T>>, false>>{};
    } else if constexpr (!std::is_class_v<T> && !std::is_union_v<T>) {
        return form::Opaque{};
    } else if constexpr (is_std_vector<T>) {
        return form::Vector<FormOf<typename T::value_type>>{};
    } else if constexpr (is_valid<SmartPointer, T>) {
        return form::Handle<ownership_of<T>(), FormOf<typename T::element_type>>{};
    } else {
        return form::Record<is_valid<OwnBody, T>, false>{};
    }
}

} // namespace detail

/// Returns the shape of a C++ type. It knows numbers, durations, enums, strings, paths, reflected
/// classes, pointers, built-in arrays and `std::vector`. Any other type is opaque here, though it
/// can be stored in a property of exactly that type.
template <class T>
constexpr const Shape& shape_of() {
    return *detail::shape_in<detail::FormOf<T>, T>();
}

} // namespace mirrorc
