// How a script language learns that an object which it was lent is gone. Any thread may call these.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/invalidate.h>

namespace mirrorc::script {

/// A reference to an object that the script does not own. It must not move while it watches.
struct Watch {
    /// Null once the object is gone. It comes first, so that C and C# can read it.
    void* address = nullptr;
    /// Is called when that happens, on that thread and under a lock. It may only mark or queue.
    void (*on_end)(Watch&) = nullptr;

    const Shape* shape_ = nullptr;
    Watch* next_ = nullptr;
    /// The pointer that leads to this one, or null while it watches nothing.
    Watch** link_ = nullptr;
};

MIRRORC_API void watch(Watch& watch, Ref object);
/// Watches an object only if it is `Tracked`, and says whether it is. This watch keeps nothing
/// alive.
MIRRORC_API bool watch_if_tracked(Watch& watch, Ref object);
/// It does nothing to a watch that has ended or never began.
MIRRORC_API void unwatch(Watch& watch);

/// Call it before a script destroys a value. It ends the watches on the value and on all that it
/// alone owns, and lets go of what those objects keep.
MIRRORC_API void ending(Ref value);
/// The same for what the value owns, but not for the value. Call it before an assignment.
MIRRORC_API void ending_contents(Ref value);

/// The element of a container of pointers whose target lies at `address`, or nothing. The address
/// may be that of the declared class or of the real one. `hint` is where it was found last time.
MIRRORC_API Ref find_target(Ref container, const void* address, std::size_t& hint);

/// Where an object keeps something outside its own bytes.
struct Location {
    /// The container or the smart pointer, which lies in the object's own bytes. Or nothing.
    Ref holder;
    /// The element, or the target of the pointer, in which the address lies.
    Ref value = {};
    /// Of the element, in the container's own order.
    std::size_t index = 0;
    /// Of a map's element.
    Ref key = {};
    bool is_behind_pointer = false;
};

/// Looks for an address among what the object's properties own directly. If `wanted` says what
/// lies there, containers that cannot hold one are passed over.
MIRRORC_API Location find_owner(Ref object, const void* address, const Shape* wanted = nullptr);

} // namespace mirrorc::script

#include <mirrorc/detail/restore_macros.h>
