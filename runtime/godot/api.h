// Godot's C interface, and owning wrappers for its values. The extension calls Godot's methods by
// name, so it needs no list of them.
#pragma once

#include "extension.h"

#include <mirrorc/gd/interface.h>
#include <mirrorc/loader.h>

#include <array>
#include <utility>

namespace mirrorc::godot {

// clang-format off
#define MIRRORC_GODOT_API(F)                                                                       \
    F(CallableCustomCreate2, callable_custom_create2)                                              \
    F(ClassdbConstructObject2, classdb_construct_object2)                                          \
    F(ClassdbGetClassTag, classdb_get_class_tag)                                                   \
    F(ClassdbGetMethodBind, classdb_get_method_bind)                                               \
    F(ClassdbRegisterExtensionClass5, classdb_register_extension_class5)                           \
    F(ClassdbRegisterExtensionClassIntegerConstant,                                                \
      classdb_register_extension_class_integer_constant)                                           \
    F(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method)                \
    F(ClassdbRegisterExtensionClassProperty, classdb_register_extension_class_property)            \
    F(ClassdbRegisterExtensionClassPropertyGroup,                                                  \
      classdb_register_extension_class_property_group)                                             \
    F(ClassdbRegisterExtensionClassPropertySubgroup,                                               \
      classdb_register_extension_class_property_subgroup)                                          \
    F(ClassdbRegisterExtensionClassSignal, classdb_register_extension_class_signal)                \
    F(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class)                         \
    F(EditorAddPlugin, editor_add_plugin)                                                          \
    F(EditorRemovePlugin, editor_remove_plugin)                                                    \
    F(GetVariantFromTypeConstructor, get_variant_from_type_constructor)                            \
    F(GetVariantGetInternalPtrFunc, variant_get_ptr_internal_getter)                               \
    F(GetVariantToTypeConstructor, get_variant_to_type_constructor)                                \
    F(GlobalGetSingleton, global_get_singleton)                                                    \
    F(ObjectDestroy, object_destroy)                                                               \
    F(ObjectGetInstanceBinding, object_get_instance_binding)                                       \
    F(ObjectGetInstanceFromId, object_get_instance_from_id)                                        \
    F(ObjectGetInstanceId, object_get_instance_id)                                                 \
    F(ObjectMethodBindCall, object_method_bind_call)                                               \
    F(ObjectMethodBindPtrcall, object_method_bind_ptrcall)                                         \
    F(ObjectSetInstance, object_set_instance)                                                      \
    F(PrintError, print_error)                                                                     \
    F(PrintWarning, print_warning)                                                                 \
    F(RefSetObject, ref_set_object)                                                                \
    F(RegisterMainLoopCallbacks, register_main_loop_callbacks)                                     \
    F(StringNameNewWithUtf8Chars, string_name_new_with_utf8_chars)                                 \
    F(StringNameNewWithUtf8CharsAndLen, string_name_new_with_utf8_chars_and_len)                   \
    F(StringNewWithUtf8CharsAndLen2, string_new_with_utf8_chars_and_len2)                          \
    F(StringToUtf8Chars, string_to_utf8_chars)                                                     \
    F(VariantCall, variant_call)                                                                   \
    F(VariantCanConvertStrict, variant_can_convert_strict)                                         \
    F(VariantConstruct, variant_construct)                                                         \
    F(VariantDestroy, variant_destroy)                                                             \
    F(VariantGet, variant_get)                                                                     \
    F(VariantGetObjectInstanceId, variant_get_object_instance_id)                                  \
    F(VariantGetPtrDestructor, variant_get_ptr_destructor)                                         \
    F(VariantGetPtrUtilityFunction, variant_get_ptr_utility_function)                              \
    F(VariantGetType, variant_get_type)                                                            \
    F(VariantGetTypeName, variant_get_type_name)                                                   \
    F(VariantIterGet, variant_iter_get)                                                            \
    F(VariantIterInit, variant_iter_init)                                                          \
    F(VariantIterNext, variant_iter_next)                                                          \
    F(VariantNewCopy, variant_new_copy)                                                            \
    F(VariantSet, variant_set)                                                                     \
    F(VariantStringify, variant_stringify)
// clang-format on

using VariantType = GDExtensionVariantType;

template <class T>
using ByType = std::array<T, GDEXTENSION_VARIANT_TYPE_VARIANT_MAX>;

struct Api {
    /// Looks up all the functions, and returns false if Godot lacks one.
    bool load(GDExtensionInterfaceGetProcAddress lookup);

#define MIRRORC_GODOT_MEMBER(Type, name) GDExtensionInterface##Type name;
    MIRRORC_GODOT_API(MIRRORC_GODOT_MEMBER)
#undef MIRRORC_GODOT_MEMBER

    /// Looks up the functions that only the editor has.
    GDExtensionInterfaceGetProcAddress find;
    GDExtensionClassLibraryPtr library;
    ByType<GDExtensionVariantFromTypeConstructorFunc> wrap;
    ByType<GDExtensionTypeFromVariantConstructorFunc> unwrap;
    ByType<GDExtensionVariantGetInternalPtrFunc> inside;
    ByType<GDExtensionPtrDestructor> destroy;
    /// These return the address of an element of a packed array.
    ByType<void*(*)(const void* array, GDExtensionInt index)> element, const_element;
};

inline Api api;

/// Converts to whichever of the interface's opaque pointers is wanted.
struct Raw {
    template <class T>
    operator T*() const {
        return static_cast<T*>(const_cast<void*>(address));
    }

