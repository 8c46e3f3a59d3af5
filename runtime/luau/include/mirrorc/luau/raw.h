// Parameters and results that are Luau's own values. A marked header may include this, since it
// needs nothing of Luau.
#pragma once

struct lua_State;

namespace mirrorc::luau {

/// One argument as it is, or as a result any value on the stack. It holds only during the call.
struct Raw {
    /// The Luau thread whose stack has the value.
    lua_State* state = nullptr;
    /// Zero stands for nil.
    int index = 0;
};

/// All the arguments that are left.
struct RawRest {
    /// The Luau thread whose stack has the arguments.
    lua_State* state = nullptr;
    /// The stack index of the first of them.
    int first = 0;
    /// How many there are.
    int count = 0;
};

/// The function's results are this many values on top of the stack.
struct RawResults {
    /// How many values the function has pushed.
    int count = 0;
};

} // namespace mirrorc::luau
