// Makes the views of a container's elements behave as the values in a table do: there is one for
// each element, it follows that through a script's edits, and keeps the value that one displaces.
#include "binder.h"

#include <cstddef>
#include <cstdint>

namespace mirrorc::luau::binder {

namespace {

/// Names an element by what outlasts a move of its container, as far as anything does.
struct ElementKey {
    /// The nearest parent that is an element's view or a loan, or null.
    const Box* anchor;
    /// The container's distance from the anchor, or its address.
    std::uintptr_t container;
    /// The index, or in a map the address.
    std::uintptr_t step;
    std::uintptr_t is_const;
};

ElementKey element_key(const Call& call, const Box& container, std::uintptr_t step) {
    const Box* anchor = &container;
    while (as_view(*anchor) && !as_view(*anchor)->is_element)
        anchor = as_view(*anchor)->parent;
    if (!as_view(*anchor) && !anchor->is_loan())
        anchor = nullptr;
    const std::uintptr_t origin = anchor ? number_of(locate(call, *anchor).data()) : 0;
    // What an anchor holds through a pointer does not move with it.
    const std::uintptr_t address = number_of(locate(call, container).data());
    const bool is_inside = anchor && address - origin < anchor->cls().shape->size_;
    return {anchor, is_inside ? address - origin : address, step, container.is(Box::Constant)};
}

/// Pushes the table of views, and the key into it.
void push_key(const Call& call, const ElementKey& key) {
    lua_getref(call.L, call.vm.elements);
    lua_pushlstring(call.L, reinterpret_cast<const char*>(&key), sizeof key);
}

/// Pushes the view under this key, if it still leads to `element`.
View* push_view_under(const Call& call, const ElementKey& key, Ref element) {
    push_key(call, key);
    lua_rawget(call.L, -2);
    lua_remove(call.L, -2);
    auto* const view = static_cast<View*>(lua_touserdata(call.L, -1));
    if (view && view->cls().shape->cpp_id == element.shape().cpp_id &&
        locate(call, *view).data() == element.data())
        return view;
    lua_pop(call.L, 1);
    return nullptr;
}

/// Pops a view, or nil, to under this key.
void file_view(const Call& call, const ElementKey& key) {
    push_key(call, key);
    lua_pushvalue(call.L, -3);
    lua_rawset(call.L, -3);
    lua_pop(call.L, 2);
}

/// Pushes in turn each view of an element of the container at index 1, and takes it off the list.
template <class Visit>
void take_views(const Call& call, ElementKey key, Ref element, const Visit& visit) {
    for (key.is_const = 0; key.is_const < 2; ++key.is_const) {
        if (View* const view = push_view_under(call, key, element)) {
            lua_pushnil(call.L);
            file_view(call, key);
            visit(*view, key);
        }
    }
}

ElementKey key_in_first(const Call& call, std::uintptr_t step) {
    return element_key(call, *static_cast<Box*>(lua_touserdata(call.L, 1)), step);
}

/// Of what a shared pointer or a handle leads to.
ElementKey target_key(Ref pointer, Ref object) {
    return {nullptr, number_of(object.data()), std::uintptr_t(pointer.shape().cpp_id), 2};
}

bool has_views(const Shape& element) {
    return element.kind() > Kind::Enum && element.kind() != Kind::Opaque;
}

} // namespace

void push_element_view(const Call& call, Class& cls, Ref value, const Place& place) {
    const auto& container = *static_cast<Box*>(lua_touserdata(call.L, place.parent));
    const ElementKey key = element_key(
        call, container, place.reach == Reach::Key ? number_of(value.data()) : place.step);
    if (push_view_under(call, key, value))
        return;
    push_new_view(call, cls, value, place).is_element = true;
    lua_pushvalue(call.L, -1);
    file_view(call, key);
}

void detach_views(const Call& call, Ref container, Ref element, std::size_t position) {
    if (!has_views(element.shape()))
        return;
    lua_State* const L = call.L;
    const int top = lua_gettop(L);
    const std::uintptr_t step =
        container.kind() == Kind::Map ? number_of(element.data()) : position;
    View* views[2];
    int count = 0;
    take_views(call, key_in_first(call, step), element,
               [&](View& view, const ElementKey&) { views[count++] = &view; });
    if (count != 0)
        push_owned(call, element.shape().can(Shape::CopyConstructible) ? element : element.moved(),
                   false);
    for (int at = 0; at < count; ++at) {
        keep_alive(call, top + 1 + at, top + 1 + count);
        views[at]->set(Reach::Offset);
        views[at]->parent = static_cast<Box*>(lua_touserdata(L, -1));
        views[at]->step = 0;
        views[at]->key = nullptr;
    }
    lua_settop(L, top);
}

void shift_views(const Call& call, Ref vector, std::size_t removed) {
    if (!has_views(*vector.shape().element()))
        return;
    ElementKey key = key_in_first(call, 0);
    for (key.step = removed + 1; key.step < vector.size(); ++key.step) {
        take_views(call, key, *vector.at(key.step), [&](View& view, ElementKey moved) {
            moved.step = --view.step;
            file_view(call, moved);
        });
    }
}

bool push_known_target(const Call& call, Ref pointer, Ref object) {
    return push_view_under(call, target_key(pointer, object), object) != nullptr;
}

void note_target(const Call& call, Ref pointer, Ref object) {
    lua_pushvalue(call.L, -1);
    file_view(call, target_key(pointer, object));
}

} // namespace mirrorc::luau::binder
