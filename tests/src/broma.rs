//! Completes the Broma fixture with the addresses of a library that a test has built.

use crate::Sandbox;

/// Replaces each ``@`name` `` in a file with the address of the one symbol whose name contains that
/// text.
#[track_caller]
pub fn fill_in(sandbox: &Sandbox, path: &str, platform: &str, symbols: &[(u64, &str)]) {
    let text = sandbox.read(path);
    let (comment, text) = text.split_at(text.find("\n\n").unwrap());
    let pieces = text.split('`').enumerate().map(|(at, piece)| {
        if at % 2 == 0 {
            return piece.trim_end_matches('@').to_owned();
        }
        let is_it = |name: &str| name.contains(piece) && !name.contains("thunk");
        let mut found: Vec<_> = symbols.iter().filter(|it| is_it(it.1)).map(|it| it.0).collect();
        found.dedup();
        assert_eq!(found.len(), 1, "symbols with `{piece}`");
        format!("{platform} {:#x}", found[0])
    });
    sandbox.write(path, comment.to_owned() + &pieces.collect::<String>());
}
