// A hash of the layout of a class as one source sees it: the offset and size of each property, and
// whether it is a float. The hash becomes part of two symbols, so that the linker compares it
// between sources. See same_class.h, and `MirrorcNotLinkedOrChangedByAMacro` in body.h.
#pragma once

namespace mirrorc::detail {

using LayoutHash = unsigned long long;

/// Distinguishes a float from an integer of the same size.
template <class T>
constexpr LayoutHash number_kind = 0;
template <>
inline constexpr LayoutHash number_kind<float> = 1;
template <>
inline constexpr LayoutHash number_kind<double> = 1;

// The first overload is the better match. It is not viable for a type without `MirrorcLayout`.
template <class T, LayoutHash Hash = T::MirrorcLayout()>
constexpr LayoutHash layout_of(int) {
    return Hash;
}
template <class T>
constexpr LayoutHash layout_of(long) {
    return 0;
}

} // namespace mirrorc::detail

// clang-format off
#if defined(MIRRORC_NO_BODY_CHECKS)

#define MIRRORC_LAYOUT_BEGIN
#define MIRRORC_LAYOUT_FIELD(name)
#define MIRRORC_LAYOUT_END

#else

#define MIRRORC_LAYOUT_BEGIN                                                                       \
    MIRRORC_OFFSETS_BEGIN                                                                          \
    static constexpr ::mirrorc::detail::LayoutHash MirrorcLayout() {                               \
        ::mirrorc::detail::LayoutHash mirrorc_hash = 0;

// An error here means that this source sees no member of that name, although mirrorc's parse did.
#define MIRRORC_LAYOUT_FIELD(name)                                                                 \
        mirrorc_hash = mirrorc_hash * 1000003 + __builtin_offsetof(MirrorcSelf, name);             \
        mirrorc_hash = mirrorc_hash * 1000003 + 2 * sizeof(MirrorcSelf::name) +                    \
                       ::mirrorc::detail::number_kind<decltype(MirrorcSelf::name)>;

#define MIRRORC_LAYOUT_END                                                                         \
        return mirrorc_hash;                                                                       \
    }                                                                                              \
    MIRRORC_QUIET_END

#endif
// clang-format on
