#include "internal.h"

#include <algorithm>

namespace mirrorc {

using namespace detail;

namespace {

struct PathPart {
    bool bracketed = false;
    /// If the text was in quotes, this still has its escapes.
    std::string_view text;
    bool quoted = false;
    std::string_view rest;
};

Result<PathPart> bracketed_part(std::string_view path) {
    if (path.size() < 2 || path[1] != '"') {
        const std::size_t close = path.find(']');
        if (close == path.npos || close == 1)
            return Error::Syntax;
        return PathPart{true, path.substr(1, close - 1), false, path.substr(close + 1)};
    }
    for (std::size_t at = 2; at < path.size(); at += path[at] == '\\' ? 2 : 1) {
        if (path[at] == '"') {
            if (path.substr(at + 1, 1) != "]")
                break;
            return PathPart{true, path.substr(2, at - 2), true, path.substr(at + 2)};
        }
    }
    return Error::Syntax;
}

/// The first name of a path has no dot before it.
Result<PathPart> next_part(std::string_view path, bool first) {
    if (path.front() == '[')
        return bracketed_part(path);
    if ((path.front() == '.') == first)
        return Error::Syntax;
    path.remove_prefix(first ? 0 : 1);
    const std::size_t end = std::min(path.find_first_of(".[]"), path.size());
    if (end == 0)
        return Error::Syntax;
    return PathPart{false, path.substr(0, end), false, path.substr(end)};
}

std::string unescaped(const PathPart& part) {
    std::string text;
    for (std::size_t at = 0; at < part.text.size(); ++at)
        text += part.text[part.quoted && part.text[at] == '\\' ? ++at : at];
    return text;
}

Result<> parse_key(Ref key, std::string_view text) {
    const Kind kind = key.kind();
    if (kind == Kind::Enum)
        return set_enum_text(key, text);
    if (kind == Kind::Boolean && (text == "true" || text == "false"))
        return key.set(text == "true");
    if (const auto integer = parse_integer(text); integer && is_integer(kind))
        return store_integer(key.data(), kind, *integer);
    if (const auto number = parse_number(text); number && is_floating(kind))
        return key.set(*number);
    return Error::WrongType;
}

Result<Ref> element_of(Ref container, const PathPart& part) {
    const Kind kind = container.kind();
    if (kind != Kind::Map && kind != Kind::Set) {
        const std::optional<Integer> index = parse_integer(part.text);
        if (!index || part.quoted)
            return Error::WrongType;
        if (!index->fits(8 * sizeof(std::size_t), false))
            return Error::OutOfRange;
        return container.at(static_cast<std::size_t>(index->bits));
    }
    const std::string text = unescaped(part);
    if (container.shape().key()->kind() == Kind::String)
        return container.find(text);
    Result<Value> key = Value::make(*container.shape().key());
    const Result<> parsed = key ? parse_key(key->ref(), text) : key.error();
    return parsed ? container.find(key->ref()) : parsed.error();
}

bool holds_one(Ref value) {
    return value.shape().kind_ == Kind::Optional || value.shape().kind_ == Kind::Variant;
}

bool is_wrapper(Ref value) {
    return pointer_of(value.shape()) || holds_one(value);
}

Result<Ref> unwrap(Ref value) {
    return holds_one(value) ? value.at(0) : value.target();
}

Result<Ref> look_through(Ref value) {
    if (!is_wrapper(value))
        return value.real();
    const Result<Ref> inner = unwrap(value);
    return inner ? look_through(*inner) : inner;
}

struct PathWalker {
    bool changes;
    Callback<Result<>(Ref)> visit;

    Result<> from(Ref value, std::string_view path, std::size_t depth) const {
        if (path.empty())
            return changes && value.is_const() ? Error::Constant
                                               : visit(changes ? value : value.as_const());
        const Result<PathPart> part =
            depth < max_path_steps ? next_part(path, depth == 0) : Error::OutOfRange;
        if (!part)
            return part.error();
        const bool star = !part->bracketed && part->text == "*";
        const Result<Ref> inner = star ? unwrap(value) : look_through(value);
        if (!inner)
            return inner.error();
        const auto onward = [&](Ref next) { return from(next, part->rest, depth + 1); };

        if (star)
            return onward(*inner);
        if (part->bracketed) {
            const Result<Ref> element = element_of(*inner, *part);
            return element ? onward(*element) : element.error();
        }
        if (inner->kind() == Kind::Pair && (part->text == "first" || part->text == "second"))
            return onward(*inner->at(part->text == "first" ? 0 : 1));
        if (inner->kind() != Kind::Struct)
            return Error::WrongType;
        const Property* property = inner->type()->find_property(part->text);
        if (!property)
            return Error::NotFound;
        if (!changes)
            return property->read(*inner, onward);
        const Result<> changed = property->edit(*inner, onward);
        return changed ? notify_changed(*inner, property->name) : changed;
    }
};

} // namespace

Result<> read_path(Ref object, std::string_view path, Callback<Result<>(Ref)> visit) {
    return object ? PathWalker{false, visit}.from(object, path, 0) : Error::Empty;
}

Result<> edit_path(Ref object, std::string_view path, Callback<Result<>(Ref)> change) {
    return object ? PathWalker{true, change}.from(object, path, 0) : Error::Empty;
}

Result<Value> get_path(Ref object, std::string_view path) {
    Result<Value> value = Error::Empty;
    const Result<> found = read_path(object, path, [&](Ref end) { value = Value::copy(end); });
    if (!found)
        value = found.error();
    return value;
}

} // namespace mirrorc
