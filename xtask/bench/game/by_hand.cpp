// The same class, written straight to Godot's interface with as little as will work.
#include <gdextension_interface.h>

#include <array>
#include <string>

namespace {

using Vector = std::array<float, 3>;

struct Unit {
    float heal(float amount, int times) { return health += amount * static_cast<float>(times); }
    Vector scale(const Vector& by) const { return {by[0] * speed, by[1] * speed, by[2] * speed}; }
    std::string greet(const std::string& other) const { return name + other; }

    float health = 0, speed = 2;
    std::string name = "Orc";
};

constexpr GDExtensionVariantType none = GDEXTENSION_VARIANT_TYPE_NIL,
                                 integer = GDEXTENSION_VARIANT_TYPE_INT,
                                 real = GDEXTENSION_VARIANT_TYPE_FLOAT,
                                 string = GDEXTENSION_VARIANT_TYPE_STRING,
                                 vector = GDEXTENSION_VARIANT_TYPE_VECTOR3;

GDExtensionInterfaceGetProcAddress find;
GDExtensionClassLibraryPtr library;
GDExtensionInterfaceVariantGetType type_of;
GDExtensionInterfaceStringToUtf8Chars to_utf8;
GDExtensionInterfaceStringNewWithUtf8CharsAndLen2 from_utf8;
GDExtensionPtrDestructor destroy_string;
GDExtensionVariantGetInternalPtrFunc inside[vector + 1];
GDExtensionVariantFromTypeConstructorFunc wrap[vector + 1];

#define API(Type, name) reinterpret_cast<GDExtensionInterface##Type>(find(#name))

struct Raw {
    template <class T>
    operator T*() const {
        return static_cast<T*>(const_cast<void*>(address));
    }

