// The objects of script classes.
#include "class.h"

#include <mirrorc/invalidate.h>

namespace mirrorc::script {

namespace {

/// Frees a block if an exception interrupts its construction.
struct UnfinishedBlock {
    const Layout& layout;
    void* block;
    std::size_t count = 0;

    ~UnfinishedBlock() {
        if (block)
            layout.destroy(block, count);
    }
};

void assign_native_part(const Instance& target, const Instance& source) {
    const Base& base = target.type().bases[0];
    base.type()->manage_(detail::Operation::CopyAssign, base.upcast(target.object().data()),
                         base.upcast(source.object().data()));
}

} // namespace

void Instance::begin(const Shape& type, void* object, void* link, const Instance* original) {
    Class& cls = class_of(static_cast<const Type&>(type));
    const Layout& layout = *cls.layout;
    type_ = &cls;
    object_ = object;
    link_ = link;
    if (original)
        cls.read_fields(*original);

    UnfinishedBlock made{layout, layout.allocate(*this)};
    for (; made.count < layout.count(); ++made.count) {
        const Ref field = layout.field(made.block, made.count);
        const Ref value = original ? layout.field(original->fields_, made.count)
                                   : layout.declared.fields[made.count].value.ref();
        static_cast<void>(field.shape().copy_construct(field.data(), value.data()));
    }
    cls.add(*this);
    fields_ = std::exchange(made.block, nullptr);

    if (original)
        assign_native_part(*this, *original);
    has_defaults = !original;
    if (cls.language && cls.language->attach)
        cls.language->attach(*cls.language, *this);
    has_defaults = false;
}

Instance::~Instance() {
    if (!fields_)
        return;
    Class& cls = class_of(*type_);
    if (cls.language && cls.language->detach)
        cls.language->detach(*cls.language, *this);
    peer = nullptr;
    end_range(object_, cls.size(), cls.cpp_id);
    // It counts as an object until its fields are gone, which keeps the layout alive.
    cls.layout->destroy(fields_, cls.layout->count());
    cls.remove(*this);
    cls.release_if_unused();
}

void Instance::assign(const Instance& source) {
    if (&source == this)
        return;
    const Class& cls = class_of(*type_);
    cls.read_fields(source);
    assign_native_part(*this, source);
    for (std::size_t index = 0; index < cls.layout->count(); ++index) {
        const Ref value = cls.layout->field(source.fields_, index);
        static_cast<void>(cls.layout->field(fields_, index).set(value));
    }
    write_fields();
}

void Instance::write_fields() {
    const Class& cls = class_of(*type_);
    Language* const holder = cls.holder_of(*this);
    for (std::size_t index = 0; holder && index < cls.layout->count(); ++index)
        holder->write(*holder, *this, index, cls.layout->field(fields_, index));
}

void Class::read_fields(const Instance& instance) const {
    Language* const holder = holder_of(instance);
    for (std::size_t index = 0; holder && index < layout->count(); ++index) {
        holder->read(*holder, const_cast<Instance&>(instance), index,
                     layout->field(instance.fields_, index));
    }
}

void Class::add(Instance& instance) {
    const std::lock_guard<std::mutex> lock(mutex);
    instance.position_ = instances.size();
    instances.push_back(&instance);
}

void Class::remove(Instance& instance) {
    const std::lock_guard<std::mutex> lock(mutex);
    Instance* const last = instances.back();
    last->position_ = instance.position_;
    instances[instance.position_] = last;
    instances.pop_back();
}

void* Class::exchange_fields(Instance& instance, void* block) {
    return std::exchange(instance.fields_, block);
}

std::vector<Instance*> instances_of(const Type& type) {
    Class& cls = class_of(type);
    const std::lock_guard<std::mutex> lock(cls.mutex);
    return {cls.instances.begin(), cls.instances.end()};
}

Instance* instance_of(Ref object) {
    const Ref whole = object.real();
    if (!whole.type() || !is_script_class(*whole.type()))
        return nullptr;
    return &instance_at({whole.type(), whole.data()});
}

} // namespace mirrorc::script
