// Converts C++ values to `mcb_value`s.
#include "internal.h"

namespace mirrorc::bridge::detail {

namespace {

const rows::Binding* binding_of(const Shape& shape) {
    const auto& all = library().bindings;
    const auto found = all.find(shape.cpp_id);
    return found == all.end() ? nullptr : found->second;
}

mcb_value pack(const void* from, Packing packing) {
    mcb_value value = {packing.kind, 0, {}};
    if (packing.kind == MCB_COLOR)
        value.as.reals[3] = 1;
    if (!packing.bytes)
        std::memcpy(&value.as, from, std::size_t{4} * packing.count);
    for (int at = 0; packing.bytes && at < packing.count; ++at)
        value.as.reals[at] = static_cast<float>(static_cast<const std::uint8_t*>(from)[at]) / 255;
    return value;
}

} // namespace

Packing packing_of(const Shape& shape) {
    const rows::Binding* const binding = binding_of(shape);
    return binding ? binding->packing : Packing();
}

bool is_hosted(const Shape& shape) {
    const rows::Binding* const binding = binding_of(shape);
    return binding && binding->packing.kind == MCB_NIL;
}

bool is_shown(const Named& member) {
    return !member.has("ScriptHidden") && !member.has(library().hidden_by);
}

std::string name_of(const Shape& shape) {
    return std::string(shape.type() ? shape.type()->name : to_string(shape.kind()));
}

bool Codec::encode(Ref from, mcb_value& to, Packing packing) {
    to = {};
    if (packing.kind != MCB_NIL)
        return to = pack(from.data(), packing), true;
    if (const GodotForm* const form = godot_form(from.shape()))
        return encode_godot(*form, from, to);
    if (from.shape().cpp_id == cpp_id<Object>)
        return to = object_value(from.as<const Object>()->id()), true;
    switch (const Kind kind = from.kind()) {
    case Kind::Boolean:
        return to = number_value(*from.get<bool>()), true;
    case Kind::U64:
        // The host has no unsigned 64-bit integer, so the bits go into a signed one.
        return to = number_value(*from.get<std::uint64_t>()), true;
    case Kind::F32:
    case Kind::F64:
        return to = number_value(*from.get<double>()), true;
    case Kind::Enum:
        return encode(from.underlying(), to);
    case Kind::String:
        if (from.shape().can(Shape::Wide))
            return to = arena_.text(*from.get<std::string>()), true;
        return to = arena_.text(*from.get<std::string_view>()), true;
    case Kind::Struct:
        return encode_struct(from, to);
    case Kind::Object: {
        const Result<Ref> target = from.target();
        return target ? encode_object(*target, to)
                      : target.error() == Error::Empty || check(target.error());
    }
    case Kind::Optional:
        return from.size() == 0 || encode(*from.at(0), to);
    case Kind::Converted: {
        const Result<Value> value = from.converted();
        return check(value.error()) && encode(*value, to);
    }
    default:
        if (is_integer(kind))
            return to = number_value(*from.get<std::int64_t>()), true;
        if (is_container(kind))
            return encode_container(from, to);
        return from.shape().cpp_id == cpp_id<std::nullptr_t> ||
               fail("its C++ type is not one that the host has");
    }
}

bool Codec::encode_object(Ref object, mcb_value& to) {
    to = object_value(library().live.id_of(object));
    return to.kind != MCB_NIL || fail("this " + name_of(object.shape()) + " is not the host's");
}

bool Codec::encode_struct(Ref from, mcb_value& to) {
    if (const Packing packing = packing_of(from.shape()); packing.kind != MCB_NIL)
        return encode(from, to, packing);
    if (is_hosted(from.shape()))
        return encode_object(from, to);
    const std::vector<const Property*> properties = from.type()->all_properties();
    mcb_value* item = arena_.items(to, MCB_MAP, properties.size());
    to.count = 0;
    for (const Property* property : properties) {
        // A vector's `Normalized` has a `Normalized` too, and so on without end.
        const bool nests = property->is(Property::Computed) && property->shape->kind_ > Kind::Enum;
        if (!is_shown(*property) || property->shape->kind() == Kind::Event ||
            (nests && in_getter_) || from.type()->find_property(property->name) != property)
            continue;
        ++to.count;
        *item++ = arena_.text(property->name);
        bool done = false;
        const bool was_in_getter = std::exchange(in_getter_, in_getter_ || nests);
        const Result<> read =
            property->read(from, [&](Ref value) { done = encode(value, *item++); });
        in_getter_ = was_in_getter;
        if (!check(read) || !done)
            return within(std::string(property->name));
    }
    return true;
}

bool Codec::encode_container(Ref from, mcb_value& to) {
    const bool is_map = from.kind() == Kind::Map;
    mcb_value* item = arena_.items(to, is_map ? MCB_MAP : MCB_LIST, from.size());
    if (!is_map && from.kind() != Kind::Set) {
        for (std::size_t at = 0; at < to.count; ++at) {
            if (!encode(*from.at(at), item[at]))
                return within("element " + std::to_string(at));
        }
        return true;
    }
    return static_cast<bool>(from.for_each([&](Ref key, Ref element) -> Result<> {
        if (is_map && !encode(key, *item++))
            return Error::WrongType;
        return encode(element, *item++) ? Error::Ok : Error::WrongType;
    }));
}

} // namespace mirrorc::bridge::detail
