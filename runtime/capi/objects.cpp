// Creating and destroying the objects and boxes that C asks for.
#include "internal.h"

#include <cstdlib>

namespace mirrorc::capi {

const Heap* box_heap() {
    static constexpr Heap boxes = {[](std::size_t size, std::align_val_t alignment) {
                                       return ::operator new(size, alignment);
                                   },
                                   [](void* memory, std::size_t, std::align_val_t alignment) {
                                       ::operator delete(memory, alignment);
                                   }};
    return &boxes;
}

Allocation::Allocation(const Heap* heap, std::size_t size, std::size_t alignment)
    : heap_(heap), size_(size), alignment_(std::align_val_t(alignment)),
      memory_(heap->allocate(size, alignment_)) {
    // A class's own `operator new` may say that it has failed by returning null.
    if (memory_)
        return;
#if MIRRORC_EXCEPTIONS
    throw std::bad_alloc();
#else
    std::abort();
#endif
}

Allocation::~Allocation() {
    if (memory_)
        heap_->deallocate(memory_, size_, alignment_);
}

void Allocation::give(void* result) {
    const void* const address = std::exchange(memory_, nullptr);
    std::memcpy(result, static_cast<const void*>(&address), sizeof address);
}

Result<> make(const Shape& shape, const Heap* heap, const void* source, void* result) {
    Allocation memory(heap, shape.size(), shape.alignment());
    const Result<> made =
        source ? shape.copy_construct(memory.storage(), source) : shape.construct(memory.storage());
    if (made)
        memory.give(result);
    return made;
}

mirrorc_status create(const Shape& shape, const Heap* heap, const void* source, void* result) {
    if (!shape.can(Shape::Destructible) ||
        !shape.can(source ? Shape::CopyConstructible : Shape::DefaultConstructible)) {
        return unsupported(
            "the class is abstract, or has no such public constructor or no public destructor");
    }
    return attempt([&] { return make(shape, heap, source, result); });
}

mirrorc_status destroy(const Shape& declared, const Heap* heap, void* object) {
    const Shape& shape = detail::has(declared, Shape::Reflected) ? declared : declared.complete();
    if (!detail::has(shape, Shape::Destructible))
        return unsupported("the class has no public destructor");
    if (!object)
        return outcome();
    const mirrorc_status status = attempt([&]() -> Result<> {
        if (!detail::has(shape, Shape::TriviallyCopyable))
            shape.manage_(detail::Operation::Destroy, object, nullptr);
        return {};
    });
    heap->deallocate(object, shape.size_, std::align_val_t(shape.alignment_));
    return status;
}

mirrorc_status create_bytes(const Shape& shape, void* result) {
    if (!shape.can(Shape::DefaultConstructible))
        return unsupported("the struct has no public default constructor");
    return attempt([&]() -> Result<> {
        // The script's own storage need not be aligned.
        const Result<Value> made = Value::make(shape);
        if (!made)
            return made.error();
        std::memcpy(result, made->ref().data(), shape.size());
        return {};
    });
}

} // namespace mirrorc::capi
