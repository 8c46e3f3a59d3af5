// Reads and assigns the properties of objects.
#include "binder.h"

#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>

namespace mirrorc::luau::binder {

namespace {

MIRRORC_OUT_OF_LINE void plan_property(lua_State* L, Member& member) {
    const Call call(L, *member.vm, member.name.c_str());
    member.marshalling = marshalling_of(call, *member.property->shape);
    member.marshalling.is_const = member.field->access != Field::Mutable;
}

/// Returns the address of the property, or null if the general path must be used.
MIRRORC_INLINE char* find_property(lua_State* L, Member& member, const Box& box) {
    if (!member.place)
        return nullptr;
    if (!MIRRORC_LIKELY(member.marshalling.shape))
        plan_property(L, member);
    char* const object = find_value(box);
    return object ? object + *member.place : nullptr;
}

/// Pushes and registers a new view of a member. `State::wrappers` is on the stack, beneath one
/// value.
MIRRORC_OUT_OF_LINE void push_first_view(lua_State* L, Member& member, const MemberName& name,
                                         char* place) {
    const Call call(L, *member.vm, member.name.c_str());
    Class& cls = *member.marshalling.cls;
    View& view = push_new_view(call, cls, ref_to(place, *cls.shape, name.is_const),
                               {1, Addressing::Offset, name.offset, 0, false, &member});
    // A member of a script-owned object cannot move, so its view gets the class's tag until `untag`
    // is called. That must find every such view, and only a 64-bit key is sure to be unique.
    const bool stays = name.parent.cls().tag > 0 && lua_userdatatag(L, 1) == name.parent.cls().tag;
    if (stays && cls.binding && !name.is_const && sizeof(void*) >= sizeof(std::uint64_t)) {
        if (cls.tag < 0)
            choose_tag(L, cls);
        if (cls.tag > 0) {
            view.far_address = place;
            lua_setuserdatatag(L, -1, cls.tag);
        }
    }
    lua_pushvalue(L, -1);
    lua_rawsetp(L, -4, name.key().as_pointer());
}

/// Pushes nil for a null pointer, or the box that scripts already have for its target. Otherwise it
/// pushes nothing and returns false.
MIRRORC_OUT_OF_LINE bool push_known_pointee(lua_State* L, const Member& member, const char* place) {
    Class& cls = *member.marshalling.cls;
    void* const object = load<void*>(place);
    if (!object) {
        lua_pushnil(L);
        return true;
    }
    const bool is_const = (member.marshalling.shape->traits_ & Shape::ConstTarget) != 0;
    return is_exactly(cls, object) &&
           push_known_object(Call(L, *member.vm, ""), cls, ref_to(object, *cls.shape, is_const));
}

MIRRORC_OUT_OF_LINE bool assign_string(lua_State* L, State& vm, std::string& string) {
    std::size_t size = 0;
    const char* const text = lua_tolstringatom(L, 3, &size, nullptr);
    // C++ may have passed a view of this string to a script that is running.
    return text && !vm.is_called_back() && attempt(&vm, [&] { assign_text(string, text, size); });
}

MIRRORC_INLINE bool assign_object(lua_State* L, const Class& cls, char* place) {
    constexpr std::uint32_t needed = Shape::TriviallyCopyable | Shape::CopyAssignable;
    if ((cls.shape->traits_ & needed) != needed || (cls.vm->has_kept && cls.may_hold_pointers()))
        return false;
    const Box* const box = box_likely_of(L, cls, 3);
    char* const value = box ? part_in(*box, cls) : nullptr;
    if (value && value != place)
        cls.shape->manage_(detail::Operation::CopyAssign, place, value);
    return value != nullptr;
}

/// Returns the object on which to call a number's getter or setter, or null if the general path
/// must be used.
char* find_accessors_object(const Member& member, const Box& box) {
    const State& vm = *member.vm;
    const bool suits =
        member.accessor_offset && !vm.frames && !vm.needs_clean_up && !needs_general_path(box);
    char* const whole = suits ? find_value(box) : nullptr;
    return whole ? whole + *member.accessor_offset : nullptr;
}

template <class Accessor>
void call_accessor(lua_State* L, const Member& member, const Box& box, const Accessor& accessor) {
    const bool has_returned = attempt(member.vm, [&] {
        const Calling calling(*member.vm, nullptr, &box);
        accessor();
    });
    if (!has_returned)
        Call(L, *member.vm, member.name.c_str()).raise();
}

MIRRORC_OUT_OF_LINE int get_through_getter(lua_State* L, Member& member, const Box& box) {
    char* const object = find_accessors_object(member, box);
    if (!object || !member.property->read_)
        return get_general(L, member);
    const Shape& shape = *member.property->shape;
    ArgumentStorage number;
    const auto keep = [&](const void* value) { detail::copy_plain(&number, value, shape.size_); };
    call_accessor(L, member, box, [&] { member.property->read_(object, keep); });
    push_plain_number(L, *member.vm, shape.kind_, shape, &number);
    return 1;
}

MIRRORC_OUT_OF_LINE bool set_through_setter(lua_State* L, const Member& member, const Box& box) {
    char* const object = find_accessors_object(member, box);
    if (!object || !member.property->write_ || member.field->access == Field::ReadOnly ||
        box.is(Box::Constant) || member.vm->has_kept)
        return false;
    const Shape& shape = *member.property->shape;
    ArgumentStorage number;
    if (!take_number(L, 3, shape.kind_, shape, &number))
        return false;
    call_accessor(L, member, box, [&] { member.property->write_(object, &number); });
    return true;
}

/// Assigns the value at index 3 to the property. Returns false if the value does not fit.
bool assign(const Call& call, Member& member, Ref self) {
    const Property& property = *member.property;
    const Shape& shape = *property.shape;
    const Box& box = known_box(call.L, 1);
    lock_weak(call, box);
    if (property.write_ && property.bits == 0 && !call.is_reentrant)
        check_reentry(call, self);
    // A setter may do anything, but most assign the member, so this assumes that it does.
    const bool owns =
        shape.kind() > Kind::Enum || (shape.kind_ == Kind::String && call.vm.is_called_back());
    const Ref owner = owns && !property.is(Property::Computed) ? self.cast(*property.owner) : Ref();
    if (owner)
        check_change(call, member_in(owner, property), Edit::Replace);
    // A scalar wrapper is assigned its inner value, since it may be neither copyable nor movable.
    const Adapter* const wrapper =
        member.field->access == Field::Mutable ? adapter_of(call.vm, shape) : nullptr;
    if (wrapper && wrapper->assign) {
        const Ref value = read_copy(call, 3, *wrapper->value, Use::Stored);
        if (value)
            guarded(call, [&] { wrapper->assign(property.ref(self)->data(), value.data()); });
        return bool(value);
    }

    // The value is copied, since it may be a part of the one that it replaces.
    const Stored stored = read_stored(call, 3, shape, Use::Stored);
    if (!stored.value)
        return false;
    // A setter may well keep the old value alive.
    if (owner && !property.write_)
        prepare_to_destroy(call, member_in(owner, property));
    Result<> done;
    const bool has_returned = attempt(&call.vm, [&] {
        const Calling calling(call.vm, nullptr, &box);
        done = property.set(self, stored.value);
    });
    follow_moves(call, 3);
    assign_new_owner(call, 1);
    keep_passed(call, 3, shape, stored.container_marks, {1, &property});
    if (!has_returned)
        call.raise();
    return succeeds(call, [&] { return done; });
}

} // namespace

int get_member(lua_State* L, Member& member, const Box& box) {
    char* const place = find_property(L, member, box);
    const Marshalling& marshalling = member.marshalling;
    switch (place ? marshalling.path : FastPath::General) {
    case FastPath::Number:
        push_plain_number(L, *member.vm, marshalling.kind, *marshalling.shape, place);
        return 1;
    case FastPath::Floats:
        push_vector(L, *marshalling.cls, place);
        return 1;
    case FastPath::String:
        push_text(L, *reinterpret_cast<const std::string*>(place));
        return 1;
    case FastPath::Object:
        if (const Component* const whole = as_component(box); whole && !whole->keeps_world) {
            push_component_member(L, *whole, member);
            return 1;
        }
        [[fallthrough]];
    case FastPath::Container: {
        const MemberName name{box, *member.place, *marshalling.cls,
                              marshalling.is_const || box.is(Box::Constant)};
        if (!MIRRORC_LIKELY(name.names(name.key().push_above_table(L, *member.vm))))
            push_first_view(L, member, name, place);
        return 1;
    }
    case FastPath::Variant:
        return push_alternative(L, *member.vm, *marshalling.shape, place) ? 1
                                                                          : get_general(L, member);
    case FastPath::Pointer:
        return push_known_pointee(L, member, place) ? 1 : get_general(L, member);
    default:
        return member.accessor_offset ? get_through_getter(L, member, box) : get_general(L, member);
    }
}

int get_general(lua_State* L, Member& member) {
    if (!member.is_property) {
        if (member.closure == LUA_NOREF) {
            push_closure(L, call_closure, member.name.c_str(), &member);
            member.closure = store(L);
        }
        lua_getref(L, member.closure);
        return 1;
    }
    const Call call(L, *member.vm, member.name.c_str());
    if (member.by_hand)
        return call_by_hand(call, member.by_hand);
    if (!member.accessors.empty())
        return call_lambda_accessor(call, member, member.accessors[0]);
    if (lua_istable(L, 1)) {
        lua_rawgetfield(L, 1, member.field->name);
        return 1;
    }
    push_property(call, receiver_of(call, *member.cls), member, {1});
    return call.finish(1);
}

int set_member(lua_State* L, Member& member, const Box& box) {
    char* const place = find_property(L, member, box);
    const Marshalling& marshalling = member.marshalling;
    bool is_done = false;
    if (MIRRORC_LIKELY(place && !marshalling.is_const && !box.is(Box::Constant))) {
        if (marshalling.path == FastPath::Number)
            is_done = take_number(L, 3, marshalling.kind, *marshalling.shape, place);
        else if (marshalling.path == FastPath::Floats)
            is_done = marshalling.shape->can(Shape::CopyAssignable) &&
                      take_vector(L, 3, *marshalling.cls, place);
        else if (marshalling.path == FastPath::Object)
            is_done = assign_object(L, *marshalling.cls, place);
        else if (marshalling.path == FastPath::String)
            is_done = assign_string(L, *member.vm, *reinterpret_cast<std::string*>(place));
        else if (marshalling.path == FastPath::Variant && !member.vm->is_called_back())
            is_done = take_alternative(L, *member.vm, 3, *marshalling.shape, place);
    } else if (member.accessor_offset) {
        is_done = set_through_setter(L, member, box);
    }
    return MIRRORC_LIKELY(is_done) ? 0 : set_general(L, member);
}

int set_general(lua_State* L, Member& member) {
    Call call(L, *member.vm, member.name.c_str());
    if (member.set_by_hand)
        return call_by_hand(call, member.set_by_hand);
    if (member.accessors.size() > 1)
        return call_lambda_accessor(call, member, member.accessors[1]);
    if (!member.field || member.field->access == Field::ReadOnly)
        fail(call, "it is read-only");
    if (lua_istable(L, 1)) {
        lua_rawsetfield(L, 1, member.field->name);
        return 0;
    }
    const Ref self = receiver_of(call, *member.cls);
    if (self.is_const())
        fail(call, "the object is read-only");
    call.is_reentrant = member.field->is_reentrant;
    if (!assign(call, member, self))
        fail(call, "bad value (expected ", name_of(call.vm, *member.property->shape),
             "): ", call.vm.problem);
    return call.finish(0);
}

} // namespace mirrorc::luau::binder
