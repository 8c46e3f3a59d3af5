// The one walk through the parts of a value. It keeps its own stack, since a linked list can be
// longer than the thread's stack is deep.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/type.h>

namespace mirrorc::script {

enum class Step : std::uint8_t { Enter, Skip, Stop };

/// Passes `visit` the value, and then the parts of whatever it enters: the stored properties of an
/// object, the keys and elements of a container, and the target of a pointer. The target of a
/// pointer that is not unique is visited once. No getter is called. It returns whether `visit`
/// stopped the walk.
MIRRORC_API bool walk(Ref value, Callback<Step(Ref part)> visit);

/// Does the same, and also passes the innermost property that contains each part, or null.
MIRRORC_API bool walk_with_properties(Ref value, Callback<Step(Ref part, const Property*)> visit);

/// Whether a value of this shape contains nothing but numbers and text.
MIRRORC_API bool is_flat(const Shape& shape);

/// Whether such a value may own, outside its own bytes, an object that a script can refer to. A
/// class whose module is not registered yet is assumed to own one.
MIRRORC_API bool owns_objects(const Shape& shape);

/// Whether such a value contains a variant within its own bytes. A part of a variant can change its
/// type.
MIRRORC_API bool holds_variant(const Shape& shape);

/// Whether `part` is inside an alternative of such a variant.
MIRRORC_API bool lies_in_variant(Ref value, Ref part);

/// Memory that a value owns outside its own bytes.
struct Block {
    /// The first of the adjacent values that are stored there.
    Ref first;
    /// The size of the block in bytes.
    std::size_t size;
    /// The outermost shared pointer on the way to it, if there is one.
    Ref sharer;

    bool holds(const void* address) const {
        const auto start = reinterpret_cast<std::uintptr_t>(first.data());
        return reinterpret_cast<std::uintptr_t>(address) - start < size;
    }
};

/// Whether `test` is true for any block that the value owns, at any depth. That includes the
/// targets of the smart pointers among its unmarked members. The target of a shared pointer counts
/// if `follows_shared` is set, or if the pointer is its only owner.
MIRRORC_API bool any_owned(Ref value, bool follows_shared, Callback<bool(const Block&)> test);

} // namespace mirrorc::script

#include <mirrorc/detail/restore_macros.h>
