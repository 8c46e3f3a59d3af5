//! `mirrorc explain`.

use crate::console::{Console, Exit};
use mirrorc_diagnostics::Code;

pub fn explain(code: Option<Code>, console: &Console) -> Exit {
    console.print(&match code {
        Some(code) => {
            let severity = code.default_severity().as_str();
            format!("# {code}: {} ({severity})\n\n{}", code.title(), code.page())
        }
        None => Code::ALL.iter().map(line).collect(),
    })
}

fn line(code: &Code) -> String {
    format!("{code}  {:7}  {}\n", code.default_severity().as_str(), code.title())
}
