// The forms of types that are read and written as a whole value of another type. This file names
// none of those types, so only a module that uses one includes its standard header.
#pragma once

#include <mirrorc/form/container.h>

MIRRORC_QUIET_BEGIN

namespace mirrorc::detail {

template <class A>
struct AtomicOperations {
    using Value = decltype(std::declval<A&>().load());

    static void read(void* atomic, void* value) { as<Value>(value) = as<A>(atomic).load(); }

    static void write(void* atomic, void* value) { as<A>(atomic).store(as<Value>(value)); }

    /// The runtime copies an atomic by one load and one store.
    static void* manage(Operation operation, void* target, void* source) {
        if (operation == Operation::New)
            return new A(Value());
        if (operation == Operation::Construct)
            ::new (target) A(Value());
        else if (operation == Operation::Copy || operation == Operation::Move)
            ::new (target) A(as<A>(source).load());
        else if (operation == Operation::CopyAssign || operation == Operation::MoveAssign)
            as<A>(target).store(as<A>(source).load());
        return nullptr;
    }
};

/// A multimap that ignores a second entry with the same key.
template <class Multi>
struct UniqueKeys : Multi {
    template <class Hint, class Key, class Element>
    void emplace_hint(Hint hint, Key&& key, Element&& element) {
        if (this->find(key) == this->end())
            Multi::emplace_hint(hint, static_cast<Key&&>(key), static_cast<Element&&>(element));
    }
};

/// The same kind of multimap, with a list for each key.
template <class Multi>
struct Grouped;

template <template <class, class, class, class> class Multi, class Key, class Element, class Less,
          class Allocator>
struct Grouped<Multi<Key, Element, Less, Allocator>> {
    using List = std::vector<Element>;
    using Type = UniqueKeys<Multi<Key, List, Less, std::allocator<std::pair<const Key, List>>>>;
    static constexpr bool compares_plainly = std::is_same_v<Less, std::less<Key>> ||
                                             std::is_same_v<Less, std::less<>> ||
                                             std::is_same_v<Less, std::greater<Key>>;
};

template <template <class, class, class, class, class> class Multi, class Key, class Element,
          class Hash, class Equal, class Allocator>
struct Grouped<Multi<Key, Element, Hash, Equal, Allocator>> {
    using List = std::vector<Element>;
    using Type =
        UniqueKeys<Multi<Key, List, Hash, Equal, std::allocator<std::pair<const Key, List>>>>;
    static constexpr bool compares_plainly =
        std::is_empty_v<Hash> && std::is_same_v<Equal, std::equal_to<Key>>;
};

template <class C>
using HasherOf = typename C::hasher;

template <class C>
struct MultiMapOperations {
    using Groups = typename Grouped<C>::Type;
    using List = typename Grouped<C>::List;
    using Key = typename C::key_type;

    static void read(void* c, void* value) {
        Groups& groups = as<Groups>(value);
        for (const auto& [key, element] : as<C>(c)) {
            auto group = groups.find(key);
            if (group == groups.end())
                group = groups.emplace(key, List());
            group->second.push_back(element);
        }
    }

    static void write(void* c, void* value) {
        as<C>(c).clear();
        for (const auto& [key, list] : as<Groups>(value))
            append(as<C>(c), key, list);
    }

    static bool add_group(void* c, const void* given, const void* list) {
        C& map = as<C>(c);
        const Key& key = as<const Key>(given);
        bool may_have_key = !map.empty();
        if constexpr (!is_valid<HasherOf, C>)
            may_have_key = may_have_key && !map.key_comp()(map.rbegin()->first, key);
        if (may_have_key && map.find(key) != map.end())
            return false;
        append(map, key, as<const List>(list));
        return true;
    }

    static void append(C& map, const Key& key, const List& list) {
        [[maybe_unused]] auto last = map.end();
        for (const auto& element : list) {
            if constexpr (!is_valid<HasherOf, C>) {
                map.emplace_hint(map.end(), key, element);
            } else {
#ifdef __GLIBCXX__
                // The hash tables of libstdc++ insert an equal key before the others, unless a hint
                // names the entry that it should follow.
                last = map.emplace_hint(last, key, element);
#else
                map.emplace(key, element);
#endif
            }
        }
    }
};

/// The operations of a multiset or a span.
template <class C>
struct ListedOperations {
    using List = std::vector<typename C::value_type>;

    static void read(void* c, void* value) {
        as<List>(value).assign(as<C>(c).begin(), as<C>(c).end());
    }

    static void write(void* c, void* value) {
        as<C>(c).clear();
        as<C>(c).insert(as<List>(value).begin(), as<List>(value).end());
    }
};

} // namespace mirrorc::detail

namespace mirrorc::form {

template <class ValueForm>
struct Atomic {
    /// These traits omit copying and moving, because a container of atomics cannot do either.
    template <class A>
    static constexpr std::uint32_t traits() {
        return Shape::DefaultConstructible | Shape::Newable | Shape::Destructible;
    }

    template <class A>
    static constexpr detail::ConvertedShape describe() {
        using namespace detail;
        using Operations = AtomicOperations<A>;
        constexpr const Shape* value = shape_in<ValueForm, typename Operations::Value>();
        constexpr Shape whole = {
            cpp_id<A>, Kind::Converted, Kind::Converted,    traits<A>() | copy_traits | move_traits,
            sizeof(A), alignof(A),      &Operations::manage};
        ConvertedShape shape{{whole, value}, value, &Operations::read, &Operations::write};
        shape.count = &fixed_count<0>;
        return shape;
    }
};

template <class KeyForm, class ElementForm>
struct MultiMap {
    template <class C>
    static constexpr std::uint32_t traits() {
        return detail::traits_of<C, true>();
    }

    template <class C>
    static constexpr detail::ConvertedShape describe() {
        using namespace detail;
        using Operations = MultiMapOperations<C>;
        ConvertedShape shape{
            {managed<C, traits<C>()>(Kind::Converted), shape_in<ElementForm, ValueOf<C>>(),
             shape_in<KeyForm, KeyOf<C>>()},
            shape_in<Map<KeyForm, Vector<ElementForm>>, typename Operations::Groups>(),
            &Operations::read,
            &Operations::write};
        shape.count = &ContainerOperations<C>::count;
        shape.each = &KeyedOperations<C, KeyOf<C>, ValueOf<C>>::each;
        if constexpr (Grouped<C>::compares_plainly)
            shape.add_group = &Operations::add_group;
        return shape;
    }
};

template <class ElementForm, bool IsView>
struct Listed {
    template <class C>
    static constexpr std::uint32_t traits() {
        return detail::traits_of<C, true>() | detail::when(IsView, Shape::View);
    }

    template <class C>
    static constexpr detail::ConvertedShape describe() {
        using namespace detail;
        using Operations = ListedOperations<C>;
        ConvertedShape shape{{managed<C, traits<C>()>(Kind::Converted),
                              shape_in<ElementForm, typename C::value_type>()},
                             shape_in<Vector<ElementForm>, typename Operations::List>(),
                             &Operations::read};
        if constexpr (IsView) {
            // A span may dangle, so only `read` dereferences it.
            shape.count = &fixed_count<0>;
        } else {
            shape.count = &ContainerOperations<C>::count;
            shape.each = &ContainerOperations<C>::each_element;
            shape.write = &Operations::write;
            shape.is_unordered = is_valid<HasherOf, C>;
        }
        return shape;
    }
};

template <class ElementForm>
using MultiSet = Listed<ElementForm, false>;
template <class ElementForm>
using ListView = Listed<ElementForm, true>;

} // namespace mirrorc::form

MIRRORC_QUIET_END
