// The operations of `Ref` on any value, on strings and on pointers, for C.
#include "internal.h"

namespace mirrorc::capi {

namespace {

/// Finds the offset of a vector's pointers by looking at a sample, since no standard specifies it.
/// A vector with checked iterators has more members, and so a different size.
std::int32_t find_vector_bounds() {
    std::vector<int> sample;
    sample.reserve(3);
    sample.resize(2);
    const int* const bounds[] = {sample.data(), sample.data() + sample.size()};
    const auto* const bytes = reinterpret_cast<const unsigned char*>(&sample);
    for (std::size_t at = 0; at + sizeof bounds <= sizeof(std::vector<int>); at += sizeof(void*)) {
        if (std::memcmp(bytes + at, static_cast<const void*>(bounds), sizeof bounds) == 0)
            return static_cast<std::int32_t>(at);
    }
    return -1;
}

std::int32_t bounds_offset(const Shape& shape) {
    static const std::int32_t offset = find_vector_bounds();
    return shape.can(Shape::StdVector) && shape.size() == sizeof(std::vector<int>) ? offset : -1;
}

} // namespace
} // namespace mirrorc::capi

using namespace mirrorc;
using capi::attempt;
using capi::element_for;
using capi::ref_to;

void mirrorc_describe(const mirrorc_shape* erased, mirrorc_info* info) {
    const Shape& shape = capi::shape_of(erased);
    *info = {};
    info->cpp_id = shape.cpp_id;
    info->size = shape.size();
    info->element = capi::erased(shape.converted() ? shape.converted() : shape.element());
    info->key = capi::erased(shape.key());
    info->bounds_offset = capi::bounds_offset(shape);
    info->is_contiguous = shape.can(Shape::Contiguous);
    info->is_fixed = shape.kind_ == Kind::Array;
    info->is_polymorphic = shape.type() && shape.type()->is(Type::Polymorphic);
    info->is_number = shape.kind_ <= Kind::F64 || shape.kind_ == Kind::Enum;
    info->is_copyable = shape.can(Shape::CopyConstructible);
    info->owns_objects = capi::owns_objects(shape);
    info->holds_variant = script::holds_variant(shape);
    if (shape.kind_ == Kind::String)
        info->unit_size = static_cast<std::uint8_t>(detail::string_shape(shape).unit_size);

    if (const detail::PointerShape* pointer = detail::pointer_of(shape)) {
        info->is_pointer = true;
        info->is_raw_pointer = shape.can(Shape::Plain);
        info->is_borrowed = pointer->owns == Ownership::Borrowed;
        info->is_unique = pointer->owns == Ownership::Unique;
        info->is_shared = pointer->owns == Ownership::Shared;
        info->is_handle =
            !info->is_raw_pointer && !info->is_unique && !info->is_shared && !pointer->owner_shape;
        info->points_to_const = shape.can(Shape::ConstTarget);
    }
}

mirrorc_status mirrorc_create(const mirrorc_shape* erased, const void* source, void** result) {
    *result = nullptr;
    const Shape& shape = capi::shape_of(erased);
    return attempt([&] { return capi::make(shape, capi::box_heap(), source, result); });
}

mirrorc_status mirrorc_destroy(mirrorc_ref value) {
    const Shape& shape = capi::shape_of(value.shape);
    if (!value.data)
        return nullptr;
    capi::ending(value);
    return capi::destroy(shape, capi::box_heap(), value.data);
}

mirrorc_status mirrorc_assign(mirrorc_ref value, mirrorc_ref source, bool move) {
    const Ref from = capi::source_of(source.data, capi::shape_of(source.shape), move);
    return attempt([&] { return capi::replace(ref_to(value), from); });
}

mirrorc_status mirrorc_clear(mirrorc_ref value) {
    return attempt([&] {
        const Result<> prepared = capi::prepare_to_replace(ref_to(value));
        return prepared ? ref_to(value).clear() : prepared;
    });
}

