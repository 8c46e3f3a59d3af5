// What the sources of script/ share.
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

/// Each pointer that a function returns takes this lock twice, and threads seldom meet at it.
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

/// Every watch of the process, by address. The watches of one stretch of memory share a bucket, so
/// that those inside an object can be found.
class Watches {
public:
    bool empty() const { return count_.load(std::memory_order_relaxed) == 0; }
    void add(Watch& watch, Ref object);
    void remove(Watch& watch);
    void end(const void* start, std::size_t size, std::uint64_t cpp_id);
    /// Visits the watches that start in these bytes. `visit` may remove the one that it is given.
    void for_each_in(const void* start, std::size_t size, Callback<void(Watch&)> visit) const;
    /// The watch on this very object that has this `on_end`, or null.
    Watch* find(Ref object, void (*on_end)(Watch&)) const;

private:
    static constexpr int first_bits = 8;
    static constexpr int stretch_bits = 8;

    Watch*& bucket_of(std::uintptr_t stretch) const;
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
    /// In `Holder::holds`.
    std::uint64_t key;
    const void* site;
    const void* target;
    /// The script's object that owns the target. Null if the host does, or after a release.
    void* object;
    /// It is null in those cases too, and if that object is the keeper itself.
    Held* held;
    Hold* next_on_held;
    Hold** link_on_held;
    /// Its neighbours in `Movables`, while it is there.
    Hold* next_movable;
    Hold* previous_movable;
    bool is_movable;
    /// The owner whose script gave it.
    Owner* owner;
    bool is_element;
    /// It stands for a script's reference, and not for a pointer of C++'s.
    bool is_for_watch;
    /// The keeper pointed to the target when it was last looked at.
    bool is_seen;
    /// Its site is known to store pointers in the keeper, where they can be seen.
    bool is_traceable;
    /// The keeper did not point to the target right after the call, so it may lie anywhere.
    bool is_elsewhere;
};

/// The holds whose targets C++ could move to another owner, by the addresses of those targets.
class Movables {
public:
    bool empty() const { return count_.load(std::memory_order_relaxed) == 0; }
    /// These two do nothing if the hold is there already, or is not there.
    void add(Hold& hold);
    void remove(Hold& hold);
    void for_each_in(const Block& block, Callback<void(Hold&)> visit) const;

private:
    static std::uint64_t stretch_of(const void* address) { return number_of(address) >> 8; }

    /// The first hold of each stretch of memory that has any.
    detail::Lookup<Hold*> firsts_;
    std::atomic<std::size_t> count_{0};
};

/// A keeper and its holds. It watches the keeper, so that it ends with it.
struct Holder : Watch {
    detail::Lookup<Hold> holds;
    /// How many more calls may pass before it is looked at again.
    std::size_t patience = 0;
    bool may_vanish = false;
    /// The address by which the keeper is kept, if it is: its own, or that of what owns it.
    const void* root = nullptr;
};

/// What is known of an address that some hold points to.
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
    /// By the address of the object.
    detail::Lookup<Held> held;
    detail::Lookup<Target> targets;
    /// By their own addresses.
    detail::Lookup<Holder*> holders;
    /// It stands in for the keeper of what a function without an object was given.
    Holder nobody;
    /// The holds on elements, by their own addresses.
    detail::Lookup<Hold*> pins;
    std::atomic<std::size_t> pin_count{0};
    Movables movables;
};

Lifetimes& lifetimes();

/// A table that is empty frees its memory, so that a library which is unloaded leaves none behind.
template <class T>
void erase_from(detail::Lookup<T>& table, detail::LookupKey key) {
    table.erase(key);
    if (table.empty())
        table.clear();
}

/// How often an object points to each of some addresses.
struct Sightings {
    /// The caller adds the addresses to look for.
    detail::Lookup<std::size_t> counts;
    /// It has a member that cannot be looked into, and that may hold pointers too.
    bool is_incomplete = false;
    /// A measure of how long looking took.
    std::size_t steps = 0;
};

void find_pointers(Ref object, Sightings& sightings);

/// Whether the class has the base `Tracked`.
bool is_tracked(const Shape& shape);

// These need the lock.

/// Null if it is another kind of watch.
Holder* as_holder(Watch& watch);
bool is_still_pointed_to(const Hold& hold);
/// Makes a hold keep another object, or none, and releases the last if nothing else keeps that.
void redirect(Hold& hold, Owner& owner, void* object);
/// Records the target of a new hold, and keeps its object unless the hold is that object's own.
void attach(Hold& hold);
/// Makes it a hold on an element, which `is_pinned` asks about until `unpin`.
void pin(Hold& hold);
void unpin(Hold& hold);
/// Deletes a hold, and releases its object if nothing else keeps that.
void drop(Hold& hold);
void drop_if(Holder& holder, Callback<bool(const Hold&)> test);
/// A script that reads a pointer back from C++ gets a watch, though the object may be its own. That
/// watch keeps the object, so that it is still known as the script's if it is passed on.
void keep_for_watch(const Watch& watch);
void drop_for_watch(const Watch& watch);
/// What the keepers in these bytes keep is from now on kept until its owner closes.
void keep_for_good(const void* start, std::size_t size);
/// Deletes the holds that this owner's scripts gave, and the holders that then have none.
void forget_holds_of(const Owner& owner);

} // namespace mirrorc::script