    const void* address;
};

template <class T>
T& at(const void* address) {
    return *static_cast<T*>(Raw{address});
}

Raw name(const char* text) {
    void** const made = new void*;
    API(StringNameNewWithUtf8Chars, string_name_new_with_utf8_chars)(Raw{made}, text);
    return {made};
}

#define METHOD(name)                                                                               \
    void name(void*, GDExtensionClassInstancePtr self,                                             \
              [[maybe_unused]] const GDExtensionConstTypePtr* arguments,                           \
              [[maybe_unused]] GDExtensionTypePtr result)

METHOD(heal) {
    at<double>(result) = at<Unit>(self).heal(static_cast<float>(at<double>(arguments[0])),
                                             static_cast<int>(at<std::int64_t>(arguments[1])));
}

METHOD(scale) {
    at<Vector>(result) = at<Unit>(self).scale(at<Vector>(arguments[0]));
}

METHOD(greet) {
    const GDExtensionInt size = to_utf8(Raw{arguments[0]}, nullptr, 0);
    std::string other(static_cast<std::size_t>(size), 0);
    to_utf8(Raw{arguments[0]}, other.data(), size);
    const std::string greeting = at<Unit>(self).greet(other);
    destroy_string(result);
    from_utf8(Raw{result}, greeting.data(), static_cast<GDExtensionInt>(greeting.size()));
}

METHOD(get_health) {
    at<double>(result) = at<Unit>(self).health;
}

METHOD(set_health) {
    at<Unit>(self).health = static_cast<float>(at<double>(arguments[0]));
}

template <GDExtensionClassMethodPtrCall Method, GDExtensionVariantType Result,
          GDExtensionVariantType... Parameters>
void call(void*, GDExtensionClassInstancePtr self, const GDExtensionConstVariantPtr* arguments,
          GDExtensionInt count, GDExtensionVariantPtr result, GDExtensionCallError* error) {
    [[maybe_unused]] std::size_t checked = 0, read = 0;
    if (count != sizeof...(Parameters) || ((type_of(arguments[checked++]) != Parameters) || ...)) {
        error->error = GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT;
        return;
    }
    const GDExtensionConstTypePtr values[] = {Raw{inside[Parameters](Raw{arguments[read++]})}...,
                                              nullptr};
    std::uint64_t value[2] = {};
    Method(nullptr, self, values, Raw{value});
    if (Result != none)
        wrap[Result](Raw{result}, Raw{value});
    if (Result == string)
        destroy_string(Raw{value});
}

GDExtensionPropertyInfo info(GDExtensionVariantType type, const char* own = "") {
    static void* const no_text = nullptr;
    return {type, name(own), name(""), 0, Raw{&no_text}, 6};
}

template <GDExtensionClassMethodPtrCall Method, GDExtensionVariantType Result,
          GDExtensionVariantType... Parameters>
void bind(const char* own) {
    GDExtensionPropertyInfo result = info(Result), parameters[] = {info(Parameters)..., {}};
    GDExtensionClassMethodArgumentMetadata widths[sizeof...(Parameters) + 1] = {};
    const GDExtensionClassMethodInfo method = {
        name(own),  nullptr, call<Method, Result, Parameters...>,
        Method,     1,       Result != none,
        &result,    {},      sizeof...(Parameters),
        parameters, widths,  0,
        nullptr};
    API(ClassdbRegisterExtensionClassMethod,
        classdb_register_extension_class_method)(library, name("ByHand"), &method);
}

void enter(void*, GDExtensionInitializationLevel level) {
    if (level != GDEXTENSION_INITIALIZATION_SCENE)
        return;
    GDExtensionClassCreationInfo5 type = {};
    type.is_exposed = true;
    type.create_instance_func = [](void*, GDExtensionBool) {
        const auto object = API(ClassdbConstructObject2, classdb_construct_object2)(name("Object"));
        API(ObjectSetInstance, object_set_instance)(object, name("ByHand"), Raw{new Unit});
        return object;
    };
    type.free_instance_func = [](void*, GDExtensionClassInstancePtr self) {
        delete &at<Unit>(self);
    };
    API(ClassdbRegisterExtensionClass5, classdb_register_extension_class5)(library, name("ByHand"),
                                                                           name("Object"), &type);
    bind<heal, real, real, integer>("Heal");
    bind<scale, vector, vector>("Scale");
    bind<greet, string, string>("Greet");
    bind<get_health, real>("get_health");
    bind<set_health, none, real>("set_health");
    const GDExtensionPropertyInfo health = info(real, "Health");
    API(ClassdbRegisterExtensionClassProperty, classdb_register_extension_class_property)(
        library, name("ByHand"), &health, name("set_health"), name("get_health"));
}

void leave(void*, GDExtensionInitializationLevel level) {
    if (level == GDEXTENSION_INITIALIZATION_SCENE)
        API(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class)(library,
                                                                                 name("ByHand"));
}

} // namespace

extern "C" GDExtensionBool by_hand(GDExtensionInterfaceGetProcAddress lookup,
                                   GDExtensionClassLibraryPtr own,
                                   GDExtensionInitialization* levels) {
    find = lookup;
    library = own;
    type_of = API(VariantGetType, variant_get_type);
    to_utf8 = API(StringToUtf8Chars, string_to_utf8_chars);
    from_utf8 = API(StringNewWithUtf8CharsAndLen2, string_new_with_utf8_chars_and_len2);
    destroy_string = API(VariantGetPtrDestructor, variant_get_ptr_destructor)(string);
    for (const GDExtensionVariantType type : {integer, real, string, vector}) {
        inside[type] = API(GetVariantGetInternalPtrFunc, variant_get_ptr_internal_getter)(type);
        wrap[type] = API(GetVariantFromTypeConstructor, get_variant_from_type_constructor)(type);
    }
    *levels = {GDEXTENSION_INITIALIZATION_SCENE, nullptr, enter, leave};
    return true;
}

/// The hand-written calls in src/Caller.cpp use this.
extern "C" GDExtensionInterfaceGetProcAddress by_hand_interface() {
    return find;
}
