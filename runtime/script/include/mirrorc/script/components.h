// The questions that every script language asks about components, which move whenever their pool
// changes.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/world.h>

namespace mirrorc::script {

/// The component whose own bytes contain a value.
struct Enclosing {
    /// This is null if no component contains the value.
    Pool* pool = nullptr;
    Entity entity = 0;
    Ref component;
};

/// Asks the pool of the value's own type first, and then each pool whose type is large enough.
MIRRORC_API Enclosing find_enclosing(const World& world, Ref value);

enum class PoolEdit : std::uint8_t { Adds, Removes };

/// Whether adding a component to `edited`, or removing one from it, may move those of `pool`.
MIRRORC_API bool may_move(const Pool& pool, const Pool& edited, PoolEdit edit);

} // namespace mirrorc::script

#include <mirrorc/detail/restore_macros.h>
