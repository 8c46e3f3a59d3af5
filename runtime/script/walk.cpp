#include <mirrorc/detail/buffer.h>
#include <mirrorc/detail/lookup.h>
#include <mirrorc/detail/text.h>
#include <mirrorc/registry.h>
#include <mirrorc/script/walk.h>

#include <algorithm>

namespace mirrorc::script {

namespace {

struct Part {
    Ref value;
    /// The outermost shared pointer on the way to it.
    Ref sharer;
    /// The innermost property on the way to it.
    const Property* property = nullptr;
    /// An unmarked member owns it, outside the bytes of that member's object.
    bool is_apart = false;
};

class Walk {
public:
    explicit Walk(Callback<Step(const Part&)> visit, bool enters_unmarked = false)
        : visit_(visit), enters_unmarked_(enters_unmarked) {}

    bool run(Ref value) {
        show({value, {}});
        while (!is_stopped_ && !waiting_.empty()) {
            const Part holder = waiting_.back();
            waiting_.pop_back();
            holder.is_apart ? show(holder) : follow(holder);
        }
        return is_stopped_;
    }

private:
    /// Only pointers and containers can nest without bound, so only they wait on the stack.
    void show(const Part& part) {
        if (is_stopped_ || !part.value)
            return;
        const Step step = visit_(part);
        is_stopped_ = step == Step::Stop;
        if (step != Step::Enter)
            return;
        const Kind kind = part.value.kind();
        if (kind == Kind::Struct && enters_unmarked_)
            show_unmarked(part, *part.value.type(), part.value.data());
        if (kind == Kind::Struct)
            show_properties(part);
        else if (is_pointer(kind) || is_container(kind))
            waiting_.push_back(part);
    }

    void show_properties(const Part& object) {
        static_cast<void>(object.value.for_each_property([&](Ref owner, const Property& property) {
            if (property.is(Property::Unaligned) || property.is(Property::Computed) ||
                property.bits != 0)
                return;
            const Ref member(static_cast<char*>(owner.data()) + property.offset, *property.shape);
            const bool is_const = owner.is_const() || property.is(Property::Const);
            show({is_const ? member.as_const() : member, object.sharer, &property});
        }));
    }

    /// Visits the objects of the unmarked members. `type` is the class of `whole` or one of its
    /// bases, which is at `object`.
    void show_unmarked(const Part& whole, const Type& type, void* object) {
        const auto found = [&](const void* address, std::uint64_t cpp_id) {
            if (!address)
                return;
            // For a class that is not reflected, only the object's first byte counts.
            const Type* const known = detail::find_cpp_type(cpp_id);
            Part part{known ? Ref(address, *known) : Ref(address, Ref().shape()), whole.sharer};
            part.is_apart = !Block{whole.value, whole.value.shape().size(), {}}.holds(address);
            if (!part.is_apart)
                return show(part);
            part.value = part.value.real();
            if (shown_.insert(address, true))
                waiting_.push_back(part);
        };
        if (type.unmarked_objects_)
            type.unmarked_objects_(object, found);
        for (const Base& base : type.bases) {
            if (const Type* const described = base.type())
                show_unmarked(whole, *described, base.upcast(object));
        }
    }

    void follow(const Part& holder) {
        if (is_container(holder.value.kind())) {
            static_cast<void>(holder.value.for_each([&](Ref key, Ref element) -> Result<> {
                show({key, holder.sharer, holder.property});
                show({element, holder.sharer, holder.property});
                return is_stopped_ ? Error::NotFound : Error::Ok;
            }));
            return;
        }
        const Ownership ownership = holder.value.shape().ownership();
        const Ref target = holder.value.target().value_or({});
        if (ownership != Ownership::Unique && !shown_.insert(target.data(), true))
            return;
        const bool shares = ownership == Ownership::Shared && !holder.sharer;
        show({target, shares ? holder.value : holder.sharer, holder.property});
    }

