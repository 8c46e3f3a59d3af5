// What the editor specifiers ask for.
#pragma once

#include <mirrorc/inspector.h>

#include <optional>
#include <string>

namespace mirrorc::inspector_detail {

/// A property's specifiers hold for all that it contains, unless an inner one has its own.
class Hints {
public:
    Hints() = default;
    Hints(const Property& own, const Hints& outer) : own_(&own), outer_(&outer) {}

    bool has(std::string_view key) const { return giver(key) != nullptr; }
    /// Empty if there is none.
    std::string text(std::string_view key) const;
    std::optional<double> number(std::string_view key) const;
    /// For a specifier that speaks of one container or struct alone.
    bool has_own(std::string_view key) const { return own_ && own_->has(key); }

private:
    const Property* giver(std::string_view key) const;

    const Property* own_ = nullptr;
    const Hints* outer_ = nullptr;
};

std::string category_of(const Named& named);
/// Shows the `ToolTip` if the last item is hovered.
void show_tool_tip(const Named& named);

/// Whether the inspector lists a property. A nested type that marks none of its properties for
/// editors, such as a third party's vector, lists them all.
bool is_shown(const Property& property, bool is_nested);

} // namespace mirrorc::inspector_detail
