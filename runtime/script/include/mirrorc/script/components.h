// What every script language must know of components, which move whenever their pool changes.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/world.h>

namespace mirrorc::script {

/// The component in whose own bytes a value lies.
struct Enclosing {
    /// Null if there is none.
    Pool* pool = nullptr;
    Entity entity = 0;
    Ref component;
};

/// It asks each pool whose type is large enough, and that of the value's own type first.
MIRRORC_API Enclosing find_enclosing(const World& world, Ref value);

enum class PoolEdit : std::uint8_t { Adds, Removes };

/// Whether adding a component to `edited`, or removing one from it, may move those of `pool`.
MIRRORC_API bool may_move(const Pool& pool, const Pool& edited, PoolEdit edit);

} // namespace mirrorc::script

#include <mirrorc/detail/restore_macros.h>
