// Declarations that the extension's source files share. Godot stores pointers to these records and
// none into the game, so a reload only has to point the records at the new code.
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
struct KindSignature {
    bool operator==(const KindSignature& other) const {
        return result == other.result && parameters == other.parameters;
    }

    std::uint32_t result = MCB_NIL;
    std::vector<std::uint32_t> parameters = {};
};

/// The record through which Godot calls a method, an accessor or a virtual function.
struct Binding {
    Binding();
    Binding(const Binding&) = delete;

    /// Points the binding at a method. `owner` is the depth of the class that declares it.
    void point_at(const loader::Method& method, std::size_t owner);
    void clear() { direct = nullptr, function = {}; }

    /// The fast path, or null if the game's signature no longer equals `registered`. It takes
    /// Godot's own values. So if the signature has text, this is a wrapper around the game's
    /// function.
    mcb_direct direct = nullptr;
    std::size_t depth = 0;
    /// This reply logs a failure.
    mcb_reply reply;
    /// `types` and `result_type` repeat `registered` in the form that a direct call needs.
    static constexpr std::size_t max_direct_arguments = 12;
    VariantType types[max_direct_arguments] = {};
    VariantType result_type = GDEXTENSION_VARIANT_TYPE_NIL;

    std::string label;
    /// The game's function. Its `call` is null while the game has no such member.
    mcb_function function = {};
    bool is_static = false;
    /// The signature that Godot was told, which cannot change. Pointer calls arrive in this form.
    KindSignature registered;
    /// The signature in the version of the game that is loaded.
    KindSignature current;
    std::size_t required = 0;
    /// From this parameter on, a `null` argument stands for a default that only C++ can compute.
    std::size_t first_computed_default = 0;
    bool is_setter = false;
    /// If this is a setter of objects that are not the game's own, they must have this class.
    std::string object_class;
    /// If this is a virtual function that returns an object, Godot assumes that it has this class.
    std::string result_class;
    /// The value for `Reader::keeps_native_types`.
    bool keeps_native_types = false;
};

/// The fields of Godot's `PropertyInfo`, without the name.
struct PropertyInfo {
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

/// Overwrites a property's description while Godot validates it.
void overwrite_description(GDExtensionPropertyInfo& property, const PropertyInfo& info);

/// A list of `GDExtensionPropertyInfo`s, which owns the strings that they point to.
struct PropertyInfoList {
    GDExtensionPropertyInfo* add(const std::string& own, const PropertyInfo& info);
    void add(const std::vector<loader::Parameter>& parameters, const Class& scope);

    std::vector<GDExtensionPropertyInfo> all;
    std::deque<Text> texts;
};

struct Accessors {
    Binding get, set;
    /// Its `usage` is zero while the game has no such property.
    PropertyInfo info;
};

struct Virtual {
    const char* name;
    std::uint32_t parameter;
    /// Godot does extra work for a node that has this function, so the extension does not claim it
    /// in case a reload adds it.
    bool has_a_cost;
    // These fields are only for the functions that are called every frame.
    std::int32_t notification = 0;
    const char* enable = nullptr;
    const char* delta = nullptr;
};

/// The virtual functions that a game in any language can override by name alone.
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

/// An override of any other virtual function. The metadata `GodotVirtual` of the game's method
/// gives Godot's signature for it.
struct Override {
    std::uint32_t hash = 0;
    Binding binding;
};

bool is_virtual(const loader::Method& method);

/// A class in Godot's ClassDB. ClassDB cannot remove a member, so this record never does either.
struct RegisteredClass {
    std::string name;
    std::string base;
    RegisteredClass* parent = nullptr;
    GDExtensionInitializationLevel level = GDEXTENSION_INITIALIZATION_SCENE;
    bool is_plugin = false;

    /// The game's class, or null while the game has no such class.
    const Class* type = nullptr;
    /// The game's name for the class. It is empty for the extension's own loader class.
    std::string reflected_name;
    /// A reload has happened, so the properties may differ from what Godot was told.
    bool is_stale = false;

    std::map<std::string, Binding> methods;
    /// The keys of these two maps are `Name::data`.
    std::unordered_map<const void*, Accessors> properties;
    std::unordered_map<const void*, Accessors*> former_names;
    /// The group and the subgroup of the property that was registered last.
    std::pair<std::string, std::string> category;
    std::map<std::string, KindSignature> signals;
    /// The name and the value that Godot has for each enumerator. The key is the enum's name and
    /// the enumerator's.
    std::map<std::pair<std::string, std::string>, std::pair<std::string, std::int64_t>> constants;
    Binding overrides[std::size(virtuals)];
    Binding hooks[std::size(hook::names)];
    /// The key is `Name::data`.
    std::unordered_map<const void*, Override> other_overrides;
};

struct Instance {
    loader::Object object;
    RegisteredClass* type = nullptr;
    GDExtensionObjectPtr owner = nullptr;

