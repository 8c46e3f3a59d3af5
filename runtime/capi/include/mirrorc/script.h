// What a C++ host needs in order to live with scripts, in any language.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/capi.h>
#include <mirrorc/type.h>

#include <optional>
#include <stdexcept>
#include <string>

namespace mirrorc {

/// Thrown out of an override or a callback whose script failed.
class MIRRORC_API ScriptError : public std::runtime_error {
public:
    ScriptError(const char* message, std::uint64_t id) : std::runtime_error(message), token(id) {}

    /// Lets the script's language find its own exception again.
    std::uint64_t token;
};

/// Where a `ScriptError` cannot be thrown, it waits for the script that called into C++. If no
/// script did, the host takes it here.
MIRRORC_API std::optional<ScriptError> take_script_error();

/// Call it before destroying or moving an object that scripts may have been lent. Their next use of
/// it, or of a part of it, is then an error.
template <class T>
void invalidate(const T* object) {
    if (!object)
        return;
    if constexpr (detail::is_valid<detail::RealCall, T>) {
        if (const detail::Real whole = detail::call_real<T>(object); whole.type)
            mirrorc_invalidate(whole.address, whole.type->size());
    }
    mirrorc_invalidate(object, sizeof(T));
}

} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
