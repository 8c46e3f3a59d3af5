// Tracks the raw pointers that a load does not set. Each follows its target if that moves, and
// becomes null if that is destroyed.
#pragma once

#include "../index_table.h"
#include "../transaction.h"

namespace mirrorc::saving {

class Observers {
public:
    /// Collects the raw pointers in `kept` and in everything that it owns. `moves` has the oldest
    /// first.
    Observers(Plans& plans, const Buffer<Object>& kept, const Buffer<Move>& moves);

    bool empty() const { return all_.empty(); }
    /// Marks the pointers whose targets, after their moves, are in these destroyed bytes.
    void end(const void* start, std::size_t size);
    /// Gives the pointers their new values.
    void settle();

private:
    struct Observer {
        /// Returns whether the whole target is within these bytes.
        bool points_into(std::uintptr_t first, std::size_t size) const;

        std::uintptr_t target;
        Object pointer;
        /// The set or the map that the pointer is a key of, if any. `pointer` is then a copy of the
        /// key, since an erasure may move the others.
        Object keyed;
        bool has_moved = false;
        bool has_ended = false;
    };

    void gather(const Plan& plan, void* value);
    void note(const Plan& plan, void* value, Object keyed);
    void follow(const Buffer<Move>& moves);
    void settle_key(const Observer& one);

    Plans& plans_;
    Buffer<Object> waiting_;
    IndexTable<KeyCount> seen_;
    IndexTable<KeyCount> seen_keyed_;
    Buffer<Observer> all_;
    /// Positions in `all_`, in the order of the targets.
    Buffer<std::size_t> order_;
    Arena copies_;
};

} // namespace mirrorc::saving
