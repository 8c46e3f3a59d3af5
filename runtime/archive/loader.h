// Loads an object from a source, all or nothing.
#pragma once

#include "index_table.h"
#include "source.h"
#include "transaction.h"

namespace mirrorc::saving {

struct EntityMap;

/// The destination of a value that is being loaded.
struct Target {
    Target part(const Plan& inner, void* address) const { return {&inner, address, is_new}; }

    const Plan* plan;
    void* value;
    /// The load created it, so nothing needs to be undone in it.
    bool is_new;
};

/// Call `load_root`, or `load` for any number of parts. Then call `link` and `commit`. A loader
/// that is destroyed before that leaves the object unchanged.
class Loader : public Walk {
public:
    Loader(Plans& plans, Source& source) : transaction(plans), plans_(plans), source_(&source) {}

    /// Reads a whole document.
    bool load_root(Object root);
    /// Reads the next value of the source.
    bool load(const Target& to, const Place& place);
    /// Skips the next value, and records the positions of the objects with an `$id` in it.
    bool skip(const Place& place);
    /// Registers an object as the target of references to `id`. `owner` is its shared pointer, if
    /// it has one.
    bool register_id(std::uint64_t id, Object object, Object owner, const Place& place);

    /// Loads the skipped objects that owners refer to, and checks all references.
    bool link();
    /// Binds the references, and commits the transaction.
    bool commit();
    /// Calls `PostLoad` on `values`, their parts, and the new objects that they own. The `sealed`
    /// values have gone through a setter, so only the new objects that they own get the call.
    void post_load(Span<Object> values, Span<Object> sealed = {});

    Transaction transaction;
    /// The index of the reference at which `link` failed. References store no path. To find it,
    /// load again with a new loader whose `stop_at_link` is this index.
    std::size_t failed_link = SIZE_MAX;
    std::size_t stop_at_link = SIZE_MAX;

private:
    friend class WorldLoader;

    /// An object with an `$id`.
    struct Numbered {
        NumberKey key;
        /// Its plan is null until it is loaded.
        Object object;
        /// A pointer that keeps a shared object alive, in the form that other pointers can share.
        Object owner;
        /// Its position in `skipped_`, counted from one, or zero.
        std::size_t skipped;
    };

    /// A pointer that refers to an `$id`, and is not yet bound.
    struct Link {
        Object pointer;
        std::uint64_t id;
        /// The address that it will point to. For a unique pointer, it is the address of the
        /// temporary owner.
        void* address;
    };

    /// Whether the data has provided one field of a struct, and under which name.
    struct Given {
        enum State : std::uint8_t { Nothing, AwaitsCurrentName, ByFormerName, ByCurrentName };

        State state;
        /// The value that will be passed to the field's setter.
        void* value;
    };

    struct NamedType {
        NumberKey key;
        std::string name;
        const Plan* plan;
    };

    // load/load.cpp
    bool load_simple(const Target& to);
    bool read_simple(const Target& to);
    Span<void*> created_for_post_load() const;
    bool load_item(Item& item, const Target& to, const Place& place);
    bool load_wrapped(Item& item, const Target& to, const Place& place);
    bool load_from_document(const Item& item, const Target& to, const Place& place);
    bool load_document(const Target& to, const Place& place);
    bool load_converted(const Target& to, const Place& place);
    bool convert(Mark start, void* saved, const Target& to, const Place& place);
    void note_skipped(const Item& item);
    bool skip_rest(Item& item, const Place& place);
    /// Reports and skips the keys that are left in an open item.
    bool close(Item& item, const Place& place);
    bool skip_unmatched(const Place& place);
    void note_unmatched(std::string_view key, const Place& place);
    bool make_writable(const Target& to, const Place& place);
    void* make_temporary(const Plan& plan, const Place& place, const void* like = nullptr);
    bool source_failed(const Place& place);
    bool unexpected(const char* wanted, const Item& found, const Place& place);
    bool refused(const Plan& plan, const Place& place);

    // load/structs.cpp
    bool load_struct(Item& item, const Target& to, Object owner, const Place& place);
    bool is_key_of(const Field& field, const Given& given) const;
    bool begin_struct(const Item& item, const Target& to, const Place& place);
    const Field* match_key(Item& record, const Target& to, Object owner, std::size_t first,
                           const Place& place);
    bool match_former_name(const Item& record, std::size_t slot, const Field& field,
                           const Place& place);
    bool find_later_key(Item record, std::string_view wanted, const Place& place);
    bool not_a_record(const Item& item, const Plan& plan, const Place& place);
    bool load_late_label(const Target& to, Object owner, const Place& place);
    bool load_special_field(const Field& field, const Target& owner, std::size_t slot,
                            const Place& place);
    bool compare_constant(const Field& field, const void* object, const Place& place);
    void* copy_current_value(const Field& field, const Target& owner, const Place& place);
    bool check_bit_field(const Field& field, const void* value, const Place& place);
    void end_struct(const Target& to, std::size_t first);

