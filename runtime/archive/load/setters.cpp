// Passes loaded values to the setters of a struct.
//
// A setter may read a later property, as when it clamps to a maximum, and it may write others. So
// the plain members are loaded first, a setter that refused its value is called again after another
// has run, and a plain member that a setter changed is restored.
#include "../transaction.h"

namespace mirrorc::saving {

namespace {

bool assign(void* object, const Field& field, void* value) {
    if (!field.writes_indirectly) {
        move_value(*field.plan, field.value_in(object), value);
        return true;
    }
    const Property& property = *field.property;
    if (property.write_ && property.is(Property::Indirect)) {
        property.write_(field.owner_in(object), value);
        return true;
    }
    const Ref owner(field.owner_in(object), *field.owner);
    return static_cast<bool>(property.set(owner, Ref(value, *field.plan->shape).moved()));
}

bool has_value(void* object, const Field& field, const void* wanted) {
    const Shape& shape = *field.plan->shape;
    return field.read(
        object, [&](const void* value) { return equal(Ref(value, shape), Ref(wanted, shape)); });
}

class SetterRunner {
public:
    SetterRunner(void* object, Span<Assignment> assignments) : object_(object) {
        for (const Assignment& one : assignments) {
            const void* value = one.value ? one.value : one.field->value_in(object);
            goals_.push_back({one.field, one.value, faithful_copy(*one.field->plan, value), 0});
        }
    }

    bool settle() {
        bool are_assigned = true;
        for (Goal& goal : goals_) {
            if (goal.first_value) {
                are_assigned = assign(object_, *goal.field, goal.first_value) && are_assigned;
                goal.last_change = ++changes_;
            }
        }
        // A round repeats only if it has fixed a property, so a setter that never accepts its value
        // cannot loop forever.
        for (std::size_t round = 0; round < goals_.size(); ++round) {
            retry(false);
            if (!retry(true))
                break;
        }
        retry(false);
        return are_assigned;
    }

private:
    struct Goal {
        const Field* field;
        /// It is null for a plain member.
        void* first_value;
        /// A copy of the loaded value, or null if it cannot be copied faithfully.
        const void* wanted;
        std::size_t last_change;
    };

    /// A copy constructor may omit or regenerate data. Such a copy would look like a change by a
    /// setter, and would overwrite the loaded value.
    const void* faithful_copy(const Plan& plan, const void* value) {
        const void* const copy = copies_.make_copy(plan, value);
        return copy && equal(Ref(copy, *plan.shape), Ref(value, *plan.shape)) ? copy : nullptr;
    }

    /// Assigns again the properties of one kind that lack their values, and returns whether any
    /// accepted its value.
    bool retry(bool through_setters) {
        bool has_helped = false;
        for (Goal& goal : goals_) {
            if ((goal.first_value != nullptr) != through_setters || !goal.wanted ||
                goal.last_change == changes_)
                continue;
            if (!has_value(object_, *goal.field, goal.wanted)) {
                assign(object_, *goal.field, copies_.make_copy(*goal.field->plan, goal.wanted));
                ++changes_;
                has_helped = has_helped || has_value(object_, *goal.field, goal.wanted);
            }
            goal.last_change = changes_;
        }
        return has_helped;
    }

    void* object_;
    Arena copies_;
    Buffer<Goal> goals_;
    std::size_t changes_ = 0;
};

} // namespace

bool run_setters(void* object, Span<Assignment> assignments) {
    const auto calls_the_user = [](const Assignment& one) { return one.field->has_setter; };
    if (assignments.size() > 1 && any_in(assignments, calls_the_user))
        return SetterRunner(object, assignments).settle();
    bool are_assigned = true;
    for (const Assignment& one : assignments)
        are_assigned = (!one.value || assign(object, *one.field, one.value)) && are_assigned;
    return are_assigned;
}

} // namespace mirrorc::saving
