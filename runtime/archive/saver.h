// Writes an object to a sink.
//
// A value with pointers is walked more than once. The survey finds which objects are shared or
// pointed to, since only those get an `$id`. If raw pointers point to anything but shared objects,
// a second walk locates their targets. The last walk writes.
#pragma once

#include "index_table.h"
#include "sink.h"
#include "world/contents.h"

namespace mirrorc::saving {

struct KeyedEntry;

/// Call `prepare`, and then `write`.
class Saver : public Walk {
public:
    Saver(Plans& plans, Ref root);
    Saver(Plans& plans, WorldToSave& world);
    /// Saves a value in the form that it has as a member.
    Saver(Plans& plans, Object part)
        : plans_(plans), options_(plans.options()), root_(part), root_is_part_(true) {}

    /// If there is an `estimator`, this shows it roughly what `write` will produce.
    bool prepare(SizeEstimator* estimator);
    /// If it returns false with no error in the report, a guess that the estimator allowed was
    /// wrong.
    bool write(Sink& sink);
    const Plan& root_plan() const { return *root_.plan; }

private:
    enum class Pass : std::uint8_t { Measure = 1, Survey, SurveyDeeply, Locate, Write };

    /// An object's first member has the object's own address, so the type is part of the identity.
    struct Identity {
        bool operator==(const Identity& other) const {
            return address == other.address &&
                   (plan == other.plan || plan->cpp_id == other.plan->cpp_id);
        }
        std::uint64_t hash() const { return reinterpret_cast<std::uintptr_t>(address); }

        const void* address;
        const Plan* plan;
    };

    /// An object that is shared, or that is a pointer's target.
    struct TrackedObject {
        Identity key;
        /// Its position in the last walk, or zero if it is not in the data. `give_ids` replaces
        /// this with its `$id`.
        std::uint32_t rank;
        /// The last pass that has visited it.
        Pass visited;
        bool is_wanted;
        bool is_shared;
        /// It is a base of an object, which `wholes_` maps it to.
        bool is_base;
    };

    struct Whole {
        Identity key;
        Identity whole;
    };

    /// An object that is nested too deep, and is written after the outermost value.
    struct Deep {
        Object object;
        Label label;
    };

    /// The conditions that apply to a value and to everything inside it.
    struct Enclosing {
        bool in_union = false;
        bool in_serializer = false;
        /// A load reads such a component by itself, so it counts as `in_serializer` too.
        bool in_pinned_component = false;
        /// A getter or a serializer made it, so it is a temporary.
        bool is_temporary = false;
        /// A load builds it in a temporary, so no pointer may point into it.
        bool will_move = false;
        /// It is a member of a struct whose constants have been checked.
        bool is_checked = false;
        /// It is non-zero in a preview, which saves a key only to sort it. It is one plus the
        /// number of pointers that the preview has followed.
        std::uint8_t preview_depth = 0;
        /// The order of these keys cannot change any `$id`, so they can be sorted by their `$id`s.
        bool previews_ids = false;
    };

    bool takes_fast_path(const Plan& plan) const {
        return plan.is(Plan::Simple) && !enclosing_.in_union &&
               (plan.struct_bits & sought_bits_) == 0 && enclosing_.preview_depth <= 1 &&
               nesting_.levels + nesting_.wrappers + plan.depth < max_depth - 1;
    }

    // save/save.cpp
    bool walk(Pass pass, Sink& sink);
    bool value(const Plan& plan, const void* from, const Place& place, bool is_owned = false);
    bool leaf(const Plan& plan, const void* from, const Place& place);
    bool fields(const Plan& plan, const void* from, bool is_owned, const Place& place);
    bool special_field(const Plan& plan, const Field& field, const void* from, const Place& place);
    bool elements(const Plan& plan, const void* from, const Place& place);
    bool scattered_elements(const Plan& plan, const void* from, const Place& place);
    bool optional(const Plan& plan, const void* from, const Place& place);
    bool variant(const Plan& plan, const void* from, const Place& place);
    bool converted(const Plan& plan, const void* from, const Place& place);
    bool call_to_saved(const Plan& plan, const void* from, Buffer<Value>& made, const Place& place);
    bool call_serializer(const Plan& plan, const void* from, const Place& place);
    bool fits(std::size_t levels, const Place& place);
    bool sink_failed(const Place& place);

