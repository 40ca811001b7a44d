//! What the tests of the server, the command line and the page share.

pub mod checks;
pub mod client;
pub mod gdal;
pub mod harness;
pub mod inputs;
pub mod map_file;
pub mod oracle;
pub mod overpass;
pub mod packing;
pub mod scene;
pub mod services;
pub mod socks;
pub mod surface;
pub mod surveys;
pub mod walking;
