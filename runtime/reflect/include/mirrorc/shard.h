// The function through which a shard lists its types. An empty shard includes only this, so it
// compiles quickly.
#pragma once

#include <mirrorc/body.h>
#include <mirrorc/views.h>

namespace mirrorc::detail {

using TypeSink = Callback<void(Span<const Type*> types)>;
using Shard = void (*)(TypeSink add);

} // namespace mirrorc::detail
