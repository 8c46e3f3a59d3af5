// Decides which VM uses the shortcut for a class's `new()`. VMs may open and close on any thread.
#include "binder.h"

#include <atomic>
#include <thread>
#include <utility>

namespace mirrorc::luau::binder {

namespace {

/// Guards every `Seat::is_taken`. That is not atomic itself, so that shards need not include
/// <atomic>.
std::atomic_flag seats_are_locked = ATOMIC_FLAG_INIT;

/// Sets the flag, and returns its previous value.
bool set_taken(Seat& seat, bool is_taken) {
    while (seats_are_locked.test_and_set())
        std::this_thread::yield();
    const bool was_taken = std::exchange(seat.is_taken, is_taken);
    seats_are_locked.clear();
    return was_taken;
}

} // namespace

bool take_seat(Seat& seat) {
    return !set_taken(seat, true);
}

void leave_seat(Seat& seat) {
    seat.tag = 0;
    set_taken(seat, false);
}

} // namespace mirrorc::luau::binder
