// How a unity shard lists its C functions. An empty shard includes nothing else.
#pragma once

#include <mirrorc/capi.h>
#include <mirrorc/views.h>

namespace mirrorc::capi {

using TableSink = Callback<void(Span<const mirrorc_table*> tables)>;
using Shard = void (*)(TableSink add);

struct Bindings : mirrorc_bindings {
    Span<Shard> shards;
};

/// Returns the table for `mirrorc_bindings::api`.
MIRRORC_API const mirrorc_function* api();

} // namespace mirrorc::capi
