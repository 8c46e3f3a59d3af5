// Shapes, which describe the C++ types of properties, parameters and results at run time.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/body.h>
#include <mirrorc/detail/erased.h>
#include <mirrorc/result.h>
#include <mirrorc/views.h>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace mirrorc {

/// The sort of value that a shape describes. It decides which operations of `Ref` apply.
///
/// A `std::chrono::duration` has the kind of its `count()`, and is read and written as that number.
/// A duration in another unit does not convert to it.
enum class Kind : std::uint8_t {
    /// A `bool`.
    Boolean,
    /// A signed integer of 8 bits.
    I8,
    /// A signed integer of 16 bits.
    I16,
    /// A signed integer of 32 bits.
    I32,
    /// A signed integer of 64 bits.
    I64,
    /// An unsigned integer of 8 bits.
    U8,
    /// An unsigned integer of 16 bits.
    U16,
    /// An unsigned integer of 32 bits.
    U32,
    /// An unsigned integer of 64 bits.
    U64,
    /// A `float`.
    F32,
    /// A `double`.
    F64,
    /// Any string or string view, or a `std::filesystem::path`, whose text is its `native()`.
    ///
    /// Wide and Unicode strings are read and written as UTF-8, and refuse other bytes. Read one
    /// with `get<std::string>()`, since a `std::string_view` cannot refer to it.
    String,
    /// A reflected enum.
    Enum,
    /// A reflected struct or class, by value.
    Struct,
    /// A pointer or handle to a class.
    Object,
    /// A smart pointer to anything else.
    Pointer,
    /// A sequence that can be resized, such as a `std::vector`.
    Vector,
    /// A sequence of fixed length, such as a C array or a `std::array`. A `std::bitset<N>` is an
    /// array of N `bool`s, with bit 0 first.
    Array,
    /// A container of unique keys.
    Set,
    /// A container with one value for each key.
    Map,
    /// A value that may be missing, such as a `std::optional`.
    Optional,
    /// Two values, such as a `std::pair`.
    Pair,
    /// A `std::tuple`.
    Tuple,
    /// A `std::variant`, which contains its current alternative as element 0. `Ref::set` picks the
    /// alternative of the value's type, or else the only one that accepts the value.
    Variant,
    /// An atomic, a multimap, a multiset or a span. These are read and written as a whole value of
    /// another type, which `Ref::converted` describes.
    Converted,
    /// A callable value, such as a `std::function`.
    Function,
    /// A `mirrorc::Event`.
    Event,
    /// A type that reflection cannot look into.
    Opaque,
};

/// Returns true for the signed integers.
constexpr bool is_signed(Kind kind) {
    return kind >= Kind::I8 && kind <= Kind::I64;
}
/// Returns true for the signed and unsigned integers, but not for `bool` or an enum.
constexpr bool is_integer(Kind kind) {
    return kind >= Kind::I8 && kind <= Kind::U64;
}
/// Returns true for `float` and `double`.
constexpr bool is_floating(Kind kind) {
    return kind == Kind::F32 || kind == Kind::F64;
}
/// Returns true for any pointer or handle.
constexpr bool is_pointer(Kind kind) {
    return kind == Kind::Object || kind == Kind::Pointer;
}
/// Returns true for the kinds that have elements or parts, from `Vector` to `Converted`.
constexpr bool is_container(Kind kind) {
    return kind >= Kind::Vector && kind <= Kind::Converted;
}

/// Returns the name that `mirrorc model` uses for a kind, such as `f32`.
MIRRORC_API std::string_view to_string(Kind kind);

/// Says how a pointer owns its target.
enum class Ownership : std::uint8_t {
    /// It owns nothing, like a raw pointer.
    Borrowed,
    /// It is the only owner, like `std::unique_ptr`.
    Unique,
    /// It is one of several owners, like `std::shared_ptr`.
    Shared,
    /// It owns nothing but knows when its target has been destroyed, like `std::weak_ptr`.
    Weak
};

struct Signature;

namespace detail {
using Resolver = const Type* (*)();
} // namespace detail

