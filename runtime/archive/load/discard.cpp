// Ending the values that a load has replaced.
//
// Raw pointers that stay must not be left pointing into them, and a long chain of owners must not
// be destroyed by a recursion as deep as it is long.
#include "../index_table.h"
#include "../transaction.h"
#include "../values.h"

#include <memory>

namespace mirrorc::saving {

namespace {

constexpr std::uint32_t any_pointers = Plan::HasPointers | Plan::HasUnsavedPointers;

/// The raw pointers that a load leaves as they are, in the order of their targets.
class Observers {
public:
    /// Looks through `kept`, and through all that it owns.
    Observers(Plans& plans, const Buffer<Object>& kept) : plans_(plans), waiting_(kept) {
        while (!waiting_.empty()) {
            const Object next = waiting_.back();
            waiting_.pop_back();
            gather(*next.plan, next.address, {});
        }
        order_.append(sorted_positions(all_.size(), [&](std::size_t left, std::size_t right) {
            return all_[left].target < all_[right].target;
        }));
    }

    bool empty() const { return all_.empty(); }

    /// Clears those that lead into these bytes.
    void end(const void* start, std::size_t size) {
        const auto first = reinterpret_cast<std::uintptr_t>(start);
        std::size_t at = 0;
        for (std::size_t above = order_.size(); at < above;) {
            const std::size_t middle = (at + above) / 2;
            all_[order_[middle]].target < first ? at = middle + 1 : above = middle;
        }
        for (; at < order_.size() && all_[order_[at]].target - first < size; ++at) {
            // An object that starts with these bytes and goes on after them stays.
            Observer& one = all_[order_[at]];
            const std::size_t extent = one.pointer.plan->pointer().target_shape->size();
            one.has_ended = one.has_ended || one.target - first + extent <= size;
        }
    }

    void clear_ended() {
        for (const Observer& one : all_) {
            if (one.has_ended && !one.keyed.plan)
                one.pointer.plan->pointer().reset(one.pointer.address);
        }
        // An erasure may move other keys, so each is given as a copy that was made before.
        for (const Observer& one : all_) {
            if (one.has_ended && one.keyed.plan)
                one.keyed.plan->container().erase(one.keyed.address, one.pointer.address);
        }
    }

private:
    struct Observer {
        std::uintptr_t target;
        Object pointer;
        /// The set or the map that it is a key of, if so.
        Object keyed;
        bool has_ended;
    };

    void gather(const Plan& plan, void* value, Object keyed) {
        if (plan.coding == Coding::Pointer)
            return note(plan, value, keyed);
        if (plan.coding != Coding::Set && plan.coding != Coding::Map) {
            return each_part(plan, value, any_pointers,
                             [&](const Plan& inner, void* part) { gather(inner, part, {}); });
        }
        each_entry(plan, value, [&](const void* key, void* element) {
            if (plan.key->coding == Coding::Pointer)
                note(*plan.key, offset_by(key, 0), {&plan, value});
            if (plan.coding == Coding::Map && plan.element->is(any_pointers))
                gather(*plan.element, element, {});
            return true;
        });
    }

    void note(const Plan& plan, void* value, Object keyed) {
        const detail::PointerShape& shape = plan.pointer();
        if (plan.is(Plan::HasOwners)) {
            const Object target = plans_.target_of(plan, value);
            if (target.address && target.plan->is(any_pointers) &&
                (shape.owns == Ownership::Unique || seen_[target.address].count++ == 0))
                waiting_.push_back(target);
        } else if (shape.owns == Ownership::Borrowed && shape.get && shape.reset) {
            const auto target = reinterpret_cast<std::uintptr_t>(shape.get(value));
            void* const lasting = keyed.plan && target ? keys_.make_copy(plan, value) : value;
            if (target && lasting)
                all_.push_back({target, {&plan, lasting}, keyed, false});
        }
    }

    Plans& plans_;
    Buffer<Object> waiting_;
    IndexTable<Tally> seen_;
    Buffer<Observer> all_;
    Buffer<std::size_t> order_;
    Arena keys_;
};

/// Goes through values that are about to be destroyed.
class Undertaker {
public:
    Undertaker(Plans& plans, Observers& observers) : plans_(plans), observers_(observers) {}

