// Casts between the classes of an object, and visits its bases.
#include "internal.h"

namespace mirrorc {

using namespace detail;

namespace {

struct BaseSearch {
    std::uint64_t cpp_id;
    Real found = {};
    bool ambiguous = false;

    void among(const Type& type, void* object) {
        if (type.cpp_id == cpp_id) {
            ambiguous = ambiguous || (found.address && found.address != object);
            found = {&type, object};
            return;
        }
        for (const Base& base : type.bases) {
            if (const Type* described = base.type())
                among(*described, base.upcast(object));
        }
    }
};

Ref base_part(Ref object, std::uint64_t cpp_id) {
    BaseSearch search{cpp_id};
    search.among(*object.type(), object.data());
    if (!search.found.type || search.ambiguous)
        return {};
    return RefAccess::viewed(object, search.found.address, *search.found.type);
}

using BaseVisitor = Callback<Result<>(Ref, const Type&)>;

Result<> walk_bases(Ref object, const Type& type, Buffer<Real>& shared, BaseVisitor visit) {
    for (const Base& base : type.bases) {
        const Real part{base.type(), base.upcast(object.data())};
        if (!part.type)
            return Error::NotFound;
        if (base.is_virtual) {
            const auto same = [&](Real seen) {
                return *seen.type == *part.type && seen.address == part.address;
            };
            if (any_in(shared, same))
                continue;
            shared.push_back(part);
        }
        const Ref inner = RefAccess::inside(object, part.address, *part.type);
        if (const Result<> walked = walk_bases(inner, *part.type, shared, visit); !walked)
            return walked;
    }
    return visit(RefAccess::inside(object, object.data(), type), type);
}

/// Returns true if `type`, or a base of it that derives from the hook's owner, overrides the
/// virtual `hook` and marks the override with `flag` too. The override would otherwise be called
/// twice.
bool is_overridden_and_marked(const Type& type, const Function& hook, Function::Flag flag) {
    if (type == *hook.owner || !type.is_a(*hook.owner))
        return false;
    for (const Function& own : type.functions) {
        if (own.is(flag) && own.name == hook.name &&
            own.parameters.size() == hook.parameters.size())
            return true;
    }
    return any_in(type.bases, [&](const Base& base) {
        return base.type() && is_overridden_and_marked(*base.type(), hook, flag);
    });
}

Result<> run_hooks(Ref object, Function::Flag flag, Ref argument) {
    const Ref whole = object.real();
    return for_each_base(whole, [&](Ref part, const Type& type) -> Result<> {
        for (const Function& hook : type.functions) {
            if (!hook.is(flag) ||
                (hook.is(Function::Virtual) && is_overridden_and_marked(*whole.type(), hook, flag)))
                continue;
            const std::size_t count = argument && !hook.parameters.empty() ? 1 : 0;
            if (const Result<Value> called = hook.apply(part, {&argument, count}); !called)
                return called.error();
        }
        return {};
    });
}

} // namespace

Result<> detail::for_each_base(Ref object, BaseVisitor visit) {
    if (object.kind() != Kind::Struct)
        return Error::WrongType;
    Buffer<Real> shared;
    return walk_bases(object, *object.type(), shared, visit);
}

Result<Ref> detail::receiver(Ref object, const Type& owner) {
    if (const Ref part = object.cast(owner))
        return part;
    const bool empty = !object || (pointer_of(object.shape()) && !object.target());
    return empty ? Error::Empty : Error::WrongObject;
}

Ref Ref::real() const {
    const Type* declared = type();
    if (!declared || !declared->real_)
        return *this;
    const Real whole = declared->real_(data_);
    // For a class without `GENERATED_BODY()`, or an unregistered template instance, `whole` is a
    // base class or null.
    return whole.type && whole.type->is_a(*declared) ? Ref(whole.address, *whole.type, access_)
                                                     : *this;
}

Ref Ref::part(std::uint64_t cpp_id) const {
    if (shape_->cpp_id == cpp_id)
        return *this;
    if (shape_->kind_ != Kind::Struct || !type())
        return {};
    const Ref base = base_part(*this, cpp_id);
    return base ? base : base_part(real(), cpp_id);
}

Ref Ref::cast(const Type& type) const {
    if (!pointer_of(*shape_))
        return part(type.cpp_id);
    const auto& pointer = *pointer_of(*shape_);
    const Result<Ref> whole = target();
    if (!whole)
        return {};
    // The cast starts at the declared class, because the whole object may have that base twice.
    const Ref declared(pointer.get(data_), *pointer.target_shape, whole->access_);
    return declared.part(type.cpp_id);
}

Result<> Ref::for_each_property(Callback<Result<>(Ref, const Property&)> visit) const {
    return for_each_base(*this, [&](Ref part, const Type& type) -> Result<> {
        for (const Property& property : type.properties) {
            if (const Result<> visited = visit(part, property); !visited)
                return visited;
        }
        return {};
    });
}

Result<> post_load(Ref object) {
    return run_hooks(object, Function::PostLoad, {});
}

Result<> notify_changed(Ref object, std::string_view property) {
    return run_hooks(object, Function::PropertyChanged, property);
}

} // namespace mirrorc
