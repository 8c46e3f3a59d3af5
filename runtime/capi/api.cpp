// The fixed functions of the C ABI, as the table that `mirrorc_bindings::api` points to.
#include "internal.h"

#include <mirrorc/bindings.h>
#include <mirrorc/entities.h>
#include <mirrorc/managed.h>

namespace mirrorc::capi {
namespace {

const mirrorc_function* entity_functions() {
    static const mirrorc_function functions[] = {
        table_entry(mirrorc_null_entity),    table_entry(mirrorc_pool_of),
        table_entry(mirrorc_pool_size),      table_entry(mirrorc_create_entity),
        table_entry(mirrorc_is_alive),       table_entry(mirrorc_find_component),
        table_entry(mirrorc_find_enclosing), table_entry(mirrorc_destroy_entity),
        table_entry(mirrorc_add_component),  table_entry(mirrorc_remove_component),
        table_entry(mirrorc_begin_loop),     table_entry(mirrorc_next_rows),
        table_entry(mirrorc_end_loop),       table_entry(mirrorc_stamp),
        table_entry(mirrorc_take_stamp),     table_entry(mirrorc_refresh),
    };
    return functions;
}

} // namespace

const mirrorc_function* api() {
    static const mirrorc_function functions[] = {
        table_entry(mirrorc_check),
        table_entry(mirrorc_find_table),
        table_entry(mirrorc_fail),
        table_entry(mirrorc_watch),
        table_entry(mirrorc_unwatch),
        table_entry(mirrorc_invalidate),
        table_entry(mirrorc_describe),
        table_entry(mirrorc_create),
        table_entry(mirrorc_destroy),
        table_entry(mirrorc_assign),
        table_entry(mirrorc_clear),
        table_entry(mirrorc_get_text),
        table_entry(mirrorc_set_text),
        table_entry(mirrorc_count),
        table_entry(mirrorc_at),
        table_entry(mirrorc_resize),
        table_entry(mirrorc_set_at),
        table_entry(mirrorc_insert_at),
        table_entry(mirrorc_erase_at),
        table_entry(mirrorc_keys),
        table_entry(mirrorc_find),
        table_entry(mirrorc_insert),
        table_entry(mirrorc_erase),
        table_entry(mirrorc_real),
        table_entry(mirrorc_target),
        table_entry(mirrorc_fill),
        table_entry(mirrorc_point_to),
        table_entry(mirrorc_adopt),
        table_entry(mirrorc_parameter),
        table_entry(mirrorc_is_callable),
        table_entry(mirrorc_bind),
        table_entry(mirrorc_call),
        table_entry(mirrorc_bound),
        table_entry(mirrorc_bind_managed),
        table_entry(mirrorc_find_text),
        table_entry(mirrorc_watch_value),
        table_entry(mirrorc_find_owner),
        table_entry(mirrorc_find_element),
        table_entry(mirrorc_find_pointer),
        table_entry(mirrorc_new_owner),
        table_entry(mirrorc_keep),
        table_entry(mirrorc_review),
        table_entry(mirrorc_copy_keeps),
        table_entry(mirrorc_abandon),
        table_entry(mirrorc_take_released),
        table_entry(mirrorc_handed_over),
        table_entry(mirrorc_uses),
        table_entry(mirrorc_is_in_use),
        table_entry(mirrorc_watch_tracked),
        table_entry(mirrorc_part),
        table_entry(mirrorc_alternative),
        table_entry(mirrorc_choose),
        table_entry(mirrorc_subscribe),
        table_entry(mirrorc_unsubscribe),
        table_entry(entity_functions),
        table_entry(mirrorc_class_functions),
    };
    return functions;
}

} // namespace mirrorc::capi
