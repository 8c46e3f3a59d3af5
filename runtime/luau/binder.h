// What the parts of the binder offer one another.
#pragma once

#include "state.h"

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define MIRRORC_LUAU_EXCEPTIONS 1
#else
#define MIRRORC_LUAU_EXCEPTIONS 0
#endif

namespace mirrorc::luau::binder {

/// The message of a script's error whose value is in `State::thrown`.
inline constexpr const char* error_without_text = "an error that is no string";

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
    /// Collects what the argument that is being read depends on, if that is a container.
    Given* given = nullptr;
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

/// A temporary with these bytes.
template <class T>
Ref hold(const Call& call, const Shape& shape, T value) {
    Value& held = call.temporary();
    void* const storage = ValueAccess::prepare(held, shape);
    ValueAccess::commit(held, std::memcpy(storage, &value, sizeof value), shape);
    return held.ref().moved();
}

/// A temporary that `construct` makes in the storage that it is given. Nothing if that throws.
template <class Construct>
Ref hold_made(const Call& call, const Shape& shape, const Construct& construct) {
    if (!shape.can(Shape::Destructible))
        return refuse(call, "its result cannot be destroyed");
    Value& held = call.temporary();
    const auto make = [&] {
        void* const storage = ValueAccess::prepare(held, shape.complete());
        construct(storage);
        ValueAccess::commit(held, storage, shape.complete());
    };
    return attempt(&call.vm, make) ? held.ref().moved() : Ref();
}

/// Moves or copies a value, or with none makes a default one, in a place of the caller's choice.
inline void keep_in(const Call& call, Value& kept, const Shape& shape, Ref value) {
    must(call, [&] {
        Result<Value> made = value ? Value::make(shape, value) : Value::make(shape);
        if (made)
            kept = std::move(*made);
        return Result<>(made.error());
    });
}

template <class T>
T& upvalue(lua_State* L) {
    return *static_cast<T*>(lua_tolightuserdata(L, lua_upvalueindex(1)));
}

/// In a function that `protect` runs.
template <class T>
T& request_of(lua_State* L) {
    return static_cast<T&>(*static_cast<Request*>(lua_tolightuserdata(L, 1)));
}

inline bool is_keyed(Ref container) {
    return container.kind() == Kind::Set || container.kind() == Kind::Map;
}

/// Where a property is stored, even if it has a getter or a setter.
inline Ref member_in(Ref owner, const Property& property) {
    return Ref(static_cast<char*>(owner.data()) + property.offset, *property.shape);
}

inline std::uintptr_t number_of(const void* address) {
    return reinterpret_cast<std::uintptr_t>(address);
}

inline bool lies_in(const void* address, const void* start, std::size_t size) {
    return number_of(address) - number_of(start) < size;
}

/// Whatever the locale is.
inline char lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? char(letter - 'A' + 'a') : letter;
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
    /// Of the property, for messages.
    const char* name = nullptr;
    /// Where it is a result: the stack indices of the object called, or zero, and the last
    /// argument.
    int owner = 0;
    int last = 0;
};

inline constexpr Place frozen_copy = {0, Reach::Gone, 0, 0, true};

// state.cpp
void push_closure(lua_State* L, lua_CFunction function, const char* name, void* value);
/// Pops a value into the registry.
int store(lua_State* L);
/// Pops a value into the frozen table beneath it.
void define(lua_State* L, std::string_view key);
/// Sets fields of the table on top to closures over `vm`.
void set_functions(lua_State* L, State& vm, std::initializer_list<luaL_Reg> functions);
/// Makes the table on top a metatable that scripts can neither see nor change.
void freeze_metatable(lua_State* L, const char* type_name);
/// The same for the metatable of boxes, which is then stored.
int seal(lua_State* L, State& vm, const char* type_name);
/// Raises an error if the class is not open.
Class& class_of(const Call& call, const Shape& shape);
Class* find_record(State& vm, const Shape& shape);
const char* name_of(State& vm, const Shape& shape);
const char* name_at(const Call& call, int index);

