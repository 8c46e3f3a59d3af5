// What the parts of the extension share. Godot holds pointers to these records and none into the
// game, so a reload only has to point the records at the new code.
#pragma once

#include "api.h"

#include <algorithm>
#include <chrono>
#include <mutex>
#include <set>
#include <unordered_map>
#include <unordered_set>

namespace mirrorc::godot {

using loader::Any;
using loader::Class;
using loader::Outcome;

/// A signature, as `mcb_kind`s.
struct Kinds {
    bool operator==(const Kinds& other) const {
        return result == other.result && parameters == other.parameters;
    }

    std::uint32_t result = MCB_NIL;
    std::vector<std::uint32_t> parameters = {};
};

/// A method, an accessor or a virtual function.
struct Binding {
    Binding();
    Binding(const Binding&) = delete;

    /// `owner` is the depth of its class.
    void point_at(const loader::Method& method, std::size_t owner);
    void clear() { direct = nullptr, function = {}; }

    /// Null unless the game's signature is still `registered`. It takes Godot's own values, so if
    /// there is text it is not the game's.
    mcb_direct direct = nullptr;
    std::size_t depth = 0;
    /// Logs a failure.
    mcb_reply reply;
    /// `registered`, as a direct call needs it.
    static constexpr std::size_t most_direct = 12;
    VariantType types[most_direct] = {};
    VariantType result_type = GDEXTENSION_VARIANT_TYPE_NIL;

    std::string label;
    /// Its `call` is null while the game has no such member.
    mcb_function function = {};
    bool is_static = false;
    /// What Godot was told, which cannot change. Pointer calls come in this form.
    Kinds registered;
    Kinds present;
    std::size_t required = 0;
    /// From here on a `null` argument stands for a default that only C++ can work out.
    std::size_t first_unknown = 0;
    bool is_setter = false;
    /// For a setter of objects that are not the game's own: the class that they must have.
    std::string object_class;
    /// For a virtual function whose result is an object: the class that Godot takes it to have.
    std::string result_class;
    /// As `Reader::is_exact`.
    bool is_exact = false;
};

/// A `PropertyInfo`.
struct Info {
    VariantType type = GDEXTENSION_VARIANT_TYPE_NIL;
    std::string class_name = {};
    std::uint32_t hint = 0;
    std::string hint_text = {};
    std::uint32_t usage = 0;
};

namespace usage {
constexpr std::uint32_t storage = 1 << 1, editor = 1 << 2, group = 1 << 6, subgroup = 1 << 8,
                        bit_field = 1 << 9, enumeration = 1 << 16, variant = 1 << 17,
                        read_only = 1 << 28;
}

/// Changes a property that Godot has asked to have validated.
void overrule(GDExtensionPropertyInfo& property, const Info& info);

/// Owns what a list of `GDExtensionPropertyInfo`s points to.
struct Infos {
    GDExtensionPropertyInfo* add(const std::string& own, const Info& info);
    void add(const std::vector<loader::Parameter>& parameters, const Class& scope);

