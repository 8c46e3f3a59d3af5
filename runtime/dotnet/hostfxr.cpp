#include "hostfxr.h"

#include <mirrorc/detail/utf8_path.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#if defined(_WIN32)
#if !defined(NOMINMAX)
#define NOMINMAX
#endif
#include <windows.h>
#define MIRRORC_HOSTFXR_CALL __cdecl
#define MIRRORC_DELEGATE_CALL __stdcall
#else
#include <dlfcn.h>
#define MIRRORC_HOSTFXR_CALL
#define MIRRORC_DELEGATE_CALL
#endif

namespace mirrorc::dotnet {

namespace {

namespace fs = std::filesystem;

// The part of hostfxr's ABI that is used here, so that a build needs no header of .NET. Its text is
// wide on Windows and narrow elsewhere, just as a path's is.
using HostText = const fs::path::value_type*;

struct InitializeParameters {
    std::size_t size;
    HostText host_path;
    HostText dotnet_root;
};

enum DelegateKind : int { GetFunctionPointerKind = 6, LoadAssemblyKind = 7 };

using ErrorWriter = void(MIRRORC_HOSTFXR_CALL*)(HostText message);
using SetErrorWriter = ErrorWriter(MIRRORC_HOSTFXR_CALL*)(ErrorWriter writer);
using Initialize = int(MIRRORC_HOSTFXR_CALL*)(HostText config, const InitializeParameters*,
                                              void** context);
using GetDelegate = int(MIRRORC_HOSTFXR_CALL*)(void* context, DelegateKind kind, void** delegate);
using Close = int(MIRRORC_HOSTFXR_CALL*)(void* context);
using LoadAssembly = int(MIRRORC_DELEGATE_CALL*)(HostText path, void*, void*);
using GetFunctionPointer = int(MIRRORC_DELEGATE_CALL*)(HostText type, HostText method,
                                                       HostText delegate_type, void*, void*,
                                                       void** result);

#if defined(_WIN32)
constexpr const char* hostfxr_file = "hostfxr.dll";

void* open_library(const fs::path& path) {
    return LoadLibraryW(path.c_str());
}

void* find_symbol(void* library, const char* name) {
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

fs::path from_environment(const char* name) {
    wchar_t value[4096];
    const DWORD size = GetEnvironmentVariableW(fs::path(name).c_str(), value, 4096);
    return size != 0 && size < 4096 ? fs::path(value) : fs::path();
}

std::vector<fs::path> installed_roots() {
    return {from_environment("ProgramFiles") / "dotnet"};
}
#else
#if defined(__APPLE__)
constexpr const char* hostfxr_file = "libhostfxr.dylib";
#else
constexpr const char* hostfxr_file = "libhostfxr.so";
#endif

void* open_library(const fs::path& path) {
    return dlopen(path.c_str(), RTLD_NOW);
}

void* find_symbol(void* library, const char* name) {
    return dlsym(library, name);
}

fs::path from_environment(const char* name) {
    const char* const value = std::getenv(name);
    return value ? value : "";
}

std::vector<fs::path> installed_roots() {
    return {"/usr/share/dotnet", "/usr/lib/dotnet", "/usr/lib64/dotnet", "/usr/local/share/dotnet"};
}
#endif

std::string utf8_of(const fs::path& path) {
    const auto text = path.u8string();
    return {text.begin(), text.end()};
}

/// The messages that hostfxr has written on this thread. They would otherwise go to the console.
thread_local std::string host_messages;

void MIRRORC_HOSTFXR_CALL note_host_message(HostText message) {
    host_messages += "\n" + utf8_of(message);
}

std::vector<long> version_of(const std::string& name) {
    std::vector<long> numbers;
    char* end = nullptr;
    for (const char* at = name.c_str(); numbers.size() < 3; at = *end == '.' ? end + 1 : end)
        numbers.push_back(std::strtol(at, &end, 10));
    return numbers;
}

/// Returns the newest hostfxr below a root, which serves the older runtimes too. The path is empty
/// if there is none, or only one from before .NET 10.
fs::path find_hostfxr(const fs::path& root) {
    fs::path newest;
    std::vector<long> newest_version = {10, 0, 0};
    std::error_code failure;
    for (fs::directory_iterator at(root / "host" / "fxr", failure), end; !failure && at != end;
         at.increment(failure)) {
        const std::vector<long> version = version_of(utf8_of(at->path().filename()));
        if (std::error_code ignored;
            version >= newest_version && fs::exists(at->path() / hostfxr_file, ignored)) {
            newest = at->path() / hostfxr_file;
            newest_version = version;
        }
    }
    return newest;
}

std::vector<fs::path> possible_roots(const fs::path& folder) {
    std::vector<fs::path> roots = {folder / "dotnet", from_environment("DOTNET_ROOT")};
#if defined(MIRRORC_DOTNET_ROOT)
    roots.push_back(detail::utf8_path(MIRRORC_DOTNET_ROOT));
#endif
    for (fs::path& installed : installed_roots())
        roots.push_back(std::move(installed));
    return roots;
}

void* start_with(void* hostfxr, const fs::path& root, const fs::path& folder, std::string& error) {
    const auto set_error_writer =
        reinterpret_cast<SetErrorWriter>(find_symbol(hostfxr, "hostfxr_set_error_writer"));
    const auto initialize =
        reinterpret_cast<Initialize>(find_symbol(hostfxr, "hostfxr_initialize_for_runtime_config"));
    const auto get_delegate =
        reinterpret_cast<GetDelegate>(find_symbol(hostfxr, "hostfxr_get_runtime_delegate"));
    const auto close = reinterpret_cast<Close>(find_symbol(hostfxr, "hostfxr_close"));
    if (!set_error_writer || !initialize || !get_delegate || !close) {
        error = "the hostfxr in " + utf8_of(root) + " lacks the functions of .NET's host";
        return nullptr;
    }

    const auto succeeds = [&](int status, const std::string& action) {
        if (status < 0) {
            char code[16];
            static_cast<void>(
                std::snprintf(code, sizeof code, "0x%08x", static_cast<unsigned>(status)));
            error = "cannot " + action + ": error " + code + host_messages;
        }
        return status >= 0;
    };
    const fs::path config = folder / "Bindings.runtimeconfig.json";
    const fs::path library = folder / "Bindings.dll";
    const InitializeParameters parameters = {sizeof parameters, nullptr, root.c_str()};
    // This value asks for a method that has [UnmanagedCallersOnly].
    const auto* const unmanaged_callers_only = reinterpret_cast<HostText>(std::intptr_t{-1});
    void* context = nullptr;
    void* load = nullptr;
    void* find = nullptr;
    void* entry = nullptr;

    host_messages.clear();
    const ErrorWriter previous_writer = set_error_writer(note_host_message);
    const bool is_running =
        succeeds(initialize(config.c_str(), &parameters, &context),
                 "start .NET from " + utf8_of(config)) &&
        succeeds(get_delegate(context, LoadAssemblyKind, &load), "start .NET") &&
        succeeds(get_delegate(context, GetFunctionPointerKind, &find), "start .NET");
    if (context)
        close(context);
    set_error_writer(previous_writer);

    // The bindings go into the default context, and stay loaded while the scripts are reloaded.
    if (is_running &&
        succeeds(reinterpret_cast<LoadAssembly>(load)(library.c_str(), nullptr, nullptr),
                 "load " + utf8_of(library))) {
        const fs::path type = "Mirrorc.ScriptHost, Bindings";
        const fs::path method = "Run";
        succeeds(reinterpret_cast<GetFunctionPointer>(find)(type.c_str(), method.c_str(),
                                                            unmanaged_callers_only, nullptr,
                                                            nullptr, &entry),
                 "find mirrorc's support code in " + utf8_of(library));
    }
    return entry;
}

} // namespace

void* start(const fs::path& folder, const fs::path& root, std::string& error) {
    std::string searched;
    for (const fs::path& given : root.empty() ? possible_roots(folder) : std::vector{root}) {
        if (given.empty())
            continue;
        // .NET loads its libraries only by a full path, which on Windows has a drive.
        std::error_code ignored;
        const fs::path candidate = fs::absolute(given, ignored).lexically_normal();
        const fs::path hostfxr = find_hostfxr(candidate);
        if (hostfxr.empty()) {
            searched += (searched.empty() ? "" : ", ") + utf8_of(given);
        } else if (void* const library = open_library(hostfxr)) {
            return start_with(library, candidate, folder, error);
        } else {
            error = "cannot load " + utf8_of(hostfxr) + "; is it for this kind of processor?";
            return nullptr;
        }
    }
    error = "cannot find .NET 10 in " + searched + "; install it, or set DOTNET_ROOT";
    return nullptr;
}

} // namespace mirrorc::dotnet
