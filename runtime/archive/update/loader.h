// From a `Node` to an object, all or nothing.
//
// A load first stages: it builds new values aside and lists the steps that will put them in place,
// without writing to the object. Only if all of that succeeds does it commit, by taking the steps.
// They are listed inner ones first, so nothing moves while a step still refers into it.
#pragma once

#include "../internal.h"

namespace mirrorc::saving::updating {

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

struct Target {
    /// A part of it, which saves as `inner_current` now.
    Target part(Ref inner, const Node* inner_current) const {
        return {inner, fresh, inner_current, in_union};
    }

    Ref value;
    /// The load made it, so it may be written at once.
    bool fresh;
    /// What it saves as now, if this is a patch.
    const Node* current = nullptr;
    bool in_union = false;
    /// It is the root or has an owner, so `$type` and `$id` have been dealt with.
    bool owned = false;
};

struct Step {
    enum Action { Move, Set, Insert, Convert, Notify, PostLoad, PostLoadValues };

    Action action;
    Ref target;
    Ref source = {};
    const Property* property = nullptr;
    Ref key = {};
    /// A property that differs only in these links has changed only if one leads elsewhere.
    std::size_t first_link = 0;
    std::size_t link_count = 0;
};

class Loader : public Walk {
public:
    Loader(const Node& data, const Options& options)
        : data_(data), options_(options), layouts_(options) {}

    bool run(Ref object, const Node* current);

private:
    /// An object with an `$id`.
    struct Numbered {
        Ref object;
        Ref shared_owner;
    };

    /// A pointer that waits for one.
    struct Link {
        Ref pointer;
        std::uint64_t id;
        std::string path;
        /// Where the pointer that it replaces leads, or null.
        const void* before;
        bool leads_elsewhere = true;
    };

    struct Entry;

    // load.cpp
    bool load(const Node& node, const Target& to, const Place& place);
    /// Loads a new element or object of `outer`.
    bool create(const Node& node, Ref value, const Target& outer, const Place& place);
    bool load_struct(const Node& node, const Target& to, const Place& place);
    bool match_fields(const Node::Record& record, const Layout& layout, bool owned,
                      const Place& place);
    /// The member of this key, or null. Any property beside it is reported.
    const Node* sole_member(const Node& node, std::string_view key, const Place& place);
    const Node& unwrap(const Node& node, const Place& place);
    bool load_field(const Node& node, const Field& field, const Target& owner, const Place& place);
    bool load_indirect(const Node& node, const Property& property, const Target& owner,
                       const Place& place);
    bool load_converted(const Node& node, const Serializer& serializer, const Target& to,
                        const Place& place);
    /// A value that lives as long as the load: a copy of `like` if that can be had, or a default.
    Ref hold(const Shape& shape, const Place& place, Ref like = {});
    /// Where to build the new value of `to`: itself if it is fresh. `replace` must follow.
    Ref stage(const Target& to, const Place& place, bool as_copy = false);
    bool replace(const Target& to, Ref staged);
    /// Takes the steps from this one on.
    bool commit(std::size_t first);
    Result<> take(const Step& step);

    // load_scalars.cpp
    bool load_scalar(const Node& node, const Target& to, const Place& place);
    bool read_scalar(const Node& node, Ref value, const Place& place);
    bool read_integer(const Node& node, Ref value, const Place& place);
    bool read_floating(const Node& node, Ref value, const Place& place);

    bool check_bits(Ref value, std::uint32_t bits, const Node& node, const Place& place);
    bool does_not_fit(const Node& node, std::string_view what, const Place& place);

    // load_containers.cpp
    bool load_fixed(const Node& node, const Target& to, const Place& place);
    bool load_vector(const Node& node, const Target& to, const Place& place);
    bool load_optional(const Node& node, const Target& to, const Place& place);
    bool load_keyed(const Node& node, const Target& to, const Place& place);
    bool list_entries(const Node& node, Kind kind, Buffer<Entry>& entries, const Place& place);
    bool load_key(Entry& entry, const Shape& container, const Place& place);
    bool resize(Ref container, std::size_t size, const Place& place);

    // load_pointers.cpp
    bool load_root(Ref object, const Node* current);
    bool load_pointer(const Node& node, const Target& to, const Place& place);
    bool load_reference(const Node& name, Ref pointer, Ref replaced, const Place& place);
    bool load_owner(const Node& node, const Target& to, const Place& place);
    bool find_named_type(const Node& node, const Shape& declared, const Type*& type,
                         const Place& place);
    bool number(const Node& node, Ref object, Ref owner, const Place& place);
    bool bind_links();

    // hooks.cpp
    /// Parts before the whole. Constant parts get no call, but the new objects that they own do.
    Result<> post_load_within(Ref value, bool follow_pointers);

    const Node& data_;
    const Options& options_;
    Layouts layouts_;
    /// In runs that never grow past their first size, so that no value moves.
    Buffer<Buffer<Value>> held_;
    Buffer<Step> steps_;
    /// For each struct that is being loaded, the node of each of its fields.
    Buffer<const Node*> matched_;
    /// What the members of a union have said of its bytes.
    Lookup<char> union_bytes_;
    Lookup<Numbered> numbered_;
    std::size_t numbered_count_ = 0;
    Buffer<Link> links_;
    Lookup<bool> created_;
    std::size_t calls_ = 0;
};

bool has_links(const Node& node);

} // namespace mirrorc::saving::updating
