// Watches and locates the objects that scripts borrow.
#include "internal.h"

#include <memory>

using namespace mirrorc;
using capi::ref_to;

mirrorc_watcher* mirrorc_watch_value(mirrorc_ref value) {
    static_assert(offsetof(script::Watch, address) == offsetof(mirrorc_watcher, address));
    auto* const watch = new script::Watch;
    script::watch(*watch, ref_to(value));
    return reinterpret_cast<mirrorc_watcher*>(watch);
}

mirrorc_watcher* mirrorc_watch_tracked(mirrorc_ref value) {
    auto watch = std::make_unique<script::Watch>();
    const bool is_watched = script::watch_if_tracked(*watch, ref_to(value));
    return is_watched ? reinterpret_cast<mirrorc_watcher*>(watch.release()) : nullptr;
}

mirrorc_watcher* mirrorc_watch(void* object) {
    return mirrorc_watch_value({object, capi::erased(&mirrorc::shape_of<std::uint8_t>())});
}

void mirrorc_unwatch(mirrorc_watcher* watcher) {
    auto* const watch = reinterpret_cast<script::Watch*>(watcher);
    if (watch)
        script::unwatch(*watch);
    delete watch;
}

void mirrorc_invalidate(const void* object, std::size_t size) {
    script::end_range(object, size);
}

bool mirrorc_find_owner(mirrorc_ref object, mirrorc_ref wanted, mirrorc_location* result) {
    script::Location found =
        script::find_owner(ref_to(object), wanted.data, &capi::shape_of(wanted.shape));
    const bool is_in_set = found.holder.kind() == Kind::Set && !found.is_behind_pointer;
    const Ref key = is_in_set ? found.value : found.key;
    // A caller finds the element again with a copy of its key.
    if (!found.holder || (key && !key.shape().can(Shape::CopyConstructible)))
        return false;

    Ref slot = found.holder;
    if (found.is_behind_pointer && key)
        slot = found.holder.find(key).value_or({});
    else if (found.is_behind_pointer && !is_pointer(slot.kind()))
        slot = script::find_target(found.holder, found.value.data(), found.index);
    *result = {capi::erased(found.holder),
               found.index,
               key.data(),
               capi::erased(slot),
               capi::erased(found.value),
               found.is_behind_pointer};
    return static_cast<bool>(slot);
}

void* mirrorc_find_element(mirrorc_ref container, const void* target, std::size_t* hint) {
    return script::find_target(ref_to(container), target, *hint).data();
}

void* mirrorc_find_pointer(mirrorc_ref value, const mirrorc_shape* pointer, const void* target) {
    const detail::PointerShape& wanted = *detail::pointer_of(capi::shape_of(pointer));
    void* found = nullptr;
    script::walk(ref_to(value), [&](Ref part) {
        const Shape& shape = part.shape();
        if (shape.cpp_id == wanted.cpp_id && wanted.get(part.data()) == target) {
            found = part.data();
            return script::Step::Stop;
        }
        const bool is_shared = is_pointer(shape.kind_) && shape.ownership() != Ownership::Unique;
        return is_shared || script::is_flat(shape) ? script::Step::Skip : script::Step::Enter;
    });
    return found;
}
