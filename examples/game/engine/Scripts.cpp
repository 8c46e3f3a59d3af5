#include "Scripts.h"

#include "Gems.luau.h"

#include <mirrorc/luau/scripts.h>
#include <stdexcept>

namespace Gems {

FScripts::FScripts(const std::filesystem::path& Folder) : Luau(luaL_newstate(), lua_close) {
    luaL_openlibs(Luau.get());
    mirrorc_open_luau_Gems(Luau.get());
    if (const auto Loaded = mirrorc::luau::load_scripts(Luau.get(), Folder); !Loaded)
        throw std::runtime_error(Loaded.errors.front());
    if (const auto Loaded = CSharp.load(); !Loaded)
        throw std::runtime_error(Loaded.error);
}

std::string FScripts::Poll() {
    if (const auto Loaded = CSharp.poll())
        return *Loaded ? "Reloaded the C#. " + Loaded->message() : Loaded->error;
    const auto Loaded = mirrorc::luau::poll_scripts(Luau.get());
    if (!Loaded)
        return Loaded.errors.front();
    return Loaded.loaded.empty() ? "" : "Reloaded the Luau.";
}

} // namespace Gems