    const void* address;
};

inline Raw raw(const void* address) {
    return {address};
}

/// A `StringName`. Two names with the same text have the same pointer.
struct Name {
    const void* data;
};

/// Returns the `StringName` for a text. It is valid until `forget_names`.
const Name* name(const std::string& text);
void forget_names();

/// A `String`.
class Text {
public:
    explicit Text(std::string_view text = "");
    Text(const Text&) = delete;
    ~Text() { api.destroy[GDEXTENSION_VARIANT_TYPE_STRING](raw(this)); }

    /// Overwrites the `String` at `target`.
    static void assign(void* target, std::string_view text);
    static mcb_value read(const void* source, bridge::Arena& arena);

private:
    void* data_;
};

/// A `Variant`. It has the size of a single-precision build, which the `.gdextension` file
/// requires.
class Variant {
public:
    /// A `Variant` of all zeros is `null`, and a `Variant` can be moved by copying its bytes.
    Variant() = default;
    Variant(Variant&& other) noexcept : words_(std::exchange(other.words_, {})) {}
    Variant& operator=(Variant&& other) noexcept {
        std::swap(words_, other.words_);
        return *this;
    }
    ~Variant() { api.variant_destroy(raw(this)); }

    /// Copies the value of that type at `source`.
    Variant(VariantType type, const void* source) { api.wrap[type](raw(this), raw(source)); }
    /// An object that was freed becomes `null`.
    explicit Variant(const mcb_value& value);
    static Variant copy(const void* source);
    /// Calls one of the type's constructors. Returns `null` if none takes these arguments.
    static Variant make(VariantType type, std::initializer_list<const Variant*> arguments = {});
    /// Wraps an object. Returns `null` for a null pointer.
    static Variant object(const void* object);

    VariantType type() const { return api.variant_get_type(raw(this)); }

private:
    std::array<std::uint64_t, 3> words_ = {};
};

/// An object or a value whose methods are called by name.
class Target {
public:
    /// The object is not wrapped in a `Variant`, because destroying the first `Variant` of a new
    /// reference-counted object would free that object.
    explicit Target(GDExtensionObjectPtr object) : object_(object) {}
    explicit Target(const Variant& container) : container_(&container) {}

    /// Calls a method. If that fails, `error` receives the reason.
    Variant call(const std::string& method, const Variant* arguments, std::size_t count,
                 std::string& error) const;
    /// Calls a method for the extension itself, and logs a failure.
    loader::Any call(const std::string& method,
                     const std::vector<loader::Any>& arguments = {}) const;
    /// Returns the name of its class or its type, for messages.
    std::string type_name() const;

private:
    GDExtensionObjectPtr object_ = nullptr;
    const Variant* container_ = nullptr;
};

Target singleton(const char* wanted);
std::string class_of(GDExtensionObjectPtr object);
std::string type_name(VariantType type);
void log(mcb_level level, const std::string& message);

VariantType variant_type(std::uint32_t kind);

inline std::uint32_t kind_of(VariantType type) {
    return gd::detail::kind_of(static_cast<gd::VariantType>(type));
}

/// Returns the kind of a parameter or a result that Godot declares, where `NIL` means any variant.
inline std::uint32_t declared_kind(VariantType type) {
    return type == GDEXTENSION_VARIANT_TYPE_NIL ? MCB_ANY : kind_of(type);
}

/// Returns the size of a kind that has the same layout in Godot and in `mcb_value`, or else zero.
std::size_t plain_size(std::uint32_t kind);

/// Converts Godot's values to `mcb_value`s. Each function returns whether it succeeded.
class Reader {
public:
    bool read(const void* variant, mcb_value& to, int depth = 0);
    /// Reads an argument of a pointer call.
    bool read_typed(const void* source, std::uint32_t kind, mcb_value& to);

    std::string error;
    /// If this is set, names and packed arrays keep their types, and do not become texts and lists.
    bool keeps_native_types = false;

private:
    bool read_native(const void* variant, VariantType type, mcb_value& to);
    bool read_container(const void* variant, std::uint32_t kind, mcb_value& to, int depth);

    bridge::Arena arena_;
};

/// Converts a value whose kind is above `MCB_NATIVE`.
Variant native_variant(const mcb_value& value);
/// Stores the value in a new `RefCounted`, its holder, and returns the holder's id for the game.
std::uint64_t store_in_holder(Variant value);
void set_held(GDExtensionObjectPtr holder, Variant value);
/// Keeps a reference-counted result alive until the next frame. Otherwise it would be freed before
/// C++ could use it.
void keep_for_a_frame(Variant value);

/// Assigns the result of a pointer call. Returns false if it does not convert to that kind.
bool write_typed(const mcb_value& given, std::uint32_t kind, void* target);

inline void write_zero(std::uint32_t kind, void* target) {
    write_typed({kind, 0, {}}, kind, target);
}

using gd::detail::counted_bit;

inline bool is_ref_counted(std::uint64_t id) {
    return (id & counted_bit) != 0;
}

/// Converts between integers and floats as GDScript does, so a float loses its fraction. Any other
/// value is returned unchanged.
mcb_value converted(const mcb_value& value, std::uint32_t kind);

} // namespace mirrorc::godot
