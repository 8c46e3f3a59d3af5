// Serialises the members that are not properties, for a reload. The bytes contain no address, so
// the new build shares nothing with the old one.
#pragma once

#include <mirrorc/bridge.h>

MIRRORC_QUIET_BEGIN

namespace mirrorc::bridge {

namespace rows {

/// What a member may mean to the other members of its object.
enum class Role : std::uint8_t {
    /// It says nothing about other members.
    Value,
    /// It may say that another member is ready for use.
    Flag,
    /// It may count or index the elements of another member.
    Count,
    /// It is a function or constant text, which may be stored in the library itself.
    Code,
    /// It contains data that a `Flag` or a `Count` may describe.
    Holder,
};

struct Unmarked {
    const char* name;
    Role role = Role::Holder;
    void* value = nullptr;
    /// Appends the value to `bytes`. Returns false if the value cannot be kept.
    bool (*write)(const void* value, std::string& bytes) = nullptr;
    /// Restores the value. This is null if `write` accepts only an empty value.
    void (*read)(void* value, std::string_view& bytes) = nullptr;
};

using UnmarkedVisitor = Callback<void(const Unmarked&)>;

struct UnmarkedMembers {
    /// The names of the unmarked members of structs that are in containers or behind pointers.
    const char* elsewhere = "";
    /// Visits the unmarked members that are stored in the object itself, always in the same order.
    void (*each)(void* object, UnmarkedVisitor show) = nullptr;
    /// A hash that changes with the fields of the class, and with the types of these members.
    std::uint64_t layout = 0;
    bool has_destructor = false;
};

} // namespace rows

/// Each struct here is a carrier, which serialises one family of types. mirrorc chooses a carrier
/// for each member, and the compiler confirms the choice with `suits`.
namespace carry {

using mirrorc::detail::is_valid;

/// Returns the id of the host's object whose class or base `cpp_id` is at this address, or zero.
std::uint64_t id_of_base(const void* address, std::uint64_t cpp_id);
/// Does the reverse. Returns null if the object is gone, or has no such base.
void* base_of_id(std::uint64_t id, std::uint64_t cpp_id);

template <class T>
using SizeOf = decltype(sizeof(T));
template <class T>
using EmptyCall = decltype(std::declval<const T&>().empty());
template <class T>
using ExpiredCall = decltype(std::declval<const T&>().expired());

/// The carrier for a member that cannot be kept. Nothing is lost if the member is empty.
struct Nothing {
    template <class T>
    static constexpr bool suits() {
        return false;
    }

    template <class T>
    static bool is_empty(const T& value) {
        if constexpr (is_valid<EmptyCall, T>)
            return value.empty();
        else if constexpr (is_valid<ExpiredCall, T>)
            return value.expired();
        else if constexpr (std::is_constructible_v<bool, const T&> && !std::is_array_v<T>)
            return !value;
        else
            return false;
    }
};

struct Bytes {
    template <class T>
    static constexpr bool suits() {
        if constexpr (is_valid<SizeOf, T>)
            return std::is_trivially_copyable_v<T>;
        return false;
    }

    /// An empty class may share its address with another member.
    template <class T>
    static constexpr std::size_t size = std::is_empty_v<T> ? 0 : sizeof(T);

    template <class T>
    static bool write(const T& value, std::string& bytes) {
        bytes.append(&reinterpret_cast<const char&>(value), size<T>);
        return true;
    }

    template <class T>
    static void read(T& value, std::string_view& bytes) {
        bytes.remove_prefix(bytes.copy(&reinterpret_cast<char&>(value), size<T>));
    }

    template <class T>
    static T take(std::string_view& bytes) {
        T value{};
        read(value, bytes);
        return value;
    }
};

struct Pointer {
    template <class T>
    static constexpr bool suits() {
        return std::is_pointer_v<T>;
    }

    template <class T>
    static bool write(T* pointer, std::string& bytes) {
        const std::uint64_t id = pointer ? id_of_base(pointer, cpp_id<std::remove_cv_t<T>>) : 0;
        return (id != 0 || !pointer) && Bytes::write(id, bytes);
    }

    template <class T>
    static void read(T*& pointer, std::string_view& bytes) {
        const auto id = Bytes::take<std::uint64_t>(bytes);
        pointer = static_cast<T*>(base_of_id(id, cpp_id<std::remove_cv_t<T>>));
    }
};

struct Handle {
    template <class T>
    static constexpr bool suits() {
        return std::is_base_of_v<Object, T>;
    }

    static bool write(const Object& object, std::string& bytes) {
        return Bytes::write(object.id(), bytes);
    }

    static void read(Object& object, std::string_view& bytes) {
        object = Object(Bytes::take<std::uint64_t>(bytes));
    }
};

struct Atomic {
    template <class T>
    static constexpr bool suits() {
        return std::is_default_constructible_v<typename T::value_type>;
    }

    template <class T>
    static bool write(const T& atomic, std::string& bytes) {
        return Bytes::write(atomic.load(), bytes);
    }

