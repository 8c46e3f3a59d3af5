// From Luau to C++. Tables are read raw, so that no script can run and move what has been found.
#include "binder.h"

#include <cstddef>
#include <cstdint>
#include <utility>

namespace mirrorc::luau::binder {

namespace {

Ref mismatch(const Call& call, int index) {
    return refuse(call, "got ", name_at(call, index));
}

Use inside(Use use) {
    return use >= Use::Stored ? use : Use::Argument;
}

Ref read_string(const Call& call, int index, const Shape& shape) {
    if (lua_type(call.L, index) != LUA_TSTRING)
        return mismatch(call, index);
    std::size_t size = 0;
    const char* const text = lua_tolstring(call.L, index, &size);
    const auto& string = static_cast<const detail::StringShape&>(shape);
    const Ref made = make(call, shape);
    bool whole = false;
    if (made) {
        guarded(call, [&] {
            whole =
                string.assign(made.data(), {text, size}) && string.view(made.data()).size() == size;
        });
    }
    if (call.given && shape.can(Shape::View))
        keep_given(call, index, text, 0);
    return whole || !made ? made : refuse(call, "the text is too long, or holds a zero byte");
}

/// Whether it may point to what a table was read into, which must then last as long as the call.
bool may_point_to_temporary(State& vm, const Shape* shape) {
    if (!shape || shape->kind() == Kind::Object) {
        const Class* const target = shape ? find_record(vm, *shape->element()) : nullptr;
        return target && target->is_value();
    }
    return may_point_to_temporary(vm, shape->key()) || may_point_to_temporary(vm, shape->element());
}

/// Calls `visit` with the stack indices of each key and value, until it gives false.
template <class Visit>
bool each_entry(const Call& call, int table, const Visit& visit) {
    const int top = lua_gettop(call.L);
    for (int at = 0; (at = lua_rawiter(call.L, table, at)) >= 0;) {
        const bool accepted = visit(top + 1, top + 2);
        lua_settop(call.L, top);
        if (!accepted)
            return false;
    }
    return true;
}

Ref read_fields(const Call& call, int index, Class& cls) {
    const Ref made = make(call, *cls.shape);
    const auto read_field = [&](int key, int value) {
        if (lua_type(call.L, key) != LUA_TSTRING)
            return bool(refuse(call, "its keys must be the names of fields, but one is a ",
                               name_at(call, key)));
        const char* const name = lua_tostring(call.L, key);
        const Member* const member = cls.by_name.find(reinterpret_cast<std::uintptr_t>(name));
        if (!member || !member->field)
            return bool(refuse(call, "it has no field '", name, "'"));
        const Property& property = *member->property;
        const Ref given = read(call, value, *property.shape, Use::Stored);
        if (given && (property.is(Property::Const) ||
                      succeeds(call, [&] { return property.set(made, given); })))
            return true;
        return bool(refuse(call, "field '", name, "': ", call.vm.problem));
    };
    return made && each_entry(call, index, read_field) ? made : Ref();
}

Ref read_record(const Call& call, int index, const Shape& shape) {
    Class& cls = class_of(call, shape);
    if (lua_istable(call.L, index) && cls.is_value())
        return read_fields(call, index, cls);
    if (lua_istable(call.L, index) && cls.binding->subclass.create)
        return implementation_of(call, index, cls, false);
    const Box* const box = box_at(call, index);
    if (!box || !box->cls().binding)
        return mismatch(call, index);
    const Ref object = locate(call, *box);
    if (!object || &box->cls() == &cls)
        return object;
    const Ref part = object.cast(cls.type());
    return part ? part : mismatch(call, index);
}

/// The pointer through which a box reaches its object, if it has one.
const Box* holder_of(const Box& box) {
    const Box* const holder = box.reach() == Reach::Target         ? as_view(box)->parent
                              : is_pointer(box.cls().shape->kind_) ? &box
                                                                   : nullptr;
    // A script owns the pointer that it has taken out of a container.
    const View* const view = holder ? as_view(*holder) : nullptr;
    return view && view->is_element && view->reach() == Reach::Offset ? view->parent : holder;
}

Ref unheld(const Call& call) {
    return refuse(call, "no smart pointer or handle holds this object; get one from a function "
                        "that returns such a pointer");
}

Ref read_pointer(const Call& call, int index, const Shape& shape, Use use) {
    if (lua_isnil(call.L, index))
        return use == Use::Argument ? mismatch(call, index) : make(call, shape);
    const Box* const box = box_at(call, index);
    const Box* const holder = box ? holder_of(*box) : nullptr;
    if (holder && shape.ownership() == Ownership::Unique &&
        holder->cls().shape->ownership() == Ownership::Unique) {
        if (holder->reach() != Reach::Owned)
            return refuse(call,
                          "it cannot be moved out of the property or the element that owns it");
        if (!may_change(call, locate(call, *holder), Edit::Replace))
            return {};
    }
    if (holder && holder->cls().shape->cpp_id == shape.cpp_id && holder->reach() == Reach::Owned) {
        // A unique pointer is not emptied until the call is sure to be made.
        const Ref same(holder->address(), shape);
        if (!locate(call, *box))
            return {};
        return shape.can(Shape::CopyConstructible) ? make(call, shape, same) : same.moved();
    }

    const Ref pointer = make(call, shape);
    const Shape& element = *shape.element();
    const auto& operations = static_cast<const detail::PointerShape&>(shape);
    if (pointer && shape.kind() == Kind::Pointer) {
        const Ref given = read(call, index, element, inside(use));
        const auto fill = [&] {
            const Result<Ref> target = pointer.emplace();
            return target ? target->set(given) : target.error();
        };
        return given && succeeds(call, fill) ? pointer : Ref();
    }
    Class* const cls = find_record(call.vm, element);
    if (!pointer || !cls)
        return pointer ? mismatch(call, index) : Ref();
    if (lua_istable(call.L, index) && cls->binding->subclass.create && operations.adopt &&
        cls->shape->can(Shape::VirtualDestructor)) {
        const Ref object = implementation_of(call, index, *cls, true);
        if (object)
            guarded(call, [&] { operations.adopt(pointer.data(), object.data()); });
        return object ? pointer : object;
    }
    if (cls->is_value() && (use >= Use::Stored || !shape.can(Shape::ConstTarget)))
        return refuse(call, "a table is only a copy, so nothing can point to it");

    const Ref object = read_record(call, index, element);
    if (!object)
        return {};
    if (object.is_const() && !shape.can(Shape::ConstTarget))
        return refuse(call, "it is read-only");
    if (call.given && box && shape.ownership() == Ownership::Borrowed) {
        const Ref whole = locate(call, *box);
        keep_given(call, index, whole.data(), whole.shape().size());
    }
    if (holder && !operations.bind) {
        const Ref owner = locate(call, *holder);
        const bool gives_up = holder->reach() == Reach::Owned && operations.release;
        return succeeds(call, [&] { return pointer.set(gives_up ? owner.moved() : owner); })
                   ? pointer
                   : Ref();
    }
    if (!operations.bind)
        return unheld(call);
    // A pointer that counts references would delete what lies inside a userdata.
    if (box && shape.ownership() != Ownership::Borrowed && !holder &&
        box->reach() != Reach::Borrowed)
        return unheld(call);
    if (box && use >= Use::Stored && shape.ownership() == Ownership::Borrowed &&
        !pin(call, index, use == Use::Result))
        return {};
    return succeeds(call, [&] { return pointer.point_to(object); }) ? pointer : Ref();
}

Ref read_sequence(const Call& call, int index, Ref made, Use use) {
    lua_State* const L = call.L;
    const int length = lua_objlen(L, index);
    const bool fixed = made.kind() == Kind::Array;
    if (fixed && std::size_t(length) != made.size())
        return refuse(call, "it has ", length, " elements, not ", made.size());
    const auto in_sequence = [&](int key, int) {
        int position = 0;
        return take<decltype(position)>(L, key, &position) && position >= 1 && position <= length;
    };
    if (!each_entry(call, index, in_sequence))
        return refuse(call, "the table is not a list");
    const bool keeps = may_point_to_temporary(call.vm, &made.shape());
    for (int position = 1; position <= length; ++position) {
        const Call element(L, call.vm, call.name);
        lua_rawgeti(L, index, position);
        const Ref given = read(call, lua_gettop(L), *made.shape().element(), inside(use));
        lua_pop(L, 1);
        const auto add = [&] {
            return fixed ? made.at(std::size_t(position - 1))->set(given)
                         : Result<>(made.append(given).error());
        };
        if (!given || !succeeds(call, add))
            return refuse(call, "element ", position, ": ", call.vm.problem);
        if (!keeps)
            element.finish(0);
    }
    return made;
}

Ref read_keyed(const Call& call, int index, Ref made, Use use) {
    const Shape& shape = made.shape();
    const bool is_set = shape.kind_ == Kind::Set;
    const auto add = [&](int key_index, int value_index) {
        const Ref key = read(call, key_index, *shape.key(), inside(use));
        if (!key)
            return bool(refuse(call, "a key: ", call.vm.problem));
        const Shape& element = is_set ? shape_of<bool>() : *shape.element();
        const Ref value = read(call, value_index, element, inside(use));
        if (!value)
            return bool(refuse(call, "a value: ", call.vm.problem));
        return (is_set && !*value.as<bool>()) ||
               succeeds(call, [&] { return made.insert(key, is_set ? Ref() : value); });
    };
    const bool keeps = may_point_to_temporary(call.vm, &shape);
    const auto add_and_tidy = [&](int key_index, int value_index) {
        const Call entry(call.L, call.vm, call.name);
        const bool added = add(key_index, value_index);
        if (!keeps)
            entry.finish(0);
        return added;
    };
    return each_entry(call, index, add_and_tidy) ? made : Ref();
}

Ref read_pair(const Call& call, int index, Ref made, Use use) {
    for (const std::size_t half : {std::size_t(0), std::size_t(1)}) {
        const char* const name = half == 0 ? "first" : "second";
        const Ref part = *made.at(half);
        lua_rawgetfield(call.L, index, name);
        const Ref given = read(call, lua_gettop(call.L), part.shape(), inside(use));
        lua_pop(call.L, 1);
        if (!given || !succeeds(call, [&] { return part.set(given); }))
            return refuse(call, "field '", name, "': ", call.vm.problem);
    }
    return made;
}

Ref read_container(const Call& call, int index, const Shape& shape, Use use) {
    if (const Box* box = box_at(call, index); box && is_container(box->cls().shape->kind_)) {
        const Ref viewed = locate(call, *box);
        if (!viewed || viewed.shape().cpp_id == shape.cpp_id)
            return viewed;
        push_elements(call, index, viewed);
        const Ref converted = read_container(call, lua_gettop(call.L), shape, use);
        lua_pop(call.L, 1);
        return converted;
    }
    if (!lua_istable(call.L, index))
        return mismatch(call, index);
    const Ref made = make(call, shape);
    if (!made)
        return {};
    if (shape.kind_ == Kind::Pair)
        return read_pair(call, index, made, use);
    return is_keyed(made) ? read_keyed(call, index, made, use)
                          : read_sequence(call, index, made, use);
}

Ref read_optional(const Call& call, int index, const Shape& shape, Use use) {
    const Ref made = make(call, shape);
    if (!made || lua_isnil(call.L, index))
        return made;
    const Ref given = read(call, index, *shape.element(), use);
    return given && succeeds(call, [&] { return made.append(given); }) ? made : Ref();
}

} // namespace

Ref make(const Call& call, const Shape& shape, Ref source) {
    Value& held = call.temporary();
    const auto construct = [&] {
        const Shape& whole = completed(call.vm, shape);
        Result<Value> made = source ? Value::make(whole, source) : Value::make(whole);
        if (made)
            held = std::move(*made);
        return Result<>(made.error());
    };
    return succeeds(call, construct) ? held.ref().moved() : Ref();
}

Ref read(const Call& call, int index, const Shape& shape, Use use) {
    lua_rawcheckstack(call.L, 8);
    switch (shape.kind()) {
    case Kind::String:
        return read_string(call, index, shape);
    case Kind::Struct:
        return read_record(call, index, shape);
    case Kind::Object:
    case Kind::Pointer:
        return read_pointer(call, index, shape, use);
    case Kind::Vector:
    case Kind::Array:
    case Kind::Set:
    case Kind::Map:
    case Kind::Pair:
        return read_container(call, index, shape, use);
    case Kind::Optional:
        return read_optional(call, index, shape, use);
    case Kind::Function:
        if (lua_isnil(call.L, index) && use != Use::Argument)
            return make(call, shape);
        return lua_isfunction(call.L, index) ? read_function(call, index, shape)
                                             : mismatch(call, index);
    case Kind::Opaque:
        return read_adapted(call, index, shape, use);
    default:
        return read_number(call, index, shape);
    }
}

Ref read_copy(const Call& call, int index, const Shape& shape, Use use) {
    const Ref value = read(call, index, shape, use);
    return !value || value.allows(Passing::Move) ? value : make(call, shape, value);
}

} // namespace mirrorc::luau::binder
