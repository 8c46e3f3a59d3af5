// Finds which element of one list has become which element of another.
#pragma once

#include "comparer.h"

namespace mirrorc::saving::patching {

/// A run of consecutive elements in one list that correspond to such a run in the other.
struct Pairing {
    std::size_t before;
    std::size_t after;
    std::size_t count;
    /// If it is false, each of the elements has changed.
    bool are_same;
};

/// Appends a pairing, or extends the last one if this continues it.
void add_pairing(Buffer<Pairing>& pairings, const Pairing& next);

/// Pairs elements by their values, in rising order. Elements in no pairing were removed or added.
/// The last pairing is an empty one at the end of both lists. `on_same` is called for each element
/// of `before` that has just been found in `after`.
Buffer<Pairing> align(Comparer& comparer, const Elements& before, const Elements& after,
                      Callback<void(std::size_t old)> on_same);

/// Finds, for each element of `after`, the position in `before` of the one with its key, or
/// `no_match`. It returns false unless every element has a key that is unique in its list.
bool match_by_key(Comparer& comparer, const Elements& before, const Elements& after,
                  Buffer<std::size_t>& matches);

/// Returns, for each element of `after`, the position in `before` of the one that it certainly came
/// from, or `no_match`. An element keeps its unsaved state only if it has a match.
Buffer<std::size_t> match_elements(Comparer& comparer, const std::vector<Node>& before,
                                   const std::vector<Node>& after);

/// Marks as many matches as possible whose positions rise. Those are the elements that have not
/// moved.
Buffer<bool> longest_rising(const Buffer<std::size_t>& matches);

} // namespace mirrorc::saving::patching
