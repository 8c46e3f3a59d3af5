// An event that any number of C++ functions and scripts can subscribe to.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/callback.h>
#include <mirrorc/config.h>

#include <functional>
#include <memory>
#include <vector>

namespace mirrorc {

namespace detail {

struct Subscription {
    bool is_live() const { return handler && (!script || script->is_loaded(*script)); }

    /// The event's `Handler`, or whatever keeps `script` alive. It is null once it is disconnected.
    std::shared_ptr<void> handler;
    script::Callee* script = nullptr;
};

} // namespace detail

/// Identifies one subscription. It may outlive its event, and destroying it does not disconnect.
class Connection {
public:
    Connection() = default;
    /// `Event::subscribe` makes a connection with this.
    explicit Connection(std::weak_ptr<detail::Subscription> subscription)
        : subscription_(std::move(subscription)) {}

    /// Returns true until the subscription is disconnected, or its event or its script has gone.
    bool is_connected() const {
        const auto subscription = subscription_.lock();
        return subscription && subscription->is_live();
    }

    /// Ends the subscription. It does nothing if that has already ended.
    void disconnect() const {
        if (const auto subscription = subscription_.lock())
            subscription->handler = nullptr;
    }

private:
    std::weak_ptr<detail::Subscription> subscription_;
};

namespace detail {

/// All the data of an `Event`, for the bindings, which do not know its arguments. The runtime
/// allocates the entries, so that one that is disconnected may outlive the library that subscribed.
class Subscribers {
public:
    using List = std::vector<std::shared_ptr<Subscription>>;

    MIRRORC_API Connection add(Subscription subscription);
    MIRRORC_API Connection add(script::Callee& script);
    /// Disconnects the last subscription of the same function of a script.
    MIRRORC_API void remove(const script::Callee& script) const;
    MIRRORC_API std::size_t count() const;

    /// Returns the list, which does not change while the caller has it. It may be null.
    std::shared_ptr<const List> list() const { return list_; }

private:
    std::shared_ptr<List> list_;
};

/// Returns the subscribers of the `Event` at this address.
inline Subscribers& subscribers_of(void* event) {
    return *static_cast<Subscribers*>(event);
}

} // namespace detail

/// An event that any number of C++ functions and scripts can subscribe to. A copy starts with the
/// same subscriptions, so an object keeps them wherever a container puts it. It is not safe to use
/// one event from several threads at once.
///
/// - An event must be a field, which may be static. For a list of events, put the event in a
///   struct.
/// - Every handler receives the arguments, so pass a type that cannot be copied by `const&`.
/// - If a handler throws or a script fails, the remaining handlers do not run.
/// - A script's subscription ends with its VM or assembly. Disconnect a C++ handler before its
///   library unloads.
/// - Assigning an event replaces its subscriptions. Subscribing to a copy, such as one that a
///   function returns, does not affect the original.
/// - An event is never saved or replicated. A load, a patch or a delta keeps the subscriptions,
///   unless it replaces the object that contains the event.
/// - In C#, `+=` and `-=` work even on a read-only object, and `-=` does nothing once the object is
///   gone.
template <class... Args>
class Event {
public:
    /// The type of a function that subscribes.
    using Handler = std::function<void(Args...)>;

    /// Adds a handler, and returns the connection with which to end it. An empty handler is not
    /// subscribed.
    Connection subscribe(Handler handler) const {
        if (!handler)
            return {};
        return subscribers_.add({std::make_shared<Handler>(std::move(handler))});
    }

    /// Calls the handlers in the order in which they subscribed. A handler may subscribe,
    /// disconnect, or destroy the event. One that subscribes meanwhile waits for the next call.
    void operator()(Args... arguments) const {
        static_assert(std::is_standard_layout_v<Event>, "the bindings find the subscribers first");
        const auto list = subscribers_.list();
        for (std::size_t at = 0; list && at < list->size(); ++at) {
            const detail::Subscription running = *(*list)[at];
            if (!running.is_live())
                continue;
            if (running.script)
                script::Forwarder<void, Args...>{*running.script}(
                    static_cast<HandlerArgument<Args>>(arguments)...);
            else
                (*static_cast<Handler*>(running.handler.get()))(
                    static_cast<HandlerArgument<Args>>(arguments)...);
        }
    }

    /// Returns the number of subscriptions.
    std::size_t size() const { return subscribers_.count(); }
    /// Returns true if it has any subscription.
    explicit operator bool() const { return size() != 0; }

private:
    /// Each handler gets its own copy of an argument that is passed by value.
    template <class Arg>
    using HandlerArgument = std::conditional_t<std::is_reference_v<Arg>, Arg, const Arg&>;

    /// This is mutable, because subscribing does not change the object that has the event.
    mutable detail::Subscribers subscribers_;
};

} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
