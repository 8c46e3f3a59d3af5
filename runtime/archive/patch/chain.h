// The order of a list's elements, as a linked list, so that a move takes constant time.
#pragma once

#include "../internal.h"

namespace mirrorc::saving::patching {

/// Elements are numbered from one, and keep their numbers as they move. Zero means both ends.
class Chain {
public:
    explicit Chain(std::size_t count) {
        links_.reserve(count + 1);
        for (std::size_t at = 0; at <= count; ++at)
            links_.push_back({at == 0 ? count : at - 1, at == count ? 0 : at + 1});
    }

    std::size_t previous(std::size_t element) const { return links_[element].previous; }
    std::size_t next(std::size_t element) const { return links_[element].next; }

    /// Adds an element, and returns its number.
    std::size_t add_after(std::size_t other) {
        links_.emplace_back();
        link(links_.size() - 1, other);
        return links_.size() - 1;
    }

    void move_after(std::size_t element, std::size_t other) {
        remove(element);
        link(element, other);
    }

    void remove(std::size_t element) {
        links_[previous(element)].next = next(element);
        links_[next(element)].previous = previous(element);
    }

private:
    struct Links {
        std::size_t previous;
        std::size_t next;
    };

    void link(std::size_t element, std::size_t other) {
        links_[element] = {other, next(other)};
        links_[next(other)].previous = element;
        links_[other].next = element;
    }

    Buffer<Links> links_;
};

} // namespace mirrorc::saving::patching
