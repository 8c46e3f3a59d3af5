// Loads the Luau files that declare classes. Link your program with `Luau.Compiler` and mirrorc's
// archive library. Call these functions after you open the modules, and only on the thread that
// runs the VM. They raise no Luau error.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/luau/script_host.h>
#include <mirrorc/script/convert.h>

#include <cstdlib>
#include <luacode.h>

namespace mirrorc::luau {

namespace binder {

inline std::string compile_by_default(std::string_view source) {
    std::size_t size = 0;
    char* const compiled = luau_compile(source.data(), source.size(), nullptr, &size);
    std::string bytecode(compiled, compiled ? size : 0);
    std::free(compiled);
    return bytecode;
}

inline ScriptOptions with_compiler(ScriptOptions options) {
    options.compile = options.compile ? options.compile : compile_by_default;
    return options;
}

} // namespace binder

/// Runs a file, or each `.luau` file in a folder at any depth. `poll_scripts` then watches them.
///
/// In these files, `require("./Other")` returns what another loaded file returned. Any other
/// `require` goes to the host's.
inline ScriptReport load_scripts(lua_State* L, const std::filesystem::path& path,
                                 const ScriptOptions& options = {}) {
    return binder::load_scripts(L, path, nullptr, binder::with_compiler(options),
                                script::convert_by_loading);
}

/// Runs a file that the host has read itself. Passing another text under the same name reloads it.
inline ScriptReport load_script_text(lua_State* L, const std::filesystem::path& name,
                                     std::string_view source, const ScriptOptions& options = {}) {
    return binder::load_scripts(L, name, &source, binder::with_compiler(options),
                                script::convert_by_loading);
}

} // namespace mirrorc::luau

#include <mirrorc/detail/restore_macros.h>
