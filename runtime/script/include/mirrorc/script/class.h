// Classes that scripts declare, as types that are created at run time. To add script classes for
// another language, use `define_classes`, `remove_class` and `list_of`.
//
// C++ uses such a class like any reflected type. `real_type_of` returns the class of an object,
// `derived()` on the base's type lists the classes, and `Ref::emplace` or `Type::create` creates an
// object. These things are special:
//
// - `type->is(Type::Scripted)` is true.
// - `type->properties` is empty, because the fields belong to a virtual base. Use `all_properties`,
//   `find_property` or `get_path`.
// - A list field has `Kind::Vector`, but is not a `std::vector`.
// - The metadata has `ScriptTypeName`, which is the name as the script spells it, and
//   `ScriptInstanceBase`. `Aliases` lists other names that `find_type` accepts.
// - A `const Type*` stays valid across reloads. When the class's declaration changes, these become
//   invalid: each `const Property*`, pointers into fields, the default instance, and attached
//   metadata.
//
// No other thread may use a class or its objects while it is being defined, reloaded or removed.
// Otherwise any thread may create and destroy objects.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/script/instance.h>

#include <optional>
#include <string>
#include <vector>

namespace mirrorc::script {

/// A specifier as a script has written it.
struct DeclaredSpecifier {
    /// The specifier's name, such as `Editable`.
    std::string name;
    /// The specifier's value, or nothing for a flag.
    std::optional<std::string> value = {};
};

/// A field as a script has declared it.
struct DeclaredField {
    /// The name of the property that it becomes.
    std::string name;
    /// The default, whose shape is the field's.
    Value value;
    /// Its specifiers, which are those of `PROPERTY`.
    std::vector<DeclaredSpecifier> specifiers = {};
};

/// A class as a script has declared it.
struct DeclaredClass {
    /// The reflected name, such as `Enemy` or `Game::Enemy`.
    std::string name;
    /// The result of `native_base` for the C++ class that it derives from.
    const NativeBase* base = nullptr;
    /// Its specifiers, which are those of `REFLECT`.
    std::vector<DeclaredSpecifier> specifiers = {};
    /// Its fields, in the order in which they are shown and saved.
    std::vector<DeclaredField> fields = {};
    /// The value of `ScriptTypeName`, if the language spells the name differently.
    std::string script_name = {};
    /// Other names that `find_type` accepts, separated by commas.
    std::string aliases = {};
};

/// One VM or assembly. It must not move, and must outlive the definitions that it has made.
struct Language {
    /// This is called, on any thread, when an object has been created and its fields have their
    /// first values. It is also called for each object of a removed class that is defined again. It
    /// must not throw.
    void (*attach)(Language&, Instance&) = nullptr;
    /// This is called when an object is being destroyed, or its class is being removed. `peer` is
    /// cleared afterwards.
    void (*detach)(Language&, Instance&) = nullptr;

    /// Reads a field from the language's own object. A language that stores the values itself sets
    /// this and `write`. While an object has a `peer`, each use of a field goes through them, and
    /// the C++ object has only the last value seen.
    void (*read)(Language&, Instance&, std::size_t field, Ref value) = nullptr;
    /// Stores a new value of the field in the language's own object. See `read`.
    void (*write)(Language&, Instance&, std::size_t field, Ref value) = nullptr;

    /// Converts the value of a field whose type has changed, and returns the reason if it cannot.
    /// Use `convert_by_loading` of <mirrorc/script/convert.h>. If this is null, values convert as
    /// in `Ref::set`.
    std::string (*convert)(Ref from, Ref to) = nullptr;

    /// Lets a language tell its own classes from those of others.
    const void* context = nullptr;
};

/// The result of `define_classes`. It tests true on success.
struct [[nodiscard]] Definition {
    /// Returns true if the classes have been defined.
    explicit operator bool() const { return error.empty(); }

    /// The reason that nothing has been defined, or else empty.
    std::string error = {};
    /// The type of each declaration.
    std::vector<const Type*> types = {};
    /// A sentence for each field whose values were dropped.
    std::vector<std::string> notes = {};
    /// The position of the declaration that the error is about.
    std::size_t culprit = 0;
};

/// Defines all of the classes, or else changes nothing. It moves from the declarations.
///
/// A declaration replaces a class that has its name or one of its `FormerName`s, if this language
/// defined that class or it has been removed. It takes over that class's objects, which keep their
/// fields by the rules of a load. Afterwards the C++ objects have the values, and `Language::write`
/// has not been called.
MIRRORC_API Definition define_classes(Language& language, std::vector<DeclaredClass>& classes);

/// Unregisters a class and detaches its objects. They keep their fields, can still be saved, and
/// behave as their C++ base until a class of that name is defined again.
MIRRORC_API void remove_class(const Type& type);
/// Returns the classes that the language has defined and not removed.
MIRRORC_API std::vector<const Type*> classes_of(const Language& language);

/// Whether a script has declared the type.
MIRRORC_API bool is_script_class(const Type& type);
/// The fields of a script class. They are valid until it is defined again.
MIRRORC_API const Table<Property>& fields_of(const Type& type);
/// The live objects of a script class, with its default instance if that has been made.
MIRRORC_API std::vector<Instance*> instances_of(const Type& type);
/// How many objects a script class has, apart from its default instance.
MIRRORC_API std::size_t count_objects(const Type& type);
/// Whether the declaration has the type's name, or lists that as a `FormerName`.
MIRRORC_API bool would_replace(const DeclaredClass& declared, const Type& type);
/// The language that has defined a script class, or null while that is removed.
MIRRORC_API Language* language_of(const Type& type);
/// Returns the object's instance, or null unless its dynamic type is a script class.
MIRRORC_API Instance* instance_of(Ref object);
/// Returns the instance of an object that is known to be of a script class.
inline Instance& instance_at(detail::Real whole) {
    return **static_cast<Instance**>(whole.type->bases[1].upcast(const_cast<void*>(whole.address)));
}

/// Returns the shape of a list of `element`, or null unless that has a default constructor and can
/// be copied. The list has `Kind::Vector`, but is not a `std::vector`.
MIRRORC_API const Shape* list_of(const Shape& element);

/// Lets scripts use a specifier that the project declares with `[[specifier]]`.
MIRRORC_API void allow_specifier(std::string_view name);

/// Whether `written` is likely to be a misspelling of `name`.
MIRRORC_API bool resembles(std::string_view written, std::string_view name);

} // namespace mirrorc::script

#include <mirrorc/detail/restore_macros.h>
