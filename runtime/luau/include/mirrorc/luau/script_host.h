// What the binder and <mirrorc/luau/scripts.h> share. It needs neither Luau's compiler nor the
// archive, so a program that loads no scripts links without them.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/luau.h>

#include <filesystem>
#include <string>
#include <vector>

namespace mirrorc::luau {

/// What a load or a poll has done. It tests true if there is no error. Each error and note also
/// goes to `Options::report`.
struct ScriptReport {
    /// Returns true if no file has failed.
    explicit operator bool() const { return errors.empty(); }

    /// The files that have run.
    std::vector<std::string> loaded = {};
    /// One for each file that has failed. Its earlier version, if it has one, goes on running.
    std::vector<std::string> errors = {};
    /// What a reload has dropped or kept that the files no longer declare.
    std::vector<std::string> notes = {};
};

/// How scripts are loaded. The options of the last call hold for all the scripts of the VM.
struct ScriptOptions {
    /// Gives the bytecode of a file. Null compiles with Luau's default options.
    std::string (*compile)(std::string_view source) = nullptr;
    /// Is called with each file's function on top of the stack, for `luau_codegen_compile`.
    void (*prepare)(lua_State* L) = nullptr;
    /// `poll_scripts` looks at the disk at most this often.
    double poll_seconds = 0.2;
};

/// Reloads the files that have changed, and loads those that are new in a folder. Call it each
/// frame. It does nothing while C++ and a script are calling each other.
ScriptReport poll_scripts(lua_State* L);

namespace binder {
/// `source` is null for a path on the disk.
ScriptReport load_scripts(lua_State* L, const std::filesystem::path& path,
                          const std::string_view* source, const ScriptOptions& options,
                          std::string (*convert)(Ref from, Ref to));
} // namespace binder

} // namespace mirrorc::luau

#include <mirrorc/detail/restore_macros.h>
