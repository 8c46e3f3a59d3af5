// The helpers from which generated sources build their tables.
#pragma once

#include <mirrorc/detail/hide_macros.h>

// Without this error, the linker would say only that symbols are missing.
#ifdef MIRRORC_NO_RUNTIME
#error "Delete NO_RUNTIME: bindings, hookable functions and mirrorc's tables need the runtime."
#endif

#include <mirrorc/confirm.h>
#include <mirrorc/form/by_properties.h>
#include <mirrorc/form/callable.h>
#include <mirrorc/form/for_scripts.h>
#include <mirrorc/registry.h>

#include <cstddef>

#if defined(__x86_64__) && !defined(_WIN32)
/// The type that a `va_list` parameter points to. libclang spells it this way, but compilers hide
/// the name.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
using __va_list_tag = std::remove_extent_t<__builtin_va_list>;
#endif

MIRRORC_QUIET_BEGIN

namespace mirrorc::tables {

/// Facts about a class that mirrorc knows and C++'s type traits cannot tell.
enum Restriction : std::uint32_t {
    Unrestricted = 0,
    // Each of these four says that the special member is declared, but its definition would not
    // compile.
    NoCopy = 1 << 0,
    NoMove = 1 << 1,
    NoDestroy = 1 << 2,
    NoDefault = 1 << 3,
    /// It is abstract, in C++ or by its specifier.
    NoConstruct = 1 << 4,
    VirtualBase = 1 << 5,
};

/// Returns the traits that a class with these restrictions does not have.
constexpr std::uint32_t ruled_out(std::uint32_t restrictions) {
    using detail::when;
    constexpr std::uint32_t by_default = Shape::DefaultConstructible | Shape::Newable;
    constexpr std::uint32_t constructors = by_default | Shape::CopyConstructible |
                                           Shape::MoveConstructible | Shape::NothrowMovable |
                                           Shape::TriviallyCopyable;
    return when(restrictions & NoMove, detail::move_traits | Shape::NothrowMovable) |
           when(restrictions & NoDestroy, constructors | Shape::Destructible) |
           when(restrictions & NoDefault, by_default) |
           when(restrictions & NoConstruct, constructors);
}

template <class T, std::uint32_t Restrictions>
constexpr std::uint32_t record_traits() {
    using detail::when;
    constexpr std::uint32_t traits =
        detail::traits_of<T, (Restrictions & NoCopy) == 0>() & ~ruled_out(Restrictions);
    constexpr bool by_copy =
        (Restrictions & VirtualBase) != 0 && (traits & Shape::CopyAssignable) != 0;
    return traits | Shape::Reflected | when(by_copy, Shape::AssignedByCopy) |
           when(detail::is_valid<detail::NothrowConstruction, T>, Shape::NothrowConstructible) |
           when(detail::is_valid<detail::SelfOwner, T>, Shape::SharesItself);
}

template <class T, std::uint32_t Restrictions = Unrestricted>
constexpr Shape record() {
    return detail::managed<T, record_traits<T, Restrictions>()>(Kind::Struct);
}

/// Describes a struct in which the parse saw only properties, and no special member function.
template <class T, template <class...> class WithOneMore>
constexpr Shape simple_record() {
    if constexpr (detail::is_only_its_properties<T, WithOneMore>()) {
        constexpr std::uint32_t traits = record_traits<T, Unrestricted>();
        return {cpp_id<T>,
                Kind::Struct,
                Kind::Struct,
                traits,
                sizeof(T),
                alignof(T),
                &detail::manage_by_properties<T, traits>};
    } else {
        return record<T>();
    }
}

template <class T>
constexpr Shape enumeration() {
    Shape result = detail::enum_shape<T>(nullptr);
    result.traits_ |= Shape::Reflected;
    return result;
}

template <class Derived, class T>
MIRRORC_HIDDEN void* upcast(void* derived) {
    return static_cast<T*>(static_cast<Derived*>(derived));
}

template <class Derived, class T>
constexpr Base base(bool is_virtual) {
    return {&detail::linked_type<T>, &upcast<Derived, T>, is_virtual};
}

template <class Derived, class T>
constexpr Base foreign_base(bool is_virtual) {
    return {&detail::registered_type<T>, &upcast<Derived, T>, is_virtual};
}

/// Returns the function that finds an object's dynamic type. It is null for a third party's
/// polymorphic class, which has no `GENERATED_BODY()`.
template <class T>
constexpr auto real() -> detail::Real (*)(const void*) {
    if constexpr (detail::is_valid<detail::RealCall, T>)
        return &detail::call_real<T>;
    return nullptr;
}

/// Passes a value to a reader. A getter's temporary lives until this returns.
template <class T>
void show(detail::Reader reader, const T& value) {
    reader(detail::address_of(value));
}

template <class T>
void refer(void* result, const T& value) {
    *static_cast<const void**>(result) = detail::address_of(value);
}

/// Lets the runtime copy from default arguments, which live only until the end of the expression.
inline void before_defaults_die(void* copy_out) {
    if (copy_out)
        (*static_cast<const Callback<void()>*>(copy_out))();
}

/// Calls a setter, whether it takes a value or any kind of reference.
template <class T, class Setter>
void give(void* value, Setter setter) {
    using Member = std::remove_cv_t<T>;
    if constexpr (std::is_invocable_v<Setter, Member&&>)
        setter(std::move(*static_cast<Member*>(value)));
    else
        setter(*static_cast<Member*>(value));
}

} // namespace mirrorc::tables

MIRRORC_QUIET_END

#include <mirrorc/detail/restore_macros.h>
