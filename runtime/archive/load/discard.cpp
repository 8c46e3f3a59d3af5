// Destroys the values that a load has replaced.
//
// The remaining raw pointers must not dangle, and a long chain of owners must not be destroyed by a
// recursion as deep as the chain is long.
#include "../values.h"
#include "observers.h"

#include <memory>

namespace mirrorc::saving {

namespace {

/// Walks the values that are about to be destroyed.
class Discarder {
public:
    Discarder(Plans& plans, Observers& observers) : plans_(plans), observers_(observers) {}

    /// Walks a value that was moved from `origin`. With `may_cut`, it takes over the owners deep
    /// inside it.
    void examine(Object value, const void* origin, bool may_cut) {
        moved_ = value;
        origin_ = origin;
        may_cut_ = may_cut;
        visit(*value.plan, value.address, 0);
    }

    /// Releases the owners that it has taken over, one by one.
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
    /// The number of nested owners that may destroy each other recursively.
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
        // A raw pointer may point to any struct, so if there are any, this visits every part that
        // may contain a struct.
        const std::uint32_t owners = Plan::HasOwners | Plan::HasUnsavedPointers;
        each_part(plan, value, observers_.empty() ? owners : owners | Plan::HasStructs, inside);
    }

    /// Returns the address that a part had before the move. The contents of an optional move with
    /// it.
    const void* before_its_move(const void* part) const {
        if (!is_within(part, moved_.address, moved_.plan->size))
            return part;
        return static_cast<const char*>(origin_) +
               (static_cast<const char*>(part) - static_cast<const char*>(moved_.address));
    }

    void follow(const Plan& plan, void* value, std::size_t depth) {
        const detail::PointerShape& shape = plan.pointer();
        if (!plan.is(Plan::HasOwners) || !shape.get || !shape.reset || !shape.get(value))
            return;
        const bool is_unique = shape.owns == Ownership::Unique;
        // Any other kind of owner might keep its target alive.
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
    if (!first && replaced_.empty() && moves_.empty())
        return old_values_.destroy_values();

    Observers observers(plans_, kept_, moves_);
    Discarder discarder(plans_, observers);
    for (const Undo* undo = first; undo; undo = undo->previous) {
        if (ends_objects(*undo))
            discarder.examine({undo->plan, undo->old_value}, undo->target, true);
    }
    for (const Object& value : replaced_)
        discarder.examine(value, value.address, false);
    old_values_.destroy_values();
    discarder.release();
    observers.settle();
}

} // namespace mirrorc::saving
