// Updates the properties of a struct.
#include "updater.h"

namespace mirrorc::saving::patching {

namespace {

/// Returns whether a field can be changed in place. That includes members which a load defers only
/// because they follow a setter.
bool is_open_to_change(const Field& field) {
    const bool has_accessor = field.writes_indirectly && field.property->is(Property::Indirect);
    return !has_accessor && !field.is_constant && !field.overlaps;
}

} // namespace

bool Updater::update_struct(Object to, const Node& wanted, const Node& current,
                            const Place& place) {
    const Plan& plan = *to.plan;
    const auto* record = wanted.as<Node::Record>();
    if (!record)
        return loader_.expected(join({"a record of ", plan.type->name}), wanted, place);

    Buffer<const Node*> given;
    given.extend(plan.fields.size());
    std::size_t next = 0;
    for (const auto& [key, value] : record->members) {
        if (key == id_key || key == type_key)
            continue;
        const bool is_next = next < plan.fields.size() && plan.fields[next].key == key;
        const Field* field = is_next ? &plan.fields[next] : plan.find(key);
        if (!field || (field->key != key && wanted.find(field->key))) {
            loader_.report.unmatched.push_back(place.member(key).text());
            continue;
        }
        next = static_cast<std::size_t>(field - plan.fields.begin());
        if (std::exchange(given[next++], &value))
            return loader_.fail(Error::Ambiguous, place.member(key),
                                {field->name, " is given twice"});
    }

    Node rest = Node::Record();
    Buffer<Notice> notices;
    for (std::size_t at = 0; at < plan.fields.size(); ++at) {
        const Field& field = plan.fields[at];
        const Node* present = field_node(current, plan, at);
        if (!given[at] || !present || is_unchanged(*given[at], *present)) {
            if (field.has_address)
                loader_.transaction.keep(*field.plan, field.value_in(to.address));
            continue;
        }
        note_change(to, field, *given[at], *present, notices);
        if (!update_field(to, field, *given[at], *present, rest, place.member(field.key)))
            return false;
    }
    for (const Field& field : plan.unsaved) {
        if (field.has_address)
            loader_.transaction.keep(*field.plan, field.value_in(to.address));
    }
    (in_copy_ ? notices_for_copies_ : notices_).append(notices);
    return rest.record()->members.empty() || load({&plan, to.address, false}, rest, place);
}

void Updater::note_change(Object owner, const Field& field, const Node& wanted, const Node& current,
                          Buffer<Notice>& notices) {
    if (!field.property || field.is_constant)
        return;
    Notice& notice = notices.push_back({owner, &field, {}});
    if (field.has_address && (has_links(wanted) || has_links(current)) &&
        digest_node(wanted) == digest_node(current))
        notice.targets = digest_targets(*field.plan, field.value_in(owner.address));
}

bool Updater::update_field(Object owner, const Field& field, const Node& wanted,
                           const Node& current, Node& rest, const Place& place) {
    const Plan& plan = *field.plan;
    const bool has_parts = plan.coding > Coding::Characters;
    // The loader handles the case in which a setter changes a number that the patch also sets.
    if (is_open_to_change(field) && (has_parts || !owner.plan->is(Plan::HasSetters)))
        return update({&plan, field.value_in(owner.address)}, wanted, current, place);

    const bool has_accessor = !field.is_constant && !field.overlaps && has_parts;
    if (has_accessor && field.has_address && plan.is(Plan::HasOwners))
        set_members_.push_back({&plan, field.value_in(owner.address)});
    if (has_accessor && plan.shape->can(Shape::CopyConstructible))
        return update_copy(owner, field, wanted, current, place);
    rest.record()->members.push_back({field.key, wanted});
    return true;
}

bool Updater::update_copy(Object owner, const Field& field, const Node& wanted, const Node& current,
                          const Place& place) {
    Transaction& transaction = loader_.transaction;
    const Plan& plan = *field.plan;
    Assignment assignment{&field, nullptr};
    field.read(owner.address, [&](const void* present) {
        assignment.value = transaction.temporaries.make_copy(plan, present);
        return true;
    });
    if (field.has_address && plan.is(Plan::HasOwners | Plan::HasStructs))
        transaction.will_replace(plan, field.value_in(owner.address));
    const Scoped inside(in_copy_, true);
    if (!update({&plan, assignment.value}, wanted, current, place))
        return false;
    transaction.set_later(owner.address, {&assignment, 1});
    return true;
}

} // namespace mirrorc::saving::patching