mirrorc_status mirrorc_get_text(mirrorc_ref string, mirrorc_text* result) {
    return attempt([&]() -> Result<> {
        const Shape& shape = capi::shape_of(string.shape);
        if (shape.kind_ != Kind::String)
            return Error::WrongType;
        const detail::StringShape& operations = detail::string_shape(shape);
        const std::string_view units = operations.view(string.data);
        *result = shape.can(Shape::Wide) ? capi::keep(units, operations.unit_size)
                                         : mirrorc_text{units.data(), units.size()};
        return {};
    });
}

mirrorc_status mirrorc_set_text(mirrorc_ref string, mirrorc_text text) {
    const std::string_view view(text.data, text.size);
    return attempt([&]() -> Result<> {
        const Shape& shape = capi::shape_of(string.shape);
        if (shape.kind_ != Kind::String || !shape.can(Shape::View))
            return ref_to(string).set(view);
        static_cast<const detail::StringShape&>(shape).assign(string.data, view);
        return {};
    });
}

std::uint64_t mirrorc_real(mirrorc_ref* object) {
    Ref whole = ref_to(*object).real();
    // The bindings identify an object of a script's class by its C++ base.
    if (whole.type() && whole.type()->is(Type::Scripted))
        whole = whole.cast(*whole.type()->bases[0].type());
    *object = {whole.data(), capi::erased(&whole.shape())};
    return whole.type() ? whole.type()->id : 0;
}

mirrorc_status mirrorc_target(mirrorc_ref holder, const mirrorc_shape* type, void** result) {
    return attempt([&]() -> Result<> {
        const Shape& shape = capi::shape_of(holder.shape);
        Ref held = ref_to(holder);
        if (const detail::PointerShape* pointer = detail::pointer_of(shape)) {
            if (!pointer->get)
                return Error::Unsupported;
            held = Ref(pointer->get(holder.data), *pointer->target_shape);
        } else if (shape.kind_ == Kind::Optional) {
            held = held.at(0).value_or({});
        }
        *result = (type && held ? RefAccess::part(held, capi::shape_of(type).cpp_id) : held).data();
        return {};
    });
}

mirrorc_status mirrorc_fill(mirrorc_ref holder, void* element, bool move) {
    return attempt([&]() -> Result<> {
        const Ref own = ref_to(holder);
        // The value is copied first, because the element may be the one that it replaces.
        Result<Value> made = Value::copy(element_for(holder, element, move));
        if (!made)
            return made.error();
        if (const Result<> prepared = capi::prepare_to_replace(own); !prepared)
            return prepared;
        if (!is_pointer(own.kind())) {
            const Result<> emptied = own.clear();
            return emptied ? own.append(made->ref().moved()).error() : emptied;
        }
        const Result<Ref> target = own.emplace();
        return target ? target->set(made->ref().moved()) : target.error();
    });
}

mirrorc_status mirrorc_point_to(mirrorc_ref pointer, mirrorc_ref object) {
    return attempt([&] { return ref_to(pointer).point_to(ref_to(object)); });
}

mirrorc_status mirrorc_adopt(mirrorc_ref pointer, mirrorc_ref object, bool scripted) {
    return attempt([&]() -> Result<> {
        const detail::PointerShape* shape = detail::pointer_of(capi::shape_of(pointer.shape));
        const Ref part =
            shape ? RefAccess::part(ref_to(object), shape->target_shape->cpp_id) : Ref();
        if (!part)
            return Error::WrongType;
        const bool exact = !scripted && part.shape().cpp_id == capi::shape_of(object.shape).cpp_id;
        if (!shape->adopt || !(exact || part.shape().can(Shape::VirtualDestructor)))
            return Error::Unsupported;
        shape->adopt(pointer.data, part.data());
        detail::connect_shared_self(ref_to(pointer), ref_to(object));
        return {};
    });
}
