// A reflected method or constructor.
#pragma once

#include <mirrorc/named.h>
#include <mirrorc/value.h>

namespace mirrorc {

class HookPoint;

/// Describes a reflected method or constructor, and calls it. Default arguments, returned
/// references and exceptions work as in a direct call.
///
/// Arguments convert as in `Ref::set`, except for one that the function takes by non-const
/// reference. An argument that the function moves from is copied first, unless it is an rvalue.
struct MIRRORC_API Function : Named, Signature {
    /// The facts about a function that `is` can test.
    enum Flag : std::uint32_t {
        /// It needs no object.
        Static = 1 << 0,
        /// It can be called on a constant object.
        Const = 1 << 1,
        /// A call goes to the override in the object's real class.
        Virtual = 1 << 2,
        /// It is pure virtual.
        Pure = 1 << 3,
        /// It is declared `noexcept`.
        Noexcept = 1 << 4,
        /// It is called after its object has been loaded.
        PostLoad = 1 << 5,
        /// It is called after a property of its object has been edited.
        PropertyChanged = 1 << 6,
        /// Its owner has another function of this name.
        Overloaded = 1 << 7,
        /// It returns nothing, or a number or an enum by value.
        PlainResult = 1 << 8,
    };

    /// Returns true if the function has this flag.
    bool is(Flag flag) const { return (flags & flag) != 0; }

    /// Calls the function. A static one ignores `object`, so pass `{}`. The result of a `void` one
    /// is empty.
    ///
    /// A function may return a reference, view or pointer into a temporary that the call created.
    /// The runtime keeps such a result from dangling:
    ///
    /// - If it may point into a converted argument, the `Value` keeps that argument alive.
    /// - If it may point into a temporary default argument, you get a copy, which for a `std::span`
    ///   is a `std::vector`. If it cannot be copied, you get `Error::Unsupported`.
    ///
    /// The runtime judges the second case from the types alone, so pass every argument if the
    /// result's address matters. It looks for views only in properties and known containers.
    template <class... A>
    Result<Value> invoke(Ref object, A&&... arguments) const;
    /// Calls the function, and converts its result to `R`. It does not make the call if no result
    /// could convert. It returns `Error::Unsupported` if the `R` would point into a temporary of
    /// the call, as described under `invoke`.
    template <class R, class... A>
    Result<R> call(Ref object, A&&... arguments) const;
    /// Does what `invoke` does, for arguments that are known only at run time.
    Result<Value> apply(Ref object, Span<Ref> arguments) const;

    /// The class that declares it.
    const Type* owner;
    /// The bits of its flags. Use `is` to test one.
    std::uint32_t flags = 0;
    /// The point where its hooks are attached. It is null unless the function is `Hookable`.
    HookPoint* hook = nullptr;

private:
    bool may_return(const Shape& wanted) const;
    template <class R>
    Result<R> apply_as(Ref object, Span<Ref> arguments) const;

    // These three return true if the thunk can be called with no conversion.
    bool suits(const Ref& object, std::size_t count) const;
    bool takes_as_is(std::size_t index, const Ref& argument) const;
    template <class... A>
    bool fits(const Ref& object, A&&... arguments) const;
};

namespace detail {

/// Stores the arguments of a call for a `Span`. The last element keeps the array from being empty.
template <std::size_t N>
struct Arguments {
    Ref refs[N + 1];

    operator Span<Ref>() const { return {refs, N}; }
};

template <class... A>
Arguments<sizeof...(A)> arguments_of(A&&... arguments) {
    return {{Ref(std::forward<A>(arguments))..., Ref()}};
}

} // namespace detail
} // namespace mirrorc
