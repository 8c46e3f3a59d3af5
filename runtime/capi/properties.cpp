// Reading and writing a property from its row in the reflection tables.
#include "internal.h"

namespace mirrorc::capi {

namespace {

void* member_at(const Property& property, const void* self) {
    return pointer<char*>(self) + property.offset;
}

/// Passes the property's value to `visit`, through its getter if it has one.
mirrorc_status read(const Property& property, const void* self, Callback<Result<>(Ref)> visit) {
    return attempt([&] { return property.read(Ref(self, *property.owner), visit); });
}

mirrorc_status assign(const Property& property, void* self, Ref value) {
    return attempt([&] {
        if (property.is(Property::Indirect))
            return property.set(Ref(self, *property.owner), value);
        return replace(Ref(member_at(property, self), *property.shape), value);
    });
}

} // namespace

mirrorc_status get_bytes(const Property& property, const void* self, void* result) {
    detail::copy_plain(result, member_at(property, self), property.shape->size());
    return outcome();
}

mirrorc_status get_text(const Property& property, const void* self, mirrorc_text* result) {
    const auto& string = static_cast<const detail::StringShape&>(*property.shape);
    return read(property, self,
                [&](Ref value) { *result = keep(string.view(value.data()), string.unit_size); });
}

mirrorc_status get_address(const Property& property, const void* self, void* result) {
    out::Address{member_at(property, self)}.give(result);
    return outcome();
}

mirrorc_status get_object(const Property& property, const void* self, void* result,
                          const Heap* heap) {
    return read(property, self,
                [&](Ref value) { return make(*property.shape, heap, value.data(), result); });
}

mirrorc_status get_box(const Property& property, const void* self, void* result) {
    return get_object(property, self, result, box_heap());
}

mirrorc_status set_bytes(const Property& property, void* self, const void* value) {
    const Shape& shape = property.shape->complete();
    if (!detail::has(shape, Shape::CopyAssignable))
        return unsupported("the class cannot be assigned");
    // A script may assign a member to itself.
    std::memmove(member_at(property, self), value, shape.size_);
    return outcome();
}

mirrorc_status set_text(const Property& property, void* self, mirrorc_text value) {
    const Shape& string = *property.shape;
    MIRRORC_TRY {
        std::string units;
        if (!detail::write_text(string, member_at(property, self), {value.data, value.size},
                                units)) {
            defer(fail(MIRRORC_OUT_OF_RANGE,
                       string.can(Shape::Wide)
                           ? "the text is not UTF-8"
                           : "the text is too long for the array that holds it"));
        }
    }
    MIRRORC_CATCH
    return outcome();
}

mirrorc_status set_object(const Property& property, void* self, const void* value) {
    if (!property.shape->can(Shape::CopyAssignable))
        return unsupported("the class cannot be assigned");
    return assign(property, self, Ref(value, *property.shape));
}

mirrorc_status set_box(const Property& property, void* self, void* value) {
    return assign(property, self, Ref(value, *property.shape).moved());
}

} // namespace mirrorc::capi
