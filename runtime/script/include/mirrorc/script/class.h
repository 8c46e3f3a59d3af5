// Classes that scripts declare, as types that are made at run time. Each language builds on this.
//
// A class keeps one `Type` for as long as the process lives, and a reload changes it in place. Its
// bases are the native class and a virtual one that holds the fields, so `all_properties` and
// `find_property` find them. Nothing else may use a class or its objects while it is being defined
// or removed. Otherwise any thread may make and destroy objects.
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
    /// Nothing for a flag.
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
    /// What `native_base` gives for the C++ class that it derives from.
    const NativeBase* base = nullptr;
    /// Its specifiers, which are those of `REFLECT`.
    std::vector<DeclaredSpecifier> specifiers = {};
    /// In the order in which they are shown and saved.
    std::vector<DeclaredField> fields = {};
    /// For `ScriptTypeName`, where the language spells the name otherwise.
    std::string script_name = {};
    /// Other names that `find_type` answers to, separated by commas.
    std::string aliases = {};
};

/// One VM or assembly. It must not move, and must outlive the definitions that it has made.
struct Language {
    /// An object has been made, on any thread, and its fields have their first values. Or a class
    /// that had been removed is defined again, and this is one of its objects. It must not throw.
    void (*attach)(Language&, Instance&) = nullptr;
    /// The object is being destroyed, or its class is being removed. `peer` is cleared afterwards.
    void (*detach)(Language&, Instance&) = nullptr;

    /// A language whose own objects hold the values sets these two. While an object has a `peer`,
    /// each use of a field goes through them, and the block holds only the last value seen.
    void (*read)(Language&, Instance&, std::size_t field, Ref value) = nullptr;
    /// Stores a new value of the field in the language's own object. See `read`.
    void (*write)(Language&, Instance&, std::size_t field, Ref value) = nullptr;

    /// Converts the value of a field whose type has changed, and gives the reason if it cannot.
    /// Use `convert_by_loading` of <mirrorc/script/convert.h>. Null converts as `Ref::set` does.
    std::string (*convert)(Ref from, Ref to) = nullptr;

    /// Lets a language tell its own classes from those of others.
    const void* context = nullptr;
};

/// What `define_classes` has done. It tests true on success.
struct [[nodiscard]] Definition {
    /// Returns true if the classes have been defined.
    explicit operator bool() const { return error.empty(); }

    /// Why nothing has been defined, or else empty.
    std::string error = {};
    /// One for each declaration.
    std::vector<const Type*> types = {};
    /// A sentence for each field whose values were dropped.
    std::vector<std::string> notes = {};
    /// The position of the declaration that the error is about.
    std::size_t culprit = 0;
};

/// Defines all of the classes, or else changes nothing. It takes the defaults out of them.
///
/// One that has the name or a `FormerName` of a class which this language has defined, or which has
/// been removed, replaces that class and takes over its objects. They keep their fields by the
/// rules of a load. Afterwards the blocks hold the values, and `Language::write` has not been
/// called.
MIRRORC_API Definition define_classes(Language& language, std::vector<DeclaredClass>& classes);

/// Unregisters a class and detaches its objects. They keep their fields, can still be saved, and
/// behave as their native base does until a class of that name is defined again.
MIRRORC_API void remove_class(const Type& type);
/// Those that the language has defined and not removed.
MIRRORC_API std::vector<const Type*> classes_of(const Language& language);

/// Whether a script has declared the type.
MIRRORC_API bool is_script_class(const Type& type);
/// The fields of a script class. They are valid until it is defined again.
MIRRORC_API const Table<Property>& fields_of(const Type& type);
/// The live objects of a script class, with its default instance if that has been made.
MIRRORC_API std::vector<Instance*> instances_of(const Type& type);
/// How many objects a script class has, apart from its default instance.
MIRRORC_API std::size_t count_objects(const Type& type);
/// Whether the declaration has its name, or lists that as a `FormerName`.
MIRRORC_API bool would_replace(const DeclaredClass& declared, const Type& type);
/// The language that has defined a script class, or null while that is removed.
MIRRORC_API Language* language_of(const Type& type);
/// Null unless the object is really of a script class.
MIRRORC_API Instance* instance_of(Ref object);
/// The same for an object that is known to be. Its block starts with the address of its instance.
inline Instance& instance_at(detail::Real whole) {
    return **static_cast<Instance**>(whole.type->bases[1].upcast(const_cast<void*>(whole.address)));
}

/// The shape of a list of any type that has a default constructor and can be copied, or else null.
/// It is a `Kind::Vector`, though no `std::vector`.
MIRRORC_API const Shape* list_of(const Shape& element);

/// Lets scripts use a specifier that the project declares with `[[specifier]]`.
MIRRORC_API void allow_specifier(std::string_view name);

/// Whether `written` is likely to be a misspelling of `name`.
MIRRORC_API bool resembles(std::string_view written, std::string_view name);

} // namespace mirrorc::script

#include <mirrorc/detail/restore_macros.h>
