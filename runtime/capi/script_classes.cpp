// The C functions through which C# declares classes, and links its objects to their C++ halves.
// ClassApi.cs calls them by their positions in `mirrorc_class_functions`.
#include "base_values.h"

#include <mirrorc/capi/subclass.h>
#include <mirrorc/script/class.h>
#include <mirrorc/world.h>

#include <algorithm>

namespace mirrorc::capi {
namespace classes {
namespace {

using script::Instance;

struct Callbacks {
    /// Creates the managed half of an object. Unless `is_new`, the object has values to keep.
    mirrorc_status (*attach)(void* context, const Type* type, Instance* instance, bool is_new);
    mirrorc_status (*read)(void* peer, std::size_t field, void* value);
    mirrorc_status (*write)(void* peer, std::size_t field, void* value);
};

/// The classes of one assembly, over all of its reloads.
struct Assembly : script::Language {
    Callbacks callbacks = {};
    void* context = nullptr;
    /// The declarations for the next `define`.
    std::vector<script::DeclaredClass> declared;
    /// The objects that `attach_missing` has yet to handle. A constructor may destroy any of them.
    std::vector<Instance*> waiting;
    /// While this is set, the first failure of a getter is written here and not thrown.
    std::string* notes = nullptr;
};

std::string (*conversion)(Ref from, Ref to) = nullptr;

/// The class of the object that C# is making with `new`, which has its managed half already.
thread_local const Type* made_by_script = nullptr;

std::string text_of(mirrorc_text text) {
    return {text.data, text.size};
}

Link& link_of(const Instance& instance) {
    return *static_cast<Link*>(instance.link());
}

void on_attach(script::Language& language, Instance& instance) {
    const auto& assembly = static_cast<Assembly&>(language);
    if (made_by_script == &instance.type())
        made_by_script = nullptr;
    // C# does not know a type until `define` has returned it, and attaches its objects then.
    else if (!assembly.notes)
        defer(assembly.callbacks.attach(assembly.context, &instance.type(), &instance,
                                        instance.has_defaults));
}

void on_detach(script::Language& language, Instance& instance) {
    std::vector<Instance*>& waiting = static_cast<Assembly&>(language).waiting;
    if (!waiting.empty())
        waiting.erase(std::remove(waiting.begin(), waiting.end(), &instance), waiting.end());
}

void on_read(script::Language& language, Instance& instance, std::size_t field, Ref value) {
    const auto& assembly = static_cast<Assembly&>(language);
    if (!link_of(instance).is_loaded())
        return;
    const mirrorc_status error = assembly.callbacks.read(instance.peer, field, value.data());
    // A getter that throws must not block the reload that repairs it.
    if (error && !assembly.notes)
        raise<true>(error);
    else if (error && assembly.notes->empty())
        *assembly.notes = std::string(instance.type().name) + "." +
                          std::string(script::fields_of(instance.type())[field].name) +
                          " keeps an earlier value, since its getter threw " + error->message +
                          "\n";
}

void on_write(script::Language& language, Instance& instance, std::size_t field, Ref value) {
    const auto& assembly = static_cast<Assembly&>(language);
    if (!link_of(instance).is_loaded())
        return;
    if (const mirrorc_status error = assembly.callbacks.write(instance.peer, field, value.data()))
        raise<true>(error);
}

Assembly* open_assembly(const Callbacks* callbacks, void* context) {
    auto* const assembly = new Assembly;
    assembly->attach = on_attach;
    assembly->detach = on_detach;
    assembly->read = on_read;
    assembly->write = on_write;
    assembly->convert = conversion;
    assembly->callbacks = *callbacks;
    assembly->context = context;
    return assembly;
}

/// Frees an assembly, whose classes must have been removed.
void close_assembly(Assembly* assembly) {
    delete assembly;
}

// The types of fields

const Shape* builtin_shape(Kind kind) {
    // These are in the order of `Kind`.
    const Shape* const shapes[] = {
        &mirrorc::shape_of<bool>(),          &mirrorc::shape_of<std::int8_t>(),
        &mirrorc::shape_of<std::int16_t>(),  &mirrorc::shape_of<std::int32_t>(),
        &mirrorc::shape_of<std::int64_t>(),  &mirrorc::shape_of<std::uint8_t>(),
        &mirrorc::shape_of<std::uint16_t>(), &mirrorc::shape_of<std::uint32_t>(),
        &mirrorc::shape_of<std::uint64_t>(), &mirrorc::shape_of<float>(),
        &mirrorc::shape_of<double>(),        &mirrorc::shape_of<std::string>()};
    return shapes[static_cast<std::size_t>(kind)];
}

/// Returns the enum or struct that has the same bytes as the C# type of this name, which has `::`
/// for its dots. `is_generated` is false for a type that can only be a hand-written mirror.
const Shape* value_shape(mirrorc_text name, bool is_generated, std::size_t size) {
    const std::string wanted = text_of(name);
    for (const Type* type : all_types()) {
        const std::optional<std::string_view> mirror = type->metadata("CSharpValueMirror");
        std::string own(mirror && !mirror->empty() ? *mirror : type->name);
        for (std::size_t dot = own.find('.'); dot != own.npos; dot = own.find('.'))
            own.replace(dot, 1, "::");
        const bool is_named = own == wanted || own == "global::" + wanted;
        if (is_named && (mirror || is_generated) && type->size() == size &&
            type->can(Shape::TriviallyCopyable))
            return type;
    }
    return nullptr;
}

const Shape* list_shape(const Shape* element) {
    return script::list_of(*element);
}

// Declarations. Each function adds to the class that was declared last.

void declare_class(Assembly* assembly, mirrorc_text name, mirrorc_text script_name,
                   const script::NativeBase* base) {
    script::DeclaredClass& declared = assembly->declared.emplace_back();
    declared.name = text_of(name);
    declared.base = base;
    declared.script_name = text_of(script_name);
    declared.aliases = declared.script_name == declared.name ? "" : declared.script_name;
}

/// Declares a field, and returns the address of its default value. The caller must fill that in
/// before it declares more.
mirrorc_status declare_field(Assembly* assembly, mirrorc_text name, const Shape* shape,
                             void** value) {
    return attempt([&]() -> Result<> {
        Result<Value> made = Value::make(*shape);
        if (!made)
            return made.error();
        std::vector<script::DeclaredField>& fields = assembly->declared.back().fields;
        fields.push_back({text_of(name), *std::move(made)});
        *value = fields.back().value.ref().data();
        return {};
    });
}

/// Adds a specifier to the last field, or to the class if that has none yet. A flag has no `value`.
void declare_specifier(Assembly* assembly, mirrorc_text name, const mirrorc_text* value) {
    script::DeclaredClass& declared = assembly->declared.back();
    auto& all = declared.fields.empty() ? declared.specifiers : declared.fields.back().specifiers;
    all.push_back({text_of(name), value ? std::optional(text_of(*value)) : std::nullopt});
}

void discard_declarations(Assembly* assembly) {
    assembly->declared.clear();
}

/// Returns a type for each declaration, and a line of `notes` for each field whose values were
/// lost.
mirrorc_status define(Assembly* assembly, const Type** types, mirrorc_text* notes) {
    std::string lines;
    script::Definition done;
    assembly->notes = &lines;
    const mirrorc_status thrown = attempt([&]() -> Result<> {
        done = script::define_classes(*assembly, assembly->declared);
        return {};
    });
    assembly->notes = nullptr;
    if (!done)
        return fail(MIRRORC_INVALID, done.error);
    // An error that was already waiting on this thread does not undo the definition.
    if (done.types.empty())
        return thrown;
    defer(thrown);

    std::copy(done.types.begin(), done.types.end(), types);
    for (const std::string& note : done.notes)
        lines += note + "\n";
    *notes = keep(lines);
    return nullptr;
}

/// Removes a class, and returns the number of objects that are left without it.
std::size_t remove_class(Assembly* assembly, const Type* type) {
    std::string ignored;
    assembly->notes = &ignored;
    script::remove_class(*type);
    assembly->notes = nullptr;
    return script::count_objects(*type);
}

// Objects

void* address_of(const Instance* instance) {
    return native_part(*instance).data();
}

/// Makes the native half for a `new` in C#.
mirrorc_status create_object(const Type* type, Instance** result) {
    made_by_script = type;
    const mirrorc_status error = attempt([&]() -> Result<> {
        void* const made = type->manage_(detail::Operation::New, nullptr,
                                         const_cast<Shape*>(static_cast<const Shape*>(type)));
        *result = script::instance_of(Ref(made, *type));
        return {};
    });
    made_by_script = nullptr;
    return error;
}

/// Sends the object's virtual calls to `script`, and the uses of its fields to `peer`. Either may
/// be null.
void bind_object(Instance* instance, const mirrorc_script* script, void* peer) {
    link_of(*instance).attach(script ? *script : mirrorc_script{});
    instance->peer = peer;
}

/// Returns the address of the value that C++ last saw in a field.
void* stored_field(const Instance* instance, std::size_t field) {
    return static_cast<char*>(instance->fields()) +
           script::fields_of(instance->type())[field].offset;
}

/// Creates the managed half of each object of the class that has none, and returns the first
/// failure.
mirrorc_status attach_missing(Assembly* assembly, const Type* type) {
    std::vector<Instance*>& waiting = assembly->waiting;
    for (Instance* instance : script::instances_of(*type)) {
        if (!instance->peer)
            waiting.push_back(instance);
    }
    std::reverse(waiting.begin(), waiting.end());
    std::string failure;
    while (!waiting.empty()) {
        Instance* const instance = waiting.back();
        waiting.pop_back();
        const mirrorc_status error =
            assembly->callbacks.attach(assembly->context, type, instance, false);
        if (error && failure.empty())
            failure = error->message;
    }
    return failure.empty() ? nullptr : fail(MIRRORC_INVALID, failure);
}

} // namespace
} // namespace classes

void set_field_conversion(std::string (*convert)(Ref from, Ref to)) {
    classes::conversion = convert;
}

} // namespace mirrorc::capi

const mirrorc_function* mirrorc_class_functions() {
    using namespace mirrorc;
    using namespace mirrorc::capi;
    using namespace mirrorc::capi::classes;
    static const mirrorc_function functions[] = {
        table_entry(open_assembly),
        table_entry(close_assembly),
        table_entry(builtin_shape),
        table_entry(value_shape),
        table_entry(list_shape),
        table_entry(declare_class),
        table_entry(declare_field),
        table_entry(declare_specifier),
        table_entry(discard_declarations),
        table_entry(define),
        table_entry(remove_class),
        table_entry(address_of),
        table_entry(create_object),
        table_entry(bind_object),
        table_entry(stored_field),
        table_entry(attach_missing),
        table_entry(save_base),
        table_entry(restore_base),
        table_entry(entity_shape),
    };
    return functions;
}
