// What the inspector opens with.
#pragma once

#include "Assets.h"
#include "World.h"

namespace Inspector {

Core::FWorld MakeEmptyWorld();
FAssets MakeAssets();
/// The game's level, and a spawner.
Core::FWorld MakeDemoLevel();

} // namespace Inspector
