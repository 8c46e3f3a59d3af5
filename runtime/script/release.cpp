// Decides when kept objects are released to their owner, and in which order.
#include "internal.h"

namespace mirrorc::script {

namespace {

void detach(Hold& hold) {
    if (hold.held) {
        *hold.link_on_held = hold.next_on_held;
        if (hold.next_on_held)
            hold.next_on_held->link_on_held = hold.link_on_held;
    }
    if (hold.object && --lifetimes().targets[hold.target].hold_count == 0)
        erase_from(lifetimes().targets, hold.target);
    hold.held = nullptr;
    hold.object = nullptr;
}

void release_held(Held& held) {
    while (held.holds) {
        // Its keepers are being destroyed too, and must not claim it again.
        if (held.is_abandoned) {
            unpin(*held.holds);
            lifetimes().movables.remove(*held.holds);
        }
        detach(*held.holds);
    }
    const Held released = held;
    erase_from(lifetimes().held, released.object);
    released.owner->release(*released.owner, released.object);
}

/// Lists kept objects, each after the kept objects that keep it, as far as cycles allow.
class KeepersFirst {
public:
    /// Adds `start` and its direct and indirect keepers. At a keeper that `belongs` rejects, it
    /// gives up if `is_strict`, and otherwise leaves that one out. A keeper that is not kept itself
    /// is null.
    bool add(Held& start, bool is_strict, Callback<bool(const Held*)> belongs) {
        enter(start);
        while (!path_.empty()) {
            const Hold* const hold = path_.back().next;
            if (!hold) {
                order_.push_back(path_.back().held);
                path_.pop_back();
                continue;
            }
            path_.back().next = hold->next_on_held;
            Held* const keeper = lifetimes().held.find(hold->holder->root);
            if (belongs(keeper))
                enter(*keeper);
            else if (is_strict)
                return false;
        }
        return true;
    }

    void release_all() const {
        for (Held* held : order_)
            release_held(*held);
    }

private:
    struct Visit {
        Held* held;
        const Hold* next;
    };

    void enter(Held& held) {
        if (entered_.insert(&held, true))
            path_.push_back({&held, held.holds});
    }

    detail::Buffer<Visit> path_;
    detail::Buffer<Held*> order_;
    detail::Lookup<bool> entered_;
};

/// Abandoned objects that only keep each other are released too.
void release_if_unreachable(Held& held) {
    if (!held.holds)
        return release_held(held);
    const auto is_abandoned = [](const Held* keeper) { return keeper && keeper->is_abandoned; };
    KeepersFirst cycle;
    if (held.is_abandoned && cycle.add(held, true, is_abandoned))
        cycle.release_all();
}

} // namespace

void attach(Hold& hold) {
    hold.held = nullptr;
    if (!hold.object)
        return;
    Lifetimes& all = lifetimes();
    Target& target = all.targets[hold.target];
    const bool is_element = hold.is_element || (target.object == hold.object && target.is_element);
    target = {hold.owner, hold.object, is_element, target.hold_count + 1};

    // An object that kept itself would never be collected.
    if (hold.object == hold.holder->root)
        return;
    all.held.insert(hold.object, {hold.owner, hold.object, nullptr, false});
    hold.held = all.held.find(hold.object);
    hold.next_on_held = hold.held->holds;
    hold.link_on_held = &hold.held->holds;
    if (hold.next_on_held)
        hold.next_on_held->link_on_held = &hold.next_on_held;
    hold.held->holds = &hold;
}

void redirect(Hold& hold, Owner& owner, void* object) {
    Held* const held = hold.held;
    detach(hold);
    hold.owner = &owner;
    hold.object = object;
    attach(hold);
    if (held)
        release_if_unreachable(*held);
}

void drop(Hold& hold) {
    Held* const held = hold.held;
    detach(hold);
    if (hold.is_element)
        unpin(hold);
    lifetimes().movables.remove(hold);
    hold.holder->holds.erase(hold.key);
    if (held)
        release_if_unreachable(*held);
}

void drop_if(Holder& holder, Callback<bool(const Hold&)> test) {
    detail::Buffer<Hold*> dropped;
    holder.holds.for_each([&](Hold& hold) {
        if (test(hold))
            dropped.push_back(&hold);
    });
    for (Hold* hold : dropped)
        drop(*hold);
}

bool is_kept(const void* object) {
    const Locked lock(lifetimes().mutex);
    return lifetimes().held.find(object) != nullptr;
}

bool abandon(void* object) {
    Lifetimes& all = lifetimes();
    const Locked lock(all.mutex);
    Held* const held = all.held.find(object);
    if (!held)
        return true;
    held->is_abandoned = true;
    release_if_unreachable(*held);
    return false;
}

void handed_over(void* object, Owner& owner, void* heir) {
    Lifetimes& all = lifetimes();
    const Locked lock(all.mutex);
    const Held* const held = all.held.find(object);
    if (!held || heir == object)
        return;
    detail::Buffer<Hold*> holds;
    for (Hold* hold = held->holds; hold; hold = hold->next_on_held)
        holds.push_back(hold);

    // The last iteration releases the object.
    for (Hold* hold : holds) {
        const bool has_keeper = hold->holder->address != nullptr;
        if (hold->is_for_watch) {
            redirect(*hold, owner, nullptr);
        } else if (!has_keeper && !heir) {
            drop(*hold);
        } else {
            hold->is_seen = true;
            if (has_keeper)
                pin(*hold);
            all.movables.add(*hold);
            redirect(*hold, owner, heir);
        }
    }
}

void close(Owner& owner) {
    Lifetimes& all = lifetimes();
    const Locked lock(all.mutex);
    const auto is_owned = [&](const Held* held) { return held && held->owner == &owner; };
    KeepersFirst owned;
    all.held.for_each([&](Held& held) {
        if (is_owned(&held))
            owned.add(held, false, is_owned);
    });
    owned.release_all();
    forget_holds_of(owner);
}

} // namespace mirrorc::script
