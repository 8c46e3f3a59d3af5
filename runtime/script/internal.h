// The tables behind `keep.h` and `lifetime.h`, which define the terms.
//
// A `Hold` records one pointer that one keeper was given. Each hold belongs to a `Holder`, which is
// the keeper's record, and is listed by a `Held`, which is the kept object's record. An object is
// released when its list becomes empty.
#pragma once

#include <mirrorc/detail/buffer.h>
#include <mirrorc/detail/lookup.h>
#include <mirrorc/script/keep.h>
#include <mirrorc/script/lifetime.h>
#include <mirrorc/script/walk.h>

#include <atomic>
#include <mutex>
#include <thread>

namespace mirrorc::script {

inline std::uintptr_t number_of(const void* address) {
    return reinterpret_cast<std::uintptr_t>(address);
}

/// A spin lock suits these tables: each pointer that a function returns takes it twice, and threads
/// seldom contend for it.
class SpinLock {
public:
    void lock() {
        while (is_taken_.exchange(true, std::memory_order_acquire))
            std::this_thread::yield();
    }

    void unlock() { is_taken_.store(false, std::memory_order_release); }

private:
    std::atomic<bool> is_taken_{false};
};

using Locked = std::lock_guard<SpinLock>;

/// Every watch of the process, by address. The watches of one region of memory share a bucket, so
/// that those inside an object can be found.
class Watches {
public:
    bool empty() const { return count_.load(std::memory_order_relaxed) == 0; }
    void add(Watch& watch, Ref object);
    void remove(Watch& watch);
    void end(const void* start, std::size_t size, std::uint64_t cpp_id);
    /// Visits the watches that start in these bytes. `visit` may remove the one that it is given.
    void for_each_in(const void* start, std::size_t size, Callback<void(Watch&)> visit) const;
    /// Returns the watch on this very object that has this `on_end`, or null.
    Watch* find(Ref object, void (*on_end)(Watch&)) const;

private:
    static constexpr int first_bits = 8;
    static constexpr int region_bits = 8;

    Watch*& bucket_of(std::uintptr_t region) const;
    void link(Watch& watch);
    void resize(int bits);

    Watch* first_buckets_[std::size_t{1} << first_bits] = {};
    Watch** buckets_ = first_buckets_;
    int bits_ = first_bits;
    std::atomic<std::size_t> count_{0};
};

struct Hold;
struct Holder;

/// A script's object that something keeps.
struct Held {
    Owner* owner;
    void* object;
    /// The first in a list of the holds on it.
    Hold* holds;
    bool is_abandoned;
};

/// One pointer that one keeper was given at one site.
struct Hold {
    Holder* holder;
    /// Its key in `Holder::holds`.
    std::uint64_t key;
    const void* site;
    const void* target;
    /// The script's object that owns the target. It is null if the host does, or after a release.
    void* object;
    /// The record of that object. It is also null if the object is the keeper itself.
    Held* held;
    Hold* next_on_held;
    Hold** link_on_held;
    /// Its neighbours in `Movables`, while it is there.
    Hold* next_movable;
    Hold* previous_movable;
    bool is_movable;
    /// The owner whose script passed the pointer.
    Owner* owner;
    bool is_element;
    /// It represents a script's reference, and not a C++ pointer.
    bool is_for_watch;
    /// The keeper pointed to the target when it was last searched.
    bool is_seen;
    /// Its site is known to store pointers in the keeper, where they can be seen.
    bool is_traceable;
    /// The keeper did not point to the target right after the call, so the pointer may be stored
    /// anywhere.
    bool is_elsewhere;
};

/// The holds whose targets C++ could move to another owner, by the addresses of those targets.
class Movables {
public:
    bool empty() const { return count_.load(std::memory_order_relaxed) == 0; }
    /// Adding a hold twice, or removing one that is not there, does nothing.
    void add(Hold& hold);
    void remove(Hold& hold);
    void for_each_in(const Block& block, Callback<void(Hold&)> visit) const;

private:
    static std::uint64_t region_of(const void* address) { return number_of(address) >> 8; }

    /// The first hold of each region of memory that has any.
    detail::Lookup<Hold*> firsts_;
    std::atomic<std::size_t> count_{0};
};

/// A keeper and its holds. It watches the keeper, so that it ends with it.
struct Holder : Watch {
    detail::Lookup<Hold> holds;
    /// The number of calls that may pass before the keeper is searched again.
    std::size_t calls_until_search = 0;
    bool may_vanish = false;
    /// The address under which the keeper is itself kept, if it is. That is its own address, or its
    /// owner's.
    const void* root = nullptr;
};

/// The facts about an address that some hold points to.
struct Target {
    Owner* owner;
    /// The script's object that owns it.
    void* object;
    bool is_element;
    std::size_t hold_count;
};

struct Lifetimes {
    SpinLock mutex;
    Watches watches;
    /// The kept objects, by their addresses.
    detail::Lookup<Held> held;
    detail::Lookup<Target> targets;
    /// The set of all holders.
    detail::Lookup<Holder*> holders;
    /// The keeper of the arguments of static and free functions.
    Holder global_holder;
    /// The set of holds on elements.
    detail::Lookup<Hold*> pins;
    std::atomic<std::size_t> pin_count{0};
    Movables movables;
};

Lifetimes& lifetimes();

/// Erases a key. An empty table frees its memory, so that a library which is unloaded leaves none
/// behind.
template <class T>
void erase_from(detail::Lookup<T>& table, detail::LookupKey key) {
    table.erase(key);
    if (table.empty())
        table.clear();
}

/// How often an object points to each of some addresses.
struct PointerCounts {
    /// The caller adds the addresses to look for.
    detail::Lookup<std::size_t> counts;
    /// The object has a member that cannot be searched, and that may contain pointers too.
    bool is_incomplete = false;
    /// A measure of how long the search took.
    std::size_t steps = 0;
};

void find_pointers(Ref object, PointerCounts& pointers);

/// Whether the class has the base `Tracked`.
bool is_tracked(const Shape& shape);

// The caller of these functions must have the lock.

/// Returns null if the watch is not a holder.
Holder* as_holder(Watch& watch);
bool is_still_pointed_to(const Hold& hold);
/// Makes a hold keep another object, or none, and releases the previous one if nothing else keeps
/// that.
void redirect(Hold& hold, Owner& owner, void* object);
/// Records the target of a new hold, and keeps its object unless the hold is that object's own.
void attach(Hold& hold);
/// Marks a hold as one on an element, which `is_pinned` considers until `unpin`.
void pin(Hold& hold);
void unpin(Hold& hold);
/// Deletes a hold, and releases its object if nothing else keeps that.
void drop(Hold& hold);
void drop_if(Holder& holder, Callback<bool(const Hold&)> test);
/// A script that reads a pointer back from C++ gets a watch, though the object may be its own. That
/// watch keeps the object, so that it is still known as the script's if it is passed on.
void keep_for_watch(const Watch& watch);
void drop_for_watch(const Watch& watch);
/// Keeps whatever the keepers in these bytes keep, until its owner closes.
void keep_until_close(const void* start, std::size_t size);
/// Deletes the holds that came from this owner's scripts, and the holders that then have none.
void forget_holds_of(const Owner& owner);

} // namespace mirrorc::script
