//! Runs the stages, and does all the writing outside the cache.
//!
//! A cached run and a run without the cache give the same bytes and the same diagnostics.

mod analysis;
mod backends;
mod broma;
mod doctor;
mod fix;
mod generate;
mod includes;
mod init;
mod inputs;
mod model;
mod module_cache;
mod options;
mod output;
mod report;
mod schemas;
mod sdk;
mod sources;
mod state;
mod targets;

pub use doctor::doctor;
pub use generate::generate;
pub use includes::include_report;
pub use init::{BuildSystem, init};
pub use inputs::RunInputs;
pub use mirrorc_parse::serve_if_worker;
pub use mirrorc_units::Progress;
pub use model::model;
pub use options::{RunCounts, RunOptions, RunReport, StageFailure, default_cache_dir};
pub use report::{api_diff, audit_and_parity};
pub use sdk::write_sdk;