/// Describes any C++ type that a property, a parameter or a result can have, whether it is
/// reflected or not. Members that end in `_` are filled by generated code, and are not for use.
struct MIRRORC_API Shape {
    /// The facts about a C++ type that `can` tests.
    enum Trait : std::uint32_t {
        /// `Shape::construct` is available.
        DefaultConstructible = 1 << 0,
        /// `Shape::destroy` is available.
        Destructible = 1 << 1,
        /// `Shape::copy_construct` is available.
        CopyConstructible = 1 << 2,
        /// `Shape::move_construct` is available.
        MoveConstructible = 1 << 3,
        /// A value can be assigned a copy of another.
        CopyAssignable = 1 << 4,
        /// A value can be assigned by moving from another.
        MoveAssignable = 1 << 5,
        /// `new T()` compiles.
        Newable = 1 << 6,
        /// A move cannot throw.
        NothrowMovable = 1 << 7,
        /// A value can be copied as bytes.
        TriviallyCopyable = 1 << 8,
        /// An object of a derived class can be deleted through a pointer to this one.
        VirtualDestructor = 1 << 9,
        /// It is a number, an enum or a raw pointer, so it can be copied as bytes and its default
        /// value is all zeros.
        Plain = 1 << 10,
        /// It is a span, or a string that does not own its text.
        View = 1 << 11,
        /// It is a string whose text is followed by a zero.
        Terminated = 1 << 12,
        /// It is a pointer to `const`.
        ConstTarget = 1 << 13,
        /// It is an element of a `std::vector<bool>` or a `std::bitset`, which has no address.
        PackedBit = 1 << 14,
        /// This shape is the base of a `Type`.
        Reflected = 1 << 15,
        /// It is a vector or an array whose elements are contiguous in memory.
        Contiguous = 1 << 16,
        /// It is a class whose move assignment could move a virtual base twice, which would leave
        /// that base empty. The runtime copies it instead.
        AssignedByCopy = 1 << 17,
        /// It is a reflected class whose default constructor cannot throw.
        NothrowConstructible = 1 << 18,
        /// It is a string of UTF-16 or UTF-32.
        Wide = 1 << 19,
        /// It is a `std::chrono::duration`, whose number is its `count()`.
        Duration = 1 << 20,
        /// It is a reflected class that derives from `enable_shared_from_this`.
        SharesItself = 1 << 21,
        /// It is a `std::vector` with the standard allocator, and its elements are not `bool`.
        StdVector = 1 << 24,
        /// It is a `std::pair` or a `std::tuple`, whose parts are at fixed offsets.
        FixedParts = 1 << 25,
    };

    /// Returns its kind. A class or enum whose `Type` cannot be found counts as opaque, or as its
    /// integer.
    Kind kind() const { return resolve_ && !resolve_() ? plain_kind_ : kind_; }
    /// Returns the `Type` of a struct or an enum, and otherwise null.
    const Type* type() const;
    /// Returns the type's `sizeof`.
    std::size_t size() const { return complete().size_; }
    /// Returns the type's `alignof`.
    std::size_t alignment() const { return complete().alignment_; }
    /// Returns true if the type has this trait.
    bool can(Trait trait) const { return (complete().traits_ & trait) != 0; }

    /// Returns the shape of a container's elements, a pointer's target, a map's values or a pair's
    /// `second`. For other kinds it returns null.
    const Shape* element() const;
    /// Returns the shape of a map's or set's keys, or of a pair's `first`. For other kinds it
    /// returns null.
    const Shape* key() const;
    /// Returns the shapes of a tuple's elements or a variant's alternatives. That of a
    /// `std::monostate` is null.
    Span<const Shape*> parts() const;
    /// Returns the shape as which a `Kind::Converted` value is read and written, and otherwise
    /// null.
    const Shape* converted() const;
    /// Returns how a pointer owns its target.
    Ownership ownership() const;
    /// Returns the signature of a `std::function` or an event, and otherwise null.
    const Signature* signature() const;

    // The next four functions work on your own storage, which needs `size()` and `alignment()`. A
    // `Value` manages the storage for you.

    /// Constructs a default value in `storage`.
    Result<> construct(void* storage) const;
    /// Constructs a copy of `source` in `storage`.
    Result<> copy_construct(void* storage, const void* source) const;
    /// Constructs a value in `storage` by moving from `source`.
    Result<> move_construct(void* storage, void* source) const;
    /// Runs the destructor, and leaves the storage to the caller.
    Result<> destroy(void* object) const;

    /// Returns the shape that has the size and the traits. For a struct that is its `Type`, since
    /// the struct may be in another library or be incomplete here.
    const Shape& complete() const;

    /// The type's `mirrorc::cpp_id`.
    std::uint64_t cpp_id = 0;
    Kind kind_ = Kind::Opaque;
    Kind plain_kind_ = Kind::Opaque;
    std::uint32_t traits_ = 0;
    std::uint32_t size_ = 0;
    std::uint32_t alignment_ = 1;
    detail::Manager manage_ = nullptr;
    detail::Resolver resolve_ = nullptr;
};

/// Says how an argument is passed. Each enumerator allows the function more than the one before.
enum class Passing : std::uint8_t {
    /// The function gets a copy.
    Value,
    /// The function may read the caller's object.
    ConstReference,
    /// The function may change the caller's object.
    Reference,
    /// The function may move from the caller's object. The parameter is an rvalue reference, or a
    /// value of a type that cannot be copied.
    Move,
};

