// Evaluates an `EditCondition`.
#include <mirrorc/inspector.h>

namespace mirrorc {

namespace inspector_detail {
namespace {

enum class Order : std::uint8_t { Less, Equal, Greater, Unordered };

template <class T>
Order order_of(const T& left, const T& right) {
    return left < right    ? Order::Less
           : right < left  ? Order::Greater
           : left == right ? Order::Equal
                           : Order::Unordered;
}

std::optional<double> number_in(Ref value) {
    if (value.kind() == Kind::Boolean)
        return *value.get<bool>();
    const auto number = value.underlying().get<double>();
    return number ? *number : std::optional<double>();
}

bool is_set(Ref value) {
    if (const auto number = number_in(value))
        return *number != 0;
    return value.size() != 0 || value.target() || !value.get<std::string>().value_or("").empty();
}

Order compare(Ref value, std::string_view literal) {
    if (value.kind() == Kind::String)
        return order_of(value.get<std::string>().value_or(""), std::string(literal));
    if (literal == "true" || literal == "false" || literal == "nullptr")
        return order_of(is_set(value), literal == "true");

    // The literal is read as the value of a specifier is, so that `0.5f` and `0x10` work.
    const Specifier as_specifier[] = {{"Literal", literal}};
    std::optional<double> wanted = Named{"", as_specifier}.number("Literal");
    if (value.kind() == Kind::Enum) {
        if (const auto named = value.type()->enum_from_text(literal.substr(literal.rfind(':') + 1)))
            wanted = static_cast<double>(*named);
    } else if (wanted && value.kind() == Kind::F32) {
        wanted = static_cast<float>(*wanted);
    }
    const std::optional<double> number = number_in(value);
    return number && wanted ? order_of(*number, *wanted) : Order::Unordered;
}

/// Parses and evaluates a condition by recursive descent. It parses both sides of an operator,
/// whatever the value of the first.
struct Condition {
    bool either() {
        bool holds = both();
        while (take("||"))
            holds = both() || holds;
        return holds;
    }

    bool both() {
        bool holds = term();
        while (take("&&"))
            holds = term() && holds;
        return holds;
    }

    bool term() {
        if (take("!"))
            return !term();
        if (take("(")) {
            const bool holds = either();
            return take(")") && holds;
        }
        const std::string_view path = word();
        const std::string_view signs = take_until(rest.find_first_not_of(" =!<>"));
        const auto has = [&](char sign) { return signs.find(sign) != signs.npos; };
        const bool compares = has('=') || has('<') || has('>');
        const std::string_view literal = compares ? word() : "";
        bool holds = false;
        const auto found = read_path(object, path, [&](Ref value) {
            const Order order = compare(value, literal);
            const bool is_met = (has('<') && order == Order::Less) ||
                                (has('>') && order == Order::Greater) ||
                                (has('=') && order == Order::Equal);
            holds = compares ? is_met != has('!') : is_set(value);
        });
        return found && holds;
    }

    std::string_view word() {
        for (const std::string_view quote : {"'", "\""}) {
            if (take(quote)) {
                const std::string_view text = take_until(rest.find(quote));
                take(quote);
                return text;
            }
        }
        return take_until(rest.find_first_of(" =!<>&|)"));
    }

    bool take(std::string_view token) {
        take_until(rest.find_first_not_of(' '));
        if (rest.substr(0, token.size()) != token)
            return false;
        rest.remove_prefix(token.size());
        return true;
    }

    std::string_view take_until(std::size_t end) {
        const std::string_view taken = rest.substr(0, end);
        rest.remove_prefix(taken.size());
        return taken;
    }

    Ref object;
    std::string_view rest;
};

} // namespace
} // namespace inspector_detail

bool condition_holds(Ref object, std::string_view condition) {
    return inspector_detail::Condition{object, condition}.either();
}

} // namespace mirrorc
