// Runs C# scripts in the engine's process, and reloads them when they are rebuilt. In CMake,
// `mirrorc_csharp_scripts` builds the scripts and links this.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace mirrorc {

/// The result of loading the scripts. It tests true on success.
struct [[nodiscard]] ScriptLoad {
    /// Returns true if the new scripts are running.
    explicit operator bool() const { return error.empty(); }
    /// Returns the error and the notes, a line for each. It is empty if all went well.
    std::string message() const;

    /// The reason that the load was refused, or else empty. The previous scripts are then still
    /// running.
    std::string error = {};
    /// A sentence for each thing that a successful load could not carry over.
    std::vector<std::string> notes = {};
};

/// One assembly of scripts. Its classes that derive from `REFLECT(Scriptable)` classes become
/// reflected types. Use it from one thread, while no script is running and nothing else uses a
/// script's object.
///
/// To ship the scripts, copy their output folder, and pass the assembly's new path to the
/// constructor.
class CSharpScripts {
public:
    /// Takes the paths, in UTF-8, of the assembly and optionally of the .NET installation to use.
    /// `Bindings.dll` and its `.runtimeconfig.json` must be beside the assembly. Without a
    /// `dotnet_root`, it uses the first .NET 10 that it finds in:
    ///
    /// 1. a `dotnet` folder beside the assembly
    /// 2. the environment variable `DOTNET_ROOT`
    /// 3. the CMake variable `MIRRORC_DOTNET_ROOT`, by default the SDK that built the scripts
    /// 4. the system's usual folders
    explicit CSharpScripts(std::string assembly, std::string dotnet_root = {});
    CSharpScripts(const CSharpScripts&) = delete;
    CSharpScripts& operator=(const CSharpScripts&) = delete;
    /// Unloads the scripts. Their objects keep their properties, and behave as their C++ bases.
    /// .NET itself stays until the process ends.
    ~CSharpScripts();

    /// Loads the assembly, in place of the version that is running. The first call starts .NET.
    /// Register the reflected modules before it.
    ///
    /// A load is refused if the assembly is damaged or half written, a declaration is wrong, or a
    /// constructor throws. After a change to a C++ header, it is refused until the program
    /// restarts.
    ScriptLoad load();
    /// Loads the assembly if the file has changed since the last load, or if there has been none.
    /// Otherwise it returns nothing. Call it once in each frame. It waits until two calls that are
    /// a tenth of a second apart have seen the same file, since a build may still be writing it.
    std::optional<ScriptLoad> poll();
    /// Runs .NET's collector, and counts the old versions of the scripts that are still loaded.
    /// .NET unloads one unless something refers to it, such as a thread that it started.
    int count_lingering();

private:
    enum class Command : int { Open, Load, Poll, CountLingering, Close };

    std::intptr_t run(Command command, ScriptLoad& result);

    std::string assembly_;
    std::string dotnet_root_;
    /// The address of `ScriptHost.Run` in the bindings.
    void* entry_ = nullptr;
    std::intptr_t handle_ = 0;
    bool has_tried_ = false;
};

} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