    // load/scalars.cpp
    bool load_scalar(const Item& item, const Target& to, const Place& place);
    bool store_scalar(const Item& item, const Plan& plan, void* value, const Place& place);
    bool store_entity(const Item& item, const Plan& plan, void* value, const Place& place);
    bool store_integer(const Item& item, Kind kind, void* value, const Place& place);
    bool store_floating(const Item& item, Kind kind, void* value, const Place& place);
    bool load_characters(Item& item, const Target& to, const Place& place);
    bool agree_with_union(const void* value, std::size_t size, const Place& place);
    bool does_not_fit(const Item& item, std::string_view what, const Place& place);

    // load/variants.cpp
    bool load_variant(Item& item, const Target& to, const Place& place);
    std::optional<std::size_t> alternative_of(const Item& item, const Plan& plan,
                                              const Place& place);

    // load/lists.cpp
    bool load_fixed(Item& item, const Target& to, const Place& place);
    bool load_bit(const Target& array, std::size_t index, const Place& place);
    bool load_vector(Item& item, const Target& to, const Place& place);
    bool load_scattered(Item& list, const Target& to, const Place& place);
    bool load_optional(Item& item, const Target& to, const Place& place);
    bool renew(const Target& to, std::size_t count, const Place& place);
    bool wrong_length(std::size_t found, std::size_t length, const Place& place);
    bool step_to_element(Item& list, const Place& place);
    bool end_list(Item& item, const Place& place);
    bool malformed_list(const Place& place);

    // load/maps.cpp
    struct Entries;
    bool load_keyed(Item& item, const Target& to, const Place& place);
    bool begin_entry(const Item& container, Entries& entries, const Place& place);
    bool load_key(bool is_name, Entries& entries, const Place& place);
    bool load_entry(Entries& entries, const Place& place);
    bool end_entry(const Item& container, Entries& entries, const Place& place);
    bool load_name(const Target& to, const Place& place);
    bool not_a_pair(const Item& container, const Entries& entries, const Place& place);
    bool repeated_key(const Item& container, Entries& entries, const Place& place);
    bool load_skipped_values(Entries& entries, const Place& place);
    bool finish_waiting_keys(const Entries& entries, const Place& place);

    // load/pointers.cpp
    bool load_graph(Item& graph, Object root);
    bool skip_deep_objects(Item& graph);
    bool load_top(Item& item, Object root);
    bool load_pointer(Item& item, const Target& to, const Place& place);
    bool is_loaded_already(const Item& item, const Target& to);
    bool load_reference(Item& item, const Target& to, const Place& place);
    Object create_object(Item& item, const Target& to, const Place& place);
    const Plan* plan_of_target(const Item& item, const Plan& pointer, const Place& place);
    const Plan* plan_named(std::string_view name, const Plan& declared, const Place& place);
    bool check_type(std::string_view name, const Plan& plan, const Place& place);

    // load/links.cpp
    bool add_link(std::uint64_t id, const Target& to, const Place& place);
    bool load_skipped_object(std::size_t link);
    bool check_link(Link& link);
    static bool can_share(const detail::PointerShape& shape, const Numbered& target);

    /// The paths in a report take up to four times this many bytes. A small file could otherwise
    /// use any amount of memory.
    static constexpr std::size_t report_limit = 1 << 20;

    Plans& plans_;
    Source* source_;
    /// It is null unless a world is being loaded.
    const EntityMap* entities_ = nullptr;
    Nesting nesting_;
    bool in_union_ = false;
    bool in_serializer_ = false;
    /// The source reads one `Node` inside a binary file.
    bool in_document_ = false;
    /// The value will move before the load is over, so no pointer may point into it.
    bool will_move_ = false;
    bool created_has_post_load_ = false;
    bool is_linking_ = false;
    /// One entry for each field of each struct that is being loaded.
    Buffer<Given> given_;
    Buffer<Assignment> assignments_;
    /// The bytes that the members of a union have written so far, by address.
    Lookup<char> union_bytes_;
    IndexTable<Numbered> numbered_;
    Buffer<Mark> skipped_;
    Buffer<Link> links_;
    Buffer<void*> created_;
    IndexTable<NamedType> named_types_;
    const Plan* last_owner_plan_ = nullptr;
    IndexTable<KeyCount> unmatched_keys_;
    std::size_t reported_bytes_ = 0;
};

Report load_from(Source& source, Ref object, Plans& plans);
/// After a failure, checks whether the data from `start` on is malformed. If so, it reports that
/// instead, as the likelier cause.
void prefer_syntax_error(Report& report, Source& source, Mark start, Plans& plans);

} // namespace mirrorc::saving
