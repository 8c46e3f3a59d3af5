// Looks for the raw pointers that an object stores.
#include "internal.h"

#include <cstring>

namespace mirrorc::script {

namespace {

class PointerSearch {
public:
    explicit PointerSearch(PointerCounts& pointers) : pointers_(pointers) {}

    Step visit(Ref part) {
        ++pointers_.steps;
        const Shape& shape = part.shape();
        if (is_flat(shape))
            return Step::Skip;
        if (is_container(shape.kind_))
            return Step::Enter;
        const Ownership ownership = shape.ownership();
        if (ownership == Ownership::Unique || ownership == Ownership::Shared)
            return Step::Enter;

        look_at_bytes(part);
        if (part.kind() != Kind::Struct)
            return Step::Skip;
        look_at_unmarked(*part.type(), part.data());
        return Step::Enter;
    }

private:
    /// Any word may be a pointer, so this finds those in members that have no marker too.
    void look_at_bytes(Ref part) {
        const auto* const bytes = static_cast<const char*>(part.data());
        const std::size_t size = part.shape().size();
        for (std::size_t at = 0; at + sizeof(void*) <= size; at += sizeof(void*))
            look_at(bytes + at);
        pointers_.steps += size / 64;
    }

    void look_at_unmarked(const Type& type, void* object) {
        const auto show = [&](const void* slot) {
            ++pointers_.steps;
            look_at(slot);
        };
        if (type.unmarked_pointers_ && !type.unmarked_pointers_(object, show))
            pointers_.is_incomplete = true;
        for (const Base& base : type.bases) {
            if (const Type* described = base.type())
                look_at_unmarked(*described, base.upcast(object));
            else
                pointers_.is_incomplete = true;
        }
    }

    void look_at(const void* slot) {
        const void* pointer = nullptr;
        std::memcpy(&pointer, slot, sizeof pointer);
        std::size_t* const count = pointers_.counts.find(pointer);
        // Each slot counts once, although a member's bytes are also those of the object around it.
        if (count && counted_.insert(slot, true))
            ++*count;
    }

    PointerCounts& pointers_;
    detail::Lookup<bool> counted_;
};

} // namespace

void find_pointers(Ref object, PointerCounts& pointers) {
    PointerSearch search(pointers);
    walk(object, [&](Ref part) { return search.visit(part); });
}

} // namespace mirrorc::script
