// Following and rebinding pointers and handles.
#include "internal.h"

#include <mirrorc/detail/shared_self.h>

namespace mirrorc {

using namespace detail;

namespace {

Result<const PointerShape*> mutable_pointer(Ref pointer) {
    if (!pointer_of(pointer.shape()))
        return Error::WrongType;
    if (pointer.is_const())
        return Error::Constant;
    return pointer_of(pointer.shape());
}

/// Returns the address that a pointer of this shape stores when it points at `object`.
Result<void*> address_for(const PointerShape& pointer, Ref object) {
    const Ref part = RefAccess::part(object, pointer.target_shape->cpp_id);
    if (!part)
        return object ? Error::WrongType : Error::Empty;
    if (part.is_const() && !has(pointer, Shape::ConstTarget))
        return Error::Constant;
    return part.data();
}

/// Returns true if the pointer's `delete` would destroy the whole of such an object.
bool can_own(const PointerShape& pointer, const Shape& object) {
    return pointer.adopt && (object.cpp_id == pointer.target_shape->cpp_id ||
                             pointer.target_shape->can(Shape::VirtualDestructor));
}

/// Returns the first base of this type. If a class has that base twice, deleting through either one
/// destroys the whole object.
void* first_base(Ref object, std::uint64_t cpp_id) {
    if (object.shape().cpp_id == cpp_id)
        return object.data();
    for (const Base& base : object.type()->bases) {
        if (const Type* type = base.type(); type && derives_from(*type, cpp_id))
            return first_base(Ref(base.upcast(object.data()), *type), cpp_id);
    }
    return nullptr;
}

} // namespace

void detail::connect_shared_self(Ref pointer, Ref object) {
    const PointerShape& shape = *pointer_of(pointer.shape());
    if (!shape.share || !object.shape().can(Shape::SharesItself))
        return;
    Value owner = *Value::make(*shape.owner_shape);
    ErasedOwner erased{shape.owner_shape->cpp_id, owner.ref().data()};
    shape.get_owner(pointer.data(), erased.address);
    if (!object.shape().complete().manage_(Operation::IntroduceOwner, &erased, object.data()))
        return;
    shape.share(pointer.data(), erased.address, const_cast<void*>(shape.get(pointer.data())));
}

Result<Ref> Ref::target() const {
    const PointerShape* pointer = pointer_of(*shape_);
    if (!pointer)
        return Error::WrongType;
    if (!pointer->get)
        return Error::Unsupported;
    const void* address = pointer->get(data_);
    if (!address)
        return Error::Empty;
    // The target of a constant unique pointer is constant too, since it is a part of the owner.
    const bool constant =
        has(*pointer, Shape::ConstTarget) || (is_const() && pointer->owns == Ownership::Unique);
    const Passing access = constant ? Passing::ConstReference : Passing::Reference;
    return Ref(address, *pointer->target_shape, access).real();
}

Result<Ref> Ref::emplace(const Type* type) const {
    const auto found = mutable_pointer(*this);
    if (!found)
        return found.error();
    const PointerShape& pointer = **found;
    if (type && !derives_from(*type, pointer.target_shape->cpp_id))
        return Error::WrongType;
    const Shape& shape = type ? *type : pointer.target_shape->complete();
    if (!can_own(pointer, shape) || !has(shape, Shape::Newable | Shape::Plain))
        return Error::Unsupported;

    void* const created = has(shape, Shape::Plain)
                              ? std::memset(::operator new(shape.size_), 0, shape.size_)
                              : shape.manage_(Operation::New, nullptr, const_cast<Shape*>(&shape));
    // The caller may initialise the new object, even if the pointer is to `const`.
    const Ref object(created, shape);
    pointer.adopt(data_, first_base(object, pointer.target_shape->cpp_id));
    connect_shared_self(*this, object);
    return object;
}

Result<> Ref::point_to(Ref object) const {
    const auto pointer = mutable_pointer(*this);
    if (!pointer)
        return pointer.error();
    if (!(*pointer)->bind)
        return Error::Unsupported;
    const Result<void*> address = address_for(**pointer, object);
    if (address)
        (*pointer)->bind(data_, *address);
    return address.error();
}

Result<> detail::assign_pointer(Ref pointer, Ref source) {
    const PointerShape& to = *pointer_of(pointer.shape());
    const PointerShape& from = *pointer_of(source.shape());
    const Result<Ref> target = source.target();
    if (!target)
        return pointer.clear();
    const Result<void*> address = address_for(to, *target);
    if (!address)
        return address.error();

    if (to.owner_shape && from.owner_shape && to.owner_shape->cpp_id == from.owner_shape->cpp_id) {
        Value owner = *Value::make(*to.owner_shape);
        from.get_owner(source.data(), owner.ref().data());
        to.share(pointer.data(), owner.ref().data(), *address);
    } else if (from.release && source.allows(Passing::Move) && can_own(to, target->shape())) {
        from.release(source.data());
        to.adopt(pointer.data(), *address);
        connect_shared_self(pointer, *target);
    } else {
        return pointer.point_to(*target);
    }
    return {};
}

} // namespace mirrorc
