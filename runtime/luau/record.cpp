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
thread_local const Record* current_record = nullptr;

/// Writes the log from this offset on. Once it is flushed, it survives however the process ends.
void write_at(const Record& record, std::size_t offset) {
    if (!record.file)
        return;
    std::fseek(record.file, long(offset), SEEK_SET);
    std::fwrite(record.text.data() + offset, 1, record.text.size() - offset, record.file);
    std::fflush(record.file);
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

void note_callback(State& vm, const char* title, const char* place) {
    Record& record = vm.record;
    const std::size_t end = record.text.size();
    if (end == 0)
        record.outer = std::exchange(current_record, &record);
    record.text.append(title).append(" (").append(place).append(")\n");
    write_at(record, end);
}

void end_notes(State& vm, std::size_t length) {
    Record& record = vm.record;
    if (record.text.size() <= length)
        return;
    // Standard C++ cannot shorten an open file, so the lines are blanked.
    std::fill(record.text.begin() + std::ptrdiff_t(length), record.text.end(), ' ');
    write_at(record, length);
    record.text.resize(length);
    if (length == 0)
        current_record = record.outer;
}

void close_record(State& vm) {
    if (std::FILE* const file = std::exchange(vm.record.file, nullptr)) {
        std::fclose(file);
        std::remove(vm.record.path.c_str());
    }
}

} // namespace binder

void record_callbacks(lua_State* L) {
    binder::state_of(L).record.is_on = true;
}

std::optional<std::string> record_callbacks(lua_State* L, const char* path) {
    binder::State& vm = binder::state_of(L);
    binder::close_record(vm);
    std::string earlier = binder::read_file(path);
    vm.record.is_on = true;
    vm.record.path = path;
    vm.record.file = std::fopen(path, "wb");
    binder::write_at(vm.record, 0);
    return vm.record.file ? std::optional(std::move(earlier)) : std::nullopt;
}

std::size_t describe_callbacks(char* buffer, std::size_t capacity) {
    const binder::Record* const record = binder::current_record;
    return record ? record->text.copy(buffer, capacity) : 0;
}

} // namespace mirrorc::luau

MIRRORC_QUIET_END
