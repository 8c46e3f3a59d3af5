// Implements the methods in `godot_classes.h`. They use Godot's pointer calls, which need no
// variants.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/gd/values.h>

namespace mirrorc::gd::detail {

/// This is set before any method is looked up.
extern MIRRORC_HIDDEN std::atomic<const Interface*> known_interface;
extern MIRRORC_HIDDEN const Cell no_cell;

inline const Interface& engine() {
    return *known_interface.load(std::memory_order_relaxed);
}

/// A handle that caches its object's `Cell`, so that a call need not look up the id.
class Instance : public bridge::Object {
public:
    Instance() = default;
    Instance(const Instance& other) : Object(other), cell_(other.cell()) {}
    Instance(Instance&& other) noexcept : Instance() { *this = std::move(other); }
    Instance& operator=(const Instance& other) { return *this = Instance(other); }
    Instance& operator=(Instance&& other) noexcept {
        cell_.store(other.cell(), std::memory_order_release);
        Object::operator=(std::move(other));
        return *this;
    }

    /// Returns the cached cell. It describes this object only if it has this object's id.
    const Cell* cell() const { return cell_.load(std::memory_order_acquire); }
    /// Asks Godot for the object's address, which is null once the object is freed.
    void* find_address() const;
    /// Stores the result of a call. `is_retained` says that Godot has already added a reference.
    void adopt(std::uint64_t object, bool is_retained) {
        const bool is_counted = (object & counted_bit) != 0;
        assume(object, is_retained || (is_counted && bridge::detail::retain(object)));
    }

private:
    mutable std::atomic<const Cell*> cell_{&no_cell};
};

/// One of Godot's methods, which is looked up at its first call.
struct Method {
    const char* owner;
    const char* name;
    std::uint32_t hash;
    std::atomic<const void*> bind{nullptr};
};

struct Target {
    /// Godot's method bind, or null if the call cannot be made.
    const void* bind;
    void* object;
};

/// These functions log the reason when they fail. `self` is null for a static method.
Target find_target(Method& method, const Instance* self);
bool find_argument(const Method& method, const Instance& object, void*& address);
bool write_slot(const Method& method, VariantType type, Ref value, void* slot);
void read_slot(const Method& method, VariantType type, const void* slot, Ref value);
/// Converts the `String` in a slot, and destroys it.
std::string take_string(void* slot);

template <class T>
inline constexpr VariantType type_of = VariantType::Nil;
template <class N, std::size_t Count, int Code>
inline constexpr VariantType type_of<Builtin<N, Count, Code>> = static_cast<VariantType>(Code);
template <class T>
inline constexpr VariantType type_of<std::vector<T>> = VariantType::Array;

#define MIRRORC_GD_TYPE(Name)                                                                      \
    template <>                                                                                    \
    inline constexpr VariantType type_of<Name> = VariantType::Name;
MIRRORC_GD_TYPE(StringName)
MIRRORC_GD_TYPE(NodePath)
MIRRORC_GD_TYPE(Callable)
MIRRORC_GD_TYPE(Signal)
MIRRORC_GD_TYPE(PackedByteArray)
MIRRORC_GD_TYPE(PackedInt32Array)
MIRRORC_GD_TYPE(PackedInt64Array)
MIRRORC_GD_TYPE(PackedFloat32Array)
MIRRORC_GD_TYPE(PackedFloat64Array)
MIRRORC_GD_TYPE(PackedStringArray)
MIRRORC_GD_TYPE(PackedVector2Array)
MIRRORC_GD_TYPE(PackedVector3Array)
MIRRORC_GD_TYPE(PackedColorArray)
MIRRORC_GD_TYPE(PackedVector4Array)
#undef MIRRORC_GD_TYPE

/// A `Dictionary` is a `Variant` in C++, so a signature has to say where Godot wants one.
struct AsDictionary {
    const Variant& value;
};
template <>
inline constexpr VariantType type_of<AsDictionary> = VariantType::Dictionary;

template <class T>
inline constexpr bool is_number = std::is_arithmetic_v<T> || std::is_enum_v<T>;
template <class T>
inline constexpr bool is_plain = facts(type_of<T>).size != 0 && !is_packed(type_of<T>);

template <class T>
using Wide =
    std::conditional_t<std::is_same_v<T, bool>, std::uint8_t,
                       std::conditional_t<std::is_floating_point_v<T>, double, std::int64_t>>;

/// Storage for a Godot value that owns memory. All zeros is a valid empty value.
struct Slot {
    explicit Slot(VariantType held) : type(held) {}
    Slot(const Slot&) = delete;
    ~Slot() { engine().destroy(type, words); }

