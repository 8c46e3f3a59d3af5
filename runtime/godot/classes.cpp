// Keeps ClassDB up to date with the game's classes.
#include "internal.h"

namespace mirrorc::godot {

namespace {

RegisteredClass* find_registered(const std::string& wanted) {
    for (RegisteredClass& type : extension->classes) {
        if (type.name == wanted)
            return &type;
    }
    return nullptr;
}

bool is_known(const std::string& type) {
    return api.classdb_get_class_tag(raw(name(type))) != nullptr;
}

/// Finds the class in `all` that replaces a registered one. That is the class that its objects
/// become, or else the class with the same name in Godot.
const Class* successor(const RegisteredClass& type, const std::deque<Class>& all) {
    if (type.reflected_name.empty())
        return nullptr;
    if (const Class* const found = loader::find_class(all, type.reflected_name))
        return found;
    const auto is_namesake = [&](const Class& it) { return godot_name(it) == type.name; };
    const auto found = std::find_if(all.begin(), all.end(), is_namesake);
    return found == all.end() ? nullptr : &*found;
}

/// Clears every pointer from the record into an earlier version of the game.
void detach(RegisteredClass& type) {
    type.type = successor(type, extension->loader->classes());
    if (type.type)
        type.reflected_name = type.type->name;
    type.is_stale = true;
    for (auto& entry : type.methods)
        entry.second.clear();
    for (Binding& binding : type.overrides)
        binding.clear();
    for (Binding& binding : type.hooks)
        binding.clear();
    for (auto& entry : type.other_overrides)
        entry.second.binding.clear();
    for (auto& entry : type.properties) {
        entry.second.get.clear();
        entry.second.set.clear();
        entry.second.info.usage = 0;
    }
    type.former_names.clear();
}

RegisteredClass& add_class(std::string own, std::string base, RegisteredClass* parent,
                           const Class* type) {
    RegisteredClass& added = extension->classes.emplace_back();
    added.name = std::move(own);
    added.base = std::move(base);
    added.parent = parent;
    added.level = extension->level;
    added.type = type;
    const GDExtensionClassCreationInfo5 info = creation_info(added);
    api.classdb_register_extension_class5(api.library, raw(name(added.name)),
                                          raw(name(parent ? parent->name : added.base)), &info);
    return added;
}

void add_if_possible(const Class& type) {
    const std::string own = godot_name(type);
    const std::string base = native_base(type);
    RegisteredClass* const parent =
        type.parent ? find_registered(godot_name(*type.parent)) : nullptr;
    const RegisteredClass* const twin = find_registered(own);
    // The editor's classes do not exist before the editor's initialisation level.
    if ((twin && twin->type == &type) || !is_known(base))
        return;
    if (is_known(own)) {
        if (extension->is_first_refusal(own))
            log(MCB_ERROR,
                "Godot has a class " + own + " already; give " + type.name + " another GodotName");
    } else if (!type.parent || (parent && parent->type == type.parent)) {
        RegisteredClass& added = add_class(own, base, parent, &type);
        added.reflected_name = type.name;
        update_members(added);
    }
}

void load_help(const RegisteredClass& type) {
    const auto load = reinterpret_cast<GDExtensionsInterfaceEditorHelpLoadXmlFromUtf8Chars>(
        api.find("editor_help_load_xml_from_utf8_chars"));
    if (load && type.type)
        load(help_page(type).c_str());
}

void add_own_method(RegisteredClass& owner, const char* own, std::uint32_t result, mcb_call call) {
    loader::Method method = {};
    method.name = own;
    method.flags = MCB_STATIC;
    method.result.kind = result;
    method.function.call = call;
    Binding& binding = owner.methods[own];
    binding.point_at(method, 0);
    binding.label = owner.name + "." + own;
    register_method(owner, {}, method, binding);
}

} // namespace

void register_loader_class() {
    RegisteredClass& type = add_class(extension->module + "Loader", "Object", nullptr, nullptr);
    add_own_method(type, "reload", MCB_BOOL, [](auto, auto, auto, auto, const mcb_reply* reply) {
        // This call itself was counted as a call into the game, and would block the reload.
        --InGame::depth;
        const Outcome outcome = extension->load();
        ++InGame::depth;
        (outcome ? Outcome{true} : outcome).send(*reply);
    });
    add_own_method(type, "get_generation", MCB_INT,
                   [](auto, auto, auto, auto, const mcb_reply* reply) {
                       Outcome{extension->loader->generation()}.send(*reply);
                   });
}

void register_classes() {
    for (const Class& type : extension->loader->classes())
        add_if_possible(type);
    if (extension->level != GDEXTENSION_INITIALIZATION_EDITOR)
        return;
    for (RegisteredClass& type : extension->classes) {
        load_help(type);
        if (!type.is_plugin && type.type && type.type->create &&
            inherits(type.base, "EditorPlugin")) {
            type.is_plugin = true;
            api.editor_add_plugin(raw(name(type.name)));
        }
    }
}

void unregister_classes(GDExtensionInitializationLevel level) {
    for (std::deque<RegisteredClass>& all = extension->classes;
         !all.empty() && all.back().level >= level; all.pop_back()) {
        if (all.back().is_plugin)
            api.editor_remove_plugin(raw(name(all.back().name)));
        api.classdb_unregister_extension_class(api.library, raw(name(all.back().name)));
    }
}

void report_missing_bases() {
    for (const Class& type : extension->loader->classes()) {
        const std::string base = native_base(type);
        const bool may_lack =
            is_editor_class(base) && extension->level < GDEXTENSION_INITIALIZATION_EDITOR;
        if (!type.parent && !may_lack && !is_known(base))
            log(MCB_ERROR,
                "the GodotClass of " + type.name + " is " + base + ", which Godot lacks");
    }
}

Outcome Extension::load() const {
    if (InGame::depth != 0)
        return Outcome::failure("cannot reload " + game + " while the game's code is running");
    return loader->load();
}

Outcome Extension::approve(const std::deque<Class>& next) {
    for (const RegisteredClass& type : classes) {
        const Class* const heir = successor(type, next);
        const Class* const parent = type.parent ? successor(*type.parent, next) : nullptr;
        if (heir &&
            (native_base(*heir) != type.base || heir->parent != parent || (type.parent && !parent)))
            return Outcome::failure(type.name + " has another base class, so Godot must restart");
    }
    return {};
}

void Extension::loaded() {
    for (RegisteredClass& type : classes) {
        if (!type.reflected_name.empty())
            detach(type);
    }
    for (RegisteredClass& type : classes) {
        if (type.type) {
            update_members(type);
            inherit_members(type);
        }
    }
    register_classes();
    update_instances();
    if (has_started)
        report_missing_bases();
}

} // namespace mirrorc::godot