// boxes.cpp
Box* box_at(const Call& call, int index);
/// Nothing if it is gone.
Ref locate(const Call& call, const Box& box);
/// Pushes a box with room for a value, which `adopt` then says is there.
Box& push_storage(const Call& call, Class& cls, bool constant);
void adopt(Box& box);
void push_owned(const Call& call, Ref value, bool constant);
void push_view(const Call& call, Class& cls, Ref value, const Place& place);
View& push_new_view(const Call& call, Class& cls, Ref value, const Place& place);
void push_borrowed(const Call& call, Ref object);
/// The same. If no script has it yet, it is a loan, and true is given.
bool push_lent(const Call& call, Ref object);
/// Makes the box on top gone.
void retire(lua_State* L, Box& box);
/// Nothing that a script can do moves or destroys the value, unless that is the host's doing.
const Box* stable_root(const Box& box);
void keep_alive(const Call& call, int child, int parent);
bool pin(const Call& call, int index, bool accepts_loan);
void forget(const Call& call, void* address, const Type& type);
/// Whether `test` holds for anything that `place` owns, as far as properties show, nearest first.
bool any_owned(const Call& call, Ref place, bool follows_shared, Callback<bool(const Owned&)> test);
int dispose(lua_State* L);
int clone(lua_State* L);
/// The most derived part of an object that scripts see, or nothing.
Ref visible_part(State& vm, Ref object);

// elements.cpp
void push_element_view(const Call& call, Class& cls, Ref value, const Place& place);
/// Comes before an element of the container at index 1 is replaced or removed.
void detach_views(const Call& call, Ref container, Ref element, std::size_t position);
/// Comes after that, and before the removal.
void shift_views(const Call& call, Ref vector, std::size_t removed);
/// Pushes the view of `object` through such a pointer, if a script has one.
bool push_known_target(const Call& call, Ref pointer, Ref object);
/// Of the view on top.
void note_target(const Call& call, Ref pointer, Ref object);

// in_use.cpp
/// Until the call ends, nothing on the way to the value at `index` may be changed.
void mark_in_use(const Call& call, int index);
/// The same for a value that may not be replaced, and for an object that may be but not moved.
void mark_holder(const Call& call, Ref holder);
void mark_object(const Call& call, const void* address);
/// Whether it is or contains a pointer or a text view that does not own what it leads to.
bool may_point(const Shape* shape);
/// For `Call::given`.
Given* begin_given(const Call& call);
/// Keeps the value at `index`, which has these bytes, alive and in place for `Call::given`.
void keep_given(const Call& call, int index, const void* address, std::size_t size);
/// If it `is_view`, C++ will walk a container that scripts can reach.
void end_given(Call& call, Ref argument, bool is_view);
/// Marks what a value that C++ passes to a script points to.
void mark_passed(Call call, Ref value);
/// If `value` lies in an object that a call was given in a container, pushes it as a part of that.
bool push_given(const Call& call, Ref value);
enum class Edit { Resize, Replace, Remove };
/// If not, says why.
bool may_change(const Call& call, Ref place, Edit edit);
void check_change(const Call& call, Ref place, Edit edit);
/// Comes just before `place` is replaced or destroyed. What it owns is invalidated, or if that is
/// shared and in use, spared.
void let_go(const Call& call, Ref place);
/// Those that the call from C++ which is beginning does not use. No other may be under way.
void drop_spared(lua_State* L, State& vm);

// numbers.cpp
void open_numbers(lua_State* L, State& vm);
void push_number(const Call& call, Ref value);
void push_integer(const Call& call, std::uint64_t bits, bool is_signed);
Ref read_number(const Call& call, int index, const Shape& shape);

// push.cpp
void push(const Call& call, Ref value, const Place& place = {});
void push_property(const Call& call, Ref object, const Member& member, const Place& place);

// read.cpp
/// What C++ stores, or takes as a result, must outlive the call.
enum class Use { Argument, NullableArgument, Stored, Result };
/// An object where it lies, or a temporary. It runs no script. Nothing if the value does not suit.
Ref read(const Call& call, int index, const Shape& shape, Use use);
/// The same, but never an object that a script holds.
Ref read_copy(const Call& call, int index, const Shape& shape, Use use);
Ref make(const Call& call, const Shape& shape, Ref source = {});

// arguments.cpp
inline constexpr std::size_t most_parameters = 32;

/// An overload with its arguments.
struct Bound {
    const Overload* overload = nullptr;
    /// Empty unless the overload is a method.
    Ref self;
    /// The stack index of the last argument.
    int last = 0;
    Ref values[most_parameters];
    /// Where each came from on the stack, or zero.
    int sources[most_parameters];
    std::size_t count = 0;
};

char role_of(const Overload& overload, std::size_t position);
/// Binds the first that takes the stack up to `last`, or says why none does. `self` is argument 1.
bool choose(const Call& call, Span<Overload> overloads, Ref self, int last, Bound& bound);

