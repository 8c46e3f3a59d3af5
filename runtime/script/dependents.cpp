// Guesses which objects a library destroys along with another, as Box2D does the fixtures of a
// body.
//
// No header lists them. But the object is still intact before the call, so its pointers and getters
// can be followed. A wrong guess expires a reference early, which is an error and never a crash.
#include "internal.h"

#include <mirrorc/library.h>

namespace mirrorc {

namespace {

std::string in_lower_case(std::string_view name) {
    std::string text(name);
    for (char& letter : text)
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    return text;
}

bool names_an_owner(std::string_view member) {
    const std::string name = in_lower_case(member);
    const std::string_view words[] = {"parent", "owner",   "root",    "world",
                                      "scene",  "context", "manager", "container"};
    return detail::any_in(words,
                          [&](std::string_view word) { return name.find(word) != name.npos; });
}

bool is_link(const Shape* shape) {
    return shape && shape->kind() == Kind::Object && shape->ownership() == Ownership::Borrowed;
}

/// Only getters are called, since other functions, such as `Clone`, may create the object that they
/// return.
bool is_getter(const Function& function) {
    const std::string name = in_lower_case(function.name);
    return function.is(Function::Const) && function.parameters.empty() &&
           is_link(function.result) && (name.find("get") == 0 || name == "next");
}

bool holds_address(Ref object, const void* address) {
    const auto* const bytes = static_cast<const char*>(object.data());
    for (std::size_t at = 0; at + sizeof address <= object.shape().size(); at += alignof(void*)) {
        if (std::memcmp(bytes + at, static_cast<const void*>(&address), sizeof address) == 0)
            return true;
    }
    return false;
}

class Dependents {
public:
    Dependents(Ref object, const void* owner) : doomed_(object) {
        seen_.insert(object.real().data(), true);
        if (owner)
            seen_.insert(owner, true);
        found.push_back(object.real());
        for (std::size_t at = 0; at < found.size(); ++at) // NOLINT(modernize-loop-convert)
            follow_links(found[at]);
    }

    /// The object itself comes first.
    detail::Buffer<Ref> found;

private:
    void follow_links(Ref object) {
        const Type& type = *object.type();
        for (const Property& property : type.properties) {
            if (is_link(property.shape) && !names_an_owner(property.name))
                static_cast<void>(property.read(object, [&](Ref pointer) { consider(pointer); }));
        }
        for (const Function& function : type.functions) {
            if (!is_getter(function) || names_an_owner(function.name))
                continue;
            if (Result<Value> pointer = function.invoke(object))
                consider(pointer->ref());
        }
        for (const Base& base : type.bases) {
            if (base.type())
                follow_links(Ref(base.upcast(object.data()), *base.type()));
        }
    }

    void consider(Ref pointer) {
        const Ref declared = pointer.target().value_or({});
        const Ref target = declared.real();
        if (!target || !target.type() || target.type()->is_a(*doomed_.type()) ||
            seen_.find(declared.data()) || !seen_.insert(target.data(), true))
            return;
        // An object of a class that some function frees has its own lifetime, unless it points back
        // to this object.
        if (!target.type()->has("Abstract") || holds_address(target, doomed_.data()))
            found.push_back(target);
    }

    Ref doomed_;
    detail::Lookup<bool> seen_;
};

} // namespace

void library::end_dependents(Ref object, const void* owner) {
    if (script::lifetimes().watches.empty())
        return;
    const Dependents dependents(object, owner);
    // One of them may survive, so the objects that it keeps stay alive.
    for (std::size_t at = 1; at < dependents.found.size(); ++at)
        invalidate_before_move(dependents.found[at]);
}

} // namespace mirrorc
