// Saves and loads reflected values, in any format. It needs no other library, and works without
// RTTI and exceptions.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/node.h>
#include <mirrorc/type.h>

#include <functional>
#include <stdexcept>

namespace mirrorc {

class World;

/// Lists and records nest at most this deep. A save or a load of a deeper value fails.
///
/// This depth needs up to 256 KiB of stack, or more if each level uses `Options::save_as` or a
/// getter that returns a copy. A chain of pointers may have any length: neither a save nor a load
/// recurses along it, even to destroy the chain that it replaces.
inline constexpr std::size_t max_depth = 256;

/// The result of a save or a load. It converts to true on success.
struct [[nodiscard]] Report {
    /// Returns true if the save or the load has succeeded.
    explicit operator bool() const { return error == Error::Ok; }
    /// The path and the reason, such as `Items[2].Count: 300 does not fit u8`.
    MIRRORC_API std::string message() const;

    /// The kind of failure, or `Error::Ok`.
    Error error = Error::Ok;
    /// The cause of the failure in words, without the path.
    std::string reason = {};
    /// Where the failure is, such as `Items[2].Count`. It is empty for the object itself.
    std::string path = {};
    /// The paths of the keys that matched no saved property, in the order of the data. After the
    /// first megabyte of paths, each key is listed only once. The list ends at four megabytes.
    std::vector<std::string> unmatched = {};
    /// The paths of the `const` members and string views that differ from their saved values. A
    /// load cannot write them.
    std::vector<std::string> unwritable = {};
};

/// The exception that `to_json` and `to_binary` throw if a value would not load back equal.
///
/// If exceptions are off, they print the cause and abort. To get a `Report` instead, `save` to a
/// `JsonWriter` or a `BinaryWriter`. These are the causes, and their fixes:
///
/// - An object's class is not reflected. Mark the class. For an instance of a template, write a
///   `REFLECT() using`.
/// - A shared pointer's class has a reflected derived class, but no virtual function. Give the base
///   a virtual destructor. mirrorc warns of this with LRT3023.
/// - A base class with properties is not public, or is computed by a template. Make it public, or a
///   template parameter. LRT3023 warns of this too.
/// - An alias of a third-party type lists no fields. Add `Fields`, `AllFields` or a `Serializer`.
/// - A `const` member, a `const char*` or a string view differs from that of a default object.
///   Change its type, or mark it `NoSerialize`.
/// - An element or an owned object has no default constructor, or is derived and has no virtual
///   destructor. Add one.
/// - A pointer's target is outside the saved data. Supply a `Resolver`, or mark the pointer
///   `NoSerialize`.
/// - A union contains a pointer, a string or a container. Give its class a `Serializer`.
/// - Two alternatives of a variant have the same saved name, as pointers to two `foreign` classes
///   do. Put one of them in a reflected struct.
/// - Two keys of a set or a map have the same saved form. Make the member that distinguishes them a
///   property.
struct MIRRORC_API SaveError : std::runtime_error {
    /// Makes the exception for a failed save. Its `what()` is the report's message.
    explicit SaveError(Report failure)
        : std::runtime_error(failure.message()), report(std::move(failure)) {}

    /// The path and the cause of the failure.
    Report report;
};

/// Names the objects that live outside the saved value, such as assets and other entities.
///
/// A shared object that has a name is not written; the save stores only the name. If objects in
/// separate files refer to each other, create them all before you load any, or let `bind` create an
/// empty one.
///
/// A raw pointer also needs a name if its target is in the saved value, but inside one of these:
///
/// - a key of a set or a map, or a value of a map whose keys contain pointers;
/// - a `const` member, a type with a serializer, or a property with a getter or a setter;
/// - a non-copyable container that is declared after a property with a setter.
class Resolver {
public:
    virtual ~Resolver() = default;

