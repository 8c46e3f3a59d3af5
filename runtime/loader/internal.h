// Declarations that the loader's source files share.
#pragma once

#include <mirrorc/loader.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>
#include <utility>

namespace mirrorc::loader {

namespace fs = std::filesystem;

namespace os {

/// Loads a library. On failure it returns null, with the system's reason in `error`. The symbols of
/// a `global` library are visible to libraries that are loaded later.
void* open(const fs::path& library, bool global, std::string& error);
void* symbol(void* library, const char* name);
void close(void* library);
void pin();
unsigned long process_id();

/// Returns whether a library's file is as long as its headers say. Mapping a shorter one would
/// crash.
bool is_complete(std::string_view library);

/// Returns the path of the PDB file within a DLL's bytes, or an empty view if there is none.
std::string_view pdb_path(std::string_view library);

/// Writes a new file, and locks it until `release` or the end of the process. A process id could
/// not show that the file is in use, because ids are reused and a container has its own.
std::error_code claim(const fs::path& file, std::string_view bytes, std::intptr_t& handle);
void release(const fs::path& file, std::intptr_t handle);
void remove_unless_claimed(const fs::path& file);

/// Arranges for `leave_thread(hooks)` to be called when the calling thread exits.
void at_thread_exit(void* hooks);

/// Installs the handlers that call `write_crash`.
void catch_crashes(const fs::path& file);
void append_to_crash(std::string_view text);
/// Finds the file whose code contains an address, and the base address of that file.
bool module_of(const void* address, const char*& file, const void*& base);

} // namespace os

void leave_thread(void* hooks);
void write_crash(const char* fault, const void* code);
void write_backtrace(void* const* frames, int count);
void set_game_crash_note(CrashNote note);

constexpr const char* half_written = "it is half written, or no shared library for this system";

std::string text_of(const fs::path& path);

/// The size and time of a file, which tell one build from another.
struct FileStamp {
    static FileStamp of(const fs::path& file);
    bool operator==(const FileStamp& other) const {
        return size == other.size && time == other.time;
    }

    std::uintmax_t size = 0;
    fs::file_time_type time = {};
};

/// A temporary copy that belongs to this process. The destructor deletes the file.
class ShadowFile {
public:
    ShadowFile() = default;
    ShadowFile(const ShadowFile&) = delete;
    ~ShadowFile();

    /// Writes `bytes` under a new name that is made from `original`.
    std::error_code write(const fs::path& original, std::string_view bytes);
    /// Returns the path, which is empty until the file is written.
    const fs::path& path() const { return path_; }

private:
    fs::path path_;
    std::intptr_t claim_ = 0;
};

/// A shared library, and the copy that it was loaded from.
class Library {
public:
    Library() = default;
    Library(const Library&) = delete;
    ~Library();

    Outcome open(const fs::path& file, bool shadow);
    void* symbol(const char* name) const { return os::symbol(handle_, name); }
    /// Leaves its code in memory for good.
    void keep() { handle_ = nullptr; }
    bool is_copy() const { return !copy_.path().empty(); }

private:
    void copy_pdb(const fs::path& file, std::string& bytes);

    void* handle_ = nullptr;
    ShadowFile copy_;
    ShadowFile pdb_copy_;
};

void remove_dead_copies(const fs::path& library);

/// One build of the game.
struct Version {
    /// Calls the game's `enter_thread`, if it has one and this thread has not called it yet.
    void enter() const;

    Library library;
    State* state = nullptr;
    mcb_host host = {};
    /// The game's table, without its `classes`.
    mcb_game game = {};
    std::deque<Class> classes;
    /// A reload is destroying this version's objects. Their destructors' calls to the engine are
    /// ignored, because the engine's objects still exist.
    bool is_muted = false;
};

Outcome copy_table(const mcb_game& table, Version& version);

struct State {
    State(Host& engine, Options given) : host(engine), options(std::move(given)) {}

    Outcome open(Version& version);
    Outcome replace(std::unique_ptr<Version>& next);
    Outcome migrate_objects(Version& next);
    void retire(std::unique_ptr<Version> version, bool was_refused);

    Object* find(std::uint64_t id);
    /// Visits the objects in the order of their ids, so the game may destroy objects during the
    /// loop.
    template <class Visit>
    Outcome each_object(Visit visit);
    static void update_selves(Object& object);
    static void destroy(Object::Instance& instance);

    void fill_host_table(Version& version);
    Outcome connect(Version& version, std::uint64_t source, const char* signal,
                    const mcb_listener& given);
    /// Ends the connections that `wanted` selects, among those of `receiver`. Zero means all
    /// receivers.
    template <class Wanted>
    void disconnect(std::uint64_t receiver, Wanted wanted);
    void disconnect_all(std::uint64_t receiver);
    /// Ends the lambda connections that `version` made, and with `methods_too` its other
    /// connections.
    void disconnect_version(const Version& version, bool methods_too);
    void warn_of_lost_listeners(const Version& old);
    static Outcome notify(const Listener& listener, const mcb_value* arguments,
                          std::uint32_t count);
    static void forget(const Listener& listener);

    Host& host;
    const Options options;
    std::unique_ptr<Version> current;
    std::uint64_t generation = 0;
    bool is_reloading = false;
    bool has_preloaded = false;
    FileStamp tried, polled;
    std::chrono::steady_clock::time_point changed;
    /// The number of calls from the game into the engine that are running.
    std::atomic<int> callbacks{0};

    /// This mutex guards the members below. No code of the game or the engine runs while it is
    /// locked.
    std::recursive_mutex mutex;
    std::map<std::uint64_t, Object*> objects;
    /// The key is the receiver's id and the connection's token.
    std::map<std::pair<std::uint64_t, std::int64_t>, std::weak_ptr<Listener>> listeners;
    std::int64_t last_token = 0;
};

} // namespace mirrorc::loader
