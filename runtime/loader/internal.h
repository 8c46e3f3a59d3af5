// What the parts of the loader share.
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

/// Null, with the system's reason in `error`. The symbols of a `global` one serve later libraries.
void* open(const fs::path& library, bool global, std::string& error);
void* symbol(void* library, const char* name);
void close(void* library);
void pin();
unsigned long process_id();

/// Whether these bytes hold all that their own headers promise. To map fewer is a crash.
bool is_whole(std::string_view library);

/// The part of a DLL's bytes that is the path of its PDB file. It is empty if there is none.
std::string_view pdb_path(std::string_view library);

/// Writes a new file, and marks it as in use until `release` or the end of the process. A process
/// id could not say that: ids are reused, and a container has its own.
std::error_code claim(const fs::path& file, std::string_view bytes, std::intptr_t& handle);
void release(const fs::path& file, std::intptr_t handle);
void remove_unless_claimed(const fs::path& file);

/// Has `leave_thread` called with this as the calling thread exits.
void at_thread_exit(void* visits);

/// Has `write_crash` called at each crash.
void catch_crashes(const fs::path& file);
void append_to_crash(std::string_view text);
/// The file that holds an address, and the address at which that is loaded.
bool module_of(const void* address, const char*& file, const void*& base);

} // namespace os

void leave_thread(void* visits);
void write_crash(const char* fault, const void* code);
void write_backtrace(void* const* frames, int count);
void set_game_crash_note(CrashNote note);

constexpr const char* half_written = "it is half written, or no shared library for this system";

std::string text_of(const fs::path& path);

/// Tells one build of a file from another.
struct Stamp {
    static Stamp of(const fs::path& file);
    bool operator==(const Stamp& other) const { return size == other.size && time == other.time; }

    std::uintmax_t size = 0;
    fs::file_time_type time = {};
};

/// A file of this process's own, which goes when this does.
class ShadowFile {
public:
    ShadowFile() = default;
    ShadowFile(const ShadowFile&) = delete;
    ~ShadowFile();

    /// Writes `bytes` under a new name that is made from `original`.
    std::error_code write(const fs::path& original, std::string_view bytes);
    /// It is empty until the file is written.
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
    /// Introduces the calling thread, if the game wants that.
    void enter() const;

    Library library;
    State* state = nullptr;
    mcb_host host = {};
    /// Its `classes` are not kept.
    mcb_game game = {};
    std::deque<Class> classes;
    /// It is being taken down in a reload, and what its destructors ask of the engine must not
    /// happen: the objects live on.
    bool is_muted = false;
};

Outcome copy_table(const mcb_game& table, Version& version);

struct State {
    State(Host& engine, Options given) : host(engine), options(std::move(given)) {}

    Outcome open(Version& version);
    Outcome replace(std::unique_ptr<Version>& next);
    Outcome carry(Version& next);
    void retire(std::unique_ptr<Version> version, bool was_refused);

    Object* find(std::uint64_t id);
    /// Goes by id, since game code may destroy objects in between.
    template <class Visit>
    Outcome each_object(Visit visit);
    static void locate(Object& object);
    static void destroy(Object::Instance& instance);

    void offer(Version& version);
    Outcome connect(Version& version, std::uint64_t source, const char* signal,
                    const mcb_listener& given);
    /// Ends the connections that `wanted` picks: of one receiver, or of all if that is zero.
    template <class Wanted>
    void disconnect(std::uint64_t receiver, Wanted wanted);
    void disconnect_all(std::uint64_t receiver);
    /// Ends what `version` connected, or only what needs its code.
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
    Stamp tried, polled;
    std::chrono::steady_clock::time_point changed;
    /// How many calls from the game into the engine are under way.
    std::atomic<int> callbacks{0};

    /// For the rest. No code of the game or the engine runs under it.
    std::recursive_mutex mutex;
    std::map<std::uint64_t, Object*> objects;
    /// By receiver and token.
    std::map<std::pair<std::uint64_t, std::int64_t>, std::weak_ptr<Listener>> listeners;
    std::int64_t last_token = 0;
};

} // namespace mirrorc::loader
