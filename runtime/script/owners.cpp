// Finds the container or the smart pointer that owns an object.
#include "internal.h"

namespace mirrorc::script {

namespace {

bool is_owning(const Shape& shape) {
    return shape.ownership() == Ownership::Unique || shape.ownership() == Ownership::Shared;
}

/// Whether the bytes of such a value can contain a `wanted`, as far as reflection can tell.
bool may_surround(const Shape& shape, const Shape& wanted) {
    const Type* const type = shape.type();
    if (shape.kind() != Kind::Struct || !wanted.type())
        return is_container(shape.kind_) || !is_flat(shape);
    return type->is(Type::Polymorphic) || type->size() > wanted.size() ||
           type->is_a(*wanted.type()) || wanted.type()->is_a(*type) ||
           (type->size() == wanted.size() && type->properties.size() == 1);
}

class OwnerSearch {
public:
    OwnerSearch(const void* address, const Shape* wanted) : address_(address), wanted_(wanted) {}

    Step visit(Ref part) {
        const Shape& shape = part.shape();
        const auto is_nested = [](const Shape& inner) { return is_container(inner.kind_); };
        const bool nests = is_container(shape.kind_) && detail::any_inner(shape, is_nested);
        // Scripts get only copies of these values, so they have no references into them.
        if ((is_flat(shape) && !nests) || shape.kind_ == Kind::Converted ||
            shape.can(Shape::TriviallyCopyable))
            return Step::Skip;
        if (shape.kind_ == Kind::Struct)
            return Step::Enter;
        found = {part};
        const bool is_here =
            is_container(shape.kind_) ? is_among(part) : is_owning(shape) && is_in(part);
        return is_here ? Step::Stop : Step::Skip;
    }

    Location found;

private:
    bool is_in(Ref slot) {
        found.is_behind_pointer = is_owning(slot.shape());
        found.value = found.is_behind_pointer ? slot.target().value_or({}) : slot;
        return found.value && Block{found.value, found.value.shape().size(), {}}.holds(address_);
    }

    bool is_at(Ref container, std::size_t index) {
        found.index = index;
        const Result<Ref> slot = container.at(index);
        return slot && is_in(*slot);
    }

    /// Reads the pointers of a vector without asking any target for its dynamic type.
    bool is_declared_target(Ref vector) {
        const auto& pointer = static_cast<const detail::PointerShape&>(*vector.shape().element());
        const std::size_t count = pointer.get ? vector.size() : 0;
        const std::size_t size = pointer.target_shape->size();
        auto* const first = static_cast<char*>(vector.at(0).value_or({}).data());
        for (std::size_t index = 0; index < count; ++index) {
            const void* const target = pointer.get(first + index * pointer.size_);
            if (number_of(address_) - number_of(target) < size)
                return is_at(vector, index);
        }
        return false;
    }

    bool is_among(Ref container) {
        if (container.kind() == Kind::Variant) {
            found.index = container.alternative();
            return container.size() != 0 && is_in(*container.at(0));
        }
        if (container.kind() == Kind::Tuple) {
            for (std::size_t index = 0; index < container.size(); ++index) {
                if (is_at(container, index))
                    return true;
            }
            return false;
        }
        const Shape& element = *container.shape().element();
        if (is_pointer(element.kind_) && !is_owning(element))
            return false;
        if (wanted_ && !may_surround(is_owning(element) ? *element.element() : element, *wanted_))
            return false;

        if (container.shape().can(Shape::Contiguous)) {
            if (!is_owning(element)) {
                const Ref first = container.at(0).value_or({});
                return is_at(container,
                             (number_of(address_) - number_of(first.data())) / element.size());
            }
            // A script that asks for each element in turn must not search for each from the start.
            const std::size_t last = last_index.load(std::memory_order_relaxed);
            if (is_at(container, last + 1) || is_at(container, last) ||
                is_at(container, last - 1) || is_at(container, container.size() - 1) ||
                is_declared_target(container))
                return remember();
            // Only an object of a derived class can extend beyond the size of the declared class.
            const Type* const declared = element.element()->type();
            if (!declared || !declared->is(Type::Polymorphic))
                return false;
        }

        found.index = 0;
        const bool is_found = !container.for_each([&](Ref key, Ref slot) -> Result<> {
            found.key = key;
            if (is_in(slot))
                return Error::NotFound;
            ++found.index;
            return {};
        });
        return is_found && remember();
    }

    bool remember() const {
        last_index.store(found.index, std::memory_order_relaxed);
        return true;
    }

    static inline std::atomic<std::size_t> last_index{0};
    const void* address_;
    const Shape* wanted_;
};

} // namespace

Ref find_target(Ref container, const void* address, std::size_t& hint) {
    const auto points_there = [&](Ref pointer) {
        if (!is_pointer(pointer.shape().kind_))
            return false;
        const auto& shape = static_cast<const detail::PointerShape&>(pointer.shape());
        return (shape.get && shape.get(pointer.data()) == address) ||
               pointer.target().value_or({}).data() == address;
    };
    if (const Result<Ref> hinted = container.at(hint); hinted && points_there(*hinted))
        return *hinted;

    Ref found;
    std::size_t index = 0;
    static_cast<void>(container.for_each([&](Ref, Ref element) -> Result<> {
        if (!points_there(element)) {
            ++index;
            return {};
        }
        found = element;
        hint = index;
        return Error::NotFound;
    }));
    return found;
}

Location find_owner(Ref object, const void* address, const Shape* wanted) {
    OwnerSearch search(address, wanted);
    return walk(object, [&](Ref part) { return search.visit(part); }) ? search.found : Location();
}

} // namespace mirrorc::script
