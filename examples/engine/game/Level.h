#pragma once

#include "World.h"

namespace Game {

/// A world that knows every component of both modules, with a hero in it.
Core::FWorld MakeLevel();

void Tick(Core::FWorld& World, float Seconds);

} // namespace Game
