#pragma once

#include "Assets.h"
#include "Hints.h"

#include <functional>

namespace Inspector {

/// Shows and edits any reflected object. It knows no type of the engine or the game.
class FPropertyGrid {
public:
    explicit FPropertyGrid(FAssets& Assets) : Assets(Assets) {}

    /// Returns whether it changed the object in this frame.
    bool Draw(mirrorc::Ref Object);

    /// Called while the widget of a path such as `Items[2].Count` is ImGui's last item, so that a
    /// host can add a context menu or a drop target. A button's path ends in `/` and its action.
    std::function<void(const std::string& Path)> AfterWidget;
    /// Calls that, if it is set.
    void Announce(const std::string& Path) const;

private:
    struct FRow {
        std::string Label;
        std::string Path;
        FHints Hints = {};
        const mirrorc::Named* Help = nullptr;
        /// Draws the buttons of the container that the value is in, and takes so many slots.
        std::function<void()> Tools = {};
        int ToolCount = 0;
    };

    // Each returns whether it changed its value. A constant value is shown greyed.

    // PropertyGrid.cpp
    bool DrawMembers(mirrorc::Ref Object, const FRow& Outer, bool bNested);
    bool DrawProperty(mirrorc::Ref Owner, const mirrorc::Property& Property, const FRow& Outer);
    bool DrawFunction(mirrorc::Ref Object, const mirrorc::Function& Function, const FRow& Outer);
    bool DrawValue(mirrorc::Ref Value, const FRow& Row);
    bool DrawComponents(const std::vector<mirrorc::Ref>& Numbers, mirrorc::Ref Whole,
                        const FRow& Row);
    /// Draws the label and `Editor`, and says whether the rows below it are open.
    bool DrawRow(const FRow& Row, bool bFolds, bool bReadOnly, const std::function<void()>& Editor);
    /// Asks for values of these shapes in a popup, and says whether `Drafts` has been confirmed.
    bool Ask(bool bOpen, mirrorc::Span<mirrorc::Parameter> Wanted, const char* Verb,
             const FRow& Row);

    // Containers.cpp
    bool DrawSequence(mirrorc::Ref Container, const FRow& Row);
    bool DrawKeyed(mirrorc::Ref Container, const FRow& Row);
    /// Inside the row of the optional or the pointer, or below it.
    bool DrawHolder(mirrorc::Ref Holder, const FRow& Row);
    bool DrawVariant(mirrorc::Ref Variant, const FRow& Row);
    /// The rows below an open holder or variant, which this closes.
    bool DrawContents(mirrorc::Ref Inner, const FRow& Row);
    /// An atomic, a multimap, a multiset or a span, through a copy.
    bool DrawConverted(mirrorc::Ref Value, const FRow& Row);
    bool DrawCount(mirrorc::Ref Container, bool bResizes, const FRow& Row);
    bool Tool(const char* Glyph, const std::string& Path, bool bEnabled = true) const;

    FAssets& Assets;
    /// What the open popup is editing: a new key, or the arguments of a call.
    std::vector<mirrorc::Value> Drafts;
    bool bAsking = false;
};

} // namespace Inspector
