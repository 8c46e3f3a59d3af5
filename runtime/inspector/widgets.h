// The widgets that fit one cell of the grid. Each returns whether it changed the value. `assets`
// may be null.
#pragma once

#include "hints.h"

namespace mirrorc::inspector_detail {

// widgets.cpp

/// Returns true for a `bool`, a number, an enum, a string or an array of `char`.
bool is_scalar(Ref value);
bool edit_scalar(Ref value, const Hints& hints, Assets* assets);
/// Edits three or four channels, which are floats or bytes.
bool edit_color(const std::vector<Ref>& channels, const Hints& hints);

// pickers.cpp

bool pick_enumerator(Ref value);
bool pick_alternative(Ref variant);
bool pick_asset_name(std::string& name, const Hints& hints, Assets* assets);
/// Offers the assets that suit a pointer, and a new object of each class that it can own.
bool pick_target(Ref pointer, const Hints& hints, Assets* assets);
/// Returns true if the rows of a pointer's target are drawn below it. An asset or a borrowed object
/// is edited only where it is owned.
bool is_edited_in_place(Ref pointer, const Hints& hints, Assets* assets);
/// Draws the entries of a menu that browses the working folder.
bool pick_file(std::string& path);
/// Draws one line of a list. Unlike in `ImGui::Selectable`, a `##` in the label is plain text.
bool list_entry(const std::string& label, int id, bool is_selected);

} // namespace mirrorc::inspector_detail
