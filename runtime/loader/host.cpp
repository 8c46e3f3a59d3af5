// The functions that the loader provides to the game, and the game's connections to signals.
#include "internal.h"

#include <cstdio>
#include <set>

namespace mirrorc::loader {

void Host::log(mcb_level level, const char* message) {
    const char* const labels[] = {"", "warning: ", "error: "};
    std::fprintf(stderr, "%s%s\n", labels[level], message);
}

bool Host::is_alive(std::uint64_t) {
    return false;
}

Outcome Host::find(const char*) {
    return Outcome::failure("the host has no named objects");
}

Outcome Host::call(std::uint64_t, const char*, const mcb_value*, std::uint32_t) {
    return Outcome::failure("the host takes no calls");
}

Outcome Host::emit(std::uint64_t, const char*, const mcb_value*, std::uint32_t) {
    return {};
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): an override keeps the listener.
Outcome Host::connect(std::shared_ptr<Listener>) {
    return Outcome::failure("the host has no signals");
}

void Host::disconnect(const Listener&) {}

Outcome Host::approve(const std::deque<Class>&) {
    return {};
}

void Host::loaded() {}

Listener::~Listener() {
    State::forget(*this);
}

Outcome Listener::operator()(const mcb_value* arguments, std::uint32_t count) const {
    return State::notify(*this, arguments, count);
}

void State::forget(const Listener& listener) {
    if (State* const state = listener.state_) {
        const std::lock_guard lock(state->mutex);
        state->listeners.erase({listener.receiver, listener.token_});
    }
}

Outcome State::notify(const Listener& listener, const mcb_value* arguments, std::uint32_t count) {
    State* const state = listener.state_;
    if (!state)
        return {};
    if (!listener.method_.empty()) {
        const Object* const receiver = state->find(listener.receiver);
        if (!receiver)
            return {};
        // The method may omit the last arguments.
        if (const Found found = loader::find(receiver->type(), &Class::methods, listener.method_))
            count = std::min(count, static_cast<std::uint32_t>(found.member->parameters.size()));
        const Outcome outcome = receiver->call(listener.method_, {arguments, arguments + count});
        return outcome ? outcome : Outcome::failure(listener.method_ + ": " + outcome.error);
    }
    // This copy keeps the closure alive if it ends its own connection.
    const std::shared_ptr<const void> closure = listener.closure_;
    Outcome outcome;
    const mcb_reply reply = outcome.reply();
    listener.version_->enter();
    listener.call_(closure.get(), nullptr, arguments, count, &reply);
    return outcome;
}

Outcome State::connect(Version& version, std::uint64_t source, const char* signal,
                       const mcb_listener& given) {
    const auto listener = std::make_shared<Listener>();
    listener->source = source;
    listener->signal = signal;
    listener->receiver = given.receiver;
    listener->version_ = &version;
    listener->method_ = given.method ? given.method : "";
    listener->call_ = given.call;
    if (!given.method) {
        listener->closure_ = {given.data, [&version, release = given.release](const void* data) {
                                  if (release)
                                      version.enter(), release(data);
                              }};
    }
    {
        const std::lock_guard lock(mutex);
        const Object* const receiver = find(given.receiver);
        if (!receiver)
            return Outcome::failure("the receiver is no object of the host's");
        const Class* const type = receiver->other_.type ? receiver->other_.type : receiver->type();
        if (given.method && !loader::find(type, &Class::methods, given.method))
            return Outcome::failure(std::string("the receiver has no method ") + given.method);
        // Code that runs again after a reload must not connect a method twice.
        for (auto it = listeners.lower_bound({given.receiver, 0});
             given.method && it != listeners.end() && it->first.first == given.receiver; ++it) {
            const std::shared_ptr<Listener> twin = it->second.lock();
            if (twin && twin->source == source && twin->signal == signal &&
                twin->method_ == given.method)
                return {twin->token_};
        }
        listener->state_ = this;
        listener->token_ = ++last_token;
        listeners[{given.receiver, listener->token_}] = listener;
    }
    const Outcome outcome = host.connect(listener);
    return outcome ? Outcome{listener->token_} : outcome;
}

template <class Wanted>
void State::disconnect(std::uint64_t receiver, Wanted wanted) {
    std::vector<std::shared_ptr<Listener>> found;
    {
        const std::lock_guard lock(mutex);
        for (auto it = listeners.lower_bound({receiver, 0});
             it != listeners.end() && (receiver == 0 || it->first.first == receiver); ++it)
            found.push_back(it->second.lock());
    }
    for (const std::shared_ptr<Listener>& listener : found) {
        if (!listener || !listener->state_ || !wanted(*listener))
            continue;
        forget(*listener);
        listener->state_ = nullptr;
        listener->closure_.reset();
        host.disconnect(*listener);
    }
}

void State::disconnect_all(std::uint64_t receiver) {
    disconnect(receiver, [](const Listener&) { return true; });
}

void State::disconnect_version(const Version& version, bool methods_too) {
    disconnect(0, [&](Listener& listener) {
        if (listener.version_ != &version)
            return false;
        // A later version may be allocated at this address.
        listener.version_ = nullptr;
        return methods_too || listener.method_.empty();
    });
}

void State::warn_of_lost_listeners(const Version& old) {
    // For each receiver, source and signal, this counts how many more closures the old version has
    // than the new one.
    std::map<std::tuple<std::uint64_t, std::uint64_t, std::string>, int> surplus;
    for (const auto& entry : listeners) {
        if (const auto it = entry.second.lock(); it && it->method_.empty())
            surplus[{it->receiver, it->source, it->signal}] += it->version_ == &old ? 1 : -1;
    }
    std::set<std::string> lost;
    for (const auto& [key, count] : surplus) {
        if (const Object* const receiver = find(std::get<0>(key)); count > 0 && receiver->type())
            lost.insert(receiver->type()->name + ": the reload ends its lambda on " +
                        std::get<2>(key));
    }
    for (const std::string& message : lost)
        host.log(MCB_WARNING, (message + ". Connect it again in a FUNCTION(PostLoad)").c_str());
}

namespace {

/// Counts a call from the game into the engine while that call is running.
struct HostCall {
    explicit HostCall(void* context)
        : version(*static_cast<Version*>(context)), state(*version.state) {
        ++state.callbacks;
    }
    ~HostCall() { --state.callbacks; }

