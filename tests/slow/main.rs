//! The tests that take minutes, which `cargo xtask test --all` runs.

mod broma;
mod faults;
mod fuzz;
mod install;
mod loader;
mod luau;
mod platforms;
mod saving;
mod scripts;
mod shipping;
mod windows;
