#include "internal.h"

#include <algorithm>

namespace mirrorc {

std::string_view detail::trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

bool detail::any_piece(std::string_view list, char separator,
                       Callback<bool(std::string_view)> visit) {
    for (std::size_t start = 0; start <= list.size();) {
        const std::size_t end = std::min(list.find(separator, start), list.size());
        if (visit(trimmed(list.substr(start, end - start))))
            return true;
        start = end + 1;
    }
    return false;
}

std::optional<std::string_view> Named::metadata(std::string_view key) const {
    if (const auto attached = detail::attached_metadata(*this, key))
        return attached;
    for (const Specifier& specifier : specifiers) {
        if (specifier.name == key)
            return specifier.value;
    }
    return {};
}

std::optional<double> Named::number(std::string_view key) const {
    const auto text = metadata(key);
    return text ? detail::parse_number(*text) : std::optional<double>();
}

bool Named::was_named(std::string_view former) const {
    const auto names = metadata("FormerName");
    return names && !former.empty() &&
           detail::any_piece(*names, ',', [&](std::string_view piece) { return piece == former; });
}

} // namespace mirrorc
