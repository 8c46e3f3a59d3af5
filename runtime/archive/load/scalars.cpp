// Loads numbers, enums and strings.
#include "../loader.h"
#include "../world/entities.h"

namespace mirrorc::saving {

namespace {

bool is_whole_number(const Item& item) {
    return item.form == Item::Natural || item.form == Item::Negative;
}

bool is_real_number(const Item& item) {
    return item.form == Item::Single || item.form == Item::Double;
}

double as_double(const Item& item) {
    switch (item.form) {
    case Item::Natural:
        return static_cast<double>(item.bits);
    case Item::Negative:
        return static_cast<double>(static_cast<std::int64_t>(item.bits));
    case Item::Single:
        return read_as<float>(&item.bits);
    default:
        return read_as<double>(&item.bits);
    }
}

template <class Float>
bool store(void* value, std::optional<Float> number) {
    if (number)
        write_as(value, *number);
    return number.has_value();
}

} // namespace

MIRRORC_NOINLINE bool Loader::load_scalar(const Item& item, const Target& to, const Place& place) {
    return make_writable(to, place) && store_scalar(item, *to.plan, to.value, place) &&
           (!in_union_ || agree_with_union(to.value, to.plan->size, place));
}

bool Loader::store_scalar(const Item& item, const Plan& plan, void* value, const Place& place) {
    if (plan.coding == Coding::String) {
        if (item.form != Item::Text)
            return unexpected("a string", item, place);
        if (plan.shape->can(Shape::View))
            return fail(Error::Unsupported, place, {"a view cannot own the text"});
        return assign_string(plan, value, item.text) || does_not_fit(item, "this string", place);
    }
    if (is_floating(plan.number))
        return store_floating(item, plan.number, value, place);
    if (entities_ && is_entity(plan))
        return store_entity(item, plan, value, place);
    if (plan.coding == Coding::Enum && item.form == Item::Text) {
        const Result<std::int64_t> named = plan.type->enum_from_text(item.text);
        if (!named)
            return fail(named.error(), place,
                        {describe(item), " is not a value of ", plan.type->name});
        std::memcpy(value, &*named, plan.size);
        return true;
    }
    if (plan.number != Kind::Boolean) {
        const bool is_mask = plan.coding == Coding::Enum && plan.type->is(Type::BitMask);
        const Kind kind = kind_of_unnamed(plan.number, is_mask && item.form == Item::Natural);
        return store_integer(item, kind, value, place);
    }
    if (item.form == Item::Boolean)
        return write_integer(value, Kind::Boolean, item.bits, false);
    // Another member of its union may have left any byte in a `bool`.
    return in_union_ ? store_integer(item, Kind::U8, value, place)
                     : unexpected("true or false", item, place);
}

bool Loader::store_entity(const Item& item, const Plan& plan, void* value, const Place& place) {
    if (item.form == Item::Null)
        return write_integer(value, plan.number, entities_->null_of(plan), false);
    if (!store_integer(item, plan.number, value, place))
        return false;
    const Result<Entity> mapped = entities_->map(plan, value);
    return mapped ? write_integer(value, plan.number, *mapped, false)
                  : fail_to_map(*this, mapped.error(), item.bits, place);
}

bool Loader::store_integer(const Item& item, Kind kind, void* value, const Place& place) {
    bool fits = false;
    if (is_whole_number(item)) {
        fits = write_integer(value, kind, item.bits, item.form == Item::Negative);
    } else if (is_real_number(item)) {
        // From 2^53 on, a parser may have rounded the digits.
        const double real = as_double(item);
        const bool is_small = real > -0x1p53 && real < 0x1p53;
        const std::int64_t whole = is_small ? static_cast<std::int64_t>(real) : 0;
        fits = is_small && static_cast<double>(whole) == real &&
               write_integer(value, kind, static_cast<std::uint64_t>(whole), whole < 0);
    } else {
        return unexpected("an integer", item, place);
    }
    return fits || does_not_fit(item, to_string(kind), place);
}

bool Loader::store_floating(const Item& item, Kind kind, void* value, const Place& place) {
    const bool is_single = kind == Kind::F32;
    if (item.form == Item::Text) {
        return (is_single ? store(value, non_finite_float(item.text))
                          : store(value, non_finite_double(item.text))) ||
               unexpected("a number", item, place);
    }
    if (!is_whole_number(item) && !is_real_number(item))
        return unexpected("a number", item, place);
    // This copies the bits, since a game may have set the processor to flush denormals to zero.
    if (item.form == (is_single ? Item::Single : Item::Double)) {
        std::memcpy(value, &item.bits, size_of(kind));
        return true;
    }
    const double wide = as_double(item);
    return (is_single ? store(value, narrowed(wide)) : store<double>(value, wide)) ||
           does_not_fit(item, "f32", place);
}

MIRRORC_NOINLINE bool Loader::load_characters(Item& item, const Target& to, const Place& place) {
    const Plan& plan = *to.plan;
    if (!make_writable(to, place))
        return false;
    if (item.form == Item::Text) {
        if (item.text.size() >= plan.length) {
            const std::string room =
                join({std::to_string(plan.length), " characters with its NUL"});
            return does_not_fit(item, room, place);
        }
        assign_characters(plan, to.value, item.text);
        return !in_union_ || agree_with_union(to.value, plan.length, place);
    }
    if (item.form != Item::List)
        return unexpected("a list", item, place);
    const std::size_t count = source_->length(item);
    if (count > plan.length)
        return wrong_length(count, plan.length, place);
    for (std::size_t at = 0; at < count; ++at) {
        Item byte;
        if (!step_to_element(item, place))
            return false;
        if (!source_->next(byte))
            return source_failed(place.element(at));
        // Whether `char` is signed depends on the compiler that saved it.
        const Kind kind = byte.form == Item::Natural ? Kind::U8 : Kind::I8;
        if (!store_integer(byte, kind, offset_by(to.value, at), place.element(at)))
            return false;
    }
    return end_list(item, place) && (!in_union_ || agree_with_union(to.value, count, place));
}

bool Loader::agree_with_union(const void* value, std::size_t size, const Place& place) {
    for (const char& byte : std::string_view(static_cast<const char*>(value), size)) {
        if (const char* said = union_bytes_.find(&byte); said && *said != byte) {
            return fail(Error::Ambiguous, place,
                        {"another member of its union has a different value; remove one of them"});
        }
        union_bytes_[&byte] = byte;
    }
    return true;
}

MIRRORC_NOINLINE bool Loader::does_not_fit(const Item& item, std::string_view what,
                                           const Place& place) {
    return fail(Error::OutOfRange, place, {describe(item), " does not fit ", what});
}

} // namespace mirrorc::saving
