// A level is a list of entities, and an entity a record of components by the names of their types.
#pragma once

#include "World.h"

#include <mirrorc/archive.h>

namespace Inspector {

/// The old file stays until the new one is complete.
mirrorc::Report SaveLevel(Core::FWorld& World, const std::string& Path,
                          const mirrorc::Options& Options);
/// Adds the file's entities to the world.
mirrorc::Report LoadLevel(Core::FWorld& World, const std::string& Path,
                          const mirrorc::Options& Options);

} // namespace Inspector
