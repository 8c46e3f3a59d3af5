// Converts Luau values to C++ values. Tables are read without metamethods, so no script can run and
// move an object that was already found.
#include "binder.h"

#include <cstddef>
#include <cstdint>
#include <utility>

namespace mirrorc::luau::binder {

namespace {

Ref read_string(const Call& call, int index, const Shape& shape) {
    if (lua_type(call.L, index) != LUA_TSTRING)
        return mismatch(call, index);
    std::size_t size = 0;
    const char* const text = lua_tolstring(call.L, index, &size);
    const bool is_wide = shape.can(Shape::Wide);
    // A wide view points into a string that lasts as long as the call.
    const Ref units =
        is_wide && shape.can(Shape::View) ? make(call, shape_of<std::string>()) : Ref();
    std::string& room = units ? *units.as<std::string>() : call.vm.text;
    const Ref made = make(call, shape);
    bool whole = false;
    if (made) {
        guarded(call,
                [&] { whole = detail::write_whole_text(shape, made.data(), {text, size}, room); });
    }
    if (call.container_marks && shape.can(Shape::View))
        mark_element(call, index, shape, Ref(static_cast<const void*>(text), shape_of<char>()));
    if (whole || !made)
        return made;
    return refuse(call, is_wide ? "the text is not UTF-8" : "the text is too long",
                  ", or holds a zero byte");
}

/// Returns whether the shape may point to a converted table, whose temporary must then last for the
/// whole call.
bool may_point_to_temporary(State& vm, const Shape* shape) {
    if (shape->kind() == Kind::Object) {
        const Class* const target = find_record(vm, *shape->element());
        return target && target->is_value();
    }
    return any_inner(*shape, [&](const Shape& it) { return may_point_to_temporary(vm, &it); });
}

/// Returns whether every key of the table is a whole number from 1 to `length`.
bool is_list(const Call& call, int table, int length) {
    return each_entry(call, table, [&](int key, int) {
        int position = 0;
        return take<int>(call.L, key, &position) && position >= 1 && position <= length;
    });
}

Ref read_sequence(const Call& call, int index, Ref made, Use use) {
    lua_State* const L = call.L;
    const int length = lua_objlen(L, index);
    const bool fixed = made.kind() == Kind::Array;
    if (fixed && std::size_t(length) != made.size())
        return refuse(call, "it has ", length, " elements, not ", made.size());
    if (!is_list(call, index, length))
        return refuse(call, "the table is not a list");
    const bool keeps = may_point_to_temporary(call.vm, &made.shape());
    for (int position = 1; position <= length; ++position) {
        const Call element(L, call.vm, call.name);
        lua_rawgeti(L, index, position);
        const Ref given = read(call, lua_gettop(L), *made.shape().element(), use_inside(use));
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
        const Ref key = read(call, key_index, *shape.key(), use_inside(use));
        if (!key)
            return bool(refuse(call, "a key: ", call.vm.problem));
        const Shape& element = is_set ? shape_of<bool>() : *shape.element();
        const Ref value = read(call, value_index, element, use_inside(use));
        if (!value)
            return bool(refuse(call, "a value: ", call.vm.problem));
        return (is_set && !*value.as<bool>()) ||
               succeeds(call, [&] { return made.insert(key, is_set ? Ref() : value); });
    };
    const bool keeps = may_point_to_temporary(call.vm, &shape);
    const auto add_and_finish = [&](int key_index, int value_index) {
        const Call entry(call.L, call.vm, call.name);
        const bool added = add(key_index, value_index);
        if (!keeps)
            entry.finish(0);
        return added;
    };
    return each_entry(call, index, add_and_finish) ? made : Ref();
}

Ref read_pair(const Call& call, int index, Ref made, Use use) {
    for (const std::size_t half : {std::size_t(0), std::size_t(1)}) {
        const char* const name = half == 0 ? "first" : "second";
        const Ref part = *made.at(half);
        lua_rawgetfield(call.L, index, name);
        const Ref given = read(call, lua_gettop(call.L), part.shape(), use_inside(use));
        lua_pop(call.L, 1);
        if (!given || !succeeds(call, [&] { return part.set(given); }))
            return refuse(call, "field '", name, "': ", call.vm.problem);
    }
    return made;
}

Ref read_tuple(const Call& call, int index, Ref made, Use use) {
    const int length = int(made.size());
    if (!is_list(call, index, length))
        return refuse(call, "the table is not a list of ", length, " elements");
    for (int position = 1; position <= length; ++position) {
        const Ref part = *made.at(std::size_t(position - 1));
        lua_rawgeti(call.L, index, position);
        const Ref given = read(call, lua_gettop(call.L), part.shape(), use_inside(use));
        lua_pop(call.L, 1);
        if (!given || !succeeds(call, [&] { return part.set(given); }))
            return refuse(call, "element ", position, ": ", call.vm.problem);
    }
    return made;
}

Ref read_variant(const Call& call, int index, const Shape& shape, Use use) {
    const std::optional<std::size_t> best = best_alternative(call, index, shape);
    if (!best)
        return mismatch(call, index);
    const Shape* const part = shape.parts()[*best];
    const Ref given = part ? read(call, index, *part, use_inside(use)) : Ref();
    const Ref made = given || !part ? make(call, shape) : Ref();
    return made && succeeds(call, [&] { return made.choose(*best, given); }) ? made : Ref();
}

Ref read_converted(const Call& call, int index, const Shape& shape, Use use) {
    const Ref given = read(call, index, *shape.converted(), use);
    return given ? make(call, shape, given) : Ref();
}

Ref read_container(const Call& call, int index, const Shape& shape, Use use) {
    if (const Box* box = box_at(call, index); box && is_container(box->cls().shape->kind_)) {
        const Ref viewed = locate(call, *box);
        if (viewed && viewed.shape().cpp_id == shape.cpp_id && call.container_marks &&
            call.vm.has_kept)
            mark_element(call, index, shape, {});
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
    if (shape.kind_ == Kind::Tuple)
        return read_tuple(call, index, made, use);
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
        return store_result(held, source ? Value::make(whole, source) : Value::make(whole));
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
    case Kind::Tuple:
        return read_container(call, index, shape, use);
    case Kind::Variant:
        return read_variant(call, index, shape, use);
    case Kind::Converted:
        return read_converted(call, index, shape, use);
    case Kind::Optional:
        return read_optional(call, index, shape, use);
    case Kind::Function:
        if (lua_isnil(call.L, index) && use != Use::Argument)
            return make(call, shape);
        return lua_isfunction(call.L, index) ? read_function(call, index, shape)
                                             : mismatch(call, index);
    case Kind::Event:
        return refuse(call, "an event cannot be assigned");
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

bool may_consume(const Shape* shape) {
    if (!shape || is_container(shape->kind_))
        return shape && any_inner(*shape, [](const Shape& it) { return may_consume(&it); });
    return is_pointer_that(Ownership::Unique, *shape) || is_pointer_that(Ownership::Shared, *shape);
}

Stored read_stored(const Call& outer, int index, const Shape& shape, Use use) {
    if (!is_container(shape.kind_))
        return {read_copy(outer, index, shape, use), nullptr};
    if (may_consume(&shape)) {
        Call trial(outer.L, outer.vm, outer.name);
        trial.is_trial = true;
        trial.vm.consumed.clear();
        const bool suits = bool(read(trial, index, shape, use));
        trial.finish(0);
        if (!suits)
            return {};
    }
    Call call = outer;
    if (may_point(&shape) || may_copy_pointers(call.vm, &shape))
        call.container_marks = begin_container_marks(call);
    const Ref value = read_copy(call, index, shape, use);
    return {value,
            value && call.container_marks ? end_container_marks(call, value, false) : nullptr};
}

} // namespace mirrorc::luau::binder
