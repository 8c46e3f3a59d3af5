// Where the objects that C asks for are allocated. C++ may be given such an object to `delete`, so
// it gets the memory that `new` would have given it.
#pragma once

#include <mirrorc/adaptor.h>
#include <mirrorc/config.h>

#include <new>

MIRRORC_QUIET_BEGIN

namespace mirrorc::capi {

struct Heap {
    void* (*allocate)(std::size_t size, std::align_val_t alignment);
    void (*deallocate)(void* memory, std::size_t size, std::align_val_t alignment);
};

constexpr bool is_overaligned(std::align_val_t alignment) {
    return static_cast<std::size_t>(alignment) > __STDCPP_DEFAULT_NEW_ALIGNMENT__;
}

/// It is compiled into each module, since on Windows each may replace the global operators.
struct MIRRORC_HIDDEN GlobalHeap {
    static void* allocate(std::size_t size, std::align_val_t alignment) {
        return is_overaligned(alignment) ? ::operator new(size, alignment) : ::operator new(size);
    }

    static void deallocate(void* memory, std::size_t, std::align_val_t alignment) {
        if (is_overaligned(alignment))
            ::operator delete(memory, alignment);
        else
            ::operator delete(memory);
    }

    static constexpr Heap heap = {&allocate, &deallocate};
};

template <class T, class... A>
using OwnNew = decltype(T::operator new(std::size_t(), std::declval<A>()...));
template <class T, class... A>
using OwnDelete = decltype(T::operator delete(static_cast<void*>(nullptr), std::declval<A>()...));
template <class T>
using NewAndDelete = decltype(delete new T(std::declval<T (&)()>()()));

template <class T>
inline constexpr bool has_own_new =
    detail::is_valid<OwnNew, T> || detail::is_valid<OwnNew, T, std::align_val_t>;

#if defined(__cpp_lib_destroying_delete)
template <class T, class... A>
using DestroyingDelete = decltype(T::operator delete(static_cast<T*>(nullptr),
                                                     std::destroying_delete, std::declval<A>()...));
#else
template <class T, class... A>
using DestroyingDelete = OwnDelete<T, A...>;
#endif

/// Whether `T` has an operator of this form, with or without a size and an alignment.
template <template <class...> class Delete, class T>
inline constexpr bool has_form =
    detail::is_valid<Delete, T> || detail::is_valid<Delete, T, std::size_t> ||
    detail::is_valid<Delete, T, std::align_val_t> ||
    detail::is_valid<Delete, T, std::size_t, std::align_val_t>;

template <class T>
inline constexpr bool has_own_delete = has_form<OwnDelete, T> || has_form<DestroyingDelete, T>;

/// The operators of a class that has its own, chosen as a new-expression chooses them.
template <class T>
struct MIRRORC_HIDDEN ClassHeap {
    static constexpr bool needs_alignment = is_overaligned(std::align_val_t(alignof(T)));

    static void* allocate(std::size_t size, [[maybe_unused]] std::align_val_t alignment) {
        void* memory = nullptr;
        if constexpr (needs_alignment && detail::is_valid<OwnNew, T, std::align_val_t>)
            memory = T::operator new(size, alignment);
        else
            memory = T::operator new(size);
        return memory;
    }

    static void deallocate(void* memory, std::size_t size, std::align_val_t alignment) {
        using detail::is_valid;
        if constexpr (needs_alignment && is_valid<OwnDelete, T, std::align_val_t>)
            T::operator delete(memory, alignment);
        else if constexpr (needs_alignment && is_valid<OwnDelete, T, std::size_t, std::align_val_t>)
            T::operator delete(memory, size, alignment);
        else if constexpr (is_valid<OwnDelete, T>)
            T::operator delete(memory);
        else if constexpr (is_valid<OwnDelete, T, std::size_t>)
            T::operator delete(memory, size);
        else
            GlobalHeap::deallocate(memory, size, alignment);
    }

    static constexpr Heap heap = {&allocate, &deallocate};
};

template <class T>
constexpr const Heap* choose_heap() {
    if constexpr (!has_own_new<T>)
        return &GlobalHeap::heap;
    else if constexpr (!detail::is_valid<NewAndDelete, T>)
        return &GlobalHeap::heap;
    else
        return &ClassHeap<T>::heap;
}

template <class T>
constexpr const Heap* heap = choose_heap<T>();

/// The heap of the values that `mirrorc_destroy` frees.
MIRRORC_API const Heap* box_heap();

/// Memory that is freed unless it is released.
class MIRRORC_API Allocation {
public:
    Allocation(const Heap* heap, std::size_t size, std::size_t alignment);
    Allocation(const Allocation&) = delete;
    Allocation& operator=(const Allocation&) = delete;
    ~Allocation();

    void* storage() const { return memory_; }
    /// Stores its address in the pointer at `result`. The caller must then free it.
    void give(void* result);

private:
    const Heap* heap_;
    std::size_t size_;
    std::align_val_t alignment_;
    void* memory_;
};

} // namespace mirrorc::capi

MIRRORC_QUIET_END
