// The forms of containers.
#pragma once

#include <mirrorc/form/value.h>

#include <vector>

MIRRORC_QUIET_BEGIN

namespace mirrorc::detail {

template <class T>
using Bare = std::remove_cv_t<std::remove_reference_t<T>>;

template <class T>
using Pointee = std::remove_cv_t<std::remove_pointer_t<T>>;

template <class Form, class T>
constexpr bool part_can(std::uint32_t trait) {
    return (Form::template traits<std::remove_cv_t<T>>() & trait) != 0;
}

template <class C>
using Iterator = decltype(std::declval<C&>().begin());

/// It is true for `std::vector<bool>` and `std::bitset`, whose elements are proxies.
template <class C>
inline constexpr bool packs_bits = !std::is_reference_v<Outcome<way::At, C, std::size_t>>;

template <class C>
using ElementOf = std::conditional_t<packs_bits<C>, bool, Bare<Outcome<way::At, C, std::size_t>>>;

template <class C>
using KeyOf = Pointee<Outcome<way::KeyOf, C>>;
template <class C>
using ValueOf = Pointee<Outcome<way::ValueOf, C>>;

template <class C>
using ContentsOf = Pointee<Outcome<way::Contents, C>>;

template <class C>
using FirstOf = Bare<Outcome<way::First, C>>;
template <class C>
using SecondOf = Bare<Outcome<way::Second, C>>;

template <class C>
using DataOf = std::enable_if_t<std::is_same_v<decltype(std::declval<C&>().data()), ElementOf<C>*>>;

template <class C>
using HashTable = decltype(std::declval<C&>().bucket_count(), std::declval<C&>().reserve(1));

/// The operations of every container. Each form takes the addresses of those that suit it.
template <class C>
struct ContainerOperations {
    static std::size_t count(void* c) { return use<way::Size>(as<C>(c)); }

    static const void* at(void* c, std::size_t index) {
        return detail::address_of(use<way::At>(as<C>(c), index));
    }

    static bool get_bit(void* c, std::size_t index) { return use<way::At>(as<C>(c), index); }

    static void set_bit(void* c, std::size_t index, bool value) {
        use<way::At>(as<C>(c), index) = value;
    }

    static void resize(void* c, std::size_t size) { use<way::Resize>(as<C>(c), size); }

    static void shrink(void* c, std::size_t size) {
        while (count(c) > size)
            use<way::Pop>(as<C>(c));
    }

    static void clear(void* c, std::size_t size) {
        if (size == 0)
            use<way::Clear>(as<C>(c));
    }

    template <class Element>
    static void push(void* c, void*, void* value) {
        use<way::Push>(as<C>(c), as<Element>(value));
    }

    static Result<> each_element(void* c, EntryCallback visit) {
        for (auto& element : as<C>(c)) {
            if (const Result<> visited = visit(nullptr, detail::address_of(element)); !visited)
                return visited;
        }
        return {};
    }

    static const void* contents(void* c, std::size_t) { return use<way::Contents>(as<C>(c)); }

    static std::size_t count_contents(void* c) { return contents(c, 0) ? 1 : 0; }

    static void resize_contents(void* c, std::size_t size) {
        clear(c, size);
        if (size == 1 && !contents(c, 0))
            use<way::Emplace>(as<C>(c));
    }

    static const void* half(void* c, std::size_t index) {
        if (index == 0)
            return detail::address_of(use<way::First>(as<C>(c)));
        return detail::address_of(use<way::Second>(as<C>(c)));
    }
};

/// The operations of sets and maps. A set has `void` for its `Element`.
template <class C, class Key, class Element>
struct KeyedOperations {
    static constexpr bool is_set = std::is_void_v<Element>;

    /// The visitor that `each` passes to a container. An adaptor's `each` may copy it, and may go
    /// on calling it after an error.
    struct Step {
        template <class... Value>
        void operator()(const Key& key, const Value&... value) const {
            const void* const parts[] = {detail::address_of(key), detail::address_of(value)...};
            if (result)
                result = visit(parts[0], parts[sizeof...(value)]);
        }

        EntryCallback visit;
        Result<>& result;
    };

    static Result<> each(void* c, EntryCallback visit) {
        Result<> result;
        Step step{visit, result};
        use<std::conditional_t<is_set, way::EachKey, way::EachEntry>>(as<C>(c), step);
        return result;
    }

    static const void* find(void* c, const void* key) {
        using Way = std::conditional_t<is_set, way::FindKey, way::FindValue>;
        return use<Way>(as<C>(c), as<const Key>(key));
    }

    static void insert(void* c, void* key, [[maybe_unused]] void* value) {
        if constexpr (is_set)
            use<way::InsertKey>(as<C>(c), as<Key>(key));
        else
            use<way::InsertEntry>(as<C>(c), as<Key>(key), as<Element>(value));
    }

