// A save follows each pointer, and the engine may have freed what a raw one leads to. So before a
// reload those are judged by their addresses alone.
#include "internal.h"

#include <mirrorc/script/walk.h>

#include <algorithm>

namespace mirrorc::bridge::detail {

namespace {

class Pointers {
public:
    void gather(Ref object) {
        script::walk_with_properties(object, [&](Ref part, const Property* property) {
            const bool is_saved = !property || !property->is(Property::NoSerialize);
            return is_saved && visit(part, property) ? script::Step::Enter : script::Step::Skip;
        });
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
    /// Gives whether a save would look into the value.
    bool visit(Ref value, const Property* property) {
        const Kind kind = value.kind();
        if (kind == Kind::Struct)
            return !value.type()->functions.find("ToSaved");
        if (!is_pointer(kind))
            return !script::is_flat(value.shape());

        const Ownership ownership = value.shape().ownership();
        if (ownership == Ownership::Borrowed)
            borrowed_.emplace_back(value, property ? property->name : std::string_view());
        if (ownership == Ownership::Borrowed || ownership == Ownership::Weak)
            return false;
        const Ref target = value.target().value_or({});
        return target && owned_.emplace(target.data(), target).second;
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
    pointers.gather(object);
    return pointers.check(*object.type());
}

} // namespace mirrorc::bridge::detail
