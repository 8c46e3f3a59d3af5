// Godot's interface, names, strings and calls.
#include "api.h"

#include <mutex>
#include <unordered_map>

namespace mirrorc::godot {

namespace {

std::mutex names_mutex;
std::unordered_map<std::string, Name> names;

/// These are the hashes of the signatures of `print` and `Object.call`. Later versions of Godot
/// still accept them.
constexpr GDExtensionInt print_hash = 2648703342, call_hash = 3400424181;

std::string explain(const GDExtensionCallError& error) {
    switch (error.error) {
    case GDEXTENSION_CALL_OK:
        return {};
    case GDEXTENSION_CALL_ERROR_INVALID_METHOD:
        return "there is no such method";
    case GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT:
        return "argument " + std::to_string(error.argument + 1) + " must be of type " +
               type_name(static_cast<VariantType>(error.expected));
    case GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS:
        return "it was given too many arguments";
    case GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS:
        return "it was given too few arguments";
    default:
        return "Godot refused the call";
    }
}

} // namespace

bool Api::load(GDExtensionInterfaceGetProcAddress lookup) {
    find = lookup;
#define MIRRORC_GODOT_LOAD(Type, name)                                                             \
    name = reinterpret_cast<GDExtensionInterface##Type>(find(#name));                              \
    if (!name)                                                                                     \
        return false;
    MIRRORC_GODOT_API(MIRRORC_GODOT_LOAD)
#undef MIRRORC_GODOT_LOAD
    for (std::size_t at = 1; at < wrap.size(); ++at) {
        const auto type = static_cast<VariantType>(at);
        wrap[at] = get_variant_from_type_constructor(type);
        unwrap[at] = get_variant_to_type_constructor(type);
        inside[at] = variant_get_ptr_internal_getter(type);
        destroy[at] = variant_get_ptr_destructor(type);
    }
    std::size_t at = GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY;
    for (const char* const own : {"byte", "int32", "int64", "float32", "float64", "string",
                                  "vector2", "vector3", "color", "vector4"}) {
        using Index = decltype(element)::value_type;
        const std::string function = std::string("packed_") + own + "_array_operator_index";
        element[at] = reinterpret_cast<Index>(find(function.c_str()));
        const_element[at++] = reinterpret_cast<Index>(find((function + "_const").c_str()));
    }
    return true;
}

const Name* name(const std::string& text) {
    const std::lock_guard lock(names_mutex);
    const auto [entry, is_new] = names.try_emplace(text);
    if (is_new)
        api.string_name_new_with_utf8_chars(raw(&entry->second), text.c_str());
    return &entry->second;
}

void forget_names() {
    for (const auto& entry : names)
        api.destroy[GDEXTENSION_VARIANT_TYPE_STRING_NAME](raw(&entry.second));
    names.clear();
}

Text::Text(std::string_view text) {
    api.string_new_with_utf8_chars_and_len2(raw(&data_), text.data(),
                                            static_cast<GDExtensionInt>(text.size()));
}

void Text::assign(void* target, std::string_view text) {
    static_cast<Text*>(target)->~Text();
    new (target) Text(text);
}

mcb_value Text::read(const void* source, bridge::Arena& arena) {
    // Godot encodes the whole string at each call, so guessing the size usually saves a call.
    for (GDExtensionInt room = 63;;) {
        char* const text = arena.make<char>(static_cast<std::size_t>(room) + 1);
        const GDExtensionInt size = api.string_to_utf8_chars(raw(source), text, room);
        if (size <= room) {
            mcb_value value = {MCB_TEXT, static_cast<std::uint32_t>(size), {}};
            return value.as.text = text, value;
        }
        room = size;
    }
}

Variant Variant::copy(const void* source) {
    Variant made;
    api.variant_new_copy(raw(&made), raw(source));
    return made;
}

Variant Variant::make(VariantType type, std::initializer_list<const Variant*> arguments) {
    Variant made;
    GDExtensionCallError ignored;
    api.variant_construct(type, raw(&made), raw(arguments.begin()),
                          static_cast<std::int32_t>(arguments.size()), &ignored);
    return made;
}

Variant Variant::object(const void* object) {
    return object ? Variant(GDEXTENSION_VARIANT_TYPE_OBJECT, &object) : Variant();
}

Variant Target::call(const std::string& method, const Variant* arguments, std::size_t count,
                     std::string& error) const {
    const Name* const key = name(method);
    bridge::Few<GDExtensionConstVariantPtr> pointers(count + 1);
    for (std::size_t at = 0; at < count; ++at)
        pointers[at + 1] = raw(&arguments[at]);
    const auto given = static_cast<GDExtensionInt>(count);
    Variant result;
    GDExtensionCallError outcome = {GDEXTENSION_CALL_ERROR_INSTANCE_IS_NULL, 0, 0};
    if (container_) {
        api.variant_call(raw(container_), raw(key), pointers.data() + 1, given, raw(&result),
                         &outcome);
    } else if (object_) {
        static const GDExtensionMethodBindPtr bind =
            api.classdb_get_method_bind(raw(name("Object")), raw(name("call")), call_hash);
        const Variant first(GDEXTENSION_VARIANT_TYPE_STRING_NAME, key);
        pointers[0] = raw(&first);
        api.object_method_bind_call(bind, object_, pointers.data(), given + 1, raw(&result),
                                    &outcome);
    }
    error = explain(outcome);
    return result;
}

loader::Any Target::call(const std::string& method,
                         const std::vector<loader::Any>& arguments) const {
    std::vector<Variant> given;
    given.reserve(arguments.size());
    for (const loader::Any& argument : arguments)
        given.emplace_back(argument.raw());
    Reader reader;
    const Variant result = call(method, given.data(), given.size(), reader.error);
    if (mcb_value value; reader.error.empty() && reader.read(&result, value))
        return value;
    log(MCB_ERROR, "cannot call " + method + ": " + reader.error);
    return {};
}

std::string Target::type_name() const {
    return container_ ? godot::type_name(container_->type()) : class_of(object_);
}

Target singleton(const char* wanted) {
    return Target(api.global_get_singleton(raw(name(wanted))));
}

std::string class_of(GDExtensionObjectPtr object) {
    return std::string(Target(object).call("get_class").text());
}

std::string type_name(VariantType type) {
    // An empty string owns no memory, so Godot may construct over it.
    Text text;
    api.variant_get_type_name(type, raw(&text));
    bridge::Arena arena;
    return Text::read(&text, arena).as.text;
}

void log(mcb_level level, const std::string& message) {
    if (level != MCB_INFO) {
        const auto print = level == MCB_ERROR ? api.print_error : api.print_warning;
        return print(message.c_str(), "mirrorc", "GDExtension", 0, false);
    }
    const Variant text(loader::Any(message).raw());
    const GDExtensionConstTypePtr arguments[] = {raw(&text)};
    api.variant_get_ptr_utility_function(raw(name("print")), print_hash)(nullptr, arguments, 1);
}

} // namespace mirrorc::godot