/// A parameter of a reflected function.
struct Parameter {
    /// Its name, which is empty where the declaration gives none.
    std::string_view name;
    /// Its type, without `const` and without the reference.
    const Shape* shape;
    /// How the argument is passed.
    Passing passing;
    /// The default argument as written, or empty.
    std::string_view default_text = {};
};

/// The parameters and the result of a function, a `std::function` or an event.
struct Signature {
    detail::Thunk thunk_;
    /// The parameters, in order. They do not include the object of a method.
    Span<Parameter> parameters = {};
    /// How many arguments a call must give.
    std::uint32_t required = 0;
    /// The type of the result, or null for `void`.
    const Shape* result = nullptr;
    /// Whether the result is returned by value or by reference.
    Passing result_passing = Passing::Value;
};

namespace detail {

// In the shapes below, a function pointer is null if the type lacks that operation.

/// Its functions work on the bytes of the string's own code units. <mirrorc/detail/text.h> converts
/// those to and from UTF-8.
struct StringShape : Shape {
    std::string_view (*view)(void* string) = nullptr;
    bool (*assign)(void* string, std::string_view bytes) = nullptr;
    std::size_t unit_size = 1;
};

struct BitShape : Shape {
    bool (*get)(void* container, std::size_t index) = nullptr;
    void (*set)(void* container, std::size_t index, bool value) = nullptr;
};

using EntryCallback = Callback<Result<>(const void* key, const void* value)>;

struct ContainerShape : Shape {
    const Shape* element_shape = nullptr;
    const Shape* key_shape = nullptr;
    /// This replaces `at` where the elements have no address.
    const BitShape* bit = nullptr;
    std::size_t (*count)(void* container) = nullptr;
    const void* (*at)(void* container, std::size_t index) = nullptr;
    /// It may fail silently, so the caller checks the count afterwards. A hash table only reserves
    /// space.
    void (*resize)(void* container, std::size_t count) = nullptr;
    Result<> (*each)(void* container, EntryCallback visit) = nullptr;
    const void* (*find)(void* container, const void* key) = nullptr;
    /// Moves from the key and the value. A vector or an optional appends the value.
    void (*insert)(void* container, void* key, void* value) = nullptr;
    void (*erase)(void* container, const void* key) = nullptr;
};

/// A tuple or a variant. For a variant, `count` returns the number of alternatives, and `at`
/// returns null for all but the current one.
struct PartsShape : ContainerShape {
    Span<const Shape*> part_shapes = {};
    /// Calls the variant's own `index()`.
    std::size_t (*index)(void* variant) = nullptr;
    /// Moves from `value`, or makes a default value if that is null. It returns false if it cannot.
    bool (*emplace)(void* variant, std::size_t index, void* value) = nullptr;
};

struct ConvertedShape : ContainerShape {
    const Shape* value_shape = nullptr;
    /// Fills `value`, which must be a default value of `value_shape`.
    void (*read)(void* source, void* value) = nullptr;
    /// Copies from the value.
    void (*write)(void* target, void* value) = nullptr;
    /// Inserts a copy of each element of `list` under `key`, or returns false if the key is already
    /// present. Only a multimap with a standard comparison has this.
    bool (*add_group)(void* multimap, const void* key, const void* list) = nullptr;
    /// It is true if `read` fills the list in an arbitrary order.
    bool is_unordered = false;
};

struct PointerShape : Shape {
    const Shape* target_shape = nullptr;
    Ownership owns = Ownership::Borrowed;
    const void* (*get)(void* pointer) = nullptr;
    void (*reset)(void* pointer) = nullptr;
    /// Points at an object that the pointer does not own, or that counts its own references.
    void (*bind)(void* pointer, void* target) = nullptr;
    /// Takes ownership of an object that `new` made.
    void (*adopt)(void* pointer, void* target) = nullptr;
    void (*release)(void* pointer) = nullptr;
    /// The shape of a type such as `shared_ptr<const void>`, through which pointers to different
    /// types share ownership.
    const Shape* owner_shape = nullptr;
    void (*get_owner)(void* pointer, void* owner) = nullptr;
    void (*share)(void* pointer, void* owner, void* target) = nullptr;
    /// Returns true if a shared pointer is the only owner of its target.
    bool (*is_sole_owner)(void* pointer) = nullptr;
};

struct CallableShape : Shape {
    Signature call;
    bool (*is_set)(void* function);
};

/// Returns true if `test` accepts the shape of a key, an element, a part or a target of `shape`.
template <class Test>
bool any_inner(const Shape& shape, const Test& test) {
    if (shape.kind_ != Kind::Tuple && shape.kind_ != Kind::Variant)
        return (shape.key() && test(*shape.key())) || (shape.element() && test(*shape.element()));
    for (const Shape* part : shape.parts()) {
        if (part && test(*part))
            return true;
    }
    return false;
}

} // namespace detail
} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
