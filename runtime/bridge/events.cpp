// Forwards the events of the host's objects to the host as signals.
#include "internal.h"

#include <mirrorc/event.h>

namespace mirrorc::bridge::detail {

namespace {

struct Relay : script::Callee {
    std::uint64_t source;
    const Property* event;
};

void relay(script::Callee& callee, void* const* arguments, void*) {
    const auto& own = static_cast<const Relay&>(callee);
    emit(Object(own.source), own.event->name, *own.event->shape->signature(), arguments);
}

Relay& new_relay(std::uint64_t source, const Property& event) {
    Relay& made = *new Relay{{}, source, &event};
    made.invoke = relay;
    made.destroy = [](script::Callee& it) { delete static_cast<Relay*>(&it); };
    // A copy of the object has this subscription too, and may outlive the original.
    made.is_loaded = [](const script::Callee& it) {
        return static_cast<bool>(library().live.find(static_cast<const Relay&>(it).source));
    };
    return made;
}

} // namespace

void relay_events(const rows::Binding& binding, Ref object, std::uint64_t id) {
    for (const rows::Field& row : binding.events) {
        const Property& event = row.owner()->properties[row.index];
        mirrorc::detail::subscribers_of(event.ref(object)->data()).add(new_relay(id, event));
    }
    if (binding.parent)
        relay_events(*library().bindings.at(binding.parent()->cpp_id), object, id);
}

} // namespace mirrorc::bridge::detail
