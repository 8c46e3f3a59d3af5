// Compares the type that the compiler gives a member with the one that mirrorc parsed.
//
// The parsed type is written as a pattern, such as `parsed::Vector<std::int32_t>`. A pattern says
// only what the outputs rely on. So any vector of any signed 32-bit integer matches that one,
// whichever standard library it is from. Each pair of type and pattern is compared once in a source
// file, however many members have it.
#pragma once

#include <mirrorc/form/deduce.h>
#include <mirrorc/form/parts.h>

MIRRORC_QUIET_BEGIN

namespace mirrorc::detail {

template <class T>
inline constexpr bool is_number_or_enum =
    std::is_arithmetic_v<T> || std::is_enum_v<T> || is_valid<NumberIn, T>;

/// Two numbers are alike if they have one width and sign, as `long` and `long long` may. Any other
/// type is only like itself.
template <class Actual, class Parsed>
constexpr bool is_alike() {
    if constexpr (!is_number_or_enum<Actual> || !std::is_arithmetic_v<Parsed>) {
        return std::is_same_v<Actual, Parsed>;
    } else if constexpr (std::is_same_v<Actual, wchar_t>) {
        // The parse cannot ask libclang whether `wchar_t` has a sign.
        return std::is_integral_v<Parsed> && sizeof(Actual) == sizeof(Parsed);
    } else {
        return scalar_kind<Actual>() == scalar_kind<Parsed>();
    }
}

/// It is true if the type `Actual`, which has no outer `const`, fits the pattern `Parsed`.
template <class Actual, class Parsed, class = void>
inline constexpr bool matches = is_alike<Actual, Parsed>();

/// This also compares the outer `const`, which matters for a member or the target of a pointer.
template <class Actual, class Parsed>
inline constexpr bool matches_with_const =
    std::is_const_v<Actual> == std::is_const_v<Parsed> &&
    matches<std::remove_cv_t<Actual>, std::remove_cv_t<Parsed>>;

} // namespace mirrorc::detail

namespace mirrorc {
template <class... Args>
class Event;
} // namespace mirrorc

// These are the patterns. A number, an enum or a class is its own pattern.
namespace mirrorc::parsed {

struct String;
struct StringView;
template <class Element>
struct Vector;
template <class Element, std::size_t Length>
struct Array;
template <class Key>
struct Set;
template <class Key, class Element>
struct Map;
template <class Element>
struct Optional;
template <class First, class Second>
struct Pair;
template <class... Elements>
struct Tuple;
template <class... Alternatives>
struct Variant;
/// Matches a `std::monostate`.
struct NoValue;
template <class Value>
struct Atomic;
template <class Key, class Element>
struct MultiMap;
template <class Element>
struct MultiSet;
template <class Element>
struct ListView;
template <class Signature>
struct Function;
template <class Signature>
struct Event;
template <Ownership Owns, class Target>
struct Pointer;

/// Matches a class by the `stable_id` of its unqualified name, since this source may have no
/// declaration of it.
template <std::uint64_t Id>
struct ClassNamed;

/// Matches any type. It is used for a type that no script sees, so no output relies on which one it
/// is.
struct Unbound;

} // namespace mirrorc::parsed

