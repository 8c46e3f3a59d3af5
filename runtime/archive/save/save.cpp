// Walks structs, lists and optionals for a save.
#include "../saver.h"
#include "../values.h"

namespace mirrorc {
namespace saving {

Saver::Saver(Plans& plans, Ref root) : plans_(plans), options_(plans.options()) {
    if (!root) {
        report.error = Error::Empty;
        return;
    }
    if (const World* world = world_in(root)) {
        start_with(*world);
        return;
    }
    const Ref whole = root.real();
    root_ = {&plans.of(whole.shape()), whole.data()};
    root_is_typed_ = whole.shape().cpp_id != root.shape().cpp_id;
    if (detail::has(root.shape(), Shape::PackedBit)) {
        Value& bit = kept_alive_.push_back(*Value::make(shape_of<bool>(), root));
        root_.address = bit.ref().data();
    }
}

bool Saver::prepare(SizeEstimator* estimator) {
    if (!report || !check_root())
        return false;
    estimator_ = estimator && estimator->may_guess ? estimator : nullptr;
    if (root_.plan->is(Plan::HasPointers)) {
        SizeEstimator nothing;
        nothing.may_guess = false;
        return survey(estimator ? *estimator : nothing);
    }
    // Errors are left to the pass that writes, which finds them in the right order.
    if (estimator && !walk(Pass::Measure, *estimator))
        report = {};
    return true;
}

bool Saver::write(Sink& sink) {
    sink.inner_targets.append(inner_targets_);
    return walk(Pass::Write, sink);
}

bool Saver::walk(Pass pass, Sink& sink) {
    pass_ = pass;
    sink_ = &sink;
    nesting_ = {deep_limit_ == SIZE_MAX ? 0u : 1u};
    deep_.clear();
    last_rank_ = 0;

    sink.begin_graph(deep_count_);
    const Label label{root_is_typed_ ? root_.plan->type->name : "", locate(root_, false)};
    const bool is_bare = root_is_part_ && label.empty();
    if (!(world_    ? whole_world()
          : is_bare ? value(*root_.plan, root_.address, {}, true)
                    : object(root_, label, true, {})))
        return false;

    if (deep_count_ != 0)
        sink.begin_deep_objects(deep_count_);
    const Place list{nullptr, 0, objects_key};
    nesting_ = {2};
    for (std::size_t at = 0; at < deep_.size(); ++at) {
        const Deep next = deep_[at];
        if (!object(next.object, next.label, false, list.element(at)))
            return false;
    }
    if (pass == Pass::Write && deep_.size() != deep_count_)
        return fail(Error::Unsupported, {}, {"it changed while it was being saved"});
    if (deep_count_ != 0)
        sink.end_deep_objects();
    return sink.failure || sink_failed({});
}

bool Saver::value(const Plan& plan, const void* from, const Place& place, bool is_owned) {
    if (takes_fast_path(plan) && (!plan.is(Plan::HasEntities) || keeps_entities(plan, from)) &&
        sink_->simple(plan, from))
        return true;

    bool is_saved = false;
    switch (plan.coding) {
    case Coding::Struct:
        is_saved = fields(plan, from, is_owned, place);
        break;
    case Coding::Pointer:
        is_saved = pointer(plan, from, place);
        break;
    case Coding::Vector:
    case Coding::Array:
    case Coding::Pair:
        is_saved = elements(plan, from, place);
        break;
    case Coding::Set:
    case Coding::Map:
        is_saved = entries(plan, from, place);
        break;
    case Coding::Optional:
        is_saved = optional(plan, from, place);
        break;
    case Coding::Variant:
        is_saved = variant(plan, from, place);
        break;
    case Coding::Converted:
        is_saved = converted(plan, from, place);
        break;
    default:
        is_saved = leaf(plan, from, place);
    }
    return is_saved && (sink_->failure || sink_failed(place));
}

MIRRORC_NOINLINE bool Saver::leaf(const Plan& plan, const void* from, const Place& place) {
    if (plan.coding == Coding::Refused)
        return plan.defect.empty() ? opaque(place) : fail(Error::Unsupported, place, {plan.defect});
    if (maps_entities_in(plan))
        return entity(plan, from, place);
    if (plan.coding == Coding::Document) {
        sink_->document(*static_cast<const Node*>(from));
    } else if (plan.coding == Coding::Characters) {
        const std::string_view all(static_cast<const char*>(from), plan.length);
        const std::string_view text = view_characters(plan, from);
        // In a union, the bytes after the text belong to the other members.
        const bool has_more =
            enclosing_.in_union && all.find_first_not_of('\0', text.size()) != all.npos;
        if ((has_more || text.size() == all.size()) && !fits(1, place))
            return false;
        sink_->characters(plan, has_more ? all : text);
    } else {
        sink_->scalar(plan, from);
    }
    return true;
}

bool Saver::fields(const Plan& plan, const void* from, bool is_owned, const Place& place) {
    if (!fits(1, place))
        return false;
    const Scoped checked(enclosing_.is_checked, enclosing_.is_checked);
    if ((plan.is(Plan::HasConstants) || plan.hides_data) && !check_struct(plan, from, place))
        return false;
    const bool may_be_sought = !is_owned && (plan.struct_bits & sought_bits_) != 0 &&
                               !enclosing_.will_move && !is_preview();
    sink_->begin_struct(plan, may_be_sought ? locate({&plan, offset_by(from, 0)}, true) : 0);
    ++nesting_.levels;
    for (const Field& field : plan.fields) {
        sink_->field(field);
        if (!sink_->failure)
            return sink_failed(place);
        const Place inner = place.member(field.key);
        const bool needs_care = field.writes_indirectly || field.overlaps || field.is_constant;
        if (!(needs_care ? special_field(plan, field, from, inner)
                         : value(*field.plan, field.value_in(from), inner)))
            return false;
    }
    --nesting_.levels;
    sink_->end_struct();
    return true;
}

MIRRORC_NOINLINE bool Saver::special_field(const Plan& plan, const Field& field, const void* from,
                                           const Place& place) {
    // A getter is called only in the passes that need its value.
    const bool is_needed =
        pass_ == Pass::Write || is_preview() || field.plan->is(Plan::HasPointers);
    if (field.reads_indirectly && !is_needed)
        return true;
    const Scoped outer(enclosing_, enclosing_);
    enclosing_.in_union = enclosing_.in_union || field.overlaps;
    enclosing_.will_move = enclosing_.will_move || field.writes_indirectly || field.is_constant;
    if (!field.reads_indirectly)
        return value(*field.plan, field.value_in(from), place);
    // If a getter only returns a reference to a member, the member is saved after the getter has
    // returned, since its stack frames are large.
    const void* lasting = nullptr;
    const auto save_or_note = [&](const void* given) {
        if (is_within(given, from, plan.size)) {
            lasting = given;
            return true;
        }
        enclosing_.is_temporary = true;
        return value(*field.plan, given, place);
    };
    return field.read(from, save_or_note) && (!lasting || value(*field.plan, lasting, place));
}

bool Saver::elements(const Plan& plan, const void* from, const Place& place) {
    // Deep inside a key, the contents of a list are not worth saving just to sort by them.
    const std::size_t count = enclosing_.preview_depth > 1 ? 0 : plan.count(from);
    if (!fits(1, place) || (count != 0 && !plan.can_be_filled && !cannot_be_filled(plan, place)))
        return false;
    const Scoped checked(enclosing_.is_checked,
                         enclosing_.is_checked && plan.coding != Coding::Vector);
    sink_->begin_list(plan, count);
    ++nesting_.levels;
    if (count != 0 && plan.is_contiguous) {
        const char* next = static_cast<const char*>(plan.at(from, 0));
        for (Place inner = place.element(0); inner.index < count; ++inner.index) {
            if (!value(*plan.element, next + inner.index * plan.element->size, inner))
                return false;
        }
    } else if (count != 0 && !scattered_elements(plan, from, place)) {
        return false;
    }
    --nesting_.levels;
    sink_->end_list();
    return true;
}

MIRRORC_NOINLINE bool Saver::scattered_elements(const Plan& plan, const void* from,
                                                const Place& place) {
    Place inner = place.element(0);
    const auto save = [&](const Plan& part, const void* element) {
        const bool is_saved = value(part, element, inner);
        ++inner.index;
        return is_saved;
    };
    return each_element(plan, from,
                        [&](void* element) { return save(plan.part(inner.index), element); });
}

bool Saver::optional(const Plan& plan, const void* from, const Place& place) {
    const void* contents = plan.at(from, 0);
    if (!contents) {
        sink_->null();
        return true;
    }
    ++nesting_.wrappers;
    if (!fits(0, place) || (!plan.can_be_filled && !cannot_be_filled(plan, place)))
        return false;
    const Scoped checked(enclosing_.is_checked, false);
    sink_->begin_contents();
    if (!value(*plan.element, contents, place))
        return false;
    sink_->end_contents();
    --nesting_.wrappers;
    return true;
}

MIRRORC_NOINLINE bool Saver::variant(const Plan& plan, const void* from, const Place& place) {
    const Object held = active_alternative(plan, from);
    if (!held.address)
        return fail(Error::Empty, place, {"an exception has left the variant without a value"});
    if (!held.plan) {
        sink_->null();
        return true;
    }
    if (must_check() && held.plan->has_ambiguous_label) {
        return fail(Error::Ambiguous, place,
                    {"several alternatives are saved as ", held.plan->label,
                     ", and a load could not tell them apart; put one in a reflected struct"});
    }
    const Plan& inner = *held.plan->element;
    if (must_check() && inner.coding != Coding::Refused &&
        !inner.shape->can(Shape::DefaultConstructible)) {
        return fail(
            Error::Unsupported, place,
            {"a load could not make ", held.plan->label, ": that takes a default constructor"});
    }
    if (!fits(1, place))
        return false;
    const Scoped checked(enclosing_.is_checked, false);
    const Scoped deeper(nesting_.levels, nesting_.levels + 1);
    sink_->begin_object(*held.plan, {held.plan->label}, false);
    if (!value(inner, held.address, place))
        return false;
    sink_->end_contents();
    return true;
}

MIRRORC_NOINLINE bool Saver::converted(const Plan& plan, const void* from, const Place& place) {
    if (pass_ != Pass::Write && !is_preview())
        return true;
    const Scoped outer(enclosing_, enclosing_);
    enclosing_.in_serializer = enclosing_.is_temporary = enclosing_.will_move = true;
    enclosing_.in_union = enclosing_.is_checked = false;
    ++nesting_.wrappers;
    if (!fits(0, place))
        return false;
    Buffer<Value> made;
    const bool is_saved = plan.to_saved ? call_to_saved(plan, from, made, place) &&
                                              value(*plan.element, made.back().ref().data(), place)
                                        : call_serializer(plan, from, place);
    --nesting_.wrappers;
    return is_saved;
}

/// The result goes on the heap, since serializers may nest deeply.
MIRRORC_NOINLINE bool Saver::call_to_saved(const Plan& plan, const void* from, Buffer<Value>& made,
                                           const Place& place) {
    Result<Value> saved = plan.to_saved->invoke(Ref(from, *plan.shape));
    if (!saved)
        return fail(saved.error(), place, {"its serializer cannot be called"});
    made.push_back(std::move(*saved));
    return true;
}

MIRRORC_NOINLINE bool Saver::call_serializer(const Plan& plan, const void* from,
                                             const Place& place) {
    const Result<> saved = plan.serializer.save(Ref(from, *plan.shape), [&](Ref other) {
        return as_result(value(*plan.element, other.data(), place));
    });
    return saved || fail(saved.error(), place, {"its serializer cannot be called"});
}

/// Returns whether `levels` more levels fit within `max_depth`.
bool Saver::fits(std::size_t levels, const Place& place) {
    // The first survey gives up early, since the next one can move deep objects out.
    const bool is_close = pass_ == Pass::Survey && !is_preview() &&
                          nesting_.levels + nesting_.wrappers + levels > max_depth;
    if (is_close) {
        deep_limit_ = max_depth / 4;
        return false;
    }
    return (nesting_.levels + levels <= max_depth && nesting_.wrappers <= max_depth) ||
           too_deep(place);
}

MIRRORC_NOINLINE bool Saver::sink_failed(const Place& place) {
    return fail(sink_->failure.error, place, {sink_->failure.reason});
}

namespace {

Report save_to(Saver& saver, Sink& sink) {
    if (saver.prepare(nullptr))
        saver.write(sink);
    return std::move(saver.report);
}

} // namespace

Report save_part(Plans& plans, Object part, Node& node) {
    Saver saver(plans, part);
    return build_node(node, [&](Sink& sink) { return save_to(saver, sink); });
}

Report save_world(WorldToSave& world, Plans& plans, Node& data) {
    Saver saver(plans, world);
    return build_node(data, [&](Sink& sink) { return save_to(saver, sink); });
}

} // namespace saving

Report save(Ref object, ArchiveWriter& archive, const Options& options) {
    const saving::BorrowedPlans plans(options, object);
    saving::Saver saver(*plans, object);
    saving::CallSink sink(archive);
    return saving::save_to(saver, sink);
}

Report save(Ref object, Node& data, const Options& options) {
    const saving::BorrowedPlans plans(options, object);
    if (const World* world = saving::world_in(object)) {
        saving::WorldToSave saved(*world, saving::EntityMap::Others::Stay);
        const Report gathered = saving::gather(*world, *plans, saved.contents);
        saved.contents.make_canonical(*world, *plans);
        return gathered ? saving::save_world(saved, *plans, data) : gathered;
    }
    saving::Saver saver(*plans, object);
    return saving::build_node(data,
                              [&](saving::Sink& sink) { return saving::save_to(saver, sink); });
}

} // namespace mirrorc
