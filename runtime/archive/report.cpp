// Paths and reasons, as people read them.
#include "internal.h"

#include <charconv>

namespace mirrorc {

std::string Report::message() const {
    const std::string_view why = reason.empty() ? to_string(error) : reason;
    return saving::join({path, path.empty() ? "" : ": ", why});
}

namespace saving {

std::string join(std::initializer_list<std::string_view> parts) {
    std::string text;
    for (const std::string_view part : parts)
        text += part;
    return text;
}

std::string describe(const Node& node) {
    const auto spell = [](const auto& value) -> std::string {
        using T = std::decay_t<decltype(value)>;
        if constexpr (std::is_same_v<T, bool>) {
            return value ? "true" : "false";
        } else if constexpr (std::is_arithmetic_v<T>) {
            char digits[32];
            return {digits, std::to_chars(digits, std::end(digits), value).ptr};
        } else if constexpr (std::is_same_v<T, std::string>) {
            std::string quoted = "\"";
            for (const char letter : value)
                quoted.append(letter == '"' || letter == '\\' ? 1 : 0, '\\').append(1, letter);
            return quoted + '"';
        } else if constexpr (std::is_same_v<T, Node::List>) {
            return "a list";
        } else {
            return std::is_same_v<T, Node::Record> ? "a record" : "null";
        }
    };
    return visit_data(node, spell);
}

std::string describe(const Shape& shape) {
    return std::string(shape.type() ? shape.type()->name : to_string(shape.kind()));
}

std::string Place::text() const {
    if (!outer)
        return std::string(name);
    const std::string before = outer->text();
    if (name.data())
        return join({before, before.empty() ? "" : ".", name});
    return join({before, "[", map_key ? describe(*map_key) : std::to_string(index), "]"});
}

bool Walk::fail(Error error, const Place& place, std::initializer_list<std::string_view> reason) {
    if (report)
        report = {error, join(reason), place.text()};
    return false;
}

bool Walk::expected(std::string_view wanted, const Node& found, const Place& place) {
    return fail(Error::WrongType, place, {"expected ", wanted, ", found ", describe(found)});
}

bool Walk::too_deep(const Place& place) {
    return fail(Error::OutOfRange, place,
                {"nested more than ", std::to_string(max_depth), " levels deep"});
}

bool Walk::links_in_serializer(const Place& place) {
    return fail(Error::Unsupported, place,
                {"a serializer can refer only to objects that a resolver names"});
}

bool Walk::opaque(const Place& place) {
    return fail(Error::Unsupported, place,
                {"its type is not reflected, or its module is not registered; "
                 "mark it NoSerialize, or give it a serializer"});
}

} // namespace saving
} // namespace mirrorc
