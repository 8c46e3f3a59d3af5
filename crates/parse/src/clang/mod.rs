//! A thin safe layer over the parts of libclang that this crate uses.
//!
//! Every handle borrows the [`TranslationUnit`] that it came from. No handle is `Send`, because
//! clang-sys loads the library separately for each thread. Each `unsafe` call here relies on those
//! two facts.

mod cursor;
mod translation_unit;
mod ty;

pub use cursor::Cursor;
pub use translation_unit::{
    ClangDiagnostic, ClangFile, FileLocation, ParseOptions, TranslationUnit,
};
pub use ty::ClangType;

use clang_sys::{CXString, clang_disposeString, clang_getCString, clang_getClangVersion};
use std::ffi::CStr;

/// Calls a libclang function whose arguments are plain values and live handles.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        // SAFETY: a handle is alive as long as the translation unit that it borrows. libclang
        // checks its kind, and returns a null or invalid value for a wrong one.
        unsafe { clang_sys::$function($($argument),*) }
    };
}
use call;

/// Loads the library that `LIBCLANG_PATH` names for this thread, and returns its major version.
pub fn load() -> Result<u32, String> {
    clang_sys::load()?;
    if !clang_getClangVersion::is_loaded() {
        return Err("it is not libclang".to_owned());
    }
    let text = string(call!(clang_getClangVersion()));
    let number = text.split_once("version ").and_then(|(_, rest)| rest.split('.').next());
    number.and_then(|number| number.parse().ok()).ok_or(format!("it calls itself `{text}`"))
}

fn string(raw: CXString) -> String {
    // SAFETY: `raw` is owned, its text is null or ends in a zero, and is copied before it is freed.
    unsafe {
        let text = clang_getCString(raw);
        let owned = (!text.is_null()).then(|| CStr::from_ptr(text).to_string_lossy().into_owned());
        clang_disposeString(raw);
        owned.unwrap_or_default()
    }
}
