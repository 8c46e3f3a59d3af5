// Numbers whose type is known only at run time.
#include <mirrorc/script/number.h>
#include <mirrorc/type.h>

#include <charconv>

namespace mirrorc::script {

namespace {

template <class T, class Number>
Fit store_as(void* data, Number value) {
    T converted{};
    const Fit fit = convert(value, converted);
    if (data && fits(fit))
        std::memcpy(data, &converted, sizeof converted);
    return fit;
}

template <class Number>
Fit store_by_kind(void* data, Kind kind, Number value) {
    switch (kind) {
    case Kind::Boolean:
        return store_as<bool>(data, value);
    case Kind::I8:
        return store_as<std::int8_t>(data, value);
    case Kind::I16:
        return store_as<std::int16_t>(data, value);
    case Kind::I32:
        return store_as<std::int32_t>(data, value);
    case Kind::I64:
        return store_as<std::int64_t>(data, value);
    case Kind::U8:
        return store_as<std::uint8_t>(data, value);
    case Kind::U16:
        return store_as<std::uint16_t>(data, value);
    case Kind::U32:
        return store_as<std::uint32_t>(data, value);
    case Kind::U64:
        return store_as<std::uint64_t>(data, value);
    case Kind::F32:
        return store_as<float>(data, value);
    case Kind::F64:
        return store_as<double>(data, value);
    default:
        return Fit::OutOfRange;
    }
}

bool is_value_of(const Type& type, std::uint64_t bits) {
    if (!type.is(Type::BitMask))
        return type.enumerators.empty() || type.find_enumerator(static_cast<std::int64_t>(bits));
    for (const Enumerator& enumerator : type.enumerators)
        bits &= ~static_cast<std::uint64_t>(enumerator.value);
    return bits == 0;
}

template <class Number>
Fit store_by_shape(void* data, const Shape& shape, Number value) {
    const Kind kind = shape.plain_kind_;
    const Type* const type = shape.kind_ == Kind::Enum ? shape.type() : nullptr;
    if (!type)
        return store(data, kind, value);

    std::uint64_t room = 0;
    if (const Fit fit = store(&room, kind, value); !fits(fit))
        return fit;
    if (!is_value_of(*type, load_integer(&room, kind).bits))
        return Fit::NotAnEnumerator;
    return store(data, kind, value);
}

template <class T>
Integer load_as(const void* data) {
    T value;
    std::memcpy(&value, data, sizeof value);
    return Integer::of(value);
}

} // namespace

const char* describe(Fit fit) {
    switch (fit) {
    case Fit::Exact:
        return " fits";
    case Fit::Rounded:
        return " would be rounded";
    case Fit::NotWhole:
        return " is not a whole number";
    case Fit::MayBeRounded:
        return " may have been rounded; write it as a string";
    case Fit::NotAnEnumerator:
        return " is not one of its values";
    default:
        return " is out of range";
    }
}

Fit store(void* data, Kind kind, double value) {
    return store_by_kind(data, kind, value);
}

Fit store(void* data, Kind kind, Integer value) {
    return store_by_kind(data, kind, value);
}

Fit store(void* data, const Shape& shape, double value) {
    return store_by_shape(data, shape, value);
}

Fit store(void* data, const Shape& shape, Integer value) {
    return store_by_shape(data, shape, value);
}

Integer load_integer(const void* data, Kind kind) {
    switch (kind) {
    case Kind::I8:
        return load_as<std::int8_t>(data);
    case Kind::I16:
        return load_as<std::int16_t>(data);
    case Kind::I32:
        return load_as<std::int32_t>(data);
    case Kind::I64:
        return load_as<std::int64_t>(data);
    case Kind::U16:
        return load_as<std::uint16_t>(data);
    case Kind::U32:
        return load_as<std::uint32_t>(data);
    case Kind::U64:
        return load_as<std::uint64_t>(data);
    default:
        return load_as<std::uint8_t>(data);
    }
}

std::optional<Integer> parse_digits(std::string_view digits, bool minus, int base) {
    const char* const last = digits.data() + digits.size();
    std::uint64_t magnitude = 0;
    const auto [end, error] = std::from_chars(digits.data(), last, magnitude, base);
    if (error != std::errc() || end != last || (minus && magnitude > std::uint64_t{1} << 63))
        return {};
    return Integer{minus ? 0 - magnitude : magnitude, minus && magnitude != 0};
}

} // namespace mirrorc::script
