// What the inspector opens with.
#pragma once

#include "World.h"

#include <mirrorc/assets.h>

namespace Inspector {

Core::FWorld MakeEmptyWorld();
mirrorc::AssetList MakeAssets();
/// The game's level, and a spawner.
Core::FWorld MakeDemoLevel();

} // namespace Inspector
