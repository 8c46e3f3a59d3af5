// Which element of one list has become which element of another.
#pragma once

#include "comparer.h"

namespace mirrorc::saving::patching {

/// Elements that follow one another in both lists.
struct Pairing {
    std::size_t before;
    std::size_t after;
    std::size_t count;
    /// Otherwise each of them has changed.
    bool are_same;
};

/// Makes the last pairing longer, if this one goes on from it.
void add_pairing(Buffer<Pairing>& pairings, const Pairing& next);

/// By the elements' values, in rising order. What no pairing covers was removed or added. The last
/// pairing is an empty one at the end of both lists. `on_same` is told of each element of `before`
/// that has just been found in `after`.
Buffer<Pairing> align(Comparer& comparer, const Elements& before, const Elements& after,
                      Callback<void(std::size_t old)> on_same);

/// For each element of `after`, the position in `before` of the one with its key, or `no_match`.
/// It is false unless every element has a key, and no other in its list has the same.
bool match_by_key(Comparer& comparer, const Elements& before, const Elements& after,
                  Buffer<std::size_t>& matches);

/// For each element of `after`, the position in `before` of the one that it surely is, or
/// `no_match`. An element keeps its unsaved state only if it has a match.
Buffer<std::size_t> match_elements(Comparer& comparer, const std::vector<Node>& before,
                                   const std::vector<Node>& after);

/// Marks as many matches as possible whose positions rise. Those are the elements that have not
/// moved.
Buffer<bool> longest_rising(const Buffer<std::size_t>& matches);

} // namespace mirrorc::saving::patching
