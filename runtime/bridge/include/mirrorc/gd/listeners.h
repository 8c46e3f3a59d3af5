// Compile-time checks that a lambda fits its signal. The `on_` methods in `godot_classes.h` use
// them.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/gd/calls.h>

namespace mirrorc::gd::detail {

/// A group of types that convert only to each other. `Other` types are checked at run time.
enum class Family : std::uint8_t { Number, Text, Object, Math, Other };

template <class T>
constexpr Family family_of() {
    if constexpr (std::is_arithmetic_v<T>)
        return Family::Number;
    else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, StringName> ||
                       std::is_same_v<T, NodePath>)
        return Family::Text;
    else if constexpr (std::is_base_of_v<bridge::Object, T>)
        return Family::Object;
    else
        return is_plain<T> ? Family::Math : Family::Other;
}

template <class Parameter, class Given>
constexpr void check_parameter() {
    constexpr Family wanted = family_of<Parameter>();
    constexpr Family given = family_of<Given>();
    static_assert(wanted == given || wanted == Family::Other || given == Family::Other,
                  "a parameter of the listener cannot take the signal's argument");
}

template <class Parameters, class Given, std::size_t... At>
constexpr void check_parameters(std::index_sequence<At...>) {
    (check_parameter<std::tuple_element_t<At, Parameters>, std::tuple_element_t<At, Given>>(), ...);
}

/// Stops the build if `Listener` can never take the arguments `Given`. A method name is not
/// checked.
template <class Listener, class... Given>
constexpr void check_listener() {
    if constexpr (!std::is_convertible_v<Listener, bridge::detail::Name>) {
        using Parameters = typename bridge::detail::Parameters<Listener>::Values;
        constexpr std::size_t count = std::tuple_size_v<Parameters>;
        static_assert(count <= sizeof...(Given),
                      "the listener takes more arguments than the signal has");
        if constexpr (count <= sizeof...(Given))
            check_parameters<Parameters, std::tuple<Given...>>(std::make_index_sequence<count>());
    }
}

} // namespace mirrorc::gd::detail

#include <mirrorc/detail/restore_macros.h>
