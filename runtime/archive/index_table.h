// A hash table for the millions of objects of a graph, with no allocation for each of them.
#pragma once

#include "internal.h"

namespace mirrorc::saving {

/// Keeps its entries in insertion order. `Entry::key` must have `==` and `hash()`. Adding an entry
/// moves the others.
template <class Entry>
class IndexTable {
public:
    using Key = decltype(Entry::key);

    Entry* find(const Key& key) const {
        const std::uint32_t position = entries.empty() ? 0 : slot_of(key);
        return position == 0 ? nullptr : &entries[position - 1];
    }

    /// Adds a default entry if there is none.
    Entry& operator[](const Key& key) {
        if (2 * entries.size() >= slots_.size())
            grow();
        std::uint32_t& position = slot_of(key);
        if (position == 0) {
            entries.emplace_back().key = key;
            position = static_cast<std::uint32_t>(entries.size());
        }
        return entries[position - 1];
    }

    void clear() {
        entries.clear();
        slots_.free();
    }

    Buffer<Entry> entries;

private:
    std::uint32_t& slot_of(const Key& key) const {
        const std::size_t mask = slots_.size() - 1;
        auto at = static_cast<std::size_t>(key.hash() * 0x9e3779b97f4a7c15 >> (64 - bits_));
        while (slots_[at] != 0 && !(entries[slots_[at] - 1].key == key))
            at = (at + 1) & mask;
        return slots_[at];
    }

    void grow() {
        bits_ = slots_.empty() ? 4 : bits_ + 1;
        slots_.free();
        slots_.extend(std::size_t{1} << bits_);
        std::uint32_t position = 0;
        for (const Entry& entry : entries)
            slot_of(entry.key) = ++position;
    }

    /// Positions in `entries`, counted from one.
    Buffer<std::uint32_t> slots_;
    int bits_ = 0;
};

struct NumberKey {
    NumberKey(std::uint64_t number = 0) : bits(number) {}
    NumberKey(const void* address) : bits(reinterpret_cast<std::uintptr_t>(address)) {}

    bool operator==(NumberKey other) const { return bits == other.bits; }
    /// A file chooses its `$id`s, and must not be able to make them collide. So the hash includes
    /// the address of a static, which differs from run to run.
    std::uint64_t hash() const {
        static const char anchor = 0;
        const std::uint64_t mixed =
            (bits ^ reinterpret_cast<std::uintptr_t>(&anchor)) * 0xd6e8feb86659fd93;
        return mixed ^ mixed >> 32;
    }

    std::uint64_t bits;
};

/// An entry for a table that stores one count for each key.
struct KeyCount {
    NumberKey key;
    std::size_t count;
};

} // namespace mirrorc::saving
