// Compares values by their saved forms, whether they are objects or `Node`s.
#pragma once

#include "../index_table.h"
#include "../values.h"

namespace mirrorc::saving::patching {

/// A value of `plan`, or a `Node` if there is no plan.
struct Part {
    Part(const Node& node) : plan(nullptr), value(&node) {}
    Part(const Plan* its_plan, const void* address)
        : plan(its_plan && its_plan->coding != Coding::Document ? its_plan : nullptr),
          value(address) {}

    const Node& node() const { return *static_cast<const Node*>(value); }

    const Plan* plan;
    const void* value;
};

/// The elements of a vector or an array, or the items of a `Node::List`.
class Elements {
public:
    explicit Elements(Part list);

    std::size_t size() const { return size_; }
    Part operator[](std::size_t index) const {
        return {plan_, first_ ? first_ + index * stride_ : scattered_[index]};
    }

private:
    const Plan* plan_ = nullptr;
    const char* first_ = nullptr;
    std::size_t stride_ = 0;
    std::size_t size_ = 0;
    Buffer<const void*> scattered_;
};

/// The entries of a map, or the elements of a set, which are their own keys.
class Entries {
public:
    /// A `Node` must be a record or a list. A list that represents a map must contain only pairs.
    explicit Entries(Part container, bool is_map = false);

    std::size_t size() const { return keys.size(); }

    Buffer<Part> keys;
    Buffer<Part> values;

private:
    Buffer<Node> names_;
};

bool contains_only_pairs(const Node::List& list);
bool is_set_or_map(const Node::List& list);
/// Returns whether the node contains an `$id`, or a `$ref` to one.
bool has_links(const Node& node);

// Stored patches contain digests, so these functions must return the same numbers in every later
// version.

inline std::uint64_t mix(std::uint64_t left, std::uint64_t right) {
    std::uint64_t bits = (left ^ right) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    return bits ^ bits >> 29;
}

/// Adds the next element to the digest of a guarded list, which starts at zero.
inline std::uint64_t extend_list_digest(std::uint64_t so_far, std::uint64_t element) {
    return mix(so_far + 1, element);
}

std::uint64_t digest_text(std::string_view text);
/// Ignores the numbers of links, which shift as other objects come and go.
std::uint64_t digest_node(const Node& node);
/// Works like `digest_node`, but includes the numbers of links.
std::uint64_t digest_exactly(const Node& node);
/// Digests the paths of all `$id`s, and the list elements that contain them.
std::uint64_t digest_links(const Node& node);

/// Anyone can compute a digest, and so choose values that collide in a hash table. This key mixes
/// in an address, which the system randomises for each run.
struct DigestKey {
    DigestKey(std::uint64_t digest = 0) : bits(digest) {}

    bool operator==(DigestKey other) const { return bits == other.bits; }
    std::uint64_t hash() const { return mix(bits, reinterpret_cast<std::uintptr_t>(&digest_text)); }

    std::uint64_t bits;
};

/// The start of a chain of the elements that have one digest.
struct ChainStart {
    DigestKey key;
    /// A position counted from one, or zero.
    std::size_t first;
};

/// A digest is stored as hexadecimal text, since many tools round the large numbers of JSON.
Node digest_to_text(std::uint64_t digest);
std::optional<std::uint64_t> digest_from_text(const Node& text);

/// Returns a field's value in a saved struct, where the fields follow any label. It returns null if
/// the field is missing.
inline const Node* field_node(const Node& record, const Plan& plan, std::size_t index) {
    const auto* whole = record.as<Node::Record>();
    if (!whole || whole->members.size() < plan.fields.size())
        return nullptr;
    return &whole->members[whole->members.size() - plan.fields.size() + index].value;
}

/// Returns a struct's member by its current key or a former one, or null.
const Node* find_member(const Node& record, std::string_view key);
/// Returns whether `node` matches a `Comparer::outline`, ignoring added and removed properties.
bool fits_outline(const Node& node, const Node& outline);

/// Both arguments of a call are objects of one plan, or both are `Node`s. Objects must contain no
/// links.
class Comparer {
public:
    /// It needs no plans for `Node`s.
    explicit Comparer(Plans* plans = nullptr) : plans_(plans) {}

