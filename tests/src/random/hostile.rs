//! Names and texts that mean something in one of the generated languages.

pub const FILE_NAMES: [&str; 3] = ["Plain", "two words & <b>'é$", "--[[ 3%d #{x}"];

pub const NAMESPACES: [&str; 6] = ["", "Sim", "Sim::Net_Io", "Sim_Net::Io", "lock::end", "Größe"];

pub const NAMES: &[&str] = &[
    "event",
    "lock",
    "base",
    "out",
    "string",
    "object",
    "params",
    "value",
    "var",
    "record",
    "end",
    "function",
    "local",
    "nil",
    "then",
    "type",
    "self",
    "L",
    "Dispose",
    "IsAlive",
    "GetType",
    "Equals",
    "ToString",
    "Finalize",
    "Handle",
    "System",
    "Mirrorc",
    "mc",
    "get_A",
    "new_copy",
    "_",
    "_1",
    "a_b",
    "x_",
    "größe",
    "名前",
    "नाम",
    "a$c",
    "restrict",
    "name",
    "visit",
];

/// Texts for comments. None contains a line break or the end of a C++ comment.
pub const COMMENTS: &[&str] = &[
    "\"; stop(); \"",
    "]] stop() --[[",
    "]==] --!strict",
    "</summary><script>stop</script>",
    "a < b && c &amp; <!-- ]]>",
    "D:\\ \\u0041 \\n \\x",
    "%s %n {0} {{x}} ${y} `z`",
    "/* inner",
    "one\u{2028}stop();",
    "one\u{85}stop();\u{2029}stop();",
    "bell\u{7} escape\u{1b}[31m\u{c}stop();",
    "\u{feff}\u{fffe}\u{ffff} 🐢",
    "#endif #error",
    "'''\"\"\" @\"",
];

/// Texts that only a string literal can contain.
pub const STRINGS: &[&str] = &[
    "*/ stop(); /*",
    "one\nstop();\r\nstop();\rstop();",
    "ends in \\",
    "ends in ??/",
    "nul\0stop();",
    "\u{202e}reversed",
    "*\\\n/ stop();",
    "",
];

/// Returns a C++ literal with exactly the bytes of `text`.
pub fn cpp_literal(text: &str) -> String {
    format!("\"{}\"", text.bytes().map(|byte| format!("\\{byte:03o}")).collect::<String>())
}
