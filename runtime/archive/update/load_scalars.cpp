// Numbers, enums and strings.
#include "loader.h"

namespace mirrorc::saving::updating {

bool Loader::load_scalar(const Node& node, const Target& to, const Place& place) {
    const Ref staged = stage(to, place);
    // Another member of its union may have left any byte in a `bool`.
    const bool as_byte = to.in_union && staged.kind() == Kind::Boolean && !node.as<bool>();
    if (!staged ||
        !read_scalar(node, as_byte ? Ref(staged.data(), shape_of<std::uint8_t>()) : staged, place))
        return false;
    for (std::size_t at = 0; to.in_union && at < staged.shape().size(); ++at) {
        const char byte = static_cast<const char*>(staged.data())[at];
        const void* address = static_cast<const char*>(to.value.data()) + at;
        if (const char* said = union_bytes_.find(address); said && *said != byte) {
            return fail(Error::Ambiguous, place,
                        {"another member of its union has a different value; remove one of them"});
        }
        union_bytes_[address] = byte;
    }
    return replace(to, staged);
}

bool Loader::read_scalar(const Node& node, Ref value, const Place& place) {
    const Kind kind = value.kind();
    if (is_integer(kind))
        return read_integer(node, value, place);
    if (is_floating(kind))
        return read_floating(node, value, place);
    if (kind == Kind::Boolean)
        return (node.as<bool>() && value.set(*node.as<bool>())) ||
               expected("true or false", node, place);

    const auto* name = node.as<std::string>();
    if (kind == Kind::Enum) {
        if (!name)
            return read_scalar(node, value.underlying(), place);
        const Result<> found = set_enum_text(value, *name);
        return found || fail(found.error(), place,
                             {describe(node), " is not a value of ", value.type()->name});
    }

    std::optional<std::string> bytes = name ? std::nullopt : node.text();
    if (!name && !bytes)
        return expected("a string", node, place);
    const std::string_view text = name ? *name : *bytes;
    if (value.shape().can(Shape::View))
        return fail(Error::Unsupported, place, {"a view cannot own the text"});
    if (!value.set(text))
        return does_not_fit(node, "this string", place);
    // One that ends at a NUL, or has a fixed capacity, may cut the text short.
    return value.get<std::string_view>()->size() == text.size() ||
           does_not_fit(node, "this string", place);
}

bool Loader::read_integer(const Node& node, Ref value, const Place& place) {
    Result<> stored;
    if (const auto* natural = node.as<std::uint64_t>()) {
        stored = value.set(*natural);
    } else if (const auto* negative = node.as<std::int64_t>()) {
        stored = value.set(*negative);
    } else if (node.as<double>() || node.as<float>()) {
        const double real = node.as<double>() ? *node.as<double>() : *node.as<float>();
        // From here on, a parser may have rounded the digits.
        const bool exact = real > -0x1p53 && real < 0x1p53 &&
                           static_cast<double>(static_cast<std::int64_t>(real)) == real;
        stored = exact ? value.set(static_cast<std::int64_t>(real)) : Error::OutOfRange;
    } else {
        return expected("an integer", node, place);
    }
    return stored || does_not_fit(node, to_string(value.kind()), place);
}

bool Loader::read_floating(const Node& node, Ref value, const Place& place) {
    const bool single = value.kind() == Kind::F32;
    const auto store = [&](const auto& number) {
        if (number)
            std::memcpy(value.data(), &*number, sizeof *number);
        return number.has_value();
    };
    if (const auto* text = node.as<std::string>()) {
        return (single ? store(non_finite_float(*text)) : store(non_finite_double(*text))) ||
               expected("a number", node, place);
    }
    const auto widen = [](const auto& held) -> std::optional<double> {
        using T = std::decay_t<decltype(held)>;
        if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>)
            return static_cast<double>(held);
        return {};
    };
    const std::optional<double> wide = visit_data(node, widen);
    if (!wide)
        return expected("a number", node, place);
    return (single ? store(narrowed(*wide)) : store(wide)) || does_not_fit(node, "f32", place);
}

bool Loader::check_bits(Ref value, std::uint32_t bits, const Node& node, const Place& place) {
    const Ref number = value.underlying();
    if (bits == 0 || bits >= 64 || !is_integer(number.kind()))
        return true;
    const Result<std::int64_t> given = number.get<std::int64_t>();
    const std::uint32_t magnitude = is_signed(number.kind()) ? bits - 1 : bits;
    return (given && (*given < 0 ? ~*given : *given) >> magnitude == 0) ||
           does_not_fit(node, join({std::to_string(bits), " bits"}), place);
}

bool Loader::does_not_fit(const Node& node, std::string_view what, const Place& place) {
    return fail(Error::OutOfRange, place, {describe(node), " does not fit ", what});
}

} // namespace mirrorc::saving::updating
