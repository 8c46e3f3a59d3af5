// The C++ half of an object whose class a script declares. Generated code includes this.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/type.h>

MIRRORC_QUIET_BEGIN

namespace mirrorc::script {

struct Class;

/// A member of each object of a script class. The fields are in a separate block of memory, so a
/// reload can change them while the object keeps its address.
class MIRRORC_API Instance {
public:
    Instance() = default;
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;
    ~Instance();

    /// Its script class.
    const Type& type() const { return *type_; }
    /// The whole object, as its script class.
    Ref object() const { return Ref(object_, *type_); }
    /// The `mirrorc_link` of the generated subclass.
    void* link() const { return link_; }
    /// The block of fields. Each of `fields_of(type())` is at its `offset` in it.
    void* fields() const { return fields_; }
    /// Passes every value in the block to `Language::write`.
    void write_fields();

    /// The language may use this as it likes, such as for the script's half of the object.
    void* peer = nullptr;
    /// This is true during `Language::attach` if the object is new, and is not a copy.
    bool has_defaults = false;

    // Only `Scripted` calls these.
    void begin(const Shape& type, void* object, void* link, const Instance* original);
    void assign(const Instance& source);

private:
    friend struct Class;

    const Type* type_ = nullptr;
    void* object_ = nullptr;
    void* link_ = nullptr;
    void* fields_ = nullptr;
    /// Its index among the objects of its class.
    std::size_t position_ = 0;
};

/// Describes how one language derives from one `REFLECT(Scriptable)` class. `native_base` returns
/// it.
struct NativeBase {
    Base base;
    /// Returns the block of an object's fields.
    void* (*fields)(void* object);
    /// Deletes an object that `Operation::New` has made, given the address of its native base.
    void (*destroy)(void* base);
    detail::Manager manage;
    std::uint32_t size;
    std::uint32_t alignment;
};

/// The real C++ class of an object of a script class. `Subclass` forwards the virtual functions to
/// a script through its `mirrorc_link`.
template <class Subclass>
struct MIRRORC_HIDDEN Scripted final : Subclass {
    detail::Real MirrorcReal() const override { return {&mirrorc_instance.type(), this}; }

    static void* mirrorc_fields(void* object) {
        return static_cast<Scripted*>(object)->mirrorc_instance.fields();
    }

    static void* mirrorc_manage(detail::Operation operation, void* target, void* source) {
        using detail::Operation;
        const auto begin = [](Scripted* made, const Shape& type, const Instance* original) {
            made->mirrorc_instance.begin(type, made, &made->mirrorc_link, original);
            return made;
        };
        const auto instance = [](void* object) -> Instance& {
            return static_cast<Scripted*>(object)->mirrorc_instance;
        };
        switch (operation) {
        case Operation::Construct:
            return begin(::new (target) Scripted(), *static_cast<const Shape*>(source), nullptr);
        case Operation::New:
            return begin(new Scripted(), *static_cast<const Shape*>(source), nullptr);
        case Operation::Copy:
        case Operation::Move:
            return begin(::new (target) Scripted(), instance(source).type(), &instance(source));
        case Operation::CopyAssign:
        case Operation::MoveAssign:
            instance(target).assign(instance(source));
            break;
        case Operation::Destroy:
            static_cast<Scripted*>(target)->~Scripted();
            break;
        case Operation::TypeInfo:
#if defined(__GXX_RTTI) || defined(_CPPRTTI)
            return const_cast<std::type_info*>(&typeid(Scripted));
#endif
            break;
        case Operation::IntroduceOwner:
            if constexpr (detail::is_valid<detail::SelfOwner, Subclass>) {
                Subclass& object = *static_cast<Scripted*>(source);
                if (detail::introduce_owner(object, *static_cast<detail::ErasedOwner*>(target)))
                    return source;
            }
            break;
        }
        return nullptr;
    }

    Instance mirrorc_instance;
};

template <class Subclass, class Native>
struct MIRRORC_HIDDEN NativeBaseOf {
    using Made = Scripted<Subclass>;

    static void* upcast(void* object) { return static_cast<Native*>(static_cast<Made*>(object)); }
    static void destroy(void* base) { delete static_cast<Made*>(static_cast<Native*>(base)); }

    static constexpr NativeBase value = {{&detail::linked_type<Native>, &upcast, false},
                                         &Made::mirrorc_fields,
                                         &destroy,
                                         &Made::mirrorc_manage,
                                         sizeof(Made),
                                         alignof(Made)};
};

/// Returns null unless `Native` has a default constructor, and a `GENERATED_BODY()` through which
/// an object can tell its dynamic type. `Subclass` must not be `final`.
template <class Subclass, class Native>
constexpr const NativeBase* native_base() {
    if constexpr (std::is_default_constructible_v<Subclass> &&
                  detail::is_valid<detail::RealClassCall, Native>)
        return &NativeBaseOf<Subclass, Native>::value;
    else
        return nullptr;
}

} // namespace mirrorc::script

MIRRORC_QUIET_END

#include <mirrorc/detail/restore_macros.h>
