// The subscriptions of an event.
#include <mirrorc/event.h>

#include <algorithm>
#include <iterator>

namespace mirrorc::detail {

namespace {

bool is_live_entry(const std::shared_ptr<Subscription>& entry) {
    return entry->is_live();
}

} // namespace

Connection Subscribers::add(Subscription subscription) {
    // The list is copied if a broadcast or a copy of the event shares it, or if it is full. The
    // dead entries are destroyed last of all, because their scripts may then run destructors.
    std::shared_ptr<List> before;
    if (!list_ || list_.use_count() != 1 || list_->size() == list_->capacity()) {
        auto own = std::make_shared<List>();
        own->reserve(2 * count() + 1);
        if (list_)
            std::copy_if(list_->begin(), list_->end(), std::back_inserter(*own), is_live_entry);
        before = std::exchange(list_, std::move(own));
    }
    list_->push_back(std::make_shared<Subscription>(std::move(subscription)));
    return Connection(list_->back());
}

Connection Subscribers::add(script::Callee& script) {
    return add({std::make_shared<script::Forwarder<void>>(script), &script});
}

void Subscribers::remove(const script::Callee& script) const {
    for (std::size_t at = list_ ? list_->size() : 0; at-- != 0;) {
        const Subscription& it = *(*list_)[at];
        if (it.is_live() && it.script && it.script->is_same == script.is_same &&
            script.is_same(*it.script, script))
            return Connection((*list_)[at]).disconnect();
    }
}

std::size_t Subscribers::count() const {
    return list_ ? static_cast<std::size_t>(
                       std::count_if(list_->begin(), list_->end(), is_live_entry))
                 : 0;
}

} // namespace mirrorc::detail
