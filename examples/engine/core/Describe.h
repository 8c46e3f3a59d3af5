#pragma once

#include <mirrorc/runtime.h>

#include <string>

namespace Core {

/// Any value as one line of text. It knows no type of the engine or the game.
std::string Describe(mirrorc::Ref Value);

} // namespace Core
