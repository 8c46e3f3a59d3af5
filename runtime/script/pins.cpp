// Keeping an element's owner alive does not stop the element from moving. So while C++ points to
// one, scripts cannot make an edit that would move or destroy it.
#include "internal.h"

namespace mirrorc::script {

bool would_endanger(Ref value, Edit edit, const void* target) {
    if (edit == Edit::Removes && Block{value, value.shape().size(), {}}.holds(target))
        return true;
    if (edit != Edit::Moves)
        return any_owned(value, false, [&](const Block& block) { return block.holds(target); });

    if (value.kind() != Kind::Vector || is_flat(value.shape()))
        return false;
    const std::size_t size = value.shape().element()->size();
    if (value.shape().can(Shape::Contiguous))
        return Block{value.at(0).value_or({}), size * value.size(), {}}.holds(target);
    return !value.for_each([&](Ref, Ref element) -> Result<> {
        return Block{element, size, {}}.holds(target) ? Error::NotFound : Error::Ok;
    });
}

bool is_still_pointed_to(const Hold& hold) {
    const Holder& holder = *hold.holder;
    if (holder.may_vanish && !is_tracked(*holder.shape_))
        return hold.is_seen;
    PointerCounts pointers;
    pointers.counts[hold.target] = 0;
    find_pointers(Ref(holder.address, *holder.shape_), pointers);
    return pointers.counts[hold.target] != 0;
}

void pin(Hold& hold) {
    Lifetimes& all = lifetimes();
    hold.is_element = true;
    all.pins[&hold] = &hold;
    all.pin_count = all.pins.size();
}

void unpin(Hold& hold) {
    Lifetimes& all = lifetimes();
    erase_from(all.pins, &hold);
    all.pin_count = all.pins.size();
}

bool is_pinned(Ref value, Edit edit) {
    Lifetimes& all = lifetimes();
    if (all.pin_count == 0 || !value)
        return false;
    const Locked lock(all.mutex);
    bool is_found = false;
    all.pins.for_each([&](const Hold* hold) {
        if (is_found || !would_endanger(value, edit, hold->target))
            return;
        // A keeper that is destroyed by the same edit no longer needs its pointers.
        const bool dies_too =
            edit != Edit::Moves && would_endanger(value, edit, hold->holder->address);
        is_found = !dies_too && is_still_pointed_to(*hold);
    });
    return is_found;
}

} // namespace mirrorc::script
