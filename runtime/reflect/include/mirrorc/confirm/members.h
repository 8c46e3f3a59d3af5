// Checks of base classes and of the widths of bit-fields.
#pragma once

#include <mirrorc/confirm/types.h>

MIRRORC_QUIET_BEGIN

namespace mirrorc::detail {

template <class Derived, class Base>
using Downcast = decltype(static_cast<Derived*>(static_cast<Base*>(nullptr)));

/// C++ cannot cast down from a virtual base, which distinguishes one from an ordinary base.
template <class Derived, class Base, bool IsVirtual>
inline constexpr bool has_base =
    std::is_convertible_v<Derived*, Base*> && is_valid<Downcast, Derived, Base> != IsVirtual;

/// It is true if a bit-field keeps the bit at `Position`. `Store` assigns to the field and returns
/// its value.
template <class T, class Member, const auto& Store, int Position>
using KeepsBit =
    std::bool_constant<Store(T(), static_cast<Member>(std::uint64_t{1} << Position)) != Member()>;

/// C++ can learn a width only by storing a value. If that is not a constant expression, as in a
/// class whose default constructor is not `constexpr`, the parsed width is accepted unchecked.
template <class T, class Member, const auto& Store, int Position, class = void>
struct BitAt {
    static constexpr bool is_known = false;
    static constexpr bool is_kept = false;
};

template <class T, class Member, const auto& Store, int Position>
struct BitAt<T, Member, Store, Position, std::void_t<KeepsBit<T, Member, Store, Position>>> {
    static constexpr bool is_known = true;
    static constexpr bool is_kept = KeepsBit<T, Member, Store, Position>::value;
};

/// Only an enum with a fixed underlying type may hold a value beyond the range of its enumerators.
template <class Member>
using HoldsAnyValue = decltype(Member{0});

/// Building a large object would take the compiler too long.
inline constexpr std::size_t largest_measured_class = 4096;

template <class T, class Member, const auto& Store, int Width>
constexpr bool has_width() {
    constexpr int most = sizeof(Member) * 8;
    constexpr int width = Width < most ? Width : most;
    using Last = BitAt<T, Member, Store, width - 1>;
    constexpr bool can_be_measured = sizeof(T) <= largest_measured_class &&
                                     is_valid<HoldsAnyValue, Member> &&
                                     scalar_kind<Member>() != Kind::Boolean;
    if constexpr (!can_be_measured)
        return true;
    else if constexpr (Last::is_known && !Last::is_kept)
        return false;
    else if constexpr (width < most)
        return !BitAt<T, Member, Store, width>::is_kept;
    else
        return true;
}

} // namespace mirrorc::detail

MIRRORC_QUIET_END
