// Godot's vectors, transforms and other values that contain only numbers, with Godot's layout.
//
// Each converts to the Godot type of the same name. This header has their arithmetic and a few free
// functions. Call Godot's other methods of a value through `gd::Variant::call`.
//
// Each type is a specialisation of one template, so that reflection treats them all as arrays.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/adaptor.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace mirrorc::gd {

/// `Count` numbers that make up the value whose `VariantType` has the number `Code`.
template <class Number, std::size_t Count, int Code>
struct Builtin;

/// A point or a direction in 2D, with `x` and `y`.
using Vector2 = Builtin<float, 2, 5>;
/// A point on a 2D grid, with `x` and `y`.
using Vector2i = Builtin<std::int32_t, 2, 6>;
/// A rectangle along the axes, with `position` and `size`.
using Rect2 = Builtin<float, 4, 7>;
/// A rectangle on a grid, with `position` and `size`.
using Rect2i = Builtin<std::int32_t, 4, 8>;
/// A point or a direction in 3D, with `x`, `y` and `z`.
using Vector3 = Builtin<float, 3, 9>;
/// A point on a 3D grid, with `x`, `y` and `z`.
using Vector3i = Builtin<std::int32_t, 3, 10>;
/// The axes `x` and `y`, and an `origin`. The default is the identity.
using Transform2D = Builtin<float, 6, 11>;
/// Four floats, named `x`, `y`, `z` and `w`.
using Vector4 = Builtin<float, 4, 12>;
/// Four integers, named `x`, `y`, `z` and `w`.
using Vector4i = Builtin<std::int32_t, 4, 13>;
/// A `normal`, and the distance `d` from the origin.
using Plane = Builtin<float, 4, 14>;
/// A rotation, with `x`, `y`, `z` and `w`. The default is the identity.
using Quaternion = Builtin<float, 4, 15>;
/// A box along the axes, with `position` and `size`.
using AABB = Builtin<float, 6, 16>;
/// A 3 by 3 matrix, stored as `rows`. GDScript's `x`, `y` and `z` are its columns.
using Basis = Builtin<float, 9, 17>;
/// A `basis` and an `origin`. The default is the identity.
using Transform3D = Builtin<float, 12, 18>;
/// A 4 by 4 matrix, with the columns `x`, `y`, `z` and `w`. The default is the identity.
using Projection = Builtin<float, 16, 19>;
/// A colour, with `r`, `g`, `b` and `a`. The default is opaque black.
using Color = Builtin<float, 4, 20>;
/// The `id` of a resource in one of Godot's servers.
using RID = Builtin<std::uint64_t, 1, 23>;

// clang-format off
template <> struct Builtin<float, 2, 5> { float x = 0, y = 0; };
template <> struct Builtin<std::int32_t, 2, 6> { std::int32_t x = 0, y = 0; };
template <> struct Builtin<float, 4, 7> { Vector2 position = {}, size = {}; };
template <> struct Builtin<std::int32_t, 4, 8> { Vector2i position = {}, size = {}; };
template <> struct Builtin<float, 3, 9> { float x = 0, y = 0, z = 0; };
template <> struct Builtin<std::int32_t, 3, 10> { std::int32_t x = 0, y = 0, z = 0; };
template <> struct Builtin<float, 6, 11> { Vector2 x = {1, 0}, y = {0, 1}, origin = {}; };
template <> struct Builtin<float, 4, 12> { float x = 0, y = 0, z = 0, w = 0; };
template <> struct Builtin<std::int32_t, 4, 13> { std::int32_t x = 0, y = 0, z = 0, w = 0; };
template <> struct Builtin<float, 4, 14> { Vector3 normal = {}; float d = 0; };
template <> struct Builtin<float, 4, 15> { float x = 0, y = 0, z = 0, w = 1; };
template <> struct Builtin<float, 6, 16> { Vector3 position = {}, size = {}; };
template <> struct Builtin<float, 9, 17> { Vector3 rows[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}; };
template <> struct Builtin<float, 12, 18> { Basis basis = {}; Vector3 origin = {}; };
template <> struct Builtin<float, 16, 19> {
    Vector4 x = {1, 0, 0, 0}, y = {0, 1, 0, 0}, z = {0, 0, 1, 0}, w = {0, 0, 0, 1};
};
template <> struct Builtin<float, 4, 20> { float r = 0, g = 0, b = 0, a = 1; };
template <> struct Builtin<std::uint64_t, 1, 23> { std::uint64_t id = 0; };
// clang-format on

