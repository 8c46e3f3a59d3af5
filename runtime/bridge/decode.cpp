// Converts `mcb_value`s to C++ values.
#include "internal.h"

#include <mirrorc/script/number.h>

#include <algorithm>
#include <cmath>

namespace mirrorc::bridge::detail {

bool Codec::mismatch(const mcb_value& from, const std::string& wanted) {
    const char* const native = gd::detail::facts(gd::detail::type_of_kind(from.kind)).name;
    return fail("expected " + wanted + ", not " +
                (from.kind < MCB_NATIVE ? kind_name(from.kind) : std::string("a ") + native));
}

bool Codec::decode(const mcb_value& from, Ref to, Packing packing) {
    if (packing.kind != MCB_NIL)
        return decode_packed(from, to, packing);
    if (const GodotForm* const form = godot_form(to.shape()))
        return decode_godot(*form, from, to);
    if (from.kind >= MCB_NATIVE && to.kind() != Kind::Optional) {
        if (const mcb_value common = in_common_form(from, arena_); common.kind != from.kind)
            return decode(common, to);
    }
    if (to.shape().cpp_id == cpp_id<Object>) {
        if (from.kind != MCB_OBJECT && from.kind != MCB_NIL)
            return mismatch(from, "an object");
        return *to.as<Object>() = Object(from.kind == MCB_NIL ? 0 : from.as.object), true;
    }
    switch (const Kind kind = to.kind()) {
    case Kind::Enum:
        return decode_number(from, to.underlying());
    case Kind::String:
        if (from.kind != MCB_TEXT)
            return mismatch(from, "a string");
        return check(to.set(std::string_view(from.as.text, from.count)));
    case Kind::Struct:
        packing = packing_of(to.shape());
        return packing.kind == MCB_NIL ? decode_struct(from, to) : decode_packed(from, to, packing);
    case Kind::Object:
        return decode_pointer(from, to);
    case Kind::Optional:
        return check(to.resize(from.kind == MCB_NIL ? 0 : 1)) &&
               (from.kind == MCB_NIL || decode(from, *to.at(0)));
    case Kind::Converted: {
        Result<Value> value = Value::make(*to.shape().converted());
        return check(value.error()) && decode(from, *value) && check(to.set(*value));
    }
    case Kind::Set:
    case Kind::Map:
        return decode_keyed(from, to);
    default:
        if (is_container(kind))
            return decode_list(from, to);
        return kind <= Kind::F64 ? decode_number(from, to)
                                 : fail("its C++ type is not one that the host has");
    }
}

bool Codec::decode_number(const mcb_value& from, Ref to) {
    const Kind kind = to.kind();
    const bool is_real = from.kind == MCB_REAL;
    if (!is_real && from.kind != MCB_INT && from.kind != MCB_BOOL)
        return mismatch(from, kind == Kind::Boolean ? "a bool" : "a number");
    const std::int64_t integer = from.kind == MCB_BOOL ? from.as.boolean : from.as.integer;
    if (kind == Kind::Boolean)
        return check(to.set(is_real ? from.as.real != 0 : integer != 0));

    // The host has no unsigned 64-bit integer, so it passes the bits in a signed one.
    const script::Integer whole{static_cast<std::uint64_t>(integer),
                                integer < 0 && kind != Kind::U64};
    const script::Fit fit = is_real ? script::store(to.data(), kind, from.as.real)
                                    : script::store(to.data(), kind, whole);
    if (script::fits(fit))
        return true;
    const std::string given = is_real ? std::to_string(from.as.real) : std::to_string(integer);
    const bool is_whole = fit == script::Fit::OutOfRange;
    return fail(given + (is_whole ? script::describe(fit) : " is not an integer"));
}

bool Codec::decode_packed(const mcb_value& from, Ref to, Packing packing) {
    mcb_value value = from;
    if (from.kind >= MCB_VECTOR2I && from.kind <= MCB_VECTOR4I &&
        from.kind - MCB_VECTOR2I + MCB_VECTOR2 == packing.kind) {
        value.kind = packing.kind;
        std::transform(from.as.integers, from.as.integers + 4, value.as.reals,
                       [](std::int32_t part) { return static_cast<float>(part); });
    }
    if (value.kind != packing.kind)
        return mismatch(from, kind_name(packing.kind));
    if (!packing.bytes)
        std::memcpy(to.data(), &value.as, std::size_t{4} * packing.count);
    for (int at = 0; packing.bytes && at < packing.count; ++at) {
        const long level = std::lround(std::clamp(value.as.reals[at], 0.f, 1.f) * 255);
        static_cast<std::uint8_t*>(to.data())[at] = static_cast<std::uint8_t>(level);
    }
    return true;
}

Ref Codec::object(const mcb_value& from, const Shape& wanted) {
    if (from.kind != MCB_OBJECT)
        return mismatch(from, "a " + name_of(wanted)), Ref();
    const Ref found = library().live.find(from.as.object);
    const Ref part = found && wanted.type() ? found.cast(*wanted.type()) : Ref();
    if (!part)
        fail(Object(from.as.object) ? "the object is no " + name_of(wanted)
                                    : "the object was freed");
    return part;
}

bool Codec::decode_pointer(const mcb_value& from, Ref to) {
    if (from.kind == MCB_NIL)
        return check(to.clear());
    const Ref target = object(from, *to.shape().element());
    return target && check(to.point_to(target));
}

bool Codec::decode_struct(const mcb_value& from, Ref to) {
    if (from.kind != MCB_MAP)
        return mismatch(from, "a dictionary");
    for (const mcb_value* entry = from.as.items; entry != from.as.items + item_count(from);
         entry += 2) {
        const mcb_value key = in_common_form(*entry, arena_);
        if (key.kind != MCB_TEXT)
            return mismatch(key, "the name of a property");
        const Property* const property = to.type()->find_saved_property(key.as.text);
        if (!property || !is_shown(*property))
            return fail(name_of(to.shape()) + " has no property " + key.as.text);
        // A dictionary that the host read earlier contains the read-only properties too.
        if (property->is(Property::Const) || property->shape->can(Shape::View))
            continue;
        bool done = true;
        const Result<> edited = property->edit(to, [&](Ref value) -> Result<> {
            return (done = decode(entry[1], value)) ? Error::Ok : Error::WrongType;
        });
        if (!done || !check(edited))
            return within(key.as.text);
    }
    return true;
}

bool Codec::decode_list(const mcb_value& from, Ref to) {
    if (from.kind != MCB_LIST)
        return mismatch(from, "an array");
    if (to.kind() == Kind::Vector && !(check(to.clear()) && check(to.resize(from.count))))
        return false;
    if (to.size() != from.count) {
        return fail("expected " + std::to_string(to.size()) + " elements, not " +
                    std::to_string(from.count));
    }
    for (std::size_t at = 0; at < from.count; ++at) {
        if (!decode(from.as.items[at], *to.at(at)))
            return within("element " + std::to_string(at));
    }
    return true;
}

bool Codec::decode_keyed(const mcb_value& from, Ref to) {
    const bool is_map = to.kind() == Kind::Map;
    if (from.kind != (is_map ? MCB_MAP : MCB_LIST))
        return mismatch(from, is_map ? "a dictionary" : "an array");
    if (!check(to.clear()))
        return false;
    const mcb_value* item = from.as.items;
    for (std::size_t at = 0; at < from.count; ++at) {
        Result<Value> key = Value::make(*to.shape().key());
        if (!check(key.error()) || !decode(*item++, *key))
            return within("key " + std::to_string(at));
        const Result<Ref> value = to.insert(std::move(*key));
        if (!check(value.error()) || (is_map && !decode(*item++, *value)))
            return within("value " + std::to_string(at));
    }
    return true;
}

} // namespace mirrorc::bridge::detail
