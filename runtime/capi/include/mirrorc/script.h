// What a C++ host needs in order to live with scripts, in any language.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/callback.h>
#include <mirrorc/capi.h>
#include <mirrorc/invalidate.h>

#include <optional>
#include <stdexcept>
#include <string>

namespace mirrorc {

/// Thrown out of an override or a callback whose script failed.
class MIRRORC_API ScriptError : public std::runtime_error {
public:
    /// Makes the error, with the script's message and its `token`.
    ScriptError(const char* message, std::uint64_t id) : std::runtime_error(message), token(id) {}

    /// Lets the script's language find its own exception again.
    std::uint64_t token;
};

/// Where a `ScriptError` cannot be thrown, it waits for the script that called into C++. If no
/// script did, the host takes it here.
MIRRORC_API std::optional<ScriptError> take_script_error();

} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
