// Creates and destroys the host's objects, and maps between their addresses and their ids.
#include "internal.h"

#include <new>

namespace mirrorc::bridge::detail {

Library& library() {
    static Library own;
    return own;
}

void LiveObjects::add(std::uint64_t id, Ref object) {
    const auto start = reinterpret_cast<std::uintptr_t>(object.data());
    const std::lock_guard lock(mutex_);
    by_id_[id] = object;
    by_address_[start] = {start + object.shape().size(), id};
}

void LiveObjects::remove(const void* object) {
    const std::lock_guard lock(mutex_);
    const auto found = by_address_.find(reinterpret_cast<std::uintptr_t>(object));
    by_id_.erase(found->second.second);
    by_address_.erase(found);
}

Ref LiveObjects::find(std::uint64_t id) {
    const std::lock_guard lock(mutex_);
    const auto found = by_id_.find(id);
    return found == by_id_.end() ? Ref() : found->second;
}

std::uint64_t LiveObjects::id_at(const void* address) {
    const auto wanted = reinterpret_cast<std::uintptr_t>(address);
    const std::lock_guard lock(mutex_);
    const auto after = by_address_.upper_bound(wanted);
    if (after == by_address_.begin())
        return 0;
    const auto [end, id] = std::prev(after)->second;
    return wanted < end ? id : 0;
}

std::uint64_t LiveObjects::id_of(Ref object) {
    const std::uint64_t id = id_at(object.data());
    const Type* const type = object.type();
    return id != 0 && type && find(id).cast(*type).data() == object.data() ? id : 0;
}

std::uint64_t id_at(const void* address) {
    return library().live.id_at(address);
}

void* address_of(std::uint64_t id, const Type& type) {
    const Ref object = library().live.find(id);
    return object ? object.cast(type).data() : nullptr;
}

namespace {

void free_storage(const Type& type, void* storage) {
    library().live.remove(storage);
    ::operator delete(storage, std::align_val_t(type.alignment()));
}

} // namespace

void* create(const void* data, std::uint64_t id, const mcb_reply* reply) {
    const Type& type = type_in(data);
    void* const storage = ::operator new(type.size(), std::align_val_t(type.alignment()));
    // The object is registered before its constructor runs, since that may ask for its `self`.
    library().live.add(id, Ref(storage, type));
    bool is_made = false;
    rows::guard(reply, [&] { is_made = static_cast<bool>(type.construct(storage)); });
    if (!is_made) {
        free_storage(type, storage);
        return nullptr;
    }
    relay_events(*static_cast<const rows::Binding*>(data), Ref(storage, type), id);
    return storage;
}

void destroy(const void* data, void* self) {
    if (is_reloading())
        forget_godot_methods();
    static_cast<void>(type_in(data).destroy(self));
    free_storage(type_in(data), self);
}

} // namespace mirrorc::bridge::detail
