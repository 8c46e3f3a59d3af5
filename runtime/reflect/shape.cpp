#include "internal.h"

namespace mirrorc {

using detail::has;
using detail::Operation;

std::string_view to_string(Kind kind) {
    static constexpr std::string_view names[] = {
        "bool",   "i8",      "i16",     "i32",       "i64",      "u8",    "u16",
        "u32",    "u64",     "f32",     "f64",       "string",   "enum",  "struct",
        "object", "pointer", "vector",  "array",     "set",      "map",   "optional",
        "pair",   "tuple",   "variant", "converted", "function", "event", "opaque"};
    static_assert(std::size(names) == static_cast<std::size_t>(Kind::Opaque) + 1);
    return names[static_cast<std::size_t>(kind)];
}

const Type* Shape::type() const {
    if (has(*this, Reflected))
        return static_cast<const Type*>(this);
    return resolve_ ? resolve_() : nullptr;
}

const Shape& Shape::complete() const {
    if (has(*this, PackedBit))
        return shape_of<bool>();
    const Type* described = kind_ == Kind::Struct ? type() : nullptr;
    return described ? *described : *this;
}

const Shape* Shape::element() const {
    if (const auto* pointer = detail::pointer_of(*this))
        return pointer->target_shape;
    const auto* container = detail::container_of(*this);
    return container ? container->element_shape : nullptr;
}

const Shape* Shape::key() const {
    const auto* container = detail::container_of(*this);
    return container ? container->key_shape : nullptr;
}

Span<const Shape*> Shape::parts() const {
    const detail::PartsShape* shape = detail::parts_of(*this);
    return shape ? shape->part_shapes : Span<const Shape*>();
}

const Shape* Shape::converted() const {
    return kind_ == Kind::Converted ? static_cast<const detail::ConvertedShape*>(this)->value_shape
                                    : nullptr;
}

Ownership Shape::ownership() const {
    const auto* pointer = detail::pointer_of(*this);
    return pointer ? pointer->owns : Ownership::Borrowed;
}

const Signature* Shape::signature() const {
    const bool is_called = kind_ == Kind::Function || kind_ == Kind::Event;
    return is_called ? &static_cast<const detail::CallableShape*>(this)->call : nullptr;
}

Result<> Shape::construct(void* storage) const {
    const Shape& shape = complete();
    if (!has(shape, DefaultConstructible))
        return Error::Unsupported;
    if (has(shape, Plain))
        std::memset(storage, 0, shape.size_);
    else
        shape.manage_(Operation::Construct, storage, const_cast<Shape*>(&shape));
    return {};
}

Result<> Shape::copy_construct(void* storage, const void* source) const {
    const Shape& shape = complete();
    if (!has(shape, CopyConstructible))
        return Error::Unsupported;
    if (has(shape, TriviallyCopyable))
        std::memcpy(storage, source, shape.size_);
    else
        shape.manage_(Operation::Copy, storage, const_cast<void*>(source));
    return {};
}

Result<> Shape::move_construct(void* storage, void* source) const {
    const Shape& shape = complete();
    if (has(shape, MoveConstructible) && !has(shape, TriviallyCopyable)) {
        shape.manage_(Operation::Move, storage, source);
    } else if (!has(shape, CopyConstructible) && has(shape, MoveAssignable) &&
               shape.construct(storage)) {
        // The type's move constructor might be a copy, and only its assignment is known to move.
        // That happens if it contains a `std::deque` of unique pointers.
        shape.manage_(Operation::MoveAssign, storage, source);
    } else {
        return shape.copy_construct(storage, source);
    }
    return {};
}

Result<> Shape::destroy(void* object) const {
    const Shape& shape = complete();
    if (!has(shape, Destructible))
        return Error::Unsupported;
    if (!has(shape, TriviallyCopyable))
        shape.manage_(Operation::Destroy, object, nullptr);
    return {};
}

} // namespace mirrorc
