// Updates containers. The remaining elements keep their unsaved state, even if they move.
#include "align.h"
#include "updater.h"

namespace mirrorc::saving::patching {

namespace {

/// Numbers and strings have no unsaved state to keep.
bool can_keep(const Plan& element) {
    return element.coding > Coding::Characters && element.shape->can(Shape::MoveAssignable);
}

bool is_unmoved(const Buffer<std::size_t>& matches, std::size_t present_count) {
    std::size_t at = 0;
    while (at < matches.size() && matches[at] == at)
        ++at;
    return at == matches.size() && at == present_count;
}

/// Checks the form, because a map that comes from a file has no `origin`.
bool has_form_of_map(const Node& node) {
    if (const auto* list = node.as<Node::List>())
        return contains_only_pairs(*list);
    const auto* record = node.as<Node::Record>();
    return record && !any_in(record->members,
                             [](const Node::Member& member) { return is_reserved(member.key); });
}

Object writable(Part part, const Plan& plan) {
    return {&plan, offset_by(part.value, 0)};
}

} // namespace

bool Updater::update_fixed(Object to, const Node& wanted, const Node& current, const Place& place) {
    const Plan& plan = *to.plan;
    const auto* list = wanted.as<Node::List>();
    const std::vector<Node>& present = current.as<Node::List>()->items;
    if (!list || list->items.size() != present.size() || plan.container().bit)
        return replace(to, wanted, place);
    for (std::size_t at = 0; at < present.size(); ++at) {
        if (!update({&plan.part(at), plan.at(to.address, at)}, list->items[at], present[at],
                    place.element(at)))
            return false;
    }
    return true;
}

void* Updater::renew(Object container, std::size_t count, const Place& place) {
    const Plan& plan = *container.plan;
    if (loader_.transaction.set_aside(plan, container.address) &&
        renew_elements(plan, container.address, count))
        return loader_.transaction.savepoint()->old_value;
    loader_.fail(plan.can_be_filled ? Error::OutOfRange : Error::Unsupported, place,
                 {"it cannot be made to hold ", std::to_string(count), " elements"});
    return nullptr;
}

bool Updater::update_vector(Object to, const Node& wanted, const Node& current,
                            const Place& place) {
    const Plan& element = *to.plan->element;
    const auto* list = wanted.as<Node::List>();
    const std::vector<Node>& present = current.as<Node::List>()->items;
    if (!list || present.empty() || element.coding <= Coding::Characters)
        return replace(to, wanted, place);
    const Buffer<std::size_t> matches = match_elements(comparer_, present, list->items);
    const bool moves = !is_unmoved(matches, present.size());
    if (moves && !can_keep(element))
        return replace(to, wanted, place);
    void* const old = moves ? renew(to, matches.size(), place) : to.address;
    if (!old)
        return false;

    const Elements before({to.plan, old});
    const Elements after({to.plan, to.address});
    for (std::size_t at = 0; at < matches.size(); ++at) {
        const Object part = writable(after[at], element);
        const std::size_t match = matches[at];
        if (moves && match != no_match)
            loader_.transaction.relocate(element, part.address,
                                         writable(before[match], element).address);
        if (!(match == no_match ? replace(part, list->items[at], place.element(at), true)
                                : update(part, list->items[at], present[match], place.element(at))))
            return false;
    }
    return true;
}

void* Updater::load_key(const Plan& plan, const Node& key, const Place& place) {
    Transaction& transaction = loader_.transaction;
    const std::size_t first_deferred = transaction.deferred_count();
    void* const value = transaction.temporaries.make(plan);
    if (!load({&plan, value, true}, key, place))
        return nullptr;
    transaction.post_load_later(plan, value);
    if (transaction.run_deferred(first_deferred))
        return value;
    loader_.not_stored(place);
    return nullptr;
}

/// All keys are inserted before any value is set, because an insertion may move the others.
bool Updater::insert_keys(Object map, const Entries& entries, Buffer<void*>& keys,
                          const Place& place) {
    const Plan& plan = *map.plan;
    for (const Part key : entries.keys) {
        const Place inner = place.entry(key.node());
        if (!keys.push_back(load_key(*plan.key, key.node(), inner)))
            return false;
        Value given = *Value::copy(Ref(keys.back(), *plan.key->shape).as_const());
        Value element = *Value::make(*plan.element->shape);
        plan.container().insert(map.address, given.ref().data(), element.ref().data());
        if (plan.count(map.address) != keys.size())
            return loader_.fail(Error::Ambiguous, inner, {"the key is given twice"});
    }
    return true;
}

bool Updater::update_map(Object to, const Node& wanted, const Node& current, const Place& place) {
    const Plan& plan = *to.plan;
    const Plan& element = *plan.element;
    if (!has_form_of_map(wanted) || plan.count(to.address) == 0 || !can_keep(element) ||
        plan.key->is(Plan::HasOwners) || !plan.key->shape->can(Shape::DefaultConstructible))
        return replace(to, wanted, place);
    const Entries before(current, true);
    const Entries after(wanted, true);
    const Buffer<std::size_t> matches = comparer_.match_keys(before.keys, after.keys);
    const bool moves = !is_unmoved(matches, before.size());
    // A key that contains a link is known only at the commit.
    const auto holds_link = [](Part key) { return has_links(key.node()); };
    if (any_in(after.keys, holds_link) ||
        (moves && !(plan.can_be_filled && plan.key->shape->can(Shape::CopyConstructible))))
        return replace(to, wanted, place);

    Buffer<void*> keys;
    void* const old = moves ? renew(to, 0, place) : to.address;
    if (!old || (moves && !insert_keys(to, after, keys, place)))
        return false;
    for (std::size_t at = 0; at < after.size(); ++at) {
        const Node& value = after.values[at].node();
        const Node* present =
            matches[at] == no_match ? nullptr : &before.values[matches[at]].node();
        if (!moves && !element.is(Plan::HasPointers | Plan::HasUnsavedPointers) &&
            is_unchanged(value, *present))
            continue;
        const Place inner = place.entry(after.keys[at].node());
        const void* key = moves ? keys[at] : load_key(*plan.key, after.keys[at].node(), inner);
        if (!key)
            return false;
        const void* found = plan.container().find(to.address, key);
        if (!found)
            return loader_.fail(Error::NotFound, inner, {"the map does not find its own key"});
        const Object part{&element, offset_by(found, 0)};
        const void* kept = present ? plan.container().find(old, key) : nullptr;
        if (moves && kept)
            loader_.transaction.relocate(element, part.address, offset_by(kept, 0));
        if (!(kept ? update(part, value, *present, inner) : replace(part, value, inner, true)))
            return false;
    }
    return true;
}

} // namespace mirrorc::saving::patching
