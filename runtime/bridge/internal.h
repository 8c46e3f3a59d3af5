// Declarations that the source files of the game library's runtime share. No variable here is
// `thread_local`, since one with a destructor would keep the library from unloading.
#pragma once

#include <mirrorc/archive.h>
#include <mirrorc/bridge/rows.h>
#include <mirrorc/gd.h>

#include <map>
#include <mutex>
#include <set>
#include <unordered_map>

namespace mirrorc::bridge::detail {

using rows::Packing;

/// The objects that the host has created, by id and by address.
class LiveObjects {
public:
    void add(std::uint64_t id, Ref object);
    void remove(const void* object);
    /// Returns the object as its most derived class, or an empty `Ref`.
    Ref find(std::uint64_t id);
    std::uint64_t id_at(const void* address);
    /// Returns the id if `object` is one of these objects or a base of one, and zero otherwise.
    std::uint64_t id_of(Ref object);

private:
    std::mutex mutex_;
    std::unordered_map<std::uint64_t, Ref> by_id_;
    /// The end and the id of the object at each address.
    std::map<std::uintptr_t, std::pair<std::uintptr_t, std::uint64_t>> by_address_;
};

struct Library {
    const mcb_host* host = nullptr;
    const char* hidden_by = "";
    /// The key is `Shape::cpp_id`.
    std::unordered_map<std::uint64_t, const rows::Binding*> bindings;
    std::vector<std::pair<Lifecycle::Hook, Lifecycle::Hook>> hooks;
    std::size_t (*crash_note)(char*, std::size_t) = nullptr;
    std::set<std::string> warnings;
    LiveObjects live;
};

Library& library();

/// Returns the packing of a vector or a colour. For any other shape, its kind is `MCB_NIL`.
Packing packing_of(const Shape& shape);
/// Returns whether this is a class whose objects the host creates.
bool is_hosted(const Shape& shape);
/// Whether the host sees this enumerator, or this property of a struct.
bool is_shown(const Named& member);
/// Returns the name of a shape for error messages.
std::string name_of(const Shape& shape);

/// Emits a signal of the host's object. `arguments` are the addresses of those in `signature`.
void emit(const Object& source, std::string_view signal, const Signature& signature,
          const void* const* arguments);
/// Subscribes to each event of a new object, so that the event emits its signal.
void relay_events(const rows::Binding& binding, Ref object, std::uint64_t id);

/// Logs a warning only once, since many objects may cause the same one in a reload.
void warn_once(const std::string& message);
/// Returns the reason why the object cannot be saved safely, or an empty string.
std::string check_pointers(Ref object);

/// Saves the members of an object that are not properties. Returns null if it has none.
Node save_unmarked(const rows::Binding& binding, void* self);

/// Restores the unmarked members in the new object, and logs those that it cannot restore.
/// Construct it before the properties are loaded, so that it can tell which members `PostLoad` has
/// set.
class UnmarkedLoad {
public:
    UnmarkedLoad(const rows::Binding& binding, void* self);

    void finish(const Node& saved);

private:
    const rows::Binding& binding_;
    void* self_;
    /// The value that the constructor gave each member.
    std::map<std::string_view, Node> fresh_;
};

/// Logs an error, unless it is empty.
void report(const char* doing, const Name& name, const std::string& error);

/// Describes how one of the types in <mirrorc/gd.h> converts to and from an `mcb_value`.
struct GodotForm {
    std::uint32_t kind;
    /// This is set for a typed handle.
    const char* class_name = nullptr;
    /// This is set for a vector or a colour.
    Packing packing = {};
    // These two are set for the other types.
    mcb_value (*put)(const void* own, Arena& arena) = nullptr;
    void (*get)(const mcb_value& from, void* own) = nullptr;
    /// This is set for a packed array.
    Ref (*as_vector)(void* own) = nullptr;
};

/// Returns the conversion for one of Godot's types, and null for any other type.
const GodotForm* godot_form(const Shape& shape);
/// Converts a name to a text, and a packed array to a list.
mcb_value in_common_form(const mcb_value& value, Arena& arena);
/// Returns the id of the object that stores a `Callable` or a `Signal`, or else zero.
std::uint64_t holder_in(const mcb_value& value);
// These two convert a variant, a callable or a typed handle to text and back, for a reload.
std::optional<std::string> name_godot_value(Ref value);
bool bind_godot_value(Ref value, std::string_view name);
/// Clears the cached methods, so that each typed call asks the host again whether it may be made.
void forget_godot_methods();

/// Converts between C++ values and `mcb_value`s. Each function returns whether it succeeded.
class Codec {
public:
    bool encode(Ref from, mcb_value& to, Packing packing = {});
    /// `to` must be a default value, or a copy of the value that is being changed.
    bool decode(const mcb_value& from, Ref to, Packing packing = {});
    /// Returns the C++ object that a value refers to, or an empty `Ref` after an error.
    Ref object(const mcb_value& from, const Shape& wanted);

    bool fail(std::string reason) { return error = std::move(reason), false; }
    /// Prefixes the error with the place where it occurred.
    bool within(const std::string& place) { return fail(place + ": " + error); }

    std::string error;

private:
    bool check(Result<> done) { return done || fail(std::string(to_string(done.error()))); }
    bool mismatch(const mcb_value& from, const std::string& wanted);

    bool encode_godot(const GodotForm& form, Ref from, mcb_value& to);
    bool decode_godot(const GodotForm& form, const mcb_value& from, Ref to);

    bool encode_object(Ref object, mcb_value& to);
    bool encode_struct(Ref from, mcb_value& to);
    bool encode_container(Ref from, mcb_value& to);

    bool decode_number(const mcb_value& from, Ref to);
    bool decode_packed(const mcb_value& from, Ref to, Packing packing);
    bool decode_pointer(const mcb_value& from, Ref to);
    bool decode_struct(const mcb_value& from, Ref to);
    bool decode_list(const mcb_value& from, Ref to);
    bool decode_keyed(const mcb_value& from, Ref to);

    Arena arena_;
    /// The codec is encoding the value of a property that has no field.
    bool in_getter_ = false;
};

/// The `data` of a property's or a method's functions.
struct Member {
    /// The class of `self`.
    const Type* type;
    const Property* property = nullptr;
    const Function* function = nullptr;
    Packing packing = {};
    /// Some class that has the property has a `FUNCTION(PropertyChanged)`.
    bool notifies = false;
};

void call_method(const void* data, void* self, const mcb_value* arguments, std::uint32_t count,
                 const mcb_reply* reply);
void get_property(const void* data, void* self, const mcb_value*, std::uint32_t,
                  const mcb_reply* reply);
void set_property(const void* data, void* self, const mcb_value* arguments, std::uint32_t count,
                  const mcb_reply* reply);

// The `data` of these is a `rows::Binding`.
void* create(const void* data, std::uint64_t id, const mcb_reply* reply);
void destroy(const void* data, void* self);
void save_state(const void* data, void* self, const mcb_value*, std::uint32_t,
                const mcb_reply* reply);
void load_state(const void* data, void* self, const mcb_value* arguments, std::uint32_t count,
                const mcb_reply* reply);

inline const Type& type_in(const void* binding) {
    return *static_cast<const rows::Binding*>(binding)->type();
}

inline void fail(const mcb_reply* reply, const std::string& message) {
    reply->fail(reply->context, message.c_str());
}

} // namespace mirrorc::bridge::detail