// A specialisation that uses an operation is discarded if the type lacks it. That leaves the
// primary template, which reports a mismatch.
namespace mirrorc::detail {

template <class T>
inline constexpr bool matches<T, parsed::Unbound> = true;

template <class T>
constexpr std::string_view unqualified_name() {
    const std::string_view name = name_in(signature_with<T>());
    return name.substr(name.find_last_of(": <") + 1);
}

template <class T, std::uint64_t Id>
inline constexpr bool matches<T, parsed::ClassNamed<Id>> = fnv1a(unqualified_name<T>()) == Id;

template <class T>
using StandardView = decltype(std::declval<T&>().remove_prefix(0));

template <class Unit>
inline constexpr bool is_code_unit =
    sizeof(Unit) == 1 || std::is_same_v<Unit, wchar_t> || std::is_same_v<Unit, char16_t> ||
    std::is_same_v<Unit, char32_t>;

template <class T>
using OtherData = std::enable_if_t<!is_code_unit<Pointee<Outcome<way::Unit, T>>>>;

/// A string that lacks its adaptor passes here, since the tables have a better message for it.
template <class T>
inline constexpr bool is_text_class = std::is_class_v<T> && !is_valid<OtherData, T>;

template <class T>
inline constexpr bool matches<T, parsed::String> = is_text_class<T> && !is_valid<StandardView, T>;

template <class T>
inline constexpr bool matches<T, parsed::StringView> = is_text_class<T>;
template <class Unit>
inline constexpr bool matches<const Unit*, parsed::StringView> = is_code_unit<Unit>;

template <class C, class Element>
inline constexpr bool
    matches<C, parsed::Vector<Element>, std::void_t<Outcome<way::Size, C>, ElementOf<C>>> =
        matches<ElementOf<C>, Element>;

/// The length of an array. It is `Otherwise` for a project's own class whose type does not show a
/// length.
template <class C, std::size_t Otherwise>
inline constexpr std::size_t length_of = Otherwise;
template <class T, std::size_t Length, std::size_t Otherwise>
inline constexpr std::size_t length_of<T[Length], Otherwise> = Length;
template <template <class, auto> class C, class T, auto Length, std::size_t Otherwise>
inline constexpr std::size_t length_of<C<T, Length>, Otherwise> = static_cast<std::size_t>(Length);
template <template <auto, class> class C, auto Length, class T, std::size_t Otherwise>
inline constexpr std::size_t length_of<C<Length, T>, Otherwise> = static_cast<std::size_t>(Length);

template <template <std::size_t> class C, std::size_t Length, std::size_t Otherwise>
inline constexpr std::size_t length_of<C<Length>, Otherwise> =
    packs_bits<C<Length>> ? Length : Otherwise;

/// Detects `std::vector` and the like, which can be resized and so never match an array.
template <class C>
using StandardVector = decltype(std::declval<C&>().shrink_to_fit());

template <class C, class Element, std::size_t Length>
inline constexpr bool matches<C, parsed::Array<Element, Length>, std::void_t<ElementOf<C>>> =
    !std::is_pointer_v<C> && !is_valid<StandardVector, C> && length_of<C, Length> == Length &&
    matches<ElementOf<C>, Element>;

/// Detects a multiset or a multimap by its `insert`, which always succeeds and so returns only an
/// iterator.
template <class C>
using WithEqualKeys = std::enable_if_t<
    std::is_same_v<decltype(std::declval<C&>().insert(std::declval<typename C::node_type>())),
                   typename C::iterator>>;

template <class C, class Key>
inline constexpr bool matches<C, parsed::Set<Key>, std::void_t<KeyOf<C>>> =
    !is_valid<WithEqualKeys, C> && matches<KeyOf<C>, Key>;

template <class C, class Key, class Element>
inline constexpr bool matches<C, parsed::Map<Key, Element>, std::void_t<KeyOf<C>, ValueOf<C>>> =
    !is_valid<WithEqualKeys, C> && matches<KeyOf<C>, Key> && matches<ValueOf<C>, Element>;

template <class C, class Element>
inline constexpr bool matches<C, parsed::MultiSet<Element>, WithEqualKeys<C>> =
    matches<typename C::value_type, Element>;

template <class C, class Key, class Element>
inline constexpr bool
    matches<C, parsed::MultiMap<Key, Element>, std::void_t<WithEqualKeys<C>, ValueOf<C>>> =
        matches<KeyOf<C>, Key> && matches<ValueOf<C>, Element>;

template <class C, class Element>
inline constexpr bool matches<C, parsed::ListView<Element>, std::void_t<decltype(C::extent)>> =
    matches<typename C::value_type, Element>;

template <class A, class Value>
inline constexpr bool
    matches<A, parsed::Atomic<Value>, std::void_t<decltype(A::is_always_lock_free)>> =
        matches<decltype(std::declval<A&>().load()), Value>;

template <class T>
inline constexpr bool matches<T, parsed::NoValue> = unqualified_name<T>() == "monostate";

template <class V>
using HeldIndex = decltype(std::declval<V&>().valueless_by_exception());

template <template <class...> class C, class... Actual, class... Parsed>
constexpr bool parts_match(C<Actual...>*, parsed::Tuple<Parsed...>*) {
    if constexpr (sizeof...(Actual) == sizeof...(Parsed))
        return (matches<std::remove_cv_t<Actual>, Parsed> && ...);
    return false;
}

template <template <class...> class C, class... Actual, class... Parsed>
inline constexpr bool matches<C<Actual...>, parsed::Tuple<Parsed...>,
                              std::void_t<decltype(std::tuple_size<C<Actual...>>::value)>> =
    detail::parts_match(static_cast<C<Actual...>*>(nullptr),
                        static_cast<parsed::Tuple<Parsed...>*>(nullptr));

template <class V, class... Parsed>
inline constexpr bool matches<V, parsed::Variant<Parsed...>, std::void_t<HeldIndex<V>>> =
    detail::parts_match(static_cast<V*>(nullptr), static_cast<parsed::Tuple<Parsed...>*>(nullptr));

template <class C, class Element>
inline constexpr bool matches<C, parsed::Optional<Element>, std::void_t<ContentsOf<C>>> =
    matches<ContentsOf<C>, Element>;

template <class C, class First, class Second>
inline constexpr bool
    matches<C, parsed::Pair<First, Second>, std::void_t<FirstOf<C>, SecondOf<C>>> =
        matches<FirstOf<C>, First> && matches<SecondOf<C>, Second>;

/// The parse leaves out the outer `const` of a result, which means nothing to a caller.
template <class Actual, class Parsed>
inline constexpr bool is_alike_signature = false;

template <class Result, class... Parameters, class ParsedResult, class... ParsedParameters>
constexpr bool are_alike_signatures(Result (*)(Parameters...),
                                    ParsedResult (*)(ParsedParameters...)) {
    if constexpr (sizeof...(Parameters) == sizeof...(ParsedParameters))
        return is_alike<std::remove_const_t<Result>, ParsedResult>() &&
               (is_alike<Parameters, ParsedParameters>() && ...);
    return false;
}

template <class Result, class... Parameters, class Parsed>
inline constexpr bool is_alike_signature<Result(Parameters...), Parsed> = are_alike_signatures(
    static_cast<Result (*)(Parameters...)>(nullptr), static_cast<Parsed*>(nullptr));

/// The signature of a `std::function` or the like. For a class of another form, it is `Otherwise`.
template <class F, class Otherwise>
struct SignatureOf {
    using Type = Otherwise;
};

template <template <class...> class F, class Result, class... Parameters, class... Rest,
          class Otherwise>
struct SignatureOf<F<Result(Parameters...), Rest...>, Otherwise> {
    using Type = Result(Parameters...);
};

template <template <class, auto, auto...> class F, class Result, class... Parameters, auto Size,
          auto... Rest, class Otherwise>
struct SignatureOf<F<Result(Parameters...), Size, Rest...>, Otherwise> {
    using Type = Result(Parameters...);
};

template <class F, class Signature>
inline constexpr bool matches<F, parsed::Function<Signature>> =
    std::is_class_v<F> && is_alike_signature<typename SignatureOf<F, Signature>::Type, Signature>;

template <class... Args, class Signature>
inline constexpr bool matches<Event<Args...>, parsed::Event<Signature>> =
    is_alike_signature<void(Args...), Signature>;

/// It is true if `P` is a template whose first argument is the type that it points to. Any other
/// handle may point to a base of the class that the project declares for it, or to nothing that C++
/// can see.
template <class P>
inline constexpr bool points_to_its_argument = false;
template <template <class...> class P, class T, class... Rest>
inline constexpr bool points_to_its_argument<P<T, Rest...>> =
    !std::is_void_v<T> && std::is_same_v<T, typename TargetOf<P<T, Rest...>>::Type>;

template <class P, Ownership Owns, class Target>
constexpr bool matches_pointer() {
    if constexpr (std::is_pointer_v<P>) {
        return Owns == Ownership::Borrowed && matches_with_const<std::remove_pointer_t<P>, Target>;
    } else if constexpr (points_to_its_argument<P>) {
        // A project may declare any smart pointer to be one that only borrows.
        constexpr bool tells_ownership = is_valid<SmartPointer, P> && Owns != Ownership::Borrowed;
        return (!tells_ownership || ownership_of<P>() == Owns) &&
               matches_with_const<typename TargetOf<P>::Type, Target>;
    } else {
        return std::is_class_v<P> || std::is_union_v<P>;
    }
}

template <class P, Ownership Owns, class Target>
inline constexpr bool matches<P, parsed::Pointer<Owns, Target>> =
    matches_pointer<P, Owns, Target>();

} // namespace mirrorc::detail

MIRRORC_QUIET_END
