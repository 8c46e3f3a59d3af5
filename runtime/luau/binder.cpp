// The Luau binder. Compile it with the Luau headers and definitions that your scripts' VM has.
//
// Luau may unwind by `longjmp`, so no object with a destructor is ever on the C++ stack while a
// Luau error can be raised. Temporaries and messages lie in the VM's `State` instead, and whatever
// may throw runs inside `guarded`, which never calls Luau.
//
// All that is known of a VM lies in that VM, so each library of a program may have its own copy.
#include "adapters.inl"
#include "arguments.inl"
#include "boxes.inl"
#include "call.inl"
#include "classes.inl"
#include "containers.inl"
#include "elements.inl"
#include "hook_calls.inl"
#include "hooks.inl"
#include "host.inl"
#include "in_use.inl"
#include "members.inl"
#include "numbers.inl"
#include "open.inl"
#include "operators.inl"
#include "overrides.inl"
#include "push.inl"
#include "read.inl"
#include "record.inl"
#include "scripts.inl"
#include "state.inl"
#include "tasks.inl"
