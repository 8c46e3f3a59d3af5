//! The hashes that the runtime also computes, in `id.h` and `named.h`.

/// `mirrorc::stable_id`.
pub fn stable_id(name: &str) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    name.bytes().fold(0xcbf2_9ce4_8422_2325, step)
}

/// `mirrorc::detail::hash_name`.
pub fn hash_name(name: &str) -> u32 {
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
    ((hash ^ hash >> 32).wrapping_mul(FACTOR) >> 32) as u32
}

/// The index of a `mirrorc::Table`: open addressing, at most half full, with positions counted
/// from one. Of several members with one name it holds the first.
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

    #[test]
    fn names_that_differ_in_one_digit_spread_over_the_shards() {
        let mut shards = [0; 8];
        for number in 0..800 {
            shards[hash_name(&format!("Part{number}Component")) as usize % 8] += 1;
        }
        assert!(shards.iter().all(|count| (70..130).contains(count)), "{shards:?}");
    }
}
