// Keeping the values of fields when their class is defined again.
#include "class.h"

#include <mirrorc/invalidate.h>

namespace mirrorc::script {

namespace {

bool has_field(const Layout& layout, std::string_view name) {
    return detail::any_in(layout.properties, [&](const Property& it) { return it.name == name; });
}

bool have_same_type(Ref left, Ref right) {
    return left.shape().cpp_id == right.shape().cpp_id;
}

std::string convert_value(const Language& language, Ref from, Ref to) {
    if (language.convert)
        return language.convert(from, to);
    const Result<> assigned = to.set(from);
    return std::string(assigned ? "" : to_string(assigned.error()));
}

} // namespace

std::string Migration::prepare(Class& cls, const Layout& next, const Language& language,
                               std::vector<std::string>& notes) {
    if (!cls.layout)
        return {};
    const Layout& old = *cls.layout;
    for (const Instance* instance : instances_of(cls))
        cls.read_fields(*instance);

    detail::Buffer<bool> is_taken;
    is_taken.extend(old.count());
    for (std::size_t index = 0; index < next.count(); ++index) {
        const DeclaredField& field = next.declared.fields[index];
        std::size_t& source = sources_.push_back(none);
        for (std::size_t at = 0; at < old.count(); ++at) {
            const std::string_view name = old.properties[at].name;
            const bool is_renamed = source == none && !is_taken[at] && !has_field(next, name) &&
                                    lists_former_name(field.specifiers, name);
            if (name == field.name || is_renamed)
                source = at;
        }
        if (source == none)
            continue;
        is_taken[source] = true;
        if (have_same_type(old.declared.fields[source].value, field.value))
            continue;
        if (std::string error = convert(cls, next, index, language, notes); !error.empty())
            return error;
    }

    for (std::size_t at = 0; at < old.count() && !cls.instances.empty(); ++at) {
        if (!is_taken[at])
            notes.push_back(joined({cls.name, ".", old.properties[at].name,
                                    " is no longer declared, so its values are dropped"}));
    }
    return {};
}

std::string Migration::convert(Class& cls, const Layout& next, std::size_t index,
                               const Language& language, std::vector<std::string>& notes) {
    const DeclaredField& field = next.declared.fields[index];
    const std::size_t source = sources_[index];
    const Ref old_default = cls.layout->declared.fields[source].value;
    const std::string change = joined({next.declared.name, ".", field.name, " changes from ",
                                       describe_field_type(old_default.shape()), " to ",
                                       describe_field_type(field.value.ref().shape())});
    bool has_dropped = false;
    for (const Instance* instance : instances_of(cls)) {
        const Ref from = cls.layout->field(instance->fields(), source);
        Value to = *Value::copy(field.value);
        const std::string reason = convert_value(language, from.as_const(), to);
        if (reason.empty()) {
            converted_[from.data()] = std::move(to);
        } else if (equal(from, old_default)) {
            // Nobody has set it, so nothing is lost.
        } else if (next.properties[index].is(Property::NoSerialize)) {
            has_dropped = true;
        } else {
            return joined({change, ", and an object has a value that does not convert (", reason,
                           "). To drop the values, give the field another name"});
        }
    }
    if (has_dropped)
        notes.push_back(change + ", so the values that do not convert are dropped");
    return {};
}

void Migration::commit(Class& cls, std::unique_ptr<Layout> next) {
    for (Instance* instance : instances_of(cls)) {
        void* const block = next->allocate(*instance);
        for (std::size_t index = 0; index < next->count(); ++index) {
            const Ref to = next->field(block, index);
            Ref from = sources_[index] == none
                           ? Ref()
                           : cls.layout->field(instance->fields(), sources_[index]);
            if (from && !have_same_type(from, to)) {
                Value* const converted = converted_.find(from.data());
                from = converted ? converted->ref() : Ref();
            }
            const Ref first_value = next->declared.fields[index].value;
            static_cast<void>(from ? to.shape().move_construct(to.data(), from.data())
                                   : to.shape().copy_construct(to.data(), first_value.data()));
        }
        moving(instance->fields(), cls.layout->size);
        old_blocks_.push_back(Class::exchange_fields(*instance, block));
    }
    old_ = std::exchange(cls.layout, std::move(next));
}

Migration::~Migration() {
    for (void* block : old_blocks_)
        old_->destroy(block, old_->count());
}

} // namespace mirrorc::script
