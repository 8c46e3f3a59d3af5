//! The runtime's headers, which the parse reads from memory.

use mirrorc_units::RuntimeHeaders;

pub fn headers() -> RuntimeHeaders {
    RuntimeHeaders(mirrorc_embedded::public_headers())
}
