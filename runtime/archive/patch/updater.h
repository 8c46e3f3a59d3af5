// Updates an object from one saved form to another, and touches only what differs.
//
// It walks the two forms and the object together. The remaining structs, elements and owned objects
// keep their unsaved state. New values go to the loader, whose transaction covers all changes.
#pragma once

#include "../loader.h"
#include "comparer.h"

namespace mirrorc::saving::patching {

/// `current` is the object's current saved form. After a failure the object is unchanged.
Report update_object(Ref object, const Node& wanted, const Node& current, const Options& options);

class Updater {
public:
    Updater(Plans& plans, const Node& wanted);

    Report run(Object root, const Node& wanted, const Node& current);

private:
    friend class WorldUpdater;

    /// A pending call to `PropertyChanged`.
    struct Notice {
        Object owner;
        const Field* field;
        /// A digest of the old targets, if only the numbers of links differ. If the targets are
        /// still the same, the call is skipped.
        std::optional<std::uint64_t> targets;
    };

    // update.cpp
    bool commit();
    bool update(Object to, const Node& wanted, const Node& current, const Place& place);
    bool is_unchanged(const Node& wanted, const Node& current) const;
    /// Loads a whole value. `is_new` says that the update has created it.
    bool replace(Object to, const Node& wanted, const Place& place, bool is_new = false);
    bool load(const Target& to, const Node& wanted, const Place& place);
    bool update_pointer(Object to, const Node& wanted, const Node& current, const Place& place);
    bool register_id(const Node& wanted, Object object, Object owner, const Place& place);
    std::uint64_t digest_targets(const Plan& plan, void* value);
    void notify(const Buffer<Notice>& notices);

    // update_structs.cpp
    bool update_struct(Object to, const Node& wanted, const Node& current, const Place& place);
    /// Updates a field, or adds it to `rest` if only the loader can set it.
    bool update_field(Object owner, const Field& field, const Node& wanted, const Node& current,
                      Node& rest, const Place& place);
    bool update_copy(Object owner, const Field& field, const Node& wanted, const Node& current,
                     const Place& place);
    void note_change(Object owner, const Field& field, const Node& wanted, const Node& current,
                     Buffer<Notice>& notices);

    // update_containers.cpp
    bool update_fixed(Object to, const Node& wanted, const Node& current, const Place& place);
    bool update_vector(Object to, const Node& wanted, const Node& current, const Place& place);
    bool update_map(Object to, const Node& wanted, const Node& current, const Place& place);
    void* load_key(const Plan& plan, const Node& key, const Place& place);
    bool insert_keys(Object map, const Entries& entries, Buffer<void*>& keys, const Place& place);
    /// Leaves `count` default elements in the container, and returns the old container, or null
    /// after an error.
    void* renew(Object container, std::size_t count, const Place& place);

    Plans& plans_;
    NodeSource source_;
    Loader loader_;
    Comparer comparer_;
    /// An `$id` may now mean another object, so a value with links never counts as unchanged.
    bool has_links_;
    /// The value is a copy that will be passed to a setter.
    bool in_copy_ = false;
    Buffer<Notice> notices_;
    Buffer<Notice> notices_for_copies_;
    Buffer<Object> new_values_;
    /// Members that are given new values through setters.
    Buffer<Object> set_members_;
};

} // namespace mirrorc::saving::patching
