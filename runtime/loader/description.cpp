// Checks a game's table and copies it.
#include "internal.h"

namespace mirrorc::loader {

std::string Named::get(std::string_view key, std::string_view otherwise) const {
    const auto found = metadata.find(key);
    return found == metadata.end() ? std::string(otherwise) : found->second;
}

std::vector<std::string> Named::former_names() const {
    std::vector<std::string> names;
    const std::string all = get("FormerName");
    for (std::size_t at = 0; (at = all.find_first_not_of(", ", at)) != all.npos;) {
        names.push_back(all.substr(at, all.find_first_of(", ", at) - at));
        at += names.back().size();
    }
    return names;
}

const Class* find_class(const std::deque<Class>& classes, std::string_view name) {
    for (const Class& type : classes) {
        if (type.name == name)
            return &type;
    }
    for (const Class& type : classes) {
        // A former name without a scope is in the class's current scope.
        const std::size_t last = type.name.rfind("::");
        const std::string scope = type.name.substr(0, last == type.name.npos ? 0 : last + 2);
        for (const std::string& former : type.former_names()) {
            if (former == name || scope + former == name)
                return &type;
        }
    }
    return nullptr;
}

namespace {

class TableCopier {
public:
    explicit TableCopier(Version& version) : version_(version) {}

    void add(const mcb_class& from) {
        place_.clear();
        Class type = {};
        name(from.named, type);
        place_ = " in " + type.name;
        const Class* const twin = find_class(version_.classes, type.name);
        require(!twin || twin->name != type.name, "the class is listed twice");
        type.parent = from.parent ? find_class(version_.classes, from.parent) : nullptr;
        require(!from.parent || type.parent, "the parent is not listed before the class");
        require(!from.create || from.destroy, "`destroy` is null");
        type.depth = type.parent ? type.parent->depth + 1 : 0;
        type.data = from.data;
        type.create = from.create;
        type.destroy = from.destroy;
        type.upcast = from.upcast;
        type.save = from.save;
        type.load = from.load;
        all(from.properties, from.property_count, type.properties);
        all(from.methods, from.method_count, type.methods);
        all(from.signals, from.signal_count, type.signals);
        all(from.enums, from.enum_count, type.enums);
        version_.classes.push_back(std::move(type));
    }

    bool require(bool holds, const char* otherwise) {
        if (!holds && outcome)
            outcome = Outcome::failure("its table is malformed" + place_ + ": " + otherwise);
        return holds;
    }

    Outcome outcome;

private:
    static const char* optional(const char* text) { return text ? text : ""; }

    template <class From, class To>
    void all(const From* from, std::size_t count, std::vector<To>& to) {
        if (!require(from || count == 0, "a list is null"))
            return;
        to.resize(count);
        for (std::size_t at = 0; at < count; ++at)
            copy(from[at], to[at]);
    }

    void name(const mcb_named& from, Named& to) {
        to.name = optional(from.name);
        require(!to.name.empty(), "a name is missing");
        if (!require(from.metadata || from.metadata_count == 0, "a list is null"))
            return;
        for (std::size_t at = 0; at < from.metadata_count; ++at)
            to.metadata[optional(from.metadata[at].key)] = optional(from.metadata[at].value);
    }

    mcb_function function(mcb_function from) const {
        // Every call must go through the loader, which calls `enter_thread` first.
        if (version_.game.enter_thread)
            from.direct = nullptr;
        return from;
    }

    void copy(const mcb_type& from, Type& to, int depth = 0) {
        const bool is_known = from.kind <= MCB_ANY || from.kind >= MCB_NATIVE;
        if (!require(is_known && depth < 64, "a type is of no known kind"))
            return;
        to = {from.kind, from.flags, optional(from.name)};
        if (from.element)
            copy(*from.element, to.element.emplace_back(), depth + 1);
    }

    void copy(const mcb_parameter& from, Parameter& to) {
        to = {optional(from.name), {}, optional(from.default_text), from.default_value};
        copy(from.type, to.type);
    }

    void copy(const mcb_property& from, Property& to) {
        name(from.named, to);
        copy(from.type, to.type);
        require(from.get.call != nullptr, "a property has no `get`");
        to.getter = function(from.get);
        to.setter = function(from.set);
    }

    void copy(const mcb_method& from, Method& to) {
        name(from.named, to);
        all(from.parameters, from.parameter_count, to.parameters);
        copy(from.result, to.result);
        require(from.function.call != nullptr, "a method has no `call`");
        require(from.required <= from.parameter_count, "a method requires more than it takes");
        to.required = from.required;
        to.flags = from.flags;
        to.function = function(from.function);
    }

    void copy(const mcb_signal& from, Signal& to) {
        name(from.named, to);
        all(from.parameters, from.parameter_count, to.parameters);
    }

    void copy(const mcb_constant& from, Constant& to) {
        name(from.named, to);
        to.value = from.value;
    }

    void copy(const mcb_enum& from, Enum& to) {
        name(from.named, to);
        all(from.constants, from.constant_count, to.constants);
    }

    Version& version_;
    std::string place_;
};

} // namespace

Outcome copy_table(const mcb_game& table, Version& version) {
    if (table.version != MCB_VERSION) {
        return Outcome::failure("its table has version " + std::to_string(table.version) +
                                ", and this loader reads version " + std::to_string(MCB_VERSION) +
                                "; build both with one mirrorc");
    }
    version.game = table;
    version.game.classes = nullptr;
    TableCopier copier(version);
    copier.require(table.classes || table.class_count == 0, "a list is null");
    for (std::size_t at = 0; at < table.class_count && copier.outcome; ++at)
        copier.add(table.classes[at]);
    return copier.outcome;
}

} // namespace mirrorc::loader
