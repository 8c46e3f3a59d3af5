#include "internal.h"

#include <algorithm>
#include <charconv>
#include <limits>

namespace mirrorc {

namespace {

template <class Float>
using BitsOf = std::conditional_t<sizeof(Float) == 4, std::uint32_t, std::uint64_t>;

// Floats are classified by their bits, because -ffast-math folds `std::isnan` to false.
template <class Float>
struct FloatBits {
    using Bits = BitsOf<Float>;
    static constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
    static constexpr Bits quiet = Bits{1} << (std::numeric_limits<Float>::digits - 2);
    static constexpr Bits infinity = sign - 2 * quiet;
};

template <class Float>
Node::Data float_data(Float value) {
    using Format = FloatBits<Float>;
    const auto bits = saving::read_as<BitsOf<Float>>(&value);
    if ((bits & Format::infinity) != Format::infinity)
        return Node::Data(std::in_place_type<Float>, value);
    std::string text = (bits & Format::sign) != 0 ? "-" : "";
    const auto payload = bits & (2 * Format::quiet - 1);
    text += payload == 0 ? "Infinity" : "NaN";
    if (payload != 0 && payload != Format::quiet) {
        char digits[16];
        text.append("(0x").append(digits, std::to_chars(digits, digits + 16, payload, 16).ptr);
        text += ')';
    }
    return text;
}

template <class Float>
std::optional<Float> non_finite(std::string_view text) {
    using Format = FloatBits<Float>;
    const bool negative = text.substr(0, 1) == "-";
    text.remove_prefix(negative ? 1 : 0);
    BitsOf<Float> payload = text == "NaN" ? Format::quiet : 0;
    if (text.substr(0, 6) == "NaN(0x" && text.back() == ')') {
        const auto [end, error] = std::from_chars(text.data() + 6, &text.back(), payload, 16);
        if (error != std::errc() || end != &text.back() || payload >= 2 * Format::quiet)
            return {};
    }
    if (payload == 0 && text != "Infinity")
        return {};
    const BitsOf<Float> bits = (negative ? Format::sign : 0) | Format::infinity | payload;
    return saving::read_as<Float>(&bits);
}

template <class T>
int order(const T& left, const T& right) {
    return left < right ? -1 : right < left ? 1 : 0;
}

int order(double left, double right) {
    const auto rank = [](double value) {
        const auto bits = saving::read_as<std::uint64_t>(&value);
        return bits >> 63 != 0 ? ~bits : bits | FloatBits<double>::sign;
    };
    return order(rank(left), rank(right));
}

int order(float left, float right) {
    return order(static_cast<double>(left), static_cast<double>(right));
}

int order(const Node& left, const Node& right) {
    return compare(left, right);
}

int order(const Node::Member& left, const Node::Member& right) {
    const int keys = left.key.compare(right.key);
    return keys != 0 ? keys : compare(left.value, right.value);
}

template <class T>
int order_each(const std::vector<T>& left, const std::vector<T>& right) {
    for (std::size_t at = 0; at < left.size() && at < right.size(); ++at) {
        if (const int difference = order(left[at], right[at]))
            return difference;
    }
    return order(left.size(), right.size());
}

int order(const Node::List& left, const Node::List& right) {
    return order_each(left.items, right.items);
}

int order(const Node::Record& left, const Node::Record& right) {
    return order_each(left.members, right.members);
}

} // namespace

std::optional<double> saving::non_finite_double(std::string_view text) {
    return non_finite<double>(text);
}

std::optional<float> saving::non_finite_float(std::string_view text) {
    return non_finite<float>(text);
}

std::optional<float> saving::narrowed(double value) {
    // The shortest digits of the greatest float denote a number slightly above it.
    constexpr double greatest = std::numeric_limits<float>::max();
    if ((value < 0 ? -value : value) >= greatest + 0x1p103)
        return {};
    return static_cast<float>(std::clamp(value, -greatest, greatest));
}

saving::Buffer<std::size_t>
saving::sorted_positions(std::size_t count, Callback<bool(std::size_t, std::size_t)> less) {
    Buffer<std::size_t> positions;
    positions.reserve(count);
    for (std::size_t at = 0; at < count; ++at)
        positions.push_back(at);
    std::sort(positions.begin(), positions.end(), less);
    return positions;
}

bool saving::is_utf8(std::string_view text) {
    for (std::size_t at = 0; at < text.size();) {
        if (text.size() - at >= 8 &&
            (read_as<std::uint64_t>(&text[at]) & 0x8080808080808080) == 0) {
            at += 8;
            continue;
        }
        const auto lead = static_cast<unsigned char>(text[at++]);
        if (lead < 0x80)
            continue;
        const std::size_t following = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
        if (lead < 0xc0 || lead > 0xf4 || text.size() - at < following)
            return false;
        std::uint32_t code = lead & (0x3fu >> following);
        for (const char byte : text.substr(at, following)) {
            if ((byte & 0xc0) != 0x80)
                return false;
            code = code << 6 | static_cast<std::uint32_t>(byte & 0x3f);
        }
        constexpr std::uint32_t least[] = {0, 0x80, 0x800, 0x10000};
        if (code < least[following] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
            return false;
        at += following;
    }
    return true;
}

bool saving::decode_hex(std::string_view digits, std::string& bytes) {
    if (digits.size() % 2 != 0)
        return false;
    bytes.clear();
    for (std::size_t at = 0; at < digits.size(); at += 2) {
        const char* const pair = &digits[at];
        unsigned char byte = 0;
        if (std::from_chars(pair, pair + 2, byte, 16).ptr != pair + 2)
            return false;
        bytes += static_cast<char>(byte);
    }
    return true;
}

Node::Node(float value) : data_(float_data(value)) {}

Node::Node(double value) : data_(float_data(value)) {}

Node::Node(std::string_view text) {
    if (saving::is_utf8(text)) {
        data_.emplace<std::string>(text);
        return;
    }
    std::string hex;
    for (const char byte : text) {
        hex += "0123456789abcdef"[byte >> 4 & 0xf];
        hex += "0123456789abcdef"[byte & 0xf];
    }
    data_ = Record{{{std::string(saving::bytes_key), hex}}};
}

const Node* Node::find(std::string_view key) const {
    if (const auto* record = as<Record>()) {
        for (const Member& member : record->members) {
            if (member.key == key)
                return &member.value;
        }
    }
    return nullptr;
}

std::optional<std::string> Node::text() const {
    if (const auto* plain = as<std::string>())
        return *plain;
    const Node* digits = find(saving::bytes_key);
    const auto* hex = digits ? digits->as<std::string>() : nullptr;
    std::string bytes;
    if (!hex || as<Record>()->members.size() != 1 || !saving::decode_hex(*hex, bytes))
        return {};
    return bytes;
}

int compare(const Node& left, const Node& right) {
    if (left.as<double>() && right.as<float>())
        return -compare(right, left);
    if (left.as<float>() && right.as<double>()) {
        const std::optional<float> rounded = saving::narrowed(*right.as<double>());
        return rounded ? order(*left.as<float>(), *rounded) : order(0.0, *right.as<double>());
    }
    if (left.data().index() != right.data().index())
        return order(left.data().index(), right.data().index());
    return saving::visit_data(left, [&](const auto& value) {
        return order(value, *right.as<std::decay_t<decltype(value)>>());
    });
}

} // namespace mirrorc
