// Reads and writes the numbers, enums and containers that plans describe.
#pragma once

#include "plan.h"

namespace mirrorc::saving {

constexpr std::size_t size_of(Kind number) {
    constexpr std::uint8_t sizes[] = {1, 1, 2, 4, 8, 1, 2, 4, 8, 4, 8};
    return sizes[static_cast<std::size_t>(number)];
}

/// Reads an integer or a `bool`. A signed integer is sign-extended to 64 bits.
inline std::uint64_t read_integer(const void* value, Kind kind) {
    switch (kind) {
    case Kind::I8:
        return static_cast<std::uint64_t>(read_as<std::int8_t>(value));
    case Kind::I16:
        return static_cast<std::uint64_t>(read_as<std::int16_t>(value));
    case Kind::I32:
        return static_cast<std::uint64_t>(read_as<std::int32_t>(value));
    case Kind::U16:
        return read_as<std::uint16_t>(value);
    case Kind::U32:
        return read_as<std::uint32_t>(value);
    case Kind::I64:
    case Kind::U64:
        return read_as<std::uint64_t>(value);
    default:
        return read_as<std::uint8_t>(value);
    }
}

inline bool is_negative(std::uint64_t bits, Kind kind) {
    return is_signed(kind) && bits >> 63 != 0;
}

/// Clears the bits that extend the sign.
inline std::uint64_t unsigned_bits(std::uint64_t bits, Kind kind) {
    return bits & ~std::uint64_t{0} >> (64 - 8 * size_of(kind));
}

/// Returns the kind of number that is saved for an enum value without a name. A bit mask is
/// unsigned.
inline Kind kind_of_unnamed(Kind kind, bool is_mask) {
    constexpr int to_unsigned = static_cast<int>(Kind::U8) - static_cast<int>(Kind::I8);
    return is_mask && is_signed(kind) ? static_cast<Kind>(static_cast<int>(kind) + to_unsigned)
                                      : kind;
}

inline bool fits_in(std::uint64_t bits, bool negative, std::size_t width, bool has_sign) {
    if (!has_sign)
        return !negative && (width == 64 || bits >> width == 0);
    return (negative ? ~bits : bits) >> (width - 1) == 0;
}

/// Stores an integer, or returns false if it does not fit.
inline bool write_integer(void* value, Kind kind, std::uint64_t bits, bool negative) {
    const std::size_t size = size_of(kind);
    if (!fits_in(bits, negative, kind == Kind::Boolean ? 1 : 8 * size, is_signed(kind)))
        return false;
    if (size == 4)
        write_as(value, static_cast<std::uint32_t>(bits));
    else if (size == 8)
        write_as(value, bits);
    else if (size == 2)
        write_as(value, static_cast<std::uint16_t>(bits));
    else
        write_as(value, static_cast<std::uint8_t>(bits));
    return true;
}

/// Returns a string as UTF-8. A wide string is copied, and the copy survives only one more call for
/// the same plan.
inline std::string_view view_string(const Plan& plan, const void* value) {
    if (plan.is_standard_string)
        return *static_cast<const std::string*>(value);
    plan.last_text = !plan.last_text;
    return detail::read_text(*plan.shape, offset_by(value, 0), plan.texts[plan.last_text]);
}

/// Returns whether the views from `view_string` last as long as their strings.
inline bool is_viewed_in_place(const Plan& plan) {
    return plan.coding == Coding::String && !detail::has(*plan.shape, Shape::Wide);
}

/// Returns false if the string truncates the text, at a NUL or at a fixed capacity. A wide string
/// also refuses invalid UTF-8.
inline bool assign_string(const Plan& plan, void* value, std::string_view text) {
    if (plan.is_standard_string) {
        static_cast<std::string*>(value)->assign(text.data(), text.size());
        return true;
    }
    return detail::write_whole_text(*plan.shape, value, text, plan.texts[!plan.last_text]);
}

/// Returns the saved part of an array of `char`: the text before its first NUL. If there is no NUL
/// or the text is not UTF-8, it returns the whole array.
inline std::string_view view_characters(const Plan& plan, const void* value) {
    const std::string_view all(static_cast<const char*>(value), plan.length);
    const std::string_view text = all.substr(0, all.find('\0'));
    return is_utf8(text) ? text : all;
}

/// Stores text that fits the array, and zeros after it.
inline void assign_characters(const Plan& plan, void* value, std::string_view text) {
    std::memset(value, 0, plan.length);
    text.copy(static_cast<char*>(value), text.size());
}

/// Keeps one enumerator for each value, in declaration order. It prefers any other name to a
/// sentinel such as `First`.
Buffer<Enumerator> saved_enumerators(const Type& type);

/// Returns the saved name of an enum's value, or empty text if it is saved as a number. The result
/// may point into `scratch`.
std::string_view enum_name(const Buffer<Enumerator>& enumerators, bool is_mask, Kind kind,
                           std::uint64_t bits, std::string& scratch);

inline std::string_view enum_name(const Plan& plan, const void* value, std::string& scratch) {
    return enum_name(plan.enumerators, plan.type->is(Type::BitMask), plan.number,
                     read_integer(value, plan.number), scratch);
}

/// Returns a variant's active alternative and the address of its value. The plan is null for a
/// `std::monostate`, and the address is null if an exception has left the variant empty.
Object active_alternative(const Plan& variant, const void* value);

/// Returns the name that a save gives to an alternative of this shape.
std::string alternative_name(const Shape& shape);

/// Finds the alternative with this saved name, even if it has since been renamed or resized.
std::optional<std::size_t> find_alternative(const Plan& variant, std::string_view name);

/// Grows a container that has no `resize`, until it has `count` elements.
bool append_default_elements(const Plan& plan, void* value, std::size_t count);

/// Replaces a container's elements with `count` default ones. A set or a map can only be emptied.
inline bool renew_elements(const Plan& plan, void* value, std::size_t count) {
    const detail::ContainerShape& container = plan.container();
    if (plan.count(value) != 0) {
        if (!container.resize)
            return false;
        container.resize(value, 0);
    }
    if (count == 0)
        return true;
    if (container.resize)
        container.resize(value, count);
    return plan.count(value) == count || append_default_elements(plan, value, count);
}

/// Visits the elements of a vector, an array or an optional until `visit` returns false. The bits
/// of a `std::vector<bool>` are passed as copies, which are not written back.
bool each_element(const Plan& plan, const void* value, Callback<bool(void* element)> visit);

/// Visits the entries of a set or a map, in the container's own order. In a set, the element is the
/// key.
bool each_entry(const Plan& plan, const void* value,
                Callback<bool(const void* key, void* element)> visit);

/// Visits the direct parts of a struct or a container that have any of these traits. It reads
/// members directly, and calls no getter. If the traits include `Plan::HasUnsavedPointers`, it also
/// visits the properties that are not saved.
void each_part(const Plan& plan, const void* value, std::uint32_t traits,
               Callback<void(const Plan& plan, void* part)> visit);

} // namespace mirrorc::saving
