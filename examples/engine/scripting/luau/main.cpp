// Hosts Luau, and runs a script in two VMs in turn, as an editor does when the script is saved.

#include "Scripting.luau.h"
#include "Stage.h"

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <luacode.h>
#include <mirrorc/luau.h>
#include <sstream>

/// Runs the script, which gets the stage as its argument.
static void Run(lua_State* L, const char* Path, Game::CStage& Stage) {
    std::ostringstream Text;
    if (!(Text << std::ifstream(Path).rdbuf()))
        throw std::runtime_error(std::string("cannot read ") + Path);
    const std::string Source = Text.str();
    std::size_t Size = 0;
    char* Bytecode = luau_compile(Source.data(), Source.size(), nullptr, &Size);
    const int Status = luau_load(L, "=FireWalker", Bytecode, Size, 0);
    std::free(Bytecode);
    if (Status != LUA_OK)
        throw std::runtime_error(lua_tostring(L, -1));
    mirrorc::luau::push(L, Stage);
    if (lua_pcall(L, 1, 0, 0) != LUA_OK)
        throw std::runtime_error(lua_tostring(L, -1));
}

int main() try {
    Game::CStage Stage;
    for (const char* Title : {"Loaded", "Loaded again"}) {
        std::unique_ptr<lua_State, void (*)(lua_State*)> L(luaL_newstate(), lua_close);
        luaL_openlibs(L.get());
        mirrorc_open_luau_Scripting(L.get());
        luaL_sandbox(L.get());
        Run(L.get(), SCRIPT_DIR "/FireWalker.luau", Stage);
        std::cout << Title << ":\n";
        Stage.Play(3);

        L.reset();
        // What is left of a script object is its C++ base.
        std::cout << "Unloaded:\n";
        Stage.Play(1);
        Stage.DetachAll();
    }
} catch (const std::exception& Error) {
    std::cerr << "error: " << Error.what() << '\n';
    return 1;
}
