//! What only the binary format has: features, packings, and places on ways.

use super::*;

const BUILDING: [&str; 6] = ["", "building", "yes", "name", "Hall", "entrance"];
const CORNERS: [i64; 4] = [5, 6, 7, 5];

/// `packed` goes into the blob's field with that number.
fn packed_blob(number: u32, packed: Vec<u8>, unpacked_length: usize) -> Vec<u8> {
    let mut blob = field(number, packed);
    prost::encoding::uint32::encode(2, &(unpacked_length as u32), &mut blob);
    let header = BlobHeader { kind: "OSMData".into(), length: blob.len() as u32 }.encode_to_vec();
    [(header.len() as u32).to_be_bytes().into(), header, blob].concat()
}

fn header(required: &[&str]) -> Vec<u8> {
    let features = required.iter().flat_map(|name| field(4, name)).chain(field(5, "Some-Optional-Feature"));
    blob("OSMHeader", features.collect(), true)
}

/// A block whose only node is a door. The building has the places of its corners itself.
fn hall() -> Vec<u8> {
    let corners = CORNERS.map(|id| NODES[id as usize - 1]);
    let door = Node { id: 5, keys: vec![5], values: vec![2], lat: 30, lon: 30 };
    let way = Way {
        id: 1,
        keys: vec![1, 3],
        values: vec![2, 4],
        node_steps: steps(CORNERS),
        lat_steps: steps(corners.map(|corner| corner.2.into())),
        lon_steps: steps(corners.map(|corner| corner.1.into())),
    };
    block(&BUILDING, [field(1, door.encode_to_vec()), field(3, way.encode_to_vec())].concat())
}

fn has_the_hall(file: &[u8]) -> bool {
    shapes(file).contains(&("Hall".into(), vec![[[30, 30], [40, 30], [30, 40]].into()]))
}

#[test]
fn places_on_ways_give_shapes_and_the_extent() {
    let file = [header(&["OsmSchema-V0.6", "DenseNodes", "LocationsOnWays"]), blob("OSMData", hall(), true)];
    let file = file.concat();
    assert!(has_the_hall(&file));
    assert!(extract(&file).unwrap().features.iter().any(|feature| feature.tags.has("entrance")));
    let bounds = with_file(&file, |source| extent(source, &Progress::default())).unwrap();
    assert_eq!([bounds.east, bounds.north].map(|degrees| (degrees * 1e3).round() / 1e3), [10.004, 50.004]);
}

#[test]
fn zstd_and_lz4_are_read_within_the_limit_and_other_packings_are_named() {
    let file = |number, packed, length| [header(&[]), packed_blob(number, packed, length)].concat();
    let both =
        |block: &[u8]| [(6, lz4_flex::block::compress(block)), (7, zstd::encode_all(block, 1).unwrap())];
    for (number, packed) in both(&hall()) {
        assert!(has_the_hall(&file(number, packed.clone(), hall().len())), "{number}");
        let cut = file(number, packed[..packed.len() / 2].into(), hall().len());
        assert!(extract(cut).is_err_and(|refusal| refusal.contains("damaged")), "{number}");
    }
    let huge = vec![0; 33 << 20];
    for (number, packed) in both(&huge) {
        let refusal = extract(file(number, packed, huge.len())).err().unwrap();
        assert!(refusal.contains("longer than the format allows"), "{refusal}");
    }
    for (number, name) in [(4, "packed with lzma"), (5, "packed with bzip2")] {
        let refusal = extract(file(number, vec![1], 1)).err().unwrap();
        assert!(refusal.contains(name) && !refusal.contains("damaged"), "{refusal}");
    }
}

#[test]
fn a_required_feature_that_is_not_known_is_refused_at_once() {
    for (feature, advice) in [("HistoricalInformation", "time-filter"), ("Curves", "feature \"Curves\"")] {
        let file = [header(&["OsmSchema-V0.6", feature]), blob("OSMData", hall(), true)].concat();
        let refusal = with_file(file, check).unwrap_err();
        assert!(refusal.contains(advice), "{refusal}");
    }
}
