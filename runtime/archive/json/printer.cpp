// The fast path of a JSON save.
#include "printer.h"

#include "../values.h"
#include "scan.h"

#include <mirrorc/json.h>

namespace mirrorc::saving {

namespace {

template <class Bits>
bool is_finite(const void* number, Bits exponent) {
    return (read_as<Bits>(number) & exponent) != exponent;
}

} // namespace

void append_quoted(std::string& out, std::string_view text) {
    out += '"';
    const char* const end = text.data() + text.size();
    for (const char* at = text.data();; ++at) {
        const char* const run = at;
        for (at = skip_plain_text(at, end); at != end && static_cast<signed char>(*at) < 0;)
            at = skip_plain_text(at + 1, end);
        out.append(run, static_cast<std::size_t>(at - run));
        if (at == end)
            break;
        const std::size_t named = std::string_view("\"\\\b\f\n\r\t").find(*at);
        if (named != std::string_view::npos)
            out.append({'\\', "\"\\bfnrt"[named]});
        else
            out.append("\\u00").append({"01"[*at >> 4], "0123456789abcdef"[*at & 0xf]});
    }
    out += '"';
}

MIRRORC_INLINE char* JsonPrinter::part(const Plan& plan, const void* from, char* out) {
    if (plan.coding == Coding::F32 && is_finite<std::uint32_t>(from, 0x7f800000))
        return put_float(make_room(out), read_as<float>(from));
    if (plan.coding >= Coding::I8 && plan.coding <= Coding::U64) {
        const std::uint64_t bits = read_integer(from, plan.number);
        return put_integer(make_room(out), bits, is_negative(bits, plan.number));
    }
    if (plan.coding == Coding::Struct)
        return fields(plan, from, '{', out);
    if (plan.is_contiguous && plan.coding != Coding::Characters)
        return list(plan, from, out);
    return scalar(plan, from, false, out);
}

char* JsonPrinter::value(const Plan& plan, const void* from, Label label, char* out) {
    if (label.empty())
        return part(plan, from, out);
    char opening = '{';
    if (!label.type.empty()) {
        out = quoted(label.type, put(out, "{\"$type\":", 9));
        opening = ',';
    }
    if (label.id != 0) {
        out = put(out, opening == '{' ? "{\"$id\":" : ",\"$id\":", 7);
        out = put_integer(make_room(out), label.id);
    }
    return fields(plan, from, ',', out);
}

/// `opening` is the character before the first key.
char* JsonPrinter::fields(const Plan& plan, const void* from, char opening, char* out) {
    for (const Field& field : plan.fields) {
        out = make_room(out);
        if (MIRRORC_LIKELY(field.json_key_size <= 16)) {
            std::memcpy(out, field.json_key.data(), 16);
            *out = opening;
            out += field.json_key_size;
        } else {
            *out = opening;
            out = put(out + 1, &field.json_key[1], field.json_key_size - 1);
        }
        out = part(*field.plan, offset_by(from, field.offset), out);
        opening = ',';
    }
    return put(out, "}", 1);
}

char* JsonPrinter::list(const Plan& plan, const void* from, char* out) {
    const std::size_t count = plan.count(from);
    if (count == 0)
        return put(out, "[]", 2);
    const char* element = static_cast<const char*>(plan.at(from, 0));
    for (std::size_t index = 0; index < count; ++index, element += plan.element->size) {
        out = make_room(out);
        *out = index == 0 ? '[' : ',';
        out = part(*plan.element, element, out + 1);
    }
    return put(out, "]", 1);
}

char* JsonPrinter::tuple(const Plan& plan, const void* from, char* out) {
    for (std::size_t at = 0; at < plan.parts.size(); ++at)
        out = part(*plan.parts[at], plan.at(from, at), put_char(at == 0 ? '[' : ',', out));
    return put_char(']', out);
}

char* JsonPrinter::variant(const Plan& plan, const void* from, char* out) {
    const Object held = active_alternative(plan, from);
    has_given_up = has_given_up || !held.address;
    if (!held.plan)
        return put(out, "null", 4);
    out = quoted(held.plan->label, put(out, "{\"$type\":", 9));
    return put_char('}', part(*held.plan->element, held.address, put(out, ",\"$value\":", 10)));
}

char* JsonPrinter::bitset(const Plan& plan, const void* from, char* out) {
    static constexpr char words[2][8] = {"false,", "true,"};
    out = put_char('[', out);
    for (std::size_t at = 0; at < plan.length; ++at) {
        const unsigned bit = static_cast<const unsigned char*>(from)[at / 8] >> at % 8 & 1u;
        out = make_room(out);
        std::memcpy(out, words[bit], 8);
        out += 6 - bit;
    }
    out[-1] = ']';
    return out;
}

char* JsonPrinter::multiset(const Plan& plan, const void* from, char* out) {
    char opening = '[';
    each_element(plan, from, [&](void* element) {
        out = part(*plan.element->element, element, put_char(std::exchange(opening, ','), out));
        return true;
    });
    return opening == '[' ? put(out, "[]", 2) : put_char(']', out);
}

char* JsonPrinter::multimap(const Plan& plan, const void* from, char* out) {
    const Plan& keys = *plan.element->key;
    const Plan& element = *plan.element->element->element;
    const bool by_name = are_names(keys);
    const Groups groups(plan, from, entries_);
    has_given_up = has_given_up || groups.has_unnamable_key;
    if (groups.count == 0)
        return put(out, by_name ? "{}" : "[]", 2);
    char opening = by_name ? '{' : '[';
    groups.each([&](const void* key, std::size_t first, std::size_t count) {
        out = put_char(std::exchange(opening, ','), out);
        out = put_char(by_name ? ':' : ',', part(keys, key, by_name ? out : put_char('[', out)));
        for (std::size_t at = first; at != first + count; ++at)
            out = part(element, groups.value(at), put_char(at == first ? '[' : ',', out));
        out = put(out, "]]", by_name ? 1 : 2);
    });
    return put_char(by_name ? '}' : ']', out);
}

/// Prints anything that is neither a struct nor a plain list. `is_held` says that the value is the
/// contents of an optional.
char* JsonPrinter::scalar(const Plan& plan, const void* from, bool is_held, char* out) {
    out = make_room(out);
    std::string_view text;
    switch (plan.coding) {
    case Coding::Optional:
        if (const void* contents = plan.at(from, 0)) {
            const bool is_string = plan.element->coding == Coding::String;
            return is_string ? scalar(*plan.element, contents, true, out)
                             : part(*plan.element, contents, out);
        }
        return put(out, "null", 4);
    case Coding::Pair:
        return tuple(plan, from, out);
    case Coding::Variant:
        return variant(plan, from, out);
    case Coding::Array:
        return bitset(plan, from, out);
    case Coding::Converted:
        return is_multimap(plan)   ? multimap(plan, from, out)
               : is_multiset(plan) ? multiset(plan, from, out)
                                   : part(*plan.element, AtomicValue(plan, from).bytes, out);
    case Coding::Boolean:
        return read_as<std::uint8_t>(from) != 0 ? put(out, "true", 4) : put(out, "false", 5);
    case Coding::F64:
        return is_finite<std::uint64_t>(from, 0x7ff0000000000000)
                   ? put_float(out, read_as<double>(from))
                   : unusual(plan, from, is_held, out);
    case Coding::String:
        text = view_string(plan, from);
        break;
    case Coding::Characters:
        text = view_characters(plan, from);
        if (text.size() == plan.length)
            return unusual(plan, from, is_held, out);
        break;
    case Coding::Enum:
        text = enum_name(plan, from, scratch_);
        if (text.empty())
            return unusual(plan, from, is_held, out);
        break;
    default:
        return unusual(plan, from, is_held, out);
    }
    char* const after = quoted(text, out);
    return after ? after : unusual(plan, from, is_held, out);
}

/// Returns null, and writes nothing, if the text is not UTF-8.
char* JsonPrinter::quoted(std::string_view text, char* out) {
    const char* const end = text.data() + text.size();
    if (text.size() <= 16) {
        // The copy is padded with spaces and checked in place, as two words.
        out = make_room(out);
        std::memset(out, ' ', 17);
        copy_bytes(out + 1, text.data(), text.size());
        if ((mark_special_bytes(read_as<std::uint64_t>(out + 1)) |
             mark_special_bytes(read_as<std::uint64_t>(out + 9))) == 0) {
            out[0] = out[text.size() + 1] = '"';
            return out + text.size() + 2;
        }
    } else if (skip_plain_text(text.data(), end) == end) {
        return put(put(put(out, "\"", 1), text.data(), text.size()), "\"", 1);
    }
    if (!is_utf8(text))
        return nullptr;
    out = flush(out);
    append_quoted(text_, text);
    return out;
}

/// Leaves a rare form to the code that all formats share.
MIRRORC_NOINLINE char* JsonPrinter::unusual(const Plan& plan, const void* from, bool is_held,
                                            char* out) {
    out = flush(out);
    JsonWriter writer(text_);
    CallSink sink(writer);
    if (is_held)
        sink.begin_contents();
    if (plan.coding == Coding::Characters)
        sink.characters(plan, view_characters(plan, from));
    else
        sink.scalar(plan, from);
    if (is_held)
        sink.end_contents();
    return out;
}

bool JsonSizeEstimator::simple(const Plan& plan, const void* value) {
    if (indent_ == 0)
        add(size_of_value(plan, value));
    return indent_ == 0;
}

void JsonSizeEstimator::begin_object(const Plan&, Label label, bool) {
    if (!label.type.empty())
        add(label.type.size() + 10);
}

std::size_t JsonSizeEstimator::size_of_value(const Plan& plan, const void* value) {
    switch (plan.coding) {
    case Coding::Struct: {
        std::size_t size = 1;
        for (const Field& field : plan.fields)
            size +=
                field.json_key_size + size_of_value(*field.plan, offset_by(value, field.offset));
        return size;
    }
    case Coding::Vector:
    case Coding::Array:
        return plan.is_contiguous ? size_of_list(plan, value) : 6 * plan.length + 1;
    case Coding::Pair: {
        std::size_t size = 1;
        for (std::size_t at = 0; at < plan.parts.size(); ++at)
            size += size_of_value(*plan.parts[at], plan.at(value, at)) + 1;
        return size;
    }
    case Coding::Variant: {
        const Object held = active_alternative(plan, value);
        return held.plan
                   ? 22 + held.plan->label.size() + size_of_value(*held.plan->element, held.address)
                   : 4;
    }
    case Coding::Converted:
        return size_of_converted(plan, value);
    case Coding::Optional:
        return plan.at(value, 0) ? size_of_value(*plan.element, plan.at(value, 0)) : 4;
    case Coding::F32:
    case Coding::F64:
        return size_of_float(plan.coding, value);
    case Coding::String:
        return view_string(plan, value).size() + 2;
    case Coding::Characters: {
        const std::size_t size = view_characters(plan, value).size();
        return size < plan.length ? size + 2 : 4 * size + 1;
    }
    case Coding::Enum: {
        std::string scratch;
        return enum_name(plan, value, scratch).size() + 3;
    }
    case Coding::Boolean:
        return 5;
    default:
        const std::uint64_t bits = read_integer(value, plan.number);
        return is_negative(bits, plan.number) ? count_digits(0 - bits) + 1 : count_digits(bits);
    }
}

std::size_t JsonSizeEstimator::size_of_float(Coding coding, const void* value) {
    std::size_t& size = float_size_[coding == Coding::F32 ? 0 : 1];
    // The interval is a prime, so that the sample does not always hit the same field.
    if (++floats_ % 37 == 0) {
        char digits[number_room];
        const char* const end = coding == Coding::F32 ? put_float(digits, read_as<float>(value))
                                                      : put_float(digits, read_as<double>(value));
        size = static_cast<std::size_t>(end - digits);
    }
    return size;
}

std::size_t JsonSizeEstimator::size_of_converted(const Plan& plan, const void* value) {
    const Plan& saved = *plan.element;
    if (!is_multimap(plan) && !is_multiset(plan))
        return size_of_value(saved, AtomicValue(plan, value).bytes);
    std::size_t size = 2;
    each_entry(plan, value, [&](const void* key, void* element) {
        size += key ? size_of_value(*saved.key, key) + 5 : 0;
        size += size_of_value(key ? *saved.element->element : *saved.element, element) + 1;
        return true;
    });
    return size;
}

std::size_t JsonSizeEstimator::size_of_list(const Plan& plan, const void* value) {
    const std::size_t count = plan.count(value);
    if (count == 0)
        return 2;
    const void* const first = plan.at(value, 0);
    const auto size_at = [&](std::size_t index) {
        return size_of_value(*plan.element, offset_by(first, index * plan.element->size)) + 1;
    };
    if (const auto guessed = count >= Sample::least_count ? guess(count, size_at) : std::nullopt)
        return *guessed;
    std::size_t size = 1;
    for (std::size_t index = 0; index < count; ++index)
        size += size_at(index);
    return size;
}

} // namespace mirrorc::saving
