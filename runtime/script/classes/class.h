// The runtime's data for a class that a script has declared.
#pragma once

#include "../../reflect/internal.h"

#include <mirrorc/detail/lookup.h>
#include <mirrorc/script/class.h>

#include <initializer_list>
#include <memory>
#include <mutex>

namespace mirrorc::script {

/// The most fields that a class may have if its language stores their values.
inline constexpr std::size_t most_foreign_fields = 256;

/// The tables of one version of a class. The fields of each object are in a *block* of memory,
/// which starts with the address of the object's `Instance`.
struct Layout {
    /// Takes over the declaration, in which `find_mistake` must have found nothing.
    Layout(DeclaredClass&& declaration, bool are_values_foreign);
    Layout(const Layout&) = delete;

    /// Allocates a block, without constructing its fields.
    void* allocate(Instance& instance) const;
    /// Destroys the first `count` fields, and frees the block.
    void destroy(void* block, std::size_t count) const;
    Ref field(void* block, std::size_t index) const {
        const Property& property = properties[index];
        return Ref(static_cast<char*>(block) + property.offset, *property.shape);
    }
    std::size_t count() const { return properties.size(); }
    /// Whether the declaration would give the same tables and defaults.
    bool matches(const DeclaredClass& other) const;

    /// The declaration, to whose strings the tables refer.
    const DeclaredClass declared;
    detail::Buffer<Property> properties;
    detail::Buffer<std::uint32_t> buckets;
    /// The specifiers of the class, and then those of each field.
    detail::Buffer<Specifier> specifiers;
    Span<Specifier> own_specifiers;
    std::uint32_t type_flags = 0;
    std::size_t size = sizeof(Instance*);
    std::size_t alignment = alignof(Instance*);
};

/// The `Type` of a script class. It is never freed, so a `const Type*` and a `Value` of it stay
/// valid across reloads.
struct Class : Type {
    explicit Class(std::uint64_t serial);
    Class(const Class&) = delete;

    /// Points the tables at `layout`, and registers them.
    void publish();
    /// Unregisters the tables, which also destroys the default instance.
    void withdraw() const { detail::unregister_module(own_module); }
    /// Frees the layout of a removed class that has no objects left.
    void release_if_unused();

    void add(Instance& instance);
    void remove(Instance& instance);
    /// Gives the object another block, and returns the one that it had.
    static void* exchange_fields(Instance& instance, void* block);
    /// Brings the block up to date, if the language stores the values.
    void read_fields(const Instance& instance) const;
    /// Returns the language if that stores the values of this object, and otherwise null.
    Language* holder_of(const Instance& instance) const {
        return language && language->read && instance.peer ? language : nullptr;
    }

    /// The language that defined the class, or null while the class is removed.
    Language* language = nullptr;
    std::unique_ptr<Layout> layout;
    /// The virtual base that owns the fields.
    Type fields_type;

    /// Guards `instances`.
    std::mutex mutex;
    detail::Buffer<Instance*> instances;

    // The tables refer to these.
    std::string own_name;
    Base own_bases[2] = {};
    std::string module_name;
    std::vector<std::string> needed_modules;
    detail::Buffer<std::string_view> dependencies;
    Module own_module = {};
};

inline Class& class_of(const Type& type) {
    return static_cast<Class&>(const_cast<Type&>(type));
}

inline std::string joined(std::initializer_list<std::string_view> pieces) {
    std::string text;
    for (const std::string_view piece : pieces)
        text += piece;
    return text;
}

const DeclaredSpecifier* find_specifier(const std::vector<DeclaredSpecifier>& all,
                                        std::string_view name);
/// Whether the `FormerName` among these lists the name.
bool lists_former_name(const std::vector<DeclaredSpecifier>& all, std::string_view name);
/// Names a type as a script's author would, such as `f32` or `list of Game::FItem`.
std::string describe_field_type(const Shape& shape);

/// Returns the first mistake within a declaration, or an empty string.
std::string find_mistake(const DeclaredClass& declared, const Language& language);

/// Carries the objects of a class over to its next layout.
class Migration {
public:
    /// Converts the values whose types change, and returns the reason if one does not convert. It
    /// changes no object.
    std::string prepare(Class& cls, const Layout& next, const Language& language,
                        std::vector<std::string>& notes);
    /// Gives each object a block of the next layout, and the class that layout.
    void commit(Class& cls, std::unique_ptr<Layout> next);
    /// Destroys the old blocks. That may run any destructor, so all classes must be complete by
    /// then.
    ~Migration();

private:
    static constexpr std::size_t none = SIZE_MAX;

    std::string convert(Class& cls, const Layout& next, std::size_t index, const Language& language,
                        std::vector<std::string>& notes);

    /// For each field of the next layout, the index of the old field that it replaces.
    detail::Buffer<std::size_t> sources_;
    /// The converted values of the fields whose types have changed, by the address of the old
    /// field.
    detail::Lookup<Value> converted_;
    std::unique_ptr<Layout> old_;
    detail::Buffer<void*> old_blocks_;
};

} // namespace mirrorc::script
