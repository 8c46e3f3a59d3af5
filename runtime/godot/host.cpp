// Calls from the game into Godot.
#include "internal.h"

namespace mirrorc::godot {

namespace {

using SharedListener = std::shared_ptr<loader::Listener>;

const loader::Listener& listener_at(void* data) {
    return **static_cast<SharedListener*>(data);
}

void call_listener(void* data, const GDExtensionConstVariantPtr* arguments, GDExtensionInt count,
                   GDExtensionVariantPtr, GDExtensionCallError* error) {
    const InGame in_game;
    // This copy keeps the listener alive if it disconnects itself.
    const SharedListener listener = *static_cast<SharedListener*>(data);
    *error = {};
    Reader reader;
    bridge::Few<mcb_value> values(static_cast<std::size_t>(count));
    for (std::size_t at = 0; at < static_cast<std::size_t>(count); ++at) {
        // An unreadable argument becomes null, since the listener may not take it at all.
        if (!reader.read(arguments[at], values[at]))
            values[at] = {};
    }
    if (const Outcome outcome = (*listener)(values.data(), static_cast<std::uint32_t>(count));
        !outcome)
        log(MCB_ERROR, "a listener of " + listener->signal + ": " + outcome.error);
}

/// Wraps a listener in a `Callable`. Two of these are equal if their listener is the same. Godot
/// disconnects one when its receiver is freed.
Variant callable_of(SharedListener listener) {
    GDExtensionCallableCustomInfo2 info = {};
    info.token = api.library;
    info.object_id = listener->receiver;
    info.call_func = call_listener;
    info.hash_func = [](void* data) {
        return static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(&listener_at(data)) >>
                                          4);
    };
    info.equal_func = [](void* left, void* right) -> GDExtensionBool {
        return &listener_at(left) == &listener_at(right);
    };
    info.free_func = [](void* data) { delete static_cast<SharedListener*>(data); };
    info.callable_userdata = new SharedListener(std::move(listener));

    std::uint64_t callable[2];
    api.callable_custom_create2(raw(callable), &info);
    Variant wrapped(GDEXTENSION_VARIANT_TYPE_CALLABLE, callable);
    api.destroy[GDEXTENSION_VARIANT_TYPE_CALLABLE](raw(callable));
    return wrapped;
}

Outcome connect_or_disconnect(const char* method, const SharedListener& listener) {
    const GDExtensionObjectPtr source = api.object_get_instance_from_id(listener->source);
    if (!source)
        return Outcome::failure(listener->source == 0 ? "the object is null"
                                                      : "the object was freed");
    if (listener->signal == gd::detail::callable_signal) {
        if (method == std::string_view("connect"))
            set_held(source, callable_of(listener));
        return {};
    }
    if (!Target(source).call("has_signal", {listener->signal.c_str()}).boolean())
        return Outcome::failure("a " + class_of(source) + " has no such signal");
    const Variant arguments[] = {Variant(Any(listener->signal).raw()), callable_of(listener)};
    Outcome outcome;
    Target(source).call(method, arguments, 2, outcome.error);
    return outcome;
}

bool contains_ref_counted(const mcb_value& value) {
    const std::size_t items = bridge::item_count(value);
    return (value.kind == MCB_OBJECT && is_ref_counted(value.as.object)) ||
           (items != 0 &&
            std::any_of(value.as.items, value.as.items + items, contains_ref_counted));
}

Outcome send(std::uint64_t id, const char* method, const char* first, const mcb_value* arguments,
             std::uint32_t count) {
    const GDExtensionObjectPtr object = api.object_get_instance_from_id(id);
    if (!object)
        return Outcome::failure("the object was freed");
    return call_for_game(Target(object), method, first, arguments, count);
}

/// Calls `reference` or `unreference`, which have the same signature and hash.
bool count_reference(GDExtensionObjectPtr object, bool adds) {
    const auto find = [](const char* method) {
        return api.classdb_get_method_bind(raw(name("RefCounted")), raw(name(method)), 2240911060);
    };
    static const GDExtensionMethodBindPtr binds[] = {find("unreference"), find("reference")};
    GDExtensionBool result = false;
    api.object_method_bind_ptrcall(binds[adds], object, nullptr, raw(&result));
    return result != 0;
}

} // namespace

Outcome call_for_game(const Target& target, const char* method, const char* first,
                      const mcb_value* arguments, std::uint32_t count) {
    bridge::Few<Variant> given(count + 1);
    std::size_t used = 0;
    if (first)
        given[used++] = Variant(GDEXTENSION_VARIANT_TYPE_STRING_NAME, name(first));
    for (std::size_t at = 0; at < count; ++at) {
        const std::uint64_t passed = arguments[at].kind == MCB_OBJECT ? arguments[at].as.object : 0;
        if (passed != 0 && !extension->is_alive(passed))
            return Outcome::failure("argument " + std::to_string(at + 1) +
                                    ": the object was freed");
        if (is_ref_counted(passed) && passed == under_construction)
            return Outcome::failure("a RefCounted cannot pass itself on in its constructor");
        given[used++] = Variant(arguments[at]);
    }
    Reader reader;
    Variant result = target.call(method, given.data(), used, reader.error);
    if (!reader.error.empty())
        return Outcome::failure(reader.error + ", on a " + target.type_name());
    mcb_value value;
    if (!reader.read(&result, value))
        return Outcome::failure("it ran, but as for its result, " + reader.error);
    if (contains_ref_counted(value))
        keep_for_a_frame(std::move(result));
    return {value};
}

void keep_for_a_frame(Variant value) {
    const std::lock_guard lock(extension->mutex);
    extension->results.push_back(std::move(value));
}

bool Extension::is_alive(std::uint64_t object) {
    return api.object_get_instance_from_id(object) != nullptr;
}

bool Extension::retain(std::uint64_t id) {
    const GDExtensionObjectPtr object = api.object_get_instance_from_id(id);
    return object && count_reference(object, true);
}

void Extension::release(std::uint64_t id) {
    const GDExtensionObjectPtr object = api.object_get_instance_from_id(id);
    if (object && count_reference(object, false))
        api.object_destroy(object);
}

Outcome Extension::find(const char* wanted) {
    if (!singleton("Engine").call("has_singleton", {wanted}).boolean())
        return Outcome::failure("Godot has no such singleton");
    const GDExtensionObjectPtr found = api.global_get_singleton(raw(name(wanted)));
    return {bridge::object_value(found ? api.object_get_instance_id(found) : 0)};
}

Outcome Extension::call(std::uint64_t object, const char* method, const mcb_value* arguments,
                        std::uint32_t count) {
    if (object == 0 && method == std::string_view(gd::detail::interface_method))
        return {reinterpret_cast<std::uintptr_t>(&game_interface())};
    return send(object, method, nullptr, arguments, count);
}

Outcome Extension::emit(std::uint64_t object, const char* signal, const mcb_value* arguments,
                        std::uint32_t count) {
    return send(object, "emit_signal", signal, arguments, count);
}

Outcome Extension::connect(SharedListener listener) {
    return connect_or_disconnect("connect", listener);
}

void Extension::disconnect(const loader::Listener& listener) {
    // The callable only has to equal the one that is connected, so it owns nothing.
    static_cast<void>(connect_or_disconnect(
        "disconnect", {SharedListener(), const_cast<loader::Listener*>(&listener)}));
}

void Extension::release_results() {
    // The values are destroyed outside the lock, since that runs the game's destructors.
    std::vector<Variant> dropped;
    const std::lock_guard lock(mutex);
    dropped.swap(results);
}

} // namespace mirrorc::godot
