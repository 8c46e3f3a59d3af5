// Finding the objects whose `PostLoad` is due.
#include "loader.h"

namespace mirrorc::saving::updating {

namespace {

bool may_hold_structs(const Shape& shape) {
    return shape.kind() == Kind::Struct || (shape.key() && may_hold_structs(*shape.key())) ||
           (shape.element() && may_hold_structs(*shape.element()));
}

} // namespace

Result<> Loader::post_load_within(Ref value, bool follow_pointers) {
    const auto within = [&](Ref part) { return post_load_within(part, follow_pointers); };
    if (!may_hold_structs(value.shape()))
        return {};
    if (is_pointer(value.kind())) {
        const Ownership ownership = value.shape().ownership();
        const Result<Ref> target = value.target();
        // Erased, so that a shared object has its turn once.
        const bool due = follow_pointers && target &&
                         (ownership == Ownership::Unique || ownership == Ownership::Shared) &&
                         created_.erase(target->data());
        return due ? within({target->data(), target->shape()}) : Result<>();
    }
    if (value.kind() != Kind::Struct) {
        return value.for_each([&](Ref key, Ref element) {
            const Result<> done = within(key);
            return done ? within(element) : done;
        });
    }

    const Layout& layout = layouts_.of(*value.type());
    const bool converted = layouts_.serializer_of(value.shape());
    for (const Field& field : layout.fields) {
        if (converted || field.left_out || !field.property ||
            !may_hold_structs(*field.property->shape))
            continue;
        const Result<> done = field.is_indirect()
                                  ? field.property->read(field.part_of(value), within)
                                  : within(field.value_in(value));
        if (!done)
            return done;
    }
    return layout.has_post_load && !value.is_const() ? post_load(value) : Result<>();
}

} // namespace mirrorc::saving::updating
