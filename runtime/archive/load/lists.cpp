// Loads vectors, arrays, pairs and optionals.
#include "../loader.h"
#include "../values.h"

namespace mirrorc::saving {

MIRRORC_NOINLINE bool Loader::load_fixed(Item& item, const Target& to, const Place& place) {
    if (item.form != Item::List)
        return unexpected("a list", item, place);
    const Plan& plan = *to.plan;
    const bool is_pair = plan.coding == Coding::Pair;
    const std::size_t length = is_pair ? plan.parts.size() : plan.length;
    const std::size_t count = source_->length(item);
    // An array may have grown since the save, just as a struct may gain fields.
    if (count > length || (is_pair && count < length))
        return wrong_length(count, length, place);
    if (++nesting_.levels > max_depth)
        return too_deep(place);
    const bool is_packed = plan.container().bit != nullptr;
    if (is_packed && !to.is_new)
        transaction.set_aside_bytes(to.value, plan.size);
    for (std::size_t at = 0; at < count; ++at) {
        if (!step_to_element(item, place) ||
            !(is_packed ? load_bit(to, at, place.element(at))
                        : load(to.part(plan.part(at), plan.at(to.value, at)), place.element(at))))
            return false;
    }
    for (std::size_t at = count; at < length && !to.is_new && !is_packed; ++at)
        transaction.keep(*plan.element, plan.at(to.value, at));
    --nesting_.levels;
    return end_list(item, place);
}

bool Loader::load_bit(const Target& array, std::size_t index, const Place& place) {
    bool bit = false;
    if (!load({array.plan->element, &bit, true}, place))
        return false;
    array.plan->container().bit->set(array.value, index, bit);
    return true;
}

MIRRORC_NOINLINE bool Loader::load_vector(Item& item, const Target& to, const Place& place) {
    if (item.form != Item::List)
        return unexpected("a list", item, place);
    if (++nesting_.levels > max_depth)
        return too_deep(place);
    // The vector is resized once, so that no element moves after it is loaded.
    const Plan& plan = *to.plan;
    const std::size_t count = source_->length(item);
    if (!renew(to, count, place))
        return false;
    if (count != 0 && plan.is_contiguous) {
        Target element{plan.element, plan.at(to.value, 0), true};
        for (Place inner = place.element(0); inner.index < count; ++inner.index) {
            if (!step_to_element(item, place) || !load(element, inner))
                return false;
            element.value = offset_by(element.value, plan.element->size);
        }
    } else if (!load_scattered(item, to, place)) {
        return false;
    }
    --nesting_.levels;
    return end_list(item, place);
}

MIRRORC_NOINLINE bool Loader::load_scattered(Item& list, const Target& to, const Place& place) {
    const Plan& plan = *to.plan;
    Place inner = place.element(0);
    return each_element(plan, to.value, [&](void* element) {
        if (!step_to_element(list, place) || !load({plan.element, element, true}, inner))
            return false;
        if (const detail::BitShape* bit = plan.container().bit)
            bit->set(to.value, inner.index, *static_cast<const bool*>(element));
        ++inner.index;
        return true;
    });
}

bool Loader::load_optional(Item& item, const Target& to, const Place& place) {
    const bool is_empty = item.form == Item::Null;
    return renew(to, is_empty ? 0 : 1, place) &&
           (is_empty ||
            load_wrapped(item, {to.plan->element, to.plan->at(to.value, 0), true}, place));
}

MIRRORC_NOINLINE bool Loader::renew(const Target& to, std::size_t count, const Place& place) {
    const Plan& plan = *to.plan;
    if (!make_writable(to, place))
        return false;
    if (renew_elements(plan, to.value, count))
        return true;
    if (plan.can_be_filled)
        return fail(Error::OutOfRange, place,
                    {"it cannot hold ", std::to_string(count), " elements"});
    return fail(Error::Unsupported, place,
                {"it cannot make default elements of ", describe(*plan.element->shape)});
}

MIRRORC_NOINLINE bool Loader::wrong_length(std::size_t found, std::size_t length,
                                           const Place& place) {
    return fail(Error::OutOfRange, place,
                {"expected ", std::to_string(length), " elements, found ", std::to_string(found)});
}

// The length of a list can be wrong only in malformed text, and `load_from` then finds the cause.

bool Loader::step_to_element(Item& list, const Place& place) {
    return source_->advance(list) || malformed_list(place);
}

bool Loader::end_list(Item& item, const Place& place) {
    return (!source_->advance(item) && !source_->has_failed()) || malformed_list(place);
}

MIRRORC_NOINLINE bool Loader::malformed_list(const Place& place) {
    return source_->has_failed() ? source_failed(place)
                                 : fail(Error::Syntax, place, {"the list is malformed"});
}

} // namespace mirrorc::saving
