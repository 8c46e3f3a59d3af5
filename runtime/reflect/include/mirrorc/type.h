// A reflected struct, class or enum.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/function.h>
#include <mirrorc/property.h>

#include <string>
#include <vector>

namespace mirrorc {

class Tracked;
struct Module;

/// A reflected base class of a type.
struct Base {
    /// Returns the base's type. It is null for a type of a reference-only module that is not
    /// registered.
    const Type* type() const { return resolve_ ? resolve_() : made_; }

    detail::Resolver resolve_;
    /// Converts the address of the derived object to that of this base.
    void* (*upcast)(void* derived);
    /// Whether the class is inherited virtually.
    bool is_virtual;
    /// The base, if it was created at run time and so has no `resolve_`.
    const Type* made_ = nullptr;
};

/// One named value of a reflected enum.
struct Enumerator : Named {
    /// The enumerator's number. A `uint64_t` above `INT64_MAX` reads as a negative number.
    std::int64_t value;
};

/// Describes a reflected struct, class or enum. It is constant data, which you can use before
/// `main` and without registration. Two libraries may each have a `Type` for one template instance,
/// so compare types with `==` and not by address.
struct MIRRORC_API Type : Shape, Named {
    /// The facts about a type that `is` can test.
    enum Flag : std::uint32_t {
        /// It is declared with `class`.
        Class = 1 << 0,
        /// The class has virtual functions.
        Polymorphic = 1 << 1,
        /// It is abstract in C++, or is marked `Abstract`.
        Abstract = 1 << 2,
        /// The enum's values are flags that can be combined.
        BitMask = 1 << 3,
        /// It is marked as a component of an entity system.
        Component = 1 << 4,
        /// It is marked as a system of an entity system.
        System = 1 << 5,
        /// It is marked as an event.
        Event = 1 << 6,
        /// A script has declared it.
        Scripted = 1 << 14,
        /// It has data that is neither a property nor marked as left out, so a save would lose it.
        HidesData = 1 << 15,
    };

    /// Returns true if the type has this flag.
    bool is(Flag flag) const { return (flags & flag) != 0; }
    /// Returns true if both describe the same C++ type.
    bool operator==(const Type& other) const { return cpp_id == other.cpp_id; }
    /// Returns true if they describe different C++ types.
    bool operator!=(const Type& other) const { return cpp_id != other.cpp_id; }

    /// Returns true if the type is `other` or derives from it.
    bool is_a(const Type& other) const;
    /// Returns true if the type is `T` or derives from it.
    template <class T>
    bool is_a() const {
        return derives_from(mirrorc::cpp_id<T>);
    }
    /// Returns every registered type that derives from it, directly or not, sorted by name.
    std::vector<const Type*> derived() const;
    /// Returns the type's module, or null while that is not registered.
    const Module* module() const;

    /// Returns the property of this name, which may be inherited, or null.
    const Property* find_property(std::string_view wanted) const {
        const Property* own = properties.find(wanted);
        return own || bases.empty() ? own : inherited_property(wanted);
    }
    /// Does what `find_property` does, but also accepts a `FormerName`.
    const Property* find_saved_property(std::string_view wanted) const;
    /// Returns all its properties, with the inherited ones first.
    std::vector<const Property*> all_properties() const;

    /// Returns the static field or the constant of this name, which may be inherited, or null.
    const Property* find_static(std::string_view wanted) const;

    /// Returns the first overload of this name, which may be inherited, or null.
    const Function* find_function(std::string_view wanted) const {
        const Function* own = functions.find(wanted);
        return own || bases.empty() ? own : inherited_function(wanted);
    }
    /// Returns the overload that suits these arguments best. It prefers an exact match, then a
    /// promotion or the nearest base class, then other conversions, and last a conversion that
    /// would lose part of a number. A tie is `Error::Ambiguous`. If none of the class's own
    /// overloads fits, it tries those of the base classes, as after `using Base::F`.
    Result<const Function*> resolve(std::string_view function, Ref object,
                                    Span<Ref> arguments) const;
    /// Picks an overload as `resolve` does, and calls it.
    template <class... A>
    Result<Value> invoke(std::string_view function, Ref object, A&&... arguments) const {
        return apply(function, object, detail::arguments_of(std::forward<A>(arguments)...));
    }
    /// Does what `invoke` does, for arguments that are known only at run time.
    Result<Value> apply(std::string_view function, Ref object, Span<Ref> arguments) const;

    /// Makes a new object with the default constructor, or with one that is marked `FUNCTION()`.
    template <class... A>
    Result<Value> create(A&&... arguments) const {
        return create_from(detail::arguments_of(std::forward<A>(arguments)...));
    }
    /// Does what `create` does, for arguments that are known only at run time.
    Result<Value> create_from(Span<Ref> arguments) const;
    /// Returns a constant default object, which is made on first use. It lives as long as the type
    /// is registered.
    Result<Ref> default_instance() const;

    /// Returns the first enumerator with this value, or null.
    const Enumerator* find_enumerator(std::int64_t value) const;
    /// Returns the name of a value, or names such as `Read|Write` for a `BitMask`. A value or bits
    /// that match no enumerator are written as a number.
    std::string enum_to_text(std::int64_t value) const;
    /// Reads what `enum_to_text` writes, and former names too.
    Result<std::int64_t> enum_from_text(std::string_view text) const;

