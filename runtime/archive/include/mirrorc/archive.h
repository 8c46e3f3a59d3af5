// Saving and loading reflected values, in any format.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/node.h>
#include <mirrorc/type.h>

#include <functional>
#include <stdexcept>

namespace mirrorc {

class World;

/// Lists and records nest at most this deep, in what is saved and in what is loaded.
inline constexpr std::size_t max_depth = 256;

/// How a save or a load went. It tests true on success.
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
    /// The paths of the keys that a load had no saved property for.
    std::vector<std::string> unmatched = {};
    /// The paths of constants and string views that differ from their saved values.
    std::vector<std::string> unwritable = {};
};

/// What `to_json` and `to_binary` throw if they cannot save. Without exceptions, they abort.
struct MIRRORC_API SaveError : std::runtime_error {
    /// Makes the exception for a failed save. Its `what()` is the report's message.
    explicit SaveError(Report failure)
        : std::runtime_error(failure.message()), report(std::move(failure)) {}

    /// The path and the cause of the failure.
    Report report;
};

/// Names the objects that live outside the saved value, such as assets and other entities.
class Resolver {
public:
    virtual ~Resolver() = default;

    /// A lasting name for `pointer.target()`, or nothing if the host has none. It is asked about
    /// pointers that are neither null nor unique, perhaps several times. It is not asked about a
    /// raw or weak pointer whose target lies in the saved value.
    virtual std::optional<std::string> name(Ref pointer) = 0;
    /// Points an empty pointer at the named object, with `point_to` or `set`. That object need not
    /// be loaded yet. An error fails the load.
    virtual Result<> bind(Ref pointer, std::string_view name) = 0;
};

/// Saves a type as a value of another. `Options::save_as` makes one.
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
    /// A serializer for a type that cannot be given `ToSaved` and `FromSaved`, from functions like
    /// `Saved save(const T&)` and `bool load(T&, const Saved&)`. `Saved` may be `Node`.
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
    /// False reads and writes the member of a property that has a getter or a setter, unless it is
    /// a bit-field or unaligned.
    bool use_accessors = true;
    /// False also saves what no load could make again in a new object, such as a `const` member
    /// that differs from its default. That suits a log, or a state that is only compared.
    bool must_load = true;
    /// True gives the entities of a loaded world their saved numbers, as an editor needs when play
    /// stops. Otherwise they get numbers that no earlier entity of that world had.
    bool keep_entity_numbers = false;
};

/// Takes one value, piece by piece. Any call may return false to stop.
class ArchiveWriter {
public:
    virtual ~ArchiveWriter() = default;

    /// Writes a null, which stands for an empty pointer or optional.
    virtual bool null() = 0;
    /// Writes true or false.
    virtual bool boolean(bool value) = 0;
    /// Writes a negative integer.
    virtual bool i64(std::int64_t value) = 0;
    /// Writes an integer that is zero or more.
    virtual bool u64(std::uint64_t value) = 0;
    /// Writes a `float`. A save gives only finite ones.
    virtual bool f32(float value) = 0;
    /// Writes a `double`. A save gives only finite ones.
    virtual bool f64(double value) = 0;
    /// Writes a string. A save gives only UTF-8, which may hold NULs.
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

/// Decodes a format, by making the calls that its `ArchiveWriter` took.
class ArchiveReader {
public:
    virtual ~ArchiveReader() = default;

    /// Passes the whole value to `out`. It must return as soon as `out` says false, which bounds
    /// recursion. Counts may be left at zero. For malformed input it gives an error and a reason,
    /// and the path is filled in for it.
    virtual Report read(ArchiveWriter& out) = 0;
};

/// Saves an object in any format. It writes as it goes, so after a failure `archive` may have taken
/// a part of the value.
MIRRORC_API Report save(Ref object, ArchiveWriter& archive, const Options& options = {});
/// Loads an object from any format. Properties that the data lacks keep their values. After a
/// failure, the object is as it was and none of its setters or callbacks has run.
MIRRORC_API Report load(Ref object, ArchiveReader& archive, const Options& options = {});

/// Saves an object to data in memory, which you can keep, compare or edit.
MIRRORC_API Report save(Ref object, Node& data, const Options& options = {});
/// Writes data from memory in the archive's format.
MIRRORC_API Report write(const Node& data, ArchiveWriter& archive);
/// Reads an archive into memory. It needs no types, so you can upgrade old data before you load it.
MIRRORC_API Report read(Node& data, ArchiveReader& archive);
/// Loads an object from data in memory. After a failure the object is as it was.
MIRRORC_API Report load(Ref object, const Node& data, const Options& options = {});

namespace detail {

/// The `Ref` through which a value is saved or loaded. A world of any class is passed as `World`.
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

/// Replaces all entities and components. After a failure the world is as it was.
template <class From>
Report load(World& world, From&& from, const Options& options = {}) {
    return load(detail::as_saved(world), from, options);
}

} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
