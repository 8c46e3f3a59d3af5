// The operations of `Ref`, for C.
#include "../reflect/internal.h"
#include "internal.h"

namespace mirrorc::capi {

namespace {

const Shape& shape_of(const mirrorc_shape* shape) {
    return *reinterpret_cast<const Shape*>(shape);
}

Ref ref_to(mirrorc_ref value) {
    return {value.data, shape_of(value.shape)};
}

Ref source_of(void* data, const Shape& shape, bool move) {
    return move ? Ref(data, shape).moved() : Ref(data, shape).as_const();
}

Ref element_for(mirrorc_ref container, void* element, bool move) {
    return source_of(element, *shape_of(container.shape).element(), move);
}

Ref key_for(mirrorc_ref keyed, const void* key) {
    return {key, *shape_of(keyed.shape).key()};
}

} // namespace
} // namespace mirrorc::capi

using namespace mirrorc;
using capi::attempt;
using capi::element_for;
using capi::key_for;
using capi::ref_to;

void mirrorc_describe(const mirrorc_shape* erased, mirrorc_info* info) {
    const Shape& shape = capi::shape_of(erased);
    const bool pointer = is_pointer(shape.kind_);
    *info = {shape.cpp_id,
             shape.size(),
             capi::erased(shape.element()),
             capi::erased(shape.key()),
             shape.can(Shape::Contiguous),
             shape.kind_ == Kind::Array,
             pointer && shape.can(Shape::Plain),
             pointer && shape.ownership() == Ownership::Unique,
             pointer && shape.ownership() == Ownership::Shared,
             shape.can(Shape::ConstTarget),
             shape.type() && shape.type()->is(Type::Polymorphic)};
}

mirrorc_status mirrorc_create(const mirrorc_shape* erased, const void* source, void** result) {
    *result = nullptr;
    const Shape& shape = capi::shape_of(erased);
    return attempt([&] { return capi::make(shape, capi::box_heap(), source, result); });
}

mirrorc_status mirrorc_destroy(mirrorc_ref value) {
    const Shape& shape = capi::shape_of(value.shape);
    if (!value.data)
        return nullptr;
    mirrorc_invalidate(value.data, shape.size());
    return capi::destroy(shape, capi::box_heap(), value.data);
}

mirrorc_status mirrorc_assign(mirrorc_ref value, mirrorc_ref source, bool move) {
    const Ref from = capi::source_of(source.data, capi::shape_of(source.shape), move);
    return attempt([&] { return ref_to(value).set(from); });
}

mirrorc_status mirrorc_clear(mirrorc_ref value) {
    return attempt([&] { return ref_to(value).clear(); });
}

mirrorc_status mirrorc_get_text(mirrorc_ref string, mirrorc_text* result) {
    return attempt([&] {
        const Result<std::string_view> text = ref_to(string).get<std::string_view>();
        if (text)
            *result = {text->data(), text->size()};
        return text;
    });
}

mirrorc_status mirrorc_set_text(mirrorc_ref string, mirrorc_text text) {
    const std::string_view view(text.data, text.size);
    return attempt([&]() -> Result<> {
        const Shape& shape = capi::shape_of(string.shape);
        if (shape.kind_ != Kind::String || !shape.can(Shape::View))
            return ref_to(string).set(view);
        static_cast<const detail::StringShape&>(shape).assign(string.data, view);
        return {};
    });
}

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
    return attempt([&] { return ref_to(sequence).resize(count); });
}

mirrorc_status mirrorc_set_at(mirrorc_ref sequence, std::size_t index, void* element, bool move) {
    return attempt([&]() -> Result<> {
        const Result<Ref> place = ref_to(sequence).at(index);
        if (!place)
            return place.error();
        const bool pair = capi::shape_of(sequence.shape).kind_ == Kind::Pair;
        return place->set(pair ? capi::source_of(element, place->shape(), move)
                               : element_for(sequence, element, move));
    });
}

mirrorc_status mirrorc_insert_at(mirrorc_ref sequence, std::size_t index, void* element,
                                 bool move) {
    return attempt(
        [&] { return ref_to(sequence).insert_at(index, element_for(sequence, element, move)); });
}

mirrorc_status mirrorc_erase_at(mirrorc_ref sequence, std::size_t index) {
    return attempt([&] { return ref_to(sequence).erase_at(index); });
}

mirrorc_status mirrorc_keys(mirrorc_ref keyed, void** keys) {
    return attempt([&] {
        return ref_to(keyed).for_each(
            [&](Ref key, Ref element) { *keys++ = (key ? key : element).data(); });
    });
}

mirrorc_status mirrorc_find(mirrorc_ref keyed, const void* key, void** result) {
    return attempt([&]() -> Result<> {
        const Result<Ref> found = ref_to(keyed).find(key_for(keyed, key));
        *result = found ? found->data() : nullptr;
        return found.error() == Error::NotFound ? Error::Ok : found.error();
    });
}

