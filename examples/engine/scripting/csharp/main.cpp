// Hosts .NET, and runs a script assembly twice, as an editor does when the scripts are rebuilt.

#include "DotNet.h"
#include "Stage.h"

#include <iostream>

int main() try {
    mirrorc_register_Scripting();
    const FDotNet DotNet(DOTNET_DIR, MANAGED_DIR "/Engine");
    const char* Host = "Engine.ScriptHost, Engine";
    const auto Load = DotNet.Method<int(const char*, Game::CStage*)>(Host, "Load");
    const auto Unload = DotNet.Method<int()>(Host, "Unload");

    Game::CStage Stage;
    for (const char* Title : {"Loaded", "Loaded again"}) {
        if (!Load(MANAGED_DIR "/Scripts.dll", &Stage))
            return 1;
        std::cout << Title << ":\n";
        Stage.Play(3);

        if (!Unload())
            throw std::runtime_error("something still refers to the script assembly");
        // What is left of a script object is its C++ base.
        std::cout << "Unloaded:\n";
        Stage.Play(1);
        Stage.DetachAll();
    }
} catch (const std::exception& Error) {
    std::cerr << "error: " << Error.what() << '\n';
    return 1;
}
