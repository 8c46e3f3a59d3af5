// Writes a class's page in the editor's help, from its doc comments.
#include "internal.h"

namespace mirrorc::godot {

namespace {

std::string escaped(std::string_view text, bool is_prose = false) {
    std::string out;
    for (const char c : text) {
        switch (c) {
        case '&':
            out += "&amp;";
            break;
        case '<':
            out += "&lt;";
            break;
        case '>':
            out += "&gt;";
            break;
        case '"':
            out += "&quot;";
            break;
        // Prose is BBCode, in which each line is a paragraph.
        case '[':
            out += is_prose ? "[lb]" : "[";
            break;
        default:
            out += static_cast<unsigned char>(c) < ' ' && c != '\n' ? ' ' : c;
        }
    }
    return out;
}

std::string prose(const loader::Named& named) {
    std::string text = named.get("ToolTip");
    for (std::size_t at = 0; (at = text.find('\n', at)) != text.npos; ++at) {
        if (text.compare(at, 2, "\n\n") == 0)
            text.erase(at, 1);
        else
            text[at] = ' ';
    }
    return escaped(text, true);
}

std::string attribute(const char* key, std::string_view value) {
    return std::string(" ") + key + "=\"" + escaped(value) + "\"";
}

std::string element(const char* tag, const std::string& attributes, const std::string& content) {
    return std::string("<") + tag + attributes + ">" + content + "</" + tag + ">\n";
}

std::string typed(const PropertyInfo& info) {
    if (info.type == GDEXTENSION_VARIANT_TYPE_NIL)
        return attribute("type", (info.usage & usage::variant) != 0 ? "Variant" : "void");
    if (info.type == GDEXTENSION_VARIANT_TYPE_OBJECT)
        return attribute("type", info.class_name);
    return attribute("type", type_name(info.type)) +
           (info.class_name.empty() ? "" : attribute("enum", info.class_name)) +
           ((info.usage & usage::bit_field) != 0 ? attribute("is_bitfield", "true") : "");
}

std::string parameters(const std::vector<loader::Parameter>& all, const Class& scope) {
    std::string out;
    for (std::size_t at = 0; at < all.size(); ++at) {
        out += "<param" + attribute("index", std::to_string(at)) +
               attribute("name", parameter_name(all[at], at)) +
               typed(describe(all[at].type, scope)) +
               (all[at].default_text.empty() ? "" : attribute("default", all[at].default_text)) +
               " />\n";
    }
    return out;
}

} // namespace

std::string help_page(const RegisteredClass& registered) {
    const Class& type = *registered.type;
    std::string methods;
    std::string members;
    std::string signals;
    std::string constants;
    for (const loader::Method& method : type.methods) {
        if (is_virtual(method))
            continue;
        const char* const qualifier = (method.flags & MCB_STATIC) != 0  ? "static"
                                      : (method.flags & MCB_CONST) != 0 ? "const"
                                                                        : "";
        methods += element(
            "method", attribute("name", method.name) + attribute("qualifiers", qualifier),
            "<return" + typed(describe(method.result, type)) + " />\n" +
                parameters(method.parameters, type) + element("description", "", prose(method)));
    }
    for (const loader::Property& property : type.properties) {
        members += element("member",
                           attribute("name", property.name) + typed(describe(property, type)) +
                               attribute("setter", "") + attribute("getter", ""),
                           prose(property));
    }
    for (const loader::Signal& signal : type.signals) {
        signals += element("signal", attribute("name", signal.name),
                           parameters(signal.parameters, type) +
                               element("description", "", prose(signal)));
    }
    for (const loader::Enum& group : type.enums) {
        for (const loader::Constant& constant : group.constants) {
            const auto own = registered.constants.find({group.name, constant.name});
            if (own == registered.constants.end())
                continue;
            constants += element("constant",
                                 attribute("name", own->second.first) +
                                     attribute("value", std::to_string(constant.value)) +
                                     attribute("enum", short_name(group.name)) +
                                     (group.has("BitMask") ? attribute("is_bitfield", "true") : ""),
                                 prose(constant));
        }
    }
    const std::string about = prose(type);
    const std::string& parent = registered.parent ? registered.parent->name : registered.base;
    return "<?xml version=\"1.0\" encoding=\"UTF-8\" ?>\n" +
           element("class", attribute("name", registered.name) + attribute("inherits", parent),
                   element("brief_description", "", about.substr(0, about.find('\n'))) +
                       element("description", "", about) + element("methods", "", methods) +
                       element("members", "", members) + element("signals", "", signals) +
                       element("constants", "", constants));
}

} // namespace mirrorc::godot
