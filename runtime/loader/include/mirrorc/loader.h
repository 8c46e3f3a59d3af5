// Loads a game library into any engine, and swaps it for a new build while its objects live on.
// It needs neither the reflection runtime nor exceptions.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/bridge/description.h>

#include <deque>
#include <filesystem>

namespace mirrorc::loader {

struct State;
struct Version;

/// The game's end of a connection to a signal. The host keeps it for as long as the signal exists.
class Listener {
public:
    ~Listener();

    /// Does nothing once the connection has ended.
    Outcome operator()(const mcb_value* arguments, std::uint32_t count) const;

    /// The id of the object that emits the signal.
    std::uint64_t source = 0;
    /// The name of the signal.
    std::string signal;
    /// The id of the game's object that listens.
    std::uint64_t receiver = 0;

private:
    friend struct State;

    /// Null once the connection has ended.
    State* state_ = nullptr;
    const Version* version_ = nullptr;
    std::int64_t token_ = 0;
    std::string method_;
    mcb_call call_ = nullptr;
    std::shared_ptr<const void> closure_;
};

/// What the game may ask of the engine. An engine overrides what it offers. The rest fails,
/// but for `emit`: a signal that nothing hears is no failure.
class Host {
public:
    virtual ~Host() = default;

    /// To standard error, unless overridden.
    virtual void log(mcb_level level, const char* message);
    /// Asked only about ids that are no `Object`'s.
    virtual bool is_alive(std::uint64_t object);
    /// The game keeps alive each object whose id has one of these bits, through the next two.
    virtual std::uint64_t counted_bits() { return 0; }
    /// Says whether it has added a reference.
    virtual bool retain(std::uint64_t) { return false; }
    /// Drops a reference that `retain` has added.
    virtual void release(std::uint64_t) {}
    /// Returns the engine's object that has this global name.
    virtual Outcome find(const char* name);
    /// Calls a method of one of the engine's objects, and returns its result.
    virtual Outcome call(std::uint64_t object, const char* method, const mcb_value* arguments,
                         std::uint32_t count);
    /// Emits a signal of an object.
    virtual Outcome emit(std::uint64_t object, const char* signal, const mcb_value* arguments,
                         std::uint32_t count);
    /// Connects the listener to the signal that it names. The engine then calls it for each
    /// emission.
    virtual Outcome connect(std::shared_ptr<Listener> listener);
    /// Ends a connection that `connect` has made.
    virtual void disconnect(const Listener& listener);

    /// May refuse a new version's classes, before any of its objects is made.
    virtual Outcome approve(const std::deque<Class>& classes);
    /// A version has taken over. Each `Class` and member that was found before is gone.
    virtual void loaded();
};

/// One of the game's objects, which stays the same through reloads.
class Object {
public:
    Object() = default;
    Object(const Object&) = delete;
    Object& operator=(const Object&) = delete;
    ~Object();

    /// Returns the id that the engine gave to `Loader::create`.
    std::uint64_t id() const { return id_; }
    /// Null unless it was created, and its library is still there.
    const Class* type() const { return now_.type; }
    /// For the members of the class at this depth. Null while it is being made, and after shutdown.
    void* self(std::size_t depth) const { return selves_[depth]; }

    /// Calls a method by its name, and returns its result.
    Outcome call(std::string_view method, const std::vector<Any>& arguments = {}) const;
    /// Reads a property by its name.
    Outcome get(std::string_view property) const;
    /// Writes a property by its name. It fails if the property is read-only.
    Outcome set(std::string_view property, const Any& value) const;

private:
    friend class Loader;
    friend struct State;

    struct Instance {
        const Class* type = nullptr;
        void* self = nullptr;
    };

    std::vector<void*> selves_;
    State* state_ = nullptr;
    std::uint64_t id_ = 0;
    Instance now_;
    /// During a reload, its twin in the other version.
    Instance other_;
};

/// Says which library a `Loader` loads, and how.
struct Options {
    /// The path of the game's library.
    std::filesystem::path library;
    /// Loads a copy, so that a build can overwrite the library. Without it there is no reload.
    bool shadow = true;
    /// Libraries to load first and to keep: beside the game's, or else where the system looks.
    std::vector<std::filesystem::path> preload = {};
};

/// Loads a game library, and reloads it while its objects live on. Objects may be made, called and
/// destroyed on any thread. `load`, `poll` and `shutdown` need every other thread to be outside the
/// game.
class Loader {
public:
    /// Pins the library that this code is in, since the engine may keep pointers into it.
    Loader(Host& host, Options options);
    ~Loader();

    /// Loads the library, or reloads it. After a failure all is as it was.
    Outcome load();
    /// Calls `load` if the file has changed, and then stayed the same since the last poll. The
    /// value is true if it did so.
    Outcome poll();
    /// Destroys the objects that are left, stops the game and unloads it.
    void shutdown();

    /// Returns the game's classes, with each parent before its children.
    const std::deque<Class>& classes() const;
    /// By its name, or else by a former one. Null if there is none.
    const Class* find_class(std::string_view name) const;
    /// How many versions have been loaded.
    std::uint64_t generation() const;

    /// Makes an object of a class. `id` is the engine's own name for the object, and not zero.
    Outcome create(Object& object, const Class& type, std::uint64_t id);
    /// Calls a function of the table. A `direct` one needs no help from the loader.
    void invoke(const mcb_function& function, void* self, const mcb_value* arguments,
                std::uint32_t count, const mcb_reply& reply) const;

private:
    std::unique_ptr<State> state_;
};

/// As `Loader::find_class`.
const Class* find_class(const std::deque<Class>& classes, std::string_view name);

/// The library or program that this code is in.
std::filesystem::path own_file();

/// Writes text for a crash report and gives its length. It runs in a signal handler.
using CrashNote = std::size_t (*)(char* buffer, std::size_t capacity);

/// From now on a crash writes its module, offset and backtrace to `file`, with `note` and the
/// game's own, and then goes to the handler that was there before.
void report_crashes(const std::filesystem::path& file, CrashNote note = nullptr);

} // namespace mirrorc::loader

#include <mirrorc/detail/restore_macros.h>
