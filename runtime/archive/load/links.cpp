// Resolves the references within the data. None is bound until all can be, since a failed load
// could neither free a cycle of shared pointers nor destroy a long chain.
#include "../loader.h"

namespace mirrorc::saving {

bool Loader::register_id(std::uint64_t id, Object object, Object owner, const Place& place) {
    if (in_serializer_)
        return links_in_serializer(place);
    Numbered& numbered = numbered_[id];
    if (numbered.object.plan)
        return fail(Error::Ambiguous, place, {"two objects have the $id ", std::to_string(id)});
    numbered.object = object;
    if (!owner.address || owner.plan->shape->ownership() != Ownership::Shared)
        return true;
    // The owner itself may move, as a key does.
    const detail::PointerShape& shape = owner.plan->pointer();
    if (!shape.owner_shape) {
        numbered.owner = {owner.plan,
                          transaction.temporaries.make_copy(*owner.plan, owner.address)};
        return true;
    }
    if (!last_owner_plan_ || last_owner_plan_->shape != shape.owner_shape)
        last_owner_plan_ = &plans_.of(*shape.owner_shape);
    numbered.owner = {last_owner_plan_, transaction.temporaries.make(*last_owner_plan_)};
    shape.get_owner(owner.address, numbered.owner.address);
    return true;
}

bool Loader::add_link(std::uint64_t id, const Target& to, const Place& place) {
    if (in_serializer_)
        return links_in_serializer(place);
    if (links_.size() == stop_at_link)
        return fail(Error::NotFound, place, {});
    links_.push_back({{to.plan, to.value}, id, nullptr});
    return true;
}

bool Loader::link() {
    is_linking_ = true;
    for (std::size_t at = 0; at < links_.size(); ++at) {
        if (links_[at].pointer.plan->is(Plan::HasOwners) && !load_skipped_object(at))
            return false;
    }
    for (std::size_t at = 0; at < links_.size(); ++at) {
        if (!check_link(links_[at])) {
            failed_link = at;
            return false;
        }
    }
    return true;
}

/// An object is skipped if it is a deep object, or if the property that owned it is gone. The next
/// owner that refers to it loads it.
bool Loader::load_skipped_object(std::size_t link) {
    const Link waiting = links_[link];
    const Numbered* numbered = numbered_.find(waiting.id);
    if (!numbered || numbered->object.plan || numbered->skipped == 0)
        return true;
    const Place objects{nullptr, 0, id_key};
    const Place place = objects.element(static_cast<std::size_t>(waiting.id));
    void* const owner = make_temporary(*waiting.pointer.plan, place);
    if (!owner)
        return false;
    source_->cursor = skipped_[numbered->skipped - 1];
    transaction.begin_deeper_actions();
    if (!load({waiting.pointer.plan, owner, true}, place))
        return false;
    if (waiting.pointer.plan->pointer().owns == Ownership::Unique)
        links_[link].address = owner;
    return true;
}

bool Loader::check_link(Link& link) {
    const Numbered* const found = numbered_.find(link.id);
    if (!found || !found->object.plan)
        return fail(Error::NotFound, {}, {"no object has the $id ", std::to_string(link.id)});
    const detail::PointerShape& shape = link.pointer.plan->pointer();
    const Plan& plan = *found->object.plan;
    Error error = Error::Unsupported;
    if (shape.owns == Ownership::Unique) {
        if (link.address)
            return true;
    } else if (shape.owns == Ownership::Borrowed
                   ? shape.bind != nullptr
                   : found->owner.address && (shape.bind || can_share(shape, *found))) {
        const Plan& declared = plans_.declared_target(*link.pointer.plan);
        if (plan.cpp_id == declared.cpp_id)
            link.address = found->object.address;
        else if (declared.type && plan.shape->kind() == Kind::Struct)
            link.address = Ref(found->object.address, *plan.shape).cast(*declared.type).data();
        if (link.address)
            return true;
        error = Error::WrongType;
    }
    return fail(error, {},
                {"it cannot point to the ", describe(*plan.shape), " with the $id ",
                 std::to_string(link.id)});
}

bool Loader::can_share(const detail::PointerShape& shape, const Numbered& target) {
    return shape.owner_shape && target.owner.address &&
           target.owner.plan->cpp_id == shape.owner_shape->cpp_id;
}

bool Loader::commit() {
    for (const Link& link : links_) {
        const detail::PointerShape& shape = link.pointer.plan->pointer();
        if (shape.owns == Ownership::Unique) {
            move_value(*link.pointer.plan, link.pointer.address, link.address);
            continue;
        }
        const Numbered* const target =
            shape.owns == Ownership::Borrowed ? nullptr : numbered_.find(link.id);
        if (target && can_share(shape, *target))
            shape.share(link.pointer.address, target->owner.address, link.address);
        else
            shape.bind(link.pointer.address, link.address);
    }
    links_.clear();
    return transaction.commit() || not_stored({});
}

} // namespace mirrorc::saving
