#include <mirrorc/result.h>

#include <cstdio>
#include <cstdlib>

namespace mirrorc {

std::string_view to_string(Error error) {
    switch (error) {
    case Error::Ok:
        return "no error";
    case Error::WrongType:
        return "the value is of another type";
    case Error::WrongObject:
        return "the object is of another class";
    case Error::WrongArgumentCount:
        return "too few or too many arguments";
    case Error::OutOfRange:
        return "out of range";
    case Error::NotFound:
        return "not found";
    case Error::Ambiguous:
        return "several overloads fit";
    case Error::Constant:
        return "the value is constant";
    case Error::Empty:
        return "there is no value";
    case Error::Unsupported:
        return "the type does not support this";
    case Error::Syntax:
        return "malformed text";
    }
    return "unknown error";
}

void detail::missing_value(Error error) {
    const std::string_view reason = to_string(error);
    std::fprintf(stderr, "mirrorc: took the value of a failed Result: %.*s\n",
                 static_cast<int>(reason.size()), reason.data());
    std::abort();
}

} // namespace mirrorc
