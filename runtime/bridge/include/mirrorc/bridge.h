// Lets the code of a game library call the engine that has loaded it.
//
// Every failure is written to the engine's log, so the game needs to test a result only where it
// wants to react.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/bridge/any.h>
#include <mirrorc/type.h>

#include <functional>
#include <tuple>
#include <utility>

namespace mirrorc::bridge {

class Object;
struct Connection;

namespace detail {

/// The name of a method or a signal, with the caller's source location for error messages.
struct Name {
    Name(const char* name, const char* in = __builtin_FILE(), int at = __builtin_LINE())
        : text(name), file(in), line(at) {}
    Name(const std::string& name, const char* in = __builtin_FILE(), int at = __builtin_LINE())
        : Name(name.c_str(), in, at) {}

    const char* text;
    /// The caller's source file, or null if it is not known.
    const char* file;
    int line;
};

using Arguments = Span<mcb_value>;
using Closure = std::function<void(Arguments arguments)>;

/// Returns the id of the engine's object that contains this address, or zero.
std::uint64_t id_at(const void* address);
void* address_of(std::uint64_t id, const Type& type);
/// Adds a reference if the object is reference-counted, and returns whether it did.
bool retain(std::uint64_t id);
void release(std::uint64_t id);
/// This function and the next log the reason when they return false.
bool take(const mcb_value& value, Ref target, const Name& role);
bool has_arguments(Arguments given, std::size_t wanted, const Name& role);
/// Returns the words by which an error message refers to this signal's arguments.
std::string describe_arguments(const char* signal);

template <class F>
struct Parameters : Parameters<decltype(&F::operator())> {};
template <class R, class... A>
struct Parameters<R (*)(A...)> {
    using Result = R;
    using Values = std::tuple<std::decay_t<A>...>;
};
template <class R, class... A>
struct Parameters<R (*)(A...) noexcept> : Parameters<R (*)(A...)> {};
template <class R, class C, class... A, bool Noexcept>
struct Parameters<R (C::*)(A...) noexcept(Noexcept)> : Parameters<R (*)(A...)> {};
template <class R, class C, class... A, bool Noexcept>
struct Parameters<R (C::*)(A...) const noexcept(Noexcept)> : Parameters<R (*)(A...)> {};

template <class T>
inline constexpr bool holds_objects = false;
template <class T>
inline constexpr bool holds_objects<std::vector<T>> = std::is_base_of_v<Object, T>;

/// Whether `T` is a typed handle from <mirrorc/gd.h>, which accepts only objects of its class.
template <class T, class = void>
inline constexpr bool has_engine_class = false;
template <class T>
inline constexpr bool has_engine_class<T, std::void_t<typename T::Tag>> = true;

/// Makes a `Ref` to an argument or a result. No generated table describes these values, and `Ref`
/// cannot deduce the shape of a handle by itself.
template <class T>
Ref ref_to(T& value) {
    using Bare = std::remove_const_t<T>;
    using Objects = form::Vector<form::Weak<form::ForeignStruct>>;
    if constexpr (std::is_base_of_v<Object, T> && !has_engine_class<Bare>)
        return static_cast<std::conditional_t<std::is_const_v<T>, const Object, Object>&>(value);
    else if constexpr (holds_objects<Bare>)
        return Ref(&value, *mirrorc::detail::shape_in<Objects, Bare>());
    else
        return value;
}

} // namespace detail

/// The result of a call into the engine. It tests true if the call succeeded.
struct Answer : Outcome {
    /// Converts the value to a number, a string, a reflected type, a `std::vector` or an `Object`.
    /// Returns `T()` if the call failed or the value has another type.
    template <class T>
    T as() const {
        T result{};
        return *this && detail::take(value.raw(), detail::ref_to(result), role) ? std::move(result)
                                                                                : T();
    }

    /// The words by which an error message refers to the value if `as` cannot convert it.
    detail::Name role = {"the result", nullptr};
};

/// A handle to any object of the engine. It stores the object's id, so it tests false once the
/// object is freed, and a call through it is then a logged error. Store objects in handles, and
/// never in raw pointers.
///
/// A handle keeps a reference-counted object alive, as a GDScript variable does. So a `RefCounted`
/// must not store its own `self` in a member, or it will never be freed.
class Object {
public:
    Object() = default;
    /// Refers to the engine's object that has this id.
    explicit Object(std::uint64_t id) : id_(id), is_held_(detail::retain(id)) {}
    /// Refers to the same object, and adds a reference if the object is reference-counted.
    Object(const Object& other) : id_(other.id_), is_held_(other.is_held_ && detail::retain(id_)) {}
    /// Takes over the other's reference.
    Object(Object&& other) noexcept
        : id_(other.id_), is_held_(std::exchange(other.is_held_, false)) {}
    /// Releases the current object, and refers to the other handle's.
    Object& operator=(Object other) noexcept {
        std::swap(id_, other.id_);
        std::swap(is_held_, other.is_held_);
        return *this;
    }
    ~Object() {
        if (is_held_)
            detail::release(id_);
    }

    /// Returns the engine's global object of this name, such as Godot's `Input`.
    static Object named(detail::Name name);

    /// Returns the engine's id of the object, or zero for none.
    std::uint64_t id() const { return id_; }
    /// Returns true if the handle refers to an object that still exists.
    explicit operator bool() const;
    friend bool operator==(const Object& left, const Object& right) {
        return left.id_ == right.id_;
    }
    friend bool operator!=(const Object& left, const Object& right) {
        return left.id_ != right.id_;
    }