    static void erase(void* c, const void* key) { use<way::Erase>(as<C>(c), as<const Key>(key)); }

    static void clear_or_reserve(void* c, std::size_t size) {
        if (size == 0)
            use<way::Clear>(as<C>(c));
        else
            as<C>(c).reserve(size);
    }

    template <bool Insertable>
    static constexpr void fill(ContainerShape& shape) {
        shape.count = &ContainerOperations<C>::count;
        if constexpr (is_valid<HashTable, C>)
            shape.resize = &clear_or_reserve;
        else
            shape.resize = &ContainerOperations<C>::clear;
        shape.each = &each;
        shape.find = &find;
        shape.erase = &erase;
        if constexpr (Insertable)
            shape.insert = &insert;
    }
};

template <std::size_t N>
std::size_t fixed_count(void*) {
    return N;
}

struct BitForm {
    template <class C>
    static constexpr BitShape describe() {
        // A bit has a `cpp_id` of its own, so that nothing mistakes its address for that of a
        // `bool`.
        return {{cpp_id<BitForm>, Kind::Boolean, Kind::Boolean, Shape::PackedBit},
                &ContainerOperations<C>::get_bit,
                &ContainerOperations<C>::set_bit};
    }
};

} // namespace mirrorc::detail

namespace mirrorc::form {

template <class ElementForm>
struct Vector {
    template <class C>
    static constexpr std::uint32_t traits() {
        using namespace detail;
        static_assert(works<way::Size, C> && works<way::At, C, std::size_t>,
                      "this vector needs a mirrorc::Adaptor with size(), at() and resize()");
        return traits_of<C, part_can<ElementForm, ElementOf<C>>(Shape::CopyConstructible), true>();
    }

    template <class C>
    static constexpr detail::ContainerShape describe() {
        using namespace detail;
        using Element = ElementOf<C>;
        using Operations = ContainerOperations<C>;
        ContainerShape shape{managed<C, traits<C>()>(Kind::Vector),
                             shape_in<ElementForm, Element>()};
        shape.traits_ |= when(is_valid<DataOf, C>, Shape::Contiguous);
        shape.traits_ |=
            when(!packs_bits<C> && std::is_same_v<C, std::vector<Element>>, Shape::StdVector);
        shape.count = &Operations::count;
        static_assert(!packs_bits<C> || std::is_base_of_v<ElementForm, Number<Kind::Boolean>>,
                      "this vector needs a mirrorc::Adaptor whose at() returns a reference");
        if constexpr (packs_bits<C>)
            shape.bit = &Described<BitForm, C>::shape;
        else
            shape.at = &Operations::at;
        if constexpr (!works<way::Index, C, std::size_t>)
            shape.each = &Operations::each_element;

        // A vector that grows copies its elements unless moving them cannot throw.
        constexpr bool relocates =
            part_can<ElementForm, Element>(Shape::CopyConstructible | Shape::NothrowMovable) ||
            (part_can<ElementForm, Element>(Shape::MoveConstructible) &&
             !std::is_copy_constructible_v<Element>);
        if constexpr (relocates && part_can<ElementForm, Element>(Shape::DefaultConstructible) &&
                      works<way::Resize, C, std::size_t>) {
            shape.resize = &Operations::resize;
            // A class with its own copy constructor may have an implicit assignment that does not
            // work. So it is appended as in C++, and not assigned to a new element.
            constexpr bool moves_plainly =
                part_can<ElementForm, Element>(Shape::NothrowMovable | Shape::TriviallyCopyable);
            if constexpr (!moves_plainly && works<way::Push, C, Element&>)
                shape.insert = &Operations::template push<Element>;
        } else {
            if constexpr (works<way::Pop, C>)
                shape.resize = &Operations::shrink;
            if constexpr (relocates && works<way::Push, C, Element&>)
                shape.insert = &Operations::template push<Element>;
        }
        return shape;
    }
};

template <class ElementForm, std::size_t N>
struct Array {
    template <class C>
    static constexpr std::uint32_t traits() {
        using namespace detail;
        static_assert(works<way::At, C, std::size_t>,
                      "this array needs a mirrorc::Adaptor with at()");
        static_assert(!packs_bits<C> || std::is_base_of_v<ElementForm, Number<Kind::Boolean>>,
                      "this array needs a mirrorc::Adaptor whose at() returns a reference");
        return traits_of<Whole<C>, part_can<ElementForm, ElementOf<C>>(Shape::CopyConstructible),
                         part_can<ElementForm, ElementOf<C>>(Shape::MoveConstructible)>();
    }

