// The general path of a call from Luau, which takes any arguments.
#include "binder.h"

#include <utility>

namespace mirrorc::luau::binder {

namespace {

/// Returns whether argument 1 is the table that contains this function.
bool is_called_as_method(const Call& call, const Member& member) {
    lua_getref(call.L, call.vm.scopes);
    lua_pushlstring(call.L, member.name.data(), member.name.rfind('.'));
    return lua_rawget(call.L, -2) == LUA_TTABLE && lua_rawequal(call.L, 1, -1);
}

int call_overloaded(const Call& call, Member& member) {
    // A free operator comes last, and may have the object on its right.
    const Ref self = member.is_static                    ? Ref()
                     : member.overloads.back().is_method ? receiver_of(call, *member.cls)
                                                         : find_receiver(call, *member.cls);
    Bound bound;
    if (choose(call, member.all(), self, lua_gettop(call.L), bound))
        return invoke(call, bound);
    if (member.is_static && is_called_as_method(call, member))
        fail(call, call.vm.problem, "; call it with '.', not ':'");
    call.raise();
}

int call_inner(lua_State* L) {
    Member& member = upvalue<Member>(L);
    return call_overloaded(Call(L, *member.vm, member.name.c_str()), member);
}

/// Calls a function that uses the stack, in protected mode. A Luau error from it would otherwise
/// leave its converted arguments behind.
int call_with_protection(const Call& call, Member& member) {
    lua_State* const L = call.L;
    if (member.inner_closure == LUA_NOREF) {
        push_closure(L, call_inner, member.name.c_str(), &member);
        member.inner_closure = store(L);
    }
    lua_getref(L, member.inner_closure);
    lua_insert(L, 1);
    // The function may also run a script through Luau's own API.
    Request request;
    request.outer = std::exchange(call.vm.running, &request);
    request.frame = call.vm.frames;
    request.marks_end = request.outer ? request.outer->marks_end : 0;
    const int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
    call.vm.running = request.outer;
    call.vm.frames = request.frame;
    call.finish(0);
    if (status == LUA_OK)
        return lua_gettop(L);
    if (status == LUA_ERRRUN && lua_type(L, -1) == LUA_TSTRING) {
        luaL_where(L, 1);
        lua_insert(L, -2);
        lua_concat(L, 2);
    }
    lua_error(L);
}

} // namespace

int call_by_hand(const Call& call, lua_CFunction function) {
    return call_raw(call, [&] { return function(call.L); });
}

int call_general(lua_State* L, Member& member) {
    const Call call(L, *member.vm, member.name.c_str());
    if (member.is_property)
        fail(call, "it is a property, so call its value with '.', not ':'");
    if (member.built_in)
        return member.built_in(L, member, nullptr, nullptr, lua_gettop(L));
    if (member.by_hand)
        return call_by_hand(call, member.by_hand);
    if (!member.raw) {
        const auto uses_stack = [](const Overload& it) { return it.uses_stack; };
        const bool shields = any_in(member.overloads, uses_stack);
        return shields ? call_with_protection(call, member) : call_overloaded(call, member);
    }
    const Ref self = member.is_static ? Ref() : receiver_of(call, *member.cls);
    if (self && self.is_const() &&
        !member.raw_receiver->functions.begin()[member.raw->index].is(Function::Const))
        fail(call, "the object is read-only");
    void* const object = self ? base_of(call, self, *member.raw_receiver) : nullptr;
    const Method& raw = *member.raw;
    const Signature& signature =
        raw.signature ? *raw.signature : member.raw_receiver->functions.begin()[raw.index];
    return call_raw(call, [&] {
        void* const arguments[] = {static_cast<void*>(&L)};
        int results = 0;
        signature.thunk_(object, arguments, 1, &results);
        return results;
    });
}

int call_function_value(lua_State* L) {
    const Box& box = *static_cast<Box*>(lua_touserdata(L, lua_upvalueindex(1)));
    const Call call(L, *box.cls().vm, "C++ function");
    const Ref function = locate(call, box);
    if (!function || !function.is_callable())
        fail(call, "it no longer exists");
    Overload overload{function.shape().signature()};
    // Such a function has no specifiers and no known keeper, so it is assumed to keep every
    // pointer.
    const Span<Parameter> parameters = overload.signature->parameters;
    char keeps[most_parameters];
    for (std::size_t at = 0; at < parameters.size() && at < most_parameters; ++at)
        keeps[at] = may_point(parameters[at].shape) ? 'a' : 'n';
    overload.keeps = keeps;
    Bound bound;
    if (!choose(call, {&overload, 1}, {}, lua_gettop(L), bound))
        call.raise();
    if (as_view(box)) {
        lock_weak(call, box);
        any_dependency(box, [&](const Mark& it) { return add_mark(call, it), false; });
        add_mark(call, {function.data(), Mark::Holder});
    }
    return invoke(call, bound, function.data());
}

} // namespace mirrorc::luau::binder
