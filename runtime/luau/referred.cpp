// Pushes the pointers and references that C++ gives to a script. If the binder can find the value's
// owner, the script gets a view that notices when the value moves or is destroyed. Otherwise the
// script borrows the value.
#include "binder.h"

#include <mirrorc/script/walk.h>

#include <cstddef>
#include <cstdint>

namespace mirrorc::luau::binder {

namespace {

/// Pushes `value` as a part of the box at `index`, if it is one. `whole` is the address of that
/// box's value.
bool push_part_of(const Call& call, int index, const Box& box, const char* whole, Ref value) {
    const Shape& shape = *box.cls().shape;
    if (!whole || !is_in_range(value.data(), whole, shape.size_))
        return false;
    bool may_change_type = false;
    if (box.cls().holds_variant)
        guarded(call, [&] { may_change_type = script::lies_in_variant(Ref(whole, shape), value); });
    if (may_change_type)
        return false;
    if (value.shape().cpp_id == shape.cpp_id && value.is_const() == box.is(Box::Constant))
        lua_pushvalue(call.L, index);
    else
        push(call, value,
             {index, Addressing::Offset, address_bits(value.data()) - address_bits(whole)});
    return true;
}

const Member* property_at(const Class& cls, std::size_t offset) {
    for (const Member& member : cls.members) {
        if (member.place == offset)
            return &member;
    }
    return nullptr;
}

/// Pushes the element or the target that was found, as a script would get it from its holder.
void push_found(const Call& call, const script::Location& found, Ref holder, const Place& place) {
    if (is_pointer(holder.kind()))
        return push(call, holder, place);
    push_view(call, class_of(call, holder.shape()), holder, place);
    const int container = lua_gettop(call.L);
    if (found.key)
        push_mapped(call, container, found.key.as_const(), *holder.find(found.key));
    else
        push(call, part_at(holder, found.index), {container, Addressing::Index, found.index});
}

/// If the box at `index` contains `value` or owns it through a property, pushes it as a view.
bool push_held(const Call& call, int index, Ref value) {
    lua_State* const L = call.L;
    const Box* const box = box_at(call, index);
    char* const whole = box ? find_value(*box) : nullptr;
    if (!whole || push_part_of(call, index, *box, whole, value))
        return whole != nullptr;
    script::Location found;
    guarded(call, [&] {
        found = script::find_owner(Ref(whole, *box->cls().shape), value.data(), &value.shape());
    });
    if (!found.holder || found.holder.kind() == Kind::Set)
        return false;

    const int top = lua_gettop(L);
    const std::size_t offset = address_bits(found.holder.data()) - address_bits(whole);
    // A `const` method may return a pointer to non-const, and the other way round.
    push_found(call, found, ref_to(found.holder.data(), found.holder.shape(), value.is_const()),
               {index, Addressing::Offset, offset, 0, false, property_at(box->cls(), offset)});
    const Box* const part = box_at(call, -1);
    const bool is_pushed =
        part && push_part_of(call, lua_gettop(L), *part, find_value(*part), value);
    if (is_pushed)
        lua_replace(L, top + 1);
    lua_settop(L, top + is_pushed);
    return is_pushed;
}

bool push_inside_any(const Call& call, Ref value, int last) {
    for (int index = 1; index <= last; ++index) {
        if (push_inside(call, index, value))
            return true;
    }
    return false;
}

/// Returns whether the value is inside a converted argument, which is destroyed when the call ends.
bool is_in_temporary(const Call& call, Ref value) {
    const auto has_it = [&](const script::Block& it) { return it.holds(value.data()); };
    for (std::size_t at = call.first_temporary; at < call.vm.temporary_count; ++at) {
        const Ref held = call.vm.temporaries[at].ref();
        const Kind kind = held.shape().kind_;
        if (kind >= Kind::Struct && kind < Kind::Function && !held.shape().can(Shape::Plain) &&
            (has_it({held, held.shape().size(), {}}) || script::any_owned(held, false, has_it)))
            return true;
    }
    return false;
}

/// Returns the stack index of the call's `this`, or else of the first argument that is an object.
int source_among(const Call& call, int owner, int last) {
    for (int index = 1; index <= (owner != 0 ? owner : last); ++index) {
        if (const Box* const box = box_at(call, index); box && box->cls().binding)
            return index;
    }
    return 0;
}

/// Pushes a `const` view of a box that scripts already have for this object. The view keeps it
/// alive.
bool push_known_as_constant(const Call& call, Class& cls, Ref object) {
    const Box* const known = push_known_object(call, cls, Ref(object.data(), object.shape()));
    if (!known)
        return false;
    push_view(call, cls, object, {lua_gettop(call.L), Addressing::Offset});
    lua_remove(call.L, -2);
    return true;
}

} // namespace

bool push_held_by_any(const Call& call, Ref value, int last, int first) {
    for (int index = first; index <= last; ++index) {
        if (push_held(call, index, value))
            return true;
    }
    return false;
}

bool push_inside(const Call& call, int index, Ref value) {
    const Box* const box = box_at(call, index);
    return box && box->cls().binding && push_part_of(call, index, *box, find_value(*box), value);
}

void push_referred_object(const Call& call, Class& cls, Ref object, int owner, int last) {
    if (cls.counting.retain)
        return push_counted(call, cls, object);
    Box* box = push_known_object(call, cls, object);
    const bool is_new = !box;
    if (is_new) {
        lua_rawcheckstack(call.L, LUA_MINSTACK);
        if (push_inside_any(call, object, last) ||
            (call.vm.container_marks && push_marked_element(call, object)))
            return;
        if (push_held_by_any(call, object, last))
            return note_object(call, lua_gettop(call.L));
        if (push_in_world(call, object, last))
            return;
        if (is_in_temporary(call, object))
            return push(call, object, frozen_copy);
        if (object.is_const() && push_known_as_constant(call, cls, object))
            return;
        box = &push_new_borrowed(call, cls, object);
    }
    if (box->addressing() != Addressing::Borrowed || static_cast<BorrowedBox*>(box)->is_host_owned)
        return;
    if (const int source = source_among(call, owner, last))
        note_source(call, static_cast<BorrowedBox&>(*box), source, is_new);
}

void push_referred(const Call& call, Ref value, bool is_pointer, int owner, int last) {
    const Ref seen = value.kind() == Kind::Struct ? visible_part(call.vm, value) : Ref();
    value = seen ? seen : value;
    Class* const cls = seen ? &class_of(call, seen.shape()) : nullptr;
    const bool copies = !is_pointer && value.is_const() &&
                        value.shape().can(Shape::CopyConstructible) &&
                        !(seen && (seen.type()->is(Type::Polymorphic) || cls->contains_event));
    if (cls && !cls->is_value() && !copies)
        return push_referred_object(call, *cls, value, owner, last);

    lua_rawcheckstack(call.L, LUA_MINSTACK);
    if (push_inside_any(call, value, last))
        return;
    const bool has_views = cls ? !cls->is_value() : value.kind() > Kind::Struct && !copies;
    if (has_views && push_held_by_any(call, value, copies ? owner : last))
        return;
    const bool is_viewed = cls ? cls->type().is(Type::Component) : value.kind() > Kind::Struct;
    if (!copies && is_viewed && push_in_world(call, value, last))
        return;
    if (copies || cls)
        return push(call, value, {0, Addressing::Expired, 0, 0, true, nullptr, owner, last});
    if (call.vm.container_marks && push_marked_element(call, value))
        return;
    const bool has_owner = owner && box_at(call, owner) && !is_in_temporary(call, value);
    push(call, value, has_owner ? Place{owner, Addressing::Fixed} : frozen_copy);
}

} // namespace mirrorc::luau::binder
