// Notices that a call has moved an object to another owner. The object's view then follows it, and
// each keeper of the object keeps the new owner alive.
#include "binder.h"

#include <utility>

namespace mirrorc::luau::binder {

namespace {

/// Returns the view at `index`, if the unique pointer that it came from no longer points to its
/// object.
WatchedView* moved_view_at(const Call& call, int index) {
    Box* const box = box_at(call, index);
    if (!box || box->addressing() != Addressing::Target || !box->is(Box::NeedsEnding))
        return nullptr;
    auto* const view = static_cast<WatchedView*>(box);
    return view->watch.address && !find_value(*view) ? view : nullptr;
}

/// Returns whether the script itself gave the pointer away, in which case its view expires.
bool was_given_away(const View& view) {
    const View* const pointer = as_view(*view.parent);
    return !pointer || (pointer->is_element && pointer->addressing() == Addressing::Offset);
}

/// Looks for the object of the view at `index` among those that the values up to `last` own.
void reattach(const Call& call, int index, WatchedView& view, int last) {
    lua_State* const L = call.L;
    const Ref object = ref_to(view.watch.address, *view.cls().shape, view.is(Box::Constant));
    if (was_given_away(view) || !push_held_by_any(call, object, last))
        return;
    const View* const found = as_view(known_box(L, -1));
    if (found && found->addressing() == Addressing::Target &&
        found->far_address == view.far_address &&
        found->parent->cls().shape->cpp_id == view.parent->cls().shape->cpp_id &&
        found->is_weak == view.is_weak) {
        view.parent = found->parent;
        view.property = found->property;
        view.depth = found->depth;
        push_ancestor(call, lua_gettop(L), *view.parent);
        keep_alive(call, index, lua_gettop(L));
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

Box* owned_root_at(const Call& call, int index) {
    const Box* const box = box_at(call, index);
    return box ? owned_root_of(*box) : nullptr;
}

/// Records that a keeper may have moved into the value at `index`.
void note_new_owner(const Call& call, int index) {
    if (Box* const root = owned_root_at(call, index))
        note_keeper(call, *root);
}

bool is_emptied(const Box& root) {
    const Shape& shape = *root.cls().shape;
    return is_pointer(shape.kind_) && !address_in(Ref(root.address(), shape));
}

bool keeps_or_is_kept(State& vm, const Box& root) {
    return vm.keepers.find(&root) || vm.kept.find(key_of_owned(root));
}

} // namespace

void claim_contents(const Call& call, int index) {
    const Box* const root = call.vm.has_kept ? owned_root_at(call, index) : nullptr;
    if (!root || as_implementation(*root))
        return;
    lua_rawcheckstack(call.L, 12);
    if (script::claim_contents(call.vm, root->address(), locate(call, *root))) {
        push_ancestor(call, index, *root);
        root_object(call, 0);
    }
}

bool follow_moves(const Call& call, int last) {
    lua_State* const L = call.L;
    State& vm = call.vm;
    const int top = lua_gettop(L);
    const std::size_t offers = vm.offered.size();
    settle_offers(vm);
    bool matters = vm.offered.size() != offers;
    for (int index = 1; index <= last; ++index) {
        WatchedView* const moved = moved_view_at(call, index);
        if (!moved)
            continue;
        lua_rawcheckstack(L, LUA_MINSTACK);
        const Box* const root = owned_root_of(*moved);
        matters = matters || !root || keeps_or_is_kept(vm, *root);
        if (root)
            push_ancestor(call, index, *root);
        reattach(call, index, *moved, last);
    }
    if (matters) {
        for (int index = 1; index <= last; ++index) {
            claim_contents(call, index);
            note_new_owner(call, index);
        }
        // The previous owners come last, once it is known which keepers have left them.
        for (int index = top + 1; index <= lua_gettop(L); ++index)
            claim_contents(call, index);
    }
    lua_settop(L, top);
    return matters;
}

void assign_new_owner(const Call& call, int last) {
    State& vm = call.vm;
    if (!std::exchange(vm.awaits_new_owner, false))
        return;
    for (int index = 1; index <= last && script::is_kept(&vm.awaits_new_owner); ++index) {
        const Box* const root = owned_root_at(call, index);
        if (!root || !root->cls().needs_destructor || is_emptied(*root))
            continue;
        lua_rawcheckstack(call.L, 12);
        push_ancestor(call, index, *root);
        root_object(call, 0);
        script::handed_over(&vm.awaits_new_owner, vm, key_of_owned(*root));
        // It needs no root if it is its own only keeper.
        if (!script::is_kept(key_of_owned(*root)))
            queue_released(vm, key_of_owned(*root));
    }
    script::handed_over(&vm.awaits_new_owner, vm, nullptr);
}

void follow_result(const Call& call, int last) {
    for (int index = 1; index <= last; ++index) {
        const Box* const root = owned_root_at(call, index);
        if (root && call.vm.keepers.find(root)) {
            claim_contents(call, index);
            note_new_owner(call, lua_gettop(call.L));
        }
    }
}

} // namespace mirrorc::luau::binder
