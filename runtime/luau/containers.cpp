// Views of containers, which scripts index and iterate as they do tables.
#include "containers.h"

#include <cstddef>
#include <cstdint>

namespace mirrorc::luau::binder {

namespace {

MIRRORC_OUT_OF_LINE void push_any_listed(lua_State* L, State& vm, const List& list,
                                         std::size_t position) {
    const Call call(L, vm, "");
    const Shape& shape = *list.shape().element_shape;
    push(call, ref_to(list.at(position), shape, list.box->is(Box::Constant)),
         {list.index, Addressing::Index, position});
    call.finish(0);
}

MIRRORC_INLINE void push_listed(lua_State* L, State& vm, const List& list, std::size_t position) {
    const Marshalling& marshalling = list.box->cls().element;
    if (marshalling.path == FastPath::Number)
        push_plain_number(L, vm, marshalling.kind, *marshalling.shape, list.at(position));
    else if (marshalling.path != FastPath::Object ||
             !push_known_element(L, *list.box, list.data, position))
        push_any_listed(L, vm, list, position);
}

/// Pushes the element for the key at `index`, or nil.
void push_entry(const Call& call, Ref container, int index) {
    const Ref key = require(call, "key", index, *container.shape().key());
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
    State& vm = upvalue<State>(L);
    const List list = list_of(L, vm);
    if (const std::size_t position = plain_position(L); position < list.size) {
        push_listed(L, vm, list, position);
        return 1;
    }
    Call call(L, vm, "");
    const Ref container = container_of(call);
    if (is_keyed(container))
        push_entry(call, container, 2);
    else if (const std::size_t position = position_of(call); position < container.size())
        push(call, *container.at(position), {1, Addressing::Index, position});
    else
        lua_pushnil(L);
    return call.finish(1);
}

int get_length(lua_State* L) {
    Call call(L, upvalue<State>(L), "");
    const List list = list_of(L, call.vm);
    lua_pushnumber(L, double(list.data ? list.size : container_of(call).size()));
    return 1;
}

/// Continues a loop over a list that has expired, or whose elements have no addresses.
MIRRORC_OUT_OF_LINE int next_of_any(lua_State* L, State& vm, std::size_t position) {
    Call call(L, vm, "");
    const Ref container = container_of(call);
    if (is_keyed(container) || position >= container.size())
        return 0;
    lua_pushnumber(L, double(position + 1));
    push(call, *container.at(position), {1, Addressing::Index, position});
    return call.finish(2);
}

/// Continues a loop over a list. The list is its upvalue, so its type needs no check.
int next_element(lua_State* L) {
    const Box& box = known_box(L, lua_upvalueindex(1));
    State& vm = *box.cls().vm;
    const List list = list_in(L, box, lua_upvalueindex(1));
    const auto position = std::size_t(lua_tointeger(L, 2));
    if (!MIRRORC_LIKELY(position < list.size))
        return list.data ? 0 : next_of_any(L, vm, position);
    lua_pushinteger(L, int(position) + 1);
    push_listed(L, vm, list, position);
    return 2;
}

/// Continues a loop over a map or a set. Upvalue 2 lists the original keys, and upvalue 3 counts
/// those that are done.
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

struct Entries {
    Buffer<Ref> all;
};

} // namespace

int iterate_container(lua_State* L) {
    Call call(L, upvalue<State>(L), "");
    const Ref container = container_of(call);
    if (is_keyed(container)) {
        lua_pushlightuserdata(L, &call.vm);
        const Buffer<Ref>& entries = entries_of(call, container);
        lua_createtable(L, int(entries.size() / 2), 0);
        for (std::size_t at = 0; at < entries.size(); at += 2) {
            push(call, entries[at + (container.kind() == Kind::Set)], frozen_copy);
            lua_rawseti(L, -2, int(at / 2) + 1);
        }
        lua_pushinteger(L, 0);
        lua_pushcclosure(L, next_entry, "next", 3);
    } else {
        lua_pushvalue(L, 1);
        lua_pushcclosure(L, next_element, "next", 1);
    }
    lua_pushvalue(L, 1);
    lua_pushinteger(L, 0);
    return call.finish(3);
}

Ref container_of(Call& call) {
    const Box* const box = box_at(call, 1);
    if (!box || box->cls().shape->kind_ < Kind::Vector || box->cls().shape->kind_ > Kind::Map)
        fail(call, "a ", name_at(call, 1), " has no members");
    const View* const view = as_view(*box);
    const Member* const property = view ? view->property : nullptr;
    call.name = property ? property->name.c_str() : box->cls().name.c_str();
    call.is_reentrant = property && property->field->is_reentrant;
    const Ref container = locate(call, *box);
    if (!container)
        call.raise();
    return container;
}

void reject_part(const Call& call, const char* role, const Shape& shape) {
    fail(call, "bad ", role, " (expected ", name_of(call.vm, shape), "): ", call.vm.problem);
}

Ref require(const Call& call, const char* role, int index, const Shape& shape) {
    const Ref value = read_copy(call, index, shape, Use::Argument);
    if (!value)
        reject_part(call, role, shape);
    return value;
}

std::size_t position_of(const Call& call) {
    const Ref number = require(call, "index", 2, shape_of<std::int32_t>());
    return std::size_t(*number.as<std::int32_t>()) - 1;
}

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
    push(call, element, {index, Addressing::Key, 0, lua_gettop(call.L)});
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
            push(call, element, {index, Addressing::Index, at / 2});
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
                   {"__iter", iterate_container},
                   {"__tostring", to_text}});
    lua_getref(L, vm.equals);
    lua_setfield(L, -2, "__eq");
    vm.container_metatable = seal(L, vm, "view");
}

} // namespace mirrorc::luau::binder
