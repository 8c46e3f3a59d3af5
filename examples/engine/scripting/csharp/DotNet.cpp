#include "DotNet.h"

#include <hostfxr.h>
#include <nethost.h>

#if defined(_WIN32)
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include <filesystem>
#include <sstream>
#include <stdexcept>

namespace {

/// .NET takes wide text on Windows and narrow text elsewhere, just as a path holds it.
std::basic_string<char_t> ForHost(const std::string& Text) {
    return std::filesystem::path(Text).native();
}

#if defined(_WIN32)
void* Open(const char_t* Path) {
    return LoadLibraryW(Path);
}

void* Symbol(void* Library, const char* Name) {
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(Library), Name));
}
#else
void* Open(const char_t* Path) {
    return dlopen(Path, RTLD_NOW);
}

void* Symbol(void* Library, const char* Name) {
    return dlsym(Library, Name);
}
#endif

void Check(int Status, const std::string& Action) {
    if (Status < 0) {
        std::ostringstream Message;
        Message << "cannot " << Action << ": error 0x" << std::hex << Status;
        throw std::runtime_error(Message.str());
    }
}

void* OpenHostfxr(const char* DotNetDir) {
    char_t Path[4096];
    size_t Size = std::size(Path);
    const auto Root = ForHost(DotNetDir);
    const get_hostfxr_parameters Where{sizeof Where, nullptr, Root.c_str()};
    Check(get_hostfxr_path(Path, &Size, &Where), std::string("find .NET in ") + DotNetDir);
    if (void* Library = Open(Path))
        return Library;
    throw std::runtime_error(std::string("cannot load the hostfxr in ") + DotNetDir);
}

} // namespace

FDotNet::FDotNet(const char* DotNetDir, const std::string& Assembly) {
    void* Hostfxr = OpenHostfxr(DotNetDir);
    const auto Initialize = reinterpret_cast<hostfxr_initialize_for_runtime_config_fn>(
        Symbol(Hostfxr, "hostfxr_initialize_for_runtime_config"));
    const auto GetDelegate = reinterpret_cast<hostfxr_get_runtime_delegate_fn>(
        Symbol(Hostfxr, "hostfxr_get_runtime_delegate"));
    const auto Close = reinterpret_cast<hostfxr_close_fn>(Symbol(Hostfxr, "hostfxr_close"));

    const std::string Config = Assembly + ".runtimeconfig.json", Library = Assembly + ".dll";
    hostfxr_handle Context = nullptr;
    Check(Initialize(ForHost(Config).c_str(), nullptr, &Context), "read " + Config);
    void *Load = nullptr, *Get = nullptr;
    Check(GetDelegate(Context, hdt_load_assembly, &Load), "start .NET");
    Check(GetDelegate(Context, hdt_get_function_pointer, &Get), "start .NET");
    Close(Context);

    // This loads into the default context, where every script assembly finds it.
    Check(reinterpret_cast<load_assembly_fn>(Load)(std::filesystem::absolute(Library).c_str(),
                                                   nullptr, nullptr),
          "load " + Library);
    GetFunction = reinterpret_cast<get_function_pointer_fn>(Get);
}

void* FDotNet::Find(const char* Type, const char* Name) const {
    void* Found = nullptr;
    Check(GetFunction(ForHost(Type).c_str(), ForHost(Name).c_str(), UNMANAGEDCALLERSONLY_METHOD,
                      nullptr, nullptr, &Found),
          std::string("find ") + Name + " in " + Type);
    return Found;
}
