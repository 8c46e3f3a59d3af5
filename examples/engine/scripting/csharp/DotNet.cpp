#include "DotNet.h"

#include <dlfcn.h>
#include <hostfxr.h>
#include <nethost.h>

#include <climits>
#include <sstream>
#include <stdexcept>

namespace {

void Check(int Status, const std::string& Action) {
    if (Status < 0) {
        std::ostringstream Message;
        Message << "cannot " << Action << ": error 0x" << std::hex << Status;
        throw std::runtime_error(Message.str());
    }
}

void* OpenHostfxr(const char* DotNetDir) {
    char Path[PATH_MAX];
    size_t Size = sizeof Path;
    const get_hostfxr_parameters Where{sizeof Where, nullptr, DotNetDir};
    Check(get_hostfxr_path(Path, &Size, &Where), std::string("find .NET in ") + DotNetDir);
    if (void* Library = dlopen(Path, RTLD_NOW))
        return Library;
    throw std::runtime_error(dlerror());
}

} // namespace

FDotNet::FDotNet(const char* DotNetDir, const std::string& Assembly) {
    void* Hostfxr = OpenHostfxr(DotNetDir);
    const auto Initialize = reinterpret_cast<hostfxr_initialize_for_runtime_config_fn>(
        dlsym(Hostfxr, "hostfxr_initialize_for_runtime_config"));
    const auto GetDelegate = reinterpret_cast<hostfxr_get_runtime_delegate_fn>(
        dlsym(Hostfxr, "hostfxr_get_runtime_delegate"));
    const auto Close = reinterpret_cast<hostfxr_close_fn>(dlsym(Hostfxr, "hostfxr_close"));

    const std::string Config = Assembly + ".runtimeconfig.json", Library = Assembly + ".dll";
    hostfxr_handle Context = nullptr;
    Check(Initialize(Config.c_str(), nullptr, &Context), "read " + Config);
    void *Load = nullptr, *Get = nullptr;
    Check(GetDelegate(Context, hdt_load_assembly, &Load), "start .NET");
    Check(GetDelegate(Context, hdt_get_function_pointer, &Get), "start .NET");
    Close(Context);

    // This loads into the default context, where every script assembly finds it.
    Check(reinterpret_cast<load_assembly_fn>(Load)(Library.c_str(), nullptr, nullptr),
          "load " + Library);
    GetFunction = reinterpret_cast<get_function_pointer_fn>(Get);
}

void* FDotNet::Find(const char* Type, const char* Name) const {
    void* Found = nullptr;
    Check(GetFunction(Type, Name, UNMANAGEDCALLERSONLY_METHOD, nullptr, nullptr, &Found),
          std::string("find ") + Name + " in " + Type);
    return Found;
}
