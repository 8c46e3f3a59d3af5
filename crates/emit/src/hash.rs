//! The hashes that assign shards, ids and table buckets. The runtime computes two of them too, in
//! `id.h` and `named.h`.

/// Hashes text. The result is the same on every machine and in every version, so that the output
/// does not change without cause.
pub fn digest(text: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(text.as_bytes())
}

/// Returns which of `count` shards compiles the headers with this stem. It depends on the stem
/// alone, so adding or removing another header cannot move them.
pub fn shard(stem: &str, count: u32) -> u32 {
    (digest(stem) % u64::from(count)) as u32
}

/// Computes the same hash as `mirrorc::stable_id`.
pub fn stable_id(name: &str) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    name.bytes().fold(0xcbf2_9ce4_8422_2325, step)
}

/// Computes the same hash as `mirrorc::detail::hash_name`.
fn hash_name(name: &str) -> u32 {
    const FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;
    let (bytes, size) = (name.as_bytes(), name.len());
    let word = |part: &[u8]| part.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));

    let leading = bytes[..size.saturating_sub(1)].chunks_exact(8);
    let hash = leading.fold(size as u64, |hash, part| (hash ^ word(part)).wrapping_mul(FACTOR));
    let hash = hash
        ^ match size {
            0 => 0,
            1..4 => word(&[bytes[0], bytes[size / 2], bytes[size - 1]]),
            4..8 => word(&bytes[..4]) | word(&bytes[size - 4..]) << 32,
            _ => word(&bytes[size - 8..]),
        };
    ((hash ^ hash >> 29).wrapping_mul(FACTOR) >> 32) as u32
}

/// Builds the index of a `mirrorc::Table`. It uses open addressing, is at most half full, and
/// counts positions from one. If several members have one name, it lists the first.
pub fn name_index(names: &[&str]) -> Vec<usize> {
    let mut buckets = vec![0; (2 * names.len()).next_power_of_two()];
    let mask = buckets.len() - 1;
    for (position, name) in names.iter().enumerate() {
        let mut bucket = hash_name(name) as usize & mask;
        while buckets[bucket] != 0 && names[buckets[bucket] - 1] != *name {
            bucket = (bucket + 1) & mask;
        }
        if buckets[bucket] == 0 {
            buckets[bucket] = position + 1;
        }
    }
    buckets
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stable_id_is_the_published_fnv_1a() {
        assert_eq!(stable_id("foobar"), 0x8594_4171_f739_67e8);
    }

    /// Returns the largest number of names that `place` puts in one of eight buckets.
    fn fullest(names: &[String], place: fn(&str) -> u32) -> usize {
        (0..8).map(|at| names.iter().filter(|name| place(name) == at).count()).max().unwrap()
    }

    #[test]
    fn similar_names_spread_over_the_shards_and_over_a_table() {
        let families: [fn(usize) -> String; 4] = [
            |number| format!("H{number:03}"),
            |number| format!("{number}"),
            |number| format!("Part{number}Component"),
            |number| format!("ComponentOfPart{number}"),
        ];
        for family in families {
            let names: Vec<_> = (0..800).map(family).collect();
            assert!(fullest(&names, |name| shard(name, 8)) < 135, "{}", names[0]);
            assert!(fullest(&names, |name| hash_name(name) % 8) < 135, "{}", names[0]);
        }
    }
}
