// What the runtime's sources share.
#pragma once

#include <mirrorc/detail/buffer.h>
#include <mirrorc/detail/text.h>
#include <mirrorc/runtime.h>
#include <mirrorc/script/number.h>

#include <forward_list>

namespace mirrorc {

struct RefAccess {
    /// A part of `whole`, which is as constant as the whole is and never moved from.
    static Ref inside(Ref whole, const void* data, const Shape& shape) {
        return {data, shape, whole.is_const() ? Passing::ConstReference : Passing::Reference};
    }

    /// The same object seen as another type.
    static Ref viewed(Ref whole, const void* data, const Shape& shape) {
        return {data, shape, whole.access_};
    }

    static Ref packed_bit(Ref container, const detail::BitShape& shape, std::size_t index) {
        Ref element = inside(container, container.data_, shape);
        element.bit_ = static_cast<std::uint32_t>(index);
        return element;
    }

    static std::size_t bit(Ref ref) { return ref.bit_; }
    static Ref part(Ref ref, std::uint64_t cpp_id) { return ref.part(cpp_id); }
};

namespace detail {

inline const ContainerShape* container_of(const Shape& shape) {
    return is_container(shape.kind_) ? static_cast<const ContainerShape*>(&shape) : nullptr;
}

inline const PartsShape* parts_of(const Shape& shape) {
    const bool has_parts = shape.kind_ == Kind::Tuple || shape.kind_ == Kind::Variant;
    return has_parts ? static_cast<const PartsShape*>(&shape) : nullptr;
}

inline const PointerShape* pointer_of(const Shape& shape) {
    return is_pointer(shape.kind_) ? static_cast<const PointerShape*>(&shape) : nullptr;
}

/// Fails unless there is a value, and it may be changed.
inline Result<> writable(Ref ref) {
    return !ref ? Error::Empty : ref.is_const() ? Error::Constant : Error::Ok;
}

using script::Integer;
using script::load_floating;
using script::load_integer;

inline Result<> store_integer(void* data, Kind kind, Integer value) {
    return script::store(data, kind, value) == script::Fit::Exact ? Error::Ok : Error::OutOfRange;
}

bool load_boolean(Ref ref);
std::optional<Integer> parse_integer(std::string_view text);
std::optional<double> parse_number(std::string_view text);

std::string_view trimmed(std::string_view text);
/// Calls `visit` with each trimmed piece until it returns true, and says whether it did.
bool any_piece(std::string_view list, char separator, Callback<bool(std::string_view)> visit);

bool derives_from(const Type& type, std::uint64_t cpp_id);
/// Visits the object and each of its bases, bases first and a virtual one once, until an error.
Result<> for_each_base(Ref object, Callback<Result<>(Ref part, const Type&)> visit);
/// The object that a member of `owner` works on.
Result<Ref> receiver(Ref object, const Type& owner);

/// A value that `construct` builds in the storage that it is given.
template <class Construct>
Result<Value> make_with(const Shape& shape, Construct construct) {
    Result<Value> result{std::in_place_t{}};
    void* storage = ValueAccess::prepare(*result, shape);
    const Result<> made = storage ? construct(storage) : Error::Unsupported;
    if (made)
        ValueAccess::commit(*result, storage, shape);
    else
        result = made.error();
    return result;
}

/// The alternative of a variant that takes `source`: that of its type, or else the only one that it
/// converts to.
std::optional<std::size_t> alternative_for(const Shape& variant, Ref source);
Result<> assign_converted(Ref target, Ref source);
Result<> assign_pointer(Ref pointer, Ref source);
/// For numbers, `bool` and strings, where the kinds alone decide.
bool plain_kinds_convert(Kind to, Kind from);
bool converts(const Shape& shape, Ref source);

/// Whether a view cannot point at the text of such a string where it lies.
inline bool view_needs_copy(const Shape& view, const Shape& string) {
    return has(view, Shape::Wide) || has(string, Shape::Wide) ||
           (has(view, Shape::Terminated) && !has(string, Shape::Terminated));
}

/// A value as some shape, for as long as a call or a look-up takes. Unlike a stored value, it may
/// be a view of other text.
class Loan {
public:
    Result<Ref> borrow(const Shape& shape, Ref source);
    /// The same, but copied if `source` may not be passed in this way.
    Result<Ref> borrow(const Shape& shape, Ref source, Passing passing);
    /// Whether the address lies in something that it made.
    bool holds(const void* address) const;

private:
    Result<> point_view(Ref source);

    Value text_;
    Value converted_;
};

/// What a call made that its result may point into. They live as long as the result does.
struct Temporaries {
    std::forward_list<Loan> arguments;
    /// Of what lay in default arguments.
    std::forward_list<Value> copies;
    Value result;
};

/// The parameters that a call with `count` arguments leaves to their defaults.
inline Span<Parameter> left_out(const Signature& signature, std::size_t count) {
    return {signature.parameters.begin() + count, signature.parameters.size() - count};
}

inline bool takes(const Signature& signature, std::size_t count) {
    return count >= signature.required && count <= signature.parameters.size();
}

/// Whether the result could point into an argument.
bool may_borrow(const Signature& signature);
/// Whether passing a default argument may make a temporary.
bool defaults_to_temporary(const Parameter& parameter);
/// Copies whatever the result refers to that could lie in an argument that was left out.
Result<> rescue_from_defaults(Temporaries& kept, const Signature& signature, Ref object,
                              Span<Ref> arguments);

Result<Value> call_signature(const Signature& signature, Ref object, Span<Ref> arguments);
/// Among those that have this name.
Result<const Function*> best_overload(Span<Function> functions, std::string_view name, Ref object,
                                      Span<Ref> arguments);

std::optional<std::string_view> attached_metadata(const Named& named, std::string_view key);
bool has_default_instance(const Type& type);

} // namespace detail
} // namespace mirrorc
