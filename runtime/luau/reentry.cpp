// Decides what a callback may do to the object whose method is calling it.
//
// The binder cannot see what a C++ function iterates over or frees. So it guesses from the
// signatures, and `ScriptReentrant` overrides a guess that is too strict.
#include "binder.h"

#include <mirrorc/script/walk.h>

namespace mirrorc::luau::binder {

namespace {

/// Returns the call from C++ that this frame's function has made, or null if it uses Luau's own
/// API.
const Request* request_from(const State& vm, const CallFrame& frame) {
    const Request* found = nullptr;
    for (const Request* request = vm.running; request; request = request->outer)
        found = request->frame == &frame ? request : found;
    return found;
}

/// Returns false if the frame's function is `ScriptReentrant`, or if the running script is a hook
/// on it.
bool may_be_disturbed(const State& vm, const CallFrame& frame) {
    if (!frame.overload)
        return true;
    const Request* const request = request_from(vm, frame);
    return !frame.overload->is_reentrant &&
           !(request && request->is_hook && request->signature == frame.overload->signature);
}

bool is_object(const Shape& shape) {
    return shape.kind_ == Kind::Struct || shape.kind_ == Kind::Object;
}

/// If a request passes an object, `is_in_use` can tell which container of objects C++ is iterating
/// over.
bool passes_object(const Request* request) {
    return request && (request->self || any_in(request->parameters(), [](const Parameter& it) {
                           return it.shape->kind_ == Kind::Object ||
                                  (is_object(*it.shape) && it.passing != Passing::Value);
                       }));
}

bool is_running_one_like(const State& vm, const Shape& function) {
    for (const Request* request = vm.running; request; request = request->outer) {
        if (request->signature && request->signature->thunk_ == function.signature()->thunk_)
            return true;
    }
    return false;
}

bool is_offered(const State& vm, Ref container) {
    return vm.running && any_passed(*vm.running, [&](const void* it, Passing passing) {
               return it == container.data() && passing == Passing::Reference;
           });
}

bool takes_callback(const Signature& signature) {
    return any_in(signature.parameters, [](const Parameter& it) {
        const Shape& shape = it.shape->kind_ == Kind::Optional ? *it.shape->element() : *it.shape;
        return shape.kind_ == Kind::Function;
    });
}

bool is_visiting(const State& vm, const CallFrame& frame, Ref object) {
    return frame.self && frame.overload && takes_callback(*frame.overload->signature) &&
           is_in_range(find_value(*frame.self), object.data(), object.shape().size()) &&
           may_be_disturbed(vm, frame);
}

} // namespace

bool may_be_iterated(const Call& call, Ref container) {
    const bool can_grow = container.kind() == Kind::Vector || is_keyed(container);
    if (!can_grow || call.is_reentrant || is_offered(call.vm, container))
        return false;
    const Shape& element = *container.shape().element();
    if (element.kind_ == Kind::Function && is_running_one_like(call.vm, element))
        return true;

    const auto has_it = [&](const Box& box) {
        return box.cls().binding &&
               is_in_range(container.data(), find_value(box), box.cls().shape->size_);
    };
    for (const CallFrame* frame = call.vm.frames; frame; frame = frame->outer) {
        if (any_box(*frame, has_it) && may_be_disturbed(call.vm, *frame) &&
            !(is_object(element) && passes_object(request_from(call.vm, *frame))))
            return true;
    }
    return false;
}

void check_reentry(const Call& call, Ref object) {
    const Shape& shape = object.shape();
    if (!call.vm.frames || shape.can(Shape::TriviallyCopyable))
        return;
    bool is_vouched_for = true;
    bool is_refused = false;
    for (const CallFrame* frame = call.vm.frames; frame; frame = frame->outer) {
        is_vouched_for = is_vouched_for && frame->overload && frame->overload->is_reentrant;
        is_refused = is_refused || is_visiting(call.vm, *frame, object);
    }
    if (is_vouched_for)
        return;
    const auto is_used = [&](const script::Block& it) {
        return is_in_use(call, it.first.data(), it.size, false, Callers::Scripts);
    };
    guarded(call, [&] {
        is_refused = is_refused ||
                     is_in_use(call, object.data(), shape.size(), true, Callers::Scripts) ||
                     script::any_owned(object, false, is_used);
    });
    if (is_refused)
        fail(call, "C++ is calling this script, and is using what this function could move or "
                   "destroy; if it cannot, make it `const` or mark it `ScriptReentrant`");
}

} // namespace mirrorc::luau::binder
