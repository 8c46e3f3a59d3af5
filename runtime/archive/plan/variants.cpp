// Chooses the names under which the alternatives of a variant are saved.
#include "../values.h"

namespace mirrorc::saving {

namespace {

std::string pointer_name(const Shape& pointer) {
    const std::string target = alternative_name(*pointer.element());
    const char* const constant = pointer.can(Shape::ConstTarget) ? "const " : "";
    switch (pointer.ownership()) {
    case Ownership::Borrowed:
        return join({constant, target, "*"});
    case Ownership::Unique:
        return join({"unique<", constant, target, ">"});
    case Ownership::Shared:
        return join({"shared<", constant, target, ">"});
    default:
        return join({"weak<", constant, target, ">"});
    }
}

bool is_renamed_from(const Shape& shape, std::string_view name) {
    const Type* const old = shape.type() ? find_saved_type(name) : nullptr;
    return old && *old == *shape.type();
}

/// Returns whether both the name and the shape are integers, or both are floats, so that a load may
/// convert.
bool is_resized_from(const Shape& shape, std::string_view name) {
    for (int code = static_cast<int>(Kind::I8); code <= static_cast<int>(Kind::F64); ++code) {
        const auto old = static_cast<Kind>(code);
        if (name == to_string(old))
            return is_integer(old) ? is_integer(shape.kind()) : is_floating(shape.kind());
    }
    return false;
}

/// Returns the index of the only alternative that passes `test`, or nothing if none or several do.
std::optional<std::size_t> only_alternative(const Plan& variant, Callback<bool(const Plan&)> test) {
    std::optional<std::size_t> found;
    for (std::size_t index = 0; index < variant.parts.size(); ++index) {
        if (!variant.parts[index] || !test(*variant.parts[index]))
            continue;
        if (found)
            return {};
        found = index;
    }
    return found;
}

} // namespace

std::string alternative_name(const Shape& shape) {
    if (shape.type())
        return std::string(shape.type()->name);
    if (shape.converted())
        return alternative_name(*shape.converted());
    if (is_pointer(shape.kind()))
        return pointer_name(shape);
    std::string name(to_string(shape.kind()));
    if (!is_container(shape.kind()))
        return name;

    const char* separator = "<";
    const auto add = [&](const Shape* inner) {
        name += join({std::exchange(separator, ", "), inner ? alternative_name(*inner) : "none"});
    };
    for (const Shape* part : shape.parts())
        add(part);
    if (shape.key() && shape.kind() != Kind::Set)
        add(shape.key());
    if (shape.element())
        add(shape.element());
    if (shape.kind() == Kind::Array)
        name +=
            ", " + std::to_string(static_cast<const detail::ContainerShape&>(shape).count(nullptr));
    return name + ">";
}

std::optional<std::size_t> find_alternative(const Plan& variant, std::string_view name) {
    const auto is_named = [&](const Plan& one) { return one.label == name; };
    const auto was_named = [&](const Plan& one) {
        return is_renamed_from(*one.shape, name) || is_resized_from(*one.shape, name);
    };
    const std::optional<std::size_t> exact = only_alternative(variant, is_named);
    return exact ? exact : only_alternative(variant, was_named);
}

Object active_alternative(const Plan& variant, const void* value) {
    const std::size_t index = variant.variant().index(offset_by(value, 0));
    if (index >= variant.parts.size())
        return {nullptr, nullptr};
    return {variant.parts[index], variant.at(value, index)};
}

} // namespace mirrorc::saving
