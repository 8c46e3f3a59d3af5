// Loads a game library into any engine, and replaces it with a new build while keeping its objects.
// The loader needs neither the reflection runtime nor exceptions.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/bridge/description.h>

#include <deque>
#include <filesystem>

namespace mirrorc::loader {

struct State;
struct Version;

/// The game's end of a connection to a signal. The host stores it for as long as the signal exists.
class Listener {
public:
    ~Listener();

    /// Delivers the signal. Call this whenever `source` emits `signal`. It does nothing once the
    /// connection has ended.
    Outcome operator()(const mcb_value* arguments, std::uint32_t count) const;

    /// The id of the object that emits the signal.
    std::uint64_t source = 0;
    /// The name of the signal.
    std::string signal;
    /// The id of the game's object that listens.
    std::uint64_t receiver = 0;

private:
    friend struct State;

    /// The loader's state, or null once the connection has ended.
    State* state_ = nullptr;
    const Version* version_ = nullptr;
    std::int64_t token_ = 0;
    std::string method_;
    mcb_call call_ = nullptr;
    std::shared_ptr<const void> closure_;
};

/// The services that the engine offers the game. Override those that you support. By default,
/// `find`, `call` and `connect` fail, and `emit` does nothing.
///
/// To support signals, store each listener that `connect` receives. In `emit`, call those whose
/// `source` and `signal` match. Loop over a copy of your list, since a listener may change it.
class Host {
public:
    virtual ~Host() = default;

    /// Writes a message to the engine's log. By default, it goes to standard error.
    virtual void log(mcb_level level, const char* message);
    /// Returns whether an object exists. The loader asks only about ids that belong to no `Object`.
    virtual bool is_alive(std::uint64_t object);
    /// Returns the bits that mark the id of a reference-counted object. The game's handles call
    /// `retain` and `release` for such objects.
    virtual std::uint64_t counted_bits() { return 0; }
    /// Adds a reference to an object, and returns whether it could.
    virtual bool retain(std::uint64_t) { return false; }
    /// Drops a reference that `retain` has added.
    virtual void release(std::uint64_t) {}
    /// Returns the engine's object that has this global name.
    virtual Outcome find(const char* name);
    /// Calls a method of one of the engine's objects, and returns its result. The game asks for
    /// this with `mirrorc::bridge::Object::call`.
    virtual Outcome call(std::uint64_t object, const char* method, const mcb_value* arguments,
                         std::uint32_t count);
    /// Emits a signal of an object. The game asks for this by calling a `FUNCTION(Signal)`.
    virtual Outcome emit(std::uint64_t object, const char* signal, const mcb_value* arguments,
                         std::uint32_t count);
    /// Connects the listener to the signal that it names. The engine then calls it for each
    /// emission.
    virtual Outcome connect(std::shared_ptr<Listener> listener);
    /// Ends a connection that `connect` has made.
    virtual void disconnect(const Listener& listener);

    /// Checks a new version's classes before any of its objects is created. A failure refuses the
    /// version.
    virtual Outcome approve(const std::deque<Class>& classes);
    /// Tells the engine that a version has been loaded. Pointers to the earlier version's classes
    /// and members now dangle, so look them up again here.
    virtual void loaded();
};

/// One of the game's objects. It stays valid through reloads, and its destructor destroys the
/// object in the game.
class Object {
public:
    Object() = default;
    Object(const Object&) = delete;
    Object& operator=(const Object&) = delete;
    ~Object();

