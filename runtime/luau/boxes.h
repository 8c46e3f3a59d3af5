// The kinds of box, and how each finds its value.
#pragma once

#include <mirrorc/luau/box.h>
#include <mirrorc/script/lifetime.h>
#include <mirrorc/world.h>

#include <cstddef>
#include <cstdint>

namespace mirrorc::luau::binder {

struct Member;

/// A box that asks its parent where its value is.
///
/// `far_address` is the value's address for `Addressing::Fixed`, and for a member that has its
/// class's tag. For a view of a unique pointer's target, or of an element that is a unique pointer,
/// it is the address that the pointer had when the view was made.
struct View : FarBox {
    Box* parent;
    /// The offset in the parent, or the index of the element.
    std::size_t offset_or_index;
    Box* key;
    /// The innermost property that contains the value, or null.
    const Member* property;
    /// How many parents it has.
    std::uint8_t depth;
    /// Whether this is the result of `base(self)`, whose methods skip the script's overrides.
    bool is_base = false;
    /// Whether it refers to an element of a container, or did until a script replaced or removed
    /// that.
    bool is_element = false;
    /// Whether it finds its value through a weak pointer, which a call must lock.
    bool is_weak = false;
    /// Whether it refers to a field of a script's class.
    bool is_script_field = false;
    /// Whether it is a `Component`.
    bool is_component = false;
};

/// A component of an entity, or an object at an offset in one. It uses `Addressing::Index`,
/// `far_address` is the pool, and its parent is a `WorldEntry`.
struct Component : View {
    /// Whether it keeps alive the box of a world that a script owns.
    bool keeps_world;
    /// The entry's generation when this box was made.
    std::uint16_t generation;
    Entity entity;

    Pool& pool() const { return *static_cast<Pool*>(far_address); }
};

/// A view of a unique pointer's target, or of a fixed address. It has its own watch, because its
/// parent cannot tell when that value is destroyed.
struct WatchedView : View {
    script::Watch watch = {};
};

/// A box for an object that no script owns. It uses `Addressing::Borrowed`.
struct BorrowedBox : FarBox {
    script::Watch watch = {};
    /// The script-owned object that returned this one. This box is assumed to expire with it.
    const Box* source = nullptr;
    /// The root of the object that returned this one most recently.
    const Box* last_root = nullptr;
    /// For a loan, its position in `State::loans`.
    std::size_t position = 0;
    /// Whether the host has pushed the object, which proves that no script's object owns it.
    bool is_host_owned = false;
    /// Whether this box has incremented the object's reference count.
    bool is_retained = false;
};

/// The bytes just before a value on the heap. See `Class::owns_objects`.
struct HeapHeader {
    void* allocation;
    bool is_constructed = false;
    /// Replaces the userdata, if the value has to outlive that.
    FarBox stand_in = {};
};

inline HeapHeader& heap_header_of(const Box& box) {
    return reinterpret_cast<HeapHeader*>(box.address())[-1];
}

inline const View* as_view(const Box& box) {
    return box.addressing() > Addressing::Borrowed ? static_cast<const View*>(&box) : nullptr;
}

inline const Component* as_component(const Box& box) {
    const bool is_one =
        box.addressing() == Addressing::Index && static_cast<const View&>(box).is_component;
    return is_one ? static_cast<const Component*>(&box) : nullptr;
}

inline const BorrowedBox* as_borrowed(const Box& box) {
    return box.addressing() == Addressing::Borrowed ? static_cast<const BorrowedBox*>(&box)
                                                    : nullptr;
}

inline const Box& root_of(const Box& box) {
    const Box* root = &box;
    while (const View* view = as_view(*root))
        root = view->parent;
    return *root;
}

/// Returns whether a call on this box, or with it as an argument, cannot take a fast path.
inline bool needs_general_path(const Box& box) {
    const View* const view = as_view(box);
    return view && (view->is_base || view->is_weak);
}

char* find_far_value(const Box& box);
char* find_component(const Component& component);

/// Returns the address of the box's value, or null if it has expired.
MIRRORC_INLINE char* find_value(const Box& box) {
    return MIRRORC_LIKELY(box.addressing() == Addressing::Owned) ? box.address()
                                                                 : find_far_value(box);
}

} // namespace mirrorc::luau::binder
