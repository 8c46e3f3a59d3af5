// Makes a path from UTF-8. On Windows, `path` would assume that narrow text is in the system's code
// page.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace mirrorc::detail {

inline std::filesystem::path utf8_path(std::string_view text) {
#if defined(__cpp_lib_char8_t)
    return std::u8string(text.begin(), text.end());
#else
    return std::filesystem::u8path(text);
#endif
}

} // namespace mirrorc::detail
