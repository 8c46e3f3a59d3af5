// `Value`, which owns a value of any type.
#pragma once

#include <mirrorc/ref.h>

namespace mirrorc {

/// Supplies the memory for each `Value` that is too large for its own buffer, default instances
/// included. `allocate` must not return null.
struct Allocator {
    /// Returns `size` bytes with the given alignment.
    void* (*allocate)(void* context, std::size_t size, std::size_t alignment);
    /// Frees memory from `allocate`, and is given the same size and alignment.
    void (*deallocate)(void* context, void* memory, std::size_t size, std::size_t alignment);
    /// This pointer is passed to both functions.
    void* context = nullptr;
};

/// Sets the allocator for new values. Null restores `operator new`. An allocator must outlive the
/// values that it has allocated.
MIRRORC_API void set_allocator(const Allocator* allocator);

/// Owns a value of any type, such as the result of a reflected call. It stores up to 32 bytes
/// without allocating. The result of a function that returns a reference only refers to its object.
/// A result also keeps the converted arguments that it may point into.
class MIRRORC_API Value {
public:
    // This is not `= default`, because `Value()` would then zero the buffer.
    Value() {}
    /// Takes over the other's contents, and leaves it empty.
    Value(Value&& other) noexcept { take(other); }
    /// Destroys the present contents, and takes over the other's.
    Value& operator=(Value&& other) noexcept;
    ~Value() {
        if (needs_release_)
            release();
    }

    /// Makes a default value of any shape: a property's, an element's, a key's, or a `Type`.
    static Result<Value> make(const Shape& shape);
    /// Makes a value of this shape by copying, moving or converting `source`.
    static Result<Value> make(const Shape& shape, Ref source);
    /// Makes a copy of `source`, or moves from it if the `Ref` allows that.
    static Result<Value> copy(Ref source);

    /// Returns true unless it is empty, as the result of a `void` function is.
    explicit operator bool() const { return static_cast<bool>(ref_); }

    /// Returns a reference to the contents.
    Ref ref() { return ref_; }
    /// Returns a read-only reference to the contents.
    Ref ref() const { return ref_.as_const(); }
    /// Lets you pass a `Value` wherever a `Ref` is expected.
    operator Ref() & { return ref(); }
    /// Lets you pass a constant `Value` as a read-only `Ref`.
    operator Ref() const& { return ref(); }
    /// Lets the callee move from the contents, unless the value only refers to an object.
    operator Ref() && { return is_reference_ ? ref_ : ref_.moved(); }

    /// Returns the contents if they are a `T` or derive from it, and otherwise null.
    template <class T>
    T* as() {
        return ref_.as<T>();
    }
    /// Returns the contents for reading if they are a `T` or derive from it, and otherwise null.
    template <class T>
    const T* as() const {
        return ref_.as<const T>();
    }
    /// Returns a copy of the contents, converted to `T` as by `Ref::get`.
    template <class T>
    Result<T> get() const {
        return ref_.get<T>();
    }

private:
    friend struct ValueAccess;

    static constexpr std::size_t capacity = 32;

    /// Returns storage for a value. The caller constructs the value and then calls `commit`. If the
    /// constructor throws, the storage is freed and no destructor runs.
    void* prepare(const Shape& shape) {
        return (shape.traits_ & Shape::Plain) != 0 ? buffer_ : prepare_object(shape);
    }
    void commit(void* storage, const Shape& shape) {
        ref_.data_ = storage;
        ref_.shape_ = &shape;
        ref_.access_ = Passing::Reference;
    }

    void* prepare_object(const Shape& shape);
    void take(Value& other) noexcept;
    void release() noexcept;

    struct Block {
        void* memory;
        const Allocator* allocator;
        std::size_t size;
        std::size_t alignment;
    };

    union {
        alignas(16) unsigned char buffer_[capacity];
        Block block_;
    };
    Ref ref_;
    bool needs_release_ = false;
    bool has_block_ = false;
    bool is_reference_ = false;
    /// It is true if the block is a `detail::Temporaries`, which contains the value too.
    bool has_temporaries_ = false;
};

namespace detail {
struct Temporaries;
}

/// Gives the runtime access to the private members of `Value`.
struct ValueAccess {
    static void* prepare(Value& value, const Shape& shape) { return value.prepare(shape); }
    static void commit(Value& value, void* storage, const Shape& shape) {
        value.commit(storage, shape);
    }
    /// Makes a `Shape::Plain` value, whose bytes `fill` writes. The value is empty if `shape` is
    /// null.
    template <class Fill>
    MIRRORC_INLINE static Result<Value> plain(const Shape* shape, Fill fill) {
        Result<Value> result{std::in_place_t{}};
        Value& value = *result;
        if (shape)
            value.commit(value.buffer_, *shape);
        fill(value.buffer_);
        return result;
    }
    static void refer(Value& value, Ref ref) {
        value.ref_ = ref;
        value.is_reference_ = true;
    }
    /// Gives an empty value ownership of `temporaries`, and makes it refer to their result.
    static void adopt(Value& value, detail::Temporaries* temporaries);
    /// Returns true if a copy of `value` would point into temporaries that `value` owns.
    MIRRORC_API static bool points_into_temporaries(const Value& value);
};

} // namespace mirrorc
