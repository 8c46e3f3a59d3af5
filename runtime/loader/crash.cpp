// The text of a crash report. It is written in a signal handler, so nothing here allocates.
#include "internal.h"

#include <charconv>

namespace mirrorc::loader {

namespace {

std::atomic<CrashNote> host_note{nullptr}, game_note{nullptr};

void write_place(const void* code, const char* between) {
    const char* file = "?";
    const void* base = nullptr;
    const bool known = os::module_of(code, file, base);
    const std::uintptr_t offset =
        reinterpret_cast<std::uintptr_t>(code) - reinterpret_cast<std::uintptr_t>(base);
    char digits[16];
    const char* const end = std::to_chars(digits, digits + sizeof digits, offset, 16).ptr;
    os::append_to_crash(known ? file : "?");
    os::append_to_crash(between);
    os::append_to_crash({digits, static_cast<std::size_t>(end - digits)});
    os::append_to_crash("\n");
}

} // namespace

void write_crash(const char* fault, const void* code) {
    os::append_to_crash("fault: ");
    os::append_to_crash(fault);
    os::append_to_crash("\nmodule: ");
    write_place(code, "\noffset: 0x");
}

void write_backtrace(void* const* frames, int count) {
    os::append_to_crash("backtrace:\n");
    for (int at = 0; at < count; ++at) {
        os::append_to_crash("  ");
        write_place(frames[at], "+0x");
    }
    // The notes come last, since they run code that may have caused the crash.
    for (const CrashNote note : {host_note.load(), game_note.load()}) {
        static char text[4096];
        if (const std::size_t size = note ? std::min(note(text, sizeof text), sizeof text) : 0) {
            os::append_to_crash({text, size});
            os::append_to_crash(text[size - 1] == '\n' ? "" : "\n");
        }
    }
}

void set_game_crash_note(CrashNote note) {
    game_note = note;
}

void report_crashes(const fs::path& file, CrashNote note) {
    os::pin();
    host_note = note;
    std::error_code ignored;
    os::catch_crashes(fs::absolute(file, ignored));
}

} // namespace mirrorc::loader
