// Defining, replacing and removing script classes.
#include "class.h"

namespace mirrorc::script {

namespace {

/// All script classes. The mutex is recursive because a destructor that runs during a definition
/// may call back into this file.
struct Classes {
    std::recursive_mutex mutex;
    detail::Buffer<Class*> all;
};

/// It is never destroyed, because objects may outlive the statics.
Classes& script_classes() {
    static Classes& classes = *new Classes;
    return classes;
}

/// The state of one declaration while it is being defined.
struct Replacement {
    /// This is null until the commit, if the class is new.
    Class* cls = nullptr;
    /// This is null if the class is unchanged.
    std::unique_ptr<Layout> layout;
    Migration migration;
};

void add_module_of(const Shape& shape, std::vector<std::string>& names) {
    if (shape.element())
        add_module_of(*shape.element(), names);
    if (const Module* const module = shape.type() ? shape.type()->module() : nullptr)
        names.emplace_back(module->name);
}

/// Returns the class that a declaration replaces, or null. `taken` has those that other
/// declarations replace.
Class* find_predecessor(const DeclaredClass& declared, const Language& language,
                        const std::vector<DeclaredClass>& all, Span<Replacement> taken) {
    Class* unused = nullptr;
    Class* former = nullptr;
    for (Class* cls : script_classes().all) {
        const auto has_its_name = [&](const DeclaredClass& it) { return it.name == cls->name; };
        const auto replaces_it = [&](const Replacement& it) { return it.cls == cls; };
        if (has_its_name(declared) && cls->layout)
            return cls;
        if (has_its_name(declared))
            unused = cls;
        else if (cls->layout && (!cls->language || cls->language == &language) &&
                 lists_former_name(declared.specifiers, cls->name) &&
                 !detail::any_in(all, has_its_name) && !detail::any_in(taken, replaces_it))
            former = cls;
    }
    return former ? former : unused;
}

std::string find_clash(const DeclaredClass& declared, const Language& language, Class* cls) {
    if (cls && cls->language && cls->language != &language)
        return declared.name + " is already defined by another VM or assembly";
    // A real name may take the place of another type's alias.
    const Type* const namesake = find_type(declared.name);
    if (namesake && namesake != cls && namesake->name == declared.name)
        return declared.name + " is already the name of a C++ type";
    if (!cls || !cls->layout || cls->layout->declared.base == declared.base ||
        count_objects(*cls) == 0)
        return {};
    const bool has_same_base = *cls->bases[0].type() == *declared.base->base.type();
    return joined({declared.name, " cannot change its ", has_same_base ? "language" : "base class",
                   " while it has objects; destroy them first, or give it another name"});
}

void attach_all(Class& cls) {
    for (Instance* instance : instances_of(cls)) {
        if (cls.language->attach)
            cls.language->attach(*cls.language, *instance);
    }
}

} // namespace

Class::Class(std::uint64_t serial) : Type{{}, {}, 0}, fields_type{{}, {}, 0} {
    cpp_id = detail::combine(mirrorc::cpp_id<Class>, serial);
    fields_type.cpp_id = detail::combine(mirrorc::cpp_id<Layout>, serial);
    kind_ = plain_kind_ = fields_type.kind_ = fields_type.plain_kind_ = Kind::Struct;
    traits_ = fields_type.traits_ = Reflected;
}

void Class::publish() {
    const NativeBase& native = *layout->declared.base;
    const Type& base = *native.base.type();
    own_name = layout->declared.name;
    name = fields_type.name = own_name;
    id = fields_type.id = stable_id(name);
    specifiers = layout->own_specifiers;
    flags = Type::Class | Polymorphic | Type::Scripted | layout->type_flags;

    const bool can_copy = base.can(CopyAssignable) && !is(Abstract);
    traits_ = Reflected | Destructible | (base.traits_ & (VirtualDestructor | SharesItself)) |
              detail::when(!is(Abstract), DefaultConstructible | Newable) |
              detail::when(can_copy, detail::copy_traits);
    size_ = native.size;
    alignment_ = native.alignment;
    manage_ = native.manage;
    own_bases[0] = native.base;
    own_bases[1] = {nullptr, native.fields, true, &fields_type};
    bases = own_bases;

    fields_type.size_ = static_cast<std::uint32_t>(layout->size);
    fields_type.alignment_ = static_cast<std::uint32_t>(layout->alignment);
    fields_type.properties = {{layout->properties.data(), layout->count()},
                              {layout->buckets.data(), layout->buckets.size()}};

    needed_modules.clear();
    add_module_of(base, needed_modules);
    for (Property& property : layout->properties) {
        property.owner = &fields_type;
        add_module_of(*property.shape, needed_modules);
    }
    dependencies.clear();
    for (const std::string_view needed : needed_modules) {
        if (!detail::any_in(dependencies, [&](std::string_view it) { return it == needed; }))
            dependencies.push_back(needed);
    }
    module_name = "script:" + own_name;
    own_module = {module_name, {dependencies.data(), dependencies.size()}, {}, this, &fields_type};
    detail::register_module(own_module);
    if (!layout->declared.aliases.empty())
        static_cast<void>(attach_metadata(*this, "Aliases", layout->declared.aliases));
}

void Class::release_if_unused() {
    std::unique_ptr<Layout> released;
    const std::lock_guard<std::mutex> lock(mutex);
    if (language || !instances.empty())
        return;
    // The library of the base or of a field's type may unload next.
    released = std::move(layout);
    instances.free();
    specifiers = {};
    bases = {};
    fields_type.properties = {};
    traits_ = Reflected;
}

Definition define_classes(Language& language, std::vector<DeclaredClass>& classes) {
    Classes& known = script_classes();
    const std::lock_guard<std::recursive_mutex> lock(known.mutex);
    const std::unique_ptr<Replacement[]> replacements(new Replacement[classes.size()]);

    for (std::size_t at = 0; at < classes.size(); ++at) {
        const DeclaredClass& declared = classes[at];
        if (std::string mistake = find_mistake(declared, language); !mistake.empty())
            return {std::move(mistake), {}, {}, at};
        for (std::size_t earlier = 0; earlier < at; ++earlier) {
            if (classes[earlier].name == declared.name)
                return {declared.name + " is declared twice", {}, {}, at};
        }
        Class* const cls = find_predecessor(declared, language, classes, {replacements.get(), at});
        if (std::string clash = find_clash(declared, language, cls); !clash.empty())
            return {std::move(clash), {}, {}, at};
        replacements[at].cls = cls;
    }

    Definition done;
    for (std::size_t at = 0; at < classes.size(); ++at) {
        auto& [cls, layout, migration] = replacements[at];
        if (cls && cls->language && cls->module() && cls->layout->matches(classes[at])) {
            for (const Instance* instance : instances_of(*cls))
                cls->read_fields(*instance);
            continue;
        }
        layout = std::make_unique<Layout>(std::move(classes[at]), language.read != nullptr);
        std::string error = cls ? migration.prepare(*cls, *layout, language, done.notes) : "";
        if (!error.empty())
            return {std::move(error), {}, {}, at};
    }

    // Nothing fails from here on.
    detail::Buffer<Class*> revived;
    for (std::size_t at = 0; at < classes.size(); ++at) {
        auto& [cls, layout, migration] = replacements[at];
        if (!cls)
            cls = known.all.push_back(new Class(known.all.size()));
        done.types.push_back(cls);
        if (!layout)
            continue;
        if (!std::exchange(cls->language, &language))
            revived.push_back(cls);
        cls->withdraw();
        migration.commit(*cls, std::move(layout));
        cls->publish();
    }
    for (Class* cls : revived)
        attach_all(*cls);
    return done;
}

void remove_class(const Type& type) {
    const std::lock_guard<std::recursive_mutex> lock(script_classes().mutex);
    Class& cls = class_of(type);
    if (!cls.language)
        return;
    cls.withdraw();
    for (Instance* instance : instances_of(cls)) {
        cls.read_fields(*instance);
        if (cls.language->detach)
            cls.language->detach(*cls.language, *instance);
        instance->peer = nullptr;
    }
    cls.language = nullptr;
    cls.release_if_unused();
}

std::vector<const Type*> classes_of(const Language& language) {
    const std::lock_guard<std::recursive_mutex> lock(script_classes().mutex);
    std::vector<const Type*> found;
    for (const Class* cls : script_classes().all) {
        if (cls->language == &language)
            found.push_back(cls);
    }
    return found;
}

bool is_script_class(const Type& type) {
    return type.is(Type::Scripted);
}

const Table<Property>& fields_of(const Type& type) {
    return class_of(type).fields_type.properties;
}

std::size_t count_objects(const Type& type) {
    return instances_of(type).size() - (detail::has_default_instance(type) ? 1 : 0);
}

bool would_replace(const DeclaredClass& declared, const Type& type) {
    return declared.name == type.name || lists_former_name(declared.specifiers, type.name);
}

Language* language_of(const Type& type) {
    return class_of(type).language;
}

} // namespace mirrorc::script
