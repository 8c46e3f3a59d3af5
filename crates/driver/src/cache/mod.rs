//! What is kept between runs, and how a run knows that it still holds.

mod footprint;
mod store;
mod watch;

pub use footprint::{Footprint, Surveyed};
pub use store::{Key, Store, tool_identity};
pub use watch::{Clock, Status, Watched, name_hash};
