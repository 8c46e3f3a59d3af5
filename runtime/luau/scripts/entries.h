// The functions that the rest of the binder calls for the classes that scripts declare.
#pragma once

#include "../call.h"

namespace mirrorc::luau::binder {

// declarations.cpp
/// Adds `field`, `integer`, `entity`, `list` and `state` to the frozen table on top.
void open_declarations(lua_State* L, State& vm);

// classes.cpp
/// Implements `Base.extend`.
int extend_class(lua_State* L);

// members.cpp
/// These handle a key that is not a member of `cls`, the class of the object at index 1. They
/// return false unless the object is of a script's class and has the key.
bool get_script_member(lua_State* L, Class& cls);
bool set_script_member(lua_State* L, Class& cls);
/// Makes a call with `:`, or raises an error.
int call_script_method(lua_State* L, Class& cls);

/// Returns whether the value is among a script class's fields, so that C++ must not keep its
/// address.
inline bool moves_on_reload(const Box& box) {
    const View* view = as_view(box);
    while (view && view->addressing() == Addressing::Offset)
        view = as_view(*view->parent);
    return view && view->is_script_field;
}

inline constexpr const char* reload_moves_it =
    "C++ may keep a pointer to it, but a reload moves the fields of a script's class; pass a copy, "
    "or mark the function `ScriptNoKeep` if it keeps none";

// objects.cpp
/// Makes sure that the object's link has an anchor. Returns false if no script can run. It may
/// throw a `ScriptError`.
bool ensure_anchor(script::Instance& instance);
/// `self` is always borrowed, but its object may belong to the script that made it. If so, this
/// pushes the box that owns it.
const Box* push_owner_of_self(const Call& call, const Box& self);
/// Pushes a copy of the object with its class and its fields, if a script has declared that class.
bool push_script_copy(const Call& call, const Box& original);
/// Returns the object in this box if this VM has declared its class, and otherwise null.
script::Instance* own_instance(const Call& call, const Box& box);

} // namespace mirrorc::luau::binder
