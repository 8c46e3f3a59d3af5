// Declarations that the runtime's sources share.
#pragma once

#include <mirrorc/detail/buffer.h>
#include <mirrorc/detail/text.h>
#include <mirrorc/runtime.h>
#include <mirrorc/script/number.h>

#include <cstdio>
#include <cstdlib>
#include <forward_list>

namespace mirrorc {

struct RefAccess {
    /// Refers to a part of `whole`. The part is constant if the whole is, and is never moved from.
    static Ref inside(Ref whole, const void* data, const Shape& shape) {
        return {data, shape, whole.is_const() ? Passing::ConstReference : Passing::Reference};
    }

    /// Refers to the same object as another type, with the same access.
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

/// Reports an error from code that a thunk calls, which cannot return a `Result`.
template <class Exception>
[[noreturn]] void throw_or_abort(const char* message) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    throw Exception(message);
#else
    std::fprintf(stderr, "mirrorc: %s\n", message);
    std::abort();
#endif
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
/// Calls `visit` with each trimmed piece until it returns true, and returns whether it did.
bool any_piece(std::string_view list, char separator, Callback<bool(std::string_view)> visit);

bool derives_from(const Type& type, std::uint64_t cpp_id);
/// Visits each base of the object and then the object, and stops at an error. It visits a virtual
/// base once.
Result<> for_each_base(Ref object, Callback<Result<>(Ref part, const Type&)> visit);
/// Casts an object, or a pointer's target, to the class `owner`, for use with a member of that
/// class.
Result<Ref> receiver(Ref object, const Type& owner);

/// Makes a value of this shape. `construct` builds it in the storage that it is passed.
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

/// Returns the alternative of a variant that accepts `source`: the one of its type, or else the
/// only one that it converts to.
std::optional<std::size_t> alternative_for(const Shape& variant, Ref source);
Result<> assign_converted(Ref target, Ref source);
Result<> assign_pointer(Ref pointer, Ref source);
/// Returns true if one kind converts to the other. It handles numbers, `bool` and strings, where
/// the kinds alone decide.
bool plain_kinds_convert(Kind to, Kind from);
bool converts(const Shape& shape, Ref source);

/// Returns true if a view cannot point at the text of such a string in place.
inline bool view_needs_copy(const Shape& view, const Shape& string) {
    return has(view, Shape::Wide) || has(string, Shape::Wide) ||
           (has(view, Shape::Terminated) && !has(string, Shape::Terminated));
}

/// Converts a value to another shape for the length of a call or a look-up, and owns the
/// temporaries that this takes. Unlike a stored value, the result may be a view of other text.
class TemporaryConversion {
public:
    Result<Ref> borrow(const Shape& shape, Ref source);
    /// Converts in the same way, and copies `source` if it may not be passed as `passing` says.
    Result<Ref> borrow(const Shape& shape, Ref source, Passing passing);
    /// Returns true if the address is inside one of its temporaries.
    bool holds(const void* address) const;

private:
    Result<> point_view(Ref source);

    Value text_;
    Value converted_;
};

/// The temporaries of a call that its result may point into. They live as long as the result does.
struct Temporaries {
    std::forward_list<TemporaryConversion> arguments;
    /// Copies of the parts of default arguments that the result pointed into.
    std::forward_list<Value> copies;
    Value result;
};

/// Returns the parameters that get their default values in a call with `count` arguments.
inline Span<Parameter> left_out(const Signature& signature, std::size_t count) {
    return {signature.parameters.begin() + count, signature.parameters.size() - count};
}

inline bool takes(const Signature& signature, std::size_t count) {
    return count >= signature.required && count <= signature.parameters.size();
}

/// Returns true if the result could point into an argument.
bool may_borrow(const Signature& signature);
/// Returns true if passing the parameter's default argument may create a temporary.
bool defaults_to_temporary(const Parameter& parameter);
/// Copies whatever the result points to, if that could be inside a temporary default argument.
Result<> copy_out_of_defaults(Temporaries& kept, const Signature& signature, Ref object,
                              Span<Ref> arguments);

Result<Value> call_signature(const Signature& signature, Ref object, Span<Ref> arguments);
/// Chooses among the functions that have this name.
Result<const Function*> best_overload(Span<Function> functions, std::string_view name, Ref object,
                                      Span<Ref> arguments);

std::optional<std::string_view> attached_metadata(const Named& named, std::string_view key);
bool has_default_instance(const Type& type);

} // namespace detail
} // namespace mirrorc
