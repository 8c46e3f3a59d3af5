// Converts between Godot's values and `mcb_value`s.
#include "api.h"

#include <cmath>

namespace mirrorc::godot {

namespace {

constexpr int max_depth = 128;

/// Assigns by way of a variant, which Godot converts as it would an argument.
bool write_converted(const mcb_value& value, VariantType type, void* target) {
    Variant whole(value);
    if (value.kind == MCB_NIL && type >= GDEXTENSION_VARIANT_TYPE_CALLABLE)
        whole = Variant::make(type);
    else if (whole.type() != type && api.variant_can_convert_strict(whole.type(), type))
        whole = Variant::make(type, {&whole});
    if (whole.type() != type)
        return false;
    if (api.destroy[type])
        api.destroy[type](raw(target));
    api.unwrap[type](raw(target), raw(&whole));
    return true;
}

} // namespace

VariantType variant_type(std::uint32_t kind) {
    return static_cast<VariantType>(gd::detail::type_of_kind(kind));
}

std::size_t plain_size(std::uint32_t kind) {
    return kind < MCB_NATIVE ? gd::detail::facts(gd::detail::type_of_kind(kind)).size : 0;
}

Variant::Variant(const mcb_value& value) {
    const VariantType type = variant_type(value.kind);
    if (plain_size(value.kind) != 0) {
        api.wrap[type](raw(this), raw(&value.as));
    } else if (value.kind == MCB_TEXT) {
        const Text text({value.as.text, value.count});
        api.wrap[type](raw(this), raw(&text));
    } else if (value.kind >= MCB_NATIVE) {
        *this = native_variant(value);
    } else if (value.kind == MCB_OBJECT) {
        *this = object(api.object_get_instance_from_id(value.as.object));
    } else if (value.kind == MCB_LIST || value.kind == MCB_MAP) {
        *this = make(type);
        if (value.kind == MCB_LIST)
            Target(*this).call("resize", {value.count});
        const mcb_value* item = value.as.items;
        for (std::uint32_t at = 0; at < value.count; ++at) {
            const Variant key(value.kind == MCB_MAP ? *item++ : bridge::number_value(at));
            const Variant element(*item++);
            GDExtensionBool is_valid;
            api.variant_set(raw(this), raw(&key), raw(&element), &is_valid);
        }
    }
}

bool Reader::read(const void* variant, mcb_value& to, int depth) {
    to = {};
    const VariantType type = api.variant_get_type(raw(variant));
    if (static_cast<std::uint32_t>(type) >= gd::detail::type_count)
        return error = "a " + type_name(type) + " has no form in C++", false;
    switch (type) {
    case GDEXTENSION_VARIANT_TYPE_NIL:
        return true;
    case GDEXTENSION_VARIANT_TYPE_OBJECT:
        to = bridge::object_value(api.variant_get_object_instance_id(raw(variant)));
        if (to.kind == MCB_NIL || api.object_get_instance_from_id(to.as.object))
            return true;
        return error = "the object was freed", false;
    case GDEXTENSION_VARIANT_TYPE_STRING_NAME:
    case GDEXTENSION_VARIANT_TYPE_NODE_PATH: {
        Text text;
        api.variant_stringify(raw(variant), raw(&text));
        to = Text::read(&text, arena_);
        to.kind = keeps_native_types ? kind_of(type) : to.kind;
        return true;
    }
    case GDEXTENSION_VARIANT_TYPE_DICTIONARY:
        return read_container(variant, MCB_MAP, to, depth);
    default:
        // The packed arrays follow `ARRAY` in the enum.
        if (type == GDEXTENSION_VARIANT_TYPE_ARRAY ||
            (type > GDEXTENSION_VARIANT_TYPE_ARRAY && !keeps_native_types))
            return read_container(variant, MCB_LIST, to, depth);
        if (kind_of(type) >= MCB_NATIVE)
            return read_native(variant, type, to);
        return read_typed(api.inside[type](raw(variant)), kind_of(type), to);
    }
}

bool Reader::read_container(const void* variant, std::uint32_t kind, mcb_value& to, int depth) {
    if (depth == max_depth)
        return error = "the value holds itself, or nests too deeply", false;
    const std::int64_t size = Target(*static_cast<const Variant*>(variant)).call("size").integer();
    mcb_value* item = arena_.items(to, kind, static_cast<std::size_t>(size));
    Variant place;
    GDExtensionBool is_valid;
    api.variant_iter_init(raw(variant), raw(&place), &is_valid);
    for (std::int64_t at = 0; at < size; ++at) {
        Variant element;
        Variant value;
        api.variant_iter_get(raw(variant), raw(&place), raw(&element), &is_valid);
        if (kind == MCB_MAP)
            api.variant_get(raw(variant), raw(&element), raw(&value), &is_valid);
        if (!read(&element, *item++, depth + 1))
            return false;
        if (kind == MCB_MAP && !read(&value, *item++, depth + 1))
            return false;
        api.variant_iter_next(raw(variant), raw(&place), &is_valid);
    }
    return true;
}

bool Reader::read_typed(const void* source, std::uint32_t kind, mcb_value& to) {
    to = {kind, 0, {}};
    if (const std::size_t size = plain_size(kind)) {
        std::memcpy(&to.as, source, size);
    } else if (kind == MCB_TEXT) {
        to = Text::read(source, arena_);
    } else if (kind == MCB_OBJECT) {
        const void* const object = source ? *static_cast<const void* const*>(source) : nullptr;
        to = bridge::object_value(object ? api.object_get_instance_id(raw(object)) : 0);
    } else if (kind == MCB_ANY) {
        return read(source, to);
    } else {
        const Variant container(variant_type(kind), source);
        return read(&container, to);
    }
    return true;
}

mcb_value converted(const mcb_value& value, std::uint32_t kind) {
    if (kind == MCB_REAL && value.kind == MCB_INT)
        return bridge::number_value(static_cast<double>(value.as.integer));
    if (kind == MCB_INT && value.kind == MCB_REAL && std::fabs(value.as.real) < 0x1p63)
        return bridge::number_value(static_cast<std::int64_t>(value.as.real));
    return value;
}

bool write_typed(const mcb_value& given, std::uint32_t kind, void* target) {
    const mcb_value value = converted(given, kind);
    if (kind == MCB_ANY)
        return *static_cast<Variant*>(target) = Variant(value), true;
    if (kind == MCB_NIL)
        return true;
    if (value.kind != kind && (kind != MCB_OBJECT || value.kind != MCB_NIL))
        return kind != MCB_OBJECT && write_converted(value, variant_type(kind), target);
    if (const std::size_t size = plain_size(kind)) {
        std::memcpy(target, &value.as, size);
    } else if (kind == MCB_TEXT) {
        Text::assign(target, {value.count == 0 ? "" : value.as.text, value.count});
    } else if (kind == MCB_OBJECT) {
        const std::uint64_t id = value.kind == MCB_NIL ? 0 : value.as.object;
        const GDExtensionObjectPtr object = api.object_get_instance_from_id(id);
        // The caller will release one reference to a reference-counted result.
        if (is_ref_counted(id))
            api.ref_set_object(raw(target), object);
        else
            *static_cast<GDExtensionObjectPtr*>(target) = object;
    } else {
        return write_converted(value, variant_type(kind), target);
    }
    return true;
}

} // namespace mirrorc::godot
