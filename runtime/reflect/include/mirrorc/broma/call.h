// Calls into a library that is known only by addresses. This part needs no standard library.
#pragma once

#include <mirrorc/config.h>

#include <stddef.h>
#include <stdint.h>

// Addresses and offsets are valid on one platform only, so each generated header checks for its
// own.
#if defined(_MSC_VER) && defined(_M_X64)
#define MIRRORC_BROMA_WIN
#elif defined(__ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__) && defined(__aarch64__)
#define MIRRORC_BROMA_IOS
#elif defined(__APPLE__) && defined(__aarch64__)
#define MIRRORC_BROMA_M1
#elif defined(__APPLE__) && defined(__x86_64__)
#define MIRRORC_BROMA_IMAC
#elif defined(__ANDROID__) && defined(__aarch64__)
#define MIRRORC_BROMA_ANDROID64
#elif defined(__ANDROID__) && defined(__arm__)
#define MIRRORC_BROMA_ANDROID32
#elif defined(__linux__) && !defined(__ANDROID__) && defined(__x86_64__)
#define MIRRORC_BROMA_LINUX
#endif

namespace mirrorc::broma {

struct Detour;

/// The functions that the host program supplies, through `<Module>_broma::attach`.
struct Host {
    /// Returns the base address of the binary that a Broma file describes, or zero if it is not
    /// loaded. `file` is the Broma file's name without its folder.
    uintptr_t (*base)(const char* file) = nullptr;
    /// Looks up a symbol in that binary, as `dlsym` or `GetProcAddress` does. It is called for each
    /// call of a function that has `[[link]]` and no address.
    void* (*symbol)(const char* file, const char* name) = nullptr;
    /// Stores in `original` a way to run `target`, and then sends every call of `target` to
    /// `replacement`. It returns false if it cannot. Without this or `chain`, nothing can be
    /// hooked.
    bool (*install)(void* target, void* replacement, void** original) = nullptr;
    /// Replaces `install`, for a hook library that chains the detours of one function. When
    /// `replacement` calls `target`, the next detour runs, and after the last one the function
    /// runs.
    bool (*chain)(const Detour& detour) = nullptr;
    /// Removes a detour. Without this, a detour stays installed after its last hook is removed.
    void (*remove)(void* target) = nullptr;
    /// This is called for a class that no Broma file describes, with the name in its type
    /// information. It returns the name of a Broma class whose virtual functions that class can be
    /// assumed to have, or null.
    const char* (*class_of)(const char* name) = nullptr;
    /// Receives the error of each selector that fails. If it is null, errors go to standard error.
    void (*report)(const char* message) = nullptr;
    /// Says whether the library has run-time type information. Under MSVC, its absence cannot be
    /// detected.
    bool has_rtti = true;
};

/// Throws a `std::runtime_error` with these words. With exceptions turned off it aborts.
template <class... Words>
[[noreturn]] void fail(Words... words);

/// This type cannot be instantiated, so a constructor that takes it only changes how its class is
/// laid out.
struct Never {
    ~Never() = delete;
};

template <class T, size_t Length>
using Array = T[Length];

/// The first base of a generated class whose real class introduces a virtual table. A real virtual
/// function would let the compiler assume that objects have the generated class's table.
template <class Owner>
struct Table {
    void* const* mirrorc_table;
};

template <class T>
struct Rows {
    T* first = nullptr;
    size_t count = 0;

    constexpr Rows() = default;
    template <size_t Count>
    constexpr Rows(T (&rows)[Count]) : first(rows), count(Count) {}

    T* begin() const { return first; }
    T* end() const { return first + count; }

    /// Does a binary search. `order` is negative for a row before the wanted one, and positive for
    /// a row after it.
    template <class Order>
    T* find(Order order) const {
        for (size_t low = 0, high = count; low < high;) {
            const size_t middle = (low + high) / 2;
            const int side = order(first[middle]);
            if (side == 0)
                return first + middle;
            (side < 0 ? low : high) = middle + (side < 0);
        }
        return nullptr;
    }
};

/// How a parameter or a result is passed. A reference counts as a pointer, and `void` as a byte.
struct Passed {
    enum Kind { Integer, Floating, Class };

