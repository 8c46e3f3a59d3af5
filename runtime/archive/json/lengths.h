// Looks ahead for the length of a list, so that its vector is allocated once and no element moves.
#pragma once

#include "../internal.h"

namespace mirrorc::saving {

class ListLengths {
public:
    explicit ListLengths(std::string_view text) : text_(text) {}

    /// Returns the length of the list that starts just before `at`. In malformed text it may be
    /// wrong, but it is never above the number of bytes.
    std::size_t of(const char* at);

private:
    struct KnownLength {
        const char* start;
        std::size_t length;
    };

    std::size_t count(const char* start);
    void count_all();

    std::string_view text_;
    /// Nested lists are scanned once for each level. When this total grows too large, `count_all`
    /// scans the whole text once.
    std::size_t bytes_seen_ = 0;
    bool has_counted_all_ = false;
    /// The longer lists of the whole text, in their order.
    Buffer<KnownLength> known_;
};

} // namespace mirrorc::saving
