// The entry points of a load, and the helpers that all kinds of value share.
#include "../world/world_loader.h"

namespace mirrorc {
namespace saving {

namespace {

/// A short-lived buffer for the saved form of a standard container, which copies it at once. Other
/// saved forms last as long as the load. It is on the heap, since serializers may nest deeply.
class ShortLivedValue {
public:
    MIRRORC_NOINLINE explicit ShortLivedValue(const Target& to) {
        const Plan& saved = *to.plan->element;
        if (to.is_new && to.plan->shape->converted() == saved.shape &&
            saved.shape->can(Shape::DefaultConstructible) &&
            !saved.is(Plan::HasPointers | Plan::HasUnsavedPointers))
            address = value_.push_back(*Value::make(*saved.shape)).ref().data();
    }

    void* address = nullptr;

private:
    Buffer<Value> value_;
};

} // namespace

bool Loader::load(const Target& to, const Place& place) {
    const Plan& plan = *to.plan;
    if (plan.is(Plan::Simple) && load_simple(to))
        return true;
    // These two accept a value of any form.
    if (plan.coding == Coding::Document)
        return load_document(to, place);
    if (plan.coding == Coding::Converted)
        return load_converted(to, place);
    Item item;
    return source_->next(item) ? load_item(item, to, place) : source_failed(place);
}

MIRRORC_INLINE bool Loader::read_simple(const Target& to) {
    if (!entities_ || !to.plan->is(Plan::HasEntities))
        return source_->read_simple(*to.plan, to.value);
    const Mark start = source_->cursor;
    if (source_->read_simple(*to.plan, to.value) && entities_->map_all(*to.plan, to.value))
        return true;
    source_->cursor = start;
    return false;
}

bool Loader::load_simple(const Target& to) {
    const Plan& plan = *to.plan;
    if (in_union_ || nesting_.levels + plan.depth > max_depth || !source_->has_fast_path)
        return false;
    if (to.is_new)
        return read_simple(to);
    const Transaction::Undo* const before = transaction.savepoint();
    if (!plan.is(Plan::HasUnsavedPointers) && transaction.set_aside_simple(plan, to.value) &&
        read_simple(to))
        return true;
    transaction.roll_back(before);
    return false;
}

bool Loader::load_item(Item& item, const Target& to, const Place& place) {
    const Coding coding = to.plan->coding;
    if (coding == Coding::Document || coding == Coding::Converted) {
        source_->cursor = item.start;
        return load(to, place);
    }
    if (item.form == Item::Document)
        return load_from_document(item, to, place);
    switch (coding) {
    case Coding::Pointer:
        return load_pointer(item, to, place);
    case Coding::Optional:
        return load_optional(item, to, place);
    case Coding::Variant:
        return load_variant(item, to, place);
    case Coding::Refused:
        return refused(*to.plan, place);
    default:
        break;
    }
    // The value was optional or owned when it was saved.
    if (item.form == Item::Wrapped)
        return load_wrapped(item, to, place);
    switch (coding) {
    case Coding::Struct:
        return begin_struct(item, to, place) && load_struct(item, to, {}, place);
    case Coding::Vector:
        return load_vector(item, to, place);
    case Coding::Array:
    case Coding::Pair:
        return load_fixed(item, to, place);
    case Coding::Characters:
        return load_characters(item, to, place);
    case Coding::Set:
    case Coding::Map:
        return load_keyed(item, to, place);
    default:
        return load_scalar(item, to, place);
    }
}

/// Loads the contents of an optional or an owner, with or without a wrapper.
bool Loader::load_wrapped(Item& item, const Target& to, const Place& place) {
    if (++nesting_.wrappers > max_depth)
        return too_deep(place);
    const bool is_loaded = item.form == Item::Wrapped ? load(to, place) && close(item, place)
                                                      : load_item(item, to, place);
    --nesting_.wrappers;
    return is_loaded;
}

/// The value was a `Node` when it was saved.
MIRRORC_NOINLINE bool Loader::load_from_document(const Item& item, const Target& to,
                                                 const Place& place) {
    NodeSource inner(*static_cast<const Node*>(item.container));
    const Scoped<Source*> outer(source_, &inner);
    const Scoped inside(in_document_, true);
    return load(to, place);
}

MIRRORC_NOINLINE bool Loader::load_document(const Target& to, const Place& place) {
    if (!make_writable(to, place))
        return false;
    const Report done = read_node(*static_cast<Node*>(to.value), *source_);
    if (done)
        return true;
    fail(done.error, place, {done.reason});
    const bool needs_dot = !report.path.empty() && !done.path.empty() && done.path[0] != '[';
    report.path.append(needs_dot ? "." : "").append(done.path);
    return false;
}

MIRRORC_NOINLINE bool Loader::load_converted(const Target& to, const Place& place) {
    const Plan& saved_plan = *to.plan->element;
    if (++nesting_.wrappers > max_depth)
        return too_deep(place);
    const Mark start = source_->cursor;
    const std::size_t first_deferred = transaction.deferred_count();
    const std::size_t first_created = created_.size();
    const ShortLivedValue brief(to);
    void* const saved = brief.address ? brief.address : make_temporary(saved_plan, place);
    {
        const Scoped inside(in_serializer_, true);
        const Scoped outside_union(in_union_, false);
        if (!saved || !load({&saved_plan, saved, true}, place))
            return false;
    }
    --nesting_.wrappers;
    if (!transaction.run_deferred(first_deferred))
        return not_stored(place);
    const Object whole{&saved_plan, saved};
    PostLoader(plans_, {created_.begin() + first_created, created_.size() - first_created})
        .run({&whole, 1});
    created_.truncate(first_created);
    return convert(start, saved, to, place);
}

MIRRORC_NOINLINE bool Loader::convert(Mark start, void* saved, const Target& to,
                                      const Place& place) {
    const Plan& plan = *to.plan;
    void* const value = to.is_new ? to.value : make_temporary(plan, place, to.value);
    if (!value)
        return false;
    if (!plan.serializer.load(Ref(value, *plan.shape), Ref(saved, *plan.element->shape))) {
        Item given;
        source_->cursor = start;
        source_->next(given);
        return fail(Error::Syntax, place,
                    {"the serializer of ", describe(*plan.shape), " refused ", describe(given)});
    }
    if (to.is_new)
        return true;
    // The trial above has succeeded. A type that cannot be assigned is converted again in place.
    if (detail::is_assignable(*plan.shape))
        transaction.move_later(plan, to.value, value);
    else
        transaction.convert_later(plan, to.value, saved);
    return true;
}

bool Loader::skip(const Place& place) {
    Item item;
    return source_->next(item) ? !item.is_open() || skip_rest(item, place) : source_failed(place);
}

void Loader::note_skipped(const Item& item) {
    Numbered& numbered = numbered_[item.bits];
    if (numbered.skipped == 0) {
        skipped_.push_back(item.start);
        numbered.skipped = skipped_.size();
    }
}

bool Loader::skip_rest(Item& item, const Place& place) {
    const bool has_value = item.form == Item::Wrapped || item.form == Item::Graph;
    if ((item.form == Item::Record || has_value) && item.bits != 0 && !in_document_)
        note_skipped(item);
    std::size_t& depth = item.form <= Item::Record ? nesting_.levels : nesting_.wrappers;
    if (++depth > max_depth)
        return too_deep(place);
    if (has_value && !skip(place))
        return false;
    while (source_->advance(item)) {
        const bool is_list = item.form == Item::List;
        if (!skip(is_list ? place.element(item.parts_read - 1)
                          : place.member(source_->lasting_key())))
            return false;
    }
    --depth;
    return !source_->has_failed() || source_failed(place);
}

bool Loader::close(Item& item, const Place& place) {
    while (source_->advance(item)) {
        if (!skip_unmatched(place))
            return false;
    }
    return !source_->has_failed() || source_failed(place);
}

MIRRORC_NOINLINE bool Loader::skip_unmatched(const Place& place) {
    note_unmatched(source_->key, place);
    return skip(place.member(source_->lasting_key()));
}

MIRRORC_NOINLINE void Loader::note_unmatched(std::string_view key, const Place& place) {
    if (reported_bytes_ >= 4 * report_limit)
        return;
    // Once the list is long, each key is added only once.
    if (unmatched_keys_[stable_id(key)].count++ != 0 && reported_bytes_ >= report_limit)
        return;
    report.unmatched.push_back(place.member(key).text());
    reported_bytes_ += sizeof(std::string) + report.unmatched.back().size();
}

bool Loader::make_writable(const Target& to, const Place& place) {
    return to.is_new || transaction.set_aside(*to.plan, to.value) || refused(*to.plan, place);
}

/// Returns a value that lives as long as the load: a copy of `like` if possible, or else a default
/// one.
MIRRORC_NOINLINE void* Loader::make_temporary(const Plan& plan, const Place& place,
                                              const void* like) {
    void* value = like ? transaction.temporaries.make_copy(plan, like) : nullptr;
    value = value ? value : transaction.temporaries.make(plan);
    if (!value)
        fail(Error::Unsupported, place, {describe(*plan.shape), " has no default constructor"});
    return value;
}

MIRRORC_NOINLINE bool Loader::source_failed(const Place& place) {
    return fail(source_->problem, place, {source_->explanation});
}

MIRRORC_NOINLINE bool Loader::unexpected(const char* wanted, const Item& found,
                                         const Place& place) {
    return fail(Error::WrongType, place, {"expected ", wanted, ", found ", describe(found)});
}

MIRRORC_NOINLINE bool Loader::refused(const Plan& plan, const Place& place) {
    if (plan.coding != Coding::Refused)
        return fail(Error::Unsupported, place,
                    {"this ", describe(*plan.shape), " cannot be assigned"});
    return plan.defect.empty() ? opaque(place) : fail(Error::Unsupported, place, {plan.defect});
}

Span<void*> Loader::created_for_post_load() const {
    return {created_.begin(), created_has_post_load_ ? created_.size() : 0};
}

void Loader::post_load(Span<Object> values, Span<Object> sealed) {
    PostLoader(plans_, created_for_post_load()).run(values, sealed);
}

MIRRORC_NOINLINE void prefer_syntax_error(Report& report, Source& source, Mark start,
                                          Plans& plans) {
    if (source.has_failed())
        return;
    source.cursor = start;
    if (Loader again(plans, source); !again.skip({}))
        report = std::move(again.report);
}

namespace {

/// References store no path, so this repeats a failed load up to the reference that failed.
MIRRORC_NOINLINE std::string path_of_link(Source& source, Mark start, Object root, Plans& plans,
                                          std::size_t link) {
    source.cursor = start;
    Loader again(plans, source);
    again.stop_at_link = link;
    if (again.load_root(root))
        again.link();
    return std::move(again.report.path);
}

} // namespace

Report load_from(Source& source, Ref object, Plans& plans) {
    if (!object || object.is_const())
        return {object ? Error::Constant : Error::Empty};
    if (World* const world = world_in(object))
        return load_world(source, *world, plans);
    if (detail::has(object.shape(), Shape::PackedBit)) {
        bool bit = false;
        Report loaded = load_from(source, bit, plans);
        static_cast<void>(loaded && object.set(bit));
        return loaded;
    }
    const Ref whole = object.real();
    const Object root{&plans.of(whole.shape()), whole.data()};
    const Mark start = source.cursor;
    Report report;
    std::size_t failed_link = SIZE_MAX;
    {
        Loader loader(plans, source);
        if (loader.load_root(root) && loader.link()) {
            if (loader.commit())
                loader.post_load({&root, 1});
            return std::move(loader.report);
        }
        report = std::move(loader.report);
        failed_link = loader.failed_link;
    }
    if (failed_link == SIZE_MAX)
        prefer_syntax_error(report, source, start, plans);
    else if (!source.has_failed())
        report.path = path_of_link(source, start, root, plans, failed_link);
    return report;
}

} // namespace saving

Report load(Ref object, const Node& data, const Options& options) {
    const saving::BorrowedPlans plans(options, object);
    saving::NodeSource source(data);
    return saving::load_from(source, object, *plans);
}

} // namespace mirrorc