    /// Returns a stable name for `pointer.target()`, or nothing if the host has none. A save calls
    /// it for pointers that are neither null nor unique, perhaps several times. It is not called
    /// for a raw or weak pointer whose target is in the saved value.
    virtual std::optional<std::string> name(Ref pointer) = 0;
    /// Points an empty pointer at the named object. Use `Ref::set` for a shared pointer, and
    /// `Ref::point_to` for a raw one. The object need not be loaded yet. An error fails the load.
    virtual Result<> bind(Ref pointer, std::string_view name) = 0;
};

/// Saves a type as a value of another type.
///
/// A type gets a serializer from `Options::save_as`, or from two methods marked `FUNCTION()`:
/// `Saved ToSaved() const` and `bool FromSaved(const Saved&)`. `FromSaved` returns false to fail
/// the load, and may also return `void`. These rules apply to both ways:
///
/// - `Saved` may be any type that can be saved. Use `Node` for free-form data.
/// - Pointers in `Saved` may point only to objects that the `Resolver` names. The same goes for
///   pointers in a multimap or a multiset, which is saved from a copy.
/// - The loading function runs on a copy or a new object. If the type cannot be assigned, it runs
///   again on the real one.
/// - A base class with a serializer is saved under its type's name.
struct Serializer {
    /// The `mirrorc::cpp_id` of the type that it applies to.
    std::uint64_t cpp_id;
    /// The type that is saved in its place.
    const Shape* saved;
    /// Converts `object` to its saved form, and passes that to `take`.
    std::function<Result<>(Ref object, Callback<Result<>(Ref saved)> take)> save;
    /// Fills `object` from its saved form. It returns false to fail the load.
    std::function<bool(Ref object, Ref saved)> load;
};

/// The settings of one save or load. The defaults suit a game's own files.
struct Options {
    /// Adds a `Serializer` for a type that you cannot edit. The functions are like `Saved
    /// save(const T&)` and `bool load(T&, const Saved&)`. To be a property, `T` needs a `REFLECT()
    /// using`.
    ///
    /// Each save or load with these options is slower, because the runtime cannot cache how to save
    /// each type.
    template <class T, class Save, class Load>
    Options& save_as(Save save, Load load) {
        using Saved = std::decay_t<std::invoke_result_t<Save, const T&>>;
        serializers.push_back(
            {cpp_id<T>, &shape_of<Saved>(),
             [save](Ref object, auto take) { return take(save(*object.as<const T>())); },
             [load](Ref object, Ref saved) {
                 return load(*object.as<T>(), *saved.as<const Saved>());
             }});
        return *this;
    }

    /// Properties with any of these flags are neither saved nor loaded. Add `Property::EditorOnly`
    /// for shipped data, or `Property::DuplicateTransient` to duplicate an object.
    std::uint32_t leave_out = Property::NoSerialize;
    /// Names the objects outside the saved value. Without one, a pointer to such an object fails
    /// the save.
    Resolver* resolver = nullptr;
    /// The serializers that `save_as` has added.
    std::vector<Serializer> serializers = {};
    /// False bypasses the getters and setters of properties and uses their members, as a reload
    /// does. It does not apply to bit-fields and unaligned members.
    bool use_accessors = true;
    /// False saves what it can of a value that would not load back equal, such as a `const` member
    /// that differs from its default. That suits a log, or a state that is only compared. The save
    /// still fails for a pointer whose target is outside the data, and for an object whose nearest
    /// reflected class is abstract.
    bool must_load = true;
    /// True gives the entities of a loaded world their saved numbers, as an editor needs when play
    /// stops. Otherwise they get numbers that no earlier entity of that world had.
    bool keep_entity_numbers = false;
};

/// Receives one value as a series of calls. Any call may return false to stop.
///
/// To add a format, implement this class and `ArchiveReader`, and pass them to `save` and `load`.
/// `tests/fixtures/archive/checks/own_format.cpp` in mirrorc's repository is a complete example.
class ArchiveWriter {
public:
    virtual ~ArchiveWriter() = default;

    /// Writes a null, which means an empty pointer or optional.
    virtual bool null() = 0;
    /// Writes true or false.
    virtual bool boolean(bool value) = 0;
    /// Writes a negative integer.
    virtual bool i64(std::int64_t value) = 0;
    /// Writes an integer that is zero or more.
    virtual bool u64(std::uint64_t value) = 0;
    /// Writes a `float`. A save passes only finite ones.
    virtual bool f32(float value) = 0;
    /// Writes a `double`. A save passes only finite ones.
    virtual bool f64(double value) = 0;
    /// Writes a string. A save passes only UTF-8, which may contain NULs.
    virtual bool text(std::string_view value) = 0;

    /// Starts a list. `count` values follow, and then `end_list`.
    virtual bool begin_list(std::size_t count) = 0;
    /// Ends the innermost open list.
    virtual bool end_list() = 0;
    /// Starts a record. `count` pairs of a key and a value follow, and then `end_record`.
    virtual bool begin_record(std::size_t count) = 0;
    /// Writes the key of the record's next value.
    virtual bool key(std::string_view name) = 0;
    /// Ends the innermost open record.
    virtual bool end_record() = 0;
};

/// Decodes a format, by making the calls that its `ArchiveWriter` received. The runtime checks the
/// order and the depth of those calls. A load first collects them in a `Node`.
class ArchiveReader {
public:
    virtual ~ArchiveReader() = default;

