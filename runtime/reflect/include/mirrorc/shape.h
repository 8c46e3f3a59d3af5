// What the runtime knows about any C++ type that a property, a parameter or a result can have.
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
    /// Any string or string view.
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
    /// A sequence of fixed length, such as a C array or a `std::array`.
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
    /// A `std::variant`.
    Variant,
    /// A type that is read and written as a whole value of another: an atomic as its number, a
    /// multimap as a map of lists, and a multiset or a span as a list.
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

/// The name that `mirrorc model` uses, such as `f32`.
MIRRORC_API std::string_view to_string(Kind kind);

/// Says how a pointer owns its target.
enum class Ownership : std::uint8_t {
    /// It owns nothing, like a raw pointer.
    Borrowed,
    /// It is the only owner, like `std::unique_ptr`.
    Unique,
    /// It is one of several owners, like `std::shared_ptr`.
    Shared,
    /// It owns nothing but knows when its target has gone, like `std::weak_ptr`.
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
        /// A number, an enum or a raw pointer: zero bytes are its default, and bytes its value.
        Plain = 1 << 10,
        /// A string that does not own its text, or a span.
        View = 1 << 11,
        /// A string whose text is followed by a zero.
        Terminated = 1 << 12,
        /// A pointer to `const`.
        ConstTarget = 1 << 13,
        /// An element of a `std::vector<bool>` or a `std::bitset`, which has no address.
        PackedBit = 1 << 14,
        /// This shape is the base of a `Type`.
        Reflected = 1 << 15,
        /// A vector or an array whose elements lie side by side.
        Contiguous = 1 << 16,
        /// A class whose move assignment could move a virtual base twice, and so leave it empty.
        AssignedByCopy = 1 << 17,
        /// A reflected class whose default constructor cannot throw.
        NothrowConstructible = 1 << 18,
        /// A string of UTF-16 or UTF-32.
        Wide = 1 << 19,
        /// A `std::chrono::duration`, whose number is its `count()`.
        Duration = 1 << 20,
        /// A `std::vector` with the standard allocator, and not of `bool`.
        StdVector = 1 << 24,
        /// A `std::pair` or a `std::tuple`, whose parts lie at fixed places inside it.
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

    /// What a container holds or a pointer points to: a map's value, a pair's second. Or null.
    const Shape* element() const;
    /// A map's or set's key, a pair's first. Or null.
    const Shape* key() const;
    /// The elements of a tuple, or the alternatives of a variant. A `std::monostate` is null.
    Span<const Shape*> parts() const;
    /// What a `Kind::Converted` value is read and written as; otherwise null.
    const Shape* converted() const;
    /// Returns how a pointer owns its target.
    Ownership ownership() const;
    /// Returns the signature of a `std::function` or an event, and otherwise null.
    const Signature* signature() const;

    // For hosts that bring their own storage, of `size()` and `alignment()`. See also `Value`.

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

    /// `mirrorc::cpp_id` of the type.
    std::uint64_t cpp_id = 0;
    Kind kind_ = Kind::Opaque;
    Kind plain_kind_ = Kind::Opaque;
    std::uint32_t traits_ = 0;
    std::uint32_t size_ = 0;
    std::uint32_t alignment_ = 1;
    detail::Manager manage_ = nullptr;
    detail::Resolver resolve_ = nullptr;
};

/// Says how an argument is passed, in order of how much the function may do to it.
enum class Passing : std::uint8_t {
    /// The function gets a copy.
    Value,
    /// The function may read the caller's object.
    ConstReference,
    /// The function may change the caller's object.
    Reference,
    /// An rvalue reference, or by value where the type cannot be copied.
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

// In these, an operation that the type lacks is null.

/// These two work on the bytes of the string's own code units. <mirrorc/detail/text.h> gives UTF-8.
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
    /// Stands in for `at` where elements have no address.
    const BitShape* bit = nullptr;
    std::size_t (*count)(void* container) = nullptr;
    const void* (*at)(void* container, std::size_t index) = nullptr;
    /// Does what it can: the caller checks the count afterwards. A hash table only makes room.
    void (*resize)(void* container, std::size_t count) = nullptr;
    Result<> (*each)(void* container, EntryCallback visit) = nullptr;
    const void* (*find)(void* container, const void* key) = nullptr;
    /// Moves from the key and the value. A vector or an optional takes the value as its last.
    void (*insert)(void* container, void* key, void* value) = nullptr;
    void (*erase)(void* container, const void* key) = nullptr;
};

/// A tuple or a variant. For a variant, `count` gives the number of its alternatives, and `at`
/// gives null for each but the one that it holds.
struct PartsShape : ContainerShape {
    Span<const Shape*> part_shapes = {};
    /// The variant's own `index()`.
    std::size_t (*index)(void* variant) = nullptr;
    /// Moves from `value`, or makes a default value if that is null. False if it cannot.
    bool (*emplace)(void* variant, std::size_t index, void* value) = nullptr;
};

struct ConvertedShape : ContainerShape {
    const Shape* value_shape = nullptr;
    /// Fills a default value of that shape.
    void (*read)(void* source, void* value) = nullptr;
    /// Copies from the value.
    void (*write)(void* target, void* value) = nullptr;
    /// Of a multimap whose keys are the same only if they are equal. It copies the elements of a
    /// list in under one key, or says false if it has that key already.
    bool (*add_group)(void* multimap, const void* key, const void* list) = nullptr;
    /// The order of the list that `read` fills means nothing.
    bool is_unordered = false;
};

struct PointerShape : Shape {
    const Shape* target_shape = nullptr;
    Ownership owns = Ownership::Borrowed;
    const void* (*get)(void* pointer) = nullptr;
    void (*reset)(void* pointer) = nullptr;
    /// Points at an object that lives on without it, or that counts its own references.
    void (*bind)(void* pointer, void* target) = nullptr;
    /// Takes over an object that `new` made.
    void (*adopt)(void* pointer, void* target) = nullptr;
    void (*release)(void* pointer) = nullptr;
    /// The pointer to `const void` through which pointers of one family share an owner.
    const Shape* owner_shape = nullptr;
    void (*get_owner)(void* pointer, void* owner) = nullptr;
    void (*share)(void* pointer, void* owner, void* target) = nullptr;
    /// Whether a shared pointer is the only owner of its target.
    bool (*is_sole_owner)(void* pointer) = nullptr;
};

struct CallableShape : Shape {
    Signature call;
    bool (*is_set)(void* function);
};

/// Whether `test` holds for a key, an element, a part or a target of the shape.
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
