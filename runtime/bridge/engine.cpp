// Calls from the game into the engine.
#include "internal.h"

#include <cstdio>

namespace mirrorc::bridge {

using detail::library;
using detail::Name;
using detail::report;

namespace {

using Sender = decltype(mcb_host::call) mcb_host::*;

constexpr const char* no_host = "no engine has loaded this library";

void send(Sender sender, const Object& to, const char* name, Span<Ref> arguments,
          Outcome& outcome) {
    const mcb_host* const host = library().host;
    if (!host || to.id() == 0) {
        outcome.error = host ? "the object is null" : no_host;
        return;
    }
    detail::Codec codec;
    Few<mcb_value> values(arguments.size());
    for (std::size_t at = 0; at < arguments.size(); ++at) {
        if (!codec.encode(arguments[at], values[at])) {
            outcome.error = "argument " + std::to_string(at + 1) + ": " + codec.error;
            return;
        }
    }
    const mcb_reply reply = outcome.reply();
    (host->*sender)(host->context, to.id(), name, values.data(),
                    static_cast<std::uint32_t>(arguments.size()), &reply);
}

Connection join(const Object& source, Name signal, const mcb_listener& listener) {
    Outcome outcome;
    if (const mcb_host* const host = library().host) {
        const mcb_reply reply = outcome.reply();
        host->connect(host->context, source.id(), signal.text, &listener, &reply);
    } else {
        outcome.error = no_host;
        if (listener.release)
            listener.release(listener.data);
    }
    report("connect", signal, outcome.error);
    return {listener.receiver, outcome.value.integer()};
}

} // namespace

void detail::report(const char* doing, const Name& name, const std::string& error) {
    if (error.empty())
        return;
    const std::string place =
        name.file ? std::string(" (") + name.file + ":" + std::to_string(name.line) + ")" : "";
    log(std::string("cannot ") + doing + " " + name.text + ": " + error + place, MCB_ERROR);
}

bool detail::take(const mcb_value& value, Ref target, const Name& role) {
    Codec codec;
    return codec.decode(value, target) || (report("read", role, codec.error), false);
}

bool detail::has_arguments(Arguments given, std::size_t wanted, const Name& role) {
    if (given.size() < wanted)
        report("read", role, "the listener takes more than there are");
    return given.size() >= wanted;
}

std::string detail::describe_arguments(const char* signal) {
    if (signal == std::string_view(gd::detail::callable_signal))
        return "the arguments of a Callable";
    return std::string("the arguments of the signal ") + signal;
}

bool detail::retain(std::uint64_t id) {
    const mcb_host* const host = library().host;
    return host && (id & host->counted_bits) != 0 && host->retain(host->context, id) != 0;
}

void detail::release(std::uint64_t id) {
    if (const mcb_host* const host = library().host)
        host->release(host->context, id);
}

void detail::warn_once(const std::string& message) {
    if (library().warnings.insert(message).second)
        log(message, MCB_WARNING);
}

void rows::emit(const void* object, const Function& signal,
                std::initializer_list<const void*> arguments) {
    // Nothing can be listening to an object that the engine did not create.
    if (const Object source = self(object); source.id() != 0)
        detail::emit(source, signal.name, signal, arguments.begin());
}

void detail::emit(const Object& source, std::string_view signal, const Signature& signature,
                  const void* const* arguments) {
    const std::size_t count = signature.parameters.size();
    Few<Ref> refs(count);
    for (std::size_t at = 0; at < count; ++at)
        refs[at] = Ref(arguments[at], *signature.parameters[at].shape);
    const std::string name(signal);
    Outcome outcome;
    send(&mcb_host::emit, source, name.c_str(), {refs.data(), count}, outcome);
    report("emit", {name, nullptr}, outcome.error);
}

Object Object::named(Name name) {
    Outcome outcome;
    if (const mcb_reply reply = outcome.reply(); const mcb_host* const host = library().host)
        host->find(host->context, name.text, &reply);
    else
        outcome.error = no_host;
    report("find", name, outcome.error);
    return Object(outcome.value.object());
}

Object::operator bool() const {
    const mcb_host* const host = library().host;
    return id_ != 0 && host && host->is_alive(host->context, id_) != 0;
}

Answer Object::apply(Name method, Span<Ref> arguments) const {
    Answer answer;
    send(&mcb_host::call, *this, method.text, arguments, answer);
    answer.role = {"the result", method.file, method.line};
    report("call", method, answer.error);
    return answer;
}

Connection Object::connect(Name signal, const void* receiver, Name method) const {
    return join(*this, signal, {detail::id_at(receiver), method.text, nullptr, nullptr, nullptr});
}

Connection Object::listen(Name signal, const void* receiver, detail::Closure closure) const {
    using detail::Closure;
    const mcb_call relay = [](const void* data, void*, const mcb_value* arguments,
                              std::uint32_t count, const mcb_reply* reply) {
        rows::guard(reply, [&] { (*static_cast<const Closure*>(data))({arguments, count}); });
    };
    const auto release = [](const void* data) { delete static_cast<const Closure*>(data); };
    return join(
        *this, signal,
        {detail::id_at(receiver), nullptr, relay, new Closure(std::move(closure)), release});
}

void Connection::disconnect() {
    if (const mcb_host* const host = library().host; host && token != 0)
        host->disconnect(host->context, receiver, std::exchange(token, 0));
}

Object self(const void* object) {
    return Object(detail::id_at(object));
}

bool is_reloading() {
    const mcb_host* const host = library().host;
    return host && host->is_reloading(host->context) != 0;
}

void log(const std::string& message, mcb_level level) {
    if (const mcb_host* const host = library().host)
        host->log(host->context, level, message.c_str());
    else
        std::fprintf(stderr, "%s\n", message.c_str());
}

Lifecycle::Lifecycle(Hook start, Hook stop) {
    library().hooks.emplace_back(start, stop);
}

void set_crash_note(std::size_t (*note)(char*, std::size_t)) {
    library().crash_note = note;
}

} // namespace mirrorc::bridge
