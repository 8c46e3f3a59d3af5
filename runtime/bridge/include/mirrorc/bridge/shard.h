// The types with which a generated shard lists its bindings. An empty shard includes only this
// header.
#pragma once

#include <mirrorc/bridge/table.h>
#include <mirrorc/config.h>
#include <mirrorc/views.h>

namespace mirrorc::bridge::rows {

struct Binding;

using Shard = Span<const Binding*> (*)();

struct Game {
    void (*register_module)();
    Span<Shard> shards;
    /// The specifier that leaves a struct's property out of its dictionary, besides `ScriptHidden`.
    const char* hidden_by;
};

/// Builds the `mcb_game` table from the bindings and the reflection tables.
MIRRORC_HIDDEN const mcb_game* table(const Game& game);

} // namespace mirrorc::bridge::rows