    Version& version;
    State& state;
};

} // namespace

void State::fill_host_table(Version& version) {
    version.state = this;
    mcb_host& table = version.host;
    table.context = &version;
    table.log = [](void* context, std::uint32_t level, const char* message) {
        HostCall(context).state.host.log(level > MCB_ERROR ? MCB_ERROR : mcb_level(level), message);
    };
    table.is_reloading = [](void* context) -> std::int32_t {
        return HostCall(context).state.is_reloading;
    };
    table.is_alive = [](void* context, std::uint64_t object) -> std::int32_t {
        const HostCall call(context);
        return call.state.find(object) || call.state.host.is_alive(object);
    };
    table.counted_bits = host.counted_bits();
    table.retain = [](void* context, std::uint64_t object) -> std::int32_t {
        return HostCall(context).state.host.retain(object);
    };
    table.release = [](void* context, std::uint64_t object) {
        HostCall(context).state.host.release(object);
    };
    table.find = [](void* context, const char* name, const mcb_reply* reply) {
        HostCall(context).state.host.find(name).send(*reply);
    };
    table.call = [](void* context, std::uint64_t object, const char* method,
                    const mcb_value* arguments, std::uint32_t count, const mcb_reply* reply) {
        if (const HostCall call(context); !call.version.is_muted)
            call.state.host.call(object, method, arguments, count).send(*reply);
    };
    table.emit = [](void* context, std::uint64_t object, const char* signal,
                    const mcb_value* arguments, std::uint32_t count, const mcb_reply* reply) {
        // A setter that only gets its old value back in a reload must not announce a change.
        if (const HostCall call(context); !call.state.is_reloading)
            call.state.host.emit(object, signal, arguments, count).send(*reply);
    };
    table.connect = [](void* context, std::uint64_t object, const char* signal,
                       const mcb_listener* listener, const mcb_reply* reply) {
        const HostCall call(context);
        call.state.connect(call.version, object, signal, *listener).send(*reply);
    };
    table.disconnect = [](void* context, std::uint64_t receiver, std::int64_t token) {
        if (const HostCall call(context); !call.version.is_muted)
            call.state.disconnect(receiver, [&](const Listener& it) { return it.token_ == token; });
    };
}

} // namespace mirrorc::loader
