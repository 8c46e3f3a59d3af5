//! Identifies this build of mirrorc in cache keys.

use mirrorc_cache::CacheKey;
use std::sync::OnceLock;

/// Returns a key that differs for each build of mirrorc, and for each value of the environment
/// variables that affect clang or the search for it.
pub fn tool_identity() -> CacheKey {
    static IDENTITY: OnceLock<CacheKey> = OnceLock::new();
    *IDENTITY.get_or_init(|| {
        let tool = std::env::current_exe().and_then(std::fs::metadata).ok();
        let variables = [
            "LIBCLANG_PATH",
            "CPATH",
            "CPLUS_INCLUDE_PATH",
            "SDKROOT",
            "DEVELOPER_DIR",
            "MACOSX_DEPLOYMENT_TARGET",
            "INCLUDE",
        ];
        CacheKey::of(&(
            tool.map(|tool| (tool.len(), tool.modified().ok())),
            variables.map(std::env::var_os),
        ))
    })
}
