// The runtime is one translation unit. It builds in a fraction of the time that its parts would
// take alone, and where several libraries each link it statically, the dynamic linker gives them
// all the same copy of every function, and so one registry.
#include "runtime/call.inl"
#include "runtime/container.inl"
#include "runtime/convert.inl"
#include "runtime/enum.inl"
#include "runtime/equal.inl"
#include "runtime/named.inl"
#include "runtime/number.inl"
#include "runtime/object.inl"
#include "runtime/path.inl"
#include "runtime/pointer.inl"
#include "runtime/property.inl"
#include "runtime/registry.inl"
#include "runtime/result.inl"
#include "runtime/shape.inl"
#include "runtime/type.inl"
#include "runtime/value.inl"
