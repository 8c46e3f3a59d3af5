// The raw pointers that a load does not set. Each follows its target if that moves, and is cleared
// if that ends.
#pragma once

#include "../index_table.h"
#include "../transaction.h"

namespace mirrorc::saving {

class Observers {
public:
    /// Looks through `kept`, and through all that it owns. `moves` has the oldest first.
    Observers(Plans& plans, const Buffer<Object>& kept, const Buffer<Move>& moves);

    bool empty() const { return all_.empty(); }
    /// Marks those whose targets, after their moves, lie in these bytes.
    void end(const void* start, std::size_t size);
    /// Gives the pointers their new values.
    void settle();

private:
    struct Observer {
        /// An object that starts in these bytes and goes on after them does not count.
        bool leads_into(std::uintptr_t first, std::size_t size) const;

        std::uintptr_t target;
        Object pointer;
        /// The set or the map that it is a key of, if so. Then `pointer` is a copy of the key,
        /// since an erasure may move the others.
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
    IndexTable<Tally> seen_;
    IndexTable<Tally> seen_keyed_;
    Buffer<Observer> all_;
    /// Positions in `all_`, in the order of the targets.
    Buffer<std::size_t> order_;
    Arena copies_;
};

} // namespace mirrorc::saving
