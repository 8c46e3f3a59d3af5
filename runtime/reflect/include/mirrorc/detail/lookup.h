// A small replacement for `std::unordered_map`, which instantiates well over a hundred functions
// for each value type.
#pragma once

#include <cstddef>
#include <cstdint>

namespace mirrorc::detail {

struct LookupKey {
    LookupKey(std::uint64_t number) : bits(number) {}
    LookupKey(const void* address) : bits(reinterpret_cast<std::uintptr_t>(address)) {}

    std::uint64_t bits;
};

/// A hash table whose keys are addresses or numbers. A value keeps its address until it is erased.
template <class T>
class Lookup {
public:
    Lookup() = default;
    Lookup(const Lookup&) = delete;
    ~Lookup() { clear(); }

    bool empty() const { return count_ == 0; }
    std::size_t size() const { return count_; }

    T* find(LookupKey key) const {
        Entry* const entry = empty() ? nullptr : link_to(key);
        return entry ? &entry->value : nullptr;
    }

    /// Returns the key's value, and first adds a default one if there is none.
    T& operator[](LookupKey key) {
        if (T* const present = find(key))
            return *present;
        if (count_ == bucket_count())
            grow();
        Entry* const added = link_to(key) = new Entry{key.bits, nullptr, {}};
        ++count_;
        return added->value;
    }

    /// Adds the key with this value and returns true. If the key is present, it changes nothing and
    /// returns false.
    bool insert(LookupKey key, const T& value) {
        if (find(key))
            return false;
        (*this)[key] = value;
        return true;
    }

    /// Visits the values in no particular order. `visit` must not add or erase any.
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (std::size_t at = 0; at < bucket_count(); ++at) {
            for (Entry* entry = buckets_[at]; entry; entry = entry->next)
                visit(entry->value);
        }
    }

    /// Removes the key, and returns whether it was present.
    bool erase(LookupKey key) {
        if (!find(key))
            return false;
        Entry*& link = link_to(key);
        Entry* const erased = link;
        link = erased->next;
        --count_;
        delete erased;
        return true;
    }

    /// Removes every entry, and frees all memory.
    void clear() {
        take_each([](Entry* entry) { delete entry; }, nullptr, 0);
        count_ = 0;
    }

private:
    struct Entry {
        std::uint64_t key;
        Entry* next;
        T value;
    };

    std::size_t bucket_count() const { return buckets_ ? std::size_t{1} << bits_ : 0; }

    /// Returns the pointer to the key's entry, or the null pointer at the end of its chain.
    Entry*& link_to(LookupKey key) const {
        Entry** link = buckets_ + (key.bits * 0x9e3779b97f4a7c15 >> (64 - bits_));
        while (*link && (*link)->key != key.bits)
            link = &(*link)->next;
        return *link;
    }

    void grow() {
        const int bits = buckets_ ? bits_ + 1 : 4;
        take_each([this](Entry* entry) { link_to(entry->key) = entry; },
                  new Entry*[std::size_t{1} << bits](), bits);
    }

    /// Replaces the buckets, and passes each entry of the old ones to `take`.
    template <class Take>
    void take_each(const Take& take, Entry** buckets, int bits) {
        Entry** const old = buckets_;
        const std::size_t count = bucket_count();
        buckets_ = buckets;
        bits_ = bits;
        for (std::size_t at = 0; at < count; ++at) {
            while (Entry* const entry = old[at]) {
                old[at] = entry->next;
                entry->next = nullptr;
                take(entry);
            }
        }
        delete[] old;
    }

    Entry** buckets_ = nullptr;
    std::size_t count_ = 0;
    int bits_ = 0;
};

} // namespace mirrorc::detail
