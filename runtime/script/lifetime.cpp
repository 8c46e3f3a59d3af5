// The ways in which an object ends for scripts.
#include "internal.h"

#include <mirrorc/tracked.h>

namespace mirrorc {

/// It is never destroyed, because finalizers may run while the process exits.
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
    if (object)
        all.watches.add(watch, object);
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
    keep_for_good(start, size);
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

Ref script::find_target(Ref container, const void* address, std::size_t& hint) {
    const auto points_there = [&](Ref pointer) {
        if (!is_pointer(pointer.shape().kind_))
            return false;
        const auto& shape = static_cast<const detail::PointerShape&>(pointer.shape());
        return (shape.get && shape.get(pointer.data()) == address) ||
               pointer.target().value_or({}).data() == address;
    };
    if (const Result<Ref> hinted = container.at(hint); hinted && points_there(*hinted))
        return *hinted;

    Ref found;
    std::size_t index = 0;
    static_cast<void>(container.for_each([&](Ref, Ref element) -> Result<> {
        if (!points_there(element)) {
            ++index;
            return {};
        }
        found = element;
        hint = index;
        return Error::NotFound;
    }));
    return found;
}

script::Location script::find_owner(Ref object, const void* address) {
    Location found;
    const auto surrounds = [&](Ref value) {
        return Block{value, value ? value.shape().size() : 0, {}}.holds(address);
    };
    const auto is_in = [&](Ref slot) {
        const Ownership ownership = slot.shape().ownership();
        found.is_behind_pointer = ownership == Ownership::Unique || ownership == Ownership::Shared;
        found.value = found.is_behind_pointer ? slot.target().value_or({}) : slot;
        return surrounds(found.value);
    };
    const auto is_among = [&](Ref container) {
        const Shape& element = *container.shape().element();
        if (container.shape().can(Shape::Contiguous) && element.kind() == Kind::Struct) {
            const Ref first = container.at(0).value_or({});
            found.index = (number_of(address) - number_of(first.data())) / element.size();
            return found.index < container.size() && is_in(*container.at(found.index));
        }
        found.index = 0;
        return !container.for_each([&](Ref key, Ref slot) -> Result<> {
            found.key = key;
            if (is_in(slot))
                return Error::NotFound;
            ++found.index;
            return {};
        });
    };

    const bool is_found = walk(object, [&](Ref part) {
        const Shape& shape = part.shape();
        if (is_flat(shape) || shape.can(Shape::TriviallyCopyable))
            return Step::Skip;
        if (shape.kind_ == Kind::Struct)
            return Step::Enter;
        found = {part};
        const Shape* const element = shape.element();
        if (is_pointer(shape.kind_))
            return is_in(part) ? Step::Stop : Step::Skip;
        const bool may_own =
            element && (!is_pointer(element->kind_) || element->ownership() != Ownership::Borrowed);
        return may_own && is_among(part) ? Step::Stop : Step::Skip;
    });
    return is_found ? found : Location();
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
    script::keep_for_good(reinterpret_cast<const char*>(this) - mirrorc_offset_, mirrorc_size_);
}

void Tracked::mirrorc_end_references() noexcept {
    const char* const start = reinterpret_cast<const char*>(this) - mirrorc_offset_;
    script::end_range(start, mirrorc_size_, cpp_id<Tracked>);
}

} // namespace mirrorc
