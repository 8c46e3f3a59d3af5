// Lets a `FUNCTION` or a `SCRIPT_EXPORT` use Luau's stack directly. This header needs no Luau
// header, so a marked header can include it.
//
//     FUNCTION() std::string Describe(const std::string& Prefix, mirrorc::luau::Raw Value) const {
//         return Prefix + luaL_typename(Value.state, Value.index);
//     }
//
// A `lua_State*` parameter receives the calling thread, and the script passes nothing for it. The
// other arguments are checked as usual, and anything that the function pushes besides its results
// is dropped. The function may raise Luau errors. If your Luau uses `longjmp` for errors, take
// strings and containers by `const&`, because by-value parameters would leak.
//
// A function that is exactly `int Name(lua_State*)` is an ordinary Luau C function. For a method,
// the object is at index 1. Only this form can yield. The bindings do not stop scripts from
// destroying the objects that it is using.
#pragma once

struct lua_State;

namespace mirrorc::luau {

/// One unconverted argument, or as a result any value on the stack. It is valid only during the
/// call.
struct Raw {
    /// The Luau thread whose stack has the value.
    lua_State* state = nullptr;
    /// The stack index of the value. Zero means nil.
    int index = 0;
};

/// A parameter that takes all the remaining arguments, unconverted.
struct RawRest {
    /// The Luau thread whose stack has the arguments.
    lua_State* state = nullptr;
    /// The stack index of the first of them.
    int first = 0;
    /// How many there are.
    int count = 0;
};

/// A result type which says that the function's results are the top `count` values of the stack.
struct RawResults {
    /// How many values the function has pushed.
    int count = 0;
};

} // namespace mirrorc::luau
