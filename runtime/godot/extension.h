// The GDExtension that shows a game library's table to Godot 4.5 or later.
#pragma once

#include "gdextension_interface.h"

#if defined(_WIN32)
#define MIRRORC_GODOT_ENTRY extern "C" __declspec(dllexport)
#else
#define MIRRORC_GODOT_ENTRY extern "C" __attribute__((visibility("default")))
#endif

namespace mirrorc::godot {

/// The body of the entry point. `game` is the name of a file beside the extension's own.
GDExtensionBool initialize(const char* module, const char* game,
                           GDExtensionInterfaceGetProcAddress find,
                           GDExtensionClassLibraryPtr library, GDExtensionInitialization* levels);

} // namespace mirrorc::godot
