//! The mod, the program and the tools are built in separate calls, and cargo compiles a crate again for each set of
//! features. All of them depend on this, which asks for the union, so that each crate is compiled once.
