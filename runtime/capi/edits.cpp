// Refuses an edit that would leave C++ with a dangling pointer, and expires references to the
// objects that an edit destroys.
#include "internal.h"

namespace mirrorc::capi {

namespace {

thread_local const mirrorc_use* innermost_use = nullptr;

bool is_in_use(Ref value, script::Edit edit) {
    return any_use([&](const void* used) { return script::would_endanger(value, edit, used); });
}

/// Whether `value` is a container in `whole` that lacks `ScriptReentrant`, or an object that
/// contains one.
bool has_walked_container(Ref whole, Ref value) {
    const script::Block edited{value, value.shape().size(), {}};
    return script::walk_with_properties(whole, [&](Ref part, const Property* property) {
        if (property && property->has("ScriptReentrant"))
            return script::Step::Skip;
        const Kind kind = part.kind();
        if (kind != Kind::Vector && kind != Kind::Set && kind != Kind::Map)
            return kind == Kind::Struct ? script::Step::Enter : script::Step::Skip;
        return edited.holds(part.data()) ? script::Step::Stop : script::Step::Skip;
    });
}

} // namespace

Result<> refuse(std::string_view reason) {
    defer(fail(MIRRORC_INVALID, reason));
    return Error::Unsupported;
}

bool any_use(Callback<bool(const void* address)> test) {
    for (const mirrorc_use* use = innermost_use; use; use = use->outer) {
        if (use->address && test(use->address))
            return true;
    }
    return false;
}

bool may_own_objects(const mirrorc_ref& value) {
    const Shape& shape = shape_of(value.shape);
    if (!detail::has(shape, Shape::Reflected))
        return owns_objects(ref_to(value).shape());
    const auto& type = static_cast<const Type&>(shape);
    return type.real_ ? owns_objects(ref_to(value).real().shape()) : owns_objects(type);
}

void ending(const mirrorc_ref& value) {
    // This is a fast path, since most objects that scripts drop are not polymorphic and own
    // nothing.
    if (const Shape& shape = shape_of(value.shape); detail::has(shape, Shape::Reflected)) {
        const auto& type = static_cast<const Type&>(shape);
        if (!type.real_ && !owns_objects(type))
            return script::end_range(value.data, type.size_, type.cpp_id);
    }
    ending(ref_to(value));
}

void ending(Ref value) {
    if (value.shape().kind_ <= Kind::Enum)
        return;
    const Ref whole = value.real();
    if (owns_objects(whole.shape()))
        script::ending(whole);
    else
        script::end_range(whole.data(), whole.shape().size(), whole.shape().cpp_id);
}

Result<> require_unpinned(Ref value, script::Edit edit) {
    if (script::is_pinned(value, edit))
        return refuse("C++ keeps a raw pointer to an element that this would move or destroy");
    if (is_in_use(value, edit))
        return refuse("C++ is using an object that this would move or destroy");
    return {};
}

Result<> require_unwalked(Ref value) {
    for (const mirrorc_use* use = innermost_use; use; use = use->outer) {
        if (use->walked && has_walked_container({use->address, shape_of(use->walked)}, value))
            return refuse("C++ may be walking this container, since it is calling back; if it "
                          "never does, mark the property or the function ScriptReentrant");
    }
    return {};
}

Result<> prepare_to_replace(Ref value) {
    if (const Result<> allowed = require_unwalked(value); !allowed)
        return allowed;
    if (!owns_objects(value.shape()))
        return {};
    const Result<> allowed = require_unpinned(value, script::Edit::Destroys);
    if (allowed)
        script::ending_contents(value);
    return allowed;
}

Result<> replace(Ref value, Ref source) {
    if (const Result<> allowed = require_unwalked(value); !allowed)
        return allowed;
    const bool is_assignable = value.shape().can(Shape::CopyAssignable) ||
                               (value.shape().can(Shape::MoveAssignable) && !source.is_const());
    if (!owns_objects(value.shape()) || !is_assignable)
        return value.set(source);
    if (value.data() == source.data())
        return {};
    if (const Result<> allowed = require_unpinned(value, script::Edit::Destroys); !allowed)
        return allowed;

    // The source may be one of the things that the value owns, as the next node of a list is.
    Result<Value> taken = Value::make(value.shape(), source);
    if (taken)
        script::ending_contents(value);
    return value.set(taken ? taken->ref().moved() : source);
}

} // namespace mirrorc::capi

const mirrorc_use** mirrorc_uses() {
    return &mirrorc::capi::innermost_use;
}

bool mirrorc_is_in_use(mirrorc_ref value) {
    using namespace mirrorc;
    return capi::is_in_use(capi::ref_to(value).real(), script::Edit::Removes);
}
