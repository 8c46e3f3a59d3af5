// The Luau binder. Compile it with the Luau headers and definitions that your scripts' VM has.
//
// Luau may unwind by `longjmp`, so no object with a destructor is ever on the C++ stack while a
// Luau error can be raised. Temporaries and messages lie in the VM's `State` instead, and whatever
// may throw runs inside `guarded`, which never calls Luau.
//
// All that is known of a VM lies in that VM, so each library of a program may have its own copy.

// A precompiled header or a forced include may have defined `new` or `min`.
#include <mirrorc/detail/hide_macros.h>

#include "adapters.cpp"
#include "arguments.cpp"
#include "boxes.cpp"
#include "call.cpp"
#include "classes.cpp"
#include "containers.cpp"
#include "elements.cpp"
#include "hook_calls.cpp"
#include "hooks.cpp"
#include "host.cpp"
#include "in_use.cpp"
#include "members.cpp"
#include "numbers.cpp"
#include "open.cpp"
#include "operators.cpp"
#include "overrides.cpp"
#include "push.cpp"
#include "read.cpp"
#include "record.cpp"
#include "scripts.cpp"
#include "seats.cpp"
#include "state.cpp"
#include "tasks.cpp"

#include <mirrorc/detail/restore_macros.h>
