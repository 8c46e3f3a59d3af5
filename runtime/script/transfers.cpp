// Follows an object from one owner to the next, so that its keepers keep the right owner alive.
//
// C++ moves objects without telling the runtime. So each script-owned object is searched before it
// is destroyed, through its properties and its unmarked `unique_ptr` and `shared_ptr` members.
#include "internal.h"

#include <algorithm>

namespace mirrorc::script {

namespace {

/// The memory that a value owns, and the value's own bytes.
class OwnedMemory {
public:
    explicit OwnedMemory(Ref value) {
        blocks_.push_back({value, value.shape().size(), {}});
        any_owned(value, false, [&](const Block& block) {
            if (!is_flat(block.first.shape()))
                blocks_.push_back(block);
            return false;
        });
        std::sort(blocks_.begin(), blocks_.end(), [](const Block& left, const Block& right) {
            const auto left_start = number_of(left.first.data());
            const auto right_start = number_of(right.first.data());
            return left_start != right_start ? left_start < right_start : left.size > right.size;
        });

        // A block may be inside another, as the value of an optional is. Only the outermost ones
        // are needed.
        std::size_t outermost = 0;
        for (const Block& block : blocks_) {
            if (outermost == 0 || !blocks_[outermost - 1].holds(block.first.data()))
                blocks_[outermost++] = block;
        }
        blocks_.truncate(outermost);
    }

    const detail::Buffer<Block>& blocks() const { return blocks_; }

    bool holds(const void* address) const {
        const auto is_before = [](const void* wanted, const Block& block) {
            return number_of(wanted) < number_of(block.first.data());
        };
        const Block* const after =
            std::upper_bound(blocks_.begin(), blocks_.end(), address, is_before);
        return after != blocks_.begin() && (after - 1)->holds(address);
    }

private:
    detail::Buffer<Block> blocks_;
};

bool keeps(const Hold& hold, const void* object) {
    return hold.held && hold.held->object == object;
}

/// Makes `object` the root of the keepers in its memory, and lists their holds on that memory.
void adopt_keepers(const OwnedMemory& memory, void* object, detail::Buffer<Hold*>& inner) {
    const auto adopt = [&](Watch& watch) {
        Holder* const holder = as_holder(watch);
        if (!holder)
            return;
        holder->root = object;
        holder->holds.for_each([&](Hold& hold) {
            if (hold.held && memory.holds(hold.target))
                inner.push_back(&hold);
        });
    };
    for (const Block& block : memory.blocks()) {
        // A shared object may get a second owner at any time, and then outlive this one.
        if (!block.sharer)
            lifetimes().watches.for_each_in(block.first.data(), block.size, adopt);
    }
}

/// Whether a keeper outside `object` still needs its pointer into it.
bool is_needed(const Hold& hold, const void* object) {
    const Holder& holder = *hold.holder;
    // A static or free function stores its pointers where the runtime cannot search.
    if (!holder.address)
        return true;
    // A keeper that was inside and is not `Tracked` has most likely been destroyed.
    if (holder.root == object && !is_tracked(*holder.shape_))
        return false;
    return hold.held || hold.is_elsewhere || is_still_pointed_to(hold);
}

} // namespace

bool claim_contents(Owner& owner, void* object, Ref value) {
    Lifetimes& all = lifetimes();
    if (all.watches.empty() && all.movables.empty())
        return false;
    const Locked lock(all.mutex);
    if (all.holders.empty() && all.movables.empty())
        return false;
    const OwnedMemory memory(value.real());

    // An object that kept itself would never be collected. The pin is needed if the keeper is taken
    // out.
    detail::Buffer<Hold*> inner;
    adopt_keepers(memory, object, inner);
    for (Hold* hold : inner) {
        pin(*hold);
        all.movables.add(*hold);
        redirect(*hold, *hold->owner, nullptr);
    }

    detail::Buffer<Hold*> outer;
    for (const Block& block : memory.blocks()) {
        all.movables.for_each_in(block, [&](Hold& hold) {
            if (!keeps(hold, object) && !memory.holds(hold.holder->address) &&
                is_needed(hold, object))
                outer.push_back(&hold);
        });
    }
    for (Hold* hold : outer) {
        if (hold->holder->root == object)
            hold->holder->root = hold->holder->address;
        redirect(*hold, owner, object);
    }
    return !outer.empty();
}

} // namespace mirrorc::script
