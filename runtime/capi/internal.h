// The declarations that the sources of the C ABI share.
#pragma once

#include "../reflect/internal.h"

#include <mirrorc/link.h>
#include <mirrorc/script/keep.h>
#include <mirrorc/script/lifetime.h>
#include <mirrorc/script/walk.h>
#include <mirrorc/thunks.h>

namespace mirrorc::capi {

inline const Shape& shape_of(const mirrorc_shape* shape) {
    return *reinterpret_cast<const Shape*>(shape);
}

inline Ref ref_to(mirrorc_ref value) {
    return value.data ? Ref(value.data, shape_of(value.shape)) : Ref();
}

inline mirrorc_ref erased(Ref value) {
    return {value.data(), erased(&value.shape())};
}

template <class F>
mirrorc_function table_entry(F* function) {
    return reinterpret_cast<mirrorc_function>(function);
}

inline Ref source_of(void* data, const Shape& shape, bool move) {
    return move ? Ref(data, shape).moved() : Ref(data, shape).as_const();
}

inline Ref element_for(mirrorc_ref container, void* element, bool move) {
    return source_of(element, *shape_of(container.shape).element(), move);
}

/// Runs an operation that returns a `Result`, and turns its error or exception into a status.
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

/// Tells a script that C++ no longer needs it, unless it has been unloaded.
void release(const mirrorc_script& script);

/// Clears the stamp, and finds the current components of this thread's loops again.
void engine_has_run();

struct Loop;

/// Sets this thread's loops aside while C++ calls a script. That script cannot use them, and C++
/// may be halfway through a change to their pools.
class LoopPause {
public:
    LoopPause();
    LoopPause(const LoopPause&) = delete;
    LoopPause& operator=(const LoopPause&) = delete;
    ~LoopPause();

private:
    Loop* paused_;
};

// Edits that follow the rules of lifetimes.

using script::owns_objects;

/// Fails with this message, which is deferred until the enclosing `attempt` returns.
Result<> refuse(std::string_view reason);
/// Whether `test` is true for the address of anything that a running call on this thread uses.
bool any_use(Callback<bool(const void* address)> test);
/// Calls `owns_objects` for the value's dynamic type.
bool may_own_objects(const mirrorc_ref& value);
/// Expires the references to a value and to all that it owns. Call it before destroying the value.
void ending(Ref value);
void ending(const mirrorc_ref& value);
/// Fails if the edit would move or destroy an object that C++ keeps a pointer to, or that a call is
/// using.
Result<> require_unpinned(Ref value, script::Edit edit);
/// Fails if a call may be looping over the value, or over a container among its members.
Result<> require_unwalked(Ref value);
/// Checks an edit that destroys all that the value owns, and expires the references to that.
Result<> prepare_to_replace(Ref value);
/// Calls `Ref::set`, with the checks of `prepare_to_replace`.
Result<> replace(Ref value, Ref source);

} // namespace mirrorc::capi