    Callback<Step(const Part&)> visit_;
    bool enters_unmarked_;
    detail::Buffer<Part> waiting_;
    detail::Lookup<bool> shown_;
    bool is_stopped_ = false;
};

bool owns_alone(Ref pointer) {
    const auto& shape = static_cast<const detail::PointerShape&>(pointer.shape());
    return shape.owns == Ownership::Unique ||
           (shape.is_sole_owner && shape.is_sole_owner(pointer.data()));
}

/// Tests the blocks that a value owns directly, and returns whether their contents may own more.
Step test_blocks(const Part& part, bool follows_shared, Callback<bool(const Block&)> test) {
    const Ref value = part.value;
    const Shape& shape = value.shape();
    if (part.is_apart && test({value, (std::max)(shape.size(), std::size_t{1}), part.sharer}))
        return Step::Stop;
    if (shape.can(Shape::TriviallyCopyable))
        return Step::Skip;
    const auto finds = [&](Ref first, std::size_t count, Ref sharer) {
        return first && test({first, first.shape().size() * count, sharer});
    };

    const Kind kind = value.kind();
    bool is_found = false;
    if (kind == Kind::String) {
        // The block starts at the second byte, where a view of the text can end. The first may have
        // the string's own address.
        const std::string_view text = detail::string_shape(shape).view(value.data());
        is_found = !text.empty() &&
                   finds(Ref(text.data() + 1, shape_of<std::uint8_t>()), text.size(), part.sharer);
    } else if (is_pointer(kind)) {
        const bool shares = shape.ownership() == Ownership::Shared;
        if (!(shares && follows_shared) && !owns_alone(value))
            return Step::Skip;
        const Ref sharer = shares && !part.sharer ? value : part.sharer;
        is_found = finds(value.target().value_or({}), 1, sharer);
    } else if (kind == Kind::Vector && shape.can(Shape::Contiguous)) {
        is_found = finds(value.at(0).value_or({}), value.size(), part.sharer);
        if (!is_found && shape.element()->can(Shape::TriviallyCopyable))
            return Step::Skip;
    } else if (kind == Kind::Vector && shape.element()->kind_ == Kind::Boolean) {
        return Step::Skip;
    } else if (is_container(kind) && kind != Kind::Array && kind != Kind::Pair &&
               kind != Kind::Tuple) {
        is_found = !value.for_each([&](Ref key, Ref element) -> Result<> {
            const bool is_here = finds(key, 1, part.sharer) || finds(element, 1, part.sharer);
            return is_here ? Error::NotFound : Error::Ok;
        });
    }
    return is_found ? Step::Stop : Step::Enter;
}

} // namespace

bool walk(Ref value, Callback<Step(Ref)> visit) {
    const auto show = [&](const Part& part) { return visit(part.value); };
    return Walk(show).run(value);
}

bool walk_with_properties(Ref value, Callback<Step(Ref, const Property*)> visit) {
    const auto show = [&](const Part& part) { return visit(part.value, part.property); };
    return Walk(show).run(value);
}

bool is_flat(const Shape& shape) {
    if (!is_container(shape.kind_))
        return shape.kind_ <= Kind::Enum;
    return !detail::any_inner(shape, [](const Shape& inner) { return !is_flat(inner); });
}

bool owns_objects(const Shape& shape) {
    if (shape.kind_ <= Kind::Enum)
        return false;
    if (is_pointer(shape.kind_))
        return shape.ownership() == Ownership::Unique || shape.ownership() == Ownership::Shared;
    if (is_container(shape.kind_)) {
        // Scripts copy numbers, text and pointers, so they refer to none of those.
        const auto is_referred_to = [](const Shape& part) {
            return is_pointer(part.kind_) ? owns_objects(part) : part.kind_ > Kind::Enum;
        };
        return detail::any_inner(shape, is_referred_to);
    }

    // Callers cache the answer, so it must still be safe once a missing module is registered.
    const Type* const type = shape.type();
    if (!type)
        return shape.kind_ == Kind::Struct;
    const auto in_property = [](const Property& it) {
        return !it.is(Property::Computed) && owns_objects(*it.shape);
    };
    const auto in_base = [](const Base& it) { return !it.type() || owns_objects(*it.type()); };
    return type->unmarked_objects_ || detail::any_in(type->properties, in_property) ||
           detail::any_in(type->bases, in_base);
}

bool holds_variant(const Shape& shape) {
    const Kind kind = shape.kind();
    if (kind == Kind::Array || (kind >= Kind::Optional && kind <= Kind::Tuple))
        return detail::any_inner(shape, holds_variant);
    if (kind != Kind::Struct)
        return kind == Kind::Variant;
    const auto in_property = [](const Property& it) {
        return !it.is(Property::Computed) && holds_variant(*it.shape);
    };
    const auto in_base = [](const Base& it) { return it.type() && holds_variant(*it.type()); };
    return detail::any_in(shape.type()->properties, in_property) ||
           detail::any_in(shape.type()->bases, in_base);
}

bool lies_in_variant(Ref value, Ref part) {
    return walk(value, [&](Ref around) {
        if (!Block{around, around.shape().size(), {}}.holds(part.data()) ||
            around.shape().cpp_id == part.shape().cpp_id)
            return Step::Skip;
        return around.kind() == Kind::Variant ? Step::Stop : Step::Enter;
    });
}

bool any_owned(Ref value, bool follows_shared, Callback<bool(const Block&)> test) {
    const auto show = [&](const Part& part) { return test_blocks(part, follows_shared, test); };
    return Walk(show, true).run(value);
}

} // namespace mirrorc::script