    // save/checks.cpp
    bool must_check() const { return pass_ == Pass::Write && options_.must_load && !is_preview(); }
    bool check_root();
    bool refuse_unmarked(const Plan& base, const Place& place);
    bool check_struct(const Plan& plan, const void* from, const Place& place);
    bool check_constants(const Plan& plan, const void* from, const void* usual, const Place& place);
    bool cannot_be_filled(const Plan& container, const Place& place);
    bool check_owner(const Plan& pointer, Object target, const Place& place);

    // save/maps.cpp
    bool entries(const Plan& plan, const void* from, const Place& place);
    bool entry(const Plan& plan, const void* key, const void* element, bool by_name,
               const Place& place);
    bool guess_size(const Plan& plan, const void* from,
                    Callback<bool(const void* key, const void* element)> measure);

    // save/sorting.cpp
    bool sort_entries(const Plan& plan, const void* from, Buffer<KeyedEntry>& sorted,
                      bool& are_names, const Place& place);
    bool sort_by_saved_form(const Plan& plan, Buffer<KeyedEntry>& sorted, const Place& place);
    bool is_preview() const { return enclosing_.preview_depth != 0; }

    // save/pointers.cpp
    bool pointer(const Plan& plan, const void* from, const Place& place);
    bool empty_pointer(const Plan& plan, const void* from, const Place& place);
    bool preview_pointer(const Plan& plan, const void* from, Object target, const Place& place);
    bool observer(const Plan& plan, const void* from, Object target, const Place& place);
    bool write_name(const Plan& plan, const void* from);
    /// Returns whether the target must be written here. If not, it writes a reference to it.
    bool enter(const Plan& plan, const void* from, Object target, Label& label, const Place& place);
    bool object(Object target, Label label, bool is_root, const Place& place);
    bool write_link(const TrackedObject& known, const Place& place);
    bool unnamed(const Place& place);

    // save/graph.cpp
    bool survey(SizeEstimator& estimator);
    /// Records where an object is, and returns its `$id` if it has one yet.
    std::uint64_t locate(Object found, bool is_inner);
    bool locate_bases(Object whole, const Type& type, void* address);
    const TrackedObject* find_whole(Object target) const;
    void give_ids();

    // world/save.cpp
    void start_with(const World& world);
    void start_with(WorldToSave& world);
    bool whole_world();
    template <class Save>
    bool each_row(std::size_t count, bool has_pointers, const Save& save);
    void bare_number(const Plan& plan, const Entity& entity);
    bool entity_list(const Place& place);
    bool components(const Place& place);
    bool rows(const Column& column, const Plan& number, const Place& place);
    /// Reports a link in a place that allows none.
    bool refuse_link(const Place& place);
    bool maps_entities_in(const Plan& plan) const {
        return entities_ && plan.is(Plan::HasEntities);
    }
    /// Returns whether a simple value can be written without mapping its entities.
    bool keeps_entities(const Plan& plan, const void* from) const;
    bool entity(const Plan& plan, const void* from, const Place& place);
    bool drop_dead_keys(const Plan& key, Buffer<KeyedEntry>& entries, const Place& place);

    Plans& plans_;
    const Options& options_;
    Object root_ = {};
    bool root_is_typed_ = false;
    bool root_is_part_ = false;
    Sink* sink_ = nullptr;
    /// It is null unless the estimator allows guesses.
    SizeEstimator* estimator_ = nullptr;
    Pass pass_ = Pass::Write;
    Nesting nesting_;
    Enclosing enclosing_;

    // These are null unless the root is a world.
    WorldToSave* world_ = nullptr;
    const EntityMap* entities_ = nullptr;
    std::unique_ptr<WorldToSave> own_world_;

    IndexTable<TrackedObject> tracked_;
    IndexTable<Whole> wholes_;
    /// Objects that are nested deeper than this become deep objects.
    std::size_t deep_limit_ = SIZE_MAX;
    Buffer<Deep> deep_;
    std::size_t deep_count_ = 0;
    std::uint32_t last_rank_ = 0;
    /// The `type_bit`s of the structs that the walk looks for.
    std::uint64_t sought_bits_ = 0;
    Buffer<const Type*> inner_targets_;
    /// The shared objects that getters returned, kept alive so that their addresses are not reused.
    Buffer<Value> kept_alive_;
    /// A default object of each type that has constants.
    Lookup<Value> defaults_;
};

/// Returns false if the object's class derives from the plan's type, and is not reflected itself.
bool has_exact_class(Object object);

/// Saves to a `Node`, with the kinds and the types that patches need.
Report build_node(Node& node, Callback<Report(Sink&)> save);
/// Saves one value in the form that it has as a member.
Report save_part(Plans& plans, Object part, Node& node);

} // namespace mirrorc::saving
