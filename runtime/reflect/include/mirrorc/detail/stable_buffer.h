// A small replacement for `std::deque`, which instantiates about a hundred functions for each
// element type.
#pragma once

#include <mirrorc/detail/buffer.h>

#include <cstddef>

namespace mirrorc::detail {

/// A growable array whose elements keep their addresses when it grows.
template <class T>
class StableBuffer {
public:
    struct Iterator {
        T& operator*() const { return **at; }
        void operator++() { ++at; }
        bool operator!=(Iterator other) const { return at != other.at; }

        T* const* at;
    };

    StableBuffer() = default;
    StableBuffer(const StableBuffer&) = delete;
    ~StableBuffer() { clear(); }

    Iterator begin() const { return {elements_.begin()}; }
    Iterator end() const { return {elements_.end()}; }
    std::size_t size() const { return elements_.size(); }
    T& operator[](std::size_t index) const { return *elements_[index]; }

    /// Adds a default element.
    T& emplace_back() {
        // The space is reserved first, so that the element does not leak if memory runs out.
        elements_.reserve(size() + 1);
        return *elements_.push_back(new T());
    }

    void clear() {
        for (T* element : elements_)
            delete element;
        elements_.clear();
    }

private:
    Buffer<T*> elements_;
};

} // namespace mirrorc::detail
