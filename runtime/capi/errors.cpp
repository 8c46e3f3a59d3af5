// Each thread's last error and last text, and calls into scripts.
#include "internal.h"

namespace mirrorc::capi {

namespace {

struct Failure {
    std::string message;
    mirrorc_error error = {};
};

thread_local Failure latest;
thread_local std::optional<Failure> waiting;
thread_local std::string kept;

std::optional<Failure> take_waiting() {
    if (deferring.load(std::memory_order_relaxed) == 0 || !waiting)
        return std::nullopt;
    --deferring;
    return std::exchange(waiting, std::nullopt);
}

void put_waiting(Failure failure) {
    if (!waiting)
        ++deferring;
    waiting = std::move(failure);
}

} // namespace

std::atomic<int> deferring{0};

mirrorc_status fail(std::int32_t code, std::string_view message, std::uint64_t token) {
    engine_has_run();
    latest.message = message;
    latest.error = {latest.message.c_str(), token, code};
    return &latest.error;
}

mirrorc_status unsupported(const char* reason) {
    return fail(MIRRORC_UNSUPPORTED, reason);
}

void defer(mirrorc_status error) {
    if (error && !waiting)
        put_waiting({error->message, *error});
}

mirrorc_status take_deferred() {
    const std::optional<Failure> first = take_waiting();
    return first ? fail(first->error.code, first->message, first->error.token) : nullptr;
}

mirrorc_status outcome_slow_path() {
    engine_has_run();
    return take_deferred();
}

mirrorc_text keep(std::string_view text) {
    std::string& copy = kept;
    copy = text;
    return {copy.c_str(), copy.size()};
}

mirrorc_text keep(std::string_view units, std::size_t unit_size) {
    if (unit_size == 1)
        return keep(units);
    const std::string_view text = detail::to_utf8(units, unit_size, kept);
    return {text.data(), text.size()};
}

void release(const mirrorc_script& script) {
    if (is_loaded(script) && script.release)
        script.release(script.context);
}

Link::~Link() {
    release(script_);
}

mirrorc_status invoke_slow_path(const mirrorc_script& script, std::uint32_t slot,
                                void* const* arguments, void* result) {
    if (!is_loaded(script))
        return nullptr;
    // A deferred error must not be reported to the calls that this script makes.
    std::optional<Failure> earlier = take_waiting();
    const LoopPause pause;
    const mirrorc_status error = script.invoke(script.context, slot, arguments, result);
    if (earlier)
        put_waiting(std::move(*earlier));
    return error;
}

} // namespace mirrorc::capi

std::optional<mirrorc::ScriptError> mirrorc::take_script_error() {
    if (const mirrorc_status error = capi::take_deferred())
        return ScriptError(error->message, error->token);
    return std::nullopt;
}

mirrorc_status mirrorc_fail(mirrorc_text message, std::uint64_t token) {
    return mirrorc::capi::fail(MIRRORC_THROWN, {message.data, message.size}, token);
}
