#include "internal.h"

#include <atomic>

namespace mirrorc {

using namespace detail;

namespace {

void* allocate_with_new(void*, std::size_t size, std::size_t alignment) {
    return ::operator new(size, std::align_val_t(alignment));
}

void deallocate_with_delete(void*, void* memory, std::size_t, std::size_t alignment) {
    ::operator delete(memory, std::align_val_t(alignment));
}

constexpr Allocator standard_allocator{allocate_with_new, deallocate_with_delete};
std::atomic<const Allocator*> current_allocator{&standard_allocator};

} // namespace

void set_allocator(const Allocator* allocator) {
    current_allocator = allocator ? allocator : &standard_allocator;
}

Value& Value::operator=(Value&& other) noexcept {
    // `other` may be inside the present contents.
    Value incoming(std::move(other));
    release();
    take(incoming);
    return *this;
}

Result<Value> Value::make(const Shape& shape) {
    const Shape& whole = shape.complete();
    return make_with(whole, [&](void* storage) { return whole.construct(storage); });
}

Result<Value> Value::make(const Shape& shape, Ref source) {
    const Shape& whole = shape.complete();
    if (const Ref same = source.part(whole.cpp_id)) {
        return make_with(whole, [&](void* storage) {
            return same.allows(Passing::Move) ? whole.move_construct(storage, same.data())
                                              : whole.copy_construct(storage, same.data());
        });
    }
    if (!detail::converts(whole, source))
        return source ? Error::WrongType : Error::Empty;
    Result<Value> result = make(whole);
    if (const Result<> converted = result ? result->ref().set(source) : result.error(); !converted)
        result = converted.error();
    return result;
}

Result<Value> Value::copy(Ref source) {
    const Ref whole = source.real();
    return make(whole.shape(), whole);
}

void* Value::prepare_object(const Shape& shape) {
    if (!has(shape, Shape::Destructible))
        return nullptr;
    const bool trivial = has(shape, Shape::TriviallyCopyable);
    const bool movable = has(shape, Shape::NothrowMovable) && has(shape, Shape::MoveConstructible);
    has_block_ =
        shape.size_ > capacity || shape.alignment_ > alignof(Value) || !(trivial || movable);
    if (!has_block_) {
        needs_release_ = !trivial;
        return buffer_;
    }
    const Allocator* allocator = current_allocator;
    block_ = {allocator->allocate(allocator->context, shape.size_, shape.alignment_), allocator,
              shape.size_, shape.alignment_};
    needs_release_ = true;
    return block_.memory;
}

void Value::take(Value& other) noexcept {
    ref_ = other.ref_;
    needs_release_ = other.needs_release_;
    has_block_ = other.has_block_;
    is_reference_ = other.is_reference_;
    has_temporaries_ = other.has_temporaries_;
    if (other.ref_.data_ == other.buffer_) {
        ref_.data_ = buffer_;
        static_cast<void>(ref_.shape().move_construct(buffer_, other.buffer_));
    } else {
        if (has_block_)
            block_ = other.block_;
        other.needs_release_ = false;
    }
    other.release();
}

void Value::release() noexcept {
    if (needs_release_ && has_temporaries_) {
        delete static_cast<Temporaries*>(block_.memory);
    } else if (needs_release_) {
        if (ref_ && !has(ref_.shape(), Shape::TriviallyCopyable))
            ref_.shape().manage_(Operation::Destroy, ref_.data(), nullptr);
        if (has_block_) {
            const Allocator& allocator = *block_.allocator;
            allocator.deallocate(allocator.context, block_.memory, block_.size, block_.alignment);
        }
    }
    ref_ = {};
    needs_release_ = has_block_ = is_reference_ = has_temporaries_ = false;
}

} // namespace mirrorc