    template <class C>
    static constexpr detail::ContainerShape describe() {
        using namespace detail;
        ContainerShape shape{managed<C, traits<C>()>(Kind::Array),
                             shape_in<ElementForm, ElementOf<C>>()};
        shape.traits_ |= when(std::is_array_v<C> || is_valid<DataOf, C>, Shape::Contiguous);
        shape.count = &fixed_count<N>;
        if constexpr (packs_bits<C>)
            shape.bit = &Described<BitForm, C>::shape;
        else
            shape.at = &ContainerOperations<C>::at;
        return shape;
    }
};

template <class ElementForm>
struct Optional {
    template <class C>
    static constexpr std::uint32_t traits() {
        using namespace detail;
        static_assert(works<way::Contents, C>,
                      "this optional needs a mirrorc::Adaptor with get(), emplace() and clear()");
        return traits_of<C, part_can<ElementForm, ContentsOf<C>>(Shape::CopyConstructible),
                         part_can<ElementForm, ContentsOf<C>>(Shape::MoveConstructible)>();
    }

    template <class C>
    static constexpr detail::ContainerShape describe() {
        using namespace detail;
        using Operations = ContainerOperations<C>;
        ContainerShape shape{managed<C, traits<C>()>(Kind::Optional),
                             shape_in<ElementForm, ContentsOf<C>>()};
        shape.count = &Operations::count_contents;
        shape.at = &Operations::contents;
        if constexpr (part_can<ElementForm, ContentsOf<C>>(Shape::DefaultConstructible) &&
                      works<way::Emplace, C>) {
            shape.resize = &Operations::resize_contents;
        } else {
            shape.resize = &Operations::clear;
            if constexpr (part_can<ElementForm, ContentsOf<C>>(Shape::MoveConstructible) &&
                          works<way::Push, C, ContentsOf<C>&>)
                shape.insert = &Operations::template push<ContentsOf<C>>;
        }
        return shape;
    }
};

template <class FirstForm, class SecondForm>
struct Pair {
    template <class C>
    static constexpr std::uint32_t traits() {
        using namespace detail;
        static_assert(works<way::First, C> && works<way::Second, C>,
                      "this pair needs a mirrorc::Adaptor with first() and second()");
        constexpr std::uint32_t both =
            FirstForm::template traits<FirstOf<C>>() & SecondForm::template traits<SecondOf<C>>();
        return traits_of<C, (both & Shape::CopyConstructible) != 0,
                         (both & Shape::MoveConstructible) != 0>();
    }

    template <class C>
    static constexpr detail::ContainerShape describe() {
        using namespace detail;
        ContainerShape shape{managed<C, traits<C>()>(Kind::Pair),
                             shape_in<SecondForm, SecondOf<C>>(),
                             shape_in<FirstForm, FirstOf<C>>()};
        shape.traits_ |=
            when(std::is_same_v<C, std::pair<FirstOf<C>, SecondOf<C>>>, Shape::FixedParts);
        shape.count = &fixed_count<2>;
        shape.at = &ContainerOperations<C>::half;
        return shape;
    }
};

template <class KeyForm>
struct Set {
    template <class C>
    static constexpr std::uint32_t traits() {
        using namespace detail;
        static_assert(works<way::KeyOf, C>, "this set needs a mirrorc::Adaptor with Key");
        return traits_of<C, part_can<KeyForm, KeyOf<C>>(Shape::CopyConstructible), true>();
    }

    template <class C>
    static constexpr detail::ContainerShape describe() {
        using namespace detail;
        constexpr const Shape* key = shape_in<KeyForm, KeyOf<C>>();
        ContainerShape shape{managed<C, traits<C>()>(Kind::Set), key, key};
        constexpr bool insertable = part_can<KeyForm, KeyOf<C>>(Shape::MoveConstructible);
        KeyedOperations<C, KeyOf<C>, void>::template fill<insertable>(shape);
        return shape;
    }
};

template <class KeyForm, class ElementForm>
struct Map {
    template <class C>
    static constexpr bool both_can(std::uint32_t trait) {
        return detail::part_can<KeyForm, detail::KeyOf<C>>(trait) &&
               detail::part_can<ElementForm, detail::ValueOf<C>>(trait);
    }

    template <class C>
    static constexpr std::uint32_t traits() {
        using namespace detail;
        static_assert(works<way::KeyOf, C> && works<way::ValueOf, C>,
                      "this map needs a mirrorc::Adaptor with Key and Element");
        return traits_of<C, both_can<C>(Shape::CopyConstructible), true>();
    }

    template <class C>
    static constexpr detail::ContainerShape describe() {
        using namespace detail;
        ContainerShape shape{managed<C, traits<C>()>(Kind::Map),
                             shape_in<ElementForm, ValueOf<C>>(), shape_in<KeyForm, KeyOf<C>>()};
        constexpr bool insertable = both_can<C>(Shape::MoveConstructible);
        KeyedOperations<C, KeyOf<C>, ValueOf<C>>::template fill<insertable>(shape);
        return shape;
    }
};

} // namespace mirrorc::form

MIRRORC_QUIET_END
