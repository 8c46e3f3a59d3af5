// Keeps a script's object alive while C++ may hold a raw pointer to it. Any thread may call these.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/type.h>

namespace mirrorc::script {

/// A VM, or whatever else destroys the objects that scripts make.
struct Owner {
    /// Is called under a lock when the last keeper has let go of an object. It may only unroot or
    /// queue it. Destroying objects in the order of these calls destroys keepers first.
    void (*release)(Owner&, void* object);
};

/// The object that was given a pointer. Without one, the pointer is kept until its owner closes.
struct Keeper {
    Keeper() = default;
    Keeper(Ref whole, bool is_behind_pointer = false, void* owned_by = nullptr)
        : object(whole), may_vanish(is_behind_pointer), root(owned_by) {}

    /// The outermost object around the receiver that holds it by value.
    Ref object;
    /// A smart pointer owns it, so C++ may destroy it without a word.
    bool may_vanish = false;
    /// The script's object that alone owns it through such a pointer, if there is one.
    void* root = nullptr;
};

struct Kept {
    Owner* owner = nullptr;
    /// The outermost object of the script's that owns the target, or null if the host owns it.
    void* object = nullptr;
    /// What the pointer points to. It is empty for a null pointer.
    Ref target;
    /// A container or a smart pointer holds the target, so a script's edit could move or free it.
    bool is_element = false;
};

enum class Keeping : std::uint8_t {
    /// It is kept until the keeper dies, or is seen to have overwritten the pointer.
    Adds,
    /// It takes the place of what was kept at this site before.
    Replaces,
};

/// Call it after C++ was given the pointer, even if the call failed. `site` is any address that
/// stands for the parameter or the property. One `release` follows any number of these.
MIRRORC_API void keep(const Keeper& keeper, const void* site, const Kept& kept,
                      Keeping how = Keeping::Adds);
/// Lets go of what the keeper no longer points to, and of all that it was given at `site`.
MIRRORC_API void review(Ref keeper, const void* site = nullptr);
/// A copy has the same raw pointers, so it keeps the same objects.
MIRRORC_API void copy_keeps(Ref from, Keeper to);

MIRRORC_API bool is_kept(const void* object);
/// Says that the script is done with an object. Gives true if nothing keeps it. Otherwise it is
/// released later, or at once if only other abandoned objects keep it.
MIRRORC_API bool abandon(void* object);
/// Says that a smart pointer has taken an object over. It is released, and its keepers pin it. They
/// keep `heir` from now on: the script's object that has most likely got it, or null.
MIRRORC_API void handed_over(void* object, Owner& owner, void* heir);
/// Says that the script's `object`, which is `value`, may own other things than it did. Those who
/// point to them keep it from now on. Gives true if that adds a keeper, so that a `release`
/// follows.
MIRRORC_API bool claim_contents(Owner& owner, void* object, Ref value);
/// Releases every object of this owner.
MIRRORC_API void close(Owner& owner);

enum class Edit : std::uint8_t {
    /// The elements of a vector move, but live on.
    Moves,
    /// All that the value owns is destroyed.
    Destroys,
    /// The value itself is destroyed too.
    Removes,
};

/// Whether this edit would move or destroy what lies at `target`.
MIRRORC_API bool would_endanger(Ref value, Edit edit, const void* target);
/// Whether a keeper still points to something that this edit would take from under it.
MIRRORC_API bool is_pinned(Ref value, Edit edit = Edit::Destroys);

} // namespace mirrorc::script

#include <mirrorc/detail/restore_macros.h>
