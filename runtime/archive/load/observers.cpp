// Finds the raw pointers that a load keeps, and stops them from dangling.
#include "observers.h"

#include "../values.h"

namespace mirrorc::saving {

namespace {

constexpr std::uint32_t any_pointers = Plan::HasPointers | Plan::HasUnsavedPointers;

std::uintptr_t address_number(const void* address) {
    return reinterpret_cast<std::uintptr_t>(address);
}

/// Returns how many positions at the start of `order` pass the test, by binary search.
std::size_t count_leading(const Buffer<std::size_t>& order, Callback<bool(std::size_t)> passes) {
    std::size_t at = 0;
    for (std::size_t above = order.size(); at < above;) {
        const std::size_t middle = (at + above) / 2;
        passes(order[middle]) ? at = middle + 1 : above = middle;
    }
    return at;
}

} // namespace

bool Observers::Observer::points_into(std::uintptr_t first, std::size_t size) const {
    const std::size_t extent = pointer.plan->pointer().target_shape->size();
    return target - first < size && target - first + extent <= size;
}

Observers::Observers(Plans& plans, const Buffer<Object>& kept, const Buffer<Move>& moves)
    : plans_(plans), waiting_(kept) {
    while (!waiting_.empty()) {
        const Object next = waiting_.back();
        waiting_.pop_back();
        gather(*next.plan, next.address);
    }
    if (!all_.empty())
        follow(moves);
    order_.append(sorted_positions(all_.size(), [&](std::size_t left, std::size_t right) {
        return all_[left].target < all_[right].target;
    }));
}

void Observers::gather(const Plan& plan, void* value) {
    if (plan.coding == Coding::Pointer)
        return note(plan, value, {});
    if (plan.coding != Coding::Set && plan.coding != Coding::Map) {
        return each_part(plan, value, any_pointers,
                         [&](const Plan& inner, void* part) { gather(inner, part); });
    }
    // All keys are recorded before the pointers in the values, and only once. `settle` relies on
    // that.
    if (plan.key->coding == Coding::Pointer) {
        if (seen_keyed_[value].count++ != 0)
            return;
        each_entry(plan, value, [&](const void* key, void*) {
            note(*plan.key, offset_by(key, 0), {&plan, value});
            return true;
        });
    }
    if (plan.coding == Coding::Map && plan.element->is(any_pointers)) {
        each_entry(plan, value, [&](const void*, void* element) {
            gather(*plan.element, element);
            return true;
        });
    }
}

void Observers::note(const Plan& plan, void* value, Object keyed) {
    const detail::PointerShape& shape = plan.pointer();
    if (plan.is(Plan::HasOwners)) {
        const Object target = plans_.target_of(plan, value);
        if (target.address && target.plan->is(any_pointers) &&
            (shape.owns == Ownership::Unique || seen_[target.address].count++ == 0))
            waiting_.push_back(target);
    } else if (shape.owns == Ownership::Borrowed && shape.get && shape.reset) {
        const std::uintptr_t target = address_number(shape.get(value));
        void* const lasting = keyed.plan && target ? copies_.make_copy(plan, value) : value;
        if (target && lasting)
            all_.push_back({target, {&plan, lasting}, keyed});
    }
}

/// A moved-from value lives until the commit, so no two moves start from the same bytes. But a
/// target may move twice: with a copy of its container, and then within that copy.
void Observers::follow(const Buffer<Move>& moves) {
    const auto source = [&](std::size_t at) { return address_number(moves[at].from); };
    const Buffer<std::size_t> by_source =
        sorted_positions(moves.size(), [&](std::size_t left, std::size_t right) {
            return source(left) < source(right);
        });
    for (Observer& one : all_) {
        for (std::size_t earliest = 0; one.pointer.plan->pointer().bind;) {
            const std::size_t count =
                count_leading(by_source, [&](std::size_t at) { return source(at) <= one.target; });
            if (count == 0)
                break;
            const std::size_t at = by_source[count - 1];
            if (at < earliest || !one.points_into(source(at), moves[at].size))
                break;
            one.target = address_number(moves[at].to) + (one.target - source(at));
            one.has_moved = true;
            earliest = at + 1;
        }
    }
}

void Observers::end(const void* start, std::size_t size) {
    const std::uintptr_t first = address_number(start);
    std::size_t at =
        count_leading(order_, [&](std::size_t index) { return all_[index].target < first; });
    for (; at < order_.size() && all_[order_[at]].target - first < size; ++at) {
        Observer& one = all_[order_[at]];
        one.has_ended = one.has_ended || one.points_into(first, size);
    }
}

void Observers::settle() {
    // This goes backwards, because changing a key moves or destroys the pointers in its value.
    for (std::size_t at = all_.size(); at-- != 0;) {
        const Observer& one = all_[at];
        if (!one.has_ended && !one.has_moved)
            continue;
        const detail::PointerShape& shape = one.pointer.plan->pointer();
        if (one.keyed.plan)
            settle_key(one);
        else if (one.has_ended)
            shape.reset(one.pointer.address);
        else
            shape.bind(one.pointer.address, reinterpret_cast<void*>(one.target));
    }
}

void Observers::settle_key(const Observer& one) {
    const Plan& plan = *one.keyed.plan;
    const detail::ContainerShape& container = plan.container();
    void* const key = one.pointer.address;
    const void* const found =
        one.has_ended || !container.insert ? nullptr : container.find(one.keyed.address, key);
    void* const value = found && plan.coding == Coding::Map
                            ? copies_.make_moved(*plan.element, offset_by(found, 0))
                            : key;
    container.erase(one.keyed.address, key);
    if (found && value) {
        one.pointer.plan->pointer().bind(key, reinterpret_cast<void*>(one.target));
        container.insert(one.keyed.address, key, value);
    }
}

} // namespace mirrorc::saving
