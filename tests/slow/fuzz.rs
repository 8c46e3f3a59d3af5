//! The fuzzers and the random headers of `tests/suite`, at length.

use mirrorc_tests::{CLANG, fuzz, random, readers};
use rayon::prelude::*;

#[test]
fn parsers() {
    (10..14).into_par_iter().for_each(|seed| {
        fuzz::parsers(seed, 100_000);
        fuzz::scanner_against_clang(seed, 200_000);
        fuzz::strings_round_trip(seed, 50_000);
    });
}

#[test]
fn whole_runs() {
    (10..14).into_par_iter().for_each(|seed| fuzz::whole_runs(seed, 150));
}

#[test]
fn property_paths() {
    fuzz::property_paths(10, 300_000);
}

#[test]
fn random_headers() {
    (10..12).for_each(|seed| random::trial(seed, 45));
}

#[test]
fn random_saves() {
    (10..16).for_each(|seed| random::saves::trial(seed, 14, 60));
}

#[test]
fn readers_of_saves_patches_and_deltas() {
    let sandbox = readers::project();
    let guided = ["-O1", "-fsanitize=fuzzer-no-link"];
    let cxx = sandbox.cxx(CLANG).flags(readers::SANITIZED).flags(guided).json();
    readers::fuzz(&sandbox, &cxx, &cxx.objects(&cxx.shards("Game")), 10, 400_000);
}
