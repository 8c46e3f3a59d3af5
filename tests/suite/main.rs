//! The end-to-end tests. They share one binary, since each further one costs a link.

mod cmake;
mod cpp_output;
mod runtime;
mod runtime_libraries;
mod sample;
mod second_reading;
