// The operations of `Ref` on containers, for C.
#include "internal.h"

namespace mirrorc::capi {
namespace {

Ref key_for(mirrorc_ref keyed, const void* key) {
    return {key, *shape_of(keyed.shape).key()};
}

/// Returns null unless the container is a set or a map.
const detail::ContainerShape* keyed_shape(mirrorc_ref keyed) {
    const detail::ContainerShape* const shape = detail::container_of(shape_of(keyed.shape));
    return shape && shape->find ? shape : nullptr;
}

/// Runs an edit that adds or removes elements of a vector at `index`. The later elements move, and
/// all of them do if the vector gets a new buffer.
Result<> shift(Ref vector, std::size_t index, Callback<Result<>()> edit) {
    if (const Result<> allowed = require_unwalked(vector); !allowed)
        return allowed;
    const Shape* const element = vector.shape().element();
    if (!element || element->kind_ <= Kind::Enum || is_pointer(element->kind_))
        return edit();
    if (const Result<> allowed = require_unpinned(vector, script::Edit::Moves); !allowed)
        return allowed;

    const std::size_t count = vector.size();
    if (!vector.shape().can(Shape::Contiguous)) {
        for (std::size_t at = index; at < count; ++at)
            script::moving(vector.at(at)->data(), element->size());
        return edit();
    }
    const auto start = [&] { return static_cast<char*>(vector.at(0).value_or({}).data()); };
    const char* const before = start();
    const Result<> done = edit();
    const std::size_t staying = start() == before ? index : 0;
    if (done && staying < count)
        script::moving(before + staying * element->size(), (count - staying) * element->size());
    return done;
}

/// Runs an edit that removes the elements from `first` up to `end`.
Result<> remove(Ref vector, std::size_t first, std::size_t end, Callback<Result<>()> edit) {
    if (vector.kind() != Kind::Vector || !owns_objects(vector.shape()) || end > vector.size())
        return shift(vector, first, edit);
    for (std::size_t at = first; at < end; ++at) {
        if (const Result<> allowed = require_unpinned(*vector.at(at), script::Edit::Destroys);
            !allowed)
            return allowed;
    }
    return shift(vector, first, [&] {
        for (std::size_t at = first; at < end; ++at)
            ending(*vector.at(at));
        return edit();
    });
}

} // namespace
} // namespace mirrorc::capi

using namespace mirrorc;
using capi::attempt;
using capi::element_for;
using capi::key_for;
using capi::ref_to;

std::size_t mirrorc_count(mirrorc_ref container) {
    return ref_to(container).size();
}

void* mirrorc_at(mirrorc_ref sequence, std::size_t index) {
    static const bool bits[] = {false, true};
    const detail::ContainerShape* shape = detail::container_of(capi::shape_of(sequence.shape));
    if (!shape || !(shape->at || shape->bit) || index >= shape->count(sequence.data))
        return nullptr;
    return const_cast<void*>(shape->at ? shape->at(sequence.data, index)
                                       : &bits[shape->bit->get(sequence.data, index)]);
}

mirrorc_status mirrorc_resize(mirrorc_ref sequence, std::size_t count) {
    const Ref vector = ref_to(sequence);
    const auto resize = [&] { return vector.resize(count); };
    return attempt([&] {
        const std::size_t before = vector.size();
        if (count == before)
            return resize();
        return count < before ? capi::remove(vector, count, before, resize)
                              : capi::shift(vector, before, resize);
    });
}

mirrorc_status mirrorc_set_at(mirrorc_ref sequence, std::size_t index, void* element, bool move) {
    return attempt([&]() -> Result<> {
        const Result<Ref> place = ref_to(sequence).at(index);
        if (!place)
            return place.error();
        const Kind kind = capi::shape_of(sequence.shape).kind_;
        const bool has_parts = kind >= Kind::Pair;
        return capi::replace(*place, has_parts ? capi::source_of(element, place->shape(), move)
                                               : element_for(sequence, element, move));
    });
}

