// The fixed functions of the C ABI, as the table that `mirrorc_bindings::api` points to.
#include <mirrorc/bindings.h>
#include <mirrorc/entities.h>
#include <mirrorc/managed.h>

namespace {

template <class F>
mirrorc_function any(F* function) {
    return reinterpret_cast<mirrorc_function>(function);
}

const mirrorc_function* entity_functions() {
    static const mirrorc_function functions[] = {
        any(mirrorc_null_entity),      any(mirrorc_pool_of),        any(mirrorc_pool_size),
        any(mirrorc_create_entity),    any(mirrorc_is_alive),       any(mirrorc_find_component),
        any(mirrorc_find_enclosing),   any(mirrorc_destroy_entity), any(mirrorc_add_component),
        any(mirrorc_remove_component), any(mirrorc_begin_loop),     any(mirrorc_next_rows),
        any(mirrorc_end_loop),         any(mirrorc_stamp),          any(mirrorc_take_stamp),
        any(mirrorc_refresh),
    };
    return functions;
}

} // namespace

const mirrorc_function* mirrorc::capi::api() {
    static const mirrorc_function functions[] = {
        any(mirrorc_check),
        any(mirrorc_find_table),
        any(mirrorc_fail),
        any(mirrorc_watch),
        any(mirrorc_unwatch),
        any(mirrorc_invalidate),
        any(mirrorc_describe),
        any(mirrorc_create),
        any(mirrorc_destroy),
        any(mirrorc_assign),
        any(mirrorc_clear),
        any(mirrorc_get_text),
        any(mirrorc_set_text),
        any(mirrorc_count),
        any(mirrorc_at),
        any(mirrorc_resize),
        any(mirrorc_set_at),
        any(mirrorc_insert_at),
        any(mirrorc_erase_at),
        any(mirrorc_keys),
        any(mirrorc_find),
        any(mirrorc_insert),
        any(mirrorc_erase),
        any(mirrorc_real),
        any(mirrorc_target),
        any(mirrorc_fill),
        any(mirrorc_point_to),
        any(mirrorc_adopt),
        any(mirrorc_parameter),
        any(mirrorc_is_callable),
        any(mirrorc_bind),
        any(mirrorc_call),
        any(mirrorc_bound),
        any(mirrorc_bind_managed),
        any(mirrorc_find_text),
        any(mirrorc_watch_value),
        any(mirrorc_find_owner),
        any(mirrorc_find_element),
        any(mirrorc_find_pointer),
        any(mirrorc_new_owner),
        any(mirrorc_keep),
        any(mirrorc_review),
        any(mirrorc_copy_keeps),
        any(mirrorc_abandon),
        any(mirrorc_take_released),
        any(mirrorc_handed_over),
        any(mirrorc_uses),
        any(mirrorc_is_in_use),
        any(mirrorc_watch_tracked),
        any(mirrorc_part),
        any(mirrorc_alternative),
        any(mirrorc_choose),
        any(mirrorc_subscribe),
        any(mirrorc_unsubscribe),
        any(entity_functions),
        any(mirrorc_class_functions),
    };
    return functions;
}