    std::vector<GDExtensionPropertyInfo> all;
    std::deque<Text> texts;
};

struct Accessors {
    Binding get, set;
    /// Its usage is zero while the game has no such property.
    Info info;
};

struct Virtual {
    const char* name;
    std::uint32_t parameter;
    /// Godot does more for a node that has it, so it is not offered just in case.
    bool has_a_cost;
    // Those that come with each frame.
    std::int32_t notification = 0;
    const char* enable = nullptr;
    const char* delta = nullptr;
};

/// Those that a game in any language has by their names alone.
constexpr Virtual virtuals[] = {
    {"_process", MCB_REAL, true, 17, "set_process", "get_process_delta_time"},
    {"_physics_process", MCB_REAL, true, 16, "set_physics_process",
     "get_physics_process_delta_time"},
    {"_ready", MCB_NIL, false},
    {"_enter_tree", MCB_NIL, false},
    {"_exit_tree", MCB_NIL, false},
    {"_draw", MCB_NIL, false},
    {"_input", MCB_OBJECT, true},
    {"_unhandled_input", MCB_OBJECT, true},
    {"_notification", MCB_INT, true}};
constexpr std::size_t frame_virtuals = 2, on_notification = std::size(virtuals) - 1;

/// The virtual functions of every object, which Godot calls through the class's own callbacks.
namespace hook {
enum : std::uint8_t { get, set, property_list, validate, can_revert, get_revert, to_string };
constexpr const char* names[] = {"_get",
                                 "_set",
                                 "_get_property_list",
                                 "_validate_property",
                                 "_property_can_revert",
                                 "_property_get_revert",
                                 "_to_string"};
} // namespace hook

/// Any other virtual function. The game's method has Godot's signature for it as `GodotVirtual`.
struct Override {
    std::uint32_t hash = 0;
    Binding binding;
};

bool is_virtual(const loader::Method& method);

/// A class in Godot's ClassDB. That cannot forget a member, so neither does this.
struct Registered {
    std::string name;
    std::string base;
    Registered* parent = nullptr;
    GDExtensionInitializationLevel level = GDEXTENSION_INITIALIZATION_SCENE;
    bool is_plugin = false;

    /// Null while the game has no such class.
    const Class* type = nullptr;
    /// Empty for the extension's own class.
    std::string reflected_name;
    /// A reload has changed what Godot was told of its properties.
    bool is_stale = false;

    std::map<std::string, Binding> methods;
    /// By `Name::data`.
    std::unordered_map<const void*, Accessors> properties;
    std::unordered_map<const void*, Accessors*> former_names;
    /// The group and the subgroup of the last property.
    std::pair<std::string, std::string> category;
    std::map<std::string, Kinds> signals;
    /// The name and the value that Godot has for each enumerator, by its enum's name and its own.
    std::map<std::pair<std::string, std::string>, std::pair<std::string, std::int64_t>> constants;
    Binding overrides[std::size(virtuals)];
    Binding hooks[std::size(hook::names)];
    /// By `Name::data`.
    std::unordered_map<const void*, Override> other_overrides;
};

struct Instance {
    loader::Object object;
    Registered* type = nullptr;
    GDExtensionObjectPtr owner = nullptr;

    /// Godot asks once whether a node has each of the `frame_virtuals`. One that it got later, from
    /// a reload, is called from the notification instead.
    enum Route : std::uint8_t { Unasked, ByGodot, Missing, ByNotification };
    Route routes[frame_virtuals] = {};
};

inline Instance& instance_at(GDExtensionClassInstancePtr instance) {
    return *static_cast<Instance*>(raw(instance));
}

class Extension : public loader::Host {
public:
    void log(mcb_level kind, const char* message) override { godot::log(kind, message); }
    bool is_alive(std::uint64_t object) override;
    std::uint64_t counted_bits() override { return counted_bit; }
    bool retain(std::uint64_t id) override;
    void release(std::uint64_t id) override;
    Outcome find(const char* wanted) override;
    Outcome call(std::uint64_t object, const char* method, const mcb_value* arguments,
                 std::uint32_t count) override;
    Outcome emit(std::uint64_t object, const char* signal, const mcb_value* arguments,
                 std::uint32_t count) override;
    Outcome connect(std::shared_ptr<loader::Listener> listener) override;
    void disconnect(const loader::Listener& listener) override;
    Outcome approve(const std::deque<Class>& next) override;
    void loaded() override;

    /// Loads or reloads the game, unless its code is running on this thread.
    Outcome load() const;
    /// Says whether this class or function is refused for the first time.
    bool is_first_refusal(const std::string& what) {
        const std::lock_guard lock(mutex);
        return refused.insert(what).second;
    }
    /// Lets go of what engine calls have returned.
    void drain();

    std::string module;
    std::string game;
    std::unique_ptr<loader::Loader> loader;
    bool reloads = false;
    bool watches = false;
    std::chrono::steady_clock::time_point next_poll;
    /// The highest that is initialised. No class is registered below the scene's.
    GDExtensionInitializationLevel level = GDEXTENSION_INITIALIZATION_CORE;
    bool has_started = false;
    bool has_former_names = false;

