#pragma once

#include <coreclr_delegates.h>

#include <string>

/// The .NET runtime in this process, where it stays until the process ends.
class FDotNet {
public:
    /// Starts the runtime that `<Assembly>.runtimeconfig.json` asks for, and loads
    /// `<Assembly>.dll`. Throws if it cannot.
    FDotNet(const char* DotNetDir, const std::string& Assembly);

    /// An `[UnmanagedCallersOnly]` method. `Type` is like `Namespace.Class, Assembly`.
    template <class Signature>
    Signature* Method(const char* Type, const char* Name) const {
        return reinterpret_cast<Signature*>(Find(Type, Name));
    }

private:
    void* Find(const char* Type, const char* Name) const;

    get_function_pointer_fn GetFunction = nullptr;
};
