// Opaque handles, scalar wrappers and result types.
#include "binder.h"

#include <cstdint>
#include <cstring>

namespace mirrorc::luau::binder {

namespace {

bool passes_test(const Call& call, const Adapter& adapter, Ref object) {
    bool holds = true;
    if (adapter.test)
        guarded(call, [&] { holds = adapter.test(object.data()); });
    return holds;
}

void push_inner(const Call& call, const Adapter& adapter, Ref object) {
    if (!adapter.value)
        return lua_pushboolean(call.L, true);
    const auto take = [&](void* storage) { adapter.take(object.data(), storage); };
    const Ref inner = construct_temporary(call, *adapter.value, take);
    if (!inner)
        call.raise();
    push(call, inner);
}

/// Pushes a handle. Handles with equal bytes share one userdata, so that they work as table keys.
void push_handle(const Call& call, const Adapter& adapter, Ref handle) {
    lua_State* const L = call.L;
    if (!passes_test(call, adapter, handle))
        return lua_pushnil(L);
    if (!adapter.is_bytes)
        return push_owned(call, handle.as_const(), true);
    lua_getref(L, call.vm.wrappers);
    lua_pushfstring(L, "%llx ", static_cast<unsigned long long>(adapter.shape->cpp_id));
    lua_pushlstring(L, static_cast<const char*>(handle.data()), adapter.shape->size_);
    lua_concat(L, 2);
    lua_pushvalue(L, -1);
    if (lua_rawget(L, -3) == LUA_TNIL) {
        lua_pop(L, 1);
        push_owned(call, handle.as_const(), true);
        lua_pushvalue(L, -2);
        lua_pushvalue(L, -2);
        lua_rawset(L, -5);
    }
    lua_replace(L, -3);
    lua_pop(L, 1);
}

Ref read_handle(const Call& call, int index, const Adapter& adapter, Use use) {
    if (lua_isnil(call.L, index) && adapter.test && use != Use::Argument)
        return make(call, *adapter.shape);
    const Box* const box = box_at(call, index);
    const std::uint64_t id = box && box->cls().adapter ? box->cls().shape->cpp_id : 0;
    if (id == 0 || (id != adapter.shape->cpp_id && id != adapter.also_takes))
        return refuse(call, "got ", name_at(call, index));
    return make(call, *adapter.shape,
                Ref(static_cast<const void*>(box->address()), *adapter.shape));
}

Ref read_wrapper(const Call& call, int index, const Adapter& adapter, Use use) {
    const Ref inner = read_copy(call, index, *adapter.value, use);
    if (inner && adapter.construct) {
        const auto construct = [&](void* storage) { adapter.construct(storage, inner.data()); };
        return construct_temporary(call, *adapter.shape, construct);
    }
    const Ref made = inner ? make(call, *adapter.shape) : Ref();
    const auto assign = [&] { adapter.assign(made.data(), inner.data()); };
    return made && attempt(&call.vm, assign) ? made : Ref();
}

} // namespace

void add_adapter(lua_State* L, State& vm, const Adapter& adapter) {
    Class& cls = vm.adapted[adapter.shape->cpp_id];
    if (cls.vm)
        return;
    cls.vm = &vm;
    cls.shape = adapter.shape;
    cls.adapter = &adapter;
    cls.name = adapter.name;
    cls.needs_destructor = !cls.shape->can(Shape::TriviallyCopyable);
    if (adapter.kind != Adapter::Handle && adapter.kind != Adapter::Task)
        return;
    lua_newtable(L);
    set_functions(L, vm, {{"__tostring", to_text}});
    if (adapter.kind == Adapter::Task) {
        add_task_methods(L, vm);
    } else {
        lua_getref(L, vm.equals);
        lua_setfield(L, -2, "__eq");
    }
    cls.metatable = seal(L, vm, adapter.name);
}

const Adapter* adapter_of(State& vm, const Shape& shape) {
    const Class* const found =
        shape.kind_ == Kind::Opaque ? vm.adapted.find(shape.cpp_id) : nullptr;
    return found ? found->adapter : nullptr;
}

const Shape& completed(State& vm, const Shape& shape) {
    const Adapter* const adapter = adapter_of(vm, shape);
    return adapter ? *adapter->shape : shape;
}

void push_adapted(const Call& call, Ref value) {
    const Adapter* const adapter = adapter_of(call.vm, value.shape());
    if (!adapter)
        fail(call, "reflection cannot describe this value");
    switch (adapter->kind) {
    case Adapter::Handle:
        return push_handle(call, *adapter, value);
    case Adapter::Scalar:
        return push_inner(call, *adapter, value);
    case Adapter::Task:
        return push_owned(call, value, false);
    case Adapter::Result:
        if (passes_test(call, *adapter, value)) {
            push_inner(call, *adapter, value);
            return lua_pushnil(call.L);
        }
        guarded(call, [&] { adapter->explain(value.data(), call.vm.problem); });
        lua_pushnil(call.L);
        return lua_pushlstring(call.L, call.vm.problem.data(), call.vm.problem.size());
    }
}

Ref read_adapted(const Call& call, int index, const Shape& shape, Use use) {
    const Adapter* const adapter = adapter_of(call.vm, shape);
    if (adapter && adapter->kind == Adapter::Handle)
        return read_handle(call, index, *adapter, use);
    if (adapter && adapter->kind == Adapter::Scalar)
        return read_wrapper(call, index, *adapter, use);
    return refuse(call, "reflection cannot describe it");
}

bool handles_equal(const Call& call, const Box& left, const Box& right) {
    const Adapter& a = *left.cls().adapter;
    const Adapter& b = *right.cls().adapter;
    const bool alike = a.also_takes != 0 ? a.also_takes == b.also_takes : &a == &b;
    bool same = false;
    if (alike && a.equal)
        guarded(call, [&] { same = a.equal(left.address(), right.address()); });
    else if (alike && a.is_bytes)
        same = std::memcmp(left.address(), right.address(), a.shape->size_) == 0;
    return same;
}

} // namespace mirrorc::luau::binder
