// Generated from specifiers/*.toml by `cargo xtask codegen`. Do not edit.
#pragma once

#include <cstdint>
#include <string_view>

// clang-format off
namespace mirrorc::script::vocabulary {

enum class Form : std::uint8_t { Flag, Value, Number, Either };

enum Target : std::uint32_t {
    Record = 1 << 0,
    Enum = 1 << 1,
    Alias = 1 << 2,
    Enumerator = 1 << 3,
    Field = 1 << 4,
    Bool = 1 << 5,
    Number = 1 << 6,
    String = 1 << 7,
    Object = 1 << 8,
    Container = 1 << 9,
};

struct Row {
    std::string_view name;
    Form form;
    /// It changes the code that mirrorc generates.
    bool needs_compiler;
    /// Zero means anything.
    std::uint32_t applies_to;
    /// Separated by commas.
    std::string_view conflicts;
};

inline constexpr Row of_classes[] = {
    {"ReflectedName", Form::Value, true, 0, ""},
    {"FormerName", Form::Value, false, 0, ""},
    {"AllFields", Form::Flag, true, Record, "Fields"},
    {"Fields", Form::Value, true, Alias, ""},
    {"Methods", Form::Value, true, Alias, ""},
    {"NoCopy", Form::Flag, true, Record, ""},
    {"MinimalAPI", Form::Flag, true, 0, ""},
    {"Abstract", Form::Flag, false, Record, ""},
    {"BitMask", Form::Flag, false, Enum, ""},
    {"Component", Form::Flag, false, Record, ""},
    {"System", Form::Flag, false, Record, ""},
    {"Event", Form::Flag, false, Record, ""},
    {"ConfigFile", Form::Value, false, Record, ""},
    {"Category", Form::Value, false, 0, ""},
    {"DisplayName", Form::Value, false, 0, ""},
    {"ToolTip", Form::Value, false, 0, ""},
    {"HideInComponentList", Form::Flag, false, Record, ""},
    {"HideInDetails", Form::Flag, false, Record, ""},
    {"Scriptable", Form::Flag, false, Record, ""},
    {"LuauVector", Form::Flag, false, Record, ""},
    {"ScriptValue", Form::Flag, false, Record, "Scriptable"},
    {"ScriptReentrant", Form::Flag, false, 0, ""},
    {"ScriptFastCalls", Form::Flag, false, Record, ""},
    {"CSharpValueMirror", Form::Either, false, Record, ""},
    {"NoCSharp", Form::Flag, false, 0, ""},
    {"NoLua", Form::Flag, false, 0, ""},
    {"Hosted", Form::Flag, false, Record, ""},
    {"GodotClass", Form::Value, false, Record, ""},
    {"GodotName", Form::Value, false, Record, ""},
    {"GodotTool", Form::Flag, false, Record, ""},
    {"NoGodot", Form::Flag, false, 0, ""},
};

inline constexpr Row of_fields[] = {
    {"Name", Form::Value, true, 0, ""},
    {"Getter", Form::Either, true, 0, ""},
    {"Setter", Form::Either, true, 0, ""},
    {"ReflectAs", Form::Value, true, 0, ""},
    {"FormerName", Form::Value, false, Field | Enumerator, ""},
    {"NoSerialize", Form::Flag, false, 0, ""},
    {"EditorOnly", Form::Flag, false, 0, ""},
    {"Replicated", Form::Flag, false, 0, ""},
    {"ElementKey", Form::Flag, false, 0, "NoSerialize"},
    {"DuplicateTransient", Form::Flag, false, 0, ""},
    {"Editable", Form::Flag, false, 0, "ReadOnly"},
    {"ReadOnly", Form::Flag, false, 0, ""},
    {"Hidden", Form::Flag, false, Field | Enumerator, ""},
    {"Category", Form::Value, false, 0, ""},
    {"DisplayName", Form::Value, false, Field | Enumerator, ""},
    {"ToolTip", Form::Value, false, Field | Enumerator, ""},
    {"ClampMin", Form::Number, false, Number | Record, ""},
    {"ClampMax", Form::Number, false, Number | Record, ""},
    {"Delta", Form::Number, false, Number | Record, ""},
    {"Units", Form::Value, false, Number | Record, ""},
    {"Color", Form::Flag, false, Number | Record, ""},
    {"NoDrag", Form::Flag, false, Number | Record, ""},
    {"Multiline", Form::Flag, false, String, ""},
    {"FilePath", Form::Flag, false, String | Record, ""},
    {"AssetType", Form::Value, false, String | Record | Object, ""},
    {"NoReorder", Form::Flag, false, Container, ""},
    {"NoResize", Form::Flag, false, Container, ""},
    {"DefaultCollapsed", Form::Flag, false, Container | Record | Object, ""},
    {"EditCondition", Form::Value, false, 0, ""},
    {"ScriptReadOnly", Form::Flag, false, 0, "ScriptWritable"},
    {"ScriptWritable", Form::Flag, false, 0, ""},
    {"ScriptReentrant", Form::Flag, false, 0, ""},
    {"ScriptHidden", Form::Flag, false, 0, "ScriptReadOnly,ScriptWritable"},
    {"NoCSharp", Form::Flag, false, 0, ""},
    {"NoLua", Form::Flag, false, 0, ""},
    {"GodotClass", Form::Value, false, Object, ""},
    {"NoGodot", Form::Flag, false, 0, ""},
};

} // namespace mirrorc::script::vocabulary
// clang-format on
