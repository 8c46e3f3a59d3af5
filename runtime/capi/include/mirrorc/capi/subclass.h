// How a managed language turns its classes into reflected types. Generated code includes this.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/capi/heap.h>
#include <mirrorc/script/instance.h>

#include <string>

namespace mirrorc::capi {

/// Returns the value of `mirrorc_table::subclass`. It is null without a virtual destructor, since
/// the language deletes its objects through a pointer to their base.
template <class Subclass, class Native>
constexpr const script::NativeBase* subclass_of() {
    if constexpr (__has_virtual_destructor(Native) && detail::is_valid<NewAndDelete, Subclass>)
        return script::native_base<Subclass, Native>();
    else
        return nullptr;
}

/// Chooses `script::Language::convert` for the assemblies that are loaded from now on. The C ABI
/// cannot name `convert_by_loading` itself, since a program may link it without the archives.
MIRRORC_API void set_field_conversion(std::string (*convert)(Ref from, Ref to));

} // namespace mirrorc::capi

#include <mirrorc/detail/restore_macros.h>
