// The interface between a game library and the Godot extension, in addition to `mcb_game`.
//
// A value of one of Godot's own types has the kind `MCB_NATIVE` plus the number of that type. Its
// bytes are:
//
//   Rect2, Transform3D, RID and the like    the value as Godot lays it out
//   StringName, NodePath                    the text
//   Callable, Signal                        the id of a RefCounted that holds the value, or zero
//   PackedStringArray                       each text, with a zero after it
//   another packed array                    its elements
#pragma once

#include <mirrorc/bridge/table.h>

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace mirrorc::gd {

/// The type of the value in a `Variant`. The numbers are those of Godot's `Variant.Type`.
// clang-format off
enum class VariantType : std::uint8_t {
    Nil, Bool, Int, Float, String, Vector2, Vector2i, Rect2, Rect2i, Vector3, Vector3i, Transform2D,
    Vector4, Vector4i, Plane, Quaternion, AABB, Basis, Transform3D, Projection, Color, StringName,
    NodePath, RID, Object, Callable, Signal, Dictionary, Array, PackedByteArray, PackedInt32Array,
    PackedInt64Array, PackedFloat32Array, PackedFloat64Array, PackedStringArray, PackedVector2Array,
    PackedVector3Array, PackedColorArray, PackedVector4Array
};
// clang-format on

namespace detail {

struct TypeFacts {
    const char* name;
    /// Its `mcb_kind`, or `MCB_NATIVE` if it has none of its own.
    std::uint32_t kind = MCB_NATIVE;
    /// The size of a value that is copied as bytes, or of each such element of a packed array.
    std::uint8_t size = 0;
};

/// The index is a `VariantType`.
inline constexpr TypeFacts type_facts[] = {{"Variant", MCB_NIL},
                                           {"bool", MCB_BOOL, 1},
                                           {"int", MCB_INT, 8},
                                           {"float", MCB_REAL, 8},
                                           {"String", MCB_TEXT},
                                           {"Vector2", MCB_VECTOR2, 8},
                                           {"Vector2i", MCB_VECTOR2I, 8},
                                           {"Rect2", MCB_NATIVE, 16},
                                           {"Rect2i", MCB_NATIVE, 16},
                                           {"Vector3", MCB_VECTOR3, 12},
                                           {"Vector3i", MCB_VECTOR3I, 12},
                                           {"Transform2D", MCB_NATIVE, 24},
                                           {"Vector4", MCB_VECTOR4, 16},
                                           {"Vector4i", MCB_VECTOR4I, 16},
                                           {"Plane", MCB_NATIVE, 16},
                                           {"Quaternion", MCB_NATIVE, 16},
                                           {"AABB", MCB_NATIVE, 24},
                                           {"Basis", MCB_NATIVE, 36},
                                           {"Transform3D", MCB_NATIVE, 48},
                                           {"Projection", MCB_NATIVE, 64},
                                           {"Color", MCB_COLOR, 16},
                                           {"StringName"},
                                           {"NodePath"},
                                           {"RID", MCB_NATIVE, 8},
                                           {"Object", MCB_OBJECT},
                                           {"Callable"},
                                           {"Signal"},
                                           {"Dictionary", MCB_MAP},
                                           {"Array", MCB_LIST},
                                           {"PackedByteArray", MCB_NATIVE, 1},
                                           {"PackedInt32Array", MCB_NATIVE, 4},
                                           {"PackedInt64Array", MCB_NATIVE, 8},
                                           {"PackedFloat32Array", MCB_NATIVE, 4},
                                           {"PackedFloat64Array", MCB_NATIVE, 8},
                                           {"PackedStringArray"},
                                           {"PackedVector2Array", MCB_NATIVE, 8},
                                           {"PackedVector3Array", MCB_NATIVE, 12},
                                           {"PackedColorArray", MCB_NATIVE, 16},
                                           {"PackedVector4Array", MCB_NATIVE, 16}};
inline constexpr std::uint32_t type_count = sizeof type_facts / sizeof *type_facts;

constexpr const TypeFacts& facts(VariantType type) {
    return type_facts[static_cast<std::size_t>(type)];
}

constexpr bool is_packed(VariantType type) {
    return type > VariantType::Array;
}

/// Returns the kind of the `mcb_value` in which a value of this type is passed.
constexpr std::uint32_t kind_of(VariantType type) {
    const std::uint32_t kind = facts(type).kind;
    return kind == MCB_NATIVE ? kind + static_cast<std::uint32_t>(type) : kind;
}

/// Does the reverse. Returns `Nil` for a kind that Godot does not have.
constexpr VariantType type_of_kind(std::uint32_t kind) {
    using T = VariantType;
    constexpr T own[] = {T::Nil,      T::Bool,    T::Int,     T::Float,    T::String,
                         T::Vector2,  T::Vector3, T::Vector4, T::Vector2i, T::Vector3i,
                         T::Vector4i, T::Color,   T::Object,  T::Array,    T::Dictionary};
    if (kind <= MCB_MAP)
        return own[kind];
    const auto type = static_cast<T>(kind - MCB_NATIVE);
    return kind - MCB_NATIVE < type_count && kind_of(type) == kind ? type : T::Nil;
}

/// Godot sets this bit in the id of a `RefCounted`.
inline constexpr std::uint64_t counted_bit = std::uint64_t{1} << 63;

/// Stores an object's address for as long as `id` is that object's. A cell is reused, but never
/// freed.
struct Cell {
    static constexpr std::uint64_t vacant = ~std::uint64_t{0};

    std::atomic<std::uint64_t> id{vacant};
    void* object = nullptr;
};

/// The game calls this method on the object zero. The reply is the address of the `Interface`.
inline constexpr const char* interface_method = "mirrorc_godot_interface_1";
/// Connecting to this signal of a holder stores the listener in the holder, as a `Callable`.
inline constexpr const char* callable_signal = "a Callable";

/// A `slot` is one of Godot's values as a pointer call passes it, and the type `Nil` stands for a
/// `Variant` there.
struct Interface {
    void (*pointer_call)(const void* bind, void* object, const void* const* slots, void* result);
    std::uint64_t (*id_of)(const void* object);
    /// Each of the next two returns null if it finds nothing.
    const void* (*find_method)(const char* owner, const char* name, std::uint32_t hash);
    const Cell* (*find_object)(std::uint64_t id);
    bool (*is_class)(std::uint64_t id, const char* name);
    /// Creates an object. A `RefCounted` is freed again unless the reply retains it.
    void (*instantiate)(const char* name, const mcb_reply* reply);

    std::int64_t (*new_string)(void* slot, const char* text, std::int64_t size);
    void (*new_name)(void* slot, const char* text, std::int64_t size);
    /// Copies as much text as fits, and returns the size of the whole text.
    std::int64_t (*read_string)(const void* slot, char* text, std::int64_t room);
    /// Assigns to a slot, which may be all zeros. Returns whether the value converts.
    bool (*write)(VariantType type, const mcb_value* value, void* slot);
    void (*read)(VariantType type, const void* slot, const mcb_reply* reply);
    void (*destroy)(VariantType type, void* slot);

    /// Returns a holder of the `Callable` or `Signal` with this name. It lives until the next
    /// frame.
    std::uint64_t (*new_holder)(VariantType type, std::uint64_t object, const char* name);
    /// Calls a method of any value.
    void (*call_value)(const mcb_value* target, const char* method, const mcb_value* arguments,
                       std::uint32_t count, const mcb_reply* reply);
};

} // namespace detail
} // namespace mirrorc::gd