    Kind kind;
    size_t size;
};

/// The detour that `Host::chain` is asked to install.
struct Detour {
    void* target;
    /// A free function. For a member function, its first parameter is `this`.
    void* replacement;
    /// The name of the function's class.
    const char* owner;
    bool is_member;
    Passed result;
    /// The parameters, without `this`.
    Rows<const Passed> parameters;
};

/// A member function and the `this` that it expects.
struct Target {
    void* function;
    void* self;
};

inline void* shifted(const void* object, ptrdiff_t offset) {
    return const_cast<char*>(static_cast<const char*>(object)) + offset;
}

inline void* const* table_of(const void* object) {
    return *static_cast<void* const* const*>(object);
}

inline Target slot(size_t index, const void* object, ptrdiff_t this_offset = 0) {
    void* const self = shifted(object, this_offset);
    return {table_of(self)[index], self};
}

inline int compare(const char* a, const char* b) {
    for (; *a != '\0' && *a == *b; ++a)
        ++b;
    return static_cast<unsigned char>(*a) - static_cast<unsigned char>(*b);
}

struct File {
    const char* name;
    uintptr_t base = 0;
    decltype(Host::symbol) symbol = nullptr;

    void* at(uint64_t address) const {
        if (base == 0)
            fail("the base address of ", name, " is not known; the host must attach its module");
        return reinterpret_cast<void*>(base + static_cast<uintptr_t>(address));
    }

    /// Returns the first of the space-separated `symbols` that the library exports, and fails if
    /// there is none.
    void* at(const char* symbols) const {
        if (!symbol)
            fail("the host has not said how to find the symbols of ", name);
        void* const found = find(symbols);
        if (!found)
            fail("the library of ", name, " does not export ", symbols);
        return found;
    }

    /// Does the same search, but returns null if it finds nothing.
    void* find(const char* symbols) const {
        char one[1024];
        for (const char* next = symbols; *next != '\0'; next += *next == ' ') {
            size_t length = 0;
            for (; *next != '\0' && *next != ' '; ++next)
                one[length] = *next, length += length + 1 < sizeof one;
            one[length] = '\0';
            if (void* const found = symbol(name, one))
                return found;
        }
        return nullptr;
    }

    template <class Place>
    Target at(Place place, const void* object, ptrdiff_t this_offset = 0) const {
        return {at(place), shifted(object, this_offset)};
    }
};

struct Class;

/// An object as its most derived class.
struct Whole {
    /// It is null if no Broma file describes the class.
    const Class* described = nullptr;
    void* address = nullptr;
    const char* name = "a class without type information";
};

struct Library {
    Rows<File> files;
    /// The polymorphic classes, sorted by `Class::mangled`.
    Rows<const Class* const> classes;
    Host host = {};

    void attach(const Host& given) {
        host = given;
        for (File& file : files)
            file = {file.name, host.base ? host.base(file.name) : 0, host.symbol};
    }

    Whole whole(const void* object) const;
};

/// A function that can be hooked.
struct Site {
    uint64_t address = 0;
    ptrdiff_t this_offset = 0;
    /// The function's symbols, if it has no address.
    const char* symbols = nullptr;
    /// The detour calls this to run the function itself. It is null until there is a detour.
    void* original = nullptr;
    bool has_detour = false;
};

struct Base {
    const Class* described;
    ptrdiff_t offset;
};

struct Override {
    /// These are the hash of the name with the parameters, and the hash of the result type.
    uint64_t call, result;
    /// An override has an address or symbols, or neither if its location is unknown.
    uint64_t address;
    const char* symbols;
    ptrdiff_t this_offset = 0;
};

struct Class {
    const char* name;
    /// The name as it is in the class's type information.
    const char* mangled;
    Library* library;
    File* file;
    Rows<const Base> bases = {};
    /// The class's virtual functions, sorted by `call`.
    Rows<const Override> overrides = {};
    /// The functions that can be hooked, in the order of `Type::functions`.
    Rows<Site> sites = {};

    /// Finds the override that the object's class has, for a virtual function whose slot is not
    /// known.
    Target dispatch(const void* object, const char* function, uint64_t call,
                    uint64_t result) const {
        const Whole whole = library->whole(object);
        Found found;
        if (!whole.described || !search(*whole.described, whole.address, object, call, found))
            fail("no Broma file says which '", function, "' it is that ", whole.name, " has");
        const Override& row = *found.row;
        if ((row.address == 0 && !row.symbols) || row.result != result)
            fail(found.owner->name, " overrides '", function, "' at an address that is not known");
        const File& own = *found.owner->file;
        return {row.symbols ? own.at(row.symbols) : own.at(row.address),
                shifted(found.object, row.this_offset)};
    }

private:
    struct Found {
        const Class* owner = nullptr;
        const Override* row = nullptr;
        void* object = nullptr;
    };

