// Calls from the host, through the reflection tables.
#include "internal.h"

namespace mirrorc::bridge {

void rows::refuse(const mcb_reply* reply, std::size_t parameter, const void* integer) {
    detail::fail(reply, "argument " + std::to_string(parameter + 1) + ": " +
                            std::to_string(*static_cast<const std::int64_t*>(integer)) +
                            " is out of range");
}

namespace detail {

namespace {

/// Decodes an argument. It is stored in `storage`, unless it is one of the host's objects.
Ref argument_for(const Shape& shape, const mcb_value& given, Value& storage, Codec& codec) {
    if (shape.kind() == Kind::Struct && is_hosted(shape))
        return codec.object(given, shape);
    Result<Value> made = Value::make(
        shape.kind() == Kind::String && shape.can(Shape::View) ? shape_of<std::string>() : shape);
    if (!made)
        return codec.fail(name_of(shape) + " has no default constructor"), Ref();
    storage = std::move(*made);
    return codec.decode(given, storage) ? storage.ref().moved() : Ref();
}

void answer(const mcb_reply* reply, Ref result, Packing packing, Codec& codec) {
    if (mcb_value value; codec.encode(result, value, packing))
        reply->value(reply->context, &value);
    else
        fail(reply, "the result: " + codec.error);
}

} // namespace

void call_method(const void* data, void* self, const mcb_value* arguments, std::uint32_t count,
                 const mcb_reply* reply) {
    const Member& member = *static_cast<const Member*>(data);
    const Function& function = *member.function;
    const std::size_t most = function.parameters.size();
    if (count < function.required || count > most) {
        const std::string least = std::to_string(function.required) + " to ";
        return fail(reply, "expected " + (function.required < most ? least : "") +
                               std::to_string(most) + " arguments, not " + std::to_string(count));
    }
    rows::guard(reply, [&] {
        Codec codec;
        Few<Value> storage(count);
        Few<Ref> refs(count);
        for (std::uint32_t at = 0; at < count; ++at) {
            const Shape& shape = *function.parameters[at].shape;
            refs[at] = argument_for(shape, arguments[at], storage[at], codec);
            if (!refs[at])
                return fail(reply, "argument " + std::to_string(at + 1) + ": " + codec.error);
        }
        Result<Value> result = function.apply(Ref(self, *member.type), {refs.data(), count});
        if (!result)
            fail(reply, std::string(to_string(result.error())));
        else if (*result)
            answer(reply, *result, {}, codec);
    });
}

void get_property(const void* data, void* self, const mcb_value*, std::uint32_t,
                  const mcb_reply* reply) {
    const Member& member = *static_cast<const Member*>(data);
    rows::guard(reply, [&] {
        Codec codec;
        const auto show = [&](Ref value) { answer(reply, value, member.packing, codec); };
        if (const Result<> done = member.property->read(Ref(self, *member.type), show); !done)
            fail(reply, std::string(to_string(done.error())));
    });
}

void set_property(const void* data, void* self, const mcb_value* arguments, std::uint32_t count,
                  const mcb_reply* reply) {
    const Member& member = *static_cast<const Member*>(data);
    if (count != 1)
        return fail(reply, "a property takes one value");
    rows::guard(reply, [&] {
        const Property& property = *member.property;
        const Ref object(self, *member.type);
        // The value is built separately, so that a failure changes nothing. A struct keeps the
        // members that the dictionary omits.
        Result<Value> value = Error::Unsupported;
        if (property.shape->kind() == Kind::Struct)
            value = property.get(object);
        if (!value)
            value = Value::make(*property.shape);
        if (Codec codec; value && !codec.decode(arguments[0], *value, member.packing))
            return fail(reply, codec.error);
        Result<> done = value ? property.set(object, std::move(*value)) : value.error();
        if (done && member.notifies)
            done = notify_changed(library().live.find(id_at(self)), property.name);
        if (!done)
            fail(reply, std::string(to_string(done.error())));
    });
}

} // namespace detail
} // namespace mirrorc::bridge
