//! The engine's own file of mapblocks, as another program would use it while the server is stopped.

use imagemap_tools::{Pos, World};
use rusqlite::Connection;

fn open(world: &World) -> Connection {
    Connection::open(world.path("map.sqlite")).unwrap()
}

pub fn delete_mapblock(world: &World, node: Pos) {
    let ([x, y, z], file) = (node.map(|axis| i64::from(axis.div_euclid(16))), open(world));
    // Current engines have a column for each axis.
    let deleted = file
        .execute("DELETE FROM blocks WHERE pos = ?", [(z * 4096 + y) * 4096 + x])
        .or_else(|_| file.execute("DELETE FROM blocks WHERE x = ? AND y = ? AND z = ?", [x, y, z]));
    assert_eq!(deleted, Ok(1));
}

/// Whether the one field of metadata with that name and value is kept from clients.
pub fn is_private(world: &World, name: &str, value: &str) -> bool {
    let field = [
        &(name.len() as u16).to_be_bytes(),
        name.as_bytes(),
        &(value.len() as u32).to_be_bytes(),
        value.as_bytes(),
    ];
    let (field, file, mut flags) = (field.concat(), open(world), Vec::new());
    for block in file
        .prepare("SELECT data FROM blocks")
        .unwrap()
        .query_map([], |row| row.get::<_, Vec<u8>>(0))
        .unwrap()
    {
        let block = zstd::decode_all(&block.unwrap()[1..]).unwrap();
        flags.extend(
            block
                .windows(field.len() + 1)
                .filter(|bytes| bytes.starts_with(&field))
                .map(|bytes| bytes[field.len()]),
        );
    }
    assert_eq!(flags.len(), 1, "{name}");
    flags[0] == 1
}
