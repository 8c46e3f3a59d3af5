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
#include "callbacks.cpp"
#include "calls.cpp"
#include "classes.cpp"
#include "components.cpp"
#include "containers.cpp"
#include "edits.cpp"
#include "elements.cpp"
#include "events.cpp"
#include "given.cpp"
#include "hook_calls.cpp"
#include "hook_results.cpp"
#include "hooks.cpp"
#include "host.cpp"
#include "implementations.cpp"
#include "in_use.cpp"
#include "invoke.cpp"
#include "keeps.cpp"
#include "known_worlds.cpp"
#include "lent.cpp"
#include "members.cpp"
#include "moves.cpp"
#include "numbers.cpp"
#include "open.cpp"
#include "operators.cpp"
#include "overloads.cpp"
#include "overrides.cpp"
#include "planned_calls.cpp"
#include "plans.cpp"
#include "pointers.cpp"
#include "properties.cpp"
#include "protect.cpp"
#include "push.cpp"
#include "read.cpp"
#include "record.cpp"
#include "reentry.cpp"
#include "referred.cpp"
#include "roots.cpp"
#include "scopes.cpp"
#include "scripts/classes.cpp"
#include "scripts/declarations.cpp"
#include "scripts/files.cpp"
#include "scripts/members.cpp"
#include "scripts/objects.cpp"
#include "scripts/reload.cpp"
#include "scripts/run.cpp"
#include "seats.cpp"
#include "state.cpp"
#include "tags.cpp"
#include "tasks.cpp"
#include "variants.cpp"
#include "views.cpp"
#include "world_loops.cpp"
#include "worlds.cpp"

#include <mirrorc/detail/restore_macros.h>
