// The two kinds of function through which the runtime calls code that knows the C++ type.
#pragma once

#include <cstddef>

namespace mirrorc::detail {

enum class Operation {
    Construct,
    New,
    Destroy,
    Copy,
    Move,
    CopyAssign,
    MoveAssign,
    TypeInfo,
    IntroduceOwner
};

/// Runs one of a type's special members. `TypeInfo` returns the `std::type_info` of `source`, or of
/// the type if that is null. It returns null without RTTI, or without a virtual `GENERATED_BODY()`.
/// `Construct` and `New` take the `Shape` as `source`, which a type created at run time needs.
/// `IntroduceOwner` calls `introduce_owner` on `source`, and returns null if that returns false.
using Manager = void* (*)(Operation, void* target, void* source);

/// Calls a reflected function. It constructs a returned value at `result`, or stores there the
/// address of a returned reference. If `count` leaves some arguments to their defaults,
/// `arguments[count]` is passed to `tables::before_defaults_die`.
using Thunk = void (*)(void* object, void* const* arguments, std::size_t count, void* result);

} // namespace mirrorc::detail
