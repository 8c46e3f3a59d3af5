// Parameters and results that are Luau's own values. A marked header may include this, since it
// needs nothing of Luau.
#pragma once

struct lua_State;

namespace mirrorc::luau {

/// One argument as it is, or as a result any value on the stack. It holds only during the call.
struct Raw {
    lua_State* state = nullptr;
    /// Zero stands for nil.
    int index = 0;
};

/// All the arguments that are left.
struct RawRest {
    lua_State* state = nullptr;
    int first = 0;
    int count = 0;
};

/// The function's results are this many values on top of the stack.
struct RawResults {
    int count = 0;
};

} // namespace mirrorc::luau
