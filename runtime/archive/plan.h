// A plan says how the values of one type are saved and loaded. It is made once, from the reflection
// tables.
#pragma once

#include "internal.h"

#include <mirrorc/detail/stable_buffer.h>
#include <mirrorc/detail/text.h>

#include <memory>

namespace mirrorc::saving {

/// How a value is saved. The first thirteen enumerators have the same numbers as in `Kind`.
enum class Coding : std::uint8_t {
    Boolean,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    F32,
    F64,
    String,
    Enum,
    /// An array of `char`.
    Characters,
    Struct,
    Pointer,
    Vector,
    Array,
    Set,
    Map,
    Optional,
    /// A pair or a tuple.
    Pair,
    /// A type with a serializer, which is saved as a value of `Plan::element`.
    Converted,
    /// A `Node`.
    Document,
    /// A type that cannot be saved. `Plan::defect` says why.
    Refused,
    Variant,
    /// One alternative of a variant: a value of `Plan::element`, under the name `Plan::label`.
    Alternative,
};

/// With this bit in `Options::leave_out`, a struct that has any `Replicated` property saves exactly
/// those, and ignores its serializers.
constexpr std::uint32_t leave_out_unreplicated = 1u << 31;

/// A virtual base of the class at `offset` in the object.
struct VirtualBase {
    const Base* base;
    std::size_t offset;
};

/// A property, or a base that has a serializer of its own.
struct Field {
    /// Returns the base object that declares the property, or the base that this field represents.
    void* owner_in(const void* object) const;
    /// Returns the address of the member. Check `has_address` first.
    void* value_in(const void* object) const {
        return virtual_path.empty() ? offset_by(object, offset) : value_in_virtual_base(object);
    }
    /// Calls `visit` with the value, which may be a temporary that a getter returned.
    bool read(const void* object, Callback<bool(const void* value)> visit) const;
    /// Fills `json_key` from `key`.
    void make_json_key();

    std::string_view name;
    /// The saved name. It is qualified with the class if another field has the same name.
    std::string key;
    /// Text such as `,"Name":`, followed by zeros so that it can be read in blocks of 16 bytes.
    std::string json_key;
    std::size_t json_key_size = 0;
    const Plan* plan = nullptr;
    const Type* owner = nullptr;
    /// It is null if the field is a base.
    const Property* property = nullptr;
    /// The offset from the start of the object, or from the last base in `virtual_path`.
    std::size_t offset = 0;
    /// The virtual bases on the path to `owner`.
    Buffer<VirtualBase> virtual_path;
    /// It is false for a bit-field, an unaligned member and a computed property.
    bool has_address = true;
    /// A save must use `read`.
    bool reads_indirectly = false;
    /// A load builds the value in a temporary, and passes that to `Property::set`.
    bool writes_indirectly = false;
    /// `Property::set` calls the user's own setter.
    bool has_setter = false;
    /// It is `const` or contains string views, so a load can only compare it.
    bool is_constant = false;
    /// It shares bytes with another property.
    bool overlaps = false;

private:
    void* value_in_virtual_base(const void* object) const;
    bool read_unaligned(const void* object, Callback<bool(const void* value)> visit) const;
};

/// A part of a simple struct: `size` bytes of numbers if `plan` is null, and otherwise one value.
struct Run {
    std::size_t offset;
    std::size_t size;
    const Plan* plan;
};

/// The layout of a `std::vector` in the standard libraries, outside their debug modes.
struct VectorBounds {
    char* first;
    char* last;
    char* limit;
};

/// Data that a format has computed for a plan, and caches for later operations.
struct FormatCache {
    virtual ~FormatCache() = default;
};

struct Plan {
    enum Trait : std::uint32_t {
        /// Its bytes are numbers, all of which are saved.
        Flat = 1 << 0,
        /// It consists of numbers, strings, and structs and standard types of those. It has no
        /// accessor, union, pointer, set, map or recursion. Each format has a fast path for it.
        Simple = 1 << 1,

        // A plan has each of the following traits if one of its parts does. They do not propagate
        // through pointers.

