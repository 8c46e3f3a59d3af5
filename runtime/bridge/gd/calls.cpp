// The slow paths of typed calls into Godot.
#include "../internal.h"

namespace mirrorc::gd {

namespace detail {

std::atomic<const Interface*> known_interface{nullptr};
const Cell no_cell;

namespace {

using bridge::detail::library;

struct Lookups {
    std::mutex mutex;
    /// The methods whose `bind` is set.
    std::vector<Method*> methods;
};

Lookups& lookups() {
    static Lookups own;
    return own;
}

void report(const Method& method, const std::string& problem) {
    bridge::log(std::string("cannot call ") + method.owner + "." + method.name + ": " + problem,
                MCB_ERROR);
}

/// Returns null outside Godot, and while a reload destroys this version's objects. Only the first
/// case sets `problem`, since calls from those destructors are ignored silently.
const Interface* ask_for_interface(std::string& problem) {
    const mcb_host* const host = library().host;
    bridge::Outcome outcome;
    if (const mcb_reply reply = outcome.reply(); host)
        host->call(host->context, 0, interface_method, nullptr, 0, &reply);
    if (!host || !outcome)
        problem = "Godot has not loaded this library";
    const auto address = static_cast<std::uintptr_t>(outcome.value.integer());
    const auto* const found = reinterpret_cast<const Interface*>(address);
    if (found)
        known_interface.store(found);
    return found;
}

/// Returns the interface without reporting a problem, for queries that change nothing.
const Interface* interface_if_any() {
    std::string ignored;
    const Interface* const known = known_interface.load();
    return known && library().host ? known : ask_for_interface(ignored);
}

} // namespace

void* Instance::find_address() const {
    const Cell* const found = engine().find_object(id());
    if (!found)
        return nullptr;
    cell_.store(found, std::memory_order_release);
    return found->object;
}

Target find_target(Method& method, const Instance* self) {
    std::string problem;
    Target target = {method.bind.load(), nullptr};
    if (!target.bind && ask_for_interface(problem)) {
        target.bind = engine().find_method(method.owner, method.name, method.hash);
        if (!target.bind) {
            problem = "this Godot has no such method, or one with another signature";
        } else if (!bridge::is_reloading() && !method.bind.exchange(target.bind)) {
            const std::lock_guard lock(lookups().mutex);
            lookups().methods.push_back(&method);
        }
    }
    if (target.bind && self) {
        target.object = self->find_address();
        if (!target.object)
            problem = self->id() == 0 ? "the object is null" : "the object was freed";
    }
    if (problem.empty())
        return target;
    report(method, problem);
    return {};
}

bool find_argument(const Method& method, const Instance& object, void*& address) {
    address = object.find_address();
    if (!address)
        report(method, "an argument is an object that was freed");
    return address != nullptr;
}

bool write_slot(const Method& method, VariantType type, Ref value, void* slot) {
    bridge::detail::Codec codec;
    mcb_value encoded;
    if (codec.encode(value, encoded) && engine().write(type, &encoded, slot))
        return true;
    report(method, codec.error.empty() ? std::string("an argument is no ") + facts(type).name
                                       : codec.error);
    return false;
}

void read_slot(const Method& method, VariantType type, const void* slot, Ref value) {
    bridge::detail::Codec codec;
    const bridge::Receiver receiver([&](const mcb_value& given) { codec.decode(given, value); });
    engine().read(type, slot, &receiver.reply);
    if (!receiver.error.empty() || !codec.error.empty())
        report(method, "it ran, but as for its result, " + receiver.error + codec.error);
}

std::string take_string(void* slot) {
    // Godot encodes the whole string at each call, so guessing the size usually saves a call.
    char guess[256];
    const std::int64_t size = engine().read_string(slot, guess, sizeof guess);
    std::string text(guess, std::min(static_cast<std::size_t>(size), sizeof guess));
    if (static_cast<std::size_t>(size) > sizeof guess) {
        text.resize(static_cast<std::size_t>(size));
        engine().read_string(slot, text.data(), size);
    }
    engine().destroy(VariantType::String, slot);
    return text;
}

bool is_class(const bridge::Object& object, const char* name) {
    const Interface* const found = interface_if_any();
    return found && found->is_class(object.id(), name);
}

bool require_class(const bridge::Object& object, const char* name) {
    if (is_class(object, name))
        return true;
    // An object that the engine did not create has no Godot object, and that is not an error.
    if (object)
        bridge::log(std::string("the GodotClass of this object is no ") + name, MCB_ERROR);
    return false;
}

bridge::Object instantiate(const char* name) {
    bridge::Object made;
    std::string problem;
    const bridge::Receiver receiver(
        [&](const mcb_value& value) { made = bridge::Object(bridge::Any(value).object()); });
    if (const Interface* const found = ask_for_interface(problem))
        found->instantiate(name, &receiver.reply);
    bridge::detail::report("create", {name, nullptr}, problem + receiver.error);
    return made;
}

void find_singleton(const char* name, bridge::Object& own, std::atomic<bool>& is_found) {
    const bridge::Object found = bridge::Object::named({name, nullptr});
    const std::lock_guard lock(lookups().mutex);
    if (found.id() != 0 && !is_found.load()) {
        own = found;
        is_found.store(true);
    }
}

bridge::Object new_holder(VariantType type, const bridge::Object& object, const char* name) {
    const Interface* const found = interface_if_any();
    return bridge::Object(found ? found->new_holder(type, object.id(), name) : 0);
}

} // namespace detail

void* StringName::intern() const {
    void* made = nullptr;
    detail::engine().new_name(static_cast<void*>(&made), text_.data(),
                              static_cast<std::int64_t>(text_.size()));
    void* known = nullptr;
    if (interned_.compare_exchange_strong(known, made))
        return made;
    detail::engine().destroy(VariantType::StringName, static_cast<void*>(&made));
    return known;
}

void StringName::forget() {
    // A global variable may be destroyed after Godot has shut down.
    if (void* own = interned_.load(); bridge::detail::library().host)
        detail::engine().destroy(VariantType::StringName, static_cast<void*>(&own));
}

Answer Variant::apply(bridge::detail::Name method, const std::vector<Variant>& arguments) const {
    bridge::Few<mcb_value> values(arguments.size());
    for (std::size_t at = 0; at < arguments.size(); ++at)
        values[at] = arguments[at].raw();
    Answer answer;
    answer.role = {"the result", method.file, method.line};
    if (const detail::Interface* const found = detail::ask_for_interface(answer.error)) {
        const mcb_reply reply = answer.reply();
        found->call_value(&raw(), method.text, values.data(),
                          static_cast<std::uint32_t>(arguments.size()), &reply);
    }

    // If a callable's `call` fails, the message names the callable's method. A custom callable,
    // such as a lambda, has none.
    const bool has_failed_callable = !answer.error.empty() && type() == VariantType::Callable &&
                                     method.text == std::string_view("call");
    std::string target;
    if (has_failed_callable && call("is_standard").as<bool>())
        target = call("get_method").as<std::string>();
    if (!target.empty())
        method.text = target.c_str();
    bridge::detail::report("call", method, answer.error);
    return answer;
}

} // namespace mirrorc::gd

void mirrorc::bridge::detail::forget_godot_methods() {
    gd::detail::Lookups& all = gd::detail::lookups();
    const std::lock_guard lock(all.mutex);
    for (gd::detail::Method* const method : all.methods)
        method->bind.store(nullptr);
    all.methods.clear();
}
