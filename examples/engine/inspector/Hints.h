// What the editor specifiers ask for.
#pragma once

#include <mirrorc/runtime.h>

#include <optional>
#include <string>

namespace Inspector {

/// A property's specifiers hold for all that it contains, unless an inner one has its own.
class FHints {
public:
    FHints() = default;
    FHints(const mirrorc::Property& Own, const FHints& Outer) : Own(&Own), Outer(&Outer) {}

    bool Has(std::string_view Key) const { return Giver(Key) != nullptr; }
    /// Empty if there is none.
    std::string Text(std::string_view Key) const;
    std::optional<double> Number(std::string_view Key) const;
    /// For what speaks of one container or struct alone.
    bool HasOwn(std::string_view Key) const { return Own && Own->has(Key); }

private:
    const mirrorc::Property* Giver(std::string_view Key) const;

    const mirrorc::Property* Own = nullptr;
    const FHints* Outer = nullptr;
};

/// The `DisplayName`, or else the name in words: `Casts Shadows` for `bCastsShadows`.
std::string LabelOf(const mirrorc::Named& Named);
std::string CategoryOf(const mirrorc::Named& Named);
/// Shows the `ToolTip` if the last item is hovered.
void ShowToolTip(const mirrorc::Named& Named);

/// Whether the inspector lists it. In a type that marks none of its properties for editors, such
/// as a third party's vector, a `bNested` one is listed anyway.
bool IsShown(const mirrorc::Property& Property, bool bNested);
/// Evaluates an `EditCondition`, such as `!bFixed && (Mode == Wave || Count > 2)`.
bool ConditionHolds(mirrorc::Ref Object, std::string_view Condition);

} // namespace Inspector
