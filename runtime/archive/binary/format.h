// The codes and the building blocks of docs/binary-format.md.
//
// The schema comes last in a file, because a save discovers the classes behind pointers as it
// writes.
#pragma once

#include "../numbers/bits.h"

namespace mirrorc::saving {

constexpr std::string_view binary_signature = "\x89MRC";
constexpr char binary_version = 1;
/// The size of the schema, and the checksum.
constexpr std::size_t binary_trailer_size = 12;

/// Up to `String`, the codes are the numbers of `Kind` and of `Coding`.
enum class TypeCode : std::uint8_t {
    String = 11,
    Defined,
    Characters,
    Pointer,
    List,
    Array,
    Map,
    Optional,
    Pair,
    Document,
    Tuple,

    // The following codes occur only as definitions, and a file numbers them from zero.

    Struct,
    StructWithId,
    Enum,
    Mask,
    Alias,
};

static_assert(static_cast<int>(Kind::String) == static_cast<int>(TypeCode::String),
              "saved files contain the numbers of the kinds up to String, so add a new kind later");

constexpr std::uint8_t definition_code(TypeCode code) {
    return static_cast<std::uint8_t>(static_cast<int>(code) - static_cast<int>(TypeCode::Struct));
}

enum PointerTag : std::uint64_t { null_tag, link_tag, name_tag, first_object_tag };

/// This is added to the tag of an object that has a `$type`.
constexpr std::uint64_t typed_object = 2;

/// It needs room for ten bytes.
MIRRORC_INLINE char* put_varint(char* out, std::uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        *out++ = static_cast<char>(number | 0x80);
    *out = static_cast<char>(number);
    return out + 1;
}

inline std::size_t varint_size(std::uint64_t number) {
    return number < 0x80 ? 1 : (70 - leading_zeros(number)) / 7;
}

/// Returns the position after the varint, or null if it is truncated or too large.
MIRRORC_INLINE const char* take_varint(const char* at, const char* end, std::uint64_t& number) {
    number = 0;
    for (unsigned shift = 0; at != end; shift += 7) {
        const auto byte = static_cast<unsigned char>(*at++);
        if (shift == 63 && byte > 1)
            break;
        number |= std::uint64_t{byte & 0x7fu} << shift;
        if (MIRRORC_LIKELY(byte < 0x80))
            return at;
    }
    return nullptr;
}

/// Works like `take_varint` for a count of things that each take at least one of the remaining
/// bytes.
MIRRORC_INLINE const char* take_count(const char* at, const char* end, std::size_t& count) {
    std::uint64_t number = 0;
    at = take_varint(at, end, number);
    count = static_cast<std::size_t>(number);
    return at && number <= static_cast<std::uint64_t>(end - at) ? at : nullptr;
}

MIRRORC_INLINE const char* take_text(const char* at, const char* end, std::string_view& text) {
    std::size_t size = 0;
    at = take_count(at, end, size);
    if (!at)
        return nullptr;
    text = {at, size};
    return at + size;
}

/// Computes XXH64 with the seed 0, over bytes that grow only at their end.
class Checksum {
public:
    /// Hashes the new bytes of `all`, while they are still in the processor's cache.
    void catch_up(std::string_view all);
    std::uint64_t finish(std::string_view all);

private:
    std::uint64_t lanes_[4] = {0x60ea27eeadc0b5d6, 0xc2b2ae3d27d4eb4f, 0, 0x61c8864e7a143579};
    std::size_t taken_ = 0;
};

} // namespace mirrorc::saving
