// Makes the views of a container's elements behave like the values in a table. Each element has one
// view, which follows it through a script's edits and keeps the old value if it is replaced.
#include "binder.h"

#include <cstddef>
#include <cstdint>

namespace mirrorc::luau::binder {

namespace {

/// Identifies a container in a way that survives a move of it, where that is possible.
struct ContainerName {
    /// The nearest parent that is an element's view or a loan, the pool of a component, or null.
    const void* anchor;
    /// The container's distance from the anchor, or its address.
    std::uintptr_t place;

    /// Returns the key of an element's view. `id` is the result of `element_id`.
    WrapperKey element(std::uintptr_t id, bool is_const) const {
        return {anchor, place, std::uint64_t(id) * 2 + is_const};
    }
};

MIRRORC_INLINE ContainerName name_container(const Box& container, const void* found) {
    const Box* anchor = &container;
    while (as_view(*anchor) && !as_view(*anchor)->is_element && !as_component(*anchor))
        anchor = as_view(*anchor)->parent;
    const std::uintptr_t address = address_bits(found);
    if (!as_view(*anchor) && !anchor->is(Box::Loan))
        return {nullptr, address};
    // A container that the anchor owns through a pointer does not move with it.
    const std::uintptr_t distance = address - address_bits(find_value(*anchor));
    if (const Component* const component = as_component(*anchor)) {
        // A component has any number of wrappers.
        const std::size_t size = component->pool().type().size_;
        const std::size_t offset = distance + component->offset_or_index;
        return {&component->pool(),
                offset < size ? std::uintptr_t(component->entity) * size + offset : address};
    }
    return {anchor, distance < anchor->cls().shape->size_ ? distance : address};
}

/// Returns the object that the element owns, if it is a unique pointer.
const void* identity_of(Ref element) {
    return is_pointer_that(Ownership::Unique, element.shape()) ? address_in(element) : nullptr;
}

/// Returns a number that distinguishes an element from the others in its container.
std::uintptr_t element_id(Ref element, bool is_mapped, std::size_t position) {
    if (const void* const identity = identity_of(element))
        return address_bits(identity);
    return is_mapped ? address_bits(element.data()) : position;
}

/// Pushes the view under this key, if it still refers to `element`.
View* push_view_under(const Call& call, const WrapperKey& key, Ref element) {
    Box* const box = key.push_box(call);
    if (box && as_view(*box) && box->cls().shape->cpp_id == element.shape().cpp_id &&
        find_value(*box) == element.data())
        return static_cast<View*>(box);
    lua_pop(call.L, 1);
    return nullptr;
}

/// Pushes each view of an element in turn, and unregisters it.
template <class Visit>
void take_views(const Call& call, ContainerName name, std::uintptr_t id, Ref element,
                const Visit& visit) {
    for (const bool is_const : {false, true}) {
        const WrapperKey key = name.element(id, is_const);
        if (View* const view = push_view_under(call, key, element)) {
            lua_pushnil(call.L);
            key.insert(call, lua_gettop(call.L));
            lua_pop(call.L, 1);
            visit(*view, is_const);
        }
    }
}

/// Returns the key for the target of a shared pointer or a handle.
WrapperKey target_key(Ref pointer, Ref object) {
    return {object.data(), pointer.shape().cpp_id, 2};
}

bool has_views(const Shape& element) {
    return element.kind() > Kind::Enum && element.kind() != Kind::Opaque;
}

} // namespace

void push_element_view(const Call& call, const Box& container, Class& cls, Ref value,
                       const Place& place) {
    const std::uintptr_t id =
        element_id(value, place.addressing == Addressing::Key, place.offset_or_index);
    const WrapperKey key =
        name_container(container, find_value(container)).element(id, container.is(Box::Constant));
    if (push_view_under(call, key, value))
        return;
    View& view = push_new_view(call, cls, value, place);
    view.is_element = true;
    view.far_address = const_cast<void*>(identity_of(value));
    key.insert(call, lua_gettop(call.L));
}

bool push_known_element(lua_State* L, const Box& list, const void* address, std::size_t position) {
    const WrapperKey key = name_container(list, address).element(position, list.is(Box::Constant));
    key.push(L, *list.cls().vm);
    const auto* const view = static_cast<View*>(lua_touserdata(L, -1));
    if (MIRRORC_LIKELY(view && view->addressing() == Addressing::Index && view->parent == &list &&
                       view->offset_or_index == position))
        return true;
    lua_pop(L, 1);
    return false;
}

void detach_views(const Call& call, Ref container, Ref element, std::size_t position) {
    if (!has_views(element.shape()))
        return;
    lua_State* const L = call.L;
    const int top = lua_gettop(L);
    View* views[2];
    int count = 0;
    take_views(call, name_container(known_box(L, 1), container.data()),
               element_id(element, container.kind() == Kind::Map, position), element,
               [&](View& view, bool) { views[count++] = &view; });
    if (count == 0)
        return;
    push_owned(call, element.shape().can(Shape::CopyConstructible) ? element : element.moved(),
               false);
    const int holder = lua_gettop(L);
    keep_copy(call, 1, holder);
    for (int at = 0; at < count; ++at) {
        keep_alive(call, top + 1 + at, holder);
        views[at]->set(Addressing::Offset);
        views[at]->parent = &known_box(L, holder);
        views[at]->offset_or_index = 0;
        views[at]->key = nullptr;
    }
    lua_settop(L, top);
}

void shift_views(const Call& call, Ref vector, std::size_t removed) {
    const Shape& element = *vector.shape().element();
    // The view of a unique pointer searches for its object, so it needs no update.
    if (!has_views(element) || is_pointer_that(Ownership::Unique, element))
        return;
    const ContainerName name = name_container(known_box(call.L, 1), vector.data());
    for (std::size_t id = removed + 1; id < vector.size(); ++id) {
        take_views(call, name, id, *vector.at(id), [&](View& view, bool is_const) {
            name.element(--view.offset_or_index, is_const).insert(call, lua_gettop(call.L));
            lua_pop(call.L, 1);
        });
    }
}

bool push_known_target(const Call& call, Ref pointer, Ref object) {
    return push_view_under(call, target_key(pointer, object), object) != nullptr;
}

void note_target(const Call& call, Ref pointer, Ref object) {
    target_key(pointer, object).insert(call, lua_gettop(call.L));
}

} // namespace mirrorc::luau::binder
