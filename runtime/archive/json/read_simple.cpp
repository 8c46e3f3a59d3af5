// The fast path of a JSON load. It gives up if anything is unexpected, and the loader then reads
// the same text item by item, to convert it or to say what is wrong.
#include "../vectors.h"
#include "json_source.h"

namespace mirrorc::saving {

namespace {

MIRRORC_NOINLINE const char* read_float(const char* at, const char* end, Coding coding,
                                        void* value) {
    Number number{};
    at = scan_number(at, end, number);
    if (!at)
        return nullptr;
    const double wide = number.form == Item::Double ? read_as<double>(&number.bits)
                        : number.form == Item::Natural
                            ? static_cast<double>(number.bits)
                            : static_cast<double>(static_cast<std::int64_t>(number.bits));
    // The last powers of two of each type need care, since they may round to infinity.
    const std::uint64_t exponent = read_as<std::uint64_t>(&wide) >> 52 & 0x7ff;
    if (exponent >= (coding == Coding::F32 ? 1023 + 127 : 0x7ff)) {
        const std::optional<float> narrow = exponent != 0x7ff ? narrowed(wide) : std::nullopt;
        return narrow ? (write_as(value, *narrow), at) : nullptr;
    }
    coding == Coding::F32 ? write_as(value, static_cast<float>(wide)) : write_as(value, wide);
    return at;
}

MIRRORC_NOINLINE const char* read_whole(const char* at, const char* end, Kind kind, void* value) {
    // Most integers have no sign, and few digits.
    std::uint64_t digits = 0;
    const char* const after = scan_digits<1>(at, end, digits);
    if (after - at - 1 < 19 && after != at && after != end && *after != '.' &&
        (*after | 0x20) != 'e' && (*at != '0') >= (after != at + 1))
        return write_integer(value, kind, digits, false) ? after : nullptr;
    Number number{};
    at = scan_number(at, end, number);
    const bool fits = at && number.form != Item::Double &&
                      write_integer(value, kind, number.bits, number.form == Item::Negative);
    return fits ? at : nullptr;
}

/// Reads a key with its quotes, and the colon after it.
MIRRORC_INLINE const char* read_key(const char* at, const char* end, std::string_view quoted) {
    at = at ? scan_word(skip_space(at, end), end, quoted) : nullptr;
    return at ? scan_char(at, end, ':') : nullptr;
}

/// Reads a field's `json_key`, allowing white space in it.
MIRRORC_NOINLINE const char* read_spaced_key(const char* at, const char* end, const Field& field,
                                             bool is_first) {
    at = is_first ? at : scan_char(at, end, ',');
    return read_key(at, end, {&field.json_key[1], field.json_key_size - 2});
}

} // namespace

MIRRORC_INLINE const char* JsonSource::read_value(const Plan& plan, void* value, const char* at) {
    // A number that follows with no space is the commonest of all.
    if (plan.coding <= Coding::F64 && plan.coding != Coding::Boolean && at != end_ && *at >= '-')
        return plan.coding >= Coding::F32 ? read_float(at, end_, plan.coding, value)
                                          : read_whole(at, end_, plan.number, value);
    if (plan.coding == Coding::Struct)
        return read_fields(plan, value, scan_char(at, end_, '{'), true);
    if (plan.coding > Coding::Struct && plan.coding != Coding::Optional)
        return plan.is_contiguous ? read_list(plan, value, at) : read_standard(plan, value, at);
    return read_scalar(plan, value, at);
}

bool JsonSource::read_simple(const Plan& plan, void* value) {
    const char* const after = read_value(plan, value, cursor.position);
    cursor.position = after ? after : cursor.position;
    return after;
}

bool JsonSource::read_simple_fields(const Item& record, const Plan& plan, void* value) {
    const char* const after = read_fields(plan, value, cursor.position, record.parts_read == 0);
    cursor.position = after ? after : cursor.position;
    return after;
}

/// Reads a scalar or an optional.
const char* JsonSource::read_scalar(const Plan& plan, void* value, const char* at) {
    at = skip_space(at, end_);
    if (at == end_)
        return nullptr;
    if (plan.coding == Coding::Optional) {
        const char* const after = *at == 'n' ? scan_word(at, end_, "null") : nullptr;
        void* const contents = renew_contents(plan, value, !after);
        return contents ? read_value(*plan.element, contents, at) : after;
    }
    if (*at == '"')
        return read_text(plan, value, at + 1);
    if (plan.coding == Coding::F32 || plan.coding == Coding::F64)
        return read_float(at, end_, plan.coding, value);
    if (plan.number == Kind::Boolean) {
        write_as(value, *at == 't');
        return scan_word(at, end_, *at == 't' ? "true" : "false");
    }
    return is_integer(plan.number) ? read_whole(at, end_, plan.number, value) : nullptr;
}

MIRRORC_NOINLINE const char* JsonSource::read_text(const Plan& plan, void* value, const char* at) {
    std::string_view text;
    at = scan_string(at, end_, text, decoded_text_);
    if (!at)
        return nullptr;
    if (plan.coding == Coding::String) {
        const char* const limit = text.data() == decoded_text_.data() ? text.data() : end_;
        return assign_string(plan, value, text, limit) ? at : nullptr;
    }
    if (plan.coding == Coding::Characters && text.size() < plan.length) {
        assign_characters(plan, value, text);
        return at;
    }
    if (plan.coding == Coding::F32) {
        const std::optional<float> number = non_finite_float(text);
        return number ? (write_as(value, *number), at) : nullptr;
    }
    if (plan.coding == Coding::F64) {
        const std::optional<double> number = non_finite_double(text);
        return number ? (write_as(value, *number), at) : nullptr;
    }
    if (plan.coding != Coding::Enum)
        return nullptr;
    const Enumerator* const exact = plan.type->enumerators.find(text);
    const Result<std::int64_t> named = exact ? exact->value : plan.type->enum_from_text(text);
    if (!named)
        return nullptr;
    const auto bits = static_cast<std::uint64_t>(*named);
    return write_integer(value, plan.number, bits, is_negative(bits, plan.number)) ? at : nullptr;
}

const char* JsonSource::read_fields(const Plan& plan, void* value, const char* at, bool are_first) {
    std::size_t skipped_comma = are_first ? 1 : 0;
    for (const Field& field : plan.fields) {
        if (!at)
            return nullptr;
        const std::string_view wanted(&field.json_key[skipped_comma],
                                      field.json_key_size - skipped_comma);
        const char* const after = scan_word(at, end_, wanted);
        at = after ? after : read_spaced_key(at, end_, field, skipped_comma != 0);
        at = at ? read_value(*field.plan, offset_by(value, field.offset), at) : nullptr;
        skipped_comma = 0;
    }
    return at ? scan_char(at, end_, '}') : nullptr;
}

/// Reads a short list of numbers into a buffer, which costs less than counting it first.
MIRRORC_NOINLINE const char* JsonSource::read_numbers(const Plan& plan, void* value,
                                                      const char* at) {
    const Plan& element = *plan.element;
    alignas(8) char numbers[16 * 8];
    std::size_t count = 0;
    for (; at != end_ && *at != ']'; ++count) {
        at = count == 0 ? at : *at == ',' && count < 16 ? at + 1 : nullptr;
        at = at ? read_value(element, numbers + count * element.size, at) : nullptr;
        if (!at)
            return nullptr;
    }
    VectorFiller filler;
    if (at == end_ || !filler.begin(plan, value, count))
        return nullptr;
    copy_bytes(filler.first, numbers, count * element.size);
    return at + 1;
}

const char* JsonSource::read_list(const Plan& plan, void* value, const char* at) {
    at = scan_char(at, end_, '[');
    if (!at)
        return nullptr;
    const bool is_array = plan.coding == Coding::Array;
    if (!is_array && plan.element->coding <= Coding::F64 && plan.element->is(Plan::Flat) &&
        !had_long_numbers_) {
        if (const char* const after = read_numbers(plan, value, at))
            return after;
    }
    const std::size_t count = is_array ? plan.length : lengths_.of(at);
    if (!is_array && plan.element->coding <= Coding::F64)
        had_long_numbers_ = count > 16;
    VectorFiller filler;
    if (!filler.begin(plan, value, count))
        return nullptr;
    char* element = filler.first;
    for (std::size_t index = 0; index < count; ++index, element += plan.element->size) {
        filler.construct(*plan.element, element);
        at = index == 0 ? at : scan_char(at, end_, ',');
        at = at ? read_value(*plan.element, element, at) : nullptr;
        if (!at)
            return nullptr;
    }
    return scan_char(at, end_, ']');
}

MIRRORC_NOINLINE const char* JsonSource::read_standard(const Plan& plan, void* value,
                                                       const char* at) {
    if (plan.coding == Coding::Pair)
        return read_tuple(plan, value, at);
    if (plan.coding == Coding::Variant)
        return read_variant(plan, value, at);
    if (plan.coding == Coding::Array)
        return read_bitset(plan, value, at);
    if (is_multimap(plan))
        return read_multimap(plan, value, at);
    AtomicValue number;
    void* const saved = is_multiset(plan) ? groups_.begin(plan, value).list_address : number.bytes;
    at = read_value(*plan.element, saved, at);
    if (at)
        converted_shape(plan).write(value, saved);
    return at;
}

const char* JsonSource::read_tuple(const Plan& plan, void* value, const char* at) {
    for (std::size_t index = 0; at && index < plan.parts.size(); ++index) {
        at = scan_char(at, end_, index == 0 ? '[' : ',');
        at = at ? read_value(*plan.parts[index], plan.at(value, index), at) : nullptr;
    }
    return at ? scan_char(at, end_, ']') : nullptr;
}

const char* JsonSource::read_variant(const Plan& plan, void* value, const char* at) {
    at = skip_space(at, end_);
    if (const char* const after = scan_word(at, end_, "null"))
        return choose_no_value(plan, value) ? after : nullptr;
    std::string_view name;
    at = read_key(scan_char(at, end_, '{'), end_, "\"$type\"");
    at = at ? scan_char(at, end_, '"') : nullptr;
    at = at ? scan_string(at, end_, name, decoded_text_) : nullptr;
    at = at ? read_key(scan_char(at, end_, ','), end_, "\"$value\"") : nullptr;
    for (std::size_t index = 0; at && index < plan.parts.size(); ++index) {
        if (!plan.parts[index] || plan.parts[index]->label != name)
            continue;
        void* const held = choose_alternative(plan, value, index);
        at = held ? read_value(*plan.parts[index]->element, held, at) : nullptr;
        return at ? scan_char(at, end_, '}') : nullptr;
    }
    return nullptr;
}

const char* JsonSource::read_bitset(const Plan& plan, void* value, const char* at) {
    // Only the last four letters of `false` are compared, so that no branch depends on the bit.
    static constexpr char endings[2][5] = {"alse", "true"};
    unsigned byte = 0;
    for (std::size_t index = 0; index < plan.length; ++index) {
        at = scan_char(at, end_, index == 0 ? '[' : ',');
        at = at ? skip_space(at, end_) : nullptr;
        if (!at || end_ - at < 5)
            return nullptr;
        const unsigned bit = *at != 'f' ? 1 : 0;
        at += 5 - bit;
        if (std::memcmp(at - 4, endings[bit], 4) != 0)
            return nullptr;
        byte = (index % 8 == 0 ? 0 : byte) | bit << index % 8;
        static_cast<unsigned char*>(value)[index / 8] = static_cast<unsigned char>(byte);
    }
    return scan_char(at, end_, ']');
}

const char* JsonSource::read_multimap(const Plan& plan, void* value, const char* at) {
    const Plan& keys = *plan.element->key;
    const bool by_name = are_names(keys);
    const char closing = by_name ? '}' : ']';
    const GroupLoader::Group& group = groups_.begin(plan, value);
    at = scan_char(at, end_, by_name ? '{' : '[');
    if (const char* const after = at ? scan_char(at, end_, closing) : nullptr)
        return after;
    while (at) {
        at = scan_char(at, end_, by_name ? '"' : '[');
        if (at)
            at = by_name ? read_text(keys, group.key_address, at)
                         : read_value(keys, group.key_address, at);
        at = at ? scan_char(at, end_, by_name ? ':' : ',') : nullptr;
        at = at ? read_list(*plan.element->element, group.list_address, at) : nullptr;
        at = at && !by_name ? scan_char(at, end_, ']') : at;
        if (!at || !GroupLoader::add(group, value))
            return nullptr;
        if (const char* const after = scan_char(at, end_, closing))
            return after;
        at = scan_char(at, end_, ',');
    }
    return nullptr;
}

} // namespace mirrorc::saving
