#include "measure.h"

#include <mirrorc/runtime.h>

extern "C" void mirrorc_register_Game();

struct Subject {
    Names names;
    const mirrorc::Type* type;
    const mirrorc::Property* property;
    const mirrorc::Function* function;
    mirrorc::Ref object;
};

int main() {
    mirrorc_register_Game();
    const std::vector<Names> all = read_names();
    std::vector<mirrorc::Value> objects;
    objects.reserve(all.size());
    std::vector<Subject> subjects;
    for (const Names& names : all) {
        const mirrorc::Type* type = mirrorc::find_type(names.type);
        subjects.push_back({names, type, type->find_property(names.property),
                            type->find_function(names.function),
                            objects.emplace_back(*type->create())});
    }

    measure("find a type by name", subjects,
            [](Subject& s, int) { return mirrorc::find_type(s.names.type) == s.type; });
    measure("find a property by name", subjects,
            [](Subject& s, int) { return s.type->find_property(s.names.property) == s.property; });
    measure("find a function by name", subjects,
            [](Subject& s, int) { return s.type->find_function(s.names.function) == s.function; });
    measure("get, as a `float`", subjects,
            [](Subject& s, int) { return int(*s.property->get<float>(s.object)); });
    measure("set", subjects,
            [](Subject& s, int pass) { return bool(s.property->set(s.object, float(pass))); });
    measure("get, type-erased", subjects,
            [](Subject& s, int) { return int(*s.property->get(s.object)->as<float>()); });
    measure("invoke, for an `int`", subjects,
            [](Subject& s, int pass) { return *s.function->call<int>(s.object, pass); });
    measure("invoke, type-erased", subjects,
            [](Subject& s, int pass) { return *s.function->invoke(s.object, pass)->as<int>(); });
}
