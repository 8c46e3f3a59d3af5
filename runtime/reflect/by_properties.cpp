// The implicit special members of a struct that has nothing but its properties.
#include "internal.h"

#include <mirrorc/form/by_properties.h>

#include <cstring>

namespace mirrorc::detail {

namespace {

void run_on_property(const Property& property, Operation operation, void* target, void* source) {
    const Shape& shape = property.shape->complete();
    void* const to = static_cast<char*>(target) + property.offset;
    void* const from = source ? static_cast<char*>(source) + property.offset : nullptr;
    if (!has(shape, Shape::TriviallyCopyable))
        shape.manage_(operation, to, from);
    else if (from)
        std::memmove(to, from, shape.size_);
}

/// Destroys the first `count` properties of an object, the last one first.
struct Destroyer {
    const Type& type;
    void* object;
    std::size_t count;

    ~Destroyer() {
        while (count != 0)
            run_on_property(type.properties[--count], Operation::Destroy, object, nullptr);
    }
};

} // namespace

void manage_properties(const Type& type, Operation operation, void* target, void* source) {
    if (operation == Operation::Destroy) {
        const Destroyer all{type, target, type.properties.size()};
        return;
    }
    // If a constructor throws, the properties that were constructed before it must be destroyed.
    const bool constructs = operation == Operation::Copy || operation == Operation::Move;
    Destroyer made{type, target, 0};
    for (const Property& property : type.properties) {
        run_on_property(property, operation, target, source);
        made.count += constructs ? 1 : 0;
    }
    made.count = 0;
}

} // namespace mirrorc::detail