namespace detail {

template <class Number, std::size_t Count, int Code>
std::array<Number, Count> numbers_of(const Builtin<Number, Count, Code>& value) {
    std::array<Number, Count> all;
    static_assert(sizeof all == sizeof value);
    std::memcpy(all.data(), &value, sizeof all);
    return all;
}

template <class T>
T from_numbers(const decltype(numbers_of(T()))& all) {
    T value;
    std::memcpy(static_cast<void*>(&value), all.data(), sizeof all);
    return value;
}

/// `T`, if it is a vector or a colour.
template <class T>
using IfVector = std::enable_if_t<std::is_same_v<T, Vector2> || std::is_same_v<T, Vector2i> ||
                                      std::is_same_v<T, Vector3> || std::is_same_v<T, Vector3i> ||
                                      std::is_same_v<T, Vector4> || std::is_same_v<T, Vector4i> ||
                                      std::is_same_v<T, Color>,
                                  T>;

template <class T>
using NumberOf = typename decltype(numbers_of(std::declval<T>()))::value_type;

template <class T, class Combine>
T each(const T& left, const T& right, Combine combine) {
    auto all = numbers_of(left);
    const auto others = numbers_of(right);
    for (std::size_t at = 0; at < all.size(); ++at)
        all[at] = combine(all[at], others[at]);
    return from_numbers<T>(all);
}

template <class T>
struct WithFloats {
    using Type = T;
};
/// Godot numbers each integer vector right after the float vector of its size.
template <std::size_t Count, int Code>
struct WithFloats<Builtin<std::int32_t, Count, Code>> {
    using Type = Builtin<float, Count, Code - 1>;
};

/// The type of a vector that is scaled by a `Factor`. It has floats if either of them does.
template <class T, class Factor,
          class = std::enable_if_t<std::is_convertible_v<const Factor&, double>>>
using Scaled = std::conditional_t<std::is_integral_v<decltype(+std::declval<const Factor&>())>,
                                  IfVector<T>, typename WithFloats<T>::Type>;

template <class To, class From>
To converted(const From& vector) {
    const auto given = numbers_of(vector);
    auto all = numbers_of(To());
    for (std::size_t at = 0; at < all.size(); ++at)
        all[at] = static_cast<NumberOf<To>>(given[at]);
    return from_numbers<To>(all);
}

/// Returns a vector in which every component is `number`.
template <class T, class Number>
T filled(const Number& number) {
    auto all = numbers_of(T());
    all.fill(static_cast<NumberOf<T>>(+number));
    return from_numbers<T>(all);
}

/// `T&`, if `T` is one of these values and an operation's `Result` can be stored in it.
template <class T, class Result, class = NumberOf<T>>
using IfAssignable = std::enable_if_t<std::is_same_v<T, Result>, T&>;

} // namespace detail

/// Compares every number exactly.
template <class N, std::size_t Count, int Code>
bool operator==(const Builtin<N, Count, Code>& left, const Builtin<N, Count, Code>& right) {
    return detail::numbers_of(left) == detail::numbers_of(right);
}

/// The opposite of `==`.
template <class N, std::size_t Count, int Code>
bool operator!=(const Builtin<N, Count, Code>& left, const Builtin<N, Count, Code>& right) {
    return !(left == right);
}

/// Adds two vectors or colours.
template <class T>
detail::IfVector<T> operator+(const T& left, const T& right) {
    return detail::each(left, right, [](auto a, auto b) { return a + b; });
}

/// Subtracts two vectors or colours.
template <class T>
detail::IfVector<T> operator-(const T& left, const T& right) {
    return detail::each(left, right, [](auto a, auto b) { return a - b; });
}

/// Negates a vector. As in Godot, a colour is inverted instead, including its alpha.
template <class T>
detail::IfVector<T> operator-(const T& vector) {
    return detail::each(vector, vector,
                        [](auto a, auto) { return std::is_same_v<T, Color> ? 1 - a : -a; });
}

/// Multiplies two vectors or colours, component by component.
template <class T>
detail::IfVector<T> operator*(const T& left, const T& right) {
    return detail::each(left, right, [](auto a, auto b) { return a * b; });
}

