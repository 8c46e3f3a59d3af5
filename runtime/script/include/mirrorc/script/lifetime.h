// How a script language learns that an object which it borrowed is gone. Any thread may call these.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/invalidate.h>

namespace mirrorc::script {

/// A reference to an object that the script does not own. It must not move while it watches.
struct Watch {
    /// This becomes null once the object is gone. It comes first, so that C and C# can read it.
    void* address = nullptr;
    /// This is called when the object is gone, on that thread and under a lock. It may only mark or
    /// queue.
    void (*on_end)(Watch&) = nullptr;

    const Shape* shape_ = nullptr;
    Watch* next_ = nullptr;
    /// The list's pointer to this watch, or null while it watches nothing.
    Watch** link_ = nullptr;
};

MIRRORC_API void watch(Watch& watch, Ref object);
/// Watches an object only if it is `Tracked`, and returns whether it is. This watch keeps nothing
/// alive.
MIRRORC_API bool watch_if_tracked(Watch& watch, Ref object);
/// Stops watching. It does nothing to a watch that has ended or never began.
MIRRORC_API void unwatch(Watch& watch);

/// Ends the watches on a value and on all that it alone owns, and releases whatever those objects
/// keep. Call it before a script destroys the value.
MIRRORC_API void ending(Ref value);
/// Does the same for the objects that the value owns, but not for the value. Call it before an
/// assignment.
MIRRORC_API void ending_contents(Ref value);

/// Returns the element of a container of pointers whose target is at `address`, or nothing. The
/// address may be that of the declared class or of the dynamic one. `hint` is the index where it
/// was found last time.
MIRRORC_API Ref find_target(Ref container, const void* address, std::size_t& hint);

/// The location of a value that an object owns outside its own bytes.
struct Location {
    /// The container or the smart pointer, which is within the object's own bytes. It is empty if
    /// nothing was found.
    Ref holder;
    /// The element, or the target of the pointer, that contains the address.
    Ref value = {};
    /// The index of the element, in the container's own order.
    std::size_t index = 0;
    /// The key of the element, in a map.
    Ref key = {};
    bool is_behind_pointer = false;
};

/// Looks for an address among the values that the object's properties own directly. If `wanted` is
/// the shape of the value there, containers that cannot store one are skipped.
MIRRORC_API Location find_owner(Ref object, const void* address, const Shape* wanted = nullptr);

} // namespace mirrorc::script

#include <mirrorc/detail/restore_macros.h>
