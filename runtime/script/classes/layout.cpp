// The tables of a script class, and the block that stores the fields of one object.
#include "class.h"

#include <mirrorc/hook.h>
#include <mirrorc/script/lifetime.h>

#include <algorithm>

namespace mirrorc::script {

namespace {

struct FlagName {
    std::string_view name;
    std::uint32_t flag;
};

constexpr FlagName property_flags[] = {{"NoSerialize", Property::NoSerialize},
                                       {"EditorOnly", Property::EditorOnly},
                                       {"Replicated", Property::Replicated},
                                       {"DuplicateTransient", Property::DuplicateTransient},
                                       {"Editable", Property::Editable},
                                       {"ReadOnly", Property::ReadOnly},
                                       {"Hidden", Property::Hidden}};

constexpr FlagName class_flags[] = {{"Abstract", Type::Abstract},
                                    {"Component", Type::Component},
                                    {"System", Type::System},
                                    {"Event", Type::Event}};

std::uint32_t flags_of(const std::vector<DeclaredSpecifier>& specifiers, Span<FlagName> names) {
    std::uint32_t flags = 0;
    for (const FlagName& named : names)
        flags |= find_specifier(specifiers, named.name) ? named.flag : 0;
    return flags;
}

/// Adds specifiers to those from `first` on, and sorts them. `all` must have room for them.
Span<Specifier> add_specifiers(detail::Buffer<Specifier>& all, std::size_t first,
                               const std::vector<DeclaredSpecifier>& added) {
    for (const DeclaredSpecifier& specifier : added) {
        const std::string_view value = specifier.value ? *specifier.value : std::string_view();
        std::size_t place = first;
        while (place != all.size() && all[place].name < specifier.name)
            ++place;
        all.insert(place, {specifier.name, value});
    }
    return {all.data() + first, all.size() - first};
}

bool are_same(const std::vector<DeclaredSpecifier>& left,
              const std::vector<DeclaredSpecifier>& right) {
    return left.size() == right.size() && !detail::any_in(left, [&](const DeclaredSpecifier& one) {
               const DeclaredSpecifier* const other = find_specifier(right, one.name);
               return !other || other->value != one.value;
           });
}

MIRRORC_OUT_OF_LINE void read_foreign(void* block, std::size_t index, detail::Reader reader) {
    Instance& instance = **static_cast<Instance**>(block);
    const Class& cls = class_of(instance.type());
    const Ref field = cls.layout->field(block, index);
    if (Language* const holder = cls.holder_of(instance))
        holder->read(*holder, instance, index, field);
    reader(field.data());
}

MIRRORC_OUT_OF_LINE void write_foreign(void* block, std::size_t index, void* value) {
    Instance& instance = **static_cast<Instance**>(block);
    const Class& cls = class_of(instance.type());
    const Ref field = cls.layout->field(block, index);
    if (value != field.data())
        static_cast<void>(field.set(Ref(value, field.shape()).moved()));
    if (Language* const holder = cls.holder_of(instance))
        holder->write(*holder, instance, index, field);
}

// A property's accessors receive nothing but the object, so each field index has its own pair.
template <std::size_t Index>
void read_foreign_at(void* block, detail::Reader reader) {
    read_foreign(block, Index, reader);
}

template <std::size_t Index>
void write_foreign_at(void* block, void* value) {
    write_foreign(block, Index, value);
}

template <std::size_t... Index>
void make_foreign(Property& property, std::size_t index, std::index_sequence<Index...>) {
    static constexpr decltype(Property::read_) readers[] = {&read_foreign_at<Index>...};
    static constexpr decltype(Property::write_) writers[] = {&write_foreign_at<Index>...};
    property.flags |= Property::Indirect | Property::Computed;
    property.read_ = readers[index];
    property.write_ = writers[index];
}

} // namespace

const DeclaredSpecifier* find_specifier(const std::vector<DeclaredSpecifier>& all,
                                        std::string_view name) {
    for (const DeclaredSpecifier& specifier : all) {
        if (specifier.name == name)
            return &specifier;
    }
    return nullptr;
}

bool lists_former_name(const std::vector<DeclaredSpecifier>& all, std::string_view name) {
    const DeclaredSpecifier* const former = find_specifier(all, "FormerName");
    return former && former->value &&
           detail::any_piece(*former->value, ',', [&](std::string_view it) { return it == name; });
}

Layout::Layout(DeclaredClass&& declaration, bool are_values_foreign)
    : declared(std::move(declaration)), type_flags(flags_of(declared.specifiers, class_flags)) {
    std::size_t specifier_count = declared.specifiers.size() + 2;
    for (const DeclaredField& field : declared.fields)
        specifier_count += field.specifiers.size();
    specifiers.reserve(specifier_count);
    specifiers.push_back({"ScriptInstanceBase", declared.base->base.type()->name});
    specifiers.push_back(
        {"ScriptTypeName", declared.script_name.empty() ? declared.name : declared.script_name});
    own_specifiers = add_specifiers(specifiers, 0, declared.specifiers);

    std::size_t bucket_count = 2;
    while (bucket_count < declared.fields.size() * 2)
        bucket_count *= 2;
    buckets.extend(bucket_count);

    for (const DeclaredField& field : declared.fields) {
        const Shape& shape = field.value.ref().shape();
        const std::size_t offset = (size + shape.alignment() - 1) & ~(shape.alignment() - 1);
        size = offset + shape.size();
        alignment = std::max(alignment, shape.alignment());

        const Named named{field.name,
                          add_specifiers(specifiers, specifiers.size(), field.specifiers)};
        Property& property =
            properties.push_back({named, nullptr, &shape, static_cast<std::uint32_t>(offset),
                                  flags_of(field.specifiers, property_flags)});
        if (are_values_foreign)
            make_foreign(property, count() - 1, std::make_index_sequence<most_foreign_fields>());

        std::size_t bucket = detail::hash_name(field.name);
        while (buckets[bucket & (bucket_count - 1)] != 0)
            ++bucket;
        buckets[bucket & (bucket_count - 1)] = static_cast<std::uint32_t>(count());
    }
}

void* Layout::allocate(Instance& instance) const {
    return ::new (::operator new(size, std::align_val_t(alignment))) Instance*(&instance);
}

void Layout::destroy(void* block, std::size_t count) const {
    end_range(block, size);
    while (count != 0) {
        const Ref last = field(block, --count);
        if (last.shape().can(Shape::TriviallyCopyable))
            continue;
        ending_contents(last);
        static_cast<void>(last.shape().destroy(last.data()));
    }
    ::operator delete(block, std::align_val_t(alignment));
}

bool Layout::matches(const DeclaredClass& other) const {
    if (declared.name != other.name || declared.base != other.base ||
        declared.script_name != other.script_name || declared.aliases != other.aliases ||
        !are_same(declared.specifiers, other.specifiers) || count() != other.fields.size())
        return false;
    for (std::size_t index = 0; index < count(); ++index) {
        const DeclaredField& own = declared.fields[index];
        const DeclaredField& field = other.fields[index];
        if (own.name != field.name || !are_same(own.specifiers, field.specifiers) ||
            &own.value.ref().shape() != &field.value.ref().shape() ||
            !equal(own.value, field.value))
            return false;
    }
    return true;
}

} // namespace mirrorc::script
