// Editors that fit one cell of the grid. Each returns whether it changed the value.
#pragma once

#include "Assets.h"
#include "Hints.h"

namespace Inspector {

/// A `bool`, a number, an enum, a string or an array of `char`.
bool IsScalar(mirrorc::Ref Value);
bool EditScalar(mirrorc::Ref Value, const FHints& Hints, const FAssets& Assets);
/// Three or four channels, as floats or as bytes.
bool EditColor(const std::vector<mirrorc::Ref>& Channels, const FHints& Hints);
/// The class of an owned object, or the asset that a pointer leads to.
bool EditPointer(mirrorc::Ref Pointer, const FHints& Hints, FAssets& Assets);

} // namespace Inspector
