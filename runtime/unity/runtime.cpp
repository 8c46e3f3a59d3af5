// The runtime is one translation unit. It builds in a fraction of the time that its parts would
// take alone, and where several libraries each link it statically, the dynamic linker gives them
// all the same copy of every function, and so one registry.

// A precompiled header or a forced include may have defined `new` or `min`.
#include <mirrorc/detail/hide_macros.h>

#include "reflect/by_properties.cpp"
#include "reflect/call.cpp"
#include "reflect/container.cpp"
#include "reflect/convert.cpp"
#include "reflect/converted.cpp"
#include "reflect/enum.cpp"
#include "reflect/equal.cpp"
#include "reflect/named.cpp"
#include "reflect/number.cpp"
#include "reflect/object.cpp"
#include "reflect/overload.cpp"
#include "reflect/path.cpp"
#include "reflect/pointer.cpp"
#include "reflect/property.cpp"
#include "reflect/registry.cpp"
#include "reflect/result.cpp"
#include "reflect/shape.cpp"
#include "reflect/temporaries.cpp"
#include "reflect/text.cpp"
#include "reflect/type.cpp"
#include "reflect/value.cpp"
#include "reflect/variant.cpp"
#include "reflect/world.cpp"
#include "script/event.cpp"
#include "script/keep.cpp"
#include "script/lifetime.cpp"
#include "script/number.cpp"
#include "script/overload.cpp"
#include "script/owners.cpp"
#include "script/pins.cpp"
#include "script/pointers.cpp"
#include "script/release.cpp"
#include "script/transfers.cpp"
#include "script/walk.cpp"
#include "script/watches.cpp"

#include <mirrorc/detail/restore_macros.h>
