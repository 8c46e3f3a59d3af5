// Converts the Godot values that have no `mcb_kind` of their own. <mirrorc/gd/interface.h>
// describes their bytes.
#include "api.h"

#include <algorithm>
#include <limits>

namespace mirrorc::godot {

namespace {

constexpr const char* held_key = "value";

std::size_t size_in_bytes(VariantType type) {
    return gd::detail::facts(static_cast<gd::VariantType>(type)).size;
}

Variant held_by(VariantType type, std::string_view bytes) {
    std::uint64_t id = 0;
    bytes.copy(reinterpret_cast<char*>(&id), sizeof id);
    Variant held;
    if (const GDExtensionObjectPtr holder = api.object_get_instance_from_id(id)) {
        const Variant key(loader::Any(held_key).raw());
        std::string ignored;
        held = Target(holder).call("get_meta", &key, 1, ignored);
    }
    return held.type() == type ? std::move(held) : Variant::make(type);
}

Variant packed_from(VariantType type, std::string_view bytes) {
    const std::size_t size = size_in_bytes(type);
    const auto texts = static_cast<std::size_t>(std::count(bytes.begin(), bytes.end(), '\0'));
    const std::size_t count = size == 0 ? texts : bytes.size() / size;
    Variant array = Variant::make(type);
    if (count == 0)
        return array;
    Target(array).call("resize", {count});
    void* const first = api.element[type](api.inside[type](raw(&array)), 0);
    if (size != 0)
        std::memcpy(first, bytes.data(), count * size);
    for (std::size_t at = 0; size == 0 && at < count; ++at) {
        const std::string_view text = bytes.substr(0, bytes.find('\0'));
        Text::assign(static_cast<Text*>(first) + at, text);
        bytes.remove_prefix(text.size() + 1);
    }
    return array;
}

} // namespace

Variant native_variant(const mcb_value& value) {
    const VariantType type = variant_type(value.kind);
    const std::string_view bytes(value.count == 0 ? "" : value.as.text, value.count);
    switch (type) {
    case GDEXTENSION_VARIANT_TYPE_NIL:
        return {};
    case GDEXTENSION_VARIANT_TYPE_STRING_NAME:
    case GDEXTENSION_VARIANT_TYPE_NODE_PATH: {
        const Text text(bytes);
        const Variant string(GDEXTENSION_VARIANT_TYPE_STRING, &text);
        return Variant::make(type, {&string});
    }
    case GDEXTENSION_VARIANT_TYPE_CALLABLE:
    case GDEXTENSION_VARIANT_TYPE_SIGNAL:
        return held_by(type, bytes);
    default:
        if (type > GDEXTENSION_VARIANT_TYPE_ARRAY)
            return packed_from(type, bytes);
        if (bytes.size() != size_in_bytes(type))
            return Variant::make(type);
        // The bytes of an `mcb_value` need not be aligned.
        std::uint64_t aligned[8];
        std::memcpy(aligned, bytes.data(), bytes.size());
        return {type, aligned};
    }
}

bool Reader::read_native(const void* variant, VariantType type, mcb_value& to) {
    const Variant& whole = *static_cast<const Variant*>(variant);
    const void* const inside = api.inside[type](raw(variant));
    const std::size_t size = size_in_bytes(type);
    std::string gathered;
    std::string_view bytes(static_cast<const char*>(inside), size);
    if (type > GDEXTENSION_VARIANT_TYPE_ARRAY) {
        const auto count = static_cast<std::size_t>(Target(whole).call("size").integer());
        const void* const first = count == 0 ? "" : api.const_element[type](inside, 0);
        for (std::size_t at = 0; size == 0 && at < count; ++at) {
            bridge::Arena arena;
            gathered.append(Text::read(static_cast<const Text*>(first) + at, arena).as.text) +=
                '\0';
        }
        bytes = size == 0 ? std::string_view(gathered)
                          : std::string_view(static_cast<const char*>(first), count * size);
    } else if (size == 0) {
        const bool is_null = Target(whole).call("is_null").boolean();
        const std::uint64_t id = is_null ? 0 : store_in_holder(Variant::copy(variant));
        bytes = gathered.assign(reinterpret_cast<const char*>(&id), sizeof id);
    }
    if (bytes.size() > std::numeric_limits<std::uint32_t>::max())
        return error = "the array is larger than 4 GiB", false;
    to = arena_.text(bytes);
    to.kind = kind_of(type);
    return true;
}

std::uint64_t store_in_holder(Variant value) {
    const GDExtensionObjectPtr holder = api.classdb_construct_object2(raw(name("RefCounted")));
    keep_for_a_frame(Variant::object(holder));
    set_held(holder, std::move(value));
    return api.object_get_instance_id(holder);
}

void set_held(GDExtensionObjectPtr holder, Variant value) {
    const Variant arguments[] = {Variant(loader::Any(held_key).raw()), std::move(value)};
    std::string ignored;
    Target(holder).call("set_meta", arguments, 2, ignored);
}

} // namespace mirrorc::godot
