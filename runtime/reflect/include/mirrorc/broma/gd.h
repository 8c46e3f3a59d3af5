// The containers of the game on Android, which are those of an old GNU library. Geode's headers
// have them, but some of their members do not compile. These have the same layout, and avoid those.
#pragma once

#include <Geode/c++stl/gdstdlib.hpp>
#include <mirrorc/adaptor.h>

#include <new>
#include <utility>

namespace mirrorc::broma::gd {

/// A container that is copied instead of moved, and is assigned by destroying and reconstructing
/// it.
template <class Container>
struct Remade : Container {
    Remade() = default;
    Remade(const Remade&) = default;

    /// The copy is made first, since the source may be inside this container.
    Remade& operator=(Remade source) noexcept {
        this->~Remade();
        return *::new (static_cast<void*>(this)) Remade(source);
    }
};

// These are named as in Broma files.

using string = ::gd::string;
template <class Element>
using vector = Remade<::gd::vector<Element>>;
template <class Key>
using set = Remade<::gd::set<Key>>;
template <class Key, class Element>
using map = Remade<::gd::map<Key, Element>>;
template <class Key>
using unordered_set = Remade<::gd::unordered_set<Key>>;
template <class Key, class Element>
using unordered_map = Remade<::gd::unordered_map<Key, Element>>;

} // namespace mirrorc::broma::gd

/// This map needs an adaptor because its `emplace` is ambiguous for an element from the namespace
/// `std`.
template <class Key, class Element, class... Rest>
struct mirrorc::Adaptor<
    mirrorc::broma::gd::Remade<geode::stl::unordered_map<Key, Element, Rest...>>> {
    template <class Map>
    static void insert(Map& map, Key&& key, Element&& element) {
        if (map.find(key) == map.end())
            map[key] = std::move(element);
    }
};
