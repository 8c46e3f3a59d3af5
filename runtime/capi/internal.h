// What the sources of the C ABI share.
#pragma once

#include <mirrorc/link.h>
#include <mirrorc/thunks.h>

namespace mirrorc::capi {

/// Guards an operation that gives a `Result`.
template <class Operation>
mirrorc_status attempt(const Operation& operation) {
    Error error = Error::Ok;
    MIRRORC_TRY {
        error = operation().error();
    }
    MIRRORC_CATCH
    if (const mirrorc_status deferred = outcome(); deferred || error == Error::Ok)
        return deferred;
    const std::int32_t code = error == Error::Unsupported  ? MIRRORC_UNSUPPORTED
                              : error == Error::OutOfRange ? MIRRORC_OUT_OF_RANGE
                                                           : MIRRORC_INVALID;
    return fail(code, to_string(error));
}

/// Makes a copy of `source`, or a default value if that is null, and stores its address at
/// `result`.
Result<> make(const Shape& shape, const Heap* heap, const void* source, void* result);

} // namespace mirrorc::capi
