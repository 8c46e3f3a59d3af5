// The forms of `std::tuple` and `std::variant`. Their `get` is found by argument-dependent lookup,
// so only a module that uses them includes their headers.
#pragma once

#include <mirrorc/form/container.h>

MIRRORC_QUIET_BEGIN

namespace mirrorc::form {

/// The form of a `std::monostate`.
struct NoValue {
    template <class T>
    static constexpr std::uint32_t traits() {
        return detail::plain_traits;
    }
};

} // namespace mirrorc::form

namespace mirrorc::detail {

template <std::size_t Index, class C>
auto& part_of(C& whole) {
    using std::get;
    return get<Index>(whole);
}

template <class C, std::size_t Index>
using PartOf = Bare<decltype(detail::part_of<Index>(std::declval<C&>()))>;

template <class Form, class T>
constexpr const Shape* part_shape() {
    if constexpr (std::is_same_v<Form, form::NoValue>)
        return nullptr;
    else
        return shape_in<Form, T>();
}

template <class C, class Indices, class... Forms>
struct PartOperations;

template <class C, std::size_t... Index, class... Forms>
struct MIRRORC_HIDDEN PartOperations<C, std::index_sequence<Index...>, Forms...> {
    static constexpr std::uint32_t traits() {
        constexpr std::uint32_t all = (Forms::template traits<PartOf<C, Index>>() & ...);
        return traits_of<C, (all & Shape::CopyConstructible) != 0,
                         (all & Shape::MoveConstructible) != 0>();
    }

    static const void* at(void* c, std::size_t index) {
        const void* found = nullptr;
        static_cast<void>(
            ((index == Index && (found = detail::address_of(detail::part_of<Index>(as<C>(c))))) ||
             ...));
        return found;
    }

    static std::size_t held_index(void* c) { return as<C>(c).index(); }

    static const void* held_at(void* c, std::size_t index) {
        return index == held_index(c) ? at(c, index) : nullptr;
    }

    template <std::size_t Chosen, class Form>
    static bool emplace_one([[maybe_unused]] C& variant, void* value) {
        using T = PartOf<C, Chosen>;
        if constexpr (part_can<Form, T>(Shape::MoveConstructible)) {
            if (value)
                return variant.template emplace<Chosen>(static_cast<T&&>(as<T>(value))), true;
        }
        if constexpr (part_can<Form, T>(Shape::DefaultConstructible)) {
            if (!value)
                return variant.template emplace<Chosen>(), true;
        }
        return false;
    }

    static bool emplace(void* c, std::size_t index, void* value) {
        return ((index == Index && emplace_one<Index, Forms>(as<C>(c), value)) || ...);
    }
};

/// The shapes are separate from `PartOperations`, because a struct that is still incomplete may ask
/// that for its traits.
template <class C, class Indices, class... Forms>
struct PartShapes;

template <class C, std::size_t... Index, class... Forms>
struct MIRRORC_HIDDEN PartShapes<C, std::index_sequence<Index...>, Forms...> {
    static constexpr const Shape* all[] = {part_shape<Forms, PartOf<C, Index>>()...};
};

} // namespace mirrorc::detail

namespace mirrorc::form {

template <Kind Own, class... Forms>
struct Parts {
    using Indices = std::index_sequence_for<Forms...>;

    template <class C>
    static constexpr std::uint32_t traits() {
        return detail::PartOperations<C, Indices, Forms...>::traits();
    }

    template <class C>
    static constexpr detail::PartsShape describe() {
        using namespace detail;
        using Operations = PartOperations<C, Indices, Forms...>;
        PartsShape shape{{managed<C, traits<C>()>(Own)}, PartShapes<C, Indices, Forms...>::all};
        shape.count = &fixed_count<sizeof...(Forms)>;
        if constexpr (Own == Kind::Tuple) {
            shape.traits_ |= Shape::FixedParts;
            shape.at = &Operations::at;
        } else {
            shape.at = &Operations::held_at;
            shape.index = &Operations::held_index;
            shape.emplace = &Operations::emplace;
        }
        return shape;
    }
};

template <class... Forms>
using Tuple = Parts<Kind::Tuple, Forms...>;
template <class... Forms>
using Variant = Parts<Kind::Variant, Forms...>;

} // namespace mirrorc::form

MIRRORC_QUIET_END
