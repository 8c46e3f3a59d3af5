//! The parts of the benchmarks. The tests also use the synthetic engine and the independent parse
//! in `reading`.

mod bench;
pub mod broma;
pub mod build_loop;
pub mod chart;
pub mod compiler;
pub mod csharp;
mod csharp_entities;
mod edits;
pub mod game;
pub mod input;
pub mod luau;
mod process;
pub mod reading;
pub mod runtime;
mod samples;
pub mod saving;
pub mod size;
pub mod synthetic;
pub mod world;

pub use bench::Bench;
