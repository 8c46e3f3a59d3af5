// Calling a `std::function` from C, and storing a script in one or in an event.
#include "internal.h"

#include <mirrorc/event.h>

namespace mirrorc::capi {
namespace {

bool is_same_script(const script::Callee& left, const script::Callee& right) {
    const auto& first = static_cast<const ScriptCallee&>(left);
    const auto& second = static_cast<const ScriptCallee&>(right);
    if (first.is_same_context != second.is_same_context || !is_loaded(first.script) ||
        !is_loaded(second.script))
        return false;
    if (!first.is_same_context) {
        return first.script.invoke == second.script.invoke &&
               first.script.context == second.script.context;
    }
    return first.is_same_context(first.script.context, second.script.context);
}

void destroy_callee(script::Callee& callee) {
    const auto* const own = static_cast<ScriptCallee*>(&callee);
    release(own->script);
    delete own;
}

/// Sets up everything but the script, so that a later failure does not release the caller's script.
void prepare_callee(ScriptCallee& callee, bool (*is_same)(void* left, void* right)) {
    callee.is_same = is_same_script;
    callee.destroy = destroy_callee;
    callee.is_loaded = [](const script::Callee& it) {
        return is_loaded(static_cast<const ScriptCallee&>(it).script);
    };
    callee.is_same_context = is_same;
    static_assert(sizeof(callee.Callee::holders) == sizeof(std::uint32_t));
    callee.mirrorc_bound_script::holders =
        reinterpret_cast<const std::uint32_t*>(&callee.Callee::holders);
}

} // namespace
} // namespace mirrorc::capi

using namespace mirrorc;
using capi::attempt;
using capi::ref_to;

const mirrorc_shape* mirrorc_parameter(const mirrorc_shape* function, std::size_t index) {
    const Signature& signature = *capi::shape_of(function).signature();
    return capi::erased(index < signature.parameters.size() ? signature.parameters[index].shape
                                                            : signature.result);
}

bool mirrorc_is_callable(mirrorc_ref function) {
    return ref_to(function).is_callable();
}

mirrorc_status mirrorc_call(mirrorc_ref function, void* const* arguments, void** result) {
    return attempt([&]() -> Result<> {
        if (!mirrorc_is_callable(function))
            return Error::Empty;
        const Signature& signature = *capi::shape_of(function.shape).signature();
        std::optional<capi::Allocation> storage;
        if (signature.result)
            storage.emplace(capi::box_heap(), signature.result->size(),
                            signature.result->alignment());
        signature.thunk_(function.data, arguments, signature.parameters.size(),
                         storage ? storage->storage() : nullptr);
        if (storage)
            storage->give(result);
        return {};
    });
}

mirrorc_status mirrorc_bind_managed(mirrorc_ref function, const mirrorc_script* script,
                                    bool (*is_same)(void* left, void* right),
                                    mirrorc_bound_script** result) {
    return attempt([&]() -> Result<> {
        const Shape& shape = capi::shape_of(function.shape);
        if (shape.kind_ != Kind::Function)
            return Error::WrongType;
        const auto bind = static_cast<const capi::BindableShape&>(shape).bind;
        if (!bind)
            return Error::Unsupported;

        auto* const callee = new capi::ScriptCallee();
        capi::prepare_callee(*callee, is_same);
        bind(function.data, *callee);
        callee->script = *script;
        *result = callee;
        return {};
    });
}

mirrorc_status mirrorc_bind(mirrorc_ref function, const mirrorc_script* script) {
    mirrorc_bound_script* bound = nullptr;
    return mirrorc_bind_managed(function, script, nullptr, &bound);
}

mirrorc_status mirrorc_subscribe(mirrorc_ref event, const mirrorc_script* script,
                                 bool (*is_same)(void* left, void* right)) {
    return attempt([&]() -> Result<> {
        const Shape& shape = capi::shape_of(event.shape);
        if (shape.kind_ != Kind::Event)
            return Error::WrongType;
        auto* const callee = new capi::ScriptCallee();
        capi::prepare_callee(*callee, is_same);
        callee->invoke = static_cast<const capi::BindableShape&>(shape).run;
        detail::subscribers_of(event.data).add(*callee);
        callee->script = *script;
        return {};
    });
}

mirrorc_status mirrorc_unsubscribe(mirrorc_ref event, const mirrorc_script* script,
                                   bool (*is_same)(void* left, void* right)) {
    return attempt([&]() -> Result<> {
        if (capi::shape_of(event.shape).kind_ != Kind::Event)
            return Error::WrongType;
        capi::ScriptCallee wanted{};
        capi::prepare_callee(wanted, is_same);
        wanted.script = *script;
        detail::subscribers_of(event.data).remove(wanted);
        return {};
    });
}

const mirrorc_script* mirrorc_bound(mirrorc_ref function) {
    const auto& shape = static_cast<const capi::BindableShape&>(capi::shape_of(function.shape));
    const script::Callee* const callee = shape.bound ? shape.bound(function.data) : nullptr;
    if (!callee || callee->is_same != capi::is_same_script)
        return nullptr;
    const mirrorc_script& own = static_cast<const capi::ScriptCallee*>(callee)->script;
    return capi::is_loaded(own) ? &own : nullptr;
}
