// Loads the properties of a struct.
#include "../loader.h"
#include "../saver.h"
#include "../values.h"

namespace mirrorc::saving {

/// Handles the label of a struct that is stored by value.
bool Loader::begin_struct(const Item& item, const Target& to, const Place& place) {
    if (item.form != Item::Record)
        return true;
    if (!item.text.empty() && item.text != to.plan->type->name)
        note_unmatched(type_key, place);
    return item.bits == 0 || will_move_ || register_id(item.bits, {to.plan, to.value}, {}, place);
}

bool Loader::is_key_of(const Field& field, const Given& given) const {
    return given.state == Given::Nothing && detail::same_name(field.key, source_->key);
}

/// The caller has handled the label of `item`. `owner` has a plan unless the struct is stored by
/// value.
bool Loader::load_struct(Item& item, const Target& to, Object owner, const Place& place) {
    if (item.form != Item::Record)
        return not_a_record(item, *to.plan, place);
    if (++nesting_.levels > max_depth)
        return too_deep(place);
    const Buffer<Field>& fields = to.plan->fields;
    const std::size_t first = given_.size();
    given_.extend(first + fields.size());
    for (std::size_t next = 0; source_->advance(item);) {
        if (next < fields.size() && is_key_of(fields[next], given_[first + next])) {
            given_[first + next].state = Given::ByCurrentName;
        } else if (const Field* found = match_key(item, to, owner, first, place)) {
            next = static_cast<std::size_t>(found - fields.begin());
        } else if (report) {
            continue;
        } else {
            return false;
        }
        const Field& field = fields[next];
        const bool needs_care = field.writes_indirectly || field.is_constant || field.overlaps;
        const Place inner = place.member(field.key);
        if (!(needs_care ? load_special_field(field, to, first + next, inner)
                         : load(to.part(*field.plan, field.value_in(to.value)), inner)))
            return false;
        ++next;
    }
    if (source_->has_failed())
        return source_failed(place);
    if (!to.is_new || to.plan->is(Plan::HasSetters))
        end_struct(to, first);
    if (!in_union_ && !union_bytes_.empty())
        union_bytes_.clear();
    given_.truncate(first);
    --nesting_.levels;
    return true;
}

MIRRORC_NOINLINE bool Loader::not_a_record(const Item& item, const Plan& plan, const Place& place) {
    return unexpected(join({"a record of ", plan.type->name}).c_str(), item, place);
}

/// Returns the field for the current key. It returns null after an error, and if it has consumed
/// the value.
MIRRORC_NOINLINE const Field* Loader::match_key(Item& record, const Target& to, Object owner,
                                                std::size_t first, const Place& place) {
    if (source_->key == id_key || (source_->key == type_key && owner.plan)) {
        load_late_label(to, owner, place);
        return nullptr;
    }
    const Field* field = to.plan->find(source_->key);
    if (!field) {
        skip_unmatched(place);
        return nullptr;
    }
    const std::size_t slot = first + static_cast<std::size_t>(field - to.plan->fields.begin());
    const Given::State state = given_[slot].state;
    const bool is_current_name = field->key == source_->key;
    if (state == (is_current_name ? Given::ByCurrentName : Given::ByFormerName)) {
        fail(Error::Ambiguous, place.member(source_->key), {field->name, " is given twice"});
        return nullptr;
    }
    if (is_current_name) {
        given_[slot].state = Given::ByCurrentName;
        return field;
    }
    return match_former_name(record, slot, *field, place) ? field : nullptr;
}

/// The current name wins over a former one, whichever comes first in the data.
MIRRORC_NOINLINE bool Loader::match_former_name(const Item& record, std::size_t slot,
                                                const Field& field, const Place& place) {
    const std::string former(source_->key);
    if (given_[slot].state == Given::Nothing) {
        const Mark value = source_->cursor;
        const bool follows = skip(place.member(former)) && find_later_key(record, field.key, place);
        source_->cursor = value;
        given_[slot].state = follows ? Given::AwaitsCurrentName : Given::ByFormerName;
        if (!follows)
            return static_cast<bool>(report);
    }
    note_unmatched(former, place);
    skip(place.member(former));
    return false;
}

/// Moves to the value of that key. The caller restores the cursor afterwards.
bool Loader::find_later_key(Item record, std::string_view wanted, const Place& place) {
    while (source_->advance(record)) {
        if (source_->key == wanted)
            return true;
        if (!skip(place.member(source_->lasting_key())))
            return false;
    }
    return source_->has_failed() && source_failed(place);
}

/// A save puts labels first, but a person or a tool may not.
MIRRORC_NOINLINE bool Loader::load_late_label(const Target& to, Object owner, const Place& place) {
    const bool is_id = source_->key == id_key;
    Item given;
    if (!source_->next(given))
        return source_failed(place);
    if (given.form != (is_id ? Item::Natural : Item::Text))
        return unexpected(is_id ? "a number as $id" : "a name as $type", given, place);
    if (!is_id)
        return check_type(given.text, *to.plan, place);
    return (!owner.plan && will_move_) ||
           register_id(given.bits, {to.plan, to.value}, owner, place);
}

MIRRORC_NOINLINE bool Loader::load_special_field(const Field& field, const Target& owner,
                                                 std::size_t slot, const Place& place) {
    if (field.is_constant)
        return compare_constant(field, owner.value, place);
    // A value for a setter starts as a copy, so that what the data lacks is kept.
    const bool is_aside = field.writes_indirectly;
    void* const value =
        is_aside ? copy_current_value(field, owner, place) : field.value_in(owner.value);
    const bool was_in_union = std::exchange(in_union_, !is_aside);
    const bool would_move = std::exchange(will_move_, will_move_ || is_aside);
    if (!value || !load({field.plan, value, owner.is_new}, place))
        return false;
    in_union_ = was_in_union;
    will_move_ = would_move;
    if (!is_aside)
        return true;
    // Once the setter has the value, nothing may change it in place, so `PostLoad` runs first.
    transaction.post_load_later(*field.plan, value);
    given_[slot].value = value;
    return check_bit_field(field, value, place);
}

MIRRORC_NOINLINE bool Loader::compare_constant(const Field& field, const void* object,
                                               const Place& place) {
    const Mark start = source_->cursor;
    if (!skip(place))
        return false;
    source_->cursor = start;
    Node given;
    if (const Report done = read_node(given, *source_); !done)
        return fail(done.error, place, {done.reason});
    const bool is_same = field.read(object, [&](const void* value) {
        Node present;
        return save_part(plans_, {field.plan, offset_by(value, 0)}, present) && present == given;
    });
    if (!is_same && reported_bytes_ < 4 * report_limit) {
        report.unwritable.push_back(place.text());
        reported_bytes_ += sizeof(std::string) + report.unwritable.back().size();
    }
    return true;
}

MIRRORC_NOINLINE void* Loader::copy_current_value(const Field& field, const Target& owner,
                                                  const Place& place) {
    const Plan& plan = *field.plan;
    if (!owner.is_new && field.has_address && plan.is(Plan::HasOwners | Plan::HasStructs))
        transaction.will_replace(plan, field.value_in(owner.value));
    const bool is_replaced_whole = plan.coding <= Coding::Enum || plan.coding == Coding::Vector ||
                                   plan.coding == Coding::Pointer;
    if (is_replaced_whole && plan.shape->can(Shape::DefaultConstructible))
        return make_temporary(plan, place);
    void* value = nullptr;
    field.read(owner.value,
               [&](const void* present) { return value = make_temporary(plan, place, present); });
    return value;
}

MIRRORC_NOINLINE bool Loader::check_bit_field(const Field& field, const void* value,
                                              const Place& place) {
    const std::uint32_t width = field.property->bits;
    const Kind kind = field.plan->number;
    if (width == 0 || width >= 64 || !is_integer(kind))
        return true;
    Item given;
    given.bits = read_integer(value, kind);
    given.form = is_negative(given.bits, kind) ? Item::Negative : Item::Natural;
    return fits_in(given.bits, given.form == Item::Negative, width, is_signed(kind)) ||
           does_not_fit(given, join({std::to_string(width), " bits"}), place);
}

MIRRORC_NOINLINE void Loader::end_struct(const Target& to, std::size_t first) {
    const Plan& plan = *to.plan;
    assignments_.clear();
    bool follows_setter = false;
    bool waits = false;
    for (const Field& field : plan.fields) {
        const Given given = given_[first++];
        const bool is_loaded = given.state >= Given::ByFormerName && !field.is_constant;
        if (!is_loaded && !to.is_new && field.has_address)
            transaction.keep(*field.plan, field.value_in(to.value));
        // A member must be copied to be restored, which is too costly for a container before the
        // first setter.
        const bool is_guarded = field.property && !field.overlaps &&
                                (follows_setter || field.plan->coding <= Coding::Characters ||
                                 field.plan->is(Plan::Flat));
        if (given.value || (is_loaded && is_guarded))
            assignments_.push_back({&field, given.value});
        follows_setter = follows_setter || (given.value && field.has_setter);
        waits = waits || given.value;
    }
    if (waits)
        transaction.set_later(to.value, {assignments_.begin(), assignments_.size()});
    for (const Field& field : plan.unsaved) {
        if (!to.is_new && field.has_address)
            transaction.keep(*field.plan, field.value_in(to.value));
    }
}

} // namespace mirrorc::saving
