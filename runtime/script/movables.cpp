// Finds the holds that point into a block of memory.
#include "internal.h"

namespace mirrorc::script {

void Movables::add(Hold& hold) {
    if (hold.is_movable)
        return;
    Hold*& first = firsts_[stretch_of(hold.target)];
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
        firsts_[stretch_of(hold.target)] = hold.next_movable;
    else
        erase_from(firsts_, stretch_of(hold.target));
    count_.store(firsts_.size(), std::memory_order_relaxed);
}

void Movables::for_each_in(const Block& block, Callback<void(Hold&)> visit) const {
    if (block.size == 0)
        return;
    const auto visit_stretch = [&](Hold* hold) {
        for (; hold; hold = hold->next_movable) {
            if (block.holds(hold->target))
                visit(*hold);
        }
    };

    const auto* const start = static_cast<const char*>(block.first.data());
    const std::uint64_t first = stretch_of(start);
    const std::uint64_t last = stretch_of(start + block.size - 1);
    if (last - first >= firsts_.size())
        return firsts_.for_each(visit_stretch);
    for (std::uint64_t stretch = first; stretch <= last; ++stretch) {
        if (Hold* const* const found = firsts_.find(stretch))
            visit_stretch(*found);
    }
}

} // namespace mirrorc::script