    /// Godot asks only once whether a node has each of the `frame_virtuals`. If a reload adds one
    /// later, the extension calls it from the notification instead.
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
    /// Records that this class or function was refused, and returns true the first time.
    bool is_first_refusal(const std::string& what) {
        const std::lock_guard lock(mutex);
        return refused.insert(what).second;
    }
    /// Releases the values in `results`.
    void release_results();

    std::string module;
    std::string game;
    std::unique_ptr<loader::Loader> loader;
    bool reloads = false;
    bool watches = false;
    std::chrono::steady_clock::time_point next_poll;
    /// The highest level that is initialised. No class is registered below the scene level.
    GDExtensionInitializationLevel level = GDEXTENSION_INITIALIZATION_CORE;
    bool has_started = false;
    bool has_former_names = false;

    /// The registered classes, with each parent before its children.
    std::deque<RegisteredClass> classes;
    /// The classes whose names are taken, and the virtual functions whose signatures Godot has
    /// changed.
    std::set<std::string> refused;
    /// Godot is reloading the extension, and will later ask again for the instances that it frees
    /// now. They wait in `parked`.
    bool is_parking = false;
    std::unordered_map<std::uint64_t, std::unique_ptr<Instance>> parked;

    /// This mutex guards the members below.
    std::mutex mutex;
    std::unordered_set<Instance*> instances;
    /// The values that were passed to `keep_for_a_frame`.
    std::vector<Variant> results;
    /// The property lists that Godot is reading.
    std::map<const GDExtensionPropertyInfo*, PropertyInfoList> property_lists;
};

/// The extension exists from the first initialisation to shutdown, and survives Godot's own
/// reloads.
inline Extension* extension = nullptr;
/// The id of the object whose C++ constructor is running.
inline thread_local std::uint64_t under_construction = 0;

/// Counts the calls into the game that are running on this thread. The loader cannot count them,
/// since the game's typed calls into Godot bypass it.
struct InGame {
    InGame() { ++own; }
    InGame(const InGame&) = delete;
    ~InGame() { --own; }

#if defined(__GLIBC__)
    // In a shared library, the default TLS model calls a function at each access. That takes a
    // fifth of the time of a call into the game.
    __attribute__((tls_model("initial-exec")))
#endif
    static inline thread_local int depth = 0;
    int& own = depth;
};

/// Returns the functions that the game's typed calls use.
const gd::detail::Interface& game_interface();
/// Calls a method for the game. If `first` is not null, it is passed as a name before the
/// arguments.
Outcome call_for_game(const Target& target, const char* method, const char* first,
                      const mcb_value* arguments, std::uint32_t count);

// Godot calls a `Binding` in one of these two ways.
void variant_call(void* data, GDExtensionClassInstancePtr instance,
                  const GDExtensionConstVariantPtr* arguments, GDExtensionInt given,
                  GDExtensionVariantPtr result, GDExtensionCallError* error);
void pointer_call(void* data, GDExtensionClassInstancePtr instance,
                  const GDExtensionConstTypePtr* arguments, GDExtensionTypePtr result);

/// Points the bindings of virtual functions at the game's overrides.
void update_overrides(RegisteredClass& owner);
/// Sets the callbacks through which Godot calls the functions in `hook`.
void add_hooks(GDExtensionClassCreationInfo5& info, const RegisteredClass& type);
// These two return whether the game has handled the request.
bool set_by_hook(GDExtensionClassInstancePtr instance, GDExtensionConstStringNamePtr property,
                 GDExtensionConstVariantPtr value);
bool validate_by_hook(GDExtensionClassInstancePtr instance, GDExtensionPropertyInfo& property);

GDExtensionClassCreationInfo5 creation_info(RegisteredClass& type);
/// Enables, for existing nodes, the `frame_virtuals` that a reload has added.
void update_instances();

/// Brings ClassDB up to date with the game, as far as the current initialisation level allows.
void register_classes();
/// Registers `<Module>Loader`, through which scripts reload the game.
void register_loader_class();
void unregister_classes(GDExtensionInitializationLevel level);
void report_missing_bases();

void update_members(RegisteredClass& owner);
/// Points the bindings of members that were renamed or moved to a parent at their replacements.
void inherit_members(RegisteredClass& owner);
void register_method(RegisteredClass& owner, const Class& scope, const loader::Method& method,
                     Binding& binding);

std::string parameter_name(const loader::Parameter& parameter, std::size_t index);
std::string short_name(const std::string& reflected);
std::string godot_name(const Class& type);
std::string native_base(const Class& type);
/// Returns whether only the editor has this Godot class. It goes by the name, so it also works in a
/// build without the editor.
bool is_editor_class(const std::string& native);
bool inherits(const std::string& native, const char* ancestor);
PropertyInfo describe(const loader::Type& type, const Class& scope);
PropertyInfo describe(const loader::Property& property, const Class& scope);
/// Returns the class that the objects in a property must have. That is empty if the property has no
/// objects, or the game checks them itself.
std::string required_class(const loader::Property& property);
std::string help_page(const RegisteredClass& registered);

} // namespace mirrorc::godot
