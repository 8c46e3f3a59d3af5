// Converts Luau values to C++ objects, and to pointers and handles to objects.
#include "binder.h"

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace mirrorc::luau::binder {

namespace {

/// Sets a field of a new struct. A `const` field can still be initialised at this point.
bool store_field(const Call& call, Ref made, const Property& property, Ref value) {
    if (!property.is(Property::Const))
        return succeeds(call, [&] { return property.set(made, value); });
    if (property.bits == 0 && !property.read_ && property.shape->can(Shape::TriviallyCopyable))
        std::memcpy(member_in(made, property).data(), value.data(), property.shape->size());
    return true;
}

Ref read_fields(const Call& call, int index, Class& cls) {
    const Ref made = make(call, *cls.shape);
    const auto read_field = [&](int key, int value) {
        const char* const name = lua_tostringatom(call.L, key, nullptr);
        if (!name)
            return bool(refuse(call, "its keys must be the names of fields, but one is a ",
                               name_at(call, key)));
        const Member* const member = cls.by_name.find(address_bits(name));
        if (!member || !member->field)
            return bool(refuse(call, "it has no field '", name, "'"));
        const Property& property = *member->property;
        const Shape& shape = *property.shape;
        if (member->place && is_number(shape.kind_) &&
            take_number(call.L, value, shape.kind_, shape, member_in(made, property).data()))
            return true;
        const Ref given = read(call, value, shape, Use::Stored);
        if (given && store_field(call, made, property, given))
            return true;
        return bool(refuse(call, "field '", name, "': ", call.vm.problem));
    };
    return made && each_entry(call, index, read_field) ? made : Ref();
}

Ref read_vector(const Call& call, int index, const Class& cls) {
    if (!lua_isvector(call.L, index))
        return mismatch(call, index);
    const Shape& shape = *cls.shape;
    Value& held = call.temporary();
    void* storage = nullptr;
    guarded(call, [&] { storage = ValueAccess::prepare(held, shape); });
    if (!take_vector(call.L, index, cls, storage))
        return refuse(call, "it has two components, and the third of this vector is not zero");
    ValueAccess::commit(held, storage, shape);
    return held.ref().moved();
}

Ref read_object(const Call& call, int index, Class& cls) {
    const Box* const box = box_at(call, index);
    if (!box || !box->cls().binding)
        return mismatch(call, index);
    const Ref object = locate(call, *box);
    if (!object || &box->cls() == &cls)
        return object;
    const Ref part = object.cast(cls.type());
    return part ? part : mismatch(call, index);
}

Ref read_implementation(const Call& call, int index, Class& cls) {
    if (!push_implementation(call, index, cls))
        return {};
    const Ref object = as_implementation(known_box(call.L, -1))->anchor->object;
    lua_pop(call.L, 1);
    return object;
}

/// Returns the box of the pointer through which this box finds its object, if there is one.
const Box* holder_of(const Box& box) {
    const Box* const holder = box.addressing() == Addressing::Target ? as_view(box)->parent
                              : is_pointer(box.cls().shape->kind_)   ? &box
                                                                     : nullptr;
    // A script owns the pointer that it has taken out of a container.
    const View* const view = holder ? as_view(*holder) : nullptr;
    return view && view->is_element && view->addressing() == Addressing::Offset ? view->parent
                                                                                : holder;
}

Ref refuse_unowned(const Call& call) {
    return refuse(call, "no smart pointer or handle holds this object; get one from a function "
                        "that returns such a pointer");
}

/// Records that the current trial would move from this box. Returns false if it already does.
bool consume(const Call& call, const Box& box) {
    if (any_in(call.vm.consumed, [&](const Box* it) { return it == &box; }))
        return bool(refuse(call, "this object has one owner, so it cannot be given twice"));
    call.vm.consumed.push_back(&box);
    return true;
}

/// Returns whether the script may give away the unique pointer in `holder`.
bool may_give_up(const Call& call, const Box& holder) {
    if (holder.addressing() != Addressing::Owned)
        return bool(
            refuse(call, "it cannot be moved out of the property or the element that owns it"));
    if (!may_change(call, locate(call, holder), Edit::GiveUp))
        return false;
    if (!call.is_trial) {
        note_offered(call.vm, holder);
        return true;
    }
    return consume(call, holder);
}

/// Whether `pointer.set` would take over the object of this unique pointer.
bool can_take_over(const Shape& pointer, const Shape& holder, Ref object) {
    const Shape& target = *pointer.element();
    return pointer_shape(pointer).adopt && pointer_shape(holder).release &&
           (object.real().shape().cpp_id == target.cpp_id || target.can(Shape::VirtualDestructor));
}

/// Makes `pointer` share or take over the object of another smart pointer.
Ref convert_holder(const Call& call, Ref pointer, const Box& holder, Ref object) {
    const Ref owner = locate(call, holder);
    const bool gives_up = holder.addressing() == Addressing::Owned &&
                          pointer_shape(pointer.shape()).adopt &&
                          owner.shape().ownership() == Ownership::Unique;
    if (gives_up && call.is_trial && can_take_over(pointer.shape(), owner.shape(), object))
        return pointer;
    const auto convert = [&] { return pointer.set(gives_up ? owner.moved() : owner); };
    return succeeds(call, convert) ? pointer : Ref();
}

/// The object at `index` is stored in its userdata, so `pointer` gets a new one that is moved from
/// it. The script's box expires, and the collector destroys the moved-from object.
Ref move_into(const Call& call, int index, Ref pointer) {
    Box& box = known_box(call.L, index);
    const Ref object = locate(call, box);
    const Type& type = box.cls().type();
    const bool is_declared = type.cpp_id == pointer.shape().element()->cpp_id;
    if (object.is_const())
        return refuse(call, "it is read-only");
    if (!is_declared && !pointer.shape().element()->can(Shape::VirtualDestructor))
        return refuse(call,
                      "the pointer could not delete it, since its base has no virtual destructor");
    if (!type.can(Shape::Newable) || !type.can(Shape::MoveAssignable))
        return refuse(call, "it cannot be moved into a new object; get one from a function that "
                            "returns such a pointer");
    if (call.vm.has_kept && script::is_kept(object.data()))
        return refuse(call, "C++ has kept a pointer to it, which a move would leave behind");
    for (const CallFrame* frame = call.vm.frames; frame; frame = frame->outer) {
        if (any_box(*frame, [&](const Box& it) { return owned_root_of(it) == &box; }))
            return refuse(call, "C++ is calling this script, and is using the object");
    }
    if (!may_change(call, object, Edit::Remove))
        return {};
    if (call.is_trial)
        return consume(call, box) ? pointer : Ref();

    Ref moved;
    const auto move = [&] {
        const Result<Ref> made = pointer.emplace(&type);
        moved = made.value_or({});
        return made ? moved.set(object.moved()) : made.error();
    };
    if (!succeeds(call, move))
        return {};
    keep_moved(call, index, moved);
    untag(call, index);
    note_ending(call.L, box);
    box.set(Addressing::Expired);
    return pointer;
}

Ref own_implementation(const Call& call, int index, Class& cls, Ref pointer) {
    if (has_misspelt_override(call, index, cls))
        return {};
    if (call.is_trial)
        return pointer;
    const int reference = new_reference(call, index);
    Anchor& anchor = make_implementation(call, index, cls);
    anchor.reference = reference;
    void* const object = anchor.object.data();
    guarded(call, [&] {
        pointer_shape(pointer.shape()).adopt(pointer.data(), object);
        detail::connect_shared_self(pointer, anchor.object);
    });
    return pointer;
}

/// Converts a value for a pointer parameter. The copy lives for the call, and a table then receives
/// C++'s changes.
Ref read_pointed_value(const Call& call, int index, const Shape& pointer, Class& cls, Use use) {
    if (use >= Use::Stored || pointer.ownership() != Ownership::Borrowed)
        return refuse(call, "a table is only a copy, so nothing can point to it");
    if (cls.is_vector()) {
        return pointer.can(Shape::ConstTarget)
                   ? read_vector(call, index, cls)
                   : refuse(call, "a vector cannot be changed through a pointer");
    }
    if (!lua_istable(call.L, index))
        return mismatch(call, index);
    if (!pointer.can(Shape::ConstTarget) && call.container_marks)
        return refuse(call, "a table is only a copy, so a list of pointers could not change it");
    if (!pointer.can(Shape::ConstTarget) && lua_getreadonly(call.L, index))
        return refuse(call, "it is read-only");
    return read_fields(call, index, cls);
}

Ref read_target(const Call& call, int index, const Shape& pointer, Class& cls, Use use) {
    // Only a component gives a script the value itself, rather than a copy.
    if (cls.is_value() && (use >= Use::Stored || !box_at(call, index)))
        return read_pointed_value(call, index, pointer, cls, use);
    if (call.may_keep && !cls.is_value() && !may_be_kept(call, index))
        return {};
    const bool is_table = lua_istable(call.L, index) && cls.binding->subclass.create;
    const Ref object =
        is_table ? read_implementation(call, index, cls) : read_object(call, index, cls);
    if (object && object.is_const() && !pointer.can(Shape::ConstTarget))
        return refuse(call, "it is read-only");
    if (object && call.container_marks && pointer.ownership() == Ownership::Borrowed)
        mark_element(call, index, pointer, is_table ? object : locate(call, *box_at(call, index)));
    return object;
}

} // namespace

Ref read_record(const Call& call, int index, const Shape& shape) {
    Class& cls = class_of(call, shape);
    if (cls.is_vector())
        return read_vector(call, index, cls);
    if (lua_istable(call.L, index) && cls.is_value())
        return read_fields(call, index, cls);
    if (lua_istable(call.L, index) && cls.binding->subclass.create) {
        // The binder cannot know how long C++ keeps a reference.
        const Ref object = read_implementation(call, index, cls);
        if (object)
            keep_pointer(call, index, shape, {0, nullptr});
        return object;
    }
    const Ref object = read_object(call, index, cls);
    if (object && call.container_marks && may_copy_pointers(call.vm, &shape))
        mark_element(call, index, shape, {});
    return object;
}

Ref read_pointer(const Call& call, int index, const Shape& shape, Use use) {
    if (lua_isnil(call.L, index))
        return use == Use::Argument ? mismatch(call, index) : make(call, shape);
    const Box* const box = box_at(call, index);
    const Box* const holder = box ? holder_of(*box) : nullptr;
    const detail::PointerShape& operations = pointer_shape(shape);
    const bool is_unique = holder && holder->cls().shape->ownership() == Ownership::Unique;
    const bool takes_over = shape.ownership() == Ownership::Unique ||
                            (shape.ownership() == Ownership::Shared && !operations.bind);
    if (box && !locate(call, *box))
        return {};
    if (is_unique && takes_over && !may_give_up(call, *holder))
        return {};
    if (holder && holder->cls().shape->cpp_id == shape.cpp_id &&
        holder->addressing() == Addressing::Owned) {
        // A unique pointer is not emptied until the call is sure to be made.
        const Ref same(holder->address(), shape);
        if (shape.can(Shape::CopyConstructible))
            return make(call, shape, same);
        return call.is_trial ? make(call, shape) : same.moved();
    }

    const Ref pointer = make(call, shape);
    const Shape& element = *shape.element();
    if (pointer && shape.kind() == Kind::Pointer) {
        const Ref given = read(call, index, element, use_inside(use));
        const auto fill = [&] {
            const Result<Ref> target = pointer.emplace();
            return target ? target->set(given) : target.error();
        };
        return given && succeeds(call, fill) ? pointer : Ref();
    }
    if (!pointer || !find_record(call.vm, element))
        return pointer ? mismatch(call, index) : Ref();
    Class& cls = class_of(call, element);
    if (lua_istable(call.L, index) && cls.binding->subclass.create && operations.adopt &&
        cls.shape->can(Shape::VirtualDestructor))
        return own_implementation(call, index, cls, pointer);

    const Ref object = read_target(call, index, shape, cls, use);
    if (!object)
        return {};
    if (box && !holder && box->addressing() == Addressing::Owned &&
        shape.ownership() == Ownership::Unique && operations.adopt && !call.is_const_reference)
        return move_into(call, index, pointer);
    if (!operations.bind)
        return holder ? convert_holder(call, pointer, *holder, object) : refuse_unowned(call);
    // A reference-counting pointer would delete an object that is stored inside a userdata.
    const bool is_borrowed = shape.ownership() == Ownership::Borrowed;
    if (!is_borrowed && !holder && (!box || box->addressing() != Addressing::Borrowed))
        return refuse_unowned(call);
    if (box && use >= Use::Stored && is_borrowed && !may_be_stored(call, *box, use == Use::Result))
        return {};
    if (use == Use::Stored && cls.counting.retain)
        retain_for_good(call, cls, object);
    return succeeds(call, [&] { return pointer.point_to(object); }) ? pointer : Ref();
}

} // namespace mirrorc::luau::binder
