// Choosing the alternative of a variant.
#include "internal.h"

namespace mirrorc {

using namespace detail;

std::size_t Ref::alternative() const {
    return shape_->kind_ == Kind::Variant ? parts_of(*shape_)->index(data_) : SIZE_MAX;
}

Result<> Ref::choose(std::size_t index, Ref value) const {
    if (shape_->kind_ != Kind::Variant)
        return Error::WrongType;
    if (const Result<> allowed = writable(*this); !allowed)
        return allowed;
    if (index >= shape_->parts().size())
        return Error::OutOfRange;
    const Shape* const part = shape_->parts()[index];
    if (value && !part)
        return Error::WrongType;

    // The alternative is made first, because `value` may be inside this variant.
    Result<Value> made = value ? Value::make(*part, value) : Value();
    if (!made)
        return made.error();
    const bool is_chosen = parts_of(*shape_)->emplace(data_, index, made->ref().data());
    return is_chosen ? Error::Ok : Error::Unsupported;
}

std::optional<std::size_t> detail::alternative_for(const Shape& variant, Ref source) {
    const Span<const Shape*> parts = variant.parts();
    std::optional<std::size_t> found;
    std::size_t count = 0;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        if (parts[index] && parts[index]->cpp_id == source.shape().cpp_id)
            return index;
        if (parts[index] && converts(*parts[index], source)) {
            found = index;
            ++count;
        }
    }
    return count == 1 ? found : std::nullopt;
}

} // namespace mirrorc
