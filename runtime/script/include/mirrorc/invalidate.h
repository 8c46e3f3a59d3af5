// How a host tells scripts, in any language, that an object which they have borrowed is going away.
//
// Without `invalidate` or `mirrorc::Tracked`, the runtime notices only these cases:
//
// - A function returned a pointer to a part of `this`, or to something that one of its properties
//   contains or owns. The reference expires when the object is no longer there, whoever removed it.
// - A function returned a pointer to anything else, and the script owns `this`. The reference keeps
//   `this` alive, and expires with it.
// - A script removes, replaces or disposes of the object. The reference expires at that moment.
//
// In every other case, freeing the object leaves the script with a dangling pointer. So do not
// reflect a library function that frees one object, such as Box2D's `DestroyBody`, through an
// alias. Export your own function that calls `invalidate` first, or bind the library with
// `[[bind]]`.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/instance.h>
#include <mirrorc/type.h>

namespace mirrorc {

namespace script {

/// Expires the references to every object that starts in these bytes. If `cpp_id` names the
/// reflected class that is there, a larger object that merely has it as its first member is spared.
MIRRORC_API void end_range(const void* start, std::size_t size, std::uint64_t cpp_id = 0);

/// Does the same for objects that are moving to another address. The scripts' objects that they
/// keep are kept until their VM closes.
MIRRORC_API void moving(const void* start, std::size_t size, std::uint64_t cpp_id = 0);

} // namespace script

/// Expires scripts' references to an object, in every language and VM. Call it before you destroy
/// an object that scripts may have borrowed. It also covers the object's bases, its members, and
/// everything of which it is the only owner. If `object` is a pointer of any kind, it applies to
/// the target.
MIRRORC_API void invalidate(Ref object);

/// Does the same for an object that you are about to move to another address. The scripts' objects
/// that it points to stay alive, since the moved object still points to them. A pool that often
/// moves its objects should give out handles instead.
MIRRORC_API void invalidate_before_move(Ref object);

/// Calls `invalidate` for the object at this address, whose class need not be reflected. It ignores
/// null.
template <class T>
void invalidate(const T* object) {
    if (!object)
        return;
    // It asks the registry, since a class that is not reflected has no table to link to.
    if (const Type* const type = detail::registered_type<T>())
        return mirrorc::invalidate(Ref(object, *type));
    if constexpr (detail::is_valid<detail::RealCall, T>) {
        if (const detail::Real whole = detail::call_real<T>(object); whole.type)
            mirrorc::invalidate(Ref(whole.address, *whole.type));
    }
    script::end_range(object, sizeof(T));
}

} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