        HasOwners = 1 << 2,
        /// It contains raw or weak pointers.
        HasObservers = 1 << 3,
        /// It contains pointers of any kind in properties that are not saved.
        HasUnsavedPointers = 1 << 4,
        /// A load finishes it only when it commits, so it must not move until then.
        HasSetters = 1 << 5,
        HasPostLoad = 1 << 6,

        /// It contains a struct, with or without a serializer.
        HasStructs = 1 << 7,

        /// It has a constant field, or one of its fields or fixed elements does.
        HasConstants = 1 << 8,

        /// It contains entities. Only the plans for a world have this trait, and it propagates
        /// through serializers too.
        HasEntities = 1 << 12,
        /// Some entities are in the result of a serializer, so they cannot be remapped in place.
        /// Such a plan is never simple.
        HasConvertedEntities = 1 << 13,

        HasPointers = HasOwners | HasObservers,
        Inherited = HasPointers | HasUnsavedPointers | HasSetters | HasPostLoad | HasStructs |
                    HasEntities | HasConvertedEntities,
    };

    /// Returns whether the plan has any of these traits.
    bool is(std::uint32_t wanted) const { return (traits & wanted) != 0; }
    const detail::ContainerShape& container() const {
        return *static_cast<const detail::ContainerShape*>(shape);
    }
    const detail::PointerShape& pointer() const {
        return *static_cast<const detail::PointerShape*>(shape);
    }
    const detail::PartsShape& variant() const {
        return *static_cast<const detail::PartsShape*>(shape);
    }
    std::size_t count(const void* value) const {
        if (!has_known_bounds)
            return container().count(offset_by(value, 0));
        const auto bounds = read_as<VectorBounds>(value);
        return (static_cast<std::size_t>(bounds.last - bounds.first) >> size_shift) * size_inverse;
    }
    /// Returns an element of an optional, a pair, or a list that can be indexed.
    void* at(const void* value, std::size_t index) const {
        if (has_known_bounds)
            return read_as<VectorBounds>(value).first + index * element->size;
        return offset_by(container().at(offset_by(value, 0), index), 0);
    }
    /// Returns the plan of an element of an array, a pair or a tuple.
    const Plan& part(std::size_t index) const { return parts.empty() ? *element : *parts[index]; }
    /// Finds a saved field by its current key or a former one. It returns null if there is none.
    const Field* find(std::string_view wanted) const;

    Coding coding = Coding::Refused;
    /// The kind of a number, or of the integer inside an enum.
    Kind number = Kind::Opaque;
    /// The elements of this list are adjacent in memory.
    bool is_contiguous = false;
    /// It is a `std::string`, which needs no call through its shape.
    bool is_standard_string = false;
    /// It is a `std::vector` that has the layout of `VectorBounds`.
    bool has_known_bounds = false;
    /// To divide a multiple of the element's size by that size, shift it by this and multiply it by
    /// `size_inverse`.
    std::uint8_t size_shift = 0;
    /// A load can make the elements of this container.
    bool can_be_filled = true;
    /// The struct itself, or one of its bases, has a `FUNCTION(PostLoad)`.
    bool has_own_post_load = false;
    std::uint32_t traits = 0;
    std::size_t size = 0;
    std::size_t size_inverse = 0;
    /// The number of elements of an array.
    std::size_t length = 0;
    /// The fewest bytes that a simple value takes in a binary file.
    std::size_t least_bytes = 1;
    /// The number of levels of nesting in a simple value.
    std::size_t depth = 0;
    /// The `type_bit` of each struct that it contains, bases included.
    std::uint64_t struct_bits = 0;
    /// For a struct, this is its `Type`.
    const Shape* shape = nullptr;
    const Type* type = nullptr;
    /// The struct itself or a base, if that has data which the tables do not describe.
    const Type* hides_data = nullptr;
    /// These are as in `Shape`. A pointer has no element, since only its target knows its real
    /// type.
    const Plan* element = nullptr;
    const Plan* key = nullptr;
    /// The elements of a pair or a tuple, or the alternatives of a variant. A `std::monostate` is
    /// null.
    Buffer<const Plan*> parts;
    std::string label;
    /// Another alternative of the same variant has this label, so a load could not choose.
    bool has_ambiguous_label = false;
    /// The saved fields of a struct. Those of bases come first.
    Buffer<Field> fields;
    /// The properties that are not saved.
    Buffer<Field> unsaved;
    /// The parts of a simple struct or tuple and of those in it, with neighbouring numbers merged.
    Buffer<Run> runs;
    /// One enumerator for each value of an enum, with the name that is saved for it.
    Buffer<Enumerator> enumerators;
    Serializer serializer = {};
    /// The function that the serializer calls, if it is the type's own.
    const Function* to_saved = nullptr;
    std::string defect;

