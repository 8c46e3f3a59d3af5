// Allocates the temporary values of a load.
#include "../transaction.h"

namespace mirrorc::saving {

Arena::~Arena() {
    destroy_values();
    for (const char* block : blocks_)
        delete[] block;
}

void* Arena::allocate(std::size_t size, std::size_t alignment) {
    if (static_cast<std::size_t>(end_ - free_) < size + alignment) {
        const std::size_t usual = std::size_t{2048} << (blocks_.size() < 5 ? blocks_.size() : 5);
        const std::size_t block_size = size + alignment > usual ? size + alignment : usual;
        char*& block = blocks_.push_back(nullptr);
        block = new char[block_size];
        free_ = block;
        end_ = block + block_size;
    }
    char* const start = free_ + ((0 - reinterpret_cast<std::uintptr_t>(free_)) & (alignment - 1));
    free_ = start + size;
    return start;
}

template <class Construct>
void* Arena::make_with(const Plan& plan, const Construct& construct) {
    const Shape& shape = *plan.shape;
    const bool needs_destructor = !detail::has(shape, Shape::TriviallyCopyable);
    // The entry is allocated first, so that no value is left without one if memory runs out.
    void* const entry = needs_destructor ? allocate(sizeof(Held), alignof(Held)) : nullptr;
    void* const value = allocate(plan.size, shape.alignment_);
    if (!construct(value))
        return nullptr;
    if (entry)
        newest_ = ::new (entry) Held{newest_, &shape, value};
    return value;
}

void* Arena::make(const Plan& plan) {
    return make_with(plan, [&](void* value) { return plan.shape->construct(value); });
}

void* Arena::make_copy(const Plan& plan, const void* source) {
    return make_with(plan, [&](void* value) { return plan.shape->copy_construct(value, source); });
}

void* Arena::make_moved(const Plan& plan, void* source) {
    return make_with(plan, [&](void* value) { return plan.shape->move_construct(value, source); });
}

void Arena::destroy_values() {
    while (const Held* held = newest_) {
        newest_ = held->previous;
        static_cast<void>(held->shape->destroy(held->value));
    }
}

} // namespace mirrorc::saving
