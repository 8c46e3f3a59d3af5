// Describes types and properties to Godot, with their hints for the inspector.
#include "internal.h"

namespace mirrorc::godot {

namespace {

namespace hint {
constexpr std::uint32_t range = 1, enumeration = 2, flags = 6, file = 13, resource = 17,
                        multiline = 18, no_alpha = 21, element = 23, node = 34;
}

/// Finds an enum in the topmost class that has it. Its enumerators are constants of that class.
loader::Found<loader::Enum> find_enum(const Class& scope, const std::string& wanted) {
    const loader::Found above =
        scope.parent ? find_enum(*scope.parent, wanted) : loader::Found<loader::Enum>();
    return above ? above : loader::find(&scope, &Class::enums, wanted);
}

void add_enum(PropertyInfo& info, const Class& owner, const loader::Enum& found) {
    const bool is_mask = found.has("BitMask");
    info.class_name = godot_name(owner) + "." + short_name(found.name);
    info.usage |= is_mask ? usage::bit_field : usage::enumeration;
    info.hint = is_mask ? hint::flags : hint::enumeration;
    for (const loader::Constant& constant : found.constants) {
        if (constant.has("Hidden") || (is_mask && constant.value == 0))
            continue;
        std::string label = constant.get("DisplayName", constant.name);
        std::replace_if(
            label.begin(), label.end(), [](char c) { return c == ',' || c == ':'; }, ' ');
        info.hint_text +=
            (info.hint_text.empty() ? "" : ",") + label + ":" + std::to_string(constant.value);
    }
}

void add_range(PropertyInfo& info, const loader::Named& property, bool is_whole) {
    std::string suffix = property.get("Units");
    std::replace(suffix.begin(), suffix.end(), ',', ' ');
    if (!suffix.empty())
        suffix = "suffix:" + suffix;
    const bool has_min = property.has("ClampMin");
    const bool has_max = property.has("ClampMax");
    if (!has_min && !has_max) {
        info.hint_text = suffix;
        return;
    }
    // Godot's range has two ends, either of which may be open.
    const auto beyond = [&](const char* key, long long step) {
        return std::to_string(std::strtoll(property.get(key).c_str(), nullptr, 10) + step);
    };
    info.hint = hint::range;
    info.hint_text = property.get("ClampMin", beyond("ClampMax", -100)) + "," +
                     property.get("ClampMax", beyond("ClampMin", 100)) +
                     (is_whole ? ",1" : ",0.001");
    if (!has_min || !has_max)
        info.hint_text += has_min ? ",or_greater,hide_slider" : ",or_less,hide_slider";
    if (!suffix.empty())
        info.hint_text += "," + suffix;
}

/// Returns the game's class that an object of this type must have, or null if there is none.
const Class* own_class(const loader::Type& type) {
    return (type.flags & MCB_HOST_CLASS) != 0 ? nullptr : extension->loader->find_class(type.name);
}

const loader::Type& innermost(const loader::Type& type) {
    return type.element.empty() ? type : innermost(type.element[0]);
}

PropertyInfo with_hints(const loader::Type& type, const loader::Property& property,
                        const Class& scope) {
    PropertyInfo info = describe(type, scope);
    if (info.hint != 0)
        return info;
    if (type.kind == MCB_OBJECT) {
        const Class* const own = own_class(type);
        if (type.name.empty())
            info.class_name = required_class(property);
        const std::string native = own ? native_base(*own) : info.class_name;
        info.hint = inherits(native, "Node")       ? hint::node
                    : inherits(native, "Resource") ? hint::resource
                                                   : 0;
        info.hint_text = info.hint == 0 ? "" : info.class_name;
    } else if (type.kind == MCB_TEXT) {
        info.hint = property.has("FilePath")    ? hint::file
                    : property.has("Multiline") ? hint::multiline
                                                : 0;
    } else if (type.kind == MCB_COLOR) {
        info.hint = (type.flags & MCB_NO_ALPHA) != 0 ? hint::no_alpha : 0;
    } else if (type.kind == MCB_LIST && !type.element.empty()) {
        const PropertyInfo element = with_hints(type.element[0], property, scope);
        info.hint = hint::element;
        info.hint_text = std::to_string(element.type) +
                         (element.hint == 0 || element.hint == hint::element
                              ? ":"
                              : "/" + std::to_string(element.hint) + ":") +
                         element.hint_text;
    } else if (type.kind >= MCB_INT && type.kind <= MCB_VECTOR4I) {
        add_range(info, property, type.kind == MCB_INT || type.kind >= MCB_VECTOR2I);
    }
    return info;
}

} // namespace

std::string short_name(const std::string& reflected) {
    return reflected.substr(reflected.find_last_of(':') + 1);
}

std::string godot_name(const Class& type) {
    return type.get("GodotName", short_name(type.name));
}

std::string native_base(const Class& type) {
    return type.parent ? native_base(*type.parent) : type.get("GodotClass", "RefCounted");
}

bool is_editor_class(const std::string& native) {
    return native.find("Editor") != native.npos || native.rfind("ResourceImporter", 0) == 0 ||
           native == "GDScriptSyntaxHighlighter" || native == "FileSystemDock" ||
           native == "ScriptCreateDialog";
}

bool inherits(const std::string& native, const char* ancestor) {
    return api.classdb_get_class_tag(raw(name(native))) &&
           singleton("ClassDB").call("is_parent_class", {native.c_str(), ancestor}).boolean();
}

std::string required_class(const loader::Property& property) {
    const loader::Type& type = innermost(property.type);
    return type.kind == MCB_OBJECT && type.name.empty() ? property.get("GodotClass", "Node") : "";
}

PropertyInfo describe(const loader::Type& type, const Class& scope) {
    PropertyInfo info = {variant_type(type.kind)};
    info.usage = type.kind == MCB_ANY ? usage::variant : 0;
    if (type.kind == MCB_OBJECT) {
        const Class* const own = own_class(type);
        info.class_name = own ? godot_name(*own) : type.name.empty() ? "Object" : type.name;
    } else if (const loader::Found found = find_enum(scope, type.name)) {
        add_enum(info, *found.owner, *found.member);
    }
    return info;
}

PropertyInfo describe(const loader::Property& property, const Class& scope) {
    PropertyInfo info = with_hints(property.type, property, scope);
    const bool is_writable = property.setter.call != nullptr;
    // A scene has no way to name a function, or an object that is neither a node nor a resource.
    const bool is_runtime_only = info.type == GDEXTENSION_VARIANT_TYPE_CALLABLE ||
                                 info.type == GDEXTENSION_VARIANT_TYPE_SIGNAL ||
                                 info.type == GDEXTENSION_VARIANT_TYPE_RID;
    const bool can_save = !is_runtime_only && (property.type.kind != MCB_OBJECT || info.hint != 0);
    if (is_writable && can_save && !property.has("NoSerialize"))
        info.usage |= usage::storage;
    if ((property.has("Editable") || property.has("ReadOnly")) && !property.has("Hidden"))
        info.usage |= usage::editor;
    if (!is_writable || property.has("ReadOnly"))
        info.usage |= usage::read_only;
    return info;
}

} // namespace mirrorc::godot
