// Compares the signature that the compiler gives a function with the one that mirrorc parsed.
#pragma once

#include <mirrorc/confirm/types.h>

MIRRORC_QUIET_BEGIN

namespace mirrorc::detail {

/// The parts of a function type such as `int(float) const noexcept`.
template <class F>
struct FunctionParts {
    static constexpr bool is_known = false;
};

/// A pointer to a function of type `F` in the class `Owner`. An `Owner` of `void` means a free
/// function.
template <class Owner, class F>
struct PointerTo {
    using Type = F Owner::*;
};

template <class F>
struct PointerTo<void, F> {
    using Type = F*;
};

// The parse does not record a calling convention, so the usual ones of Windows are tried in turn.
#if defined(_MSC_VER) && (defined(_M_IX86) || defined(_M_X64)) && !defined(_M_ARM64EC)
#define MIRRORC_VECTORCALL __vectorcall
#else
#define MIRRORC_VECTORCALL
#endif
#if defined(_WIN32) && (defined(_M_IX86) || defined(__i386__))
#define MIRRORC_STDCALL __stdcall
#else
#define MIRRORC_STDCALL
#endif

#define MIRRORC_FUNCTION_PARTS(qualifiers, exceptions, throws)                                     \
    template <class Result, class... Parameters>                                                   \
    struct FunctionParts<Result(Parameters...) qualifiers exceptions> {                            \
        static constexpr bool is_known = true;                                                     \
        static constexpr bool may_throw = throws;                                                  \
        using Plain = Result(Parameters...);                                                       \
        using Qualifiers = void() qualifiers;                                                      \
        using WithConstResult = const Result(Parameters...) qualifiers exceptions;                 \
        using WithVectorcall = Result MIRRORC_VECTORCALL(Parameters...) qualifiers exceptions;     \
        using WithStdcall = Result MIRRORC_STDCALL(Parameters...) qualifiers exceptions;           \
    };

MIRRORC_FUNCTION_PARTS(, , true)
MIRRORC_FUNCTION_PARTS(, noexcept, false)
MIRRORC_FUNCTION_PARTS(const, , true)
MIRRORC_FUNCTION_PARTS(const, noexcept, false)
MIRRORC_FUNCTION_PARTS(&, , true)
MIRRORC_FUNCTION_PARTS(&, noexcept, false)
MIRRORC_FUNCTION_PARTS(const&, , true)
MIRRORC_FUNCTION_PARTS(const&, noexcept, false)

#undef MIRRORC_FUNCTION_PARTS
#undef MIRRORC_STDCALL
#undef MIRRORC_VECTORCALL

/// It is true if a function that has no overloads has the signature that was parsed.
template <class Pointer, class Parsed, bool IsMember>
struct IsAlikeFunction : std::false_type {};

template <class Actual, class Parsed>
constexpr bool are_alike_functions() {
    using Own = FunctionParts<Actual>;
    using Expected = FunctionParts<Parsed>;
    if constexpr (Own::is_known) {
        return is_alike_signature<typename Own::Plain, typename Expected::Plain> &&
               std::is_same_v<typename Own::Qualifiers, typename Expected::Qualifiers> &&
               (Expected::may_throw || !Own::may_throw);
    } else {
        // It is `volatile` or has a calling convention of its own, and C++ cannot take it apart.
        return std::is_function_v<Actual>;
    }
}

template <class Actual, class Parsed>
struct IsAlikeFunction<Actual*, Parsed, false>
    : std::bool_constant<are_alike_functions<Actual, Parsed>()> {};

template <class Actual, class Owner, class Parsed>
struct IsAlikeFunction<Actual Owner::*, Parsed, true>
    : std::bool_constant<are_alike_functions<Actual, Parsed>()> {};

/// This converts from an overload whose type differs from `Parsed` only in what the parse does not
/// record. The constructors have different template parameters, because their parameter types may
/// be the same.
template <class Owner, class Parsed>
struct UnrecordedVariant {
    template <class F>
    using Pointer = typename PointerTo<Owner, F>::Type;
    using Parts = FunctionParts<Parsed>;

    template <class = void>
    UnrecordedVariant(Pointer<typename Parts::WithConstResult>);
#if defined(_WIN32)
    template <class = void, class = void>
    UnrecordedVariant(Pointer<typename Parts::WithVectorcall>);
    template <class = void, class = void, class = void>
    UnrecordedVariant(Pointer<typename Parts::WithStdcall>);
#endif
};

/// The result type of a call with `&Owner::Name` says whether `Name` has the signature `Parsed`. If
/// the name is overloaded and no overload has that signature, the call does not compile. The
/// compiler's error then shows only the function's name, so that name hints at the cause.
template <class Owner, class Parsed>
struct HasSignature {
    static std::true_type unchanged_by_macros(typename PointerTo<Owner, Parsed>::Type exact);

    /// This accepts an overload from a virtual base, whose pointer does not convert to the type
    /// above.
    template <class Base>
    static std::bool_constant<!std::is_void_v<Owner>> unchanged_by_macros(Parsed Base::* inherited);

    template <class Pointer>
    static IsAlikeFunction<Pointer, Parsed, !std::is_void_v<Owner>>
    unchanged_by_macros(Pointer only_one);

    static std::true_type unchanged_by_macros(UnrecordedVariant<Owner, Parsed> variant);
};

/// A constructor has no address. So this class inherits those of `T` and adds a rival, which wins
/// the overload resolution unless one of them takes the arguments without any conversion.
///
/// The destructor is declared because an implicit one would need the `operator delete` of `T`.
template <class T, bool IsRivalUsable>
struct WithRivalConstructor : T {
    using T::T;
    template <class... Arguments>
    WithRivalConstructor(Arguments&&...);
    ~WithRivalConstructor() noexcept;
};

template <class T>
struct WithRivalConstructor<T, false> : T {
    using T::T;
    template <class... Arguments>
    WithRivalConstructor(Arguments&&...) = delete;
    ~WithRivalConstructor() noexcept;
};

/// No trait shows a final destructor or a flexible array, so mirrorc omits the check for those.
template <class T>
inline constexpr bool can_be_derived_from =
    std::is_class_v<T> && !std::is_final_v<T> && is_valid<Destruction, T>;

template <class T, class Parsed>
inline constexpr bool has_constructor = false;

/// It also returns true if the check is impossible, as for a class that is final or abstract.
template <class T, class... Parameters>
constexpr bool takes_without_conversion() {
    // A copy or move constructor is not inherited.
    constexpr bool takes_itself = (std::is_same_v<Bare<Parameters>, T> && ...);
    if constexpr (takes_itself || !can_be_derived_from<T>)
        return true;
    else if constexpr (__is_constructible(WithRivalConstructor<T, false>, Parameters...))
        return true;
    else
        return !__is_constructible(WithRivalConstructor<T, true>, Parameters...);
}

template <class T, class... Parameters>
inline constexpr bool has_constructor<T, void(Parameters...)> =
    takes_without_conversion<T, Parameters...>();

} // namespace mirrorc::detail

MIRRORC_QUIET_END
