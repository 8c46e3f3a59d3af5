// Decides which structs and standard types take the fast paths. See `Plan::Simple`.
#pragma once

#include "../plan.h"

namespace mirrorc::saving {

/// Adds a simple part at `offset` to the runs of a struct, a pair or a tuple.
void add_simple_part(Plan& plan, const Plan& part, std::size_t offset);

// Each of these makes a plan simple if it can be. The plans of its parts must be filled.

void simplify_tuple(Plan& plan);
void simplify_variant(Plan& plan);
void simplify_bitset(Plan& plan);
void simplify_converted(Plan& plan);

} // namespace mirrorc::saving
