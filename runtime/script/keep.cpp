// Records which keeper was given which pointer, and notices when a pointer has been overwritten.
//
// `Follow(subject)` and `Add(subject)` look alike from outside, but only the first drops the
// previous subject. So the keeper is searched for the pointers that it was given. Once a site has
// been seen to store its pointer there, those from that site which can no longer be found are
// dropped.
#include "internal.h"

namespace mirrorc::script {

namespace {

/// After a search of N times this many steps, the next N calls do not search. That keeps the cost
/// of a call constant, however large the keeper is.
constexpr std::size_t steps_per_call = 64;

void end_holder(Watch& watch) {
    auto* const holder = static_cast<Holder*>(&watch);
    drop_if(*holder, [](const Hold&) { return true; });
    erase_from(lifetimes().holders, holder);
    delete holder;
}

Holder* find_holder(Ref whole) {
    Lifetimes& all = lifetimes();
    return whole ? static_cast<Holder*>(all.watches.find(whole, end_holder)) : &all.global_holder;
}

Holder& holder_for(Ref whole, const Keeper& keeper) {
    Holder* holder = find_holder(whole);
    if (!holder) {
        holder = new Holder;
        holder->on_end = end_holder;
        lifetimes().holders[holder] = holder;
        lifetimes().watches.add(*holder, whole);
    }
    holder->may_vanish = keeper.may_vanish;
    holder->root = keeper.root ? keeper.root : whole.data();
    return *holder;
}

/// Fills in the script's object that owns the target, unless the host does.
void find_object(const Kept& kept, Hold& hold) {
    const Lifetimes& all = lifetimes();
    hold.object = kept.object;
    hold.is_element = kept.is_element;
    if (kept.object)
        return;
    // A script may have read the pointer back from C++, and not know that the object is its own.
    if (const Target* known = all.targets.find(hold.target)) {
        hold.owner = known->owner;
        hold.object = known->object;
        hold.is_element = hold.is_element || known->is_element;
    } else if (const Held* held = all.held.find(kept.target.real().data())) {
        hold.owner = held->owner;
        hold.object = held->object;
    }
}

std::uint64_t first_key(const void* target, const void* site) {
    return number_of(target) + number_of(site) * 0x9e3779b97f4a7c15;
}

/// Returns the hold that is like `wanted`, which it adds if there is none.
Hold& add_hold(Holder& holder, const Hold& wanted) {
    std::uint64_t key = first_key(wanted.target, wanted.site);
    for (; Hold* const present = holder.holds.find(key); ++key) {
        if (present->target == wanted.target && present->site == wanted.site &&
            present->object == wanted.object && present->is_element == wanted.is_element)
            return *present;
    }

    Hold& hold = holder.holds[key] = wanted;
    hold.holder = &holder;
    hold.key = key;
    hold.is_movable = false;
    attach(hold);
    if (wanted.is_movable)
        lifetimes().movables.add(hold);
    if (hold.is_element)
        pin(hold);
    return hold;
}

/// Searches the keeper, and drops the holds whose pointers it has overwritten. `newest` is the hold
/// of the call that has just returned, if there is one.
void search(Holder& holder, Hold* newest) {
    PointerCounts pointers;
    detail::Lookup<std::size_t> times_given;
    holder.holds.for_each([&](const Hold& hold) {
        pointers.counts[hold.target] = 0;
        ++times_given[hold.target];
    });
    find_pointers(Ref(holder.address, *holder.shape_), pointers);
    holder.calls_until_search = (pointers.steps + holder.holds.size()) / steps_per_call;

    // If two sites were given one object and it is found once, either may have put it elsewhere.
    detail::Lookup<bool> storing_sites;
    holder.holds.for_each([&](Hold& hold) {
        const std::size_t found = pointers.counts[hold.target];
        hold.is_seen = found != 0;
        if (hold.is_element && !hold.is_seen)
            unpin(hold);
        if (hold.is_traceable || found >= times_given[hold.target])
            storing_sites[hold.site] = true;
    });
    holder.holds.for_each([&](Hold& hold) { hold.is_traceable = storing_sites.find(hold.site); });
    if (newest && !newest->is_seen)
        newest->is_elsewhere = true;

    drop_if(holder, [&](const Hold& hold) {
        if (hold.is_seen)
            return false;
        const bool is_overwritten = hold.is_traceable && !hold.is_elsewhere;
        return !hold.held || (is_overwritten && !pointers.is_incomplete);
    });
}

/// Whether the holder has a hold from this site. With more than a few holds, it returns true
/// without looking.
bool may_have_site(const Holder& holder, const void* site) {
    constexpr std::size_t few = 8;
    bool is_found = holder.holds.size() > few;
    if (!is_found)
        holder.holds.for_each([&](const Hold& hold) { is_found = is_found || hold.site == site; });
    return is_found;
}

void search_when_due(Holder& holder, Hold* newest) {
    if (!holder.address || holder.holds.empty())
        return;
    if (holder.calls_until_search == 0)
        search(holder, newest);
    else
        --holder.calls_until_search;
}

} // namespace

Holder* as_holder(Watch& watch) {
    return watch.on_end == end_holder ? static_cast<Holder*>(&watch) : nullptr;
}

void keep(const Keeper& keeper, const void* site, const Kept& kept, Keeping how) {
    const Locked lock(lifetimes().mutex);
    const Ref whole = keeper.object.real();
    Hold wanted = {};
    wanted.site = site;
    wanted.target = kept.target.data();
    wanted.owner = kept.owner;
    if (kept.target)
        find_object(kept, wanted);
    // A keeper that points to its own owner may be taken out of that, and the pin is how it is
    // found then.
    if (keeper.root && wanted.object == keeper.root)
        wanted.is_element = true;
    // Without a keeper to search, a pin could never be removed.
    wanted.is_element = wanted.is_element && whole;
    // An object that a script owns directly cannot move until the script hands it over.
    wanted.is_movable = wanted.target != wanted.object || wanted.is_element;

    const bool needs_hold = wanted.object || wanted.is_element;
    Holder* const holder = needs_hold ? &holder_for(whole, keeper) : find_holder(whole);
    if (!holder)
        return;
    Hold* const hold = needs_hold ? &add_hold(*holder, wanted) : nullptr;
    // The owner expects a release, even for an object that only points into itself.
    if (kept.object && hold && !hold->held && !lifetimes().held.find(kept.object))
        kept.owner->release(*kept.owner, kept.object);
    if (hold && hold->is_element)
        pin(*hold);
    if (how == Keeping::Replaces)
        drop_if(*holder, [&](const Hold& other) { return other.site == site && &other != hold; });

    // Passing the same object each frame, or passing the host's objects, adds nothing that could
    // pile up.
    const bool is_known = hold && !hold->is_element && (hold->is_traceable || hold->is_elsewhere);
    if (is_known || (!hold && !may_have_site(*holder, site)))
        return;
    // A keeper that may vanish cannot be searched later, when a pin is in question.
    if (hold && hold->is_element && holder->may_vanish)
        holder->calls_until_search = 0;
    search_when_due(*holder, hold);
}

void review(Ref keeper, const void* site) {
    const Locked lock(lifetimes().mutex);
    Holder* const holder = find_holder(keeper.real());
    if (!holder)
        return;
    if (site)
        drop_if(*holder, [&](const Hold& hold) { return hold.site == site; });
    search_when_due(*holder, nullptr);
}

void copy_keeps(Ref from, Keeper to) {
    Lifetimes& all = lifetimes();
    if (!from || all.watches.empty())
        return;
    const Locked lock(all.mutex);
    const Holder* const source = find_holder(from.real());
    if (!source || source->holds.empty())
        return;
    Holder& heir = holder_for(to.object.real(), to);
    if (&heir == source)
        return;
    source->holds.for_each([&](Hold hold) {
        hold.is_element = hold.is_element && to.object;
        if (!hold.held)
            hold.object = nullptr;
        if (hold.object || hold.is_element)
            add_hold(heir, hold);
    });
    search_when_due(heir, nullptr);
}

void keep_for_watch(const Watch& watch) {
    Lifetimes& all = lifetimes();
    const Target* const target = all.targets.find(watch.address);
    if (!target)
        return;
    Hold hold = {};
    hold.site = &watch;
    hold.is_for_watch = true;
    hold.target = watch.address;
    hold.object = target->object;
    hold.owner = target->owner;
    add_hold(all.global_holder, hold);
}

void drop_for_watch(const Watch& watch) {
    const detail::Lookup<Hold>& holds = lifetimes().global_holder.holds;
    for (std::uint64_t key = first_key(watch.address, &watch); holds.find(key); ++key) {
        if (holds.find(key)->site == &watch)
            return drop(*holds.find(key));
    }
}

void keep_until_close(const void* start, std::size_t size) {
    lifetimes().watches.for_each_in(start, size, [](Watch& watch) {
        if (watch.on_end != end_holder)
            return;
        static_cast<Holder&>(watch).holds.for_each([](Hold hold) {
            hold.site = nullptr;
            hold.is_element = false;
            if (hold.held)
                add_hold(lifetimes().global_holder, hold);
        });
    });
}

void forget_holds_of(const Owner& owner) {
    Lifetimes& all = lifetimes();
    const auto is_owners = [&](const Hold& hold) { return hold.owner == &owner && !hold.held; };
    drop_if(all.global_holder, is_owners);
    if (all.global_holder.holds.empty())
        all.global_holder.holds.clear();

    detail::Buffer<Holder*> emptied;
    all.holders.for_each([&](Holder* holder) {
        drop_if(*holder, is_owners);
        if (holder->holds.empty())
            emptied.push_back(holder);
    });
    for (Holder* holder : emptied) {
        all.watches.remove(*holder);
        end_holder(*holder);
    }
}

} // namespace mirrorc::script
