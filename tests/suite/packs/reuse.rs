//! After an edit, a pack is rendered again only for the headers whose text may have changed.

use super::with_pack;
use crate::cache::independent_headers;
use mirrorc_tests::{Runnable, Sandbox};

const EACH_HEADER: &str = "each = \"header\"\npath = \"{{ header.stem }}.txt\"";

/// Makes the edit, and gives how many times a template was rendered for it. The output and the
/// warnings must be those of a run without the cache.
fn renderings_after(sandbox: &Sandbox, path: &str, old: &str, new: &str) -> usize {
    sandbox.edit(path, old, new);
    let cached = sandbox.mirrorc(&["generate", "--trace", "../trace.json"]).run();
    let uncached = sandbox.mirrorc(&["generate", "--no-cache", "--check"]).run();
    assert_eq!(cached.success().stderr, uncached.success().stderr, "{new}");

    let events: Vec<serde_json::Value> =
        serde_json::from_str(&sandbox.read("../trace.json")).unwrap();
    events.iter().filter(|it| it["ph"] == "B" && it["args"]["template"] == "it.jinja").count()
}

#[test]
fn only_the_header_and_those_whose_template_read_it_are_rendered() {
    // No C++ leads from `H00.h` to `F1`. Only the template does.
    let template = "{{ header.types[0].properties[0].name }}\
        {% if header.stem == 'H00' %} {{ find('F1').size }}{% endif %}";
    let sandbox = with_pack(independent_headers(6), EACH_HEADER, template);
    sandbox.generate().success();

    assert_eq!(renderings_after(&sandbox, "src/H03.h", "int16_t A", "int16_t B"), 1);
    assert_eq!(renderings_after(&sandbox, "src/H01.h", "int16_t A", "int64_t A"), 2);
    assert_eq!(sandbox.read("intermediates/H00.txt"), "A 8");
    assert_eq!(renderings_after(&sandbox, "src/H04.h", "struct F4", "struct FNew"), 6);
}

#[test]
fn a_warning_is_repeated_and_a_file_comes_and_goes() {
    let output = format!(
        "{EACH_HEADER}\nrole = \"source\"\nwhen = \"find('F1').size == 2 or header.stem != 'H02'\""
    );
    let template = "{{ warning(header.types[0], 'odd') if header.stem == 'H00' }}";
    let sandbox = with_pack(independent_headers(4), &output, template);
    sandbox.generate().success();
    let file = sandbox.path("intermediates/Reflection/Game/H02.txt");

    assert_eq!(renderings_after(&sandbox, "src/H03.h", "int16_t A", "int16_t B"), 2);
    renderings_after(&sandbox, "src/H01.h", "int16_t A", "int64_t A");
    assert!(!file.exists());
    renderings_after(&sandbox, "src/H01.h", "int64_t A", "int16_t A");
    assert!(file.exists());
}
