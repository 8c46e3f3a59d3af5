// `#object` and `for ... in object`, for a class that has `size`, `begin` and `end`.
//
// No iterator outlives a call, since the body of a loop may change the object.
#include "containers.h"

#include <cstddef>
#include <utility>

namespace mirrorc::luau::binder {

namespace {

/// The keys and elements of a range, alternating.
struct RangeCopy {
    RangeCopy() = default;
    RangeCopy(const RangeCopy&) = delete;

    Buffer<Value> values;
};

/// Returns the object at index 1, as the container that its class's `Range` describes.
Ref called_range(const Call& call) {
    const Box* const box = box_at(call, 1);
    const Range* const range = box && box->cls().binding ? box->cls().binding->range : nullptr;
    if (!range)
        fail(call, "a ", name_at(call, 1), " has no elements");
    const Ref object = locate(call, *box);
    if (!object)
        call.raise();
    lock_weak(call, *box);
    return ref_to(object.data(), *range, object.is_const() || range->has_constant_elements);
}

const Range& range_of(Ref container) {
    return static_cast<const Range&>(container.shape());
}

int length_of_range(lua_State* L) {
    const Call call(L, upvalue<State>(L), "#");
    const Ref container = called_range(call);
    std::size_t length = 0;
    guarded(call, [&] { length = range_of(container).length(container.data()); });
    lua_pushnumber(L, double(length));
    return call.finish(1);
}

const Buffer<Value>& copy_range(const Call& call, Ref container) {
    const Ref held = make(call, *tables::shape<RangeCopy, form::Opaque>);
    Buffer<Value>& values = static_cast<RangeCopy*>(held.data())->values;
    const auto copy = [&](Ref key, Ref element) -> Result<> {
        for (const Ref part : {key, element}) {
            Result<Value> made = part ? Value::make(part.shape(), part.as_const()) : Value();
            if (!made)
                return made.error();
            values.push_back(std::move(*made));
        }
        return {};
    };
    must(call, [&] { return container.for_each(copy); });
    return values;
}

/// Continues a loop over a copy. Upvalue 1 lists keys and elements, and upvalue 2 counts those that
/// are done.
int next_copy(lua_State* L) {
    const int done = lua_tointeger(L, lua_upvalueindex(2));
    lua_pushinteger(L, done + 2);
    lua_replace(L, lua_upvalueindex(2));
    lua_rawgeti(L, lua_upvalueindex(1), done + 1);
    lua_rawgeti(L, lua_upvalueindex(1), done + 2);
    return 2;
}

int iterate_range(lua_State* L) {
    const Call call(L, upvalue<State>(L), "for");
    const Ref container = called_range(call);
    if (range_of(container).at) {
        push(call, container, {1, Addressing::Offset});
        lua_replace(L, 1);
        call.finish(0);
        return iterate_container(L);
    }

    const Buffer<Value>& values = copy_range(call, container);
    lua_createtable(L, int(values.size()), 0);
    for (std::size_t at = 0; at < values.size(); ++at) {
        if (values[at])
            push(call, values[at].ref(), frozen_copy);
        else
            lua_pushinteger(L, int(at / 2) + 1);
        lua_rawseti(L, -2, int(at) + 1);
    }
    lua_pushinteger(L, 0);
    lua_pushcclosure(L, next_copy, "next", 2);
    return call.finish(1);
}

} // namespace

void add_range_methods(lua_State* L, State& vm) {
    set_functions(L, vm, {{"__len", length_of_range}, {"__iter", iterate_range}});
}

} // namespace mirrorc::luau::binder
