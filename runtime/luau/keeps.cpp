// Tells the runtime which raw pointers C++ has been given, and which objects may keep them.
#include "binder.h"

namespace mirrorc::luau::binder {

namespace {

struct FoundKeeper {
    script::Keeper keeper;
    /// Whether the keeper is the object that was asked about, and not one that contains it.
    bool is_itself = false;
    /// The script-owned box that it is or belongs to, or null.
    Box* root = nullptr;

    bool is_root() const { return root && !keeper.may_vanish; }
};

/// Returns the outermost object that contains the one at `index` by value.
FoundKeeper keeper_at(const Call& call, int index) {
    const Box* const asked = index != 0 ? box_at(call, index) : nullptr;
    const Box* box = asked;
    while (box && as_view(*box) && box->addressing() != Addressing::Target &&
           box->addressing() != Addressing::Fixed)
        box = as_view(*box)->parent;
    char* const address = box ? find_value(*box) : nullptr;
    if (!address)
        return {};
    Box* const root = owned_root_of(*box);
    const bool may_vanish = box != root;
    void* const owner = root && may_vanish ? key_of_owned(*root) : nullptr;
    return {{Ref(address, *box->cls().shape), may_vanish, owner}, box == asked, root};
}

/// All parts of one keeper share its sites, so a call on a part must not replace the pointers kept
/// there.
bool replaces(const Keeping& keeping, const FoundKeeper& found) {
    return keeping.how == script::Keeping::Replaces && (found.is_itself || keeping.keeper == 0);
}

void note_keeper(const Call& call, const FoundKeeper& found) {
    if (found.root)
        binder::note_keeper(call, *found.root);
}

/// Whether a script's edit of a container or a pointer could move or free the value.
bool is_element(const Box& box) {
    for (const View* view = as_view(box); view; view = as_view(*view->parent)) {
        const bool is_held_by_script = view->addressing() == Addressing::Target &&
                                       view->parent->addressing() == Addressing::Owned;
        if (view->addressing() >= Addressing::Index && !is_held_by_script)
            return true;
    }
    return false;
}

/// Pushes the box of the C++ object for the table at `index`, and describes that object.
script::Kept push_kept_table(const Call& call, int index, const Shape& target) {
    Class* const cls = find_record(call.vm, target);
    if (!cls || !cls->binding->subclass.create || !push_implementation(call, index, *cls))
        return {&call.vm, nullptr, {}};
    const Box& box = known_box(call.L, -1);
    return {&call.vm, key_of_owned(box), as_implementation(box)->anchor->object};
}

/// Describes the object at `index`. If a script owns it, pushes the box that does.
script::Kept push_kept(const Call& call, int index, const Shape& target, const FoundKeeper& found) {
    if (lua_istable(call.L, index))
        return push_kept_table(call, index, target);
    const Box* const box = box_at(call, index);
    if (!box || !box->cls().binding || !target.type())
        return {&call.vm, nullptr, {}};
    script::Kept kept{&call.vm, nullptr, locate(call, *box).cast(*target.type()), is_element(*box)};
    const Box* owner = kept.target ? owned_root_of(*box) : nullptr;
    if (const Box* const holder =
            kept.target && !owner ? push_owner_of_self(call, root_of(*box)) : nullptr) {
        kept.object = holder != found.root ? key_of_owned(*holder) : nullptr;
        return kept;
    }
    // A borrowed object that outlives the script's object which returned it may still be owned by
    // that.
    if (const BorrowedBox* const borrowed = as_borrowed(root_of(*box));
        kept.target && !owner && borrowed && borrowed->last_root) {
        if (!borrowed->cls().is_tracked)
            kept.is_element = true;
        else if (borrowed->last_root->addressing() == Addressing::Owned)
            owner = borrowed->last_root;
    }
    if (owner)
        note_object(call, index);
    // An object that points into itself needs no root, and with one would never be collected.
    if (owner && owner != found.root) {
        kept.object = key_of_owned(*owner);
        push_ancestor(call, index, *owner);
    }
    // A keeper may move out of its owner. Pinning the object lets the runtime find it then.
    if (owner && owner == found.root && found.keeper.may_vanish)
        kept.is_element = true;
    return kept;
}

/// Describes the object at `index`, if a script owns it and it is already rooted for this keeper.
script::Kept already_rooted(const Call& call, int index, const Shape& target,
                            const FoundKeeper& found) {
    const Box* const box = box_at(call, index);
    if (!box || box->addressing() != Addressing::Owned ||
        box->cls().shape->cpp_id != target.cpp_id || box == found.root)
        return {};
    const KeptObject* const known = call.vm.kept.find(box->address());
    if (!known || known->is_released ||
        (known->keeper && !(known->keeper == found.root && found.is_root())))
        return {};
    return {&call.vm, box->address(), Ref(box->address(), *box->cls().shape)};
}

void keep_one(const Call& call, int index, const Shape& shape, Keeping keeping) {
    if (is_pointer_that(Ownership::Borrowed, shape))
        keep_pointer(call, index, *shape.element(), keeping);
    else if (shape.kind_ == Kind::Struct || is_container(shape.kind_))
        keep_copy(call, index, keeping.keeper);
}

} // namespace

Box* owned_root_of(const Box& box) {
    const Box* root = &root_of(box);
    if (const BorrowedBox* const borrowed = as_borrowed(*root); borrowed && borrowed->source)
        root = &root_of(*borrowed->source);
    return root->addressing() == Addressing::Owned ? const_cast<Box*>(root) : nullptr;
}

void note_keeper(const Call& call, Box& root) {
    note_ending(call.L, root);
    call.vm.keepers[&root] = &root;
}

bool may_be_stored(const Call& call, const Box& box, bool accepts_loan) {
    const Box* whole = &box;
    while (whole->addressing() == Addressing::Offset || whole->addressing() == Addressing::Fixed)
        whole = as_view(*whole)->parent;
    if (moves_on_reload(box))
        return bool(refuse(call, reload_moves_it));
    if (as_component(*whole))
        return bool(refuse(call, "a stored pointer cannot follow a component; store its entity"));
    if (const View* const view = as_view(*whole)) {
        const Shape& holder = *view->parent->cls().shape;
        if (!is_pointer_that(Ownership::Unique, holder) &&
            !is_pointer_that(Ownership::Shared, holder))
            return bool(
                refuse(call, "a stored pointer cannot follow what a container or a handle holds"));
    }
    if (whole->is(Box::Loan) && !accepts_loan)
        return bool(refuse(call, "C++ has lent this object only for a call"));
    return true;
}

void keep_pointer(const Call& call, int index, const Shape& target, Keeping keeping) {
    lua_State* const L = call.L;
    State& vm = call.vm;
    const FoundKeeper found = keeper_at(call, keeping.keeper);
    if (!replaces(keeping, found))
        keeping.how = script::Keeping::Adds;
    if (const script::Kept same = already_rooted(call, index, target, found); same.object) {
        note_keeper(call, found);
        script::keep(found.keeper, keeping.site, same, keeping.how);
        return clean_up(call);
    }

    const int top = lua_gettop(L);
    lua_rawcheckstack(L, 12);
    const script::Kept kept = push_kept(call, index, target, found);
    if (!kept.object && !kept.is_element && !vm.has_kept)
        return;
    vm.has_kept = true;

    const Box* const owner = kept.object ? &known_box(L, -1) : nullptr;
    bool is_held = kept.object || kept.is_element;
    if (kept.object) {
        // With this site, `release(table)` can release a table that no object keeps.
        if (lua_istable(L, index) && !found.keeper.object && keeping.how == script::Keeping::Adds)
            keeping.site = kept.object;
        // A pointer to a part may come back without its owner and get another keeper. A keeper on
        // the heap may outlive its userdata. In both cases the VM must be the root.
        const bool has_one_keeper =
            found.is_root() && kept.object == kept.target.data() && !found.root->cls().owns_objects;
        if (has_one_keeper) {
            push_ancestor(call, keeping.keeper, *found.root);
            lua_insert(L, -2);
        }
        root_object(call, has_one_keeper ? top + 1 : 0);
    } else if (void* const key = kept.target.real().data(); key && vm.kept.find(key)) {
        share_root(call, key);
        is_held = true;
    }
    if (is_held)
        note_keeper(call, found);
    script::keep(found.keeper, keeping.site, kept, keeping.how);
    if (owner)
        hasten_collector(call, *owner);
    lua_settop(L, top);
    clean_up(call);
}

void keep_passed(const Call& call, int index, const Shape& shape,
                 const ContainerMarks* container_marks, Keeping keeping) {
    if (!container_marks)
        return keep_one(call, index, shape, keeping);
    if (const FoundKeeper found = keeper_at(call, keeping.keeper); replaces(keeping, found))
        script::review(found.keeper.object, keeping.site);
    keeping.how = script::Keeping::Adds;
    for (const Mark& mark : container_marks->marks) {
        if (mark.reference == LUA_NOREF)
            continue;
        lua_getref(call.L, mark.reference);
        keep_one(call, lua_gettop(call.L), *mark.shape, keeping);
        lua_pop(call.L, 1);
    }
    review_keeps(call, keeping.keeper);
}

void keep_copy(const Call& call, int from, int to) {
    const Box* const box = call.vm.has_kept && to != 0 ? box_at(call, from) : nullptr;
    if (!box || !box->cls().may_hold_pointers())
        return;
    const FoundKeeper source = keeper_at(call, from);
    const FoundKeeper recipient = keeper_at(call, to);
    const bool keeps_nothing = source.is_root() && !call.vm.keepers.find(source.root);
    if (keeps_nothing || !recipient.keeper.object ||
        recipient.keeper.object.data() == source.keeper.object.data())
        return;
    lua_rawcheckstack(call.L, 12);
    if (source.is_root()) {
        push_ancestor(call, from, *source.root);
        share_roots(call, lua_gettop(call.L));
        lua_pop(call.L, 1);
    }
    note_keeper(call, recipient);
    // Searching a world does not find the pointers in its components, so the runtime would release
    // them.
    const bool is_in_world =
        is_world(recipient.keeper.object.shape()) || is_world(*known_box(call.L, to).cls().shape);
    script::copy_keeps(source.keeper.object, is_in_world ? script::Keeper() : recipient.keeper);
    clean_up(call);
}

void keep_moved(const Call& call, int from, Ref to) {
    const Box& box = known_box(call.L, from);
    if (!call.vm.keepers.find(&box))
        return;
    lua_rawcheckstack(call.L, 12);
    share_roots(call, from);
    script::copy_keeps(locate(call, box), script::Keeper(to, true));
}

void review_keeps(const Call& call, int index) {
    if (const Ref keeper = call.vm.has_kept ? keeper_at(call, index).keeper.object : Ref())
        script::review(keeper);
    clean_up(call);
}

} // namespace mirrorc::luau::binder
