//! The format's messages, with only the fields that are used. Their numbers are those of `osmformat.proto` and
//! `fileformat.proto`.

use prost::Message;
use prost::bytes::Bytes;

/// The numbers of the fields that are parsed by hand, and not by prost.
pub mod number {
    /// In the header, once for each.
    pub const REQUIRED_FEATURE: u32 = 4;
    /// In a block.
    pub const STRINGS: u32 = 1;
    pub const GROUP: u32 = 2;
    /// In a group.
    pub const NODE: u32 = 1;
    pub const DENSE: u32 = 2;
    pub const WAY: u32 = 3;
    pub const RELATION: u32 = 4;
    /// Ids, latitudes and longitudes of dense nodes.
    pub const DENSE_STEPS: [u32; 3] = [1, 8, 9];
    /// Each node's keys and values in turn, and then a 0.
    pub const DENSE_TAGS: u32 = 10;
}

#[derive(Message)]
#[prost(skip_debug)]
pub struct BlobHeader {
    #[prost(string, tag = 1)]
    pub kind: String,
    #[prost(uint32, tag = 3)]
    pub length: u32,
}

#[derive(Message)]
#[prost(skip_debug)]
pub struct Blob {
    #[prost(bytes = "bytes", optional, tag = 1)]
    pub raw: Option<Bytes>,
    #[prost(uint32, tag = 2)]
    pub unpacked_length: u32,
    #[prost(bytes = "bytes", optional, tag = 3)]
    pub zlib: Option<Bytes>,
    #[prost(bytes = "bytes", optional, tag = 4)]
    pub lzma: Option<Bytes>,
    #[prost(bytes = "bytes", optional, tag = 5)]
    pub bzip2: Option<Bytes>,
    #[prost(bytes = "bytes", optional, tag = 6)]
    pub lz4: Option<Bytes>,
    #[prost(bytes = "bytes", optional, tag = 7)]
    pub zstd: Option<Bytes>,
}

#[derive(Message)]
#[prost(skip_debug)]
pub struct HeaderBlock {
    #[prost(message, tag = 1)]
    pub bounds: Option<HeaderBounds>,
}

/// In billionths of a degree.
#[derive(Message)]
#[prost(skip_debug)]
pub struct HeaderBounds {
    #[prost(sint64, tag = 1)]
    pub west: i64,
    #[prost(sint64, tag = 2)]
    pub east: i64,
    #[prost(sint64, tag = 3)]
    pub north: i64,
    #[prost(sint64, tag = 4)]
    pub south: i64,
}

/// The plain fields of a block.
#[derive(Message)]
#[prost(skip_debug)]
pub struct Units {
    /// Billionths of a degree in a unit of its positions.
    #[prost(int32, optional, tag = 17, default = 100)]
    pub granularity: Option<i32>,
    #[prost(int64, tag = 19)]
    pub lat_offset: i64,
    #[prost(int64, tag = 20)]
    pub lon_offset: i64,
}

#[derive(Message)]
#[prost(skip_debug)]
pub struct Node {
    #[prost(sint64, tag = 1)]
    pub id: i64,
    #[prost(uint32, repeated, tag = 2)]
    pub keys: Vec<u32>,
    #[prost(uint32, repeated, tag = 3)]
    pub values: Vec<u32>,
    #[prost(sint64, tag = 8)]
    pub lat: i64,
    #[prost(sint64, tag = 9)]
    pub lon: i64,
}

#[derive(Message)]
#[prost(skip_debug)]
pub struct Way {
    #[prost(int64, tag = 1)]
    pub id: i64,
    #[prost(uint32, repeated, tag = 2)]
    pub keys: Vec<u32>,
    #[prost(uint32, repeated, tag = 3)]
    pub values: Vec<u32>,
    #[prost(sint64, repeated, tag = 8)]
    pub node_steps: Vec<i64>,
    /// Only a file with `LocationsOnWays` has these two.
    #[prost(sint64, repeated, tag = 9)]
    pub lat_steps: Vec<i64>,
    #[prost(sint64, repeated, tag = 10)]
    pub lon_steps: Vec<i64>,
}

#[derive(Message)]
#[prost(skip_debug)]
pub struct Relation {
    #[prost(int64, tag = 1)]
    pub id: i64,
    #[prost(uint32, repeated, tag = 2)]
    pub keys: Vec<u32>,
    #[prost(uint32, repeated, tag = 3)]
    pub values: Vec<u32>,
    #[prost(uint32, repeated, tag = 8)]
    pub roles: Vec<u32>,
    #[prost(sint64, repeated, tag = 9)]
    pub member_steps: Vec<i64>,
    #[prost(uint32, repeated, tag = 10)]
    pub member_kinds: Vec<u32>,
}

pub const WAY_MEMBER: u32 = 1;
