// The fixed part of the C ABI, as one source so that its headers are compiled once.
#include "capi/errors.cpp"
#include "capi/manifest.cpp"
#include "capi/values.cpp"
#include "capi/watch.cpp"

template <class F>
static mirrorc_function any(F* function) {
    return reinterpret_cast<mirrorc_function>(function);
}

const mirrorc_function* mirrorc::capi::api() {
    static const mirrorc_function functions[] = {
        any(mirrorc_check),    any(mirrorc_find_table), any(mirrorc_fail),
        any(mirrorc_watch),    any(mirrorc_unwatch),    any(mirrorc_invalidate),
        any(mirrorc_describe), any(mirrorc_create),     any(mirrorc_destroy),
        any(mirrorc_assign),   any(mirrorc_clear),      any(mirrorc_get_text),
        any(mirrorc_set_text), any(mirrorc_count),      any(mirrorc_at),
        any(mirrorc_resize),   any(mirrorc_set_at),     any(mirrorc_insert_at),
        any(mirrorc_erase_at), any(mirrorc_keys),       any(mirrorc_find),
        any(mirrorc_insert),   any(mirrorc_erase),      any(mirrorc_real),
        any(mirrorc_target),   any(mirrorc_fill),       any(mirrorc_point_to),
        any(mirrorc_adopt),    any(mirrorc_parameter),  any(mirrorc_is_callable),
        any(mirrorc_bind),     any(mirrorc_call),       any(mirrorc_bound),
    };
    return functions;
}
