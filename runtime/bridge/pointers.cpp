// Checks an object's raw pointers before a reload. A save follows each pointer, and the engine may
// have freed the target. So this check looks only at the addresses.
#include "internal.h"

#include <mirrorc/script/walk.h>

#include <algorithm>

namespace mirrorc::bridge::detail {

namespace {

class PointerChecker {
public:
    void gather(Ref object) {
        script::walk_with_properties(object, [&](Ref part, const Property* property) {
            const bool is_saved = !property || !property->is(Property::NoSerialize);
            return is_saved && visit(part, property) ? script::Step::Enter : script::Step::Skip;
        });
    }

    /// Returns the reason why the object cannot be saved, or an empty string.
    std::string check(const Type& type) const {
        for (const auto& [pointer, name] : borrowed_) {
            const auto& shape = static_cast<const mirrorc::detail::PointerShape&>(pointer.shape());
            const void* const address = shape.get ? shape.get(pointer.data()) : nullptr;
            if (!address || is_valid_target(address, *shape.target_shape))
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
    /// Records a pointer, and returns whether a save would look inside the value.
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

    bool is_valid_target(const void* address, const Shape& shape) const {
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
    PointerChecker pointers;
    pointers.gather(object);
    return pointers.check(*object.type());
}

} // namespace mirrorc::bridge::detail
