// All that joins the game to Luau and to C#.
#pragma once

#include <filesystem>
#include <memory>
#include <mirrorc/dotnet.h>
#include <string>

struct lua_State;

namespace Gems {

class FScripts {
public:
    /// Runs the Luau files in the folder, and the assembly that was built from its C# files.
    explicit FScripts(const std::filesystem::path& Folder);

    /// Reloads what has changed. It returns a line about that, or nothing.
    std::string Poll();

private:
    std::unique_ptr<lua_State, void (*)(lua_State*)> Luau;
    mirrorc::CSharpScripts CSharp{MIRRORC_CSHARP_SCRIPTS};
};

} // namespace Gems
