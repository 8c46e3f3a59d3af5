// The members that a host writes as lambdas. Each is an ordinary overload.
#include "binder.h"

#include <cstddef>

namespace mirrorc::luau::binder {

namespace {

/// As for a `FUNCTION`, a number or a string by reference is an argument and an extra result.
char role_for(const Parameter& parameter) {
    return parameter.passing == Passing::Reference && parameter.shape->kind_ <= Kind::Enum ? 'b'
                                                                                           : 'i';
}

} // namespace

void add_lambda(lua_State* L, const Type& type, const char* name, LambdaKind kind,
                const Signature& signature, bool is_const, Ref function) {
    const Call call(L, state_of(L), name);
    const bool is_accessor = kind == LambdaKind::Getter || kind == LambdaKind::Setter;
    if (is_accessor && signature.parameters.size() != std::size_t(kind == LambdaKind::Setter))
        fail(call, "a getter takes only the object, and a setter the object and the value");
    Buffer<Extension>& extensions = unfrozen_extensions(call, type);

    Lambda& lambda = call.vm.lambdas.emplace_back();
    construct_in(call, lambda.function, function.shape(), function);
    lambda.target.function = lambda.function.ref().data();
    for (const Parameter& parameter : signature.parameters) {
        lambda.roles += role_for(parameter);
        lambda.keeps +=
            parameter.shape->kind_ != Kind::String && may_point(parameter.shape) ? 'a' : 'n';
    }

    Overload overload{&signature, lambda.roles.c_str(), &type, is_const,
                      kind != LambdaKind::Static};
    overload.keeps = lambda.keeps.find('a') != std::string::npos ? lambda.keeps.c_str() : nullptr;
    overload.lambda = &lambda.target;

    // A setter joins its getter, and a function joins those of the same name. Any other repeated
    // name is a clash.
    const bool is_static = kind == LambdaKind::Static;
    for (Extension& earlier : extensions) {
        if (earlier.name == name && !earlier.overloads.empty() && kind != LambdaKind::Getter &&
            earlier.is_static == is_static && earlier.is_property == is_accessor)
            return earlier.overloads.push_back(overload);
    }
    if (kind == LambdaKind::Setter)
        fail(call, "the getter and the setter must take the same class");
    extensions.push_back({name, nullptr, nullptr, is_accessor, is_static, {overload}});
}

void add_lambdas(Member& member, const Extension& extension, BaseOffset offset) {
    for (Overload overload : extension.overloads) {
        overload.offset = offset;
        (extension.is_property ? member.accessors : member.overloads).push_back(overload);
    }
}

int call_lambda_accessor(const Call& call, Member& member, const Overload& accessor) {
    lua_remove(call.L, 2);
    Bound bound;
    if (!choose(call, {&accessor, 1}, receiver_of(call, *member.cls), lua_gettop(call.L), bound))
        call.raise();
    return invoke(call, bound);
}

} // namespace mirrorc::luau::binder