    /// Returns the id that the engine passed to `Loader::create`.
    std::uint64_t id() const { return id_; }
    /// Returns its class. That is null before `Loader::create`, and after `Loader::shutdown`.
    const Class* type() const { return now_.type; }
    /// Returns the `self` for members of the class that has this `Class::depth`. It is null during
    /// construction, and after `Loader::shutdown`.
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
    /// During a reload, this is the object's counterpart in the other version.
    Instance other_;
};

/// Says which library a `Loader` loads, and how.
struct Options {
    /// The path of the game's library.
    std::filesystem::path library;
    /// Loads a copy of the library, so that a build can overwrite the original. Reloading needs
    /// this. Turn it off in a shipped game. It is off automatically in a read-only folder.
    ///
    /// The copy is beside the original, with a name like `.libGame.2350-1.shadow.so`. Each load
    /// deletes the copies that no process uses. Windows cannot delete a copy that is still in
    /// memory, so the next process deletes it.
    ///
    /// On Windows the loader also copies the PDB file, so that a debugger does not lock the
    /// original. This needs the PDB's full path in the DLL, so do not link with `/PDBALTPATH`.
    bool shadow = true;
    /// Libraries to load before the game, which are never unloaded. The loader looks for each
    /// beside the game library, and then on the system's search path.
    std::vector<std::filesystem::path> preload = {};
};

/// Loads a game library, and reloads it while keeping its objects. Any thread may create, call and
/// destroy objects. During `load`, `poll` and `shutdown`, no other thread may be running the game's
/// code.
class Loader {
public:
    /// If the loader is part of a shared library, this pins that library in memory for good, since
    /// the engine may keep pointers into it.
    Loader(Host& host, Options options);
    ~Loader();

    /// Loads the library, or reloads it.
    ///
    /// A reload constructs each object in the new code, and copies its saved state into it. That
    /// bypasses getters and setters, except those of bit-fields. It then calls the object's
    /// `FUNCTION(PostLoad)`, possibly before other objects have their state. Finally it destroys
    /// the old objects.
    ///
    /// The load fails, and the old code keeps running with all its state, if:
    ///
    /// - the library is half written, lacks a symbol, or has another `MCB_VERSION`;
    /// - the library's start-up code or `Host::approve` fails;
    /// - a live object's class is gone, its new constructor throws, or one of its properties does
    ///   not convert;
    /// - a property points to something that the object does not own and the engine did not create,
    ///   and is not `NoSerialize`;
    /// - the game's own code is on the call stack.
    ///
    /// A crash in the library's static constructors cannot be refused, and crashes the engine.
    Outcome load();
    /// Calls `load` if the file has changed, and has then stayed the same since the last poll. The
    /// outcome's value is true if a version was loaded. A half-written library is reported only
    /// after 30 seconds, since a linker may pause.
    Outcome poll();
    /// Destroys the remaining objects, stops the game and unloads it. The destructor does this too.
    void shutdown();

    /// Returns the game's classes, with each parent before its children. They are valid until the
    /// next reload.
    const std::deque<Class>& classes() const;
    /// Finds a class by its name, or else by a former name. Returns null if there is none.
    const Class* find_class(std::string_view name) const;
    /// Returns the number of versions that have been loaded.
    std::uint64_t generation() const;

    /// Creates an object of a class. The engine chooses the `id`, which must be unique and not
    /// zero.
    Outcome create(Object& object, const Class& type, std::uint64_t id);
    /// Calls a method, a getter or a setter. This is faster than `Object::call`, which looks up the
    /// name each time. Get the function from `find`, and pass `object.self(found.owner->depth)` as
    /// `self`. If the function has a `direct` pointer, you can call that instead.
    void invoke(const mcb_function& function, void* self, const mcb_value* arguments,
                std::uint32_t count, const mcb_reply& reply) const;

private:
    std::unique_ptr<State> state_;
};

/// Works like `Loader::find_class`, for any list of classes.
const Class* find_class(const std::deque<Class>& classes, std::string_view name);

/// Returns the path of the library or program that contains the loader.
std::filesystem::path own_file();

/// Writes text for a crash report and returns its length. It runs in a signal handler.
using CrashNote = std::size_t (*)(char* buffer, std::size_t capacity);

/// Turns on crash reports. A crash then writes the lines `fault:`, `module:`, `offset:` and
/// `backtrace:` to `file`. The text of `note` follows, and then that of the game's
/// `mirrorc::bridge::set_crash_note`. Further faults in the same process are appended.
///
/// Run `addr2line -fe MODULE OFFSET` to find the source line. Do that before the next load deletes
/// the copy of the library.
///
/// The previous crash handler runs afterwards, so install your own handler first.
void report_crashes(const std::filesystem::path& file, CrashNote note = nullptr);

} // namespace mirrorc::loader

#include <mirrorc/detail/restore_macros.h>