    template <class T>
    static void read(T& atomic, std::string_view& bytes) {
        atomic.store(Bytes::take<typename T::value_type>(bytes));
    }
};

/// Returns whether an element of this type can be constructed and then read.
template <class Carrier, class T>
constexpr bool can_make() {
    if constexpr (Carrier::template suits<T>())
        return std::is_default_constructible_v<T> && std::is_move_constructible_v<T>;
    return false;
}

/// Removes the `const` from the key of a map's entry, so that the entry can be read before it is
/// inserted.
template <class T>
struct Loose {
    using Type = T;
};

template <class Key, class Element>
struct Loose<std::pair<const Key, Element>> {
    using Type = std::pair<Key, Element>;
};

template <class Inner>
struct List {
    template <class T>
    using Element = typename Loose<typename T::value_type>::Type;

    template <class T>
    static constexpr bool suits() {
        return can_make<Inner, Element<T>>();
    }

    template <class T>
    static bool write(const T& list, std::string& bytes) {
        Bytes::write(std::uint64_t{list.size()}, bytes);
        for (const typename T::value_type& element : list) {
            if (!Inner::write(element, bytes))
                return false;
        }
        return true;
    }

    template <class T>
    static void read(T& list, std::string_view& bytes) {
        list.clear();
        for (auto left = Bytes::take<std::uint64_t>(bytes); left != 0; --left) {
            Element<T> element = Element<T>();
            Inner::read(element, bytes);
            list.insert(list.end(), std::move(element));
        }
    }
};

template <class Inner>
struct Array {
    template <class T>
    static constexpr bool suits() {
        return Inner::template suits<std::remove_reference_t<decltype(std::declval<T&>()[0])>>();
    }

    template <class T>
    static bool write(const T& array, std::string& bytes) {
        bool is_whole = true;
        for (const auto& element : array)
            is_whole = is_whole && Inner::write(element, bytes);
        return is_whole;
    }

    template <class T>
    static void read(T& array, std::string_view& bytes) {
        for (auto& element : array)
            Inner::read(element, bytes);
    }
};

template <class Inner>
struct Optional {
    template <class T>
    static constexpr bool suits() {
        return can_make<Inner, typename T::value_type>();
    }

    template <class T>
    static bool write(const T& optional, std::string& bytes) {
        return Bytes::write(optional.has_value(), bytes) &&
               (!optional.has_value() || Inner::write(*optional, bytes));
    }

    template <class T>
    static void read(T& optional, std::string_view& bytes) {
        optional.reset();
        if (Bytes::take<bool>(bytes))
            Inner::read(optional.emplace(), bytes);
    }
};

template <class First, class Second>
struct Pair {
    template <class T>
    struct Halves;

    template <class A, class B>
    struct Halves<std::pair<A, B>> {
        static constexpr bool suit = First::template suits<A>() && Second::template suits<B>();
    };

    template <class T>
    static constexpr bool suits() {
        return Halves<T>::suit;
    }

    template <class T>
    static bool write(const T& pair, std::string& bytes) {
        return First::write(pair.first, bytes) && Second::write(pair.second, bytes);
    }

    template <class T>
    static void read(T& pair, std::string_view& bytes) {
        First::read(pair.first, bytes);
        Second::read(pair.second, bytes);
    }
};

template <class Carrier, class T>
rows::Unmarked describe(const char* name, rows::Role role, T& value) {
    void* const address = &reinterpret_cast<char&>(value);
    if constexpr (Carrier::template suits<T>()) {
        return {
            name, role, address,
            [](const void* it, std::string& bytes) {
                return Carrier::write(*static_cast<const T*>(it), bytes);
            },
            [](void* it, std::string_view& bytes) { Carrier::read(*static_cast<T*>(it), bytes); }};
    } else {
        return {name, role == rows::Role::Code ? role : rows::Role::Holder, address,
                [](const void* it, std::string&) {
                    return Nothing::is_empty(*static_cast<const T*>(it));
                }};
    }
}

/// A macro that mirrorc's parse did not have may hide an unmarked member from the compiler.
template <class T, class Use>
void if_it_compiles(T* object, const Use& use) {
    if constexpr (std::is_invocable_v<const Use&, T&>)
        use(*object);
}

} // namespace carry
} // namespace mirrorc::bridge

MIRRORC_QUIET_END

// The body of `UnmarkedMembers::each` uses these macros. The carrier comes last, since it may
// contain commas.
#define MIRRORC_SHOW_UNMARKED(path, role, ...)                                                     \
    carry::if_it_compiles(                                                                         \
        static_cast<MirrorcType*>(object), [&](auto& self) -> decltype(void(self.path)) {          \
            show(carry::describe<__VA_ARGS__>(#path, mirrorc_rows::Role::role, self.path));        \
        })

#define MIRRORC_SHOW_UNMARKED_BY_COPY(path, role, ...)                                             \
    carry::if_it_compiles(                                                                         \
        static_cast<MirrorcType*>(object), [&](auto& self) -> decltype(void(self.path)) {          \
            auto copy = self.path;                                                                 \
            show(carry::describe<__VA_ARGS__>(#path, mirrorc_rows::Role::role, copy));             \
            self.path = copy;                                                                      \
        })
