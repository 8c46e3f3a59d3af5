// Lets C++ run Luau code, from which no error may escape.
#include "binder.h"

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <utility>

namespace mirrorc::luau::binder {

namespace {

/// Runs `State::starting`. A script can get this function through `debug.info`, but cannot give it
/// work.
int enter(lua_State* L) {
    State& vm = upvalue<State>(L);
    const Work work = std::exchange(vm.starting, nullptr);
    if (!work)
        luaL_error(L, "this function is not for scripts");
    work(L, *vm.running);
    return 0;
}

MIRRORC_OUT_OF_LINE std::string pop_error(lua_State* L, State& vm) {
    vm.starting = nullptr;
    if (lua_type(L, -1) != LUA_TSTRING) {
        lua_rawseti(L, LUA_REGISTRYINDEX, vm.thrown);
        return error_without_text;
    }
    std::string error = lua_tostring(L, -1);
    lua_pop(L, 1);
    return error;
}

} // namespace

void throw_script_error(const std::string& message) {
#if MIRRORC_LUAU_EXCEPTIONS
    throw ScriptError(message);
#else
    std::fprintf(stderr, "mirrorc: a script failed, and exceptions are off: %s\n", message.c_str());
    std::abort();
#endif
}

void open_entrance(lua_State* L, State& vm) {
    push_closure(L, enter, nullptr, &vm);
    vm.entrance = store(L);
}

void report(State& vm, const std::string& message) {
    if (vm.options.report && vm.thread)
        vm.options.report(lua_mainthread(vm.thread), message.c_str());
    else
        std::fprintf(stderr, "mirrorc: %s\n", message.c_str());
}

std::optional<std::string> call_protected(State& vm, Request& request, int arguments, int results) {
    lua_State* const L = vm.thread;
    const std::size_t noted = vm.callback_log.text.size();
    const std::size_t first_temporary = vm.temporary_count;
    request.frame = vm.frames;
    request.first_loan = vm.loans.size();
    request.marks_end = first_temporary;
    request.outer = std::exchange(vm.running, &request);
    const int status = lua_pcall(L, arguments, results, 0);
    vm.running = request.outer;

    if (vm.loans.size() > request.first_loan)
        end_loans(vm, request.first_loan);
    if (vm.callback_log.is_on)
        truncate_callback_log(vm, noted);
    std::optional<std::string> error;
    if (!MIRRORC_LIKELY(status == LUA_OK))
        error = pop_error(L, vm);
    if (vm.temporary_count != first_temporary)
        drop_temporaries(vm, first_temporary);
    return error;
}

std::optional<std::string> protect(State& vm, Work work, Request& request) {
    lua_State* const L = vm.thread;
    if (!L)
        return "the script's VM is closed";
    if (vm.is_collecting)
        return "a destructor that the collector runs cannot call a script";
    if (!lua_checkstack(L, 2))
        return "the script's stack is full";
    lua_getref(L, vm.entrance);
    vm.starting = work;
    return call_protected(vm, request, 0, 0);
}

void call_script(const Call& call, const char* title, int arguments, int results) {
    if (call.vm.callback_log.is_on) {
        lua_rawcheckstack(call.L, 2);
        const char* const place = push_place(call.L, -1 - arguments);
        guarded(call, [&] { log_callback(call.vm, title, place); });
        lua_pop(call.L, 1);
    }
    call.vm.running->marks_end = call.vm.temporary_count;
    lua_call(call.L, arguments, results);
}

int new_reference(const Call& call, int index) {
    for (; !call.vm.dropped.empty(); call.vm.dropped.pop_back())
        lua_unref(call.L, call.vm.dropped.back());
    return lua_ref(call.L, index);
}

} // namespace mirrorc::luau::binder