    /// The 64-bit FNV-1a hash of its name, as `stable_id` computes it. It is safe to save.
    std::uint64_t id;
    /// The bits of its flags. Use `is` to test one.
    std::uint32_t flags = 0;
    /// The enumerators of an enum. It is empty for a class.
    Table<Enumerator> enumerators = {};
    /// Its own properties. `all_properties` adds the inherited ones.
    Table<Property> properties = {};
    /// Its own methods and static functions, without the inherited ones.
    Table<Function> functions = {};
    /// The constructors that are marked `FUNCTION()`.
    Span<Function> constructors = {};
    /// Its nearest reflected public bases.
    Span<Base> bases = {};
    detail::Real (*real_)(const void* object) = nullptr;
    /// Finds its `Tracked` base. It is null if there is none, or if one of `bases` has it.
    const Tracked* (*tracked_)(const void* object) = nullptr;
    /// Calls `show` with the address of each raw pointer in the containers among its unmarked
    /// members. It returns false if there may be others that it cannot find.
    bool (*unmarked_pointers_)(const void* object, Callback<void(const void*)> show) = nullptr;
    /// Calls `show` with each object that only its unmarked members own, and the `cpp_id` of its
    /// class.
    void (*unmarked_objects_)(const void* object,
                              Callback<void(const void*, std::uint64_t)> show) = nullptr;
    /// Its own static fields and constants. They are not among its `properties`.
    Span<Property> statics = {};

private:
    bool derives_from(std::uint64_t other) const;
    const Property* inherited_property(std::string_view wanted) const;
    const Function* inherited_function(std::string_view wanted) const;
};

namespace detail {

template <class T>
using RealClassCall = decltype(std::declval<const T&>().MirrorcRealClass());

/// Finds the most derived reflected class of an object. The type is null for an unregistered
/// template instance whose bases are all templates too.
template <class T>
MIRRORC_HIDDEN Real call_real(const void* object) {
    const Real whole = static_cast<const T*>(object)->MirrorcReal();
    if constexpr (is_valid<RealClassCall, T>) {
        if (!MIRRORC_LIKELY(whole.type))
            return static_cast<const T*>(object)->MirrorcRealClass();
    }
    return whole;
}

} // namespace detail

/// Returns the `Type` of a reflected struct, class, enum, alias or template instance. For a class
/// with `GENERATED_BODY()`, `T::StaticStruct()` and `T::StaticClass()` return a pointer to the same
/// `Type`, which is never null.
///
/// The program does not link if `T` is not reflected, or if this source sees another layout of `T`
/// than its module does, as a macro can cause.
template <class T>
const Type& type_of() {
    return *detail::linked_type<std::remove_cv_t<T>>();
}

/// Returns the most derived reflected type of an object.
///
/// It cannot detect a derived class that has no `GENERATED_BODY()`, and returns the nearest base
/// class that has one. It detects an instance of a class template only while that is registered,
/// and otherwise returns the nearest base that is not a template.
template <class T>
const Type& real_type_of(const T& object) {
    return *Ref(detail::address_of(object), type_of<T>()).real().type();
}

/// Casts up, down or across like `dynamic_cast`, but needs no RTTI. It returns null if the object
/// is not a `To`.
template <class To, class From>
auto cast(From* object) {
    using Target = std::conditional_t<std::is_const_v<From>, const To, To>;
    if constexpr (std::is_convertible_v<From*, Target*>)
        return static_cast<Target*>(object);
    else
        return Ref(object, type_of<From>()).template as<Target>();
}

/// Returns true if `cast<To>` would succeed for the object.
template <class To, class From>
bool is_a(const From* object) {
    return mirrorc::cast<To>(object) != nullptr;
}

/// Returns the text of an enum whose type is known only at run time.
MIRRORC_API Result<std::string> enum_text(Ref value);
/// Sets an enum that is known only at run time, from text such as `Idle` or `Read|Write`.
MIRRORC_API Result<> set_enum_text(Ref value, std::string_view text);

/// Returns the enumerator's name, or names such as `Read|Write` for a `BitMask`. It returns a
/// number if no enumerator matches.
template <class E>
std::string enum_to_text(E value) {
    return type_of<E>().enum_to_text(static_cast<std::int64_t>(value));
}

/// Reads what `enum_to_text` writes. It accepts former names too.
template <class E>
Result<E> enum_from_text(std::string_view text) {
    const Result<std::int64_t> value = type_of<E>().enum_from_text(text);
    return value ? Result<E>(static_cast<E>(*value)) : Result<E>(value.error());
}

/// Calls the `FUNCTION(PostLoad)`s of the object's real type, those of bases first.
MIRRORC_API Result<> post_load(Ref object);
/// Calls the `FUNCTION(PropertyChanged)`s of the object's real type, those of bases first.
MIRRORC_API Result<> notify_changed(Ref object, std::string_view property);

} // namespace mirrorc

#include <mirrorc/fast_paths.h>

#include <mirrorc/detail/restore_macros.h>
