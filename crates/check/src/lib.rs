//! Resolves references between parsed declarations and validates them.

use mirrorc_model::Model;

/// A model in which every reference resolves and every rule holds. Emitters accept no other.
#[derive(Debug)]
pub struct Checked(Model);

impl std::ops::Deref for Checked {
    type Target = Model;

    fn deref(&self) -> &Model {
        &self.0
    }
}
