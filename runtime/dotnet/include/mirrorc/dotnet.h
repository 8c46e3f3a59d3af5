// Runs C# scripts in the engine's process, and reloads them when they are rebuilt. In CMake,
// `mirrorc_csharp_scripts` builds the scripts and links this.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace mirrorc {

/// What came of loading the scripts. It tests true on success.
struct [[nodiscard]] ScriptLoad {
    /// Returns true if the new scripts are running.
    explicit operator bool() const { return error.empty(); }
    /// The error and the notes, a line for each. It is empty if all went well.
    std::string message() const;

    /// Why the scripts that were there before are still running.
    std::string error = {};
    /// A sentence for each thing that a successful load could not carry over.
    std::vector<std::string> notes = {};
};

/// One assembly of scripts. Its classes that derive from `REFLECT(Scriptable)` classes become
/// run-time types. Call it from one thread, while nothing else uses a script or its object.
class CSharpScripts {
public:
    /// The paths are UTF-8. `Bindings.dll` and its `.runtimeconfig.json` lie beside the assembly.
    /// Without a `dotnet_root`, it looks in a `dotnet` folder beside the assembly, in
    /// `DOTNET_ROOT`, in the .NET that built the scripts, and then where installers put it.
    explicit CSharpScripts(std::string assembly, std::string dotnet_root = {});
    CSharpScripts(const CSharpScripts&) = delete;
    CSharpScripts& operator=(const CSharpScripts&) = delete;
    /// Unloads the scripts. Their objects keep their properties, and behave as their C++ bases.
    /// .NET itself stays until the process ends.
    ~CSharpScripts();

    /// Loads the assembly, in place of the version that is running. The first call starts .NET.
    /// Register the reflected modules before it.
    ScriptLoad load();
    /// Call this each frame. It loads the assembly if the file has changed since the last load,
    /// or if there has been none, and otherwise gives nothing. It waits until two calls that are a
    /// tenth of a second apart have seen the same file, since a build may still be writing it.
    std::optional<ScriptLoad> poll();
    /// Runs .NET's collector, and counts the old versions of the scripts that something still
    /// refers to, such as a thread that one of them started.
    int count_lingering();

private:
    enum class Command : int { Open, Load, Poll, CountLingering, Close };

    std::intptr_t run(Command command, ScriptLoad& result);

    std::string assembly_;
    std::string dotnet_root_;
    /// `ScriptHost.Run` in the bindings.
    void* entry_ = nullptr;
    std::intptr_t handle_ = 0;
    bool has_tried_ = false;
};

} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
