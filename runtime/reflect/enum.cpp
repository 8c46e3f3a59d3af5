// Enums and bit masks, to and from text.
#include "internal.h"

#include <algorithm>
#include <charconv>

namespace mirrorc {

using namespace detail;

namespace {

std::uint64_t bits_of(std::int64_t value) {
    return static_cast<std::uint64_t>(value);
}

/// Returns the value's bits, without the sign extension of a narrow enum.
std::uint64_t own_bits(const Type& type, std::int64_t value) {
    return bits_of(value) & (~std::uint64_t{0} >> (64 - 8 * std::min<std::size_t>(type.size_, 8)));
}

std::string mask_to_text(const Type& type, std::int64_t value) {
    const std::uint64_t all = own_bits(type, value);
    std::uint64_t rest = all;
    std::string text;
    for (const Enumerator& enumerator : type.enumerators) {
        const std::uint64_t bits = own_bits(type, enumerator.value);
        if ((bits & all) == bits && (bits & rest) != 0) {
            text.append(text.empty() ? "" : "|").append(enumerator.name);
            rest &= ~bits;
        }
    }
    if (rest != 0) {
        char digits[16];
        text.append(text.empty() ? "0x" : "|0x")
            .append(digits, std::to_chars(digits, std::end(digits), rest, 16).ptr);
    }
    return text;
}

Result<std::int64_t> piece_from_text(const Type& type, std::string_view text) {
    if (const Enumerator* current = type.enumerators.find(text))
        return current->value;
    for (const Enumerator& enumerator : type.enumerators) {
        if (enumerator.was_named(text))
            return enumerator.value;
    }
    const std::optional<Integer> number = parse_integer(text);
    if (!number)
        return text.empty() ? Error::Syntax : Error::NotFound;
    // A mask is written as an unsigned number, even if its type is signed.
    const bool as_signed =
        is_signed(type.plain_kind_) && (number->negative || !type.is(Type::BitMask));
    if (!number->fits(type.plain_kind_ == Kind::Boolean ? 1 : 8 * type.size_, as_signed))
        return Error::OutOfRange;
    return static_cast<std::int64_t>(load_integer(&number->bits, type.plain_kind_).bits);
}

} // namespace

const Enumerator* Type::find_enumerator(std::int64_t value) const {
    for (const Enumerator& enumerator : enumerators) {
        if (enumerator.value == value)
            return &enumerator;
    }
    return nullptr;
}

std::string Type::enum_to_text(std::int64_t value) const {
    if (const Enumerator* exact = find_enumerator(value))
        return std::string(exact->name);
    if (is(BitMask) && value != 0)
        return mask_to_text(*this, value);
    char digits[20];
    return {digits, is_signed(plain_kind_)
                        ? std::to_chars(digits, std::end(digits), value).ptr
                        : std::to_chars(digits, std::end(digits), bits_of(value)).ptr};
}

Result<std::int64_t> Type::enum_from_text(std::string_view text) const {
    if (kind_ != Kind::Enum)
        return Error::WrongType;
    if (!is(BitMask))
        return piece_from_text(*this, trimmed(text));
    Result<std::int64_t> mask = std::int64_t{0};
    any_piece(text, '|', [&](std::string_view piece) {
        const Result<std::int64_t> bits = piece_from_text(*this, piece);
        mask = bits ? Result<std::int64_t>(*mask | *bits) : bits;
        return !mask;
    });
    return mask;
}

Ref Ref::underlying() const {
    const Shape* const integers[] = {
        &shape_of<bool>(),          &shape_of<std::int8_t>(),   &shape_of<std::int16_t>(),
        &shape_of<std::int32_t>(),  &shape_of<std::int64_t>(),  &shape_of<std::uint8_t>(),
        &shape_of<std::uint16_t>(), &shape_of<std::uint32_t>(), &shape_of<std::uint64_t>()};
    const auto index = static_cast<std::size_t>(shape_->plain_kind_);
    const bool inside = shape_->kind_ == Kind::Enum && index < std::size(integers);
    return inside ? Ref(data_, *integers[index], access_) : *this;
}

Result<std::string> enum_text(Ref value) {
    if (value.kind() != Kind::Enum)
        return Error::WrongType;
    const Integer number = load_integer(value.data(), value.shape().plain_kind_);
    return value.type()->enum_to_text(static_cast<std::int64_t>(number.bits));
}

Result<> set_enum_text(Ref value, std::string_view text) {
    if (value.kind() != Kind::Enum)
        return Error::WrongType;
    if (value.is_const())
        return Error::Constant;
    const Result<std::int64_t> number = value.type()->enum_from_text(text);
    if (!number)
        return number.error();
    const Kind kind = value.shape().plain_kind_;
    return store_integer(value.data(), kind, {bits_of(*number), is_signed(kind) && *number < 0});
}

} // namespace mirrorc
