// The loader's system calls, for Windows.
#include "internal.h"

#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

namespace mirrorc::loader {

namespace {

HMODULE module_at(const void* address, DWORD flag) {
    HMODULE module = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | flag,
                       static_cast<const wchar_t*>(address), &module);
    return module;
}

const char anchor = 0;

} // namespace

fs::path own_file() {
    std::wstring file(32768, 0);
    const HMODULE self = module_at(&anchor, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT);
    file.resize(GetModuleFileNameW(self, file.data(), static_cast<DWORD>(file.size())));
    return file;
}

namespace os {

void* open(const fs::path& library, bool, std::string& error) {
    // Without this mode a missing dependency opens a dialog.
    DWORD mode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
    const DWORD search = library.is_absolute() ? LOAD_WITH_ALTERED_SEARCH_PATH : 0;
    const HMODULE handle = LoadLibraryExW(fs::path(library).make_preferred().c_str(), 0, search);
    if (!handle)
        error = std::system_category().message(static_cast<int>(GetLastError()));
    SetThreadErrorMode(mode, nullptr);
    return handle;
}

void* symbol(void* library, const char* name) {
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

void close(void* library) {
    FreeLibrary(static_cast<HMODULE>(library));
}

void pin() {
    module_at(&anchor, GET_MODULE_HANDLE_EX_FLAG_PIN);
}

unsigned long process_id() {
    return GetCurrentProcessId();
}

namespace {

/// The headers of a DLL, read from the bytes of its file.
struct Image {
    template <class Part>
    bool read(Part& part, std::uint64_t offset) const {
        return offset + sizeof part <= bytes.size() &&
               std::memcpy(&part, &bytes[static_cast<std::size_t>(offset)], sizeof part);
    }

    bool read_headers() {
        IMAGE_DOS_HEADER start;
        if (!read(start, 0) || start.e_magic != IMAGE_DOS_SIGNATURE)
            return false;
        const std::uint64_t place = static_cast<DWORD>(start.e_lfanew);
        if (!read(header, place) || header.Signature != IMAGE_NT_SIGNATURE)
            return false;
        optional_header = place + offsetof(IMAGE_NT_HEADERS, OptionalHeader);
        std::uint64_t at = optional_header + header.FileHeader.SizeOfOptionalHeader;
        sections.resize(header.FileHeader.NumberOfSections);
        for (IMAGE_SECTION_HEADER& section : sections) {
            if (!read(section, at) ||
                std::uint64_t{section.PointerToRawData} + section.SizeOfRawData > bytes.size())
                return false;
            at += sizeof section;
        }
        return true;
    }

    /// Converts an address that is relative to the loaded DLL to an offset in the file.
    std::uint64_t offset_of(DWORD address) const {
        for (const IMAGE_SECTION_HEADER& section : sections) {
            if (address - section.VirtualAddress < section.SizeOfRawData)
                return std::uint64_t{section.PointerToRawData} + (address - section.VirtualAddress);
        }
        return bytes.size();
    }

    std::string_view bytes;
    IMAGE_NT_HEADERS header = {};
    std::uint64_t optional_header = 0;
    std::vector<IMAGE_SECTION_HEADER> sections = {};
};

} // namespace

std::string_view pdb_path(std::string_view library) {
    Image image{library};
    if (!image.read_headers())
        return {};
    const auto& list = image.header.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_DEBUG];
    const std::uint64_t first = image.offset_of(list.VirtualAddress);
    IMAGE_DEBUG_DIRECTORY entry;
    for (DWORD at = 0; at < list.Size && image.read(entry, first + at); at += sizeof entry) {
        if (entry.Type != IMAGE_DEBUG_TYPE_CODEVIEW || entry.PointerToRawData > library.size())
            continue;
        // A signature, a GUID and an age come before the path.
        constexpr std::size_t start = 24;
        const std::string_view record = library.substr(entry.PointerToRawData, entry.SizeOfData);
        if (record.size() > start && record.substr(0, 4) == "RSDS")
            return record.substr(start, record.find('\0', start) - start);
    }
    return {};
}

bool is_complete(std::string_view library) {
    Image image{library};
    if (!image.read_headers())
        return false;
    // If the linker wrote a checksum, it also reveals a file that has been sized but not yet
    // filled.
    const std::uint64_t own = image.optional_header + offsetof(IMAGE_OPTIONAL_HEADER, CheckSum);
    std::uint32_t sum = 0;
    for (std::size_t at = 0; at < library.size(); ++at) {
        if (at < own || at >= own + sizeof(DWORD))
            sum += std::uint32_t{static_cast<unsigned char>(library[at])} << (at % 2 * 8);
        sum = (sum & 0xffff) + (sum >> 16);
    }
    const DWORD written = image.header.OptionalHeader.CheckSum;
    return written == 0 || written == sum + library.size();
}

std::error_code claim(const fs::path& file, std::string_view bytes, std::intptr_t& handle) {
    // Not every standard library maps the system's codes to those that the caller knows.
    const auto last_error = []() -> std::error_code {
        switch (const DWORD code = GetLastError()) {
        case ERROR_FILE_EXISTS:
        case ERROR_FILE_NOT_FOUND:
            return std::make_error_code(std::errc::file_exists);
        case ERROR_ACCESS_DENIED:
        case ERROR_WRITE_PROTECT:
            return std::make_error_code(std::errc::permission_denied);
        default:
            return {static_cast<int>(code), std::system_category()};
        }
    };
    HANDLE made = CreateFileW(file.c_str(), GENERIC_WRITE, 0, nullptr, CREATE_NEW, 0, nullptr);
    if (made == INVALID_HANDLE_VALUE)
        return last_error();
    DWORD written = 0;
    const bool whole =
        WriteFile(made, bytes.data(), static_cast<DWORD>(bytes.size()), &written, nullptr);
    const std::error_code error = whole ? std::error_code() : last_error();
    CloseHandle(made);
    if (error)
        return DeleteFileW(file.c_str()), error;
    // A file that is open for writing cannot be loaded, so it is reopened. If another process
    // deletes it in between, the caller tries a new name.
    made = CreateFileW(file.c_str(), GENERIC_READ, FILE_SHARE_READ, nullptr, OPEN_EXISTING, 0, 0);
    handle = reinterpret_cast<std::intptr_t>(made);
    return made == INVALID_HANDLE_VALUE ? last_error() : std::error_code();
}

void release(const fs::path& file, std::intptr_t handle) {
    CloseHandle(reinterpret_cast<HANDLE>(handle));
    DeleteFileW(file.c_str());
}

void remove_unless_claimed(const fs::path& file) {
    // It fails while a process has the file open.
    DeleteFileW(file.c_str());
}

namespace {

void NTAPI on_thread_exit(void* hooks) {
    leave_thread(hooks);
}

std::atomic<const fs::path*> crash_path{nullptr};
std::atomic_flag is_reporting = ATOMIC_FLAG_INIT;
HANDLE crash_file = INVALID_HANDLE_VALUE;

const char* fault_name(DWORD code) {
    switch (code) {
    case EXCEPTION_ACCESS_VIOLATION:
        return "access violation";
    case EXCEPTION_ILLEGAL_INSTRUCTION:
        return "illegal instruction";
    case EXCEPTION_INT_DIVIDE_BY_ZERO:
        return "division by zero";
    case EXCEPTION_STACK_OVERFLOW:
        return "stack overflow";
    case 0xC0000374:
        return "heap corruption";
    default:
        return nullptr;
    }
}

// This is a vectored handler, since an engine's `__except` would hide a fault from an
// unhandled-exception filter.
LONG NTAPI on_fault(EXCEPTION_POINTERS* fault) {
    const char* const name = fault_name(fault->ExceptionRecord->ExceptionCode);
    if (name && !is_reporting.test_and_set()) {
        // One fault may cause another, whose report must not replace the first.
        const DWORD mode = crash_file == INVALID_HANDLE_VALUE ? CREATE_ALWAYS : OPEN_ALWAYS;
        crash_file = CreateFileW(crash_path.load()->c_str(), GENERIC_WRITE, FILE_SHARE_READ,
                                 nullptr, mode, 0, nullptr);
        SetFilePointer(crash_file, 0, nullptr, FILE_END);
        write_crash(name, fault->ExceptionRecord->ExceptionAddress);
        void* frames[64];
        write_backtrace(frames, CaptureStackBackTrace(0, 64, frames, nullptr));
        CloseHandle(crash_file);
        is_reporting.clear();
    }
    return EXCEPTION_CONTINUE_SEARCH;
}

} // namespace

void at_thread_exit(void* hooks) {
    static const DWORD key = FlsAlloc(on_thread_exit);
    FlsSetValue(key, hooks);
}

bool module_of(const void* address, const char*& file, const void*& base) {
    // These buffers are static because the stack may have overflowed.
    static wchar_t wide[1024];
    static char narrow[3 * 1024];
    const HMODULE module = module_at(address, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT);
    file = narrow;
    base = module;
    return address && module && GetModuleFileNameW(module, wide, 1024) != 0 &&
           WideCharToMultiByte(CP_UTF8, 0, wide, -1, narrow, sizeof narrow, nullptr, nullptr) != 0;
}

void catch_crashes(const fs::path& file) {
    // The path is never freed, because a crash may come at any time.
    if (!crash_path.exchange(new fs::path(file)))
        AddVectoredExceptionHandler(1, on_fault);
}

void append_to_crash(std::string_view text) {
    DWORD written = 0;
    WriteFile(crash_file, text.data(), static_cast<DWORD>(text.size()), &written, nullptr);
}

} // namespace os
} // namespace mirrorc::loader
