#include "base_values.h"

namespace mirrorc::capi {

namespace {

/// Whether a value contains no pointer and no function, whose targets a constructor may have
/// replaced.
bool is_data(const Shape& shape, int depth) {
    const Kind kind = shape.kind();
    if (depth == 0 || shape.can(Shape::View))
        return false;
    if (is_container(kind))
        return !detail::any_inner(shape, [&](const Shape& it) { return !is_data(it, depth - 1); });
    if (kind != Kind::Struct)
        return kind <= Kind::Enum;
    for (const Property* property : shape.type()->all_properties()) {
        if (!is_data(*property->shape, depth - 1))
            return false;
    }
    return true;
}

} // namespace

Ref native_part(const script::Instance& instance) {
    const Base& base = instance.type().bases[0];
    return Ref(base.upcast(instance.object().data()), *base.type());
}

BaseValues* save_base(const script::Instance* instance) {
    auto* const saved = new BaseValues;
    defer(attempt([&] {
        return native_part(*instance).for_each_property([&](Ref owner, const Property& property) {
            if (property.is(Property::Const) || !is_data(*property.shape, 8))
                return;
            if (Result<Value> value = property.get(owner))
                saved->emplace_back(&property, *std::move(value));
        });
    }));
    return saved;
}

void restore_base(const script::Instance* instance, BaseValues* saved) {
    for (std::size_t at = 0; instance && at < saved->size(); ++at) {
        const Ref before = (*saved)[at].second;
        defer(attempt([&]() -> Result<> {
            // Returning an error stops an unchanged value from going through the setter.
            static_cast<void>((*saved)[at].first->edit(native_part(*instance), [&](Ref value) {
                return equal(value, before) ? Error::Empty : replace(value, before);
            }));
            return {};
        }));
    }
    delete saved;
}

} // namespace mirrorc::capi
