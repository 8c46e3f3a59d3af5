// What saving, loading and patching share.
#pragma once

#include <mirrorc/detail/buffer.h>
#include <mirrorc/detail/lookup.h>
#include <mirrorc/patch.h>
#include <mirrorc/registry.h>

#include <map>

namespace mirrorc::saving {

using detail::any_in;
using detail::Buffer;
using detail::Lookup;

// No property's name starts with `$`.
constexpr std::string_view bytes_key = "$bytes";
constexpr std::string_view id_key = "$id";
constexpr std::string_view reference_key = "$ref";
constexpr std::string_view type_key = "$type";
constexpr std::string_view value_key = "$value";

inline bool is_reserved(std::string_view key) {
    return !key.empty() && key.front() == '$';
}

/// Whether a member ties one part of the data to another by a number.
inline bool is_link(const Node::Member& member) {
    return (member.key == id_key || member.key == reference_key) &&
           member.value.as<std::uint64_t>();
}

/// What an optional or an owner holds, with or without the record that wraps it.
inline const Node& contents_of(const Node& node) {
    const Node* wrapped = node.find(value_key);
    return wrapped ? *wrapped : node;
}

/// Whether it is an array of `char`, which is saved as a string if it holds one.
inline bool holds_characters(Ref value) {
    return value.kind() == Kind::Array && value.shape().element()->cpp_id == cpp_id<char> &&
           value.shape().size() == value.size();
}

struct NodeOrder {
    bool operator()(const Node* left, const Node* right) const {
        return compare(*left, *right) < 0;
    }
};

/// What two sets or maps have under one key. Null where one has nothing.
struct Sides {
    const Node* before;
    const Node* after;
};

using ByKey = std::map<const Node*, Sides, NodeOrder>;

/// The numbers below `count`, in the order that `less` gives them. Each use of `std::sort` would
/// be compiled anew.
Buffer<std::size_t> sorted_positions(std::size_t count,
                                     Callback<bool(std::size_t, std::size_t)> less);

/// As `std::visit`, which takes far longer to compile.
template <class Visit>
auto visit_data(const Node& node, const Visit& visit) {
    static_assert(std::variant_size_v<Node::Data> == 9);
    switch (node.data().index()) {
    case 1:
        return visit(*std::get_if<1>(&node.data()));
    case 2:
        return visit(*std::get_if<2>(&node.data()));
    case 3:
        return visit(*std::get_if<3>(&node.data()));
    case 4:
        return visit(*std::get_if<4>(&node.data()));
    case 5:
        return visit(*std::get_if<5>(&node.data()));
    case 6:
        return visit(*std::get_if<6>(&node.data()));
    case 7:
        return visit(*std::get_if<7>(&node.data()));
    case 8:
        return visit(*std::get_if<8>(&node.data()));
    default:
        return visit(std::monostate());
    }
}

bool is_utf8(std::string_view text);
/// Reads the text that a `Node` makes of a float that is not finite.
std::optional<double> non_finite_double(std::string_view text);
std::optional<float> non_finite_float(std::string_view text);
/// Nothing if it would round to infinity.
std::optional<float> narrowed(double value);

/// For messages: a scalar as it is written, and anything else by its kind.
std::string describe(const Node& node);
std::string describe(const Shape& shape);
std::string join(std::initializer_list<std::string_view> parts);

/// A path as a chain through the call stack, so that it costs nothing until it is printed.
struct Place {
    Place member(std::string_view key) const { return {this, depth + 1, key}; }
    Place element(std::size_t at) const { return {this, depth + 1, {}, at}; }
    Place entry(const Node& key) const { return {this, depth + 1, {}, 0, &key}; }
    std::string text() const;

    const Place* outer = nullptr;
    std::size_t depth = 0;
    std::string_view name = {};
    std::size_t index = 0;
    const Node* map_key = nullptr;
};

/// The base of a walk that ends at its first error. Its steps return whether it goes on.
struct Walk {
    bool fail(Error error, const Place& place, std::initializer_list<std::string_view> reason);
    bool expected(std::string_view wanted, const Node& found, const Place& place);
    bool too_deep(const Place& place);
    bool opaque(const Place& place);
    bool links_in_serializer(const Place& place);

    Report report;
};

/// For the callbacks of a walk, whose report holds the real error.
inline Result<> going_on(bool saved) {
    return saved ? Error::Ok : Error::Unsupported;
}

/// A property, or a base that has a serializer of its own.
struct Field {
    /// The base object that the field is, or that holds it.
    Ref part_of(Ref object) const;
    /// Unless the property is `Indirect`.
    Ref value_in(Ref object) const;
    bool is_indirect() const { return property && property->is(Property::Indirect) && !raw; }
    std::string_view key() const { return qualified.empty() ? name : qualified; }

    std::string_view name;
    const Type* owner;
    const Property* property;
    /// The way from the object to `owner`.
    Buffer<const Base*> bases;
    /// The key, where another field has taken the name.
    std::string qualified = {};
    bool left_out = false;
    /// It shares bytes with another property.
    bool overlaps = false;
    /// Its getter and its setter are passed by.
    bool raw = false;
};

/// How a struct is saved.
struct Layout {
    /// By its key, or by one that it may have had. Null if there is none.
    const Field* find(std::string_view key) const;

    /// Those of bases first.
    Buffer<Field> fields;
    /// Its `saved` is null if there is none.
    Serializer serializer = {};
    /// Why the type cannot be saved, if so.
    std::string defect;
    bool has_post_load = false;
};

/// Lasts for one operation, so it needs no lock and outlives no library.
class Layouts {
public:
    explicit Layouts(const Options& options) : options_(options) {}

    const Layout& of(const Type& type);
    const Serializer* serializer_of(const Shape& shape);

private:
    void add_fields(Layout& layout, const Type& type, Buffer<const Base*>& way,
                    Buffer<const Type*>& virtual_bases);

    const Options& options_;
    Lookup<Layout> known_;
};

/// Whether a union may hold it: every pattern of its bytes is safe to read and can be saved.
bool is_plain_data(const Shape& shape);

/// Serializers and owners call one another without going deeper in the data.
class Recursion {
public:
    explicit Recursion(std::size_t& calls) : calls_(++calls) {}
    Recursion(const Recursion&) = delete;
    ~Recursion() { --calls_; }

    bool exceeds(const Place& place) const {
        return place.depth > max_depth || calls_ > 4 * max_depth;
    }

private:
    std::size_t& calls_;
};

/// Loads only where `data` differs from `current`, which is what the object saves as now.
Report update(Ref object, const Node& data, const Node& current, const Options& options);

} // namespace mirrorc::saving