    /// Passes the whole value to `out`. It must return as soon as `out` returns false, which bounds
    /// recursion. Counts may be left at zero. For malformed input, return an error and a reason;
    /// the runtime fills in the path.
    virtual Report read(ArchiveWriter& out) = 0;
};

/// Saves a reflected object, or a `Ref` to any value, in any format. It writes as it goes, so after
/// a failure `archive` may have received part of the value. `SaveError` lists the causes of
/// failure.
///
/// Every kind of save has these limits:
///
/// - It may call a getter, a serializer or the resolver more than once. It also constructs a
///   default object of each type that has `const` members.
/// - It cannot detect an unreflected derived class if the base has no virtual function.
/// - Without RTTI, it detects unreflected classes by their virtual tables, and does not check the
///   outermost object. If two libraries each have a copy of a class's virtual table, it refuses the
///   objects of one library.
/// - A container with pointers as keys is ordered by address, so its order and its ids vary between
///   runs.
/// - Each save or load is slower if the type's module is not registered, because the runtime then
///   cannot cache how to save each type.
MIRRORC_API Report save(Ref object, ArchiveWriter& archive, const Options& options = {});
/// Loads an object from any format. Properties that the data lacks keep their values. After a
/// failure, the object is unchanged and none of its setters or callbacks has run. The type need not
/// be copyable or movable.
///
/// Every kind of load follows these rules:
///
/// - Setters run in declaration order, base classes first. A setter that did not store its value is
///   called again after another has run. So `{"Health": 900, "MaxHealth": 900}` loads even if
///   `SetHealth` clamps to a `MaxHealth` that is declared later.
/// - If a setter overwrites another loaded member, the load restores that member from a copy. This
///   covers members declared after the setter's property, and numbers and strings declared before
///   it, provided that the copy equals the original.
/// - A container's key, or a value for a setter, gets its `PostLoad` call just before it is
///   inserted or passed.
/// - A raw pointer property that would dangle becomes null, even if it is `NoSerialize`. If it is a
///   key, its entry is erased. This works if the target was owned by value, by a `std::unique_ptr`
///   with the default deleter, or by a `std::shared_ptr`. Reset other pointers, and those that are
///   not properties, in `PostLoad`.
/// - A variant's alternative is found by its name, such as `FCurve` or `i32`, or by its
///   `FormerName`. Failing that, a saved integer loads into the variant's only integer, and a float
///   into its only float. A value from before the property was a variant loads if exactly one
///   alternative has its form.
/// - If a setter or a callback throws, the object is left partly loaded.
MIRRORC_API Report load(Ref object, ArchiveReader& archive, const Options& options = {});

/// Saves an object to data in memory, which you can keep, compare or edit.
MIRRORC_API Report save(Ref object, Node& data, const Options& options = {});
/// Writes data from memory in the archive's format.
MIRRORC_API Report write(const Node& data, ArchiveWriter& archive);
/// Reads an archive into memory. It needs no types, so you can upgrade an old file: read it, edit
/// the `Node`, and `load` the object from that.
MIRRORC_API Report read(Node& data, ArchiveReader& archive);
/// Loads an object from data in memory. After a failure the object is unchanged.
MIRRORC_API Report load(Ref object, const Node& data, const Options& options = {});

namespace detail {

/// Returns the `Ref` through which a value is saved or loaded. Any world is passed as `World`.
template <class T>
Ref as_saved(T& object) {
    if constexpr (std::is_convertible_v<T*, const World*>) {
        using Base = std::conditional_t<std::is_const_v<T>, const World, World>;
        return {static_cast<Base*>(address_of(object)), *shape_in<form::Unknown, World>()};
    } else {
        return object;
    }
}

} // namespace detail

/// Saves all entities and components, to any writer or to a `Node`.
template <class To>
Report save(const World& world, To& to, const Options& options = {}) {
    return save(detail::as_saved(world), to, options);
}

/// Replaces all entities and components. After a failure the world is unchanged.
template <class From>
Report load(World& world, From&& from, const Options& options = {}) {
    return load(detail::as_saved(world), from, options);
}

} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
