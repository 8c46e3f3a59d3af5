// The ways in which scripts' references to an object expire.
#include "internal.h"

#include <mirrorc/tracked.h>

namespace mirrorc {

/// The tables are never destroyed, because finalizers may run while the process exits.
script::Lifetimes& script::lifetimes() {
    alignas(Lifetimes) static unsigned char storage[sizeof(Lifetimes)];
    static auto* const all = ::new (storage) Lifetimes;
    return *all;
}

void script::watch(Watch& watch, Ref object) {
    Lifetimes& all = lifetimes();
    const Locked lock(all.mutex);
    if (watch.link_)
        all.watches.remove(watch);
    watch.address = nullptr;
    if (object) {
        all.watches.add(watch, object);
        keep_for_watch(watch);
    }
}

bool script::watch_if_tracked(Watch& watch, Ref object) {
    if (!is_tracked(object.shape()))
        return false;
    const Locked lock(lifetimes().mutex);
    lifetimes().watches.add(watch, object);
    return true;
}

void script::unwatch(Watch& watch) {
    Lifetimes& all = lifetimes();
    const Locked lock(all.mutex);
    if (watch.link_)
        all.watches.remove(watch);
}

void script::end_range(const void* start, std::size_t size, std::uint64_t cpp_id) {
    Lifetimes& all = lifetimes();
    if (all.watches.empty())
        return;
    const Locked lock(all.mutex);
    all.watches.end(start, size, cpp_id);
}

void script::moving(const void* start, std::size_t size, std::uint64_t cpp_id) {
    Lifetimes& all = lifetimes();
    if (all.watches.empty())
        return;
    const Locked lock(all.mutex);
    keep_until_close(start, size);
    all.watches.end(start, size, cpp_id);
}

void script::ending_contents(Ref value) {
    const Watches& watches = lifetimes().watches;
    if (watches.empty() || value.shape().can(Shape::TriviallyCopyable))
        return;
    any_owned(value.real(), false, [&](const Block& block) {
        // Scripts copy numbers and text, so none of those is watched.
        if (!is_flat(block.first.shape()) || is_container(block.first.kind()))
            end_range(block.first.data(), block.size);
        return watches.empty();
    });
}

void script::ending(Ref value) {
    if (!value || lifetimes().watches.empty())
        return;
    const Ref whole = value.real();
    end_range(whole.data(), whole.shape().size(), whole.shape().cpp_id);
    ending_contents(whole);
}

void invalidate(Ref object) {
    script::ending(is_pointer(object.kind()) ? object.target().value_or({}) : object);
}

void invalidate_before_move(Ref object) {
    const Ref whole = (is_pointer(object.kind()) ? object.target().value_or({}) : object).real();
    if (whole)
        script::moving(whole.data(), whole.shape().size(), whole.shape().cpp_id);
}

void Tracked::mirrorc_pass_on() const noexcept {
    const script::Locked lock(script::lifetimes().mutex);
    script::keep_until_close(reinterpret_cast<const char*>(this) - mirrorc_offset_, mirrorc_size_);
}

void Tracked::mirrorc_end_references() noexcept {
    const char* const start = reinterpret_cast<const char*>(this) - mirrorc_offset_;
    script::end_range(start, mirrorc_size_, cpp_id<Tracked>);
}

} // namespace mirrorc
