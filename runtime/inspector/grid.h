// The table of labels and widgets that an `Inspector` draws.
#pragma once

#include "hints.h"

namespace mirrorc::inspector_detail {

struct Row {
    std::string label;
    std::string path;
    Hints hints = {};
    const Named* help = nullptr;
    /// Draws the element's buttons, such as the one that removes it from its container. There are
    /// `tool_count` of them.
    std::function<void()> tools = {};
    int tool_count = 0;
};

/// Appends a member's name to a path.
std::string path_below(const std::string& path, std::string_view name);

/// The state of one call of `Inspector::draw`. Each `draw_` function returns whether it changed its
/// value, unless it says otherwise. A constant value is greyed out.
class Grid {
public:
    Grid(Inspector& inspector, const World* world) : inspector_(inspector), world_(world) {}

    // grid.cpp
    bool draw_object(Ref object, const std::string& path);
    /// Calls `Inspector::after_widget`.
    void announce(const std::string& path) const;

    // entities.cpp
    EntityEdit draw_entity(World& world, Entity entity);

private:
    // entities.cpp
    EntityEdit draw_component(World& world, Entity entity, Pool& pool);
    /// Returns the pool that the user has picked, or null.
    Pool* draw_add_menu(const World& world, Entity entity) const;
    bool is_entity(const Shape& shape) const;
    /// Returns the number that means no entity in a value of this type.
    Entity null_entity(const Shape& shape) const;
    bool pick_entity(Ref value) const;
    /// Sets a new value to the null entity, if it is of an entity type. Its default, zero, would be
    /// the first entity.
    void clear_entity(Ref value) const;

    // grid.cpp
    bool draw_value(Ref value, const Row& row);
    bool draw_numbers(const std::vector<Ref>& numbers, Ref whole, const Row& row);
    /// Draws the label and the widget, and returns whether the rows below them are open.
    bool draw_row(const Row& row, bool folds, bool is_read_only, Callback<void()> widget) const;
    /// Asks for values in a popup, which edits `Inspector::drafts_`. It returns true when the user
    /// confirms them.
    bool ask(bool opens, Span<Parameter> wanted, const char* verb, const Row& row);
    const Inspector::Widget* custom_widget(const Shape& shape) const;

    // members.cpp
    bool draw_members(Ref object, const Row& outer, bool is_nested);
    bool draw_property(Ref owner, const Property& property, const Row& outer);
    bool draw_actions(Ref object, const std::vector<const Function*>& actions, const Row& outer);
    bool draw_action(Ref object, const Function& function, const Row& outer);

    // containers.cpp
    bool draw_sequence(Ref container, const Row& row);
    bool draw_keyed(Ref container, const Row& row);
    /// Draws an optional or a pointer.
    bool draw_holder(Ref holder, const Row& row);
    bool draw_variant(Ref variant, const Row& row);
    /// Draws the rows below an open holder or variant, and closes it.
    bool draw_contents(Ref inner, const Row& row);
    /// Draws an atomic, a multimap, a multiset or a span, through a copy.
    bool draw_converted(Ref value, const Row& row);
    /// Returns whether the button that adds an element was pressed.
    bool draw_count(Ref container, bool resizes, const Row& row) const;

    enum class Tool : std::uint8_t { Add, Remove, Raise };
    /// Draws a small button of the row at `path`, and returns whether it was pressed.
    bool draw_tool(Tool tool, const std::string& path, bool is_enabled = true) const;

    Inspector& inspector_;
    /// It is null if there are no entities to pick.
    const World* world_;
    bool is_asking_ = false;
};

} // namespace mirrorc::inspector_detail
