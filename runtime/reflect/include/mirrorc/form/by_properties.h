// Lets the runtime copy, move and destroy a simple struct one property at a time.
//
// Using a struct's own special members would make each shard compile those of every container in
// it, which is a large part of an unoptimised build. The shapes of the properties have that code
// already, once in the module. An optimised build uses the struct's own members, which run faster.
#pragma once

#include <mirrorc/form/value.h>

MIRRORC_QUIET_BEGIN

namespace mirrorc::detail {

#if defined(__OPTIMIZE__) || (defined(_MSC_VER) && !defined(_DEBUG))
inline constexpr bool is_optimised = true;
#else
inline constexpr bool is_optimised = false;
#endif

/// Does what the implicit special member would. `operation` must not be `Construct` or `New`.
MIRRORC_API void manage_properties(const Type& type, Operation operation, void* target,
                                   void* source);

template <class T>
using NothrowCopy = std::enable_if_t<noexcept(T(std::declval<const T&>()))>;

/// Returns true if the compiler agrees with the parse that `T` consists only of its properties.
///
/// An aggregate has no constructor of its own. A destructor or an assignment of its own would take
/// away its implicit move, and the copy that then serves in its place may throw.
/// `WithOneMore<T>` initialises one more field than `T` has properties.
template <class T, template <class...> class WithOneMore>
constexpr bool is_only_its_properties() {
    if constexpr (is_optimised || !__is_aggregate(T))
        return false;
    else
        return is_valid<NothrowMove, T> && !is_valid<NothrowCopy, T> && !is_valid<WithOneMore, T>;
}

template <class T, std::uint32_t Traits>
MIRRORC_HIDDEN void* manage_by_properties(Operation operation, void* target, void* source) {
    // Only the struct's own constructor knows its member initialisers.
    constexpr std::uint32_t own = Traits & (Shape::DefaultConstructible | Shape::Newable);
    if (operation == Operation::Construct || operation == Operation::New)
        return manage<T, own>(operation, target, source);
    manage_properties(*linked_type<T>(), operation, target, source);
    return nullptr;
}

} // namespace mirrorc::detail

MIRRORC_QUIET_END
