// What the code of a game library can ask of the engine that has loaded it.
//
// A failure goes to the engine's log by itself, so a result needs a test only where the game cares.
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

/// The name of a method or a signal, with the place that gives it, for messages.
struct Name {
    Name(const char* name, const char* in = __builtin_FILE(), int at = __builtin_LINE())
        : text(name), file(in), line(at) {}
    Name(const std::string& name, const char* in = __builtin_FILE(), int at = __builtin_LINE())
        : Name(name.c_str(), in, at) {}

    const char* text;
    /// Null if it is not known.
    const char* file;
    int line;
};

using Arguments = Span<mcb_value>;
using Closure = std::function<void(Arguments arguments)>;

/// Of the object that this address lies in, or zero.
std::uint64_t id_at(const void* address);
void* address_of(std::uint64_t id, const Type& type);
/// Says whether the engine counts this object's references, and has added one.
bool retain(std::uint64_t id);
void release(std::uint64_t id);
/// These log why they fail.
bool take(const mcb_value& value, Ref target, const Name& role);
bool has_arguments(Arguments given, std::size_t wanted, const Name& role);
/// What a message calls the arguments of this signal.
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

/// Whether it is a handle of <mirrorc/gd.h>, which takes only objects of its class.
template <class T, class = void>
inline constexpr bool has_engine_class = false;
template <class T>
inline constexpr bool has_engine_class<T, std::void_t<typename T::Tag>> = true;

/// No model describes these values, and a `Ref` does not know handles by itself.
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

/// What the engine gave back. It tests true if the call was made.
struct Answer : Outcome {
    /// The value as a number, a string, a reflected type, a `std::vector` or an `Object`. It is
    /// `T()` if the call failed or the value is of another type.
    template <class T>
    T as() const {
        T result{};
        return *this && detail::take(value.raw(), detail::ref_to(result), role) ? std::move(result)
                                                                                : T();
    }

    /// What a message calls the value if `as` cannot convert it.
    detail::Name role = {"the result", nullptr};
};

/// Any object of the engine, by its id. To use one that was freed is an error. It keeps alive only
/// an object that counts its references, such as Godot's resources.
class Object {
public:
    Object() = default;
    /// Refers to the engine's object that has this id.
    explicit Object(std::uint64_t id) : id_(id), is_held_(detail::retain(id)) {}
    /// Refers to the same object, and adds a reference if that counts them.
    Object(const Object& other) : id_(other.id_), is_held_(other.is_held_ && detail::retain(id_)) {}
    /// Takes over the other's reference.
    Object(Object&& other) noexcept
        : id_(other.id_), is_held_(std::exchange(other.is_held_, false)) {}
    /// Drops the present object, and refers to the other's.
    Object& operator=(Object other) noexcept {
        std::swap(id_, other.id_);
        std::swap(is_held_, other.is_held_);
        return *this;
    }
    ~Object() {
        if (is_held_)
            detail::release(id_);
    }

    /// A global object, such as Godot's `Input`.
    static Object named(detail::Name name);

    /// Returns the engine's id of the object, or zero for none.
    std::uint64_t id() const { return id_; }
    /// Whether it names an object that is still there.
    explicit operator bool() const;
    friend bool operator==(const Object& left, const Object& right) {
        return left.id_ == right.id_;
    }
    friend bool operator!=(const Object& left, const Object& right) {
        return left.id_ != right.id_;
    }

    /// Its C++ side, if it is one of this library's `T`s; otherwise null.
    template <class T>
    T* as() const {
        return static_cast<T*>(detail::address_of(id_, type_of<T>()));
    }

    /// Calls one of the object's methods by its name.
    template <class... A>
    Answer call(detail::Name method, const A&... arguments) const {
        const Ref refs[] = {detail::ref_to(arguments)..., Ref()};
        return apply(method, {refs, sizeof...(A)});
    }
    /// Does what `call` does, for arguments that are known only at run time.
    Answer apply(detail::Name method, Span<Ref> arguments) const;

    /// Connects a signal to a `FUNCTION` of `receiver`, by its name. That lasts through reloads.
    Connection connect(detail::Name signal, const void* receiver, detail::Name method) const;

    /// Connects a signal to a lambda or a function, which may leave out its last arguments. That
    /// lasts until `receiver` is destroyed or the library is reloaded.
    template <class F, class = std::enable_if_t<!std::is_convertible_v<F, detail::Name>>>
    Connection connect(detail::Name signal, const void* receiver, F function) const;

protected:
    /// Fills a null handle. `is_held` says that it takes over a reference which the engine has
    /// added.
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
    /// The host's number for the connection, or zero.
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

/// The engine's side of a C++ object, as in `self(this).call("queue_free")`. It is known from the
/// constructor to the destructor, and to the object's members too.
Object self(const void* object);

/// One of this library's objects. Unlike a pointer it knows when that is freed, and it lasts
/// through reloads.
template <class T>
class Handle : public Object {
public:
    Handle() = default;
    /// Refers to the engine's object that this C++ object belongs to.
    Handle(T* object) : Object(detail::id_at(object)) {}

    /// Null once the object is freed.
    T* get() const { return as<T>(); }
    /// Gives access to the C++ object's members. Test the handle first.
    T* operator->() const { return get(); }
};

/// Whether objects are moving from one version of the library to the next. Constructors and
/// destructors run then too.
bool is_reloading();

/// Writes a message to the engine's log.
void log(const std::string& message, mcb_level level = MCB_INFO);

/// As a global variable, it has these called when the library starts, and after its last object is
/// destroyed. In a reload, the new version starts before the old one stops.
struct Lifecycle {
    /// A function that is told whether a reload is the cause.
    using Hook = void (*)(bool is_reload);

    /// Registers the two functions.
    Lifecycle(Hook start, Hook stop);
};

/// Adds text to the host's crash report. `note` gives its length, and runs in a signal handler.
void set_crash_note(std::size_t (*note)(char* buffer, std::size_t capacity));

/// What reflection takes an `Object` to point to.
struct HostObject {};
/// What reflection takes a value of the engine's own, such as a `gd::Variant`, to point to.
struct HostValue {};

} // namespace mirrorc::bridge

/// Tells reflection that an `Object` is a handle.
template <>
struct mirrorc::Adaptor<mirrorc::bridge::Object> {
    /// Nothing lies there. It tells objects apart, and from none.
    static bridge::HostObject* get(const bridge::Object& object) {
        return reinterpret_cast<bridge::HostObject*>(static_cast<std::uintptr_t>(object.id()));
    }
};

#include <mirrorc/detail/restore_macros.h>
