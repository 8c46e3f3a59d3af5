// The one walk through the parts of a value. It keeps its own stack, since a linked list can be
// longer than the thread's stack is deep.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/type.h>

namespace mirrorc::script {

enum class Step : std::uint8_t { Enter, Skip, Stop };

/// Shows `visit` the value, and then the parts of whatever it enters: the properties of an object
/// where they lie, the keys and elements of a container, the target of a pointer. The target of a
/// pointer that is not unique is shown once. No getter is called. Gives whether `visit` stopped it.
MIRRORC_API bool walk(Ref value, Callback<Step(Ref part)> visit);

/// The same, with the innermost property that each part lies in, or null.
MIRRORC_API bool walk_with_properties(Ref value, Callback<Step(Ref part, const Property*)> visit);

/// Whether a value of this shape holds nothing but numbers and text.
MIRRORC_API bool is_flat(const Shape& shape);

/// Whether such a value may own, outside its own bytes, an object that a script can refer to.
MIRRORC_API bool owns_objects(const Shape& shape);

/// Whether a variant lies in the own bytes of such a value. What lies in it can change its type.
MIRRORC_API bool holds_variant(const Shape& shape);

/// Whether `part` lies in an alternative of such a variant.
MIRRORC_API bool lies_in_variant(Ref value, Ref part);

/// Memory that a value owns outside its own bytes.
struct Block {
    /// The first of the values that lie there side by side.
    Ref first;
    /// In bytes.
    std::size_t size;
    /// The outermost shared pointer on the way to it, if there is one.
    Ref sharer;

    bool holds(const void* address) const {
        const auto start = reinterpret_cast<std::uintptr_t>(first.data());
        return reinterpret_cast<std::uintptr_t>(address) - start < size;
    }
};

/// Whether `test` holds for any block that the value owns, at any depth. What the smart pointers
/// among its unmarked members own is included. The target of a shared pointer counts if
/// `follows_shared` is set, or if the pointer is its only owner.
MIRRORC_API bool any_owned(Ref value, bool follows_shared, Callback<bool(const Block&)> test);

} // namespace mirrorc::script

#include <mirrorc/detail/restore_macros.h>
