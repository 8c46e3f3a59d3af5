// Plans the calls of a function. A plan says how to take each parameter straight from the stack.
#include "binder.h"

#include <cstddef>
#include <cstring>
#include <string>

namespace mirrorc::luau::binder {

namespace {

bool fits_argument_storage(const Shape& shape) {
    return shape.size_ <= sizeof(ArgumentStorage) && shape.alignment_ <= alignof(ArgumentStorage);
}

Marshalling plan_parameter(const Call& call, const Parameter& parameter, char role) {
    Marshalling marshalling = marshalling_of(call, *parameter.shape);
    const bool is_copy = parameter.passing <= Passing::ConstReference;
    if (marshalling.path == FastPath::Number && (role == 'o' || role == 'b')) {
        marshalling.is_reference = true;
        return marshalling;
    }
    const Shape& shape = *parameter.shape;
    const bool is_view = shape.kind_ == Kind::String && shape.can(Shape::View) &&
                         shape.can(Shape::TriviallyCopyable) &&
                         shape.size_ <= sizeof(ArgumentStorage);
    if (marshalling.path == FastPath::Object)
        marshalling.is_const = is_copy;
    marshalling.is_nullable = role == 'n';
    const bool suits =
        marshalling.path == FastPath::Object ? parameter.passing != Passing::Move
        : marshalling.path == FastPath::Variant
            ? is_copy && (!shape.parts()[0] || shape.parts()[0]->kind_ < Kind::Struct)
        : marshalling.path == FastPath::Text ? is_copy && is_view
                                             : is_copy && marshalling.path != FastPath::Container;
    return suits && (role == 'i' || role == 'n') ? marshalling : Marshalling();
}

Marshalling plan_result(const Call& call, const Signature& signature) {
    if (!signature.result)
        return {FastPath::Void};
    Marshalling marshalling = marshalling_of(call, *signature.result);
    const Passing passing = signature.result_passing;
    marshalling.is_reference = passing != Passing::Value;
    const bool is_text = marshalling.path == FastPath::String || marshalling.path == FastPath::Text;
    if (marshalling.path == FastPath::Pointer && marshalling.is_reference) {
        marshalling.path = FastPath::General;
    } else if (marshalling.path == FastPath::Object && marshalling.is_reference) {
        marshalling.path = FastPath::Pointer;
        marshalling.is_const = passing == Passing::ConstReference;
    }
    const bool suits = marshalling.path == FastPath::Object
                           ? marshalling.cls->shape->can(Shape::Destructible)
                       : marshalling.path == FastPath::Variant ? !marshalling.is_reference
                       : is_text ? marshalling.is_reference || marshalling.path == FastPath::String
                                 : marshalling.path != FastPath::Container;
    return suits && passing != Passing::Move ? marshalling : Marshalling();
}

Plan* make_plan(const Call& call, const Overload& overload) {
    const Signature& signature = *overload.signature;
    if (overload.uses_stack || signature.parameters.size() > most_planned ||
        (overload.is_method && !overload.offset))
        return nullptr;
    const Marshalling result = plan_result(call, signature);
    // A method of a `vector` is called on a copy, so a pointer that it returns may point into that.
    const Class* const receiver =
        overload.is_method ? find_record(call.vm, *overload.receiver) : nullptr;
    const bool has_vector = receiver && receiver->is_vector();
    if (has_vector &&
        (result.path == FastPath::Pointer || !fits_argument_storage(*receiver->shape)))
        return nullptr;
    Marshalling parameters[most_planned];
    bool suits = result.path != FastPath::General;
    for (std::size_t at = 0; at < signature.parameters.size(); ++at) {
        parameters[at] = plan_parameter(call, signature.parameters[at], role_of(overload, at));
        suits = suits && parameters[at].path != FastPath::General;
    }
    if (!suits)
        return nullptr;

    if (result.path == FastPath::Object && result.cls->tag < 0)
        choose_tag(call.L, *result.cls);
    Plan& plan = call.vm.plans.emplace_back();
    if (result.path == FastPath::Object && follows_its_box(*result.cls)) {
        plan.result_tag = result.cls->tag;
        plan.result_size = sizeof(Box) + result.cls->shape->size_;
        plan.result_box = Box(*result.cls, Addressing::Owned, Box::Near);
    }
    plan.vector_receiver = has_vector ? receiver : nullptr;
    plan.overload = overload;
    plan.result = result;
    plan.thunk = signature.thunk_;
    bool has_strings = false;
    plan.may_keep =
        overload.keeps || (result.path == FastPath::Object && result.cls->may_hold_pointers());
    for (std::size_t at = 0; at < signature.parameters.size(); ++at) {
        const Marshalling& marshalling = plan.parameters[at] = parameters[at];
        plan.has_out_parameters = plan.has_out_parameters || marshalling.is_reference;
        has_strings = has_strings || marshalling.path == FastPath::String;
        plan.may_keep = plan.may_keep || (marshalling.path == FastPath::Object &&
                                          marshalling.cls->may_hold_pointers());
        plan.parameters[at].is_kept = overload.keeps && overload.keeps[at] != 'n';
        if (marshalling.path == FastPath::Variant) {
            plan.variants.extend(signature.parameters.size());
            construct_in(call, plan.variants[at], *marshalling.shape, {});
        }
    }
    plan.strings.extend(has_strings ? signature.parameters.size() : 0);
    return &plan;
}

bool takes_height(const Plan& plan, int height) {
    const Signature& signature = *plan.overload.signature;
    const std::size_t count = std::size_t(height) - plan.overload.is_method;
    if (count == signature.parameters.size())
        return true;
    // If starting values are omitted, the arguments no longer line up with the parameters.
    if (plan.has_out_parameters &&
        (count < signature.required || std::strchr(plan.overload.roles, 'o')))
        return false;
    // A result by reference may refer to a default argument, which only the general path copies in
    // time.
    return !plan.result.is_reference && plan.result.path != FastPath::Pointer;
}

/// Makes a call whose number of arguments no plan accepts.
int run_unplanned(lua_State* L, Member& member, const Box*, Plan*, int) {
    return call_general(L, member);
}

/// Makes a call whose number of arguments several overloads accept.
int run_best(lua_State* L, Member& member, const Box* self, Plan*, int height) {
    const Call call(L, *member.vm, member.name.c_str());
    const bool is_constant = self && self->is(Box::Constant);
    const Overload* const best = best_of(call, member.all(), is_constant, height);
    call.finish(0);
    if (!best || !best->plan || !takes_height(*best->plan, height))
        return call_general(L, member);
    return runner_of(*best->plan, height)(L, member, self, best->plan, height);
}

} // namespace

int call_unplanned(lua_State* L, Member& member, const Box* self, int height) {
    const Call call(L, *member.vm, member.name.c_str());
    clean_up(call);
    if (height >= int(planned_heights))
        return call_general(L, member);
    if (member.entries.empty()) {
        Entry entries[planned_heights] = {};
        for (Overload& overload : member.overloads) {
            Plan* const plan = overload.plan =
                overload.plan ? overload.plan : make_plan(call, overload);
            const Arity arity = arity_of(overload);
            for (int at = arity.least; at <= arity.most && at < int(planned_heights); ++at) {
                entries[at] = entries[at].run                   ? Entry{run_best, nullptr}
                              : plan && takes_height(*plan, at) ? Entry{runner_of(*plan, at), plan}
                                                                : Entry{run_unplanned, nullptr};
            }
        }
        const Entry otherwise{member.built_in ? member.built_in : run_unplanned, nullptr};
        for (const Entry& entry : entries)
            member.entries.push_back(entry.run ? entry : otherwise);
    }
    const Entry& entry = member.entries[std::size_t(height)];
    return entry.run(L, member, self, entry.plan, height);
}

Marshalling marshalling_of(const Call& call, const Shape& shape) {
    Marshalling marshalling{FastPath::General, shape.kind_};
    marshalling.shape = &shape;
    const bool points = is_raw_pointer(shape);
    const Shape& record = points ? *shape.element() : shape;
    if (shape.kind_ <= Kind::F64 || shape.kind_ == Kind::Enum) {
        marshalling.path = FastPath::Number;
    } else if (shape.kind_ == Kind::String && !shape.can(Shape::Wide)) {
        marshalling.path = shape.cpp_id == cpp_id<std::string> ? FastPath::String : FastPath::Text;
    } else if (is_plain_variant(shape)) {
        marshalling.path = FastPath::Variant;
    } else if (shape.kind_ >= Kind::Vector && shape.kind_ <= Kind::Map) {
        marshalling.path = FastPath::Container;
        marshalling.cls = &class_of(call, shape);
    } else if (Class* const cls =
                   shape.kind_ == Kind::Struct ? find_record(call.vm, shape) : nullptr;
               cls && cls->is_vector() && fits_argument_storage(*cls->shape)) {
        marshalling.path = FastPath::Floats;
        marshalling.cls = cls;
    } else if (record.kind_ == Kind::Struct && find_record(call.vm, record) &&
               !class_of(call, record).is_value()) {
        marshalling.path = points ? FastPath::Pointer : FastPath::Object;
        marshalling.cls = &class_of(call, record);
        marshalling.is_const = points && shape.can(Shape::ConstTarget);
    }
    return marshalling;
}

int call_new(lua_State* L, Member& member, int height) {
    return call_member(L, member, nullptr, height);
}

int call_static(lua_State* L) {
    return call_member(L, upvalue<Member>(L), nullptr);
}

int call_closure(lua_State* L) {
    Member& member = upvalue<Member>(L);
    const Box* const box = box_likely_of(L, *member.cls, 1);
    return call_member(L, member, box && &box->cls() == member.cls ? box : nullptr);
}

} // namespace mirrorc::luau::binder
