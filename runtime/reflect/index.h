// A hash table of types that is read without a lock.
#pragma once

#include <mirrorc/detail/buffer.h>
#include <mirrorc/type.h>

#include <atomic>

namespace mirrorc::detail {

/// Writers must share a lock. A reader may be using any part of the table at any time. So the table
/// copies its keys, whose libraries may unload, and frees nothing while it is in use. A key that is
/// added again reuses its old entry, so reloading a library costs no memory.
template <class Key, class Stored>
class Index {
public:
    const Type* find(Key key) const {
        const Entry* entry = locate(key);
        return entry ? entry->current.load(std::memory_order_acquire) : nullptr;
    }

    /// If several types have one key, `find` returns the one that was added last.
    void add(Key key, const Type* type) {
        Entry* entry = locate(key);
        if (!entry) {
            entry = new Entry{Stored(key), {}, {}};
            make_room();
            place(*buckets_.load(), entry);
        }
        entry->providers.push_back(type);
        entry->current = type;
    }

    void remove(Key key, const Type* type) {
        Entry& entry = *locate(key);
        entry.providers.remove(type);
        entry.current = entry.providers.empty() ? nullptr : entry.providers.back();
    }

    /// Frees all memory. No reader may be using the table.
    void free() {
        const Buckets* buckets = buckets_.exchange(nullptr);
        for (std::size_t at = 0; buckets && at <= buckets->mask; ++at)
            delete buckets->entries[at].load();
        while (buckets) {
            delete[] buckets->entries;
            delete std::exchange(buckets, buckets->previous);
        }
        count_ = 0;
    }

private:
    struct Entry {
        Stored key;
        std::atomic<const Type*> current;
        Buffer<const Type*> providers;
    };

    struct Buckets {
        std::size_t mask;
        std::atomic<Entry*>* entries;
        const Buckets* previous;
    };

    static std::size_t hash(std::string_view name) { return hash_name(name); }
    static std::size_t hash(std::uint64_t id) { return static_cast<std::size_t>(id ^ id >> 32); }
    static bool same(std::string_view left, std::string_view right) {
        return same_name(left, right);
    }
    static bool same(std::uint64_t left, std::uint64_t right) { return left == right; }

    Entry* locate(Key key) const {
        const Buckets* buckets = buckets_.load(std::memory_order_acquire);
        if (!buckets)
            return nullptr;
        for (std::size_t at = hash(key);; ++at) {
            Entry* entry = buckets->entries[at & buckets->mask].load(std::memory_order_acquire);
            if (!entry || same(key, entry->key))
                return entry;
        }
    }

    static void place(Buckets& buckets, Entry* entry) {
        std::size_t at = hash(entry->key);
        while (buckets.entries[at & buckets.mask].load())
            ++at;
        buckets.entries[at & buckets.mask] = entry;
    }

    /// Keeps the table at most a quarter full, because every further probe costs a cache miss.
    void make_room() {
        const Buckets* old = buckets_.load();
        const std::size_t capacity = old ? old->mask + 1 : 0;
        if (++count_ * 4 <= capacity)
            return;
        const std::size_t grown = old ? capacity * 2 : 256;
        auto* buckets = new Buckets{grown - 1, new std::atomic<Entry*>[grown](), old};
        for (std::size_t at = 0; at < capacity; ++at) {
            if (Entry* entry = old->entries[at].load())
                place(*buckets, entry);
        }
        buckets_ = buckets;
    }

    std::atomic<Buckets*> buckets_{nullptr};
    std::size_t count_ = 0;
};

} // namespace mirrorc::detail
