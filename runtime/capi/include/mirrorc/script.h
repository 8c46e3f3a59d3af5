// How a C++ host learns of errors in overrides and callbacks that go through the C ABI, as those of
// C# do.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/callback.h>
#include <mirrorc/capi.h>
#include <mirrorc/invalidate.h>

#include <optional>
#include <stdexcept>
#include <string>

namespace mirrorc {

/// The exception that an override or a callback throws when its script fails. If it reaches a
/// calling C# script, that gets its original exception back.
///
/// If the function is `noexcept` or C++ exceptions are off, it returns a default result instead.
/// The calling script then gets the error when its own call returns. If no script was calling, use
/// `take_script_error`.
class MIRRORC_API ScriptError : public std::runtime_error {
public:
    /// Creates the error, with the script's message and its `token`.
    ScriptError(const char* message, std::uint64_t id) : std::runtime_error(message), token(id) {}

    /// The number with which the script's language finds its own exception again.
    std::uint64_t token;
};

/// Returns and clears this thread's `ScriptError` that could not be thrown, and that no calling
/// script has received.
MIRRORC_API std::optional<ScriptError> take_script_error();

} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