    /// Returns the C++ object if it is one of this library's `T`s, and null otherwise.
    template <class T>
    T* as() const {
        return static_cast<T*>(detail::address_of(id_, type_of<T>()));
    }

    /// Calls a method by its name, as in `body.call("take_gold", 5).as<int>()`. In Godot, this also
    /// finds the functions of the object's script.
    template <class... A>
    Answer call(detail::Name method, const A&... arguments) const {
        const Ref refs[] = {detail::ref_to(arguments)..., Ref()};
        return apply(method, {refs, sizeof...(A)});
    }
    /// Does what `call` does, for arguments that are known only at run time.
    Answer apply(detail::Name method, Span<Ref> arguments) const;

    /// Connects a signal to the `FUNCTION` of `receiver` that has this name. The function may omit
    /// the signal's last arguments. The connection survives reloads, and ends when either object is
    /// freed.
    Connection connect(detail::Name signal, const void* receiver, detail::Name method) const;

    /// Connects a signal to a lambda or a function, which may omit the signal's last arguments. The
    /// connection ends when either object is freed.
    ///
    /// It also ends at a reload, with a warning, because its code is unloaded. So prefer to connect
    /// by name, or connect both in `_ready` and in a `FUNCTION(PostLoad)`. A reload calls the
    /// second, and does not call `_ready` again.
    template <class F, class = std::enable_if_t<!std::is_convertible_v<F, detail::Name>>>
    Connection connect(detail::Name signal, const void* receiver, F function) const;

protected:
    /// Sets a null handle. If `is_held` is true, the handle takes over a reference that the engine
    /// has already added.
    void assume(std::uint64_t id, bool is_held) {
        id_ = id;
        is_held_ = is_held;
    }

private:
    Connection listen(detail::Name signal, const void* receiver, detail::Closure closure) const;

    std::uint64_t id_ = 0;
    bool is_held_ = false;
};

/// A connection to a signal. It tests true if it was made, and destroying it does not disconnect.
struct Connection {
    /// Returns true if the connection was made.
    explicit operator bool() const { return token != 0; }
    /// Ends the connection.
    void disconnect();

    /// The id of the object that listens.
    std::uint64_t receiver = 0;
    /// The token by which the engine identifies the connection, or zero.
    std::int64_t token = 0;
};

template <class F, class>
Connection Object::connect(detail::Name signal, const void* receiver, F function) const {
    using Values = typename detail::Parameters<F>::Values;
    auto closure = [function, described = detail::describe_arguments(signal.text),
                    file = signal.file, line = signal.line](detail::Arguments given) mutable {
        const detail::Name role = {described, file, line};
        const auto relay = [&](auto&... each) {
            [[maybe_unused]] const mcb_value* next = given.begin();
            if (detail::has_arguments(given, sizeof...(each), role) &&
                (detail::take(*next++, detail::ref_to(each), role) && ...))
                function(each...);
        };
        Values values;
        std::apply(relay, values);
    };
    return listen(signal, receiver, std::move(closure));
}

/// Returns the engine's object for a C++ object, as in `self(this).call("queue_free")`. This works
/// from the constructor to the destructor, and with the address of any member too.
Object self(const void* object);

/// A handle to one of this library's own objects. Unlike a pointer, it detects that the object has
/// been freed.
template <class T>
class Handle : public Object {
public:
    Handle() = default;
    /// Refers to the engine's object that this C++ object belongs to.
    Handle(T* object) : Object(detail::id_at(object)) {}

    /// Returns the C++ object, or null once it is freed.
    T* get() const { return as<T>(); }
    /// Gives access to the C++ object's members. Test the handle first.
    T* operator->() const { return get(); }
};

/// Returns true while a reload is moving objects to the new version of the library.
///
/// A reload runs constructors and destructors. Meanwhile no signal is emitted, no object can be
/// created, and calls from the old destructors to the engine are ignored. Calls from constructors
/// do go through, so a constructor that adds a child should check this first.
bool is_reloading();

/// Writes a message to the engine's log.
void log(const std::string& message, mcb_level level = MCB_INFO);

/// Runs code when the library starts and stops. Define it as a global variable.
///
/// `stop` runs after the library's last object is destroyed, and must end any thread that the game
/// has started. In a reload, the new version starts before the old one stops. If a `start` throws,
/// the loader stops the `Lifecycle`s that had started, and refuses the library.
struct Lifecycle {
    /// A function that is told whether a reload is the cause.
    using Hook = void (*)(bool is_reload);

    /// Registers the two functions. Either may be null.
    Lifecycle(Hook start, Hook stop);
};

/// Adds text to the engine's crash report. `note` writes the text and returns its length. It runs
/// in a signal handler. `mirrorc::luau::describe_callbacks` is one such function.
void set_crash_note(std::size_t (*note)(char* buffer, std::size_t capacity));

/// The type that an `Object` points to, as far as reflection is concerned.
struct HostObject {};
/// The type that an engine value such as `gd::Variant` points to, as far as reflection is
/// concerned.
struct HostValue {};

} // namespace mirrorc::bridge

/// Tells reflection that an `Object` is a handle.
template <>
struct mirrorc::Adaptor<mirrorc::bridge::Object> {
    /// Returns a fake address, which only tells objects apart from each other and from null.
    static bridge::HostObject* get(const bridge::Object& object) {
        return reinterpret_cast<bridge::HostObject*>(static_cast<std::uintptr_t>(object.id()));
    }
};

#include <mirrorc/detail/restore_macros.h>
