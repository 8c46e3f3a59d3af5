// Keeps a script's object alive while C++ may have a raw pointer to it. Any thread may call these.
//
// After `camera.Follow(hero)`, the camera is the hero's *keeper*, and the hero is *kept*. The
// parameter of `Follow` is the *site*. A kept object is *released* when its last keeper dies or
// overwrites the pointer. An element of a container that has a keeper is *pinned*: scripts cannot
// move or remove it.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/type.h>

namespace mirrorc::script {

/// A VM, or whatever else destroys the objects that scripts make.
struct Owner {
    /// This is called under a lock when an object has lost its last keeper. It may only unroot or
    /// queue the object. Destroying objects in the order of these calls destroys keepers first.
    void (*release)(Owner&, void* object);
};

/// The object that was given a pointer. If there is none, the pointer is kept until its owner
/// closes.
struct Keeper {
    Keeper() = default;
    Keeper(Ref whole, bool is_behind_pointer = false, void* owned_by = nullptr)
        : object(whole), may_vanish(is_behind_pointer), root(owned_by) {}

    /// The outermost object that contains the receiver by value.
    Ref object;
    /// A smart pointer owns it, so C++ may destroy it without telling the runtime.
    bool may_vanish = false;
    /// The script's object that alone owns it through such a pointer, if there is one.
    void* root = nullptr;
};

struct Kept {
    Owner* owner = nullptr;
    /// The script's outermost object that owns the target, or null if the host owns it.
    void* object = nullptr;
    /// The pointer's target. It is empty for a null pointer.
    Ref target;
    /// A container or a smart pointer stores the target, so a script's edit could move or free it.
    bool is_element = false;
};

enum class Keeping : std::uint8_t {
    /// It is kept until the keeper dies, or is seen to have overwritten the pointer.
    Adds,
    /// It replaces whatever was kept at this site before.
    Replaces,
};

/// Records a pointer. Call it after C++ was given the pointer, even if the call failed. `site` is
/// any address that identifies the parameter or the property. One `release` follows any number of
/// these calls.
MIRRORC_API void keep(const Keeper& keeper, const void* site, const Kept& kept,
                      Keeping how = Keeping::Adds);
/// Releases the objects to which the keeper no longer points, and all that it was given at `site`.
MIRRORC_API void review(Ref keeper, const void* site = nullptr);
/// Makes a copy keep the same objects as its original, since it has the same raw pointers.
MIRRORC_API void copy_keeps(Ref from, Keeper to);

MIRRORC_API bool is_kept(const void* object);
/// Reports that the script is done with an object, and returns true if nothing keeps it. Otherwise
/// it is released later, or at once if only other abandoned objects keep it.
MIRRORC_API bool abandon(void* object);
/// Reports that a smart pointer has taken ownership of an object. The object is released, and its
/// keepers pin it. They keep `heir` from now on, which is the script's object that most likely owns
/// it, or null.
MIRRORC_API void handed_over(void* object, Owner& owner, void* heir);
/// Reports that the script's `object`, which is `value`, may have come to own other objects. The
/// keepers of those keep `object` from now on. It returns true if that adds a keeper, so that a
/// `release` follows.
MIRRORC_API bool claim_contents(Owner& owner, void* object, Ref value);
/// Releases every object of this owner.
MIRRORC_API void close(Owner& owner);

enum class Edit : std::uint8_t {
    /// The elements of a vector move, but are not destroyed.
    Moves,
    /// All that the value owns is destroyed.
    Destroys,
    /// The value itself is destroyed too.
    Removes,
};

/// Whether this edit would move or destroy the object at `target`.
MIRRORC_API bool would_endanger(Ref value, Edit edit, const void* target);
/// Whether a keeper still points to something that this edit would move or destroy.
MIRRORC_API bool is_pinned(Ref value, Edit edit = Edit::Destroys);

} // namespace mirrorc::script

#include <mirrorc/detail/restore_macros.h>
