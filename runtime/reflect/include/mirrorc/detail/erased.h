// The two kinds of function through which the runtime reaches typed code.
#pragma once

#include <cstddef>

namespace mirrorc::detail {

enum class Operation { Construct, New, Destroy, Copy, Move, CopyAssign, MoveAssign, TypeInfo };

/// Runs one of a type's special members. `TypeInfo` gives the `std::type_info` of `source`, or of
/// the type if that is null. It gives null without RTTI, or without a virtual `GENERATED_BODY()`.
/// `Construct` and `New` take the `Shape` as `source`, which a type made at run time needs.
using Manager = void* (*)(Operation, void* target, void* source);

/// Constructs a result by value at `result`, or stores there the address of one by reference.
/// Where `count` leaves some arguments out, `arguments[count]` is for
/// `tables::before_defaults_die`.
using Thunk = void (*)(void* object, void* const* arguments, std::size_t count, void* result);

} // namespace mirrorc::detail
