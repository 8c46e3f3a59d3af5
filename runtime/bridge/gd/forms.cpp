// Converts the C++ versions of Godot's own types to and from `mcb_value`s.
#include "../internal.h"

namespace mirrorc::bridge::detail {

namespace {

using gd::VariantType;
using gd::detail::facts;
using gd::detail::kind_of;
using gd::detail::type_of_kind;

std::string_view bytes_of(const mcb_value& value) {
    return {value.as.text, value.count};
}

bool is_name(std::uint32_t kind) {
    return kind == kind_of(VariantType::StringName) || kind == kind_of(VariantType::NodePath);
}

std::vector<std::string_view> split_strings(std::string_view bytes) {
    std::vector<std::string_view> all;
    for (std::size_t end = 0; (end = bytes.find('\0')) != bytes.npos; bytes.remove_prefix(end + 1))
        all.push_back(bytes.substr(0, end));
    return all;
}

template <class T>
mcb_value number_at(const char* place) {
    T number;
    std::memcpy(&number, place, sizeof number);
    return number_value(number);
}

mcb_value element_at(VariantType array, const char* place) {
    mcb_value vector = {};
    switch (array) {
    case VariantType::PackedByteArray:
        return number_at<std::uint8_t>(place);
    case VariantType::PackedInt32Array:
        return number_at<std::int32_t>(place);
    case VariantType::PackedInt64Array:
        return number_at<std::int64_t>(place);
    case VariantType::PackedFloat32Array:
        return number_at<float>(place);
    case VariantType::PackedFloat64Array:
        return number_at<double>(place);
    case VariantType::PackedColorArray:
        vector.kind = MCB_COLOR;
        break;
    default:
        vector.kind = MCB_VECTOR2 + facts(array).size / 4u - 2;
    }
    std::memcpy(&vector.as, place, facts(array).size);
    return vector;
}

// Each type has a `put`, which returns its bytes, and a `get`, which receives a value of its kind.

template <class T>
mcb_value put_bytes(const void* from, std::size_t size, Arena& arena) {
    mcb_value value = arena.text({static_cast<const char*>(from), size});
    value.kind = kind_of(gd::detail::type_of<T>);
    return value;
}

template <class T>
mcb_value put(const T& own, Arena& arena) {
    if constexpr (gd::detail::is_plain<T>)
        return put_bytes<T>(&own, sizeof own, arena);
    else if constexpr (std::is_base_of_v<gd::detail::Held, T>)
        return put_bytes<T>(std::array{own.holder.id()}.data(), sizeof(std::uint64_t), arena);
    else
        return put_bytes<T>(own.text().data(), own.text().size(), arena);
}

template <class T>
void get(const mcb_value& from, T& own) {
    if constexpr (gd::detail::is_plain<T>)
        bytes_of(from).copy(reinterpret_cast<char*>(&own), sizeof own);
    else if constexpr (std::is_base_of_v<gd::detail::Held, T>)
        own.holder = Object(holder_in(from));
    else
        own = T(std::string(bytes_of(from)));
}

template <class Element>
mcb_value put(const gd::PackedArray<Element>& own, Arena& arena) {
    return put_bytes<gd::PackedArray<Element>>(own.data(), own.size() * sizeof(Element), arena);
}

template <class Element>
void get(const mcb_value& from, gd::PackedArray<Element>& own) {
    own.resize(from.count / sizeof(Element));
    bytes_of(from).copy(reinterpret_cast<char*>(own.data()), own.size() * sizeof(Element));
}

mcb_value put(const gd::PackedStringArray& own, Arena& arena) {
    std::string bytes;
    // Godot's strings end at a zero.
    for (const std::string& text : own)
        bytes.append(text, 0, text.find('\0')).push_back('\0');
    return put_bytes<gd::PackedStringArray>(bytes.data(), bytes.size(), arena);
}

void get(const mcb_value& from, gd::PackedStringArray& own) {
    own.clear();
    for (const std::string_view text : split_strings(bytes_of(from)))
        own.emplace_back(text);
}

mcb_value put(const gd::Variant& own, Arena& arena) {
    return arena.copy(own.raw());
}

void get(const mcb_value& from, gd::Variant& own) {
    own = gd::Variant(from);
}

template <class T>
GodotForm form_of() {
    constexpr VariantType type = gd::detail::type_of<T>;
    GodotForm form = {type == VariantType::Nil ? MCB_ANY : kind_of(type)};
    if constexpr (type != VariantType::Nil && kind_of(type) < MCB_NATIVE) {
        form.packing = {static_cast<mcb_kind>(kind_of(type)), sizeof(T) / 4};
    } else {
        form.put = [](const void* own, Arena& to) { return put(*static_cast<const T*>(own), to); };
        form.get = [](const mcb_value& from, void* own) { get(from, *static_cast<T*>(own)); };
    }
    if constexpr (gd::detail::is_packed(type))
        form.as_vector = [](void* own) { return Ref(*static_cast<typename T::vector*>(own)); };
    return form;
}

template <class... T>
std::unordered_map<std::uint64_t, GodotForm> forms_of() {
    std::unordered_map<std::uint64_t, GodotForm> all;
    (all.emplace(cpp_id<T>, form_of<T>()), ...);
    return all;
}

std::unordered_map<std::uint64_t, GodotForm>& forms() {
    using namespace gd;
    static auto all =
        forms_of<Vector2, Vector2i, Rect2, Rect2i, Vector3, Vector3i, Transform2D, Vector4,
                 Vector4i, Plane, Quaternion, AABB, Basis, Transform3D, Projection, Color, RID,
                 StringName, NodePath, Callable, Signal, Variant, PackedByteArray, PackedInt32Array,
                 PackedInt64Array, PackedFloat32Array, PackedFloat64Array, PackedStringArray,
                 PackedVector2Array, PackedVector3Array, PackedColorArray, PackedVector4Array>();
    return all;
}

} // namespace

const GodotForm* godot_form(const Shape& shape) {
    if (shape.kind_ <= Kind::F64)
        return nullptr;
    const auto found = forms().find(shape.cpp_id);
    return found == forms().end() ? nullptr : &found->second;
}

std::uint64_t holder_in(const mcb_value& value) {
    std::uint64_t id = 0;
    if (value.kind == kind_of(VariantType::Callable) || value.kind == kind_of(VariantType::Signal))
        bytes_of(value).copy(reinterpret_cast<char*>(&id), sizeof id);
    return id;
}

mcb_value in_common_form(const mcb_value& value, Arena& arena) {
    if (is_name(value.kind))
        return arena.text(bytes_of(value));
    mcb_value list = value;
    if (const VariantType type = type_of_kind(value.kind); type == VariantType::PackedStringArray) {
        const std::vector<std::string_view> texts = split_strings(bytes_of(value));
        mcb_value* item = arena.items(list, MCB_LIST, texts.size());
        for (const std::string_view text : texts)
            *item++ = arena.text(text);
    } else if (gd::detail::is_packed(type)) {
        const std::size_t size = facts(type).size;
        mcb_value* const items = arena.items(list, MCB_LIST, value.count / size);
        for (std::size_t at = 0; at < list.count; ++at)
            items[at] = element_at(type, value.as.text + at * size);
    }
    return list;
}

bool Codec::encode_godot(const GodotForm& form, Ref from, mcb_value& to) {
    if (form.packing.kind != MCB_NIL)
        return encode(from, to, form.packing);
    to = form.class_name ? object_value(static_cast<const Object*>(from.data())->id())
                         : form.put(from.data(), arena_);
    return true;
}

bool Codec::decode_godot(const GodotForm& form, const mcb_value& from, Ref to) {
    if (form.packing.kind != MCB_NIL)
        return decode_packed(from, to, form.packing);
    if (form.class_name) {
        Object object;
        if (!decode(from, object))
            return false;
        if (object && !gd::detail::is_class(object, form.class_name))
            return fail("the object is no " + std::string(form.class_name));
        return *static_cast<Object*>(to.data()) = std::move(object), true;
    }
    const VariantType type = type_of_kind(form.kind);
    const bool is_text = is_name(form.kind) && (from.kind == MCB_TEXT || is_name(from.kind));
    const bool is_none =
        from.kind == MCB_NIL && (type == VariantType::Callable || type == VariantType::Signal);
    if (from.kind == form.kind || form.kind == MCB_ANY || is_text || is_none)
        return form.get(from, to.data()), true;
    if (form.as_vector)
        return decode(from, form.as_vector(to.data()));
    return mismatch(from, std::string("a ") + facts(type).name);
}

} // namespace mirrorc::bridge::detail

void mirrorc::gd::detail::add_class(std::uint64_t type, const char* name) {
    bridge::detail::forms().try_emplace(type, bridge::detail::GodotForm{MCB_OBJECT, name});
}
