//! The end-to-end tests. They share one binary, since each further one costs a link.

mod cmake;
mod sample;
mod second_reading;
