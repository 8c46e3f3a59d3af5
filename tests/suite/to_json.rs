//! `mirrorc to-json`. The random saves of `patches.rs` compare its JSON with the runtime's.

use mirrorc_saves::Save;
use mirrorc_tests::{Run, Runnable, Sandbox};

/// The example of `docs/binary-format.md`.
const ITEM: &[u8] = b"\x00\x03\x04Rope\x02\x00";
const ITEM_SCHEMA: &[u8] = b"\x01\x00\x05FItem\x02\x04Name\x0b\x05Count\x06";

fn file(values: &[u8], schema: &[u8]) -> Vec<u8> {
    let mut file = [b"\x89MRC\x01", values, schema, &(schema.len() as u32).to_le_bytes()].concat();
    file.extend(xxhash_rust::xxh64::xxh64(&file, 0).to_le_bytes());
    file
}

fn convert(bytes: &[u8]) -> Run {
    let sandbox = Sandbox::empty();
    sandbox.write("slot.sav", bytes).mirrorc(&["to-json", "slot.sav"]).run()
}

#[test]
fn a_save_becomes_json() {
    assert_eq!(
        convert(&file(ITEM, ITEM_SCHEMA)).success().stdout,
        "{\"Name\":\"Rope\",\"Count\":2}\n"
    );
}

#[test]
fn deep_objects_and_nodes_keep_their_forms() {
    let schema = b"\x01\x00\x01R\x02\x04Next\x0e\x04Data\x12\x14";
    let values = b"\x01\x03\x01\x07\x01\x04null\x06\x07\x02\x01\xff\x01\x03[1]";
    let expected = r#"{"$root":{"Next":{"$ref":7},"Data":{"$value":null}},"$objects":[{"$type":"R","$id":7,"Next":{"$ref":{"$bytes":"ff"}},"Data":[1]}]}"#;
    assert_eq!(convert(&file(values, schema)).success().stdout.trim_end(), expected);
}

#[test]
fn a_damaged_file_is_refused_with_the_cause_and_nothing_is_printed() {
    let sound = file(ITEM, ITEM_SCHEMA);
    let mut newer = sound.clone();
    newer[4] = 2;
    for (bytes, cause) in [
        (b"\xef\xbb\xbf {}".to_vec(), "it is JSON, not a binary save"),
        (Vec::new(), "it does not start as a binary save does"),
        (newer, "it has version 2 of the format, and this program reads 1"),
        (sound[..sound.len() - 1].to_vec(), "its checksum is wrong, so it is cut short or damaged"),
        (file(&ITEM[..8], ITEM_SCHEMA), "at byte 12, in `Count`, the data ends too early"),
        (file(b"\x00\x03\xff\x7f", ITEM_SCHEMA), "in `Name`, a count is 16383, with 0 bytes left"),
        (file(b"\x00\x03\x00\x00\x00\x00", ITEM_SCHEMA), "1 bytes are left over after the values"),
        (file(ITEM, b"\x01\x04\x00\x0c\x01"), "there is no definition 1"),
        (file(ITEM, b"\x01\x04\x00\x0c\x00"), "values nest more than 256 deep"),
    ] {
        let run = convert(&bytes);
        assert!(run.exits(1).stderr.contains(cause), "{}", run.stderr);
        assert_eq!(run.stdout, "");
    }
    let missing = Sandbox::empty().mirrorc(&["to-json", "slot.sav"]).run();
    assert!(missing.exits(2).stderr.contains("cannot read `slot.sav`"));
}

#[test]
fn any_file_with_a_forged_checksum_gives_json_or_an_error() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for _ in 0..60_000 {
        let (mut values, mut schema) = (ITEM.to_vec(), ITEM_SCHEMA.to_vec());
        // Most codes and counts are small numbers.
        let codes = |rng: &mut fastrand::Rng, most| {
            (0..rng.u8(..most)).map(|_| rng.u8(..22) >> rng.u8(..3)).collect::<Vec<_>>()
        };
        schema.splice(schema.len() - 1.., codes(&mut rng, 5));
        values.splice(values.len() - 2.., codes(&mut rng, 6));
        if rng.u8(..4) == 0 {
            let part = if rng.bool() { &mut values } else { &mut schema };
            let at = rng.usize(..part.len());
            part[at] = rng.u8(..) >> rng.u8(..7);
        }
        let bytes = file(&values, &schema);
        if let Ok(save) = Save::open(&bytes) {
            let mut json = Vec::new();
            save.write_json(&mut json).unwrap();
            serde_json::from_slice::<serde::de::IgnoredAny>(&json).unwrap();
            accepted += 1;
        }
    }
    assert!(accepted > 500, "{accepted}");
}
