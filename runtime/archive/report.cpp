// Formats paths and reasons for error messages.
#include "numbers/digits.h"

#include <cstdio>
#include <cstdlib>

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
        } else if constexpr (std::is_floating_point_v<T>) {
            char digits[number_room];
            const std::string text(digits, put_float(digits, value));
            const bool is_whole = text.size() > 2 && text.compare(text.size() - 2, 2, ".0") == 0;
            return is_whole ? text.substr(0, text.size() - 2) : text;
        } else if constexpr (std::is_arithmetic_v<T>) {
            return std::to_string(value);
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

namespace {

std::string describe_subscript(const Place& step) {
    if (step.unloaded_key)
        return describe(*step.unloaded_key);
    if (step.key_plan)
        return describe_key(*step.key_plan, step.map_key);
    if (step.map_key)
        return describe(*static_cast<const Node*>(step.map_key));
    return std::to_string(step.index);
}

} // namespace

std::string Place::text() const {
    // This runs where the stack is at its deepest, so it must not recurse.
    Buffer<const Place*> steps;
    for (const Place* step = this; step; step = step->outer)
        steps.push_back(step);
    std::string path(steps.back()->name);
    for (std::size_t at = steps.size() - 1; at-- != 0;) {
        const Place& step = *steps[at];
        if (step.name.data())
            path.append(path.empty() ? "" : ".").append(step.name);
        else
            path.append("[").append(describe_subscript(step)).append("]");
    }
    return path;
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
    return fail(Error::OutOfRange, place, {too_deep_reason});
}

bool Walk::links_in_serializer(const Place& place) {
    return fail(Error::Unsupported, place,
                {"a serializer can refer only to objects that a resolver names"});
}

bool Walk::not_stored(const Place& place) {
    return fail(Error::Unsupported, place, {"a checked value could not be stored"});
}

bool Walk::opaque(const Place& place) {
    return fail(Error::Unsupported, place,
                {"its type is not reflected, or its module is not registered; "
                 "mark it NoSerialize, or give it a serializer"});
}

void refuse_save(const Report& report) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    throw SaveError(report);
#else
    std::fprintf(stderr, "mirrorc: cannot save: %s\n", report.message().c_str());
    std::abort();
#endif
}

} // namespace saving
} // namespace mirrorc
