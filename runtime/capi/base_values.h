// A C# constructor may set the properties of its native base. When it runs again for an object that
// exists, as it does in a reload, these functions undo that.
#pragma once

#include "internal.h"

#include <mirrorc/script/instance.h>

namespace mirrorc::capi {

using BaseValues = std::vector<std::pair<const Property*, Value>>;

/// Returns the object as its C++ base.
Ref native_part(const script::Instance& instance);

BaseValues* save_base(const script::Instance* instance);
/// Restores the values, and frees `saved`. The instance is null if it has been destroyed meanwhile.
void restore_base(const script::Instance* instance, BaseValues* saved);

} // namespace mirrorc::capi
