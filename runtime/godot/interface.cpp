// The functions that the extension provides for the game's typed calls into Godot.
#include "internal.h"

namespace mirrorc::godot {

namespace {

using gd::detail::Cell;

/// Godot may free objects after it has unloaded the extension, so this is never destroyed.
struct Cells {
    std::mutex mutex;
    std::deque<Cell> all;
    std::vector<Cell*> vacant;
};

Cells& cells() {
    static Cells& own = *new Cells;
    return own;
}

void* occupy_cell(void*, void* object) {
    const std::lock_guard lock(cells().mutex);
    if (cells().vacant.empty())
        cells().vacant.push_back(&cells().all.emplace_back());
    Cell* const cell = cells().vacant.back();
    cells().vacant.pop_back();
    cell->object = object;
    cell->id = api.object_get_instance_id(raw(object));
    return cell;
}

void vacate_cell(void*, void*, void* binding) {
    const std::lock_guard lock(cells().mutex);
    static_cast<Cell*>(binding)->id = Cell::vacant;
    cells().vacant.push_back(static_cast<Cell*>(binding));
}

/// A cell is the object's instance binding, so Godot calls `vacate_cell` when the object is freed.
const Cell* find_object(std::uint64_t id) {
    static const GDExtensionInstanceBindingCallbacks callbacks = {occupy_cell, vacate_cell,
                                                                  nullptr};
    const GDExtensionObjectPtr object = api.object_get_instance_from_id(id);
    if (!object)
        return nullptr;
    return static_cast<const Cell*>(api.object_get_instance_binding(object, &cells(), &callbacks));
}

bool is_class(std::uint64_t id, const char* wanted) {
    const GDExtensionObjectPtr object = api.object_get_instance_from_id(id);
    return object && Target(object).call("is_class", {wanted}).boolean();
}

VariantType in_godot(gd::VariantType type) {
    return static_cast<VariantType>(type);
}

void read_slot(gd::VariantType type, const void* slot, const mcb_reply* reply) {
    Reader reader;
    reader.keeps_native_types = true;
    if (mcb_value value; reader.read_typed(slot, declared_kind(in_godot(type)), value))
        reply->value(reply->context, &value);
    else
        reply->fail(reply->context, reader.error.c_str());
}

void instantiate(const char* type, const mcb_reply* reply) {
    const Variant wanted(GDEXTENSION_VARIANT_TYPE_STRING_NAME, name(type));
    std::string error;
    const Variant made = singleton("ClassDB").call("instantiate", &wanted, 1, error);
    if (made.type() == GDEXTENSION_VARIANT_TYPE_OBJECT)
        read_slot(gd::VariantType::Nil, &made, reply);
    else
        reply->fail(reply->context, "this Godot cannot make one");
}

void destroy_slot(gd::VariantType type, void* slot) {
    if (type == gd::VariantType::Nil)
        api.variant_destroy(raw(slot));
    else
        api.destroy[in_godot(type)](raw(slot));
}

std::uint64_t new_holder(gd::VariantType type, std::uint64_t id, const char* member) {
    const Variant object = Variant::object(api.object_get_instance_from_id(id));
    const Variant text(Any(member).raw());
    return store_in_holder(id == 0 ? Variant::make(in_godot(type))
                                   : Variant::make(in_godot(type), {&object, &text}));
}

/// Stores one of Godot's functions in the interface. The two types differ only in the names of
/// their opaque pointers.
template <class Godots, class Games>
void pass_on(Godots function, Games& place) {
    place = reinterpret_cast<Games>(reinterpret_cast<void (*)()>(function));
}

gd::detail::Interface make_interface() {
    gd::detail::Interface made = {};
    // The game gets Godot's own functions where possible, so that a call has no extra indirection.
    pass_on(api.object_method_bind_ptrcall, made.pointer_call);
    pass_on(api.object_get_instance_id, made.id_of);
    pass_on(api.string_new_with_utf8_chars_and_len2, made.new_string);
    pass_on(api.string_name_new_with_utf8_chars_and_len, made.new_name);
    pass_on(api.string_to_utf8_chars, made.read_string);
    made.find_method = [](const char* owner, const char* method,
                          std::uint32_t hash) -> const void* {
        return api.classdb_get_method_bind(raw(name(owner)), raw(name(method)), hash);
    };
    made.find_object = find_object;
    made.is_class = is_class;
    made.write = [](gd::VariantType type, const mcb_value* value, void* slot) {
        return write_typed(*value, declared_kind(in_godot(type)), slot);
    };
    made.instantiate = instantiate;
    made.read = read_slot;
    made.destroy = destroy_slot;
    made.new_holder = new_holder;
    made.call_value = [](const mcb_value* target, const char* method, const mcb_value* arguments,
                         std::uint32_t count, const mcb_reply* reply) {
        const Variant whole(*target);
        call_for_game(Target(whole), method, nullptr, arguments, count).send(*reply);
    };
    return made;
}

} // namespace

const gd::detail::Interface& game_interface() {
    static const gd::detail::Interface own = make_interface();
    return own;
}

} // namespace mirrorc::godot
