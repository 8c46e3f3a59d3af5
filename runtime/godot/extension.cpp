// The Godot extension, as one source file. CMake's `mirrorc_reflect(Game GODOT)` compiles it.
//
// To build without CMake:
//
// 1. Run `mirrorc godot-api extension_api.json Node2D Timer`, which writes `godot_classes.h`. Put
//    that header on the module's include path.
// 2. Set `emit = ["godot"]`, and run `mirrorc generate`. The output is in `Godot/<Module>`.
// 3. Build the game library as `bridge/game.cpp` describes, but with the `BridgeUnity_N.gen.cpp`
//    files from that folder.
// 4. Build the extension, which does not change when the game does, with this one command:
//
//        c++ -std=c++17 -shared -fPIC -fvisibility=hidden -Isdk/include -Isdk/godot
//            -o libGame_godot.so intermediates/Godot/Game/Game.extension.cpp
//            sdk/godot/extension.cpp sdk/loader/loader.cpp
//
// 5. Put `libGame.so`, `libGame_godot.so` and `Game.gdextension` in one folder of the Godot
//    project. On Windows, name the libraries `Game.dll` and `Game_godot.dll`.

// A precompiled header or a forced include may have defined `new` or `min`.
#include <mirrorc/detail/hide_macros.h>

#include "internal.h"

#include "api.cpp"
#include "calls.cpp"
#include "classes.cpp"
#include "help.cpp"
#include "hints.cpp"
#include "hooks.cpp"
#include "host.cpp"
#include "instances.cpp"
#include "interface.cpp"
#include "levels.cpp"
#include "members.cpp"
#include "natives.cpp"
#include "overrides.cpp"
#include "values.cpp"

#include <mirrorc/detail/restore_macros.h>