/// Divides two vectors or colours, component by component.
template <class T>
detail::IfVector<T> operator/(const T& left, const T& right) {
    return detail::each(left, right, [](auto a, auto b) { return a / b; });
}

/// Scales a vector or a colour. As in GDScript, a `Vector2i` times a float is a `Vector2`.
template <class T, class Factor, class Result = detail::Scaled<T, Factor>>
Result operator*(const T& vector, const Factor& factor) {
    return detail::converted<Result>(vector) * detail::filled<Result>(factor);
}

/// Returns `vector * factor`.
template <class Factor, class T>
detail::Scaled<T, Factor> operator*(const Factor& factor, const T& vector) {
    return vector * factor;
}

/// Divides a vector or a colour. As in GDScript, a `Vector2i` divided by a float is a `Vector2`.
template <class T, class Divisor, class Result = detail::Scaled<T, Divisor>>
Result operator/(const T& vector, const Divisor& divisor) {
    return detail::converted<Result>(vector) / detail::filled<Result>(divisor);
}

/// The dot product.
template <class T, class = detail::IfVector<T>>
detail::NumberOf<T> dot(const T& left, const T& right) {
    detail::NumberOf<T> sum = 0;
    for (const auto product : detail::numbers_of(left * right))
        sum += product;
    return sum;
}

/// The length of a vector.
template <class T, class = detail::IfVector<T>>
float length(const T& vector) {
    // This converts first, because the square of an integer may overflow.
    const auto floats = detail::converted<typename detail::WithFloats<T>::Type>(vector);
    return std::sqrt(dot(floats, floats));
}

/// Returns the vector with the same direction and a length of one. A zero vector stays zero.
template <std::size_t Count, int Code>
detail::IfVector<Builtin<float, Count, Code>>
normalized(const Builtin<float, Count, Code>& vector) {
    const float size = length(vector);
    return size > 0 ? vector / size : vector;
}

/// Rotates a vector by an angle in radians.
inline Vector2 rotated(Vector2 vector, float angle) {
    const float sine = std::sin(angle);
    const float cosine = std::cos(angle);
    return {vector.x * cosine - vector.y * sine, vector.x * sine + vector.y * cosine};
}

/// Transforms a point.
inline Vector2 operator*(const Transform2D& transform, Vector2 point) {
    return transform.x * point.x + transform.y * point.y + transform.origin;
}

/// Returns the transform that applies `child` and then `parent`. This is a template so that `parent
/// * {1, 2}` still transforms a point.
template <class T, class = std::enable_if_t<std::is_same_v<T, Transform2D>>>
Transform2D operator*(const Transform2D& parent, const T& child) {
    const Transform2D axes = {parent.x, parent.y, {}};
    return {axes * child.x, axes * child.y, parent * child.origin};
}

/// Transforms a direction.
inline Vector3 operator*(const Basis& basis, Vector3 vector) {
    return {dot(basis.rows[0], vector), dot(basis.rows[1], vector), dot(basis.rows[2], vector)};
}

/// Transforms a point.
inline Vector3 operator*(const Transform3D& transform, Vector3 point) {
    return transform.basis * point + transform.origin;
}

/// Does `left = left + right`.
template <class T, class Right>
auto operator+=(T& left, const Right& right) -> detail::IfAssignable<T, decltype(left + right)> {
    return left = left + right;
}

/// Does `left = left - right`.
template <class T, class Right>
auto operator-=(T& left, const Right& right) -> detail::IfAssignable<T, decltype(left - right)> {
    return left = left - right;
}

/// Does `left = left * right`. It does not compile for an integer vector and a float.
template <class T, class Right>
auto operator*=(T& left, const Right& right) -> detail::IfAssignable<T, decltype(left * right)> {
    return left = left * right;
}

/// Does `left = left / right`. It does not compile for an integer vector and a float.
template <class T, class Right>
auto operator/=(T& left, const Right& right) -> detail::IfAssignable<T, decltype(left / right)> {
    return left = left / right;
}

} // namespace mirrorc::gd

template <class Number, std::size_t Count, int Code>
struct mirrorc::Adaptor<mirrorc::gd::Builtin<Number, Count, Code>> {
    static Number& at(gd::Builtin<Number, Count, Code>& value, std::size_t index) {
        return reinterpret_cast<Number*>(&value)[index];
    }
};

#include <mirrorc/detail/restore_macros.h>
