//! The C++ emitter and the runtime that its output uses.
