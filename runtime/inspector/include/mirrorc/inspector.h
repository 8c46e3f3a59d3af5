// A property grid on Dear ImGui, for any reflected object. Link `mirrorc::inspector` to use it.
#pragma once

#include <mirrorc/detail/hide_macros.h>

#include <mirrorc/assets.h>
#include <mirrorc/runtime.h>
#include <mirrorc/world.h>

#include <functional>
#include <string>
#include <vector>

namespace mirrorc {

namespace inspector_detail {
class Grid;
}

/// What the user did to an entity in one frame. It tests true if the user did anything.
struct EntityEdit {
    /// What happened to the component.
    enum Action : std::uint8_t {
        /// The user did nothing.
        None,
        /// The user edited the component.
        Changed,
        /// The user added the component.
        Added,
        /// The user removed the component.
        Removed
    };

    /// Returns true if the user has changed, added or removed a component.
    explicit operator bool() const { return action != None; }

    /// What the user did to `component`.
    Action action = None;
    /// The type of the component. It is null if nothing happened.
    const Type* component = nullptr;
};

/// Draws and edits reflected objects. Keep one for as long as its window exists, since it stores
/// the values that an open popup is editing.
///
/// - An edit calls the property's setter, and then `FUNCTION(PropertyChanged)`.
/// - An owning pointer has a menu of classes, and a variant has a menu of its alternatives.
/// - Each `FUNCTION` has a button that asks for its arguments. There is none for `PostLoad` and
///   `PropertyChanged` functions, `const` and static functions, and functions that take a non-const
///   reference.
class Inspector {
public:
    /// Makes an inspector whose pickers offer no assets.
    Inspector() = default;
    /// Makes an inspector whose pickers offer these assets, which must outlive it.
    explicit Inspector(Assets& assets) : assets_(&assets) {}

    /// Draws a struct or class into the current ImGui window, and returns whether the user changed
    /// it in this frame. A constant object is greyed.
    bool draw(Ref object);
    /// Draws an object that is not a component, with a menu of this world's entities for each
    /// entity property.
    bool draw(Ref object, const World& world);
    /// Draws the components of an entity, each with a button that removes it, and then an *Add
    /// Component* menu. Each edit signals EnTT's `on_update`. An entity property has a menu of the
    /// world's entities. It draws nothing for an entity that is not alive.
    EntityEdit draw(World& world, Entity entity);

    /// Edits every `T` with a widget of your own. `bool edit(T&)` returns whether it changed the
    /// value.
    template <class T, class Edit>
    void set_widget(Edit edit) {
        widgets_.push_back(
            {cpp_id<T>, [edit](Ref value) { return edit(*static_cast<T*>(value.data())); }});
    }

    /// Returns the name that a picker shows for an entity. If you do not set it, or the name is
    /// empty, the picker shows the entity's number.
    std::function<std::string(Entity entity)> entity_name;

    /// The inspector calls this after each widget, with a path such as `Items[2].Count`. The widget
    /// is then ImGui's last item, so you can add a context menu or a drop target. A button's path
    /// ends in `/` and its action.
    std::function<void(const std::string& path)> after_widget;

private:
    friend class inspector_detail::Grid;

    struct Widget {
        std::uint64_t cpp_id;
        std::function<bool(Ref value)> edit;
    };

    Assets* assets_ = nullptr;
    std::vector<Widget> widgets_;
    /// The values that the open popup edits: a new key, or the arguments of a call.
    std::vector<Value> drafts_;
};

/// Returns the `DisplayName`, or else the name in words, such as `Casts Shadows` for
/// `bCastsShadows`.
std::string label_of(const Named& named);

/// Evaluates an `EditCondition`, such as `!bFixed && (Mode == Wave || Count > 2)`.
bool condition_holds(Ref object, std::string_view condition);

} // namespace mirrorc

#include <mirrorc/detail/restore_macros.h>