mirrorc_status mirrorc_insert_at(mirrorc_ref sequence, std::size_t index, void* element,
                                 bool move) {
    const Ref vector = ref_to(sequence);
    const auto insert = [&]() -> Result<> {
        return vector.insert_at(index, element_for(sequence, element, move)).error();
    };
    return attempt([&] { return capi::shift(vector, index, insert); });
}

mirrorc_status mirrorc_erase_at(mirrorc_ref sequence, std::size_t index) {
    const Ref vector = ref_to(sequence);
    return attempt([&] {
        return capi::remove(vector, index, index + 1, [&] { return vector.erase_at(index); });
    });
}

const mirrorc_shape* mirrorc_part(const mirrorc_shape* whole, std::size_t index) {
    const Span<const Shape*> parts = capi::shape_of(whole).parts();
    return capi::erased(index < parts.size() ? parts[index] : nullptr);
}

std::size_t mirrorc_alternative(mirrorc_ref variant) {
    return ref_to(variant).alternative();
}

mirrorc_status mirrorc_choose(mirrorc_ref variant, std::size_t index, void* element, bool move) {
    return attempt([&]() -> Result<> {
        const mirrorc_shape* const part = mirrorc_part(variant.shape, index);
        // The value is copied first, because the element may be the one that it replaces.
        Result<Value> made = part && element
                                 ? Value::copy(capi::source_of(element, capi::shape_of(part), move))
                                 : Value();
        const Result<> prepared = made ? capi::prepare_to_replace(ref_to(variant)) : made.error();
        return prepared ? ref_to(variant).choose(index, made->ref().moved()) : prepared;
    });
}

mirrorc_status mirrorc_keys(mirrorc_ref keyed, void** keys) {
    return attempt([&] {
        return ref_to(keyed).for_each(
            [&](Ref key, Ref element) { *keys++ = (key ? key : element).data(); });
    });
}

mirrorc_status mirrorc_find(mirrorc_ref keyed, const void* key, void** result) {
    const detail::ContainerShape* const shape = capi::keyed_shape(keyed);
    if (!shape)
        return capi::fail(MIRRORC_INVALID, to_string(Error::WrongType));
    MIRRORC_TRY {
        *result = const_cast<void*>(shape->find(keyed.data, key));
    }
    MIRRORC_CATCH
    return capi::outcome();
}

mirrorc_status mirrorc_find_text(mirrorc_ref keyed, mirrorc_text key, void** result) {
    const detail::ContainerShape* const shape = capi::keyed_shape(keyed);
    if (!shape)
        return capi::fail(MIRRORC_INVALID, to_string(Error::WrongType));
    MIRRORC_TRY {
        const std::string text(key.data, key.size);
        if (shape->key_shape->cpp_id == cpp_id<std::string>)
            return mirrorc_find(keyed, &text, result);
        detail::TemporaryConversion conversion;
        const Result<Ref> converted = conversion.borrow(*shape->key_shape, text);
        if (converted)
            return mirrorc_find(keyed, converted->data(), result);
        return capi::fail(MIRRORC_INVALID, to_string(converted.error()));
    }
    MIRRORC_CATCH
}

mirrorc_status mirrorc_insert(mirrorc_ref keyed, const void* key, void* element, bool move) {
    return attempt([&]() -> Result<> {
        const Ref value = element_for(keyed, element, move);
        if (const Result<Ref> present = ref_to(keyed).find(key_for(keyed, key)))
            return value ? capi::replace(*present, value) : Result<>();
        if (const Result<> allowed = capi::require_unwalked(ref_to(keyed)); !allowed)
            return allowed;
        return ref_to(keyed).insert(key_for(keyed, key), value).error();
    });
}

mirrorc_status mirrorc_erase(mirrorc_ref keyed, const void* key) {
    return attempt([&]() -> Result<> {
        const Result<Ref> present = ref_to(keyed).find(key_for(keyed, key));
        if (!present)
            return present.error();
        if (const Result<> allowed = capi::require_unwalked(ref_to(keyed)); !allowed)
            return allowed;
        if (const Result<> allowed = capi::require_unpinned(*present, script::Edit::Removes);
            !allowed)
            return allowed;
        capi::ending(*present);
        return ref_to(keyed).erase(key_for(keyed, key));
    });
}
