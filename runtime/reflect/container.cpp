// Walking and editing containers.
#include "internal.h"

namespace mirrorc {

using namespace detail;

namespace {

bool is_keyed(Kind kind) {
    return kind == Kind::Set || kind == Kind::Map;
}

bool is_resizable(Kind kind) {
    return kind == Kind::Vector || kind == Kind::Optional;
}

/// Returns the operations of a container, if it is of a suitable kind and may be changed.
Result<const ContainerShape*> mutable_container(Ref container, bool (*suits)(Kind)) {
    if (!suits(container.shape().kind_))
        return Error::WrongType;
    if (container.is_const())
        return Error::Constant;
    return container_of(container.shape());
}

Result<> move_element(Ref vector, std::size_t to, std::size_t from) {
    return vector.at(to)->set(vector.at(from)->moved());
}

Result<Value> make_or_default(const Shape& shape, Ref source) {
    return source ? Value::make(shape, source) : Value::make(shape);
}

Ref entry_of(Ref container, const void* element) {
    const Kind kind = container.shape().kind_;
    const Ref whole =
        kind == Kind::Set || kind == Kind::Converted ? container.as_const() : container;
    return RefAccess::inside(whole, element, *container.shape().element());
}

} // namespace

std::size_t Ref::size() const {
    if (shape_->kind_ == Kind::Variant) {
        const std::size_t held = alternative();
        return held < shape_->parts().size() && shape_->parts()[held] ? 1 : 0;
    }
    const ContainerShape* container = container_of(*shape_);
    return container ? container->count(data_) : 0;
}

Result<Ref> Ref::at(std::size_t index) const {
    const ContainerShape* container = container_of(*shape_);
    const Kind own = shape_->kind_;
    if (!container || is_keyed(own) || own == Kind::Converted)
        return Error::WrongType;
    if (index >= size()) {
        const bool holds_one = own == Kind::Optional || own == Kind::Variant;
        return holds_one && index == 0 ? Error::Empty : Error::OutOfRange;
    }
    if (parts_of(*shape_)) {
        const std::size_t part = own == Kind::Variant ? alternative() : index;
        return RefAccess::inside(*this, container->at(data_, part), *shape_->parts()[part]);
    }
    if (container->bit) {
        if (index > UINT32_MAX)
            return Error::OutOfRange;
        return RefAccess::packed_bit(*this, *container->bit, index);
    }
    const bool first = shape_->kind_ == Kind::Pair && index == 0;
    return RefAccess::inside(*this, container->at(data_, index),
                             first ? *container->key_shape : *container->element_shape);
}

Result<> Ref::resize(std::size_t new_size) const {
    const auto container = mutable_container(*this, is_resizable);
    if (!container)
        return container.error();
    const std::size_t before = size();
    if (new_size == before)
        return {};
    if (shape_->kind_ == Kind::Optional && new_size > 1)
        return Error::OutOfRange;
    const auto resize_to = (*container)->resize;
    if (!resize_to || (new_size > before && !shape_->element()->can(Shape::DefaultConstructible)))
        return Error::Unsupported;
    resize_to(data_, new_size);
    if (size() == new_size)
        return {};
    // The container has a fixed capacity.
    resize_to(data_, before);
    return Error::OutOfRange;
}

Result<Ref> Ref::insert_at(std::size_t index, Ref value) const {
    const auto container = mutable_container(*this, is_resizable);
    if (!container)
        return container.error();
    const std::size_t end = size();
    if (index > end || (shape_->kind_ == Kind::Optional && end != 0))
        return Error::OutOfRange;
    if (!value && index == end) {
        const Result<> grown = resize(end + 1);
        return grown ? at(end) : grown.error();
    }

    const Shape& element = *shape_->element();
    const auto push = (*container)->insert;
    if (!is_assignable(element) && !(push && index == end))
        return Error::Unsupported;
    // The element is made first, because `value` may be inside this vector.
    Result<Value> made = make_or_default(element, value);
    if (!made)
        return made.error();
    const Ref added = made->ref().moved();

    if (push) {
        push(data_, nullptr, added.data());
        if (size() == end)
            return Error::OutOfRange;
        if (index == end)
            return at(end);
        static_cast<void>(added.set(at(end)->moved()));
    } else if (const Result<> grown = resize(end + 1); !grown) {
        return grown.error();
    }
    for (std::size_t to = end; to > index; --to)
        static_cast<void>(move_element(*this, to, to - 1));
    const Result<> placed = at(index)->set(added);
    return placed ? at(index) : placed.error();
}

Result<> Ref::erase_at(std::size_t index) const {
    const auto container = mutable_container(*this, is_resizable);
    if (!container)
        return container.error();
    const std::size_t end = size();
    if (index >= end)
        return Error::OutOfRange;
    if (!(*container)->resize)
        return Error::Unsupported;
    for (std::size_t to = index; to + 1 < end; ++to) {
        if (const Result<> shifted = move_element(*this, to, to + 1); !shifted)
            return shifted;
    }
    return resize(end - 1);
}

Result<> Ref::for_each(Callback<Result<>(Ref, Ref)> visit) const {
    const ContainerShape* container = container_of(*shape_);
    if (!container)
        return Error::WrongType;
    if (container->each) {
        return container->each(data_, [&](const void* key, const void* element) {
            const bool map = shape_->kind_ != Kind::Set && container->key_shape;
            return visit(map ? Ref(key, *container->key_shape) : Ref(), entry_of(*this, element));
        });
    }
    for (std::size_t index = 0; index < size(); ++index) {
        if (const Result<> visited = visit({}, *at(index)); !visited)
            return visited;
    }
    return {};
}

Result<Ref> Ref::find(Ref key) const {
    if (!is_keyed(shape_->kind_))
        return Error::WrongType;
    TemporaryConversion conversion;
    const Result<Ref> exact = conversion.borrow(*shape_->key(), key.as_const());
    if (!exact)
        return exact.error();
    const void* found = container_of(*shape_)->find(data_, exact->data());
    return found ? Result<Ref>(entry_of(*this, found)) : Error::NotFound;
}

Result<Ref> Ref::insert(Ref key, Ref value) const {
    const auto container = mutable_container(*this, is_keyed);
    if (!container)
        return container.error();
    const bool map = shape_->kind_ == Kind::Map;
    if (value && !map)
        return Error::WrongType;

    const Result<Ref> present = find(key);
    if (present) {
        const Result<> assigned = value ? present->set(value) : Result<>();
        return assigned ? present : assigned.error();
    }
    if (present.error() != Error::NotFound)
        return present;
    if (!(*container)->insert)
        return Error::Unsupported;

    // The container moves from one copy of the key, and the other copy finds the new entry.
    Result<Value> kept = Value::make(*shape_->key(), key.as_const());
    Result<Value> given = kept ? Value::copy(kept->ref()) : kept.error();
    if (!given)
        return given.error();
    Result<Value> element = map ? make_or_default(*shape_->element(), value) : Value();
    if (!element)
        return element.error();
    (*container)->insert(data_, given->ref().data(), element->ref().data());
    const Result<Ref> added = find(kept->ref());
    return added ? added : Error::OutOfRange;
}

Result<> Ref::erase(Ref key) const {
    const auto container = mutable_container(*this, is_keyed);
    if (!container)
        return container.error();
    TemporaryConversion conversion;
    const Result<Ref> exact = conversion.borrow(*shape_->key(), key.as_const());
    if (!exact)
        return exact.error();
    if (!(*container)->find(data_, exact->data()))
        return Error::NotFound;
    (*container)->erase(data_, exact->data());
    return {};
}

Result<> Ref::clear() const {
    if (const Result<> allowed = writable(*this); !allowed)
        return allowed;
    const Kind own = shape_->kind_;
    if (is_resizable(own))
        return resize(0);
    if (is_keyed(own)) {
        container_of(*shape_)->resize(data_, 0);
        return {};
    }
    if (const PointerShape* pointer = pointer_of(*shape_)) {
        if (!pointer->reset)
            return Error::Unsupported;
        pointer->reset(data_);
        return {};
    }
    if (own != Kind::String && own != Kind::Function && own != Kind::Converted)
        return Error::WrongType;
    Result<Value> empty = Value::make(*shape_);
    return empty ? set(empty->ref().moved()) : empty.error();
}

} // namespace mirrorc
