// One VM's script files, and the classes that they declare.
#pragma once

#include "../binder.h"

#include <mirrorc/luau/script_host.h>
#include <mirrorc/script/class.h>

#include <chrono>
#include <filesystem>
#include <map>
#include <set>
#include <vector>

namespace mirrorc::luau::binder {

struct ScriptFile;

/// The outcome of running one text of a file.
struct FileVersion {
    std::string text;
    /// References to its globals and to its result.
    int environment = LUA_NOREF;
    int result = LUA_NOREF;
    /// The files that it has required.
    std::set<ScriptFile*> needs;
};

struct ScriptFile {
    bool is_loaded() const { return running.environment != LUA_NOREF; }

    std::filesystem::path path;
    /// The name to show in messages.
    std::string name;
    FileVersion running;
    /// A text that has yet to run, or that has failed.
    std::optional<std::string> pending;
    /// The error, if `pending` has failed.
    std::string error;
    /// Whether no other file had a part in that error, so that another try would only repeat its
    /// side effects.
    bool has_failed_alone = false;
    bool is_on_disk = false;
    /// Whether it was on the disk and has been deleted.
    bool is_missing = false;

    // The time and size when the file was last read.
    std::filesystem::file_time_type written = {};
    std::uintmax_t size = 0;
    /// Whether it had just been written then, so that a later change could have the same time and
    /// size.
    bool may_change_unseen = true;
};

struct ScriptClass {
    const Type* type = nullptr;
    /// This is null if no file declares it any more.
    ScriptFile* file = nullptr;
    Class* base = nullptr;
    /// The reference to its table. A reload puts another table under the same one.
    int methods = LUA_NOREF;
    /// The reference to the defaults of its `mirrorc.state`, by name.
    int defaults = LUA_NOREF;
    /// The reference to the set of undeclared names that resemble no member.
    int accepted = LUA_NOREF;
    /// Counts its reloads.
    std::uint32_t version = 0;
};

/// The Luau side of an object, which is made when a script first needs it.
struct Peer {
    /// This is null until C++ first calls a virtual function. The object's link owns it.
    Anchor* anchor = nullptr;
    const Box* self = nullptr;
    /// The reference to the table of the object's state.
    int state = LUA_NOREF;
    /// The class's version when `state` last got its defaults.
    std::uint32_t version = 0;
};

/// Files that are run together, and take effect together or not at all.
struct Batch {
    struct Run {
        FileVersion version;
        /// Whether its text is the file's pending one.
        bool is_new = false;
        bool is_done = false;
    };

    /// Whether a file takes part with its pending text.
    bool takes_pending(const ScriptFile& file) const {
        return file.pending && (file.error.empty() || takes_failed || !file.is_loaded());
    }

    /// Whether to use pending texts that have failed before. Two files may each fail without the
    /// other's change.
    bool takes_failed = false;
    /// Whether one of its files has called `require`.
    bool has_required = false;
    /// The first error.
    std::string error;
    std::map<ScriptFile*, Run> runs;
    /// The files that require one of those in `runs`, directly or not.
    std::set<ScriptFile*> dependents;
    /// The innermost file that is running.
    ScriptFile* current = nullptr;
    /// These two lists have the same order.
    std::vector<script::DeclaredClass> declared;
    std::vector<ScriptClass> classes;
};

struct Scripts : script::Language {
    explicit Scripts(State& state);
    Scripts(const Scripts&) = delete;
    ~Scripts();

    State& vm;
    ScriptOptions options;
    /// The classes, by the address of their `Type`.
    Lookup<ScriptClass> classes;
    /// This is null unless files are running.
    Batch* batch = nullptr;

    // Luau may unwind by `longjmp`, so the declaration that is being read is stored here.
    script::DeclaredClass draft;
    /// The order of each of its fields.
    Buffer<double> draft_orders;
    /// Counts the calls of `mirrorc.field` and similar functions, which determines the order of
    /// fields.
    double fields_made = 0;

    /// The files by path, which is absolute for those on the disk.
    std::map<std::filesystem::path, ScriptFile> files;
    /// The watched files and folders: each absolute path, and the path as the host gave it.
    std::map<std::filesystem::path, std::filesystem::path> roots;
    std::chrono::steady_clock::time_point last_poll = {};
};

/// Runs Luau code from C++, and returns its error.
template <class Code>
std::optional<std::string> run_protected(State& vm, const Code& code) {
    struct CodeRequest : Request {
        State* vm;
        const Code* code;
    } request{{}, &vm, &code};
    const auto work = [](lua_State* L, Request& base) {
        const auto& own = static_cast<CodeRequest&>(base);
        (*own.code)(Call(L, *own.vm, ""));
    };
    return protect(vm, work, request);
}

// declarations.cpp
/// Reads the members of the table at `index` into `draft`, and into the two tables on top: the
/// methods, and above them the defaults of the state.
void read_declaration(const Call& call, Scripts& scripts, int index);
/// Appends the specifiers in the table at `index`, which may be nil.
void read_specifiers(const Call& call, int index, std::vector<script::DeclaredSpecifier>& all);
/// Replaces the value on top with a deep copy, unless it is frozen or not a table.
void copy_state(const Call& call, int depth = 0);

// classes.cpp
/// Raises an error if a function in the table of this class is likely to be a mistake.
void check_methods(const Call& call, const ScriptClass& cls, const script::DeclaredClass& declared);

// objects.cpp
/// Returns the VM's scripts, and creates them on first use.
Scripts& scripts_of(lua_State* L);
/// Returns the VM's scripts if they have declared this class, and otherwise null.
Scripts* declarer_of(const State& vm, const Type& type);
Peer& peer_of(script::Instance& instance);
/// Pushes a new object, which the script owns as it would through a `unique_ptr`.
void push_new_object(const Call& call, const ScriptClass& cls);

// files.cpp
std::filesystem::path path_from_utf8(const std::string& text);

// run.cpp
/// Adds the file to the batch, and with it those that it requires.
void run_file(Scripts& scripts, ScriptFile& file);

// reload.cpp
/// Runs the files that have a pending text, and those that need them.
void run_pending(Scripts& scripts, ScriptReport& report);

} // namespace mirrorc::luau::binder
