// Turns exceptions into errors on the way out of C++, and errors into exceptions on the way in.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/script.h>

#include <atomic>

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define MIRRORC_EXCEPTIONS 1
// These are macros, because a template and a lambda would double the functions that a thunk
// compiles to.
#define MIRRORC_TRY try
#define MIRRORC_CATCH                                                                              \
    catch (...) {                                                                                  \
        return ::mirrorc::capi::caught();                                                          \
    }
#else
#define MIRRORC_EXCEPTIONS 0
#define MIRRORC_TRY
#define MIRRORC_CATCH
#endif

namespace mirrorc::capi {

MIRRORC_API mirrorc_status fail(std::int32_t code, std::string_view message,
                                std::uint64_t token = 0);

/// Stores an error for the enclosing C function to return. It ignores null, and keeps an earlier
/// error.
MIRRORC_API void defer(mirrorc_status error);
MIRRORC_API mirrorc_status take_deferred();
/// The number of threads that have a deferred error. It saves every call a read of thread-local
/// storage.
MIRRORC_API extern std::atomic<int> deferring;

/// The number to which `mirrorc_stamp` points.
MIRRORC_API extern std::atomic<std::uint64_t> stamp;
/// The number of running loops over entities, on all threads.
MIRRORC_API extern std::atomic<int> running_loops;

/// Whether no thread has a deferred error or a running loop.
MIRRORC_INLINE bool is_quiet() {
    return (deferring.load(std::memory_order_relaxed) |
            running_loops.load(std::memory_order_relaxed)) == 0;
}

/// The slow path of `outcome`.
MIRRORC_API mirrorc_status outcome_slow_path();

#if MIRRORC_EXCEPTIONS
MIRRORC_HIDDEN inline mirrorc_status caught() {
    // A deferred error came first, and may well have caused the exception.
    if (const mirrorc_status earlier = take_deferred())
        return earlier;
    try {
        throw;
    } catch (const ScriptError& error) {
        return fail(MIRRORC_THROWN, error.what(), error.token);
    } catch (const std::exception& error) {
        return fail(MIRRORC_THROWN, error.what());
    } catch (...) {
        return fail(MIRRORC_THROWN, "C++ threw something that is no std::exception");
    }
}
#endif

/// Returns the status of a C function in which nothing was thrown.
MIRRORC_INLINE mirrorc_status outcome() {
    if (MIRRORC_LIKELY(is_quiet() && stamp.load(std::memory_order_relaxed) == 0))
        return nullptr;
    return outcome_slow_path();
}

template <bool MayThrow>
void raise(mirrorc_status error) {
#if MIRRORC_EXCEPTIONS
    if constexpr (MayThrow)
        throw ScriptError(error->message, error->token);
    else
#endif
        defer(error);
}

} // namespace mirrorc::capi

#include <mirrorc/detail/restore_macros.h>
