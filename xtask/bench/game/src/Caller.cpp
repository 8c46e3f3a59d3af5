#include "Caller.h"

#include <gdextension_interface.h>
#include <godot_classes.h>

#include <cstdio>
#include <ctime>

/// by_hand.cpp defines this.
extern "C" GDExtensionInterfaceGetProcAddress by_hand_interface();

namespace {

namespace gd = mirrorc::gd;

constexpr int calls = 20000;

/// Godot's function, with plain pointers for its opaque ones.
template <class Function>
Function* api(const char* name) {
    return reinterpret_cast<Function*>(by_hand_interface()(name));
}

void* name(const char* text) {
    void* made = nullptr;
    api<void(void**, const char*)>("string_name_new_with_utf8_chars")(&made, text);
    return made;
}

const void* method(const char* owner, const char* own, std::int64_t hash) {
    void* const names[] = {name(owner), name(own)};
    using Find = const void*(const void*, const void*, std::int64_t);
    return api<Find>("classdb_get_method_bind")(&names[0], &names[1], hash);
}

double nanoseconds() {
    timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e9 * static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec);
}

template <class Call>
__attribute__((noinline)) void measure(const char* label, const char* side, Call call) {
    double sum = 0;
    const double start = nanoseconds();
    for (int at = 0; at < calls; ++at)
        sum += static_cast<double>(call(at));
    std::printf("%s\t%s\t%f\t%f\n", label, side, (nanoseconds() - start) / calls, sum);
}

} // namespace

void Caller::Run(int turns) {
    const auto node = gd::self<gd::Node2D>(this);
    const auto child = gd::create<gd::Node2D>();
    const gd::StringName group = "mobs";
    node.add_child(child);
    node.add_to_group(group);
    node.set_position({3, 4});
    node.set_z_index(5);

    const auto call =
        api<void(const void*, void*, const void* const*, void*)>("object_method_bind_ptrcall");
    const auto find = api<void*(std::uint64_t)>("object_get_instance_from_id");
    const auto new_string =
        api<std::int64_t(void*, const char*, std::int64_t)>("string_new_with_utf8_chars_and_len2");
    using Destroy = void (*)(void*);
    const Destroy destroy_string =
        api<Destroy(int)>("variant_get_ptr_destructor")(GDEXTENSION_VARIANT_TYPE_STRING);
    void* const object = find(node.id());
    void* const other = find(child.id());
    void* const group_name = name("mobs");
    const void* const get_z_index = method("CanvasItem", "get_z_index", 3905245786);
    const void* const set_position = method("Node2D", "set_position", 743155724);
    const void* const to_global = method("Node2D", "to_global", 2656412154);
    const void* const is_in_group = method("Node", "is_in_group", 2619796661);
    const void* const is_ancestor_of = method("Node", "is_ancestor_of", 3093956946);
    const void* const is_class = method("Object", "is_class", 3927539163);
    const void* const get_parent = method("Node", "get_parent", 3160264692);
    const auto with = [&](auto result, const void* bind, void* self, const void* argument) {
        call(bind, self, &argument, &result);
        return result;
    };
    const auto compare = [&](const char* label, auto generated, auto by_hand) {
        for (int turn = 0; turn < turns; ++turn) {
            measure(label, "Typed", generated);
            measure(label, "ByHand", by_hand);
        }
    };

    compare(
        "an integer out", [&](int) { return node.get_z_index(); },
        [&](int) { return with(std::int64_t(), get_z_index, object, nullptr); });
    compare(
        "a Vector2 in", [&](int at) { return child.set_position({float(at), 1}), 0; },
        [&](int at) {
            const gd::Vector2 place = {float(at), 1};
            return with(0, set_position, other, &place);
        });
    compare(
        "a Vector2 in and out", [&](int at) { return node.to_global({float(at), 1}).x; },
        [&](int at) {
            const gd::Vector2 place = {float(at), 1};
            return with(gd::Vector2(), to_global, object, &place).x;
        });
    compare(
        "a StringName in", [&](int) { return node.is_in_group(group); },
        [&](int) { return with(false, is_in_group, object, &group_name); });
    compare(
        "an object in", [&](int) { return node.is_ancestor_of(child); },
        [&](int) { return with(false, is_ancestor_of, object, &other); });
    compare(
        "a String in", [&](int) { return node.is_class("CanvasItem"); },
        [&](int) {
            void* text;
            new_string(&text, "CanvasItem", 10);
            const bool result = with(false, is_class, object, &text);
            destroy_string(&text);
            return result;
        });
    compare(
        "an object out", [&](int) { return child.get_parent() == node; },
        [&](int) {
            return with(static_cast<void*>(nullptr), get_parent, other, nullptr) == object;
        });
    std::fflush(stdout);
}
