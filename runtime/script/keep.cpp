// Records who was given which pointer, and notices when a pointer has been overwritten.
//
// `Follow(subject)` and `Add(subject)` look alike from outside, but only the first lets go of the
// last subject. So the keeper is searched for the pointers that it was given. Once a site has been
// seen to store its pointer there, those from that site which can no longer be found are dropped.
#include "internal.h"

namespace mirrorc::script {

namespace {

/// A search that takes this many steps is made once in two calls, and so on. That keeps the cost of
/// a call constant, however large the keeper is.
constexpr std::size_t steps_per_call = 64;

void end_holder(Watch& watch) {
    auto* const holder = static_cast<Holder*>(&watch);
    drop_if(*holder, [](const Hold&) { return true; });
    detail::Lookup<Holder*>& all = lifetimes().holders;
    all.erase(holder);
    if (all.empty())
        all.clear();
    delete holder;
}

Holder* find_holder(Ref whole) {
    Lifetimes& all = lifetimes();
    return whole ? static_cast<Holder*>(all.watches.find(whole, end_holder)) : &all.nobody;
}

Holder& holder_for(Ref whole, bool may_vanish) {
    Holder* holder = find_holder(whole);
    if (!holder) {
        holder = new Holder;
        holder->on_end = end_holder;
        lifetimes().holders[holder] = holder;
        lifetimes().watches.add(*holder, whole);
    }
    holder->may_vanish = may_vanish;
    return *holder;
}

/// The object that a pointer keeps alive, or null if the host owns the target.
Held* held_for(const Kept& kept) {
    detail::Lookup<Held>& all = lifetimes().held;
    // A script may have read the pointer back from C++, and not know that the object is its own.
    if (!kept.object)
        return all.find(kept.target.real().data());
    all.insert(kept.object, {kept.owner, kept.object, nullptr, false});
    return all.find(kept.object);
}

/// Gives the hold that is like `wanted`, which it adds if there is none.
Hold& add_hold(Holder& holder, const Hold& wanted) {
    std::uint64_t key = number_of(wanted.target) + number_of(wanted.site) * 0x9e3779b97f4a7c15;
    for (; Hold* const present = holder.holds.find(key); ++key) {
        if (present->target == wanted.target && present->site == wanted.site &&
            present->held == wanted.held && present->is_element == wanted.is_element)
            return *present;
    }

    Hold& hold = holder.holds[key] = wanted;
    hold.holder = &holder;
    hold.key = key;
    if (wanted.held)
        attach(hold, *wanted.held);
    if (hold.is_element) {
        Lifetimes& all = lifetimes();
        all.pins[&hold] = &hold;
        all.pin_count = all.pins.size();
    }
    return hold;
}

/// `newest` is the hold of the call that has just returned, if there is one.
void search(Holder& holder, Hold* newest) {
    Sightings sightings;
    detail::Lookup<std::size_t> times_given;
    holder.holds.for_each([&](const Hold& hold) {
        sightings.counts[hold.target] = 0;
        ++times_given[hold.target];
    });
    find_pointers(Ref(holder.address, *holder.shape_), sightings);
    holder.patience = (sightings.steps + holder.holds.size()) / steps_per_call;

    // If two sites were given one object and it is found once, either may have put it elsewhere.
    detail::Lookup<bool> storing_sites;
    holder.holds.for_each([&](Hold& hold) {
        const std::size_t found = sightings.counts[hold.target];
        hold.is_seen = found != 0;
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
        return !hold.held || (is_overwritten && !sightings.is_incomplete);
    });
}

void search_when_due(Holder& holder, Hold* newest) {
    if (!holder.address || holder.holds.empty())
        return;
    if (holder.patience == 0)
        search(holder, newest);
    else
        --holder.patience;
}

bool is_endangered(const void* target, Ref value, Edit edit) {
    if (edit == Edit::Destroys)
        return any_owned(value, false, [&](const Block& block) { return block.holds(target); });
    if (value.kind() != Kind::Vector || is_flat(value.shape()))
        return false;
    const std::size_t size = value.shape().element()->size();
    if (value.shape().can(Shape::Contiguous))
        return Block{value.at(0).value_or({}), size * value.size(), {}}.holds(target);
    return !value.for_each([&](Ref, Ref element) -> Result<> {
        return Block{element, size, {}}.holds(target) ? Error::NotFound : Error::Ok;
    });
}

} // namespace

void keep(Keeper keeper, const void* site, const Kept& kept, Keeping how) {
    const Locked lock(lifetimes().mutex);
    const Ref whole = keeper.object.real();
    Hold wanted = {};
    wanted.site = site;
    wanted.target = kept.target.data();
    wanted.held = kept.target ? held_for(kept) : nullptr;
    wanted.owner = kept.owner;
    // Where there is no keeper to search, nothing could ever take a pin out again.
    wanted.is_element = kept.is_element && kept.target && whole;

    const bool needs_hold = wanted.held || wanted.is_element;
    Holder* const holder = needs_hold ? &holder_for(whole, keeper.may_vanish) : find_holder(whole);
    if (!holder)
        return;
    Hold* const hold = needs_hold ? &add_hold(*holder, wanted) : nullptr;
    if (how == Keeping::Replaces)
        drop_if(*holder, [&](const Hold& other) { return other.site == site && &other != hold; });

    // Giving the same object each frame needs no search.
    if (hold && hold->is_traceable && holder->holds.size() == 1)
        return;
    // A keeper that may vanish cannot be searched later, when a pin is in question.
    if (hold && hold->is_element && holder->may_vanish)
        holder->patience = 0;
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
    Holder& heir = holder_for(to.object.real(), to.may_vanish);
    if (&heir == source)
        return;
    source->holds.for_each([&](Hold hold) {
        hold.is_element = hold.is_element && to.object;
        if (hold.held || hold.is_element)
            add_hold(heir, hold);
    });
    search_when_due(heir, nullptr);
}

bool is_pinned(Ref value, Edit edit) {
    Lifetimes& all = lifetimes();
    if (all.pin_count == 0)
        return false;
    const Locked lock(all.mutex);
    bool is_found = false;
    all.pins.for_each([&](const Hold* hold) {
        const Holder& holder = *hold->holder;
        if (is_found || !is_endangered(hold->target, value, edit))
            return;
        // A keeper that is destroyed by the same edit has no more use for its pointers.
        if (edit == Edit::Destroys && is_endangered(holder.address, value, edit))
            return;
        Sightings sightings;
        sightings.counts[hold->target] = holder.may_vanish && hold->is_seen ? 1 : 0;
        if (!holder.may_vanish)
            find_pointers(Ref(holder.address, *holder.shape_), sightings);
        is_found = sightings.counts[hold->target] != 0;
    });
    return is_found;
}

void keep_for_good(const void* start, std::size_t size) {
    lifetimes().watches.for_each_in(start, size, [](Watch& watch) {
        if (watch.on_end != end_holder)
            return;
        static_cast<Holder&>(watch).holds.for_each([](Hold hold) {
            hold.site = nullptr;
            hold.is_element = false;
            if (hold.held)
                add_hold(lifetimes().nobody, hold);
        });
    });
}

void forget_holds_of(const Owner& owner) {
    Lifetimes& all = lifetimes();
    const auto is_owners = [&](const Hold& hold) { return hold.owner == &owner && !hold.held; };
    drop_if(all.nobody, is_owners);
    if (all.nobody.holds.empty())
        all.nobody.holds.clear();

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
