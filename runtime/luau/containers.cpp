// Views of containers, which scripts index and iterate as they do tables.
#include "binder.h"

#include <cstddef>
#include <cstdint>

namespace mirrorc::luau::binder {

namespace {

/// The container at index 1, which then names the call.
Ref container_of(Call& call) {
    const Box* const box = box_at(call, 1);
    if (!box || box->cls().shape->kind_ < Kind::Vector || box->cls().shape->kind_ > Kind::Map)
        fail(call, "a ", name_at(call, 1), " has no members");
    const View* const view = as_view(*box);
    call.name = view && view->name ? view->name : box->cls().name.c_str();
    const Ref container = locate(call, *box);
    if (!container)
        call.raise();
    return container;
}

Ref require(const Call& call, const char* role, int index, const Shape& shape, Use use) {
    const Ref value = read_copy(call, index, shape, use);
    if (!value)
        fail(call, "bad ", role, " (expected ", name_of(call.vm, shape), "): ", call.vm.problem);
    return value;
}

/// Index 2 as an offset. One before the start wraps around to far past the end.
std::size_t position_of(const Call& call) {
    const Ref number = require(call, "index", 2, shape_of<std::int32_t>(), Use::Argument);
    return std::size_t(*number.as<std::int32_t>()) - 1;
}

/// Pushes what the key at `index` leads to, or nil.
void push_entry(const Call& call, Ref container, int index) {
    const Ref key = require(call, "key", index, *container.shape().key(), Use::Argument);
    Ref element;
    guarded(call, [&] { element = container.find(key).value_or({}); });
    if (!element)
        return lua_pushnil(call.L);
    if (container.kind() == Kind::Set)
        return lua_pushboolean(call.L, true);
    if (element.kind() <= Kind::Enum)
        return push(call, element);
    push_mapped(call, 1, key, element);
}

int get_element(lua_State* L) {
    Call call(L, upvalue<State>(L), "");
    const Ref container = container_of(call);
    if (is_keyed(container))
        push_entry(call, container, 2);
    else if (const std::size_t position = position_of(call); position < container.size())
        push(call, *container.at(position), {1, Reach::Index, position});
    else
        lua_pushnil(L);
    return call.finish(1);
}

/// Comes before an element is replaced or removed.
void displace(const Call& call, Ref container, Ref element, std::size_t position, Edit edit) {
    check_change(call, element, edit);
    let_go(call, element);
    if (edit == Edit::Remove && element.kind() == Kind::Struct)
        forget(call, element.data(), *element.type());
    if (container.kind() != Kind::Set)
        detach_views(call, container, element, position);
}

void set_entry(const Call& call, Ref container) {
    const Shape& shape = container.shape();
    const bool is_set = container.kind() == Kind::Set;
    const Ref key = require(call, "key", 2, *shape.key(), Use::Stored);
    Ref value;
    if (!lua_isnil(call.L, 3))
        value =
            require(call, "value", 3, is_set ? shape_of<bool>() : *shape.element(), Use::Stored);
    if (is_set && value && !*value.as<bool>())
        value = {};
    Ref element;
    guarded(call, [&] { element = container.find(key).value_or({}); });
    if (bool(element) != bool(value))
        check_change(call, container, Edit::Resize);
    if (element && !(is_set && value))
        displace(call, container, element, 0, value ? Edit::Replace : Edit::Remove);
    if (!value)
        guarded(call, [&] { static_cast<void>(container.erase(key)); });
    else
        must(call, [&] { return container.insert(key, is_set ? Ref() : value); });
}

int set_element(lua_State* L) {
    Call call(L, upvalue<State>(L), "");
    const Ref container = container_of(call);
    if (container.is_const())
        fail(call, "it is read-only");
    if (is_keyed(container)) {
        set_entry(call, container);
        return call.finish(0);
    }
    const std::size_t position = position_of(call);
    const std::size_t size = container.size();
    const bool resizes = container.kind() == Kind::Vector;
    const bool removes = resizes && lua_isnil(L, 3);
    if (position >= size + (resizes && !removes))
        fail(call, "index ", lua_tonumber(L, 2), " is out of range: the length is ", size);
    if (removes || position == size)
        check_change(call, container, Edit::Resize);
    if (removes) {
        // The next element is assigned to it.
        displace(call, container, *container.at(position), position, Edit::Replace);
        shift_views(call, container, position);
        must(call, [&] { return container.erase_at(position); });
        return call.finish(0);
    }
    const Ref value = require(call, "value", 3, *container.shape().element(), Use::Stored);
    if (position < size)
        displace(call, container, *container.at(position), position, Edit::Replace);
    must(call, [&] {
        return position < size ? container.at(position)->set(value)
                               : Result<>(container.append(value).error());
    });
    return call.finish(0);
}

int get_length(lua_State* L) {
    Call call(L, upvalue<State>(L), "");
    lua_pushnumber(L, double(container_of(call).size()));
    return 1;
}

int next_element(lua_State* L) {
    Call call(L, upvalue<State>(L), "");
    const Ref container = container_of(call);
    const auto position = std::size_t(lua_tointeger(L, 2));
    if (is_keyed(container) || position >= container.size())
        return 0;
    lua_pushnumber(L, double(position + 1));
    push(call, *container.at(position), {1, Reach::Index, position});
    return call.finish(2);
}

/// Its other upvalues are the keys that there were when the loop began, and how many are done.
int next_entry(lua_State* L) {
    Call call(L, upvalue<State>(L), "");
    const Ref container = container_of(call);
    int done = lua_tointeger(L, lua_upvalueindex(3));
    while (is_keyed(container) && done < lua_objlen(L, lua_upvalueindex(2))) {
        lua_settop(L, 1);
        lua_pushinteger(L, ++done);
        lua_replace(L, lua_upvalueindex(3));
        if (lua_rawgeti(L, lua_upvalueindex(2), done) == LUA_TNIL)
            continue;
        push_entry(call, container, 2);
        if (!lua_isnil(L, -1))
            return call.finish(2);
    }
    return call.finish(0);
}

int iterate(lua_State* L) {
    Call call(L, upvalue<State>(L), "");
    const Ref container = container_of(call);
    lua_pushlightuserdata(L, &call.vm);
    if (is_keyed(container)) {
        const Buffer<Ref>& entries = entries_of(call, container);
        lua_createtable(L, int(entries.size() / 2), 0);
        for (std::size_t at = 0; at < entries.size(); at += 2) {
            push(call, entries[at + (container.kind() == Kind::Set)], frozen_copy);
            lua_rawseti(L, -2, int(at / 2) + 1);
        }
        lua_pushinteger(L, 0);
        lua_pushcclosure(L, next_entry, "next", 3);
    } else {
        lua_pushcclosure(L, next_element, "next", 1);
    }
    lua_pushvalue(L, 1);
    lua_pushinteger(L, 0);
    return call.finish(3);
}

struct Entries {
    Buffer<Ref> all;
};

} // namespace

const Buffer<Ref>& entries_of(const Call& call, Ref container) {
    const Ref held = make(call, *tables::shape<Entries, form::Opaque>);
    Buffer<Ref>& entries = static_cast<Entries*>(held.data())->all;
    must(call, [&] {
        entries.reserve(container.size() * 2);
        return container.for_each([&](Ref key, Ref element) {
            entries.push_back(key);
            entries.push_back(element);
        });
    });
    return entries;
}

void push_mapped(const Call& call, int index, Ref key, Ref element) {
    push_owned(call, key, true);
    push(call, element, {index, Reach::Key, 0, lua_gettop(call.L)});
    lua_remove(call.L, -2);
}

void push_elements(const Call& call, int index, Ref container) {
    lua_State* const L = call.L;
    const Kind kind = container.kind();
    if (kind == Kind::Set || kind == Kind::Pair ||
        container.shape().element()->kind() <= Kind::Enum)
        return push(call, container);
    const Buffer<Ref>& entries = entries_of(call, container);
    lua_newtable(L);
    for (std::size_t at = 0; at < entries.size(); at += 2) {
        const Ref element = container.is_const() ? entries[at + 1].as_const() : entries[at + 1];
        if (kind == Kind::Map) {
            push(call, entries[at], frozen_copy);
            push_mapped(call, index, entries[at].as_const(), element);
        } else {
            lua_pushinteger(L, int(at / 2) + 1);
            push(call, element, {index, Reach::Index, at / 2});
        }
        lua_rawset(L, -3);
    }
}

void open_containers(lua_State* L, State& vm) {
    lua_newtable(L);
    set_functions(L, vm,
                  {{"__index", get_element},
                   {"__newindex", set_element},
                   {"__len", get_length},
                   {"__iter", iterate},
                   {"__tostring", to_text}});
    lua_getref(L, vm.equals);
    lua_setfield(L, -2, "__eq");
    vm.container_metatable = seal(L, vm, "view");
}

} // namespace mirrorc::luau::binder
