// Reads the specifiers that affect the inspector.
#pragma once

#include <mirrorc/inspector.h>

#include <optional>
#include <string>

namespace mirrorc::inspector_detail {

/// The specifiers that apply to a value. Those of a property apply to everything inside it, unless
/// an inner property has its own.
class Hints {
public:
    Hints() = default;
    Hints(const Property& own, const Hints& outer) : own_(&own), outer_(&outer) {}

    bool has(std::string_view key) const { return nearest_with(key) != nullptr; }
    /// Returns the specifier's value, or an empty string if there is none.
    std::string text(std::string_view key) const;
    std::optional<double> number(std::string_view key) const;
    /// Ignores the outer properties. Use it for a specifier that applies to only one container or
    /// struct.
    bool has_own(std::string_view key) const { return own_ && own_->has(key); }

private:
    const Property* nearest_with(std::string_view key) const;

    const Property* own_ = nullptr;
    const Hints* outer_ = nullptr;
};

std::string category_of(const Named& named);
/// Shows the `ToolTip` if the last item is hovered.
void show_tool_tip(const Named& named);

/// Returns true if the inspector lists the property. A nested type that marks none of its
/// properties `Editable` or `ReadOnly`, such as a third party's vector, lists them all.
bool is_shown(const Property& property, bool is_nested);

} // namespace mirrorc::inspector_detail
