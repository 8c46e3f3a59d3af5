// Calls from Godot into the game.
#include "internal.h"

// This keeps the large stack frame of a general call out of the direct calls.
#if defined(_MSC_VER)
#define MIRRORC_GODOT_NOINLINE __declspec(noinline)
#else
#define MIRRORC_GODOT_NOINLINE __attribute__((noinline))
#endif

namespace mirrorc::godot {

namespace {

void report(const Binding& binding, const std::string& problem) {
    constexpr std::string_view first = "argument 1: ";
    const bool is_implied = binding.is_setter && problem.compare(0, first.size(), first) == 0;
    log(MCB_ERROR, binding.label + ": " + problem.substr(is_implied ? first.size() : 0));
}

void report(const Binding& binding, std::size_t argument, const std::string& problem) {
    report(binding, "argument " + std::to_string(argument + 1) + ": " + problem);
}

/// Finds the C++ object. If the call cannot be made, this logs the reason and returns false.
bool find_self(const Binding& binding, GDExtensionClassInstancePtr instance, void*& self) {
    if (!binding.function.call)
        return report(binding, "the game no longer has it"), false;
    self =
        binding.is_static || !instance ? nullptr : instance_at(instance).object.self(binding.depth);
    if (!self && !binding.is_static)
        return report(binding, "the C++ object is not made yet, or could not be"), false;
    return true;
}

template <class Take>
bool invoke(const Binding& binding, void* self, mcb_value* values, std::size_t count, Take take) {
    for (std::size_t at = 0; at < std::min(count, binding.current.parameters.size()); ++at)
        values[at] = converted(values[at], binding.current.parameters[at]);
    while (count > binding.first_computed_default && count <= binding.current.parameters.size() &&
           values[count - 1].kind == MCB_NIL)
        --count;
    const bridge::Receiver receiver(take);
    extension->loader->invoke(binding.function, self, values, static_cast<std::uint32_t>(count),
                              receiver.reply);
    if (!receiver.error.empty())
        report(binding, receiver.error);
    return receiver.error.empty();
}

/// A scene saves an object by the class that its property declares, and would drop any other.
bool has_class(const Binding& binding, const mcb_value& value) {
    if (value.kind == MCB_OBJECT) {
        const GDExtensionObjectPtr object = api.object_get_instance_from_id(value.as.object);
        if (Target(object).call("is_class", {binding.object_class.c_str()}).boolean())
            return true;
        report(binding, "a " + class_of(object) + " is no " + binding.object_class +
                            "; GodotClass on the property says what it takes");
        return false;
    }
    return value.kind != MCB_LIST ||
           std::all_of(value.as.items, value.as.items + value.count,
                       [&](const mcb_value& item) { return has_class(binding, item); });
}

bool check_arguments(const Binding& binding, const GDExtensionConstVariantPtr* arguments,
                     std::size_t count, GDExtensionCallError& error) {
    const auto refuse = [&](GDExtensionCallErrorType why, std::size_t at, std::size_t expected) {
        error = {why, static_cast<std::int32_t>(at), static_cast<std::int32_t>(expected)};
        return false;
    };
    const std::vector<std::uint32_t>& kinds = binding.current.parameters;
    if (count < binding.required)
        return refuse(GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS, 0, binding.required);
    if (count > kinds.size())
        return refuse(GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS, 0, kinds.size());
    for (std::size_t at = 0; at < count; ++at) {
        const VariantType given = api.variant_get_type(arguments[at]);
        const VariantType wanted = variant_type(kinds[at]);
        const bool is_default =
            given == GDEXTENSION_VARIANT_TYPE_NIL && at >= binding.first_computed_default;
        if (given == wanted || is_default || api.variant_can_convert_strict(given, wanted))
            continue;
        // `Object.set` would not report this error.
        if (binding.is_setter)
            report(binding, "expected " + type_name(wanted) + ", not " + type_name(given));
        return refuse(GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, at, wanted);
    }
    return true;
}

MIRRORC_GODOT_NOINLINE void convert_and_call(const Binding& binding,
                                             GDExtensionClassInstancePtr instance,
                                             const GDExtensionConstVariantPtr* arguments,
                                             std::size_t count, GDExtensionVariantPtr place,
                                             GDExtensionCallError& error) {
    Variant& result = *static_cast<Variant*>(raw(place));
    // Typed GDScript trusts the type of a result, even of a call that has failed.
    const auto fail = [&] { result = Variant::make(variant_type(binding.registered.result)); };
    void* self = nullptr;
    if (!find_self(binding, instance, self))
        return fail();
    if (!check_arguments(binding, arguments, count, error))
        return;
    Reader reader;
    reader.keeps_native_types = binding.keeps_native_types;
    bridge::Few<mcb_value> values(count);
    for (std::size_t at = 0; at < count; ++at) {
        if (!reader.read(arguments[at], values[at]))
            return report(binding, at, reader.error), fail();
    }
    if (!binding.object_class.empty() && !has_class(binding, values[0]))
        return;
    // Godot passes a new variant, so there is nothing to destroy first.
    const auto take = [&](const mcb_value& value) { new (&result) Variant(value); };
    if (!invoke(binding, self, values.data(), count, take))
        fail();
}

/// Makes a pointer call on the general path, and returns whether it has written the result.
bool call_typed(const Binding& binding, GDExtensionClassInstancePtr instance,
                const GDExtensionConstTypePtr* arguments, void* result) {
    void* self = nullptr;
    if (!find_self(binding, instance, self))
        return false;
    const std::vector<std::uint32_t>& kinds = binding.registered.parameters;
    Reader reader;
    reader.keeps_native_types = binding.keeps_native_types;
    bridge::Few<mcb_value> values(kinds.size());
    for (std::size_t at = 0; at < kinds.size(); ++at) {
        if (!reader.read_typed(arguments[at], kinds[at], values[at]))
            return report(binding, at, reader.error), false;
    }
    bool is_written = false;
    invoke(binding, self, values.data(), kinds.size(), [&](const mcb_value& value) {
        const std::string& wanted = binding.result_class;
        const std::uint64_t id = value.kind == MCB_OBJECT ? value.as.object : 0;
        if (!wanted.empty() && extension->is_alive(id) &&
            !game_interface().is_class(id, wanted.c_str()))
            return report(binding, "its result is no " + wanted);
        const std::uint32_t kind = binding.registered.result;
        is_written = write_typed(value, kind, result);
        if (!is_written && binding.current.result == MCB_ANY)
            report(binding, "its result is no " + type_name(variant_type(kind)));
        else if (!is_written)
            report(binding, "its result has changed its type; restart Godot");
    });
    return is_written;
}

MIRRORC_GODOT_NOINLINE void convert_and_call(const Binding& binding,
                                             GDExtensionClassInstancePtr instance,
                                             const GDExtensionConstTypePtr* arguments,
                                             void* result) {
    // Without the zero, GDScript would continue with the result of some earlier call.
    if (!call_typed(binding, instance, arguments, result))
        write_zero(binding.registered.result, result);
}

/// Wraps a direct function of the game that takes or returns text, and converts Godot's strings.
void call_with_text(void* self, const void* const* arguments, void* result, const mcb_reply* logs) {
    struct Call {
        const Binding& binding;
        void* result;
    } call = {*static_cast<const Binding*>(logs->context), result};
    bridge::Arena arena;
    mcb_value texts[Binding::max_direct_arguments];
    const void* pointers[Binding::max_direct_arguments];
    for (std::size_t at = 0; at < call.binding.registered.parameters.size(); ++at) {
        const bool is_text = call.binding.types[at] == GDEXTENSION_VARIANT_TYPE_STRING;
        pointers[at] = is_text ? &(texts[at] = Text::read(arguments[at], arena)) : arguments[at];
    }
    const mcb_reply reply = {&call,
                             [](void* own, const mcb_value* text) {
                                 Text::assign(static_cast<Call*>(own)->result,
                                              {text->as.text, text->count});
                             },
                             [](void* own, const char* problem) {
                                 const Call& failed = *static_cast<Call*>(own);
                                 if (failed.binding.result_type == GDEXTENSION_VARIANT_TYPE_STRING)
                                     Text::assign(failed.result, "");
                                 report(failed.binding, problem);
                             }};
    call.binding.function.direct(self, pointers, result, &reply);
}

} // namespace

Binding::Binding()
    : reply{this, nullptr,
            [](void* own, const char* problem) { report(*static_cast<Binding*>(own), problem); }} {}

void Binding::point_at(const loader::Method& method, std::size_t owner) {
    const bool is_first = label.empty();
    current = {method.result.kind};
    first_computed_default = required = method.required;
    for (const loader::Parameter& parameter : method.parameters) {
        const std::uint32_t kind = parameter.type.kind;
        current.parameters.push_back(kind);
        keeps_native_types = (parameter.type.flags & MCB_TAKES_NATIVE) != 0;
        if (parameter.default_value.kind() != MCB_NIL || kind == MCB_OBJECT || kind == MCB_ANY)
            first_computed_default = std::max(first_computed_default, current.parameters.size());
    }
    if (is_first)
        registered = current;
    depth = owner;
    function = method.function;
    is_static = (method.flags & MCB_STATIC) != 0;
    const std::vector<std::uint32_t>& kinds = current.parameters;
    direct =
        current == registered && kinds.size() <= max_direct_arguments ? function.direct : nullptr;
    if (!direct)
        return;
    std::transform(kinds.begin(), kinds.end(), types, variant_type);
    result_type = variant_type(current.result);
    if (current.result == MCB_TEXT || std::count(kinds.begin(), kinds.end(), MCB_TEXT) != 0)
        direct = call_with_text;
}

void pointer_call(void* data, GDExtensionClassInstancePtr instance,
                  const GDExtensionConstTypePtr* arguments, GDExtensionTypePtr result) {
    const InGame in_game;
    const Binding& binding = *static_cast<const Binding*>(data);
    void* const self = instance ? instance_at(instance).object.self(binding.depth) : nullptr;
    if (binding.direct && (self || binding.is_static))
        return binding.direct(self, raw(arguments), result, &binding.reply);
    convert_and_call(binding, instance, arguments, result);
}

void variant_call(void* data, GDExtensionClassInstancePtr instance,
                  const GDExtensionConstVariantPtr* arguments, GDExtensionInt given,
                  GDExtensionVariantPtr result, GDExtensionCallError* error) {
    const InGame in_game;
    const Binding& binding = *static_cast<const Binding*>(data);
    const auto count = static_cast<std::size_t>(given);
    void* const self = instance ? instance_at(instance).object.self(binding.depth) : nullptr;
    error->error = GDEXTENSION_CALL_OK;
    if (!binding.direct || !(self || binding.is_static) ||
        count != binding.registered.parameters.size())
        return convert_and_call(binding, instance, arguments, count, result, *error);
    const void* pointers[Binding::max_direct_arguments];
    for (std::size_t at = 0; at < count; ++at) {
        if (api.variant_get_type(arguments[at]) != binding.types[at])
            return convert_and_call(binding, instance, arguments, count, result, *error);
        pointers[at] = api.inside[binding.types[at]](raw(arguments[at]));
    }
    // A `String` of all zeros is valid and empty.
    std::uint64_t value[2] = {};
    binding.direct(self, pointers, value, &binding.reply);
    if (binding.result_type != GDEXTENSION_VARIANT_TYPE_NIL)
        api.wrap[binding.result_type](raw(result), raw(value));
    if (binding.result_type == GDEXTENSION_VARIANT_TYPE_STRING)
        api.destroy[GDEXTENSION_VARIANT_TYPE_STRING](raw(value));
}

} // namespace mirrorc::godot