    /// Returns true if the `outer` at `place` has `object` as a base of this class, or is it. It
    /// sets `found` to the most derived override between them.
    bool search(const Class& outer, void* place, const void* object, uint64_t call,
                Found& found) const {
        bool holds = &outer == this && place == object;
        for (const Base& base : outer.bases)
            holds =
                holds || search(*base.described, shifted(place, base.offset), object, call, found);
        const auto order = [&](const Override& it) { return (it.call > call) - (it.call < call); };
        if (const Override* row = holds ? outer.overrides.find(order) : nullptr)
            found = {&outer, row, place};
        return holds;
    }
};

inline Whole Library::whole(const void* object) const {
    Whole whole;
    const void* const information = host.has_rtti ? table_of(object)[-1] : nullptr;
    if (!information)
        return whole;
#if defined(_MSC_VER)
    // This is MSVC's complete object locator. It stores its own address and that of its type
    // descriptor as offsets from the image's base.
    const auto* const locator = static_cast<const int32_t*>(information);
    whole.address = shifted(object, -locator[1]);
    const char* const descriptor = static_cast<const char*>(information) - locator[5] + locator[3];
    whole.name = descriptor + 2 * sizeof(void*);
    const char* const mangled = whole.name + sizeof(".?AV") - 1;
#else
    whole.address = shifted(object, reinterpret_cast<const ptrdiff_t*>(table_of(object))[-2]);
    uintptr_t name = static_cast<const uintptr_t*>(information)[1];
#if defined(__APPLE__) && defined(__aarch64__)
    // The top bit says that the name is not unique.
    name &= UINTPTR_MAX >> 1;
#endif
    const char* const mangled = whole.name = reinterpret_cast<const char*>(name);
#endif
    if (const auto* row =
            classes.find([&](const Class* it) { return compare(it->mangled, mangled); })) {
        whole.described = *row;
    } else if (const char* const other = host.class_of ? host.class_of(whole.name) : nullptr) {
        for (const Class* candidate : classes)
            whole.described = compare(candidate->name, other) == 0 ? candidate : whole.described;
    }
    return whole;
}

/// Calls a member function by its plain address, and makes such an address for a hook.
template <class R, class... A>
struct Member {
    static constexpr bool has_object = true;

    template <class Handler>
    static R enter(void* self, A... arguments) {
        return Handler::run(self, arguments...);
    }

#if defined(_MSC_VER)
    // Under MSVC a member function returns every class in memory, and the result's address comes
    // after `this`. Only a real member function has that calling convention.
    struct Object {
        template <class Handler>
        R enter(A... arguments) {
            return Handler::run(this, arguments...);
        }
    };

    using Pointer = R (Object::*)(A...);

    static R call(Target target, A&... arguments) {
        const auto function = __builtin_bit_cast(Pointer, target.function);
        return (static_cast<Object*>(target.self)->*function)(static_cast<A&&>(arguments)...);
    }

    template <class Handler>
    static void* entry() {
        const Pointer function = &Object::template enter<Handler>;
        return __builtin_bit_cast(void*, function);
    }
#else
    static R call(Target target, A&... arguments) {
        const auto function = reinterpret_cast<R (*)(void*, A...)>(target.function);
        return function(target.self, static_cast<A&&>(arguments)...);
    }

    template <class Handler>
    static void* entry() {
        return reinterpret_cast<void*>(&enter<Handler>);
    }
#endif
};

/// Does what `Member` does, for a function without an object.
template <class R, class... A>
struct Static {
    static constexpr bool has_object = false;

    static R call(void* function, A&... arguments) {
        return reinterpret_cast<R (*)(A...)>(function)(static_cast<A&&>(arguments)...);
    }

    static R call(Target target, A&... arguments) { return call(target.function, arguments...); }

    template <class Handler>
    static R enter(A... arguments) {
        return Handler::run(nullptr, arguments...);
    }

    template <class Handler>
    static void* entry() {
        return reinterpret_cast<void*>(&enter<Handler>);
    }
};

} // namespace mirrorc::broma
