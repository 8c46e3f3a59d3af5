// The table of watches.
#include "internal.h"

#include <mirrorc/tracked.h>

namespace mirrorc::script {

struct TrackedAccess {
    /// Tells the object's `Tracked` base, if it has one, which bytes are destroyed with it.
    static void prepare(Ref whole, const Type& type, void* part) {
        if (const Tracked* const tracked = type.tracked_ ? type.tracked_(part) : nullptr) {
            // A class that is not polymorphic may be borrowed as its base first, and as itself
            // later.
            if (whole.shape().size() > tracked->mirrorc_size_) {
                const std::uintptr_t offset = number_of(tracked) - number_of(whole.data());
                tracked->mirrorc_offset_ = static_cast<std::uint32_t>(offset);
                tracked->mirrorc_size_ = static_cast<std::uint32_t>(whole.shape().size());
            }
            return;
        }
        for (const Base& base : type.bases) {
            if (const Type* described = base.type())
                prepare(whole, *described, base.upcast(part));
        }
    }
};

namespace {

bool is_or_derives_from(const Shape& shape, std::uint64_t cpp_id) {
    const Type* const type = shape.type();
    return shape.cpp_id == cpp_id ||
           (type && detail::any_in(type->bases, [&](const Base& base) {
                return base.type() && is_or_derives_from(*base.type(), cpp_id);
            }));
}

void unlink_watch(Watch& watch) {
    *watch.link_ = watch.next_;
    if (watch.next_)
        watch.next_->link_ = watch.link_;
    watch.link_ = nullptr;
}

} // namespace

bool is_tracked(const Shape& shape) {
    const Type* const type = shape.type();
    return type && (type->tracked_ || detail::any_in(type->bases, [](const Base& base) {
                        return base.type() && is_tracked(*base.type());
                    }));
}

Watch*& Watches::bucket_of(std::uintptr_t region) const {
    return buckets_[std::uint64_t{region} * 0x9e3779b97f4a7c15 >> (64 - bits_)];
}

void Watches::link(Watch& watch) {
    Watch*& first = bucket_of(number_of(watch.address) >> region_bits);
    watch.next_ = first;
    watch.link_ = &first;
    if (first)
        first->link_ = &watch.next_;
    first = &watch;
}

void Watches::resize(int bits) {
    Watch** const old = buckets_;
    const std::size_t old_count = std::size_t{1} << bits_;
    buckets_ = bits == first_bits ? first_buckets_ : new Watch*[std::size_t{1} << bits]();
    bits_ = bits;
    for (std::size_t at = 0; at < old_count; ++at) {
        while (Watch* const moved = old[at]) {
            unlink_watch(*moved);
            link(*moved);
        }
    }
    if (old != first_buckets_)
        delete[] old;
}

void Watches::add(Watch& watch, Ref object) {
    const std::size_t count = count_.load(std::memory_order_relaxed);
    if (count >> bits_ != 0)
        resize(bits_ + 2);
    count_.store(count + 1, std::memory_order_relaxed);
    watch.address = object.data();
    watch.shape_ = &object.shape().complete();
    link(watch);

    const Ref whole = object.real();
    if (const Type* type = whole.type())
        TrackedAccess::prepare(whole, *type, whole.data());
}

void Watches::remove(Watch& watch) {
    drop_for_watch(watch);
    unlink_watch(watch);
    count_.store(count_.load(std::memory_order_relaxed) - 1, std::memory_order_relaxed);
    // A library that is unloaded must leave no memory behind.
    if (empty() && bits_ != first_bits)
        resize(first_bits);
}

void Watches::for_each_in(const void* start, std::size_t size, Callback<void(Watch&)> visit) const {
    if (size == 0)
        return;
    const std::uintptr_t first = number_of(start) >> region_bits;
    const std::uintptr_t regions = ((number_of(start) + size - 1) >> region_bits) - first + 1;
    const std::size_t bucket_count = std::size_t{1} << bits_;
    const bool visits_all = regions >= bucket_count;

    for (std::size_t at = 0; at < (visits_all ? bucket_count : regions) && !empty(); ++at) {
        Watch* next = visits_all ? buckets_[at] : bucket_of(first + at);
        while (Watch* const watch = next) {
            next = watch->next_;
            if (number_of(watch->address) - number_of(start) < size)
                visit(*watch);
        }
    }
}

void Watches::end(const void* start, std::size_t size, std::uint64_t cpp_id) {
    for_each_in(start, size, [&](Watch& watch) {
        const std::size_t room = size - (number_of(watch.address) - number_of(start));
        if (cpp_id != 0 && watch.shape_->size() > room &&
            !is_or_derives_from(*watch.shape_, cpp_id))
            return;
        remove(watch);
        watch.address = nullptr;
        if (watch.on_end)
            watch.on_end(watch);
    });
}

Watch* Watches::find(Ref object, void (*on_end)(Watch&)) const {
    Watch* watch = bucket_of(number_of(object.data()) >> region_bits);
    while (watch && (watch->address != object.data() || watch->on_end != on_end ||
                     watch->shape_->cpp_id != object.shape().cpp_id))
        watch = watch->next_;
    return watch;
}

} // namespace mirrorc::script
