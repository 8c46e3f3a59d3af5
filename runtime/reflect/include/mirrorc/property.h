// A reflected data member.
#pragma once

#include <mirrorc/named.h>
#include <mirrorc/value.h>

namespace mirrorc {

namespace detail {
/// Receives the address of a property's value, which may be a temporary.
using Reader = Callback<void(const void* value)>;
} // namespace detail

/// Describes a reflected data member, and reads or writes it. Each `object` parameter takes an
/// object of the owner's class or of a derived one, or a pointer to such an object. `get`, `set`,
/// `read` and `edit` work on every property.
struct MIRRORC_API Property : Named {
    /// The facts about a property that `is` can test. Most come from the specifier of that name.
    enum Flag : std::uint32_t {
        /// It is never saved or loaded.
        NoSerialize = 1 << 0,
        /// It is saved for the editor, and can be left out of shipped data.
        EditorOnly = 1 << 1,
        /// Snapshots and deltas include it.
        Replicated = 1 << 2,
        /// A duplicate of its owner does not get its value.
        DuplicateTransient = 1 << 3,
        /// The inspector lets the user edit it.
        Editable = 1 << 4,
        /// Editors and scripts may not change it. This does not stop `set`.
        ReadOnly = 1 << 5,
        /// The inspector does not show it.
        Hidden = 1 << 6,
        /// It is declared `const`, and has no setter.
        Const = 1 << 7,
        /// Packing leaves it less aligned than its type.
        Unaligned = 1 << 8,
        /// It is a bit-field, is unaligned or static, or has a getter or a setter, so `ref` refuses
        /// it.
        Indirect = 1 << 9,
        /// It has a getter but no field, so its `offset` means nothing.
        Computed = 1 << 10,
        /// It is a static field or a constant. It ignores the `object`, so pass `{}`.
        Static = 1 << 11,
    };

    /// Returns true if the property has this flag.
    bool is(Flag flag) const { return (flags & flag) != 0; }

    /// Returns a copy of the value, converted as by `Ref::set`.
    template <class T>
    Result<T> get(Ref object) const;
    /// Returns a copy of the value, for a caller that does not know its type.
    Result<Value> get(Ref object) const;

    /// Assigns the property, through its setter if it has one. It converts the value as `Ref::set`
    /// does. It does not call `FUNCTION(PropertyChanged)`, so call `notify_changed` afterwards if
    /// you need that.
    template <class T>
    Result<> set(Ref object, T&& value) const;

    /// Returns a reference to the member itself. It refuses an `Indirect` property: a bit-field, an
    /// unaligned or static member, or one with a getter or setter.
    Result<Ref> ref(Ref object) const;
    /// Passes the value of any property to `visit`, without a copy where that is possible.
    Result<> read(Ref object, Callback<Result<>(Ref value)> visit) const;
    /// Passes the member to `change`. For an `Indirect` property it passes a copy, and writes that
    /// back if `change` succeeds.
    Result<> edit(Ref object, Callback<Result<>(Ref value)> change) const;

    /// The class that declares it.
    const Type* owner;
    /// The type of its value.
    const Shape* shape;
    /// Its distance in bytes from the start of its owner. For a bit-field, that is the byte with
    /// its first bit.
    std::uint32_t offset;
    /// The bits of its flags. Use `is` to test one.
    std::uint32_t flags = 0;
    void (*read_)(void* object, detail::Reader reader) = nullptr;
    /// This may move from the value.
    void (*write_)(void* object, void* value) = nullptr;
    /// The width of a bit-field, or zero.
    std::uint32_t bits = 0;

private:
    /// Returns true if `object` is of exactly the owner's class, and the property has none of the
    /// flags in `obstacles`. The member is then simply at its offset.
    bool is_direct(const Ref& object, std::uint32_t obstacles) const;
    void* address_in(const Ref& object) const;
    template <class T>
    Result<T> convert(Ref object) const;
    Result<Value> copy(Ref object) const;
    Result<> assign(Ref object, Ref value) const;
};

} // namespace mirrorc
