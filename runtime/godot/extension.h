// The GDExtension that registers a game library's classes with Godot 4.5 or later.
#pragma once

#include "gdextension_interface.h"

#if defined(_WIN32)
#define MIRRORC_GODOT_ENTRY extern "C" __declspec(dllexport)
#else
#define MIRRORC_GODOT_ENTRY extern "C" __attribute__((visibility("default")))
#endif

namespace mirrorc::godot {

/// Implements the extension's entry point. `game` is the name of a file in the extension's folder.
GDExtensionBool initialize(const char* module, const char* game,
                           GDExtensionInterfaceGetProcAddress find,
                           GDExtensionClassLibraryPtr library, GDExtensionInitialization* levels);

} // namespace mirrorc::godot