    /// Parents come first.
    std::deque<Registered> classes;
    /// The classes whose names are taken, and the virtual functions that Godot has changed.
    std::set<std::string> refused;
    /// Godot is reloading the extension, and will ask for the instances that it frees.
    bool is_parking = false;
    std::unordered_map<std::uint64_t, std::unique_ptr<Instance>> parked;

    /// For the rest.
    std::mutex mutex;
    std::unordered_set<Instance*> instances;
    /// What `keep_for_a_frame` was given.
    std::vector<Variant> results;
    /// Those that Godot is reading.
    std::map<const GDExtensionPropertyInfo*, Infos> property_lists;
};

/// It lasts from the first initialisation to shutdown, through Godot's own reloads.
inline Extension* extension = nullptr;
/// The id of the object whose C++ constructor is running.
inline thread_local std::uint64_t under_construction = 0;

/// Counts the calls into the game that are under way on this thread. The loader cannot, since the
/// game's typed calls into Godot do not pass it.
struct InGame {
    InGame() { ++own; }
    InGame(const InGame&) = delete;
    ~InGame() { --own; }

#if defined(__GLIBC__)
    // In a shared library the default model calls a function at each use, which is a fifth of a
    // call.
    __attribute__((tls_model("initial-exec")))
#endif
    static inline thread_local int depth = 0;
    int& own = depth;
};

/// What the game's typed calls go through.
const gd::detail::Interface& game_interface();
/// Calls a method for the game. `first`, unless it is null, goes before the arguments.
Outcome call_for_game(const Target& target, const char* method, const char* first,
                      const mcb_value* arguments, std::uint32_t count);

// The two ways in which Godot calls a `Binding`.
void variant_call(void* data, GDExtensionClassInstancePtr instance,
                  const GDExtensionConstVariantPtr* arguments, GDExtensionInt given,
                  GDExtensionVariantPtr result, GDExtensionCallError* error);
void pointer_call(void* data, GDExtensionClassInstancePtr instance,
                  const GDExtensionConstTypePtr* arguments, GDExtensionTypePtr result);

/// Points the records of virtual functions at the game's.
void update_overrides(Registered& owner);
/// Has Godot call the functions in `hook`.
void add_hooks(GDExtensionClassCreationInfo5& info, const Registered& type);
// These say whether the game has handled the request.
bool set_by_hook(GDExtensionClassInstancePtr instance, GDExtensionConstStringNamePtr property,
                 GDExtensionConstVariantPtr value);
bool validate_by_hook(GDExtensionClassInstancePtr instance, GDExtensionPropertyInfo& property);

GDExtensionClassCreationInfo5 creation_info(Registered& type);
/// Gives live nodes the `frame_virtuals` that a reload has added.
void update_instances();

/// Brings ClassDB up to date with the game, as far as the level allows.
void register_classes();
/// `<Module>Loader`, through which scripts reload the game.
void register_loader_class();
void unregister_classes(GDExtensionInitializationLevel level);
void report_missing_bases();

void update_members(Registered& owner);
/// Points the records of members that are gone at those that have taken their places.
void inherit_members(Registered& owner);
void register_method(Registered& owner, const Class& scope, const loader::Method& method,
                     Binding& binding);

std::string parameter_name(const loader::Parameter& parameter, std::size_t index);
std::string short_name(const std::string& reflected);
std::string godot_name(const Class& type);
std::string native_base(const Class& type);
/// Whether only the editor has this class of Godot's. It can be asked where there is no editor.
bool is_the_editors(const std::string& native);
bool inherits(const std::string& native, const char* ancestor);
Info describe(const loader::Type& type, const Class& scope);
Info describe(const loader::Property& property, const Class& scope);
/// What the objects in a property must be. Empty if it has none, or the game checks them itself.
std::string required_class(const loader::Property& property);
std::string help_page(const Registered& registered);

} // namespace mirrorc::godot
