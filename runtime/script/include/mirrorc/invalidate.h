// How a host tells scripts, in any language, that an object is going away.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/instance.h>
#include <mirrorc/type.h>

namespace mirrorc {

namespace script {

/// Ends the references to whatever starts in these bytes. If `cpp_id` names the reflected class
/// that lies there, a larger object that merely has it as its first member is spared.
MIRRORC_API void end_range(const void* start, std::size_t size, std::uint64_t cpp_id = 0);

/// The same for objects that live on elsewhere. What they keep is kept until its VM closes.
MIRRORC_API void moving(const void* start, std::size_t size, std::uint64_t cpp_id = 0);

} // namespace script

/// Call it before destroying an object that scripts may have been lent. Their next use of
/// it, of a part of it, or of what its properties alone own, is then an error. Given a pointer of
/// any kind, it means the target.
MIRRORC_API void invalidate(Ref object);

/// The same for an object that lives on at another address. The script's objects that it points to
/// then stay alive, since the moved object still points to them.
MIRRORC_API void invalidate_before_move(Ref object);

/// Does the same for the object at this address, whose class need not be reflected. It ignores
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
