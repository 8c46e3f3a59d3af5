// The costs of passing numbers and objects.
#include <mirrorc/script/overload.h>
#include <mirrorc/type.h>

namespace mirrorc::script {

namespace {

Cost cost_of_fit(const Shape& wanted, Fit fit, bool is_whole) {
    const Kind kind = wanted.plain_kind_;
    if (!fits(fit) || wanted.kind_ == Kind::Boolean)
        return cost::impossible;
    if (is_floating(kind)) {
        return (fit == Fit::Rounded ? cost::rounded : cost::exact) +
               (is_whole ? cost::other_family : cost::exact) +
               (kind == Kind::F32 ? cost::promotion : cost::exact);
    }
    // A script cannot tell an enumerator from its number, so neither is preferred.
    if (kind == Kind::I32 || wanted.kind_ == Kind::Enum)
        return cost::exact;
    return kind == Kind::I64 ? cost::promotion : cost::conversion;
}

} // namespace

Cost cost_of_number(const Shape& wanted, double value) {
    std::int64_t whole = 0;
    return cost_of_fit(wanted, store(nullptr, wanted, value), fits(convert(value, whole)));
}

Cost cost_of_number(const Shape& wanted, Integer value) {
    return cost_of_fit(wanted, store(nullptr, wanted, value), true);
}

Cost cost_of_object(const Shape& given, const Shape& wanted) {
    if (given.cpp_id == wanted.cpp_id)
        return cost::exact;
    Cost least = cost::downcast;
    if (const Type* type = given.type()) {
        for (const Base& base : type->bases) {
            const Type* const described = base.type();
            const Cost through =
                described ? cost_of_object(*described, wanted) + cost::conversion : least;
            least = through < least ? through : least;
        }
    }
    return least;
}

} // namespace mirrorc::script
