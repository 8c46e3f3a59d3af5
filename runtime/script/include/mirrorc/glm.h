// GLM's vectors, quaternion and matrices for reflection and scripts. Name this header in a
// `[[bind]]`. It reflects `glm::vec2`, `vec3`, `vec4`, `ivec2`, `ivec3`, `quat`, `mat3` and `mat4`
// as values with GLM's constructors and operators, so your properties and functions can use them.
//
// - It needs GLM 0.9.9 or later.
// - In Luau, `vec2` and `vec3` are the built-in `vector`.
// - In C#, write a scalar on the right: `v * 2`.
// - The fields of a matrix are its columns, `c0` to `c3`.
// - To add a function, write an inline one in your own header, and list that in `more_headers`.
// - Options that change GLM's layout, such as `GLM_FORCE_DEFAULT_ALIGNED_GENTYPES`, cause a compile
//   error.
//
// GLM is made of templates, which scripts cannot call. So each struct here describes the class that
// its `MirrorcStandsFor` names, and each function calls one instance of a template.
#pragma once

#include <cstddef>
#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#if GLM_VERSION_MAJOR == 0 && GLM_VERSION_PATCH < 9
#error "mirrorc/glm.h needs GLM 0.9.9 or later; reflect the types of an older GLM through aliases"
#endif

// The arguments of these macros are types, which cannot be put in parentheses.
// NOLINTBEGIN(bugprone-macro-parentheses)

