// Converts C++ values to Luau values.
#include "binder.h"

#include <cstddef>
#include <string_view>
#include <utility>

namespace mirrorc::luau::binder {

namespace {

/// The parts of a temporary may be moved from too, but `Ref` does not propagate that.
Ref part_of(Ref whole, Ref part) {
    return whole.allows(Passing::Move) ? part.moved() : part;
}

Place copy_from(const Place& place) {
    return place.parent || place.frozen ? frozen_copy : Place();
}

void push_record(const Call& call, Ref value, const Place& place) {
    Class& cls = class_of(call, value.shape());
    if (!cls.is_value()) {
        return place.parent ? push_view(call, cls, value, place)
                            : push_owned(call, value, place.frozen);
    }
    if (cls.is_vector())
        return push_vector(call.L, cls, value.data());
    lua_createtable(call.L, 0, int(cls.binding->fields.size()));
    for (const Member& member : cls.members) {
        if (!member.field || member.is_alias)
            continue;
        const Shape& shape = *member.property->shape;
        lua_getref(call.L, member.key_reference);
        if (member.place && is_number(shape.kind_))
            push_plain_number(call.L, call.vm, shape.kind_, shape,
                              member_in(value, *member.property).data());
        else
            push_property(call, value, member, copy_from(place));
        lua_rawset(call.L, -3);
    }
    lua_getref(call.L, cls.metatable);
    lua_setmetatable(call.L, -2);
    lua_setreadonly(call.L, -1, copy_from(place).frozen);
}

void push_table(const Call& call, Ref container, const Place& place) {
    lua_State* const L = call.L;
    const Kind kind = container.kind();
    const Buffer<Ref>& entries = entries_of(call, container);
    const bool keyed = is_keyed(container);
    const int count = int(entries.size() / 2);
    lua_createtable(L, keyed ? 0 : count, keyed ? count : 0);
    for (std::size_t at = 0; at < entries.size(); at += 2) {
        if (kind == Kind::Map)
            push(call, entries[at], frozen_copy);
        else if (kind != Kind::Set)
            lua_pushinteger(L, int(at / 2) + 1);
        push(call, part_of(container, entries[at + 1]), place);
        if (kind == Kind::Set)
            lua_pushboolean(L, true);
        lua_rawset(L, -3);
    }
    lua_setreadonly(L, -1, place.frozen);
}

/// Pushes a part of an optional, a pair, a tuple or a variant. Scripts never see a box for the
/// whole.
void push_part(const Call& call, Ref whole, std::size_t index, const Place& place) {
    const Ref part = part_of(whole, part_at(whole, index));
    if (!place.parent)
        return push(call, part, place);
    push_view(call, class_of(call, whole.shape()), whole, place);
    push(call, part, {lua_gettop(call.L), Addressing::Index, index});
    lua_remove(call.L, -2);
}

void push_tuple(const Call& call, Ref tuple, const Place& place) {
    lua_createtable(call.L, int(tuple.size()), 0);
    for (std::size_t index = 0; index < tuple.size(); ++index) {
        push_part(call, tuple, index, place);
        lua_rawseti(call.L, -2, int(index) + 1);
    }
    lua_setreadonly(call.L, -1, copy_from(place).frozen);
}

void push_converted(const Call& call, Ref value, const Place& place) {
    Value& copy = call.temporary();
    must(call, [&] { return store_result(copy, value.converted()); });
    push(call, copy.ref().moved(), copy_from(place));
}

/// Pushes a box for a pointer or a function. It is a copy, unless the value cannot be copied.
void push_holder(const Call& call, Ref value, const Place& place) {
    if (place.parent && !value.shape().can(Shape::CopyConstructible))
        push_view(call, class_of(call, value.shape()), value, place);
    else
        push_owned(call, value, false);
}

void push_pointer(const Call& call, Ref pointer, const Place& place) {
    Result<Ref> target = Error::Empty;
    guarded(call, [&] { target = pointer.target(); });
    if (target.error() == Error::Empty)
        return lua_pushnil(call.L);
    Ref seen = target.value_or({});
    if (seen && pointer.kind() == Kind::Object) {
        const Type* const declared = pointer.shape().element()->type();
        const Ref base = declared ? seen.cast(*declared) : Ref();
        seen = declared ? visible_part(call.vm, base ? base : seen) : Ref();
    }
    const bool is_object = seen && seen.kind() == Kind::Struct;

    if (is_object && pointer.shape().can(Shape::Plain))
        return push_referred(call, seen, true, place.owner, place.last);
    // Each object has one userdata, so that it works as a table key.
    const bool is_shared = is_object && pointer.shape().can(Shape::CopyConstructible) &&
                           !class_of(call, seen.shape()).is_value();
    if (is_shared && push_known_target(call, pointer, seen))
        return;
    const bool is_unique = is_object && !is_shared && !class_of(call, seen.shape()).is_value();
    if (is_unique && place.parent) {
        const Box* const known = push_known_object(call, class_of(call, seen.shape()), seen);
        if (known && known->addressing() == Addressing::Target)
            return;
        lua_pop(call.L, known ? 1 : 0);
    }
    push_holder(call, pointer, place);
    if (is_unique && !place.parent)
        claim_contents(call, lua_gettop(call.L));
    // If scripts cannot see the target's class, they can only pass the pointer back.
    if (!seen)
        return;
    push(call, seen, {lua_gettop(call.L), Addressing::Target});
    lua_remove(call.L, -2);
    if (is_shared)
        note_target(call, pointer, seen);
    else if (is_unique)
        note_object(call, lua_gettop(call.L));
}

} // namespace

void push(const Call& call, Ref value, const Place& place) {
    lua_State* const L = call.L;
    lua_rawcheckstack(L, 8);
    switch (value.kind()) {
    case Kind::String: {
        std::string_view text;
        guarded(call, [&] { text = detail::read_text(value.shape(), value.data(), call.vm.text); });
        return push_text(L, text);
    }
    case Kind::Struct:
        return push_record(call, value, place);
    case Kind::Object:
    case Kind::Pointer:
        return push_pointer(call, value, place);
    case Kind::Vector:
    case Kind::Array:
    case Kind::Set:
    case Kind::Map:
        return place.parent ? push_view(call, class_of(call, value.shape()), value, place)
                            : push_table(call, value, place);
    case Kind::Optional:
        return value.size() == 0 ? lua_pushnil(L) : push_part(call, value, 0, place);
    case Kind::Pair:
        lua_createtable(L, 0, 2);
        push_part(call, value, 0, place);
        lua_rawsetfield(L, -2, "first");
        push_part(call, value, 1, place);
        lua_rawsetfield(L, -2, "second");
        return lua_setreadonly(L, -1, copy_from(place).frozen);
    case Kind::Tuple:
        return push_tuple(call, value, place);
    case Kind::Variant:
        return value.size() == 0 ? lua_pushnil(L)
                                 : push_part(call, value, value.alternative(), place);
    case Kind::Converted:
        return push_converted(call, value, place);
    case Kind::Function:
        if (!value.is_callable())
            return lua_pushnil(L);
        if (push_script_function(call, value))
            return;
        push_holder(call, value, place);
        return lua_pushcclosure(L, call_function_value, "C++ function", 1);
    case Kind::Event:
        return push_event(call, value, place);
    case Kind::Opaque:
        return push_adapted(call, value);
    default:
        return push_number(call, value);
    }
}

void push_property(const Call& call, Ref object, const Member& member, const Place& place) {
    const Property& property = *member.property;
    if (property.is(Property::Indirect)) {
        // A getter may call a script.
        const Box* const owner = place.parent ? &known_box(call.L, place.parent) : nullptr;
        if (owner)
            lock_weak(call, *owner);
        Value& copy = call.temporary();
        must(call, [&] {
            const Calling calling(call.vm, nullptr, owner);
            return store_result(copy, property.get(object));
        });
        return push(call, copy.ref().moved(), copy_from(place));
    }
    Result<Ref> found = Error::Empty;
    must(call, [&] { return found = property.ref(object); });
    const auto offset = static_cast<char*>(found->data()) - static_cast<char*>(object.data());
    push(call, member.field->access == Field::Mutable ? *found : found->as_const(),
         {place.parent, Addressing::Offset, std::size_t(offset), 0, place.frozen, &member});
}

} // namespace mirrorc::luau::binder