// call.cpp
/// If `value` lies inside the object of the box at `index`, pushes it as a part of that.
bool push_inside(const Call& call, int index, Ref value);
/// A result that refers to something. `owner` is the stack index of the object called, or zero.
void push_referred(const Call& call, Ref value, bool is_pointer, int owner, int last);
/// Runs the function, and gives its result where it lies.
Ref call_for_reference(const Call& call, const Bound& bound);
int invoke(const Call& call, const Bound& bound, void* callable = nullptr);
/// Gives a table what C++ made of its copy.
void write_back(const Call& call, int table, Ref value);
int call_general(lua_State* L, Member& member);
int call_closure(lua_State* L);
int call_function_value(lua_State* L);
int call_by_hand(const Call& call, lua_CFunction function);

// classes.cpp
void name_member(Member& member, Class& cls, std::string_view key);
void add_overload(Member& member, const Method& method, const Type* type);
/// Done on first use, since a large engine's classes inherit far more members than scripts use.
void build_class(lua_State* L, Class& cls);

// members.cpp
void build_metatable(lua_State* L, Class& cls);
/// Fails if another VM has it.
bool take_seat(Seat& seat);
void leave_seat(Seat& seat);
void register_shortcuts(lua_State* L, Class& cls);
int to_text(lua_State* L);
/// Argument 1 as an object of `cls`, or nothing.
Ref find_receiver(const Call& call, Class& cls);
Ref receiver_of(const Call& call, Class& cls);
[[noreturn]] void no_such_member(lua_State* L, Class& cls, const char* name);

// operators.cpp
void open_operators(lua_State* L, State& vm);
/// Gives the metatable the operators of its class, and the free ones that are new to it.
void define_operators(lua_State* L, Class& cls);
/// `__index` and `__newindex`, where the key is no member.
int get_subscript(lua_State* L, Class& cls);
int set_subscript(lua_State* L, Class& cls);

// adapters.cpp
void add_adapter(lua_State* L, State& vm, const Adapter& adapter);
const Adapter* adapter_of(State& vm, const Shape& shape);
/// That of an adapted type may be incomplete.
const Shape& completed(State& vm, const Shape& shape);
/// A result type gives two values.
void push_adapted(const Call& call, Ref value);
Ref read_adapted(const Call& call, int index, const Shape& shape, Use use);
bool handles_equal(const Call& call, const Box& left, const Box& right);

// tasks.cpp
/// Sets the `__index` of the table on top.
void add_task_methods(lua_State* L, State& vm);

// hooks.cpp
inline constexpr const char* hooks_global = "mirrorc";
/// Fills the frozen table on top.
void open_hooks(lua_State* L, State& vm);
void close_hooks(State& vm);
/// What `mirrorc.skip` returns first.
bool is_skip(const Call& call, int index);

// hook_calls.cpp
void intercept(Interceptor& interceptor, Invocation& invocation);

// record.cpp
/// Pushes the place where the function at `index` is written.
const char* push_place(lua_State* L, int index);
void note_callback(State& vm, const char* title, const char* place);
/// Cuts the record back to this length.
void end_notes(State& vm, std::size_t length);
void close_record(State& vm);

// containers.cpp
void open_containers(lua_State* L, State& vm);
/// The keys and elements of a container, in turn, as a temporary.
const Buffer<Ref>& entries_of(const Call& call, Ref container);
/// An element of the map at `index`, where it lies.
void push_mapped(const Call& call, int index, Ref key, Ref element);
/// Pushes a table of what a script would read from the view at `index`. Only keys are copied.
void push_elements(const Call& call, int index, Ref container);

// scripts.cpp
/// Runs `function` on the VM's own thread, with `request` at index 1, and gives its error. No Luau
/// error gets out of this, so its callers may be any C++.
std::optional<std::string> protect(State& vm, lua_CFunction function, Request& request);
/// Tells the host of a failure that nobody can catch.
void report(State& vm, const std::string& message);
/// Gives the stack index of the request's loan.
int push_loan(const Call& call, Request& request);
/// `lua_call`, on the record.
void call_script(const Call& call, const char* title, int arguments, int results);
int keep(const Call& call, int index);
std::shared_ptr<Anchor> anchor_of(State& vm, int reference, const Signature* signature);
Ref read_function(const Call& call, int index, const Shape& shape);

// overrides.cpp
/// The object that stands for a table, or nothing if that misspells an override. The caller owns it
/// if it asks to.
Ref implementation_of(const Call& call, int index, Class& cls, bool for_caller);
int release_implementation(lua_State* L);
int push_base(lua_State* L);

} // namespace mirrorc::luau::binder