    /// Calls `visit` with the value of a field, which may be a temporary that a getter made.
    template <class Visit>
    void with_field(const Field& field, const void* object, const Visit& visit) {
        if (!field.reads_indirectly)
            return visit(Part(field.plan, field.value_in(object)));
        const Scoped inside(in_temporary_, true);
        field.read(object, [&](const void* value) {
            visit(Part(field.plan, value));
            return true;
        });
    }

    // same.cpp
    bool same(Part left, Part right);
    Node node_of(Part part);
    /// Returns the contents of an optional or an owner, as their real type. The value is null if it
    /// is empty.
    Part contents(Part holder);

    // match_keys.cpp
    /// Returns, for each of `wanted`, the position of the same key in `present`, or `no_match`.
    Buffer<std::size_t> match_keys(const Buffer<Part>& present, const Buffer<Part>& wanted);

    // digest.cpp
    /// Returns the same number for an object, for its `Node`, and for that node read back from a
    /// file.
    std::uint64_t digest(Part part);

    // outline.cpp
    /// Returns the numbers and strings in a value and in its outer structs, and digests of the
    /// rest.
    Node outline(Part part, std::size_t depth = 0);
    /// Visits an element's `ElementKey` properties, or returns false if it has none.
    bool each_key(Part element, Callback<void(std::string_view name, Part value)> visit);
    Node key_of(Part element);
    /// Returns the digest of an element's key, or nothing if it has none.
    std::optional<std::uint64_t> digest_key(Part element);

    /// It has met a value that cannot be saved, so its results are invalid.
    bool has_failed = false;

private:
    /// The part of a field's digest that is the same for all structs of one type.
    struct Member {
        const Field* field;
        std::uint64_t key_digest;
        /// The members of the field, if it is a struct that is stored directly in this one.
        const Buffer<Member>* inner;
    };

    struct KnownDigest {
        const Plan* plan;
        std::uint64_t digest;
    };

    bool same_structs(const Plan& plan, const void* left, const void* right);
    bool same_lists(const Plan& plan, const void* left, const void* right);
    bool same_entries(Part left, Part right);
    void match_in_order(const Buffer<Part>& present, const Buffer<Part>& wanted,
                        Buffer<std::size_t>& matches);
    /// These two match the remaining keys. `spare` lists the unmatched positions in `present`.
    void match_by_digest(const Buffer<Part>& present, const Buffer<std::size_t>& spare,
                         const Buffer<Part>& wanted, Buffer<std::size_t>& matches);
    static void match_by_sorting(const Buffer<Part>& present, const Buffer<std::size_t>& spare,
                                 const Buffer<Part>& wanted, Buffer<std::size_t>& matches);
    std::uint64_t digest_parts(const Plan& plan, const void* value);
    std::uint64_t digest_struct(const Buffer<Member>& members, const void* value);
    const Buffer<Member>& members_of(const Plan& plan);
    std::uint64_t digest_list(const Plan& plan, const void* value);
    std::uint64_t digest_contents(Part holder);
    /// Returns the struct inside any optional and owner, if its members can be read one by one.
    Part struct_in(Part part, bool& is_owned);
    const Buffer<std::string_view>& key_names(std::uint64_t type_id, const Type* type);

    Plans* plans_;
    std::size_t depth_ = 0;
    bool in_temporary_ = false;
    Lookup<Buffer<Member>> members_;
    /// The digests of the larger lists, by address. A diff needs each again at every level of a
    /// tree.
    Lookup<KnownDigest> list_digests_;
    /// The number of elements that have been digested.
    std::size_t digested_ = 0;
    Lookup<Buffer<std::string_view>> key_names_;
};

constexpr std::size_t no_match = SIZE_MAX;

/// Returns whether it is a struct with no union, so that each member is saved as it would be alone.
inline bool has_separate_fields(const Plan& plan) {
    return plan.coding == Coding::Struct &&
           (plan.is(Plan::Simple) ||
            !any_in(plan.fields, [](const Field& field) { return field.overlaps; }));
}

} // namespace mirrorc::saving::patching
