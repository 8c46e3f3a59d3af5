// The kinds of userdata, and how each finds its value.
#pragma once

#include <mirrorc/luau/box.h>
#include <mirrorc/script/lifetime.h>
#include <mirrorc/world.h>

#include <cstddef>
#include <cstdint>

namespace mirrorc::luau::binder {

struct Member;

/// A box that asks its parent where its value is. For `Reach::Fixed`, `far_address` is that place.
/// So it is for a member that has the tag of its class.
/// Where a unique pointer is followed, or is the element, it is what that pointer held at first.
struct View : FarBox {
    Box* parent;
    /// An offset or an index.
    std::size_t step;
    Box* key;
    /// The nearest property on the way to it, or null.
    const Member* property;
    /// How many parents it has.
    std::uint8_t depth;
    /// Its methods skip the overrides of the script that it stands for.
    bool is_base = false;
    /// It stands for an element of a container, or did until a script displaced that.
    bool is_element = false;
    /// A weak pointer lies on the way to it, which a call must lock.
    bool is_weak = false;
    /// It stands for a field of a script's class.
    bool is_script_field = false;
    /// It is a `Component`.
    bool is_component = false;
};

/// A component of an entity, or an object that lies `step` bytes into one. Its reach is `Index`,
/// `far_address` is the pool, and its parent is a `WorldEntry`.
struct Component : View {
    /// It keeps alive the box of a world that a script owns.
    bool keeps_world;
    /// That of the entry when this was made.
    std::uint16_t generation;
    Entity entity;

    Pool& pool() const { return *static_cast<Pool*>(far_address); }
};

/// Of what a unique pointer owns, or of a fixed place. The parent cannot tell when that goes.
struct WatchedView : View {
    script::Watch watch = {};
};

/// A box of `Reach::Borrowed`.
struct Lent : FarBox {
    script::Watch watch = {};
    /// The script's own object that has given it out, and that it is taken to end with.
    const Box* source = nullptr;
    /// The root of the object that gave it out last.
    const Box* last_root = nullptr;
    /// Of a loan, in `State::loans`.
    std::size_t position = 0;
    /// The host has lent it, so no script's object owns it.
    bool is_hosts = false;
    /// It holds one of the references that its object counts.
    bool is_retained = false;
};

/// Lies right in front of a value on the heap. See `Class::is_apart`.
struct HeapHeader {
    void* allocation;
    bool is_constructed = false;
    /// Takes the place of the userdata, if the value has to outlive that.
    FarBox stand_in = {};
};

inline HeapHeader& heap_header_of(const Box& box) {
    return reinterpret_cast<HeapHeader*>(box.address())[-1];
}

inline const View* as_view(const Box& box) {
    return box.reach() > Reach::Borrowed ? static_cast<const View*>(&box) : nullptr;
}

inline const Component* as_component(const Box& box) {
    const bool is_one = box.reach() == Reach::Index && static_cast<const View&>(box).is_component;
    return is_one ? static_cast<const Component*>(&box) : nullptr;
}

inline const Lent* as_lent(const Box& box) {
    return box.reach() == Reach::Borrowed ? static_cast<const Lent*>(&box) : nullptr;
}

inline const Box& root_of(const Box& box) {
    const Box* root = &box;
    while (const View* view = as_view(*root))
        root = view->parent;
    return *root;
}

/// Whether a call on it, or with it, needs the general path.
inline bool is_delicate(const Box& box) {
    const View* const view = as_view(box);
    return view && (view->is_base || view->is_weak);
}

char* find_far_value(const Box& box);
char* find_component(const Component& component);

/// Null if it is gone.
MIRRORC_INLINE char* find_value(const Box& box) {
    return MIRRORC_LIKELY(box.reach() == Reach::Owned) ? box.address() : find_far_value(box);
}

} // namespace mirrorc::luau::binder
