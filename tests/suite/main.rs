//! The end-to-end tests. They share one binary, since each further one costs a link.

mod archive;
mod cache;
mod cache_checkpoints;
mod cache_hoisting;
mod cache_patches;
mod capi;
mod cmake;
mod command;
mod cpp_output;
mod csharp;
mod diagnostics;
mod explain;
mod fix;
mod formats;
mod front_end;
mod includes;
mod incremental;
mod inspector;
mod modules;
mod output;
mod project;
mod runtime;
mod runtime_libraries;
mod sample;
mod second_reading;
mod specifiers;
