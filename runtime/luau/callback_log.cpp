// Logs which script functions C++ is calling, to help find the cause of a crash.
#include "binder.h"

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <optional>
#include <string>
#include <utility>

// Microsoft's library calls `fopen` deprecated.
MIRRORC_QUIET_BEGIN

namespace mirrorc::luau {

namespace binder {

namespace {

/// The log of the VM that is calling a script on this thread.
thread_local const CallbackLog* current_log = nullptr;

/// Writes the log from this offset on. Once it is flushed, it survives however the process ends.
void write_at(const CallbackLog& log, std::size_t offset) {
    if (!log.file)
        return;
    std::fseek(log.file, long(offset), SEEK_SET);
    std::fwrite(log.text.data() + offset, 1, log.text.size() - offset, log.file);
    std::fflush(log.file);
}

std::string read_file(const char* path) {
    std::string text;
    if (std::FILE* const file = std::fopen(path, "rb")) {
        for (int byte; (byte = std::fgetc(file)) != EOF;)
            text += char(byte);
        std::fclose(file);
    }
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

} // namespace

const char* push_place(lua_State* L, int index) {
    lua_Debug function;
    if (!lua_isfunction(L, index) ||
        !lua_getinfo(L, lua_absindex(L, index) - lua_gettop(L) - 1, "s", &function))
        return lua_pushfstring(L, "no function");
    return lua_pushfstring(L, "%s:%d", function.short_src, function.linedefined);
}

void log_callback(State& vm, const char* title, const char* place) {
    CallbackLog& log = vm.callback_log;
    const std::size_t end = log.text.size();
    if (end == 0)
        log.outer = std::exchange(current_log, &log);
    log.text.append(title).append(" (").append(place).append(")\n");
    write_at(log, end);
}

void truncate_callback_log(State& vm, std::size_t length) {
    CallbackLog& log = vm.callback_log;
    if (log.text.size() <= length)
        return;
    // Standard C++ cannot shorten an open file, so the lines are blanked.
    std::fill(log.text.begin() + std::ptrdiff_t(length), log.text.end(), ' ');
    write_at(log, length);
    log.text.resize(length);
    if (length == 0)
        current_log = log.outer;
}

void close_callback_log(State& vm) {
    if (std::FILE* const file = std::exchange(vm.callback_log.file, nullptr)) {
        std::fclose(file);
        std::remove(vm.callback_log.path.c_str());
    }
}

} // namespace binder

void record_callbacks(lua_State* L) {
    binder::state_of(L).callback_log.is_on = true;
}

std::optional<std::string> record_callbacks(lua_State* L, const char* path) {
    binder::State& vm = binder::state_of(L);
    binder::close_callback_log(vm);
    std::string earlier = binder::read_file(path);
    vm.callback_log.is_on = true;
    vm.callback_log.path = path;
    vm.callback_log.file = std::fopen(path, "wb");
    binder::write_at(vm.callback_log, 0);
    return vm.callback_log.file ? std::optional(std::move(earlier)) : std::nullopt;
}

std::size_t describe_callbacks(char* buffer, std::size_t capacity) {
    const binder::CallbackLog* const log = binder::current_log;
    return log ? log->text.copy(buffer, capacity) : 0;
}

} // namespace mirrorc::luau

MIRRORC_QUIET_END
