//! The format's messages, with only the fields that are used. Their numbers are those of `osmformat.proto` and
//! `fileformat.proto`.

use prost::Message;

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
    #[prost(bytes, optional, tag = 1)]
    pub raw: Option<Vec<u8>>,
    #[prost(bytes, optional, tag = 3)]
    pub zlib: Option<Vec<u8>>,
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

#[derive(Message)]
#[prost(skip_debug)]
pub struct PrimitiveBlock {
    #[prost(message, required, tag = 1)]
    pub strings: StringTable,
    #[prost(message, repeated, tag = 2)]
    pub groups: Vec<PrimitiveGroup>,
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
pub struct StringTable {
    #[prost(bytes, repeated, tag = 1)]
    pub all: Vec<Vec<u8>>,
}

#[derive(Message)]
#[prost(skip_debug)]
pub struct PrimitiveGroup {
    #[prost(message, repeated, tag = 1)]
    pub nodes: Vec<Node>,
    #[prost(message, required, tag = 2)]
    pub dense: DenseNodes,
    #[prost(message, repeated, tag = 3)]
    pub ways: Vec<Way>,
    #[prost(message, repeated, tag = 4)]
    pub relations: Vec<Relation>,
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
pub struct DenseNodes {
    #[prost(sint64, repeated, tag = 1)]
    pub id_steps: Vec<i64>,
    #[prost(sint64, repeated, tag = 8)]
    pub lat_steps: Vec<i64>,
    #[prost(sint64, repeated, tag = 9)]
    pub lon_steps: Vec<i64>,
    /// Each node's keys and values in turn, and then a 0.
    #[prost(uint32, repeated, tag = 10)]
    pub tags: Vec<u32>,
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
