// Tasks: work that C++ has begun, and that scripts wait for without blocking.
#include "binder.h"

#include <cstddef>
#include <optional>
#include <utility>

namespace mirrorc::luau {

namespace binder {

namespace {

Box& task_at(const Call& call, int index) {
    Box* const box = box_at(call, index);
    if (!box || !box->cls().adapter || box->cls().adapter->kind != Adapter::Task)
        fail(call, "missing task; call it with ':', not '.'");
    return *box;
}

/// Pops a value and an error, and stores them as the outcome of the task at `index`.
void settle(const Call& call, int index) {
    lua_State* const L = call.L;
    lua_createtable(L, 2, 0);
    lua_insert(L, -3);
    lua_rawseti(L, -3, 2);
    lua_rawseti(L, -2, 1);
    lua_getref(L, call.vm.outcomes);
    lua_pushvalue(L, index);
    lua_pushvalue(L, -3);
    lua_rawset(L, -3);
    lua_pop(L, 2);
}

/// Pushes the value and the error, if the task's outcome is stored.
bool push_settled(const Call& call, int index) {
    lua_State* const L = call.L;
    lua_getref(L, call.vm.outcomes);
    lua_pushvalue(L, index);
    const bool is_settled = lua_rawget(L, -2) != LUA_TNIL;
    lua_remove(L, -2);
    if (is_settled) {
        lua_rawgeti(L, -1, 1);
        lua_rawgeti(L, -2, 2);
    }
    lua_remove(L, is_settled ? -3 : -1);
    return is_settled;
}

/// Works like `push_settled`, but asks C++ if no outcome is stored. An exception becomes the task's
/// error.
bool push_outcome(const Call& call, int index) {
    lua_State* const L = call.L;
    const Box& task = task_at(call, index);
    const Adapter& adapter = *task.cls().adapter;
    if (push_settled(call, index))
        return true;
    bool is_done = false;
    bool good = attempt(&call.vm, [&] { is_done = adapter.test(task.address()); });
    if (good && !is_done)
        return false;
    const auto take = [&](void* storage) { adapter.take(task.address(), storage); };
    const Ref value =
        good && adapter.value ? construct_temporary(call, *adapter.value, take) : Ref();
    good = good && (adapter.value ? bool(value) : attempt(&call.vm, [&] { take(nullptr); }));
    const int top = lua_gettop(L);
    if (good) {
        value ? push(call, value) : lua_pushboolean(L, true);
    } else {
        lua_pushnil(L);
        lua_pushlstring(L, call.vm.problem.data(), call.vm.problem.size());
    }
    lua_settop(L, top + 2);
    settle(call, index);
    return push_settled(call, index);
}

int task_is_done(lua_State* L) {
    const Call call(L, upvalue<State>(L), "IsDone");
    lua_pushboolean(L, push_outcome(call, 1));
    return call.finish(1);
}

int task_result(lua_State* L) {
    const Call call(L, upvalue<State>(L), "Result");
    if (!push_outcome(call, 1))
        fail(call, "the task is not done");
    return call.finish(2);
}

int task_cancel(lua_State* L) {
    const Call call(L, upvalue<State>(L), "Cancel");
    const Box& task = task_at(call, 1);
    if (push_settled(call, 1))
        return 0;
    if (const auto cancel = task.cls().adapter->cancel)
        guarded(call, [&] { cancel(task.address()); });
    lua_pushnil(L);
    lua_pushstring(L, "cancelled");
    settle(call, 1);
    return 0;
}

int task_then(lua_State* L) {
    const Call call(L, upvalue<State>(L), "Then");
    task_at(call, 1);
    if (!lua_isfunction(L, 2))
        fail(call, "bad argument #1 (expected function): got ", name_at(call, 2));
    lua_settop(L, 2);
    lua_getref(L, call.vm.waiting);
    const int length = lua_objlen(L, 3);
    for (const int index : {1, 2}) {
        lua_pushvalue(L, index);
        lua_rawseti(L, 3, length + index);
    }
    return 0;
}

struct Poll : Request {
    State& vm;
    /// The position of a task in `State::waiting`.
    int position;
    bool is_done = false;
};

void poll_one(lua_State* L, Request& request) {
    Poll& poll = static_cast<Poll&>(request);
    const Call call(L, poll.vm, "Then");
    lua_getref(L, call.vm.waiting);
    lua_rawgeti(L, 1, poll.position);
    lua_rawgeti(L, 1, poll.position + 1);
    // If even testing the task raises an error, it is not polled again.
    poll.is_done = true;
    poll.is_done = push_outcome(call, 2);
    if (poll.is_done)
        call_script(call, "the callback of a task", 2, 0);
}

} // namespace

void add_task_methods(lua_State* L, State& vm) {
    lua_newtable(L);
    set_functions(L, vm,
                  {{"IsDone", task_is_done},
                   {"Result", task_result},
                   {"Cancel", task_cancel},
                   {"Then", task_then}});
    lua_setreadonly(L, -1, true);
    lua_setfield(L, -2, "__index");
}

} // namespace binder

std::size_t poll_tasks(lua_State* L) {
    using namespace binder;
    State& vm = state_of(L);
    lua_getref(L, vm.waiting);
    const auto move = [L](int from, int to) {
        lua_rawgeti(L, -1, from);
        lua_rawseti(L, -2, to);
    };
    // A callback that is added now waits for the next poll, and a poll inside a callback does
    // nothing.
    if (!std::exchange(vm.is_polling, true)) {
        const int due = lua_objlen(L, -1);
        int kept = 0;
        for (int position = 1; position < lua_objlen(L, -1); position += 2) {
            Poll poll{{}, vm, position};
            if (const auto error = position < due ? protect(vm, poll_one, poll) : std::nullopt)
                report(vm, "the callback of a task: " + *error);
            if (!poll.is_done) {
                move(position, ++kept);
                move(position + 1, ++kept);
            }
        }
        for (int last = lua_objlen(L, -1); last > kept; --last) {
            lua_pushnil(L);
            lua_rawseti(L, -2, last);
        }
        vm.is_polling = false;
    }
    const int waiting = lua_objlen(L, -1) / 2;
    lua_pop(L, 1);
    return std::size_t(waiting);
}

} // namespace mirrorc::luau
