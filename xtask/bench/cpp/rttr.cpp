#include "measure.h"

#include <rttr/type>

struct Subject {
    Names names;
    rttr::type type;
    rttr::property property;
    rttr::method function;
    rttr::instance object;
};

int main() {
    const std::vector<Names> all = read_names();
    std::vector<rttr::variant> objects;
    objects.reserve(all.size());
    std::vector<Subject> subjects;
    for (const Names& names : all) {
        const rttr::type type = rttr::type::get_by_name(names.type);
        subjects.push_back({names, type, type.get_property(names.property),
                            type.get_method(names.function), objects.emplace_back(type.create())});
    }

    // RTTR has only the type-erased forms. `get_value` is its fastest way out of a variant, and
    // unlike mirrorc's does not check the type.
    const auto get = [](Subject& s, int) {
        return int(s.property.get_value(s.object).get_value<float>());
    };
    const auto invoke = [](Subject& s, int pass) {
        return s.function.invoke(s.object, pass).get_value<int>();
    };

    measure("find a type by name", subjects,
            [](Subject& s, int) { return rttr::type::get_by_name(s.names.type) == s.type; });
    measure("find a property by name", subjects,
            [](Subject& s, int) { return s.type.get_property(s.names.property) == s.property; });
    measure("find a function by name", subjects,
            [](Subject& s, int) { return s.type.get_method(s.names.function) == s.function; });
    measure("get, as a `float`", subjects, get);
    measure("set", subjects,
            [](Subject& s, int pass) { return s.property.set_value(s.object, float(pass)); });
    measure("get, type-erased", subjects, get);
    measure("invoke, for an `int`", subjects, invoke);
    measure("invoke, type-erased", subjects, invoke);
}
