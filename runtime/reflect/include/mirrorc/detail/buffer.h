// Small replacements for `std::vector` and `std::any_of`. Every user compiles the runtime, and a
// `std::vector` instantiates some sixty functions for each element type, and `std::any_of` ten for
// each call. These instantiate only a few.
#pragma once

#include <cstddef>
#include <new>

namespace mirrorc::detail {

/// A growable array. A value that you add must not be one of its own elements.
template <class T>
class Buffer {
public:
    Buffer() = default;
    Buffer(const Buffer& other) : Buffer() { append(other); }
    Buffer(Buffer&& other) noexcept
        : first_(other.first_), last_(other.last_), limit_(other.limit_) {
        other.first_ = other.last_ = other.limit_ = nullptr;
    }
    ~Buffer() { free(); }

    T* data() const { return first_; }
    T* begin() const { return first_; }
    T* end() const { return last_; }
    std::size_t size() const { return static_cast<std::size_t>(last_ - first_); }
    bool empty() const { return last_ == first_; }
    T& operator[](std::size_t index) const { return first_[index]; }
    T& back() const { return last_[-1]; }

    T& push_back(const T& value) {
        ::new (spare()) T(value);
        return *last_++;
    }

    T& push_back(T&& value) {
        ::new (spare()) T(static_cast<T&&>(value));
        return *last_++;
    }

    /// Adds a default element.
    T& emplace_back() {
        ::new (spare()) T();
        return *last_++;
    }

    /// Adds `value` in front of the element at `index`, or at the end.
    void insert(std::size_t index, const T& value) {
        push_back(value);
        for (T* gap = last_ - 1; gap != first_ + index; --gap)
            gap[0] = gap[-1];
        first_[index] = value;
    }

    void append(const Buffer& other) {
        for (const T& value : other)
            push_back(value);
    }

    /// Adds default elements until it has `count`.
    void extend(std::size_t count) {
        reserve(count);
        for (T* const wanted = first_ + count; last_ < wanted; ++last_)
            ::new (static_cast<void*>(last_)) T();
    }

    /// Drops all but the first `count`.
    void truncate(std::size_t count) {
        for (T* dropped = first_ + count; dropped != last_; ++dropped)
            dropped->~T();
        last_ = first_ + count;
    }

    void pop_back() { truncate(size() - 1); }
    void clear() { truncate(0); }

    void erase(T* gap) {
        for (; gap + 1 != last_; ++gap)
            gap[0] = static_cast<T&&>(gap[1]);
        pop_back();
    }

    /// Removes the first element that equals `value`, of which there must be one.
    void remove(const T& value) {
        T* found = first_;
        while (*found != value)
            ++found;
        erase(found);
    }

    void reserve(std::size_t wanted) {
        if (wanted > static_cast<std::size_t>(limit_ - first_))
            move_to(wanted > 2 * size() ? wanted : 2 * size());
    }

    void free() {
        clear();
        delete[] reinterpret_cast<Room*>(first_);
        first_ = last_ = limit_ = nullptr;
    }

private:
    struct Room {
        alignas(T) unsigned char bytes[sizeof(T)];
    };

    void* spare() {
        if (last_ == limit_)
            move_to(empty() ? 4 : 2 * size());
        return last_;
    }

    void move_to(std::size_t capacity) {
        T* const first = reinterpret_cast<T*>(new Room[capacity]);
        T* last = first;
        for (T& value : *this)
            ::new (static_cast<void*>(last++)) T(static_cast<T&&>(value));
        free();
        first_ = first;
        last_ = last;
        limit_ = first + capacity;
    }

    T* first_ = nullptr;
    T* last_ = nullptr;
    T* limit_ = nullptr;
};

template <class Range, class Test>
bool any_in(const Range& range, const Test& test) {
    for (const auto& element : range) {
        if (test(element))
            return true;
    }
    return false;
}

} // namespace mirrorc::detail
