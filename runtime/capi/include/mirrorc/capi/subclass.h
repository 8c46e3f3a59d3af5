// How a managed language makes run-time types of its classes. Generated code includes this.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/capi/heap.h>
#include <mirrorc/script/instance.h>

#include <string>

namespace mirrorc::capi {

/// For `mirrorc_table::subclass`. The language deletes its objects through `Subclass`, so it is
/// null without a virtual destructor.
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