    /// The value was moved from `origin`. With `may_cut`, this takes over the owners deep inside
    /// it.
    void examine(Object value, const void* origin, bool may_cut) {
        moved_ = value;
        origin_ = origin;
        may_cut_ = may_cut;
        visit(*value.plan, value.address, 0);
    }

    /// Lets go of the owners that it has taken over, one by one.
    void release() {
        while (!owners_.empty()) {
            const Object owner = owners_.back();
            owners_.pop_back();
            if (is_last_owner(*owner.plan, owner.address))
                examine(owner, owner.address, true);
            owner.plan->pointer().reset(owner.address);
        }
    }

private:
    /// How many owners in a row are left to destroy each other.
    static constexpr std::size_t longest_chain = 64;

    void visit(const Plan& plan, void* value, std::size_t depth) {
        if (plan.coding == Coding::Pointer)
            return follow(plan, value, depth);
        const bool has_fixed_parts = plan.coding == Coding::Struct ||
                                     plan.coding == Coding::Array || plan.coding == Coding::Pair;
        const auto inside = [&](const Plan& inner, void* part) {
            if (!has_fixed_parts)
                observers_.end(before_its_move(part), inner.size);
            visit(inner, part, depth + 1);
        };
        // A raw pointer may lead to any struct, so then no part that may hold one is left out.
        const std::uint32_t owners = Plan::HasOwners | Plan::HasUnsavedPointers;
        each_part(plan, value, observers_.empty() ? owners : owners | Plan::HasStructs, inside);
    }

    /// An optional takes its contents along.
    const void* before_its_move(const void* part) const {
        if (!lies_in(part, moved_.address, moved_.plan->size))
            return part;
        return static_cast<const char*>(origin_) +
               (static_cast<const char*>(part) - static_cast<const char*>(moved_.address));
    }

    void follow(const Plan& plan, void* value, std::size_t depth) {
        const detail::PointerShape& shape = plan.pointer();
        if (!plan.is(Plan::HasOwners) || !shape.get || !shape.reset || !shape.get(value))
            return;
        const bool is_unique = shape.owns == Ownership::Unique;
        // Any other might keep its target alive.
        if (is_unique ? !shape.release : !is_standard(shape))
            return;
        if (depth < longest_chain && is_last_owner(plan, value)) {
            const Object target = plans_.target_of(plan, value);
            observers_.end(target.address, target.plan->size);
            visit(*target.plan, target.address, depth + 1);
        } else if (may_cut_) {
            void* const owner =
                is_unique ? arena_.make_moved(plan, value) : arena_.make_copy(plan, value);
            if (owner)
                owners_.push_back({&plan, owner});
        }
    }

    static bool is_standard(const detail::PointerShape& shape) {
        return shape.owner_shape &&
               shape.owner_shape->cpp_id == cpp_id<std::shared_ptr<const void>>;
    }

    static bool is_last_owner(const Plan& plan, void* value) {
        if (plan.pointer().owns == Ownership::Unique)
            return true;
        std::shared_ptr<const void> another;
        plan.pointer().get_owner(value, &another);
        return another.use_count() == 2;
    }

    Plans& plans_;
    Observers& observers_;
    Object moved_ = {};
    const void* origin_ = nullptr;
    bool may_cut_ = false;
    Arena arena_;
    Buffer<Object> owners_;
};

} // namespace

void Transaction::discard_old_values() {
    const Undo* const newest = std::exchange(newest_, nullptr);
    const auto ends_objects = [](const Undo& undo) {
        return undo.plan && undo.old_value && !undo.is_relocated &&
               undo.plan->is(Plan::HasOwners | Plan::HasStructs);
    };
    const Undo* first = newest;
    while (first && !ends_objects(*first))
        first = first->previous;
    if (!first && replaced_.empty())
        return old_values_.destroy_values();

    Observers observers(plans_, kept_);
    Undertaker undertaker(plans_, observers);
    for (const Undo* undo = first; undo; undo = undo->previous) {
        if (ends_objects(*undo))
            undertaker.examine({undo->plan, undo->old_value}, undo->target, true);
    }
    for (const Object& value : replaced_)
        undertaker.examine(value, value.address, false);
    old_values_.destroy_values();
    undertaker.release();
    observers.clear_ended();
}

} // namespace mirrorc::saving
