// A save follows each pointer, and the engine may have freed what a raw one leads to. So before a
// reload those are judged by their addresses alone.
#include "internal.h"

#include <algorithm>

namespace mirrorc::bridge::detail {

namespace {

class Pointers {
public:
    void gather(Ref value, std::string_view name) {
        const Kind kind = value.kind();
        if (kind == Kind::Struct) {
            // A save does not look into it either.
            if (value.type()->functions.find("ToSaved"))
                return;
            static_cast<void>(value.for_each_property([&](Ref owner, const Property& property) {
                char* const address = static_cast<char*>(owner.data()) + property.offset;
                if (!property.is(Property::NoSerialize) && may_point(*property.shape))
                    gather(Ref(address, *property.shape), property.name);
            }));
        } else if (is_container(kind)) {
            static_cast<void>(value.for_each([&](Ref key, Ref element) {
                gather(key, name);
                gather(element, name);
            }));
        } else if (is_pointer(kind) && value.shape().ownership() == Ownership::Borrowed) {
            borrowed_.emplace_back(value, name);
        } else if (is_pointer(kind) && value.shape().ownership() != Ownership::Weak) {
            const Ref target = value.target().value_or({});
            if (target && owned_.emplace(target.data(), target).second)
                gather(target, name);
        }
    }

    /// Gives why the object cannot be saved, if so.
    std::string check(const Type& type) const {
        for (const auto& [pointer, name] : borrowed_) {
            const auto& shape = static_cast<const mirrorc::detail::PointerShape&>(pointer.shape());
            const void* const address = shape.get ? shape.get(pointer.data()) : nullptr;
            if (!address || is_there(address, *shape.target_shape))
                continue;
            if (!is_hosted(*shape.target_shape) || !pointer.clear()) {
                return std::string(name) + ": it points to what the object does not own and the " +
                       "engine does not have; mark it NoSerialize";
            }
            warn_once(std::string(type.name) + ": " + std::string(name) +
                      " pointed to an object that the engine does not have, and is null now");
        }
        return {};
    }

private:
    static bool may_point(const Shape& shape) {
        const Kind kind = shape.kind();
        return kind == Kind::Struct || is_pointer(kind) ||
               (is_container(kind) && ((shape.element() && may_point(*shape.element())) ||
                                       (shape.key() && may_point(*shape.key()))));
    }

    bool is_there(const void* address, const Shape& shape) const {
        const auto is_part_of = [&](Ref whole) {
            return whole && shape.type() && whole.cast(*shape.type()).data() == address;
        };
        const auto after = owned_.upper_bound(address);
        return is_part_of(library().live.find(id_at(address))) ||
               (after != owned_.begin() && is_part_of(std::prev(after)->second));
    }

    std::vector<std::pair<Ref, std::string_view>> borrowed_;
    std::map<const void*, Ref> owned_;
};

} // namespace

std::string check_pointers(Ref object) {
    Pointers pointers;
    pointers.gather(object, {});
    return pointers.check(*object.type());
}

} // namespace mirrorc::bridge::detail
