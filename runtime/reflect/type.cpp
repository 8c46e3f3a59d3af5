#include "internal.h"

namespace mirrorc {

namespace {

/// Calls `find` for each direct base, and returns the first result that tests true.
template <class Find>
auto among_bases(const Type& type, Find find) -> decltype(find(type)) {
    for (const Base& base : type.bases) {
        if (const Type* described = base.type()) {
            if (const auto found = find(*described))
                return found;
        }
    }
    return {};
}

const Property* formerly_named(const Type& type, std::string_view name) {
    for (const Property& property : type.properties) {
        if (property.was_named(name))
            return &property;
    }
    return among_bases(type, [&](const Type& base) { return formerly_named(base, name); });
}

void collect_properties(const Type& type, detail::Buffer<const Type*>& seen,
                        std::vector<const Property*>& found) {
    if (detail::any_in(seen, [&](const Type* other) { return *other == type; }))
        return;
    seen.push_back(&type);
    for (const Base& base : type.bases) {
        if (const Type* described = base.type())
            collect_properties(*described, seen, found);
    }
    for (const Property& property : type.properties)
        found.push_back(&property);
}

} // namespace

bool detail::derives_from(const Type& type, std::uint64_t cpp_id) {
    return type.cpp_id == cpp_id ||
           among_bases(type, [&](const Type& base) { return derives_from(base, cpp_id); });
}

bool Type::derives_from(std::uint64_t other) const {
    return detail::derives_from(*this, other);
}

bool Type::is_a(const Type& other) const {
    return derives_from(other.cpp_id);
}

std::vector<const Type*> Type::derived() const {
    std::vector<const Type*> types;
    for (const Type* type : all_types()) {
        if (*type != *this && type->is_a(*this))
            types.push_back(type);
    }
    return types;
}

const Property* Type::inherited_property(std::string_view wanted) const {
    return among_bases(*this, [&](const Type& base) { return base.find_property(wanted); });
}

const Function* Type::inherited_function(std::string_view wanted) const {
    return among_bases(*this, [&](const Type& base) { return base.find_function(wanted); });
}

const Property* Type::find_static(std::string_view wanted) const {
    for (const Property& property : statics) {
        if (property.name == wanted)
            return &property;
    }
    return among_bases(*this, [&](const Type& base) { return base.find_static(wanted); });
}

const Property* Type::find_saved_property(std::string_view wanted) const {
    const Property* current = find_property(wanted);
    return current ? current : formerly_named(*this, wanted);
}

std::vector<const Property*> Type::all_properties() const {
    detail::Buffer<const Type*> seen;
    std::vector<const Property*> found;
    collect_properties(*this, seen, found);
    return found;
}

Result<const Function*> Type::resolve(std::string_view function, Ref object,
                                      Span<Ref> arguments) const {
    const Function* first = find_function(function);
    if (!first)
        return Error::NotFound;
    const Ref self = object.cast(*first->owner);
    const Result<const Function*> own =
        detail::best_overload(first->owner->functions, function, self ? self : object, arguments);
    if (own || own.error() == Error::Ambiguous)
        return own;
    const Function* inherited = among_bases(*first->owner, [&](const Type& base) {
        return base.resolve(function, object, arguments).value_or(nullptr);
    });
    return inherited ? inherited : own;
}

Result<Value> Type::apply(std::string_view function, Ref object, Span<Ref> arguments) const {
    if (const Function* only = find_function(function);
        only && !only->is(Function::Overloaded) &&
        (only->owner->bases.empty() || !only->owner->inherited_function(function)))
        return only->apply(object, arguments);
    const Result<const Function*> chosen = resolve(function, object, arguments);
    return chosen ? (*chosen)->apply(object, arguments) : chosen.error();
}

Result<Value> Type::create_from(Span<Ref> arguments) const {
    if (arguments.empty() && can(DefaultConstructible))
        return Value::make(*this);
    if (constructors.empty())
        return Error::Unsupported;
    const auto chosen = detail::best_overload(constructors, constructors[0].name, {}, arguments);
    return chosen ? (*chosen)->apply({}, arguments) : chosen.error();
}

} // namespace mirrorc
