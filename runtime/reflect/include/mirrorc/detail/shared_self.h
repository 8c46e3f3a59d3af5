// Makes `shared_from_this()` work on an object that the runtime puts in a shared pointer.
//
// A `shared_ptr<Base>` that takes a `Base*` does not see an `enable_shared_from_this` that only a
// derived class has. So the runtime asks the object's own class for a second owner, which does see
// it and keeps the first one alive. The pointer then shares the second.
#pragma once

#include <mirrorc/adaptor.h>
#include <mirrorc/id.h>
#include <mirrorc/shape.h>

#include <type_traits>
#include <utility>

namespace mirrorc {
class Ref;
}

namespace mirrorc::detail {

/// Its result type is `shared_ptr<const void>` for any `shared_ptr`, and likewise for other
/// pointers of that design.
template <template <class> class Shared, class T,
          class = std::enable_if_t<std::is_constructible_v<Shared<T>, const Shared<T>&, T*>>>
Shared<const void> erase_target(const Shared<T>&);

template <class T>
using SharedSelf = decltype(std::declval<T&>().weak_from_this().lock());

/// The type-erased owner of a class that has `enable_shared_from_this`, or something like it.
template <class T>
using SelfOwner = std::enable_if_t<std::is_convertible_v<T*, typename SharedSelf<T>::element_type*>,
                                   decltype(detail::erase_target(std::declval<SharedSelf<T>>()))>;

/// A `shared_ptr<const void>`, or its like in another library.
struct ErasedOwner {
    std::uint64_t cpp_id;
    void* address;
};

/// Replaces the owner with one that `object` knows of. It returns false, and changes nothing, if
/// the object has such an owner already or uses another library's pointers.
template <class T>
bool introduce_owner(T& object, const ErasedOwner& erased) {
    if (erased.cpp_id != cpp_id<SelfOwner<T>> || !object.weak_from_this().expired())
        return false;
    auto& owner = *static_cast<SelfOwner<T>*>(erased.address);
    typename SharedSelf<T>::element_type* const self = address_of(object);
    owner = SharedSelf<T>(self, [first = owner](const void*) mutable { first.reset(); });
    return true;
}

/// Call this after `pointer` has adopted `object`.
MIRRORC_API void connect_shared_self(Ref pointer, Ref object);

} // namespace mirrorc::detail
