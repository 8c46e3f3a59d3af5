// Converts between UTF-8 and the code units of wide strings.
#include "internal.h"

#include <algorithm>
#include <stdexcept>

namespace mirrorc::detail {

namespace {

bool is_high_surrogate(std::uint64_t unit) {
    return unit >= 0xd800 && unit < 0xdc00;
}

bool is_low_surrogate(std::uint64_t unit) {
    return unit >= 0xdc00 && unit < 0xe000;
}

template <class Unit>
Unit unit_at(const char* place) {
    Unit unit = 0;
    std::memcpy(&unit, place, sizeof unit);
    return unit;
}

template <class Unit>
char* put_unit(char* out, std::uint64_t code) {
    const auto unit = static_cast<Unit>(code);
    std::memcpy(out, &unit, sizeof unit);
    return out + sizeof unit;
}

/// The buffer never shrinks, so that converting many strings seldom has to resize it.
char* make_room(std::string& room, std::size_t size) {
    if (room.size() < size)
        room.resize(size);
    return room.data();
}

/// Returns how many bytes follow the first. UTF-8 allows three, and this continues its pattern up
/// to six.
unsigned trailing_bytes(std::uint64_t code) {
    unsigned count = code < 0x80 ? 0 : 1;
    while (count != 0 && code >> (5 * count + 6) != 0)
        ++count;
    return count;
}

char* put_utf8(char* out, std::uint64_t code) {
    const unsigned trailing = trailing_bytes(code);
    const std::uint64_t mark = trailing == 0 ? 0 : 0xff80u >> trailing;
    *out++ = static_cast<char>(mark | code >> 6 * trailing);
    for (unsigned left = trailing; left-- != 0;)
        *out++ = static_cast<char>(0x80 | (code >> 6 * left & 0x3f));
    return out;
}

/// Removes one code point from the front of `text`, if `put_utf8` could have written those bytes.
std::optional<std::uint64_t> take_code(std::string_view& text) {
    const auto first = static_cast<unsigned char>(text[0]);
    if (first >= 0xc2 && first < 0xe0 && text.size() >= 2 && (text[1] & 0xc0) == 0x80) {
        const std::uint64_t code =
            (first & 0x1fu) << 6 | static_cast<std::uint64_t>(text[1] & 0x3f);
        text.remove_prefix(2);
        return code;
    }
    unsigned ones = 0;
    while (ones < 8 && (first & 0x80u >> ones) != 0)
        ++ones;
    const unsigned trailing = ones == 0 ? 0 : ones - 1;
    if (ones == 1 || ones == 8 || trailing >= text.size())
        return {};

    std::uint64_t code = first & 0x7fu >> ones;
    for (const char byte : text.substr(1, trailing)) {
        if ((byte & 0xc0) != 0x80)
            return {};
        code = code << 6 | static_cast<std::uint64_t>(byte & 0x3f);
    }
    text.remove_prefix(trailing + 1);
    return trailing_bytes(code) == trailing ? std::optional(code) : std::nullopt;
}

/// Returns the bytes that the string's own `assign` takes.
std::optional<std::string_view> units_for(const StringShape& string, std::string_view text,
                                          std::string& room) {
    return string.unit_size == 1 ? text : from_utf8(text, string.unit_size, room);
}

template <class Unit>
std::string_view encode(std::string_view units, std::string& room) {
    // A unit of two bytes encodes to at most three, and a unit of four to at most seven.
    char* const start = make_room(room, 2 * units.size());
    char* out = start;
    const char* const end = units.data() + units.size();
    constexpr std::size_t block = sizeof(std::uint64_t) / sizeof(Unit);
    constexpr std::uint64_t beyond_ascii =
        sizeof(Unit) == 2 ? 0xff80ff80ff80ff80 : 0xffffff80ffffff80;
    for (const char* at = units.data(); at != end;) {
        if (end - at >= 8 && (unit_at<std::uint64_t>(at) & beyond_ascii) == 0) {
            for (std::size_t index = 0; index < block; ++index, at += sizeof(Unit))
                *out++ = static_cast<char>(unit_at<Unit>(at));
            continue;
        }
        std::uint64_t code = unit_at<Unit>(at);
        at += sizeof(Unit);
        if (code < 0x80) {
            *out++ = static_cast<char>(code);
            continue;
        }
        if (sizeof(Unit) == 2 && is_high_surrogate(code) && at != end &&
            is_low_surrogate(unit_at<Unit>(at))) {
            code = 0x10000 + ((code - 0xd800) << 10 | (unit_at<Unit>(at) - 0xdc00u));
            at += sizeof(Unit);
        }
        out = put_utf8(out, code);
    }
    *out = '\0';
    return {start, static_cast<std::size_t>(out - start)};
}

template <class Unit>
std::optional<std::string_view> decode(std::string_view text, std::string& room) {
    // The size forces a buffer on the heap. Only that is sure to be aligned, and to keep its
    // address if `room` is moved.
    char* const start = make_room(room, (text.size() + 1) * sizeof(Unit) + sizeof(std::string));
    char* out = start;
    constexpr bool has_pairs = sizeof(Unit) == 2;
    constexpr std::uint64_t largest = has_pairs ? 0x10ffff : 0xffffffff;
    for (std::uint64_t previous = 0; !text.empty();) {
        if (text.size() >= 8 && (unit_at<std::uint64_t>(text.data()) & 0x8080808080808080) == 0) {
            // The local copies let the compiler widen all eight bytes at once.
            unsigned char bytes[8];
            Unit widened[8];
            std::memcpy(bytes, text.data(), sizeof bytes);
            std::copy(bytes, bytes + 8, widened);
            std::memcpy(out, widened, sizeof widened);
            out += sizeof widened;
            text.remove_prefix(8);
            previous = 0;
            continue;
        }
        if (const auto first = static_cast<unsigned char>(text[0]); first < 0x80) {
            out = put_unit<Unit>(out, previous = first);
            text.remove_prefix(1);
            continue;
        }
        const std::optional<std::uint64_t> code = take_code(text);
        // Two separately encoded halves of a surrogate pair would be read back as one character.
        if (!code || *code > largest ||
            (has_pairs && is_high_surrogate(previous) && is_low_surrogate(*code)))
            return {};
        previous = *code;
        const bool needs_pair = has_pairs && *code >= 0x10000;
        if (needs_pair)
            out = put_unit<Unit>(out, 0xd800 + ((*code - 0x10000) >> 10));
        out = put_unit<Unit>(out, needs_pair ? 0xdc00 + (*code & 0x3ff) : *code);
    }
    put_unit<Unit>(out, 0);
    return std::string_view(start, static_cast<std::size_t>(out - start));
}

} // namespace

std::string_view to_utf8(std::string_view units, std::size_t unit_size, std::string& room) {
    return unit_size == 2 ? encode<std::uint16_t>(units, room) : encode<std::uint32_t>(units, room);
}

std::optional<std::string_view> from_utf8(std::string_view text, std::size_t unit_size,
                                          std::string& room) {
    return unit_size == 2 ? decode<std::uint16_t>(text, room) : decode<std::uint32_t>(text, room);
}

void refuse_text() {
    throw_or_abort<std::invalid_argument>("the text is not UTF-8, so a wide string cannot hold it");
}

bool write_text(const Shape& shape, void* string, std::string_view text, std::string& room) {
    const std::optional<std::string_view> units = units_for(string_shape(shape), text, room);
    return units && string_shape(shape).assign(string, *units);
}

bool write_whole_text(const Shape& shape, void* string, std::string_view text, std::string& room) {
    const StringShape& operations = string_shape(shape);
    const std::optional<std::string_view> units = units_for(operations, text, room);
    return units && operations.assign(string, *units) &&
           operations.view(string).size() == units->size();
}

} // namespace mirrorc::detail