namespace mirrorc::glm_preset {

struct vec2 {
    using MirrorcStandsFor = glm::vec2;
    vec2() = default;
    explicit vec2(float all);
    vec2(float x, float y);
    float x, y;
};

struct vec3 {
    using MirrorcStandsFor = glm::vec3;
    vec3() = default;
    explicit vec3(float all);
    vec3(float x, float y, float z);
    vec3(const glm::vec2& xy, float z);
    explicit vec3(const glm::vec4& xyz);
    float x, y, z;
};

struct vec4 {
    using MirrorcStandsFor = glm::vec4;
    vec4() = default;
    explicit vec4(float all);
    vec4(float x, float y, float z, float w);
    vec4(const glm::vec3& xyz, float w);
    float x, y, z, w;
};

struct ivec2 {
    using MirrorcStandsFor = glm::ivec2;
    ivec2() = default;
    ivec2(int x, int y);
    int x, y;
};

struct ivec3 {
    using MirrorcStandsFor = glm::ivec3;
    ivec3() = default;
    ivec3(int x, int y, int z);
    int x, y, z;
};

struct quat {
    using MirrorcStandsFor = glm::quat;
    quat() = default;
    /// From angles about x, y and z, in radians.
    explicit quat(const glm::vec3& angles);
#ifdef GLM_FORCE_QUAT_DATA_XYZW
    quat(float x, float y, float z, float w);
#else
    quat(float w, float x, float y, float z);
#endif
#ifdef GLM_FORCE_QUAT_DATA_WXYZ
    float w, x, y, z;
#else
    float x, y, z, w;
#endif
};

/// Its fields are its columns.
struct mat3 {
    using MirrorcStandsFor = glm::mat3;
    mat3() = default;
    explicit mat3(float diagonal);
    mat3(const glm::vec3& c0, const glm::vec3& c1, const glm::vec3& c2);
    explicit mat3(const glm::mat4& corner);
    glm::vec3 c0, c1, c2;
};

/// Its fields are its columns.
struct mat4 {
    using MirrorcStandsFor = glm::mat4;
    mat4() = default;
    explicit mat4(float diagonal);
    mat4(const glm::vec4& c0, const glm::vec4& c1, const glm::vec4& c2, const glm::vec4& c3);
    explicit mat4(const glm::mat3& corner);
    glm::vec4 c0, c1, c2, c3;
};

static_assert(offsetof(quat, w) == offsetof(glm::quat, w),
              "define GLM_FORCE_QUAT_DATA_WXYZ, since this release of GLM stores w first");

#define MIRRORC_UNARY(Result, name, T)                                                             \
    inline Result name(const T& value) {                                                           \
        return glm::name(value);                                                                   \
    }

#define MIRRORC_BINARY(Result, name, Left, Right)                                                  \
    inline Result name(const Left& left, const Right& right) {                                     \
        return glm::name(left, right);                                                             \
    }

#define MIRRORC_ARITHMETIC(T, Number)                                                              \
    MIRRORC_BINARY(T, operator+, T, T)                                                             \
    MIRRORC_BINARY(T, operator-, T, T)                                                             \
    MIRRORC_BINARY(T, operator*, T, T)                                                             \
    MIRRORC_BINARY(T, operator*, T, Number)                                                        \
    MIRRORC_BINARY(T, operator*, Number, T)                                                        \
    MIRRORC_BINARY(bool, operator==, T, T)                                                         \
    MIRRORC_UNARY(T, operator-, T)

#define MIRRORC_VECTOR(T)                                                                          \
    MIRRORC_ARITHMETIC(T, float)                                                                   \
    MIRRORC_BINARY(T, operator/, T, T)                                                             \
    MIRRORC_BINARY(T, operator/, T, float)                                                         \
    MIRRORC_BINARY(float, dot, T, T)                                                               \
    MIRRORC_BINARY(float, distance, T, T)                                                          \
    MIRRORC_BINARY(T, reflect, T, T)                                                               \
    MIRRORC_UNARY(float, length, T)                                                                \
    MIRRORC_UNARY(T, normalize, T)                                                                 \
    MIRRORC_UNARY(T, abs, T)                                                                       \
    MIRRORC_UNARY(T, floor, T)                                                                     \
    MIRRORC_UNARY(T, radians, T)                                                                   \
    MIRRORC_UNARY(T, degrees, T)                                                                   \
    inline T(min)(const T& left, const T& right) {                                                 \
        return (glm::min)(left, right);                                                            \
    }                                                                                              \
    inline T(max)(const T& left, const T& right) {                                                 \
        return (glm::max)(left, right);                                                            \
    }                                                                                              \
    inline T clamp(const T& value, const T& least, const T& most) {                                \
        return glm::clamp(value, least, most);                                                     \
    }                                                                                              \
    inline T mix(const T& from, const T& to, float part) {                                         \
        return glm::mix(from, to, part);                                                           \
    }

#define MIRRORC_MATRIX(T, Column)                                                                  \
    MIRRORC_ARITHMETIC(T, float)                                                                   \
    MIRRORC_BINARY(Column, operator*, T, Column)                                                   \
    MIRRORC_UNARY(T, inverse, T)                                                                   \
    MIRRORC_UNARY(T, transpose, T)                                                                 \
    MIRRORC_UNARY(float, determinant, T)                                                           \
    MIRRORC_UNARY(glm::quat, quat_cast, T)

MIRRORC_VECTOR(glm::vec2)
MIRRORC_VECTOR(glm::vec3)
MIRRORC_VECTOR(glm::vec4)
MIRRORC_BINARY(glm::vec3, cross, glm::vec3, glm::vec3)

// Integer vectors have no division, because a script could crash the program by dividing by zero.
MIRRORC_ARITHMETIC(glm::ivec2, int)
MIRRORC_ARITHMETIC(glm::ivec3, int)

MIRRORC_ARITHMETIC(glm::quat, float)
MIRRORC_BINARY(glm::vec3, operator*, glm::quat, glm::vec3)
MIRRORC_BINARY(float, dot, glm::quat, glm::quat)
MIRRORC_BINARY(glm::quat, angleAxis, float, glm::vec3)
MIRRORC_BINARY(glm::quat, quatLookAt, glm::vec3, glm::vec3)
MIRRORC_UNARY(float, length, glm::quat)
MIRRORC_UNARY(glm::quat, normalize, glm::quat)
MIRRORC_UNARY(glm::quat, inverse, glm::quat)
MIRRORC_UNARY(glm::quat, conjugate, glm::quat)
MIRRORC_UNARY(glm::vec3, eulerAngles, glm::quat)
MIRRORC_UNARY(glm::mat3, mat3_cast, glm::quat)
MIRRORC_UNARY(glm::mat4, mat4_cast, glm::quat)

MIRRORC_MATRIX(glm::mat3, glm::vec3)
MIRRORC_MATRIX(glm::mat4, glm::vec4)
MIRRORC_BINARY(glm::mat4, translate, glm::mat4, glm::vec3)
MIRRORC_BINARY(glm::mat4, scale, glm::mat4, glm::vec3)

MIRRORC_UNARY(float, radians, float)
MIRRORC_UNARY(float, degrees, float)

#undef MIRRORC_MATRIX
#undef MIRRORC_VECTOR
#undef MIRRORC_ARITHMETIC
#undef MIRRORC_BINARY
#undef MIRRORC_UNARY

inline glm::quat slerp(const glm::quat& from, const glm::quat& to, float part) {
    return glm::slerp(from, to, part);
}

inline glm::mat4 rotate(const glm::mat4& matrix, float angle, const glm::vec3& axis) {
    return glm::rotate(matrix, angle, axis);
}

inline glm::mat4 lookAt(const glm::vec3& eye, const glm::vec3& centre, const glm::vec3& up) {
    return glm::lookAt(eye, centre, up);
}

inline glm::mat4 perspective(float field_of_view, float aspect, float nearest, float farthest) {
    return glm::perspective(field_of_view, aspect, nearest, farthest);
}

inline glm::mat4 ortho(float left, float right, float bottom, float top, float nearest,
                       float farthest) {
    return glm::ortho(left, right, bottom, top, nearest, farthest);
}

} // namespace mirrorc::glm_preset

// NOLINTEND(bugprone-macro-parentheses)
