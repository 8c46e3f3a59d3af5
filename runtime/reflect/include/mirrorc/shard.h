// How a unity shard lists its types. An empty shard includes nothing else, and so costs little.
#pragma once

#include <mirrorc/body.h>
#include <mirrorc/views.h>

namespace mirrorc::detail {

using TypeSink = Callback<void(Span<const Type*> types)>;
using Shard = void (*)(TypeSink add);

} // namespace mirrorc::detail
