//! Writes the specifier tables as a page of the manual.

use super::{Row, Table};

pub fn render(markers: &[Table], run_time: &Table) -> String {
    let sections: Vec<_> = markers
        .iter()
        .map(|marker| format!("## {}\n\n{}", marker.stem.to_uppercase(), table(marker)))
        .collect();
    format!(include_str!("page.md"), markers = sections.join("\n\n"), run_time = table(run_time))
}

fn table(table: &Table) -> String {
    let head = "| Specifier | Read by | Only on | Meaning |\n|---|---|---|---|".to_owned();
    table.rows.iter().fold(head, |text, row| text + "\n" + &line(row))
}

fn line(row: &Row) -> String {
    let Row { name, consumer, .. } = row;
    let usage = match row.form.as_str() {
        "flag" => format!("`{name}`"),
        "number" => format!("`{name} = 1.5`"),
        "either" => format!("`{name}` or `{name} = \"...\"`"),
        _ => format!("`{name} = \"...\"`"),
    };
    let mut meaning = row.doc.replace('|', "\\|");
    for (verb, others) in [("Contradicts", &row.conflicts), ("Needs", &row.requires)] {
        if !others.is_empty() {
            meaning += &format!(" {verb} `{}`.", others.join("`, `"));
        }
    }
    if row.required {
        meaning += " Required.";
    }
    format!("| {usage} | {consumer} | {} | {meaning} |", row.applies_to.join(", "))
}
