// The rows of a struct: its properties and the buttons of its functions, by category.
#include "grid.h"

#include <algorithm>
#include <imgui.h>

namespace mirrorc::inspector_detail {

namespace {

struct Category {
    std::string name;
    std::vector<std::pair<Ref, const Property*>> properties = {};
    std::vector<const Function*> actions = {};
};

/// Returns true if a popup can supply the arguments. A function that takes a mutable reference is
/// meant to change an existing object, and not the popup's temporary.
bool takes_drafts(const Function& function) {
    for (std::size_t at = 0; at < function.required; ++at) {
        const Parameter& parameter = function.parameters[at];
        if (parameter.passing == Passing::Reference ||
            !parameter.shape->can(Shape::DefaultConstructible))
            return false;
    }
    return true;
}

/// Finds the functions that get a button. A derived class's function hides those of its name.
void collect_actions(const Type& type, std::vector<const Function*>& actions) {
    for (const Base& base : type.bases) {
        if (base.type())
            collect_actions(*base.type(), actions);
    }
    constexpr auto passive =
        Function::Const | Function::Static | Function::PostLoad | Function::PropertyChanged;
    for (const Function& own : type.functions) {
        const auto is_hidden = [&](const Function* other) {
            return other == &own || (other->name == own.name && *other->owner != type);
        };
        actions.erase(std::remove_if(actions.begin(), actions.end(), is_hidden), actions.end());
        if ((own.flags & passive) == 0 && own.name != "FromSaved" && takes_drafts(own))
            actions.push_back(&own);
    }
}

/// The members without a category come first, and the rest in the order of their declaration.
std::vector<Category> categories_of(Ref object, bool is_nested) {
    std::vector<Category> categories = {{""}};
    const auto category_for = [&](const Named& member) -> Category& {
        const std::string name = category_of(member);
        for (Category& category : categories) {
            if (category.name == name)
                return category;
        }
        return categories.emplace_back(Category{name});
    };

    static_cast<void>(object.for_each_property([&](Ref owner, const Property& property) {
        if (is_shown(property, is_nested))
            category_for(property).properties.emplace_back(owner, &property);
    }));
    for (const Property& field : object.type()->statics) {
        if (is_shown(field, false))
            category_for(field).properties.emplace_back(object, &field);
    }
    std::vector<const Function*> actions;
    collect_actions(*object.type(), actions);
    for (const Function* action : actions)
        category_for(*action).actions.push_back(action);
    return categories;
}

} // namespace

bool Grid::draw_members(Ref object, const Row& outer, bool is_nested) {
    bool changed = false;
    for (const Category& category : categories_of(object, is_nested)) {
        const bool has_heading = !category.name.empty();
        const Row heading{category.name, outer.path + "/" + category.name};
        if (has_heading && !draw_row(heading, true, false, [] {}))
            continue;
        // Two bases may each have a property of the same name, so the path alone is not a unique
        // id.
        int id = 0;
        for (const auto& [owner, property] : category.properties) {
            ImGui::PushID(id++);
            changed |= draw_property(owner, *property, outer);
            ImGui::PopID();
        }
        const bool has_called = draw_actions(object, category.actions, outer);
        if (has_heading)
            ImGui::TreePop();
        // The function may have destroyed its object, as by removing a component.
        if (has_called)
            return true;
    }
    return changed;
}

bool Grid::draw_property(Ref owner, const Property& property, const Row& outer) {
    const Row row{label_of(property), path_below(outer.path, property.name),
                  Hints(property, outer.hints), &property};
    const auto condition = property.metadata("EditCondition");
    // A static field is not part of the object, so undo could not revert an edit of it.
    const bool is_editable = !property.is(Property::ReadOnly) && !property.is(Property::Static) &&
                             (!condition || condition_holds(owner, *condition));
    bool is_drawn = false;
    // The error keeps an unchanged value from going through the setter.
    const bool changed = is_editable && property.edit(owner, [&](Ref value) {
        is_drawn = true;
        return draw_value(value, row) ? Error::Ok : Error::Empty;
    });
    if (!is_drawn)
        static_cast<void>(property.read(owner, [&](Ref value) { draw_value(value, row); }));
    if (changed)
        static_cast<void>(notify_changed(owner, property.name));
    return changed;
}

bool Grid::draw_actions(Ref object, const std::vector<const Function*>& actions, const Row& outer) {
    if (actions.empty())
        return false;
    bool called = false;
    draw_row({"", outer.path + "/Actions"}, false, object.is_const(), [&] {
        for (const Function* action : actions) {
            ImGui::PushID(action);
            called = called || draw_action(object, *action, outer);
            ImGui::PopID();
        }
    });
    return called;
}

bool Grid::draw_action(Ref object, const Function& function, const Row& outer) {
    const Row row{label_of(function), outer.path + "/" + std::string(function.name)};
    const bool has_arguments = function.required != 0;
    const bool is_pressed = ImGui::Button((row.label + (has_arguments ? "..." : "")).c_str());
    show_tool_tip(function);
    announce(row.path);
    ImGui::SameLine();
    if (!has_arguments)
        return is_pressed && function.apply(object, {});

    if (!ask(is_pressed, {function.parameters.begin(), function.required}, "Call", row))
        return false;
    const std::vector<Ref> arguments(inspector_.drafts_.begin(), inspector_.drafts_.end());
    return static_cast<bool>(function.apply(object, {arguments.data(), arguments.size()}));
}

} // namespace mirrorc::inspector_detail
