// What the parts of the binder offer one another.
#pragma once

#include "state.h"

#include <algorithm>
#include <cstdio>

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define MIRRORC_LUAU_EXCEPTIONS 1
#else
#define MIRRORC_LUAU_EXCEPTIONS 0
#endif

namespace mirrorc::luau::binder {

/// One entry from Luau. Whatever it leaves behind is destroyed with the call around it.
struct Call {
    Call(lua_State* thread, State& state, const char* called)
        : L(thread), vm(state), name(called), mark(state.temporary_count) {}

    /// An empty value that lives until `finish` or `raise`.
    Value& temporary() const;
    int finish(int results) const;
    /// Raises `vm.problem`.
    [[noreturn]] void raise() const;

    lua_State* L;
    State& vm;
    const char* name;
    std::size_t mark;
};

inline void append(std::string& text, std::string_view part) {
    text += part;
}

inline void append(std::string& text, double number) {
    char digits[32];
    std::snprintf(digits, sizeof digits, "%.16g", number);
    text += digits;
}

template <class T, class = std::enable_if_t<std::is_integral_v<T>>>
void append(std::string& text, T number) {
    text += std::to_string(number);
}

/// Says what is wrong, and gives nothing. A part may be the last problem.
template <class... Parts>
Ref refuse(const Call& call, const Parts&... parts) {
    std::string text;
    (append(text, parts), ...);
    call.vm.problem = std::move(text);
    return {};
}

template <class... Parts>
[[noreturn]] void fail(const Call& call, const Parts&... parts) {
    refuse(call, parts...);
    call.raise();
}

/// Makes the exception that is being handled the problem.
void note_exception(State& vm);

/// False if `work` threw.
template <class Work>
MIRRORC_INLINE bool attempt([[maybe_unused]] State* const& vm, const Work& work) {
#if MIRRORC_LUAU_EXCEPTIONS
    try {
        work();
    } catch (...) {
        note_exception(*vm);
        return false;
    }
#else
    work();
#endif
    return true;
}

template <class Work>
void guarded(const Call& call, const Work& work) {
    if (!attempt(&call.vm, work))
        call.raise();
}

/// Runs an operation of the runtime. If that fails, it gives false and says why.
template <class Operation>
bool succeeds(const Call& call, const Operation& operation) {
    Error error = Error::Ok;
    guarded(call, [&] { error = operation().error(); });
    if (error == Error::Unsupported)
        refuse(call, "the C++ type cannot be made, copied or assigned in this way");
    else if (error != Error::Ok)
        refuse(call, to_string(error));
    return error == Error::Ok;
}

template <class Operation>
void must(const Call& call, const Operation& operation) {
    if (!succeeds(call, operation))
        call.raise();
}

template <class T>
T& upvalue(lua_State* L) {
    return *static_cast<T*>(lua_tolightuserdata(L, lua_upvalueindex(1)));
}

/// Where a value lies that is to be pushed as a view. With no parent it is copied.
struct Place {
    /// The stack index of a box.
    int parent = 0;
    Reach reach = Reach::Gone;
    std::size_t step = 0;
    /// The stack index of the box with a map's key.
    int key = 0;
    /// Changing a copy would look like changing the original, so that is made an error.
    bool frozen = false;
};

inline constexpr Place frozen_copy = {0, Reach::Gone, 0, 0, true};

// state.inl
void push_closure(lua_State* L, lua_CFunction function, const char* name, void* value);
/// Pops a value into the registry.
int store(lua_State* L);
/// Makes the table on top a metatable that scripts can neither see nor change, and stores it.
int seal(lua_State* L, State& vm, const char* type_name);
/// Raises an error if the class is not open.
Class& class_of(const Call& call, const Shape& shape);
Class* find_record(State& vm, const Shape& shape);
const char* name_of(State& vm, const Shape& shape);
const char* name_at(const Call& call, int index);

// boxes.inl
Box* box_at(const Call& call, int index);
/// Nothing if it is gone.
Ref locate(const Call& call, const Box& box);
/// Pushes a box with room for a value, which `adopt` then says is there.
Box& push_storage(const Call& call, Class& cls, bool constant);
void adopt(Box& box);
/// `new`, where the class is held by reference and has a default constructor.
int call_constructor(lua_State* L);
void push_owned(const Call& call, Ref value, bool constant);
void push_view(const Call& call, Class& cls, Ref value, const Place& place);
void push_borrowed(const Call& call, Ref object);
void keep_alive(const Call& call, int child, int parent);
bool pin(const Call& call, int index);
void forget(const Call& call, void* address, const Type& type);
int dispose(lua_State* L);
/// The most derived part of an object that scripts see, or nothing.
Ref visible_part(State& vm, Ref object);

// numbers.inl
void open_numbers(lua_State* L, State& vm);
void push_number(const Call& call, Ref value);
void push_integer(const Call& call, std::uint64_t bits, bool is_signed);
Ref read_number(const Call& call, int index, const Shape& shape);

// push.inl
void push(const Call& call, Ref value, const Place& place = {});
void push_property(const Call& call, Ref object, const Member& member, const Place& place);

// read.inl
enum class Use { Argument, NullableArgument, Stored };
/// An object where it lies, or a temporary. It runs no script. Nothing if the value does not suit.
Ref read(const Call& call, int index, const Shape& shape, Use use);
/// The same, but never an object that a script holds.
Ref read_copy(const Call& call, int index, const Shape& shape, Use use);
Ref make(const Call& call, const Shape& shape, Ref source = {});

// call.inl
int call_general(lua_State* L, Member& member);
int call_closure(lua_State* L);
int call_function_value(lua_State* L);
int call_by_hand(const Call& call, lua_CFunction function);

// classes.inl
void add_overload(Member& member, const Method& method, const Type* type);
/// Its bases must be in `State::records`.
void build_class(lua_State* L, Class& cls);

// members.inl
void build_metatable(lua_State* L, Class& cls);
void register_shortcuts(lua_State* L, Class& cls);
int equals(lua_State* L);
int to_text(lua_State* L);
/// Argument 1 as an object of `cls`.
Ref receiver_of(const Call& call, Class& cls);

// containers.inl
void open_containers(lua_State* L, State& vm);
/// The keys and elements of a container, in turn, as a temporary.
const std::vector<Ref>& entries_of(const Call& call, Ref container);

// scripts.inl
Ref read_function(const Call& call, int index, const Shape& shape);
/// The object that stands for a table. The caller owns it if it asks to.
Ref implementation_of(const Call& call, int index, Class& cls, bool for_caller);
int release_implementation(lua_State* L);
int push_base(lua_State* L);

} // namespace mirrorc::luau::binder
