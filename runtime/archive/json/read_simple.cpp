// The fast path of a JSON load. It gives up at the first surprise, and the loader then goes over
// the same text item by item, to convert it or to say what is wrong.
#include "../values.h"
#include "json_source.h"

namespace mirrorc::saving {

namespace {

MIRRORC_INLINE const char* read_float(const char* at, const char* end, Coding coding, void* value) {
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

/// The same as a field's `json_key`, with any space in it.
MIRRORC_NOINLINE const char* read_spaced_key(const char* at, const char* end, const Field& field,
                                             bool is_first) {
    at = is_first ? at : scan_letter(at, end, ',');
    const std::string_view quoted(&field.json_key[1], field.json_key_size - 2);
    at = at ? scan_word(skip_space(at, end), end, quoted) : nullptr;
    return at ? scan_letter(at, end, ':') : nullptr;
}

} // namespace

MIRRORC_INLINE const char* JsonSource::read_value(const Plan& plan, void* value, const char* at) {
    if (plan.coding == Coding::Struct)
        return read_struct(plan, value, at);
    if (plan.coding == Coding::Vector || plan.coding == Coding::Array)
        return read_list(plan, value, at);
    return read_scalar(plan, value, at);
}

bool JsonSource::read_simple(const Plan& plan, void* value) {
    const char* const after = read_value(plan, value, cursor.position);
    cursor.position = after ? after : cursor.position;
    return after;
}

/// Or an optional.
const char* JsonSource::read_scalar(const Plan& plan, void* value, const char* at) {
    at = skip_space(at, end_);
    if (at == end_)
        return nullptr;
    if (plan.coding == Coding::Optional) {
        const char* const after = *at == 'n' ? scan_word(at, end_, "null") : nullptr;
        if (!renew_elements(plan, value, after ? 0 : 1))
            return nullptr;
        return after ? after : read_value(*plan.element, plan.at(value, 0), at);
    }
    if (*at == '"')
        return read_text(plan, value, at + 1);
    if (plan.coding == Coding::F32 || plan.coding == Coding::F64)
        return read_float(at, end_, plan.coding, value);
    if (plan.number == Kind::Boolean) {
        write_as(value, *at == 't');
        return scan_word(at, end_, *at == 't' ? "true" : "false");
    }
    Number number{};
    at = is_integer(plan.number) ? scan_number(at, end_, number) : nullptr;
    const bool fits = at && number.form != Item::Double &&
                      write_integer(value, plan.number, number.bits, number.form == Item::Negative);
    return fits ? at : nullptr;
}

MIRRORC_NOINLINE const char* JsonSource::read_text(const Plan& plan, void* value, const char* at) {
    std::string_view text;
    at = scan_string(at, end_, text, decoded_text_);
    if (!at)
        return nullptr;
    if (plan.coding == Coding::String)
        return assign_string(plan, value, text) ? at : nullptr;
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
    copy_bytes(static_cast<char*>(value), reinterpret_cast<const char*>(&*named), plan.size);
    return at;
}

const char* JsonSource::read_struct(const Plan& plan, void* value, const char* at) {
    at = scan_letter(at, end_, '{');
    std::size_t skipped_comma = 1;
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
    return at ? scan_letter(at, end_, '}') : nullptr;
}

const char* JsonSource::read_list(const Plan& plan, void* value, const char* at) {
    at = scan_letter(at, end_, '[');
    if (!at)
        return nullptr;
    const bool is_array = plan.coding == Coding::Array;
    const std::size_t count = is_array ? plan.length : count_elements(at, end_);
    if (!is_array && !renew_elements(plan, value, count))
        return nullptr;
    char* element = count != 0 ? static_cast<char*>(plan.at(value, 0)) : nullptr;
    for (std::size_t index = 0; index < count; ++index, element += plan.element->size) {
        at = index == 0 ? at : scan_letter(at, end_, ',');
        at = at ? read_value(*plan.element, element, at) : nullptr;
        if (!at)
            return nullptr;
    }
    return scan_letter(at, end_, ']');
}

} // namespace mirrorc::saving
