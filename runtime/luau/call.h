// One call from Luau into the binder: its temporaries, its errors, and the C++ exceptions that it
// catches.
#pragma once

#include "state.h"

#include <mirrorc/detail/text.h>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <initializer_list>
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

void drop_temporaries(State& vm, std::size_t first_temporary);

/// One call from Luau into the binder. If it leaves temporaries behind, the enclosing call destroys
/// them.
struct Call {
    Call(lua_State* thread, State& state, const char* called)
        : L(thread), vm(state), name(called), first_temporary(state.temporary_count) {}

    /// Returns an empty value that lives until `finish` or `raise`.
    Value& temporary() const;
    int finish(int results) const {
        if (vm.temporary_count != first_temporary)
            drop_temporaries(vm, first_temporary);
        return results;
    }
    /// Raises `vm.problem` as a Luau error.
    [[noreturn]] void raise() const;

    lua_State* L;
    State& vm;
    const char* name;
    std::size_t first_temporary;
    /// Collects the marks of the argument that is being read, if that is a container.
    ContainerMarks* container_marks = nullptr;
    /// Whether values are read only to see if they fit, so that no pointer is moved from.
    bool is_trial = false;
    /// Whether the function may keep the pointers in the argument that is being read.
    bool may_keep = false;
    /// Whether that argument is a `const&`, from which the function cannot take ownership.
    bool is_const_reference = false;
    /// Whether the property that is being changed is `ScriptReentrant`.
    bool is_reentrant = false;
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

/// Sets `State::problem` to the joined parts, and returns an empty `Ref`. A part may be the
/// previous problem.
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

/// Sets the problem to the text of the exception that is being handled.
void note_exception(State& vm);

/// Runs `work`. If that throws, it sets the problem and returns false.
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

/// Runs an operation of the runtime. If that fails, it sets the problem and returns false.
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

/// Returns a temporary with the bytes of `value`.
template <class T>
Ref temporary_copy(const Call& call, const Shape& shape, T value) {
    Value& held = call.temporary();
    void* const storage = ValueAccess::prepare(held, shape);
    ValueAccess::commit(held, std::memcpy(storage, &value, sizeof value), shape);
    return held.ref().moved();
}

/// Returns a temporary that `construct` creates in the given storage, or an empty `Ref` if that
/// throws.
template <class Construct>
Ref construct_temporary(const Call& call, const Shape& shape, const Construct& construct) {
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

/// Moves the value of a successful result into `target`, and returns the result's error.
inline Result<> store_result(Value& target, Result<Value> result) {
    if (result)
        target = std::move(*result);
    return result.error();
}

/// Moves or copies `value` into `kept`. If `value` is empty, it constructs a default one.
inline void construct_in(const Call& call, Value& kept, const Shape& shape, Ref value) {
    must(call, [&] {
        return store_result(kept, value ? Value::make(shape, value) : Value::make(shape));
    });
}

template <class T>
T& upvalue(lua_State* L) {
    return *static_cast<T*>(lua_tolightuserdata(L, lua_upvalueindex(1)));
}

/// Adds a frame to `State::frames` for its own lifetime. Use it only around C++ that cannot raise a
/// Luau error.
class Calling {
public:
    Calling(State& vm, const Overload* overload, const Box* self, Span<const Box*> arguments = {})
        : vm_(vm), frame_{vm.frames, overload, self, arguments} {
        vm.frames = &frame_;
    }
    Calling(const Calling&) = delete;
    ~Calling() { vm_.frames = frame_.outer; }

private:
    State& vm_;
    CallFrame frame_;
};

inline const detail::PointerShape& pointer_shape(const Shape& shape) {
    return static_cast<const detail::PointerShape&>(shape);
}

inline const detail::ContainerShape& container_shape(const Shape& shape) {
    return static_cast<const detail::ContainerShape&>(shape);
}

using detail::any_inner;
using detail::string_shape;

/// Returns the part that a view with `Addressing::Index` refers to. A variant's index is its
/// alternative.
inline Ref part_at(Ref whole, std::size_t index) {
    return *whole.at(whole.kind() == Kind::Variant ? 0 : index);
}

inline bool is_pointer_that(Ownership owns, const Shape& shape) {
    return is_pointer(shape.kind_) && pointer_shape(shape).owns == owns;
}

/// Returns the address in a pointer. Unlike `Ref::target`, it is safe if the pointer dangles.
inline const void* address_in(Ref pointer) {
    const auto get = pointer_shape(pointer.shape()).get;
    return get ? get(pointer.data()) : nullptr;
}

inline bool is_raw_pointer(const Shape& shape) {
    return shape.kind() == Kind::Object && shape.can(Shape::Plain);
}

/// Unlike `Named::has`, it ignores metadata that was attached at run time.
inline bool has_specifier(const Named& named, std::string_view name) {
    return any_in(named.specifiers, [&](const Specifier& it) { return it.name == name; });
}

inline bool is_world(const Shape& shape) {
    return shape.type() && shape.type()->is_a<World>();
}

inline bool is_keyed(Ref container) {
    return container.kind() == Kind::Set || container.kind() == Kind::Map;
}

/// Returns a property's field, even if the property has a getter or a setter.
inline Ref member_in(Ref owner, const Property& property) {
    return Ref(static_cast<char*>(owner.data()) + property.offset, *property.shape);
}

inline std::uintptr_t address_bits(const void* address) {
    return reinterpret_cast<std::uintptr_t>(address);
}

inline bool is_in_range(const void* address, const void* start, std::size_t size) {
    return address_bits(address) - address_bits(start) < size;
}

/// Calls `visit` with the stack indices of each key and value, until it returns false.
template <class Visit>
bool each_entry(const Call& call, int table, const Visit& visit) {
    const int top = lua_gettop(call.L);
    for (int at = 0; (at = lua_rawiter(call.L, table, at)) >= 0;) {
        const bool accepted = visit(top + 1, top + 2);
        lua_settop(call.L, top);
        if (!accepted)
            return false;
    }
    return true;
}

/// Converts an ASCII letter to lower case, in any locale.
inline char lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? char(letter - 'A' + 'a') : letter;
}

} // namespace mirrorc::luau::binder