    // The remaining members are caches. Only one operation at a time uses a set of plans.

    /// The shape's `cpp_id` when the plan was made.
    std::uint64_t cpp_id = 0;
    /// For a pointer, the plan of the type that it is declared to point to.
    mutable const Plan* declared = nullptr;
    /// The last plan that this one was found to derive from.
    mutable const Plan* known_base = nullptr;
    /// The last pointer type that was found able to own a new object of this type.
    mutable const Plan* checked_owner = nullptr;
    /// The last pointer type that a load created this type for, and the pointer's offset in that
    /// object.
    mutable const Plan* last_owner = nullptr;
    mutable std::size_t owned_offset = 0;
    /// For a wide string, the last two texts that `view_string` has returned.
    mutable std::string texts[2];
    mutable bool last_text = false;
    /// The plan's index in the schema that is being written. It is stale unless that schema has the
    /// plan at this index.
    mutable std::size_t definition = 0;
    /// The virtual table of an object of exactly this class.
    mutable const void* exact_table = nullptr;
    mutable std::unique_ptr<FormatCache> written_schema;
    mutable std::unique_ptr<FormatCache> read_schema;
};

inline std::uint64_t type_bit(const Type& type) {
    return std::uint64_t{1} << type.id % 64;
}

/// A value with its plan.
struct Object {
    const Plan* plan;
    void* address;
};

/// The plans for one choice of options.
class Plans {
public:
    const Plan& of(const Shape& shape);
    /// Returns a pointer's target as its real type. The address is null if there is no target.
    Object target_of(const Plan& pointer, const void* value);
    const Plan& declared_target(const Plan& pointer) {
        if (!pointer.declared)
            pointer.declared = &of(*pointer.pointer().target_shape);
        return *pointer.declared;
    }
    const Options& options() const { return *options_; }

private:
    friend class BorrowedPlans;

    // plan/plan.cpp
    const Plan& find_or_add(const Shape& shape);
    void fill(Plan& plan);
    void fill_container(Plan& plan);
    void fill_converted(Plan& plan);
    void fill_parts(Plan& plan);

    // plan/fields.cpp
    bool find_serializer(Plan& plan);
    bool saves_only_replicated(const Type& type) const;
    void fill_struct(Plan& plan);
    void add_fields(Plan& plan, const Type& type, const Field& location, Buffer<const Type*>& seen);

    // plan/pool.cpp
    bool suits(const Options& options, std::uint64_t entity_type) const;

    /// The options of the operation that is using the plans.
    const Options* options_ = nullptr;
    detail::StableBuffer<Plan> all_;
    Lookup<Plan*> by_shape_;

    // These are the settings that the plans were made for.
    std::uint32_t leave_out_ = 0;
    bool use_accessors_ = true;
    std::uint64_t registry_version_ = 0;
    /// The `cpp_id` of a world's entities, or zero.
    std::uint64_t entity_type_ = 0;
    /// It becomes false once a plan depends on tables that could be unloaded unnoticed.
    bool can_be_kept_ = true;
    /// An exception may have left a plan half made.
    bool is_unfinished_ = false;
};

/// Returns the world if `root` came from `detail::as_saved` of one, or else null.
inline World* world_in(Ref root) {
    return root.shape().cpp_id == cpp_id<World> ? static_cast<World*>(root.data()) : nullptr;
}

/// Takes plans out of a pool for one operation, so that it needs no lock while it runs.
class BorrowedPlans {
public:
    /// If `root` is a world, the plans recognise its entity type.
    explicit BorrowedPlans(const Options& options, Ref root = {});
    BorrowedPlans(const BorrowedPlans&) = delete;
    ~BorrowedPlans();

    Plans& operator*() const { return *plans_; }
    Plans* operator->() const { return plans_; }

private:
    Plans* plans_;
};

} // namespace mirrorc::saving
