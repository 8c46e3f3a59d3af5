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
    /// The names that were found to be taken.
    std::set<std::string> refused;
    /// Godot is reloading the extension, and will ask for the instances that it frees.
    bool is_parking = false;
    std::unordered_map<std::uint64_t, std::unique_ptr<Instance>> parked;

    /// For the rest.
    std::mutex mutex;
    std::unordered_set<Instance*> instances;
    /// Reference-counted results, which would otherwise be gone before C++ could use them.
    std::vector<Variant> results;
};

/// It lasts from the first initialisation to shutdown, through Godot's own reloads.
inline Extension* extension = nullptr;
/// The id of the object whose C++ constructor is running.
inline thread_local std::uint64_t under_construction = 0;

// The two ways in which Godot calls a `Binding`.
void variant_call(void* data, GDExtensionClassInstancePtr instance,
                  const GDExtensionConstVariantPtr* arguments, GDExtensionInt given,
                  GDExtensionVariantPtr result, GDExtensionCallError* error);
void pointer_call(void* data, GDExtensionClassInstancePtr instance,
                  const GDExtensionConstTypePtr* arguments, GDExtensionTypePtr result);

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