mirrorc_status mirrorc_insert(mirrorc_ref keyed, const void* key, void* element, bool move) {
    return attempt([&] {
        return ref_to(keyed).insert(key_for(keyed, key), element_for(keyed, element, move));
    });
}

mirrorc_status mirrorc_erase(mirrorc_ref keyed, const void* key) {
    return attempt([&] { return ref_to(keyed).erase(key_for(keyed, key)); });
}

std::uint64_t mirrorc_real(mirrorc_ref* object) {
    const Ref whole = ref_to(*object).real();
    *object = {whole.data(), capi::erased(&whole.shape())};
    return whole.type() ? whole.type()->id : 0;
}

mirrorc_status mirrorc_target(mirrorc_ref holder, const mirrorc_shape* type, void** result) {
    return attempt([&]() -> Result<> {
        const Shape& shape = capi::shape_of(holder.shape);
        Ref held = ref_to(holder);
        if (const detail::PointerShape* pointer = detail::pointer_of(shape)) {
            if (!pointer->get)
                return Error::Unsupported;
            held = Ref(pointer->get(holder.data), *pointer->target_shape);
        } else if (shape.kind_ == Kind::Optional) {
            held = held.at(0).value_or({});
        }
        *result = (type && held ? RefAccess::part(held, capi::shape_of(type).cpp_id) : held).data();
        return {};
    });
}

mirrorc_status mirrorc_fill(mirrorc_ref holder, void* element, bool move) {
    return attempt([&]() -> Result<> {
        const Ref own = ref_to(holder);
        // Made first, because the element may be the one that it replaces.
        Result<Value> made = Value::copy(element_for(holder, element, move));
        const Result<> emptied = !made                    ? made.error()
                                 : is_pointer(own.kind()) ? Result<>()
                                                          : own.clear();
        if (!emptied)
            return emptied;
        if (!is_pointer(own.kind()))
            return own.append(made->ref().moved()).error();
        const Result<Ref> target = own.emplace();
        return target ? target->set(made->ref().moved()) : target.error();
    });
}

mirrorc_status mirrorc_point_to(mirrorc_ref pointer, mirrorc_ref object) {
    return attempt([&] { return ref_to(pointer).point_to(ref_to(object)); });
}

mirrorc_status mirrorc_adopt(mirrorc_ref pointer, mirrorc_ref object, bool scripted) {
    return attempt([&]() -> Result<> {
        const detail::PointerShape* shape = detail::pointer_of(capi::shape_of(pointer.shape));
        const Ref part =
            shape ? RefAccess::part(ref_to(object), shape->target_shape->cpp_id) : Ref();
        if (!part)
            return Error::WrongType;
        const bool exact = !scripted && part.shape().cpp_id == capi::shape_of(object.shape).cpp_id;
        if (!shape->adopt || !(exact || part.shape().can(Shape::VirtualDestructor)))
            return Error::Unsupported;
        shape->adopt(pointer.data, part.data());
        return {};
    });
}

const mirrorc_shape* mirrorc_parameter(const mirrorc_shape* function, std::size_t index) {
    const Signature& signature = *capi::shape_of(function).signature();
    return capi::erased(index < signature.parameters.size() ? signature.parameters[index].shape
                                                            : signature.result);
}

bool mirrorc_is_callable(mirrorc_ref function) {
    return ref_to(function).is_callable();
}

mirrorc_status mirrorc_bind(mirrorc_ref function, const mirrorc_script* script) {
    return attempt([&]() -> Result<> {
        const Shape& shape = capi::shape_of(function.shape);
        if (shape.kind_ != Kind::Function)
            return Error::WrongType;
        const auto bind = static_cast<const capi::BindableShape&>(shape).bind;
        if (!bind)
            return Error::Unsupported;
        bind(function.data, *script);
        return {};
    });
}

mirrorc_status mirrorc_call(mirrorc_ref function, void* const* arguments, void** result) {
    return attempt([&]() -> Result<> {
        if (!mirrorc_is_callable(function))
            return Error::Empty;
        const Signature& signature = *capi::shape_of(function.shape).signature();
        std::optional<capi::Allocation> storage;
        if (signature.result)
            storage.emplace(capi::box_heap(), signature.result->size(),
                            signature.result->alignment());
        signature.thunk_(function.data, arguments, signature.parameters.size(),
                         storage ? storage->storage() : nullptr);
        if (storage)
            storage->give(result);
        return {};
    });
}

const mirrorc_script* mirrorc_bound(mirrorc_ref function) {
    const auto& shape = static_cast<const capi::BindableShape&>(capi::shape_of(function.shape));
    const capi::Link* link = shape.bound ? shape.bound(function.data) : nullptr;
    return link && link->is_loaded() ? &link->script() : nullptr;
}
