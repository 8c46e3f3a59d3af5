// Encodes and decodes deltas.
//
// A snapshot is the saved form of the replicated properties. Both ends know the types, so a delta
// contains only values. The reader builds the next snapshot without touching the object.
//
// A delta starts with a four-byte hash of the types and of the baseline's values. The outermost
// struct follows. Each value is encoded either as new, or as changed from the baseline.
//
// - A `bool`, an 8-bit integer or a float is its bytes, little-endian.
// - Any other integer is a varint, as in docs/binary-format.md. A signed `n` is written as `2n`, or
//   as `-2n - 1` if it is negative. An enum is its integer.
// - A string or a `char[N]` is a varint length, and then the bytes.
// - A new struct, pair or tuple is each of its parts. A changed one is a bit for each part, the
//   lowest first, and then the parts whose bits are set.
// - A variant is the index of its alternative as a varint, and then the value. The value is changed
//   if the baseline has the same index, and is otherwise new.
// - An optional or a pointer starts with a `HolderTag`. 0 means that it is empty. 1 is followed by
//   changed contents, and 2 by new contents. 3 is followed by the class's `Type::id` in eight
//   bytes, four bytes that check its version, and a new object. 4 is followed by the resolver's
//   name as a string.
// - A list, array, set or map is a series of runs, and then a 0 that keeps the remaining elements.
//   A run is the varint `4 * count + action`, and then its changed or new elements. `Action` 0
//   keeps elements of the baseline, 1 changes them, 2 adds new ones and 3 drops them. A new entry
//   of a map is its key and its value.
#pragma once

#include "../patch/align.h"

#include <mirrorc/replication.h>

namespace mirrorc::detail {

struct ReplicatedState {
    const Shape* shape;
    Node data;
    /// A hash of the types and of all values.
    std::uint64_t checksum;
};

} // namespace mirrorc::detail

namespace mirrorc::saving::replicating {

using patching::field_node;

/// The deepest that values may nest. It is far below the depth at which a save makes deep objects.
constexpr std::size_t deepest_value = 64;

/// The tag that starts an optional or a pointer.
enum class HolderTag : std::uint8_t { Nothing, Changed, New, NewOfClass, Named };

/// What a run does to the elements of the baseline.
enum class Action : std::uint8_t { Keep, Change, Add, Drop };

/// The size of a replicated state, for comparison with `DeltaLimits`.
struct StateSize {
    /// Counts one more value in the snapshot, with a key of this length.
    void add(std::size_t key_size) { memory += sizeof(Node::Member) + key_size; }

    void add_entry(const Plan& container) {
        ++entries;
        add(container.key->size + container.element->size);
    }

    std::uint64_t memory = 0;
    std::uint64_t entries = 0;
};

/// Hashes of types. They differ between two builds that would interpret a delta differently.
class Fingerprints {
public:
    std::uint32_t of(Plans& plans, const Plan& plan);

private:
    Lookup<std::uint32_t> known_;
};

/// Returns the plan of the contents of a saved optional or pointer, or null if it is empty or a
/// reference.
const Plan* plan_of_contents(Plans& plans, const Plan& holder, const Node& node);

/// Returns the index of the active alternative of a saved variant.
std::optional<std::size_t> saved_alternative(const Plan& variant, const Node& node);

/// Returns whether a snapshot's node has the form of that container. It does, unless the snapshot
/// was taken with other options.
inline bool is_container_of(const Node& node, const Plan& plan) {
    const auto* list = node.as<Node::List>();
    if (plan.coding == Coding::Map && !list)
        return node.as<Node::Record>() != nullptr;
    return list && list->origin == plan.shape->kind() &&
           (plan.coding != Coding::Pair || list->items.size() == plan.parts.size());
}

class DeltaWriter : public Walk {
public:
    DeltaWriter(Plans& plans, std::vector<std::byte>& out) : plans_(plans), out_(out) {}

    /// Writes the changes from `base`, or the whole value if `base` is null.
    bool value(const Plan& plan, const Node* base, const Node& now, const Place& place);
    void fixed(std::uint64_t bits, std::size_t size);

    /// The size of the values that have been written.
    StateSize state_size;

private:
    bool scalar(const Plan& plan, const Node& now, const Place& place);
    bool characters(const Node& now, const Place& place);
    bool fields(const Plan& plan, const Node* base, const Node& now, const Place& place);
    bool pair(const Plan& plan, const Node* base, const Node& now, const Place& place);
    bool variant(const Plan& plan, const Node* base, const Node& now, const Place& place);
    bool holder(const Plan& plan, const Node* base, const Node& now, const Place& place);
    bool list(const Plan& plan, const Node* base, const Node& now, const Place& place);
    bool entries(const Plan& plan, const Node* base, const Node& now, const Place& place);
    /// `element` writes a changed element, or a new one if `old` is `no_match`.
    bool runs(const Buffer<patching::Pairing>& pairings,
              Callback<bool(std::size_t old, std::size_t now)> element);
    void varint(std::uint64_t number);
    void text(std::string_view bytes);

    Plans& plans_;
    std::vector<std::byte>& out_;
    patching::Comparer comparer_;
    Fingerprints fingerprints_;
    std::size_t depth_ = 0;
};

/// Trusts none of the bytes. Its time and memory are bounded by the limits and the baseline's size.
class DeltaReader : public Walk {
public:
    DeltaReader(Plans& plans, Span<std::byte> bytes, const DeltaLimits& limits)
        : plans_(plans), next_(bytes.begin()), end_(bytes.end()), limits_(limits) {}

    bool value(const Plan& plan, const Node* base, Node& out, const Place& place);
    bool fixed(std::uint64_t& bits, std::size_t size, const Place& place);
    bool finish();
    bool is_within_limits(const StateSize& state_size, const Place& place);

private:
    // read_delta.cpp
    bool fields(const Plan& plan, const Node* base, Node& out, const Place& place);
    bool pair(const Plan& plan, const Node* base, Node& out, const Place& place);
    bool variant(const Plan& plan, const Node* base, Node& out, const Place& place);
    bool holder(const Plan& plan, const Node* base, Node& out, const Place& place);
    const Plan* class_below(const Type* declared, const Place& place);
    bool list(const Plan& plan, const Node* base, Node& out, const Place& place);
    bool entries(const Plan& plan, const Node* base, Node& out, const Place& place);
    /// Calls `element` for each element of the result, with its position in the baseline.
    bool runs(std::size_t base_size, Callback<bool(Action, std::size_t old)> element,
              const Place& place);

    // read_scalars.cpp
    bool scalar(const Plan& plan, Node& out, const Place& place);
    bool characters(const Plan& plan, Node& out, const Place& place);
    /// Reads one bit for each of `count` parts.
    bool changed_parts(std::size_t count, std::string_view& mask, const Place& place);
    bool varint(std::uint64_t& number, const Place& place);
    bool text(std::string_view& out, const Place& place);
    bool bytes(std::uint64_t count, std::string_view& out, const Place& place);
    bool text(Node& out, const Place& place);
    bool charge(std::size_t memory, const Place& place);
    bool malformed(std::string_view reason, const Place& place);

    Plans& plans_;
    const std::byte* next_;
    const std::byte* end_;
    const DeltaLimits& limits_;
    /// The size of the values that have been read.
    StateSize state_size_;
    Fingerprints fingerprints_;
    std::size_t depth_ = 0;
};

bool fail_too_deep(Walk& walk, const Place& place);
bool fail_linked(Walk& walk, const Place& place);
bool fail_other_options(Walk& walk, const Place& place);

} // namespace mirrorc::saving::replicating
