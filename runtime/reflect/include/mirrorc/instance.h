// The part of GENERATED_BODY() for a class template, some of whose instances may not be reflected.
#pragma once

#include <mirrorc/body.h>
#include <mirrorc/id.h>

namespace mirrorc::detail {

MIRRORC_API const Type* find_cpp_type(std::uint64_t cpp_id);

template <class T>
MIRRORC_HIDDEN const Type* registered_type() {
    return find_cpp_type(cpp_id<T>);
}

} // namespace mirrorc::detail

// Without `virtual`, the function still overrides in those instances whose base declares it.
#define MIRRORC_REAL_INSTANCE(...)                                                                 \
    MIRRORC_OVERRIDE_BEGIN                                                                         \
    __VA_ARGS__ ::mirrorc::detail::Real MirrorcReal() const {                                      \
        return {::mirrorc::detail::registered_type<MirrorcSelf>(), this};                          \
    }                                                                                              \
    MIRRORC_QUIET_END
