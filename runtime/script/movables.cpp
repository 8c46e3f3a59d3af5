// Finds the holds that point into a block of memory.
#include "internal.h"

namespace mirrorc::script {

void Movables::add(Hold& hold) {
    if (hold.is_movable)
        return;
    Hold*& first = firsts_[region_of(hold.target)];
    hold.is_movable = true;
    hold.previous_movable = nullptr;
    hold.next_movable = first;
    if (first)
        first->previous_movable = &hold;
    first = &hold;
    count_.store(firsts_.size(), std::memory_order_relaxed);
}

void Movables::remove(Hold& hold) {
    if (!hold.is_movable)
        return;
    hold.is_movable = false;
    if (hold.next_movable)
        hold.next_movable->previous_movable = hold.previous_movable;

    if (hold.previous_movable)
        hold.previous_movable->next_movable = hold.next_movable;
    else if (hold.next_movable)
        firsts_[region_of(hold.target)] = hold.next_movable;
    else
        erase_from(firsts_, region_of(hold.target));
    count_.store(firsts_.size(), std::memory_order_relaxed);
}

void Movables::for_each_in(const Block& block, Callback<void(Hold&)> visit) const {
    if (block.size == 0)
        return;
    const auto visit_region = [&](Hold* hold) {
        for (; hold; hold = hold->next_movable) {
            if (block.holds(hold->target))
                visit(*hold);
        }
    };

    const auto* const start = static_cast<const char*>(block.first.data());
    const std::uint64_t first = region_of(start);
    const std::uint64_t last = region_of(start + block.size - 1);
    if (last - first >= firsts_.size())
        return firsts_.for_each(visit_region);
    for (std::uint64_t region = first; region <= last; ++region) {
        if (Hold* const* const found = firsts_.find(region))
            visit_region(*found);
    }
}

} // namespace mirrorc::script
