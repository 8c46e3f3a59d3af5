// Loads the Luau files that declare classes, and reloads them while the program runs. These raise
// no Luau error, and suit only the thread that runs the VM.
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

/// Runs a file, or each `.luau` file in a folder and beneath it. `poll_scripts` then watches them.
inline ScriptReport load_scripts(lua_State* L, const std::filesystem::path& path,
                                 const ScriptOptions& options = {}) {
    return binder::load_scripts(L, path, nullptr, binder::with_compiler(options),
                                script::convert_by_loading);
}

/// The same for a file that the host has read. Another text under the same name reloads it.
inline ScriptReport load_script_text(lua_State* L, const std::filesystem::path& name,
                                     std::string_view source, const ScriptOptions& options = {}) {
    return binder::load_scripts(L, name, &source, binder::with_compiler(options),
                                script::convert_by_loading);
}

} // namespace mirrorc::luau

#include <mirrorc/detail/restore_macros.h>