    std::uint64_t words[3] = {};
    VariantType type;
};

/// An argument in Godot's format, for the duration of a call. `address` is null if the conversion
/// failed.
template <class T, class = void>
struct Argument {
    Argument(const Method& method, const T& value) {
        if constexpr (std::is_same_v<T, AsDictionary>)
            fill(method, value.value);
        else
            fill(method, bridge::detail::ref_to(value));
    }
    void fill(const Method& method, Ref value) {
        address = write_slot(method, slot.type, value, slot.words) ? slot.words : nullptr;
    }

    Slot slot{type_of<T>};
    const void* address;
};

template <class T>
struct Argument<T, std::enable_if_t<is_number<T>>> {
    Argument(const Method&, T value) : wide(static_cast<Wide<T>>(value)) {}

    Wide<T> wide;
    const void* address = &wide;
};

template <class T>
struct Argument<T, std::enable_if_t<is_plain<T>>> {
    Argument(const Method&, const T& value) : address(&value) {}

    const void* address;
};

template <>
struct Argument<std::string_view> {
    Argument(const Method&, std::string_view text) {
        engine().new_string(slot.words, text.data(), static_cast<std::int64_t>(text.size()));
    }

    Slot slot{VariantType::String};
    const void* address = slot.words;
};

template <>
struct Argument<StringName> {
    Argument(const Method&, const StringName& name) : interned(name.interned()) {}

    void* interned;
    const void* address = &interned;
};

template <class T>
struct Argument<T, std::enable_if_t<std::is_base_of_v<Instance, T>>> {
    Argument(const Method& method, const Instance& given) {
        const Cell* const cell = given.cell();
        if (cell->id.load(std::memory_order_acquire) == given.id())
            object = cell->object;
        else if (given.id() != 0 && !find_argument(method, given, object))
            address = nullptr;
    }

    void* object = nullptr;
    const void* address = &object;
};

template <class R>
using Result = std::conditional_t<std::is_same_v<R, AsDictionary>, Variant, R>;

template <class R, class... A>
MIRRORC_INLINE Result<R> call_with([[maybe_unused]] const Method& method, Target target,
                                   const A&... arguments) {
    if (((arguments.address == nullptr) || ...))
        return Result<R>();
    const std::array<const void*, sizeof...(A)> slots = {arguments.address...};
    const auto call = engine().pointer_call;
    if constexpr (std::is_void_v<R>) {
        call(target.bind, target.object, slots.data(), nullptr);
    } else if constexpr (is_number<R> || is_plain<R>) {
        std::conditional_t<is_number<R>, Wide<R>, R> result{};
        call(target.bind, target.object, slots.data(), &result);
        return static_cast<R>(result);
    } else if constexpr (std::is_base_of_v<Instance, R>) {
        void* object = nullptr;
        call(target.bind, target.object, slots.data(), static_cast<void*>(&object));
        R result;
        if (object)
            result.adopt(engine().id_of(object), R::Tag::is_counted);
        return result;
    } else if constexpr (std::is_same_v<R, std::string>) {
        std::uint64_t string = 0;
        call(target.bind, target.object, slots.data(), &string);
        return take_string(&string);
    } else {
        Slot slot(type_of<R>);
        call(target.bind, target.object, slots.data(), slot.words);
        Result<R> result;
        read_slot(method, slot.type, slot.words, bridge::detail::ref_to(result));
        return result;
    }
}

/// Calls a method. If the call cannot be made, this logs the reason and returns zero or an empty
/// value.
template <class R, class... A>
MIRRORC_INLINE Result<R> call(Method& method, const Instance* self, const A&... arguments) {
    Target target = {method.bind.load(std::memory_order_acquire), nullptr};
    bool is_known = target.bind != nullptr;
    if (self) {
        const Cell* const cell = self->cell();
        is_known = is_known && cell->id.load(std::memory_order_acquire) == self->id();
        target.object = cell->object;
    }
    if (!MIRRORC_LIKELY(is_known)) {
        target = find_target(method, self);
        if (!target.bind)
            return Result<R>();
    }
    return call_with<R>(method, target, Argument<A>(method, arguments)...);
}

} // namespace mirrorc::gd::detail

#include <mirrorc/detail/restore_macros.h>
