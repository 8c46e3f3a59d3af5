// Views: userdata that ask their parent where their value is, each time it is used.
#include "binder.h"

#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

namespace mirrorc::luau::binder {

namespace {

constexpr int deepest_view = 200;

MIRRORC_OUT_OF_LINE const void* target_in(const View& view, char* pointer) {
    const detail::PointerShape& shape = pointer_shape(*view.parent->cls().shape);
    const void* const held = shape.get(pointer);
    if (view.is(Box::NeedsEnding) &&
        (held != view.far_address || !static_cast<const WatchedView&>(view).watch.address))
        return nullptr;
    const Class& cls = view.cls();
    if (!held || !cls.binding || cls.shape->cpp_id == shape.target_shape->cpp_id)
        return held;
    const Ref whole = Ref(held, *shape.target_shape).real();
    return whole.cast(cls.type()).data();
}

/// Finds the unique pointer that owns the view's object, wherever C++ has moved it in the
/// container.
MIRRORC_OUT_OF_LINE const void* pointer_in(const View& view, char* container,
                                           const void* expected) {
    if (expected && address_in(Ref(expected, *view.cls().shape)) == view.far_address)
        return expected;
    std::size_t& hint = const_cast<View&>(view).offset_or_index;
    const Ref holder(container, *view.parent->cls().shape);
    return script::find_target(holder, view.far_address, hint).data();
}

MIRRORC_INLINE const void* element_in(const View& view, char* container) {
    const detail::ContainerShape& shape = container_shape(*view.parent->cls().shape);
    const void* element = nullptr;
    if (view.addressing() == Addressing::Key)
        element = shape.find(container, view.key->address());
    else if (view.offset_or_index < shape.count(container))
        element = shape.at(container, view.offset_or_index);
    return view.far_address ? pointer_in(view, container, element) : element;
}

const void* fixed_place(const View& view) {
    return view.is(Box::NeedsEnding) ? static_cast<const WatchedView&>(view).watch.address
                                     : view.far_address;
}

/// Asks the parent for the value. If a project's adaptor throws, the value counts as expired.
MIRRORC_OUT_OF_LINE char* find_held(const View& view) {
    char* const holder = find_value(*view.parent);
    const void* found = nullptr;
    if (!holder)
        return nullptr;
    attempt(view.cls().vm, [&] {
        found = view.addressing() == Addressing::Fixed    ? fixed_place(view)
                : view.addressing() == Addressing::Target ? target_in(view, holder)
                                                          : element_in(view, holder);
    });
    return static_cast<char*>(const_cast<void*>(found));
}

/// Returns whether the source is unchanged. An element gets another root when a script takes it out
/// of its container.
MIRRORC_OUT_OF_LINE bool is_source_there(const BorrowedBox& borrowed) {
    return &root_of(*borrowed.source) == borrowed.last_root && find_value(*borrowed.source);
}

MIRRORC_INLINE char* find_borrowed(const BorrowedBox& borrowed) {
    const bool is_there = !borrowed.source || borrowed.source->addressing() == Addressing::Owned ||
                          is_source_there(borrowed);
    return is_there ? static_cast<char*>(borrowed.watch.address) : nullptr;
}

void push_member_view(const Call& call, const MemberName& name, Class& cls, Ref value,
                      const Place& place) {
    if (name.names(name.key().push_box(call)))
        return;
    lua_pop(call.L, 1);
    push_new_view(call, cls, value, place);
    name.key().insert(call, lua_gettop(call.L));
}

void push_target_view(const Call& call, Class& cls, Ref value, const Place& place) {
    const Box& parent = known_box(call.L, place.parent);
    const WrapperKey key(&parent, address_bits(value.data()),
                         address_bits(&cls) + value.is_const());
    const Box* const known = key.push_box(call);
    if (known && known->addressing() == Addressing::Target && as_view(*known)->parent == &parent &&
        &known->cls() == &cls && find_value(*known) == value.data())
        return;
    lua_pop(call.L, 1);
    push_new_view(call, cls, value, place);
    key.insert(call, lua_gettop(call.L));
}

View& push_watching(const Call& call, const View& view, Ref value) {
    void* const data = push_userdata(call.L, view.cls(), sizeof(WatchedView), true);
    WatchedView& made = *::new (data) WatchedView{view};
    note_ending(call.L, made);
    script::watch(made.watch, value);
    return made;
}

} // namespace

char* find_far_value(const Box& box) {
    const Box* whole = &box;
    std::size_t offset = 0;
    for (; whole->addressing() == Addressing::Offset;
         whole = static_cast<const View*>(whole)->parent)
        offset += static_cast<const View*>(whole)->offset_or_index;
    const Addressing addressing = whole->addressing();
    if (addressing == Addressing::Owned)
        return whole->address() + offset;
    char* const found =
        addressing == Addressing::Borrowed  ? find_borrowed(*static_cast<const BorrowedBox*>(whole))
        : as_component(*whole)              ? find_component(*as_component(*whole))
        : addressing == Addressing::Expired ? nullptr
                                            : find_held(*static_cast<const View*>(whole));
    return found ? found + offset : nullptr;
}

Ref locate(const Call& call, const Box& box) {
    char* const address = find_value(box);
    if (!address)
        return refuse(call, "this ", box.cls().name, " no longer exists");
    return ref_to(address, *box.cls().shape, box.is(Box::Constant));
}

void push_view(const Call& call, Class& cls, Ref value, const Place& place) {
    const Box& parent = known_box(call.L, place.parent);
    const bool is_in_list =
        place.addressing == Addressing::Index && parent.cls().shape->kind_ <= Kind::Array;
    if (place.addressing == Addressing::Offset)
        push_member_view(call, {parent, place.offset_or_index, cls, value.is_const()}, cls, value,
                         place);
    else if (place.addressing == Addressing::Key || is_in_list)
        push_element_view(call, parent, cls, value, place);
    else if (place.addressing == Addressing::Target)
        push_target_view(call, cls, value, place);
    else
        push_new_view(call, cls, value, place);
}

View& push_new_view(const Call& call, Class& cls, Ref value, const Place& place) {
    lua_State* const L = call.L;
    Box* const parent = &known_box(L, place.parent);
    const View* const outer = as_view(*parent);
    const int depth = outer ? outer->depth + 1 : 1;
    if (depth > deepest_view)
        fail(call, "objects are nested more than ", deepest_view, " deep");

    const Box box(cls, place.addressing, value.is_const() ? std::uintptr_t(Box::Constant) : 0);
    Box* const key = place.key ? &known_box(L, place.key) : nullptr;
    View view{{box, place.addressing == Addressing::Fixed ? value.data() : nullptr},
              parent,
              place.offset_or_index,
              key,
              place.property || !outer ? place.property : outer->property,
              std::uint8_t(depth)};
    const Shape& holder = *parent->cls().shape;
    const bool is_target = place.addressing == Addressing::Target;
    view.is_weak =
        (outer && outer->is_weak) || (is_target && is_pointer_that(Ownership::Weak, holder));
    if (is_target && is_pointer_that(Ownership::Unique, holder))
        view.far_address = const_cast<void*>(address_in(Ref(find_value(*parent), holder)));
    View& made = view.far_address && !parent->is(Box::Loan)
                     ? push_watching(call, view, value)
                     : *::new (push_userdata(L, cls, sizeof(View), false)) View(view);
    if (key)
        keep_alive(call, place.key, place.parent);
    keep_alive(call, lua_gettop(L), key ? place.key : place.parent);
    // Elements are not counted, because many of them share one parent.
    if (place.addressing == Addressing::Offset || is_target)
        hasten_collector(call, *parent);
    return made;
}

const Box* stable_root(const Box& box) {
    const Box* root = &box;
    while (root->addressing() == Addressing::Offset || root->addressing() == Addressing::Fixed)
        root = as_view(*root)->parent;
    return as_view(*root) ? nullptr : root;
}

void keep_alive(const Call& call, int child, int parent) {
    lua_getref(call.L, call.vm.parents);
    lua_pushvalue(call.L, child);
    lua_pushvalue(call.L, parent);
    lua_rawset(call.L, -3);
    lua_pop(call.L, 1);
}

// A weak table releases a parent one cycle after its child. The collector mistakes such garbage for
// live data and delays the next cycle, which then has more of it, and so on without bound. So this
// starts a step early whenever the new parents add up to an eighth of the heap.
void hasten_collector(const Call& call, const Box& parent) {
    constexpr std::size_t bytes_beside_value = 64;
    constexpr std::size_t fewest_kilobytes = 64;
    constexpr std::size_t parts_of_heap = 8;
    if (parent.addressing() != Addressing::Owned)
        return;
    std::size_t& debt = call.vm.collector_debt;
    debt += parent.cls().shape->size_ + bytes_beside_value;
    if (debt / 1024 < fewest_kilobytes ||
        debt / 1024 < std::size_t(lua_gc(call.L, LUA_GCCOUNT, 0)) / parts_of_heap)
        return;
    debt = 0;
    if (lua_gc(call.L, LUA_GCISRUNNING, 0))
        lua_gc(call.L, LUA_GCSTEP, 1);
}

void push_ancestor(const Call& call, int index, const Box& ancestor) {
    lua_State* const L = call.L;
    lua_getref(L, call.vm.parents);
    lua_pushvalue(L, index);
    while (lua_touserdata(L, -1) != &ancestor && !lua_isnil(L, -1))
        lua_rawget(L, -2);
    lua_remove(L, -2);
}

} // namespace mirrorc::luau::binder
