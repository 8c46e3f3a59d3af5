// Saves owned objects, references to them, and references to the resolver's objects.
#include "../saver.h"

namespace mirrorc::saving {

bool Saver::pointer(const Plan& plan, const void* from, const Place& place) {
    const Object target = plans_.target_of(plan, from);
    if (!target.address)
        return empty_pointer(plan, from, place);
    if (is_preview())
        return preview_pointer(plan, from, target, place);
    if (plan.is(Plan::HasObservers))
        return observer(plan, from, target, place);
    Label label;
    if (!enter(plan, from, target, label, place))
        return static_cast<bool>(report);

    const Scoped outer(enclosing_, enclosing_);
    enclosing_.will_move = enclosing_.in_serializer;
    enclosing_.is_checked = false;
    if (plan.pointer().owns == Ownership::Shared)
        enclosing_.is_temporary = false;
    return object(target, label, false, place);
}

/// Saves a null pointer, or a handle that does not expose its target.
MIRRORC_NOINLINE bool Saver::empty_pointer(const Plan& plan, const void* from, const Place& place) {
    if (!plan.pointer().get) {
        const Result<Value> empty = Value::make(*plan.shape);
        if (!empty || !equal(Ref(from, *plan.shape), *empty))
            return write_name(plan, from) || unnamed(place);
    }
    sink_->null();
    return true;
}

/// Writes something that sorts keys in the same way in each pass, and records nothing about the
/// target.
MIRRORC_NOINLINE bool Saver::preview_pointer(const Plan& plan, const void* from, Object target,
                                             const Place& place) {
    const bool is_unique = plan.pointer().owns == Ownership::Unique;
    const TrackedObject* known = is_unique ? nullptr : find_whole(target);
    const bool has_rank =
        known && (enclosing_.previews_ids || (known->is_shared && known->visited == pass_));
    if (has_rank && enclosing_.preview_depth == 1) {
        sink_->link(known->rank);
        return true;
    }
    if (!is_unique && write_name(plan, from))
        return true;
    if (enclosing_.preview_depth > 2 || target.plan->coding == Coding::Refused) {
        sink_->null();
        return true;
    }
    const Scoped<std::uint8_t> deeper(enclosing_.preview_depth, enclosing_.preview_depth + 1);
    return object(target, {target.plan->type ? target.plan->type->name : ""}, false, place);
}

MIRRORC_NOINLINE bool Saver::observer(const Plan& plan, const void* from, Object target,
                                      const Place& place) {
    if (enclosing_.in_serializer)
        return write_name(plan, from) || refuse_link(place);
    if (pass_ != Pass::Write) {
        if (pass_ != Pass::Locate)
            tracked_[{target.address, target.plan}].is_wanted = true;
        sink_->link(tracked_.entries.size());
        return fits(1, place);
    }

    // A link is preferred, since the resolver's name would bind to the object that the load is
    // about to replace.
    const detail::PointerShape& shape = plan.pointer();
    const TrackedObject* known = find_whole(target);
    if (!known || (shape.owns == Ownership::Weak && !known->is_shared))
        return write_name(plan, from) || unnamed(place);
    if (options_.must_load && !shape.bind && !shape.share)
        return fail(Error::Unsupported, place, {"a load could not point this handle anywhere"});
    const Ref whole(known->key.address, *known->key.plan->shape);
    if (whole.shape().cpp_id != shape.target_shape->cpp_id && options_.must_load &&
        (!shape.target_shape->type() || !whole.cast(*shape.target_shape->type()))) {
        return fail(Error::Ambiguous, place,
                    {"it points to a base that ", describe(whole.shape()), " has more than once"});
    }
    return write_link(*known, place);
}

bool Saver::write_name(const Plan& plan, const void* from) {
    if (!options_.resolver)
        return false;
    const std::optional<std::string> name = options_.resolver->name(Ref(from, *plan.shape));
    if (name)
        sink_->name(*name);
    return name.has_value();
}

MIRRORC_NOINLINE bool Saver::enter(const Plan& plan, const void* from, Object target, Label& label,
                                   const Place& place) {
    const bool is_shared = plan.pointer().owns == Ownership::Shared;
    if (is_shared && write_name(plan, from))
        return false;
    const bool is_deep = pass_ != Pass::Survey &&
                         nesting_.levels + nesting_.wrappers >= deep_limit_ &&
                         !enclosing_.in_serializer && (is_shared || !enclosing_.is_temporary);
    if (is_shared || is_deep) {
        TrackedObject& known = tracked_[{target.address, target.plan}];
        const bool is_repeated = known.visited == pass_;
        known.is_wanted = known.is_wanted || is_repeated || is_deep;
        if (is_repeated) {
            write_link(known, place);
            return false;
        }
        known.is_shared = is_shared;
        if (is_shared && enclosing_.is_temporary) {
            if (Result<Value> owner = Value::copy(Ref(from, *plan.shape)))
                kept_alive_.push_back(std::move(*owner));
        }
    }
    if (!check_owner(plan, target, place))
        return false;

    const Type* type = target.plan->type;
    label.type = type && type->is(Type::Polymorphic) ? type->name : "";
    label.id = is_shared || is_deep || sought_bits_ != 0 || pass_ == Pass::Write
                   ? locate(target, false)
                   : 0;
    if (label.id != 0 && enclosing_.in_serializer)
        return refuse_link(place);
    if (!is_deep)
        return true;
    deep_.push_back({target, label});
    write_link(*tracked_.find({target.address, target.plan}), place);
    return false;
}

bool Saver::object(Object target, Label label, bool is_root, const Place& place) {
    const std::size_t wrappers = target.plan->coding == Coding::Struct || is_root ? 0 : 1;
    nesting_.wrappers += wrappers;
    if (!fits(0, place))
        return false;
    sink_->begin_object(*target.plan, label, is_root);
    if (!value(*target.plan, target.address, place, true))
        return false;
    sink_->end_contents();
    nesting_.wrappers -= wrappers;
    return true;
}

bool Saver::write_link(const TrackedObject& known, const Place& place) {
    if (enclosing_.in_serializer)
        return refuse_link(place);
    // It has no `$id` if its only other owner is in a serializer, or if a getter returns a new
    // object each time.
    if (pass_ == Pass::Write && known.rank == 0)
        return refuse_link(place);
    sink_->link(known.rank);
    return fits(1, place);
}

MIRRORC_NOINLINE bool Saver::unnamed(const Place& place) {
    return fail(
        Error::NotFound, place,
        {"its target has no owning pointer in the saved value, lies in no member or element "
         "that a load fills in place, and no resolver names it; supply one, or mark it "
         "NoSerialize"});
}

} // namespace mirrorc::saving
