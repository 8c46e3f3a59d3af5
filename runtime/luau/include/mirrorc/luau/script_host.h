// Reloads script files, and declares the types that <mirrorc/luau/scripts.h> uses. This header
// needs neither Luau's compiler nor the archive library, so a program that loads no scripts links
// without them.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/luau.h>

#include <filesystem>
#include <string>
#include <vector>

namespace mirrorc::luau {

/// The outcome of a load or a poll. It converts to true if there is no error. Each error and note
/// also goes to `Options::report`.
struct ScriptReport {
    /// Returns true if no file has failed.
    explicit operator bool() const { return errors.empty(); }

    /// The files that have run.
    std::vector<std::string> loaded = {};
    /// One message for each file that has failed. The file's last good version keeps running.
    std::vector<std::string> errors = {};
    /// Messages about fields and classes that the files no longer declare.
    std::vector<std::string> notes = {};
};

/// Settings for loading scripts. Those of the latest call apply to all the scripts of the VM.
struct ScriptOptions {
    /// Compiles a file to bytecode. If it is null, Luau's default options are used.
    std::string (*compile)(std::string_view source) = nullptr;
    /// Runs with each file's function on top of the stack, so that it can call
    /// `luau_codegen_compile`.
    void (*prepare)(lua_State* L) = nullptr;
    /// The least time between two looks at the disk by `poll_scripts`, in seconds.
    double poll_seconds = 0.2;
};

/// Reloads the files that have changed, and loads those that are new in a folder. Call it each
/// frame. It does nothing while C++ and a script are calling each other.
///
/// - If a file has an error, its last good version keeps running.
/// - The files that require a changed file run again too. Either all of them take effect, or none
///   does.
/// - A file's locals and the values in a class's table are created again.
/// - A list or a struct that a script read from a field and stored expires if the declaration has
///   changed, so the script must read it again.
/// - A class that its file no longer declares is kept while it has objects.
/// - A class whose file was deleted is kept until another file declares it.
ScriptReport poll_scripts(lua_State* L);

namespace binder {
/// `source` is null for a path on the disk.
ScriptReport load_scripts(lua_State* L, const std::filesystem::path& path,
                          const std::string_view* source, const ScriptOptions& options,
                          std::string (*convert)(Ref from, Ref to));
} // namespace binder

} // namespace mirrorc::luau

#include <mirrorc/detail/restore_macros.h>
