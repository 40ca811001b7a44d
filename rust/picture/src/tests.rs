use super::*;
use image::{DynamicImage, ImageBuffer, ImageFormat, Luma, Rgba, RgbaImage};
use imagemap_formats::decode::Pixels;
use imagemap_model::terrain::{Column, Cover, Window};
use imagemap_scenery::legend::LegendStack;
use proptest::prelude::*;

const BLUE: [u8; 4] = [0, 0, 255, 255];
const GREEN: [u8; 4] = [0, 200, 0, 255];

fn painting(width: u32, colours: &[[u8; 4]]) -> DynamicImage {
    RgbaImage::from_raw(width, colours.len() as u32 / width, colours.concat()).unwrap().into()
}

pub fn input(path: &std::path::Path) -> Input {
    let source = Source { path: path.into(), name: "named.png".into() };
    Input {
        marks: None,
        extension: None,
        source,
        cover: None,
        osm: None,
        legends: LegendStack::default(),
        hints: None,
        spot: None,
        folders: Vec::new(),
    }
}

pub fn reading(image: DynamicImage, options: &str) -> Reading {
    let (pixels, request) = (Pixels::new(image, false), Request::from_options("a", options, None).unwrap());
    interpret(Content::Colours(pixels), &input("".as_ref()), None, None, &request, &Progress::default())
        .unwrap()
        .0
}

pub fn all_columns(reading: &Reading) -> Vec<Column> {
    let (width, height) = reading.terrain.size();
    reading.terrain.columns(Window { left: 0, top: 0, width, height }).unwrap()
}

fn tops(image: DynamicImage, options: &str) -> Vec<(Cover, i16)> {
    all_columns(&reading(image, options)).iter().map(|column| (column.cover, column.ground)).collect()
}

pub fn read_again(
    bytes: &[u8],
    options: &str,
    previous: Option<&PreviousRead>,
) -> Result<(Reading, PreviousRead)> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let request = Request::from_options("a", options, None)?;
    read(&input(file.path()), None, previous, &request, &Progress::default())
}

/// Reads bytes as one version of a watched picture.
pub fn watch(bytes: &[u8], options: &str, previous: Option<&PreviousRead>) -> (Reading, PreviousRead) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let mut request = Request::from_options("a", options, None).unwrap();
    request.is_watched = true;
    read(&input(file.path()), None, previous, &request, &Progress::default()).unwrap()
}

pub fn read_with(bytes: &[u8], options: &str) -> Result<Reading> {
    read_again(bytes, options, None).map(|read| read.0)
}

fn read_bytes(bytes: &[u8]) -> Result<Reading> {
    read_with(bytes, "")
}

/// One uncompressed strip, with these tags besides those that every TIFF has.
pub fn tiff((width, height): (u32, u32), tags: &[(u16, &[u16])], data: &[u8]) -> Vec<u8> {
    let mut body = data.to_vec();
    let longs = [(256, width), (257, height), (273, 8), (278, height), (279, data.len() as u32)];
    let mut entries = Vec::from(longs.map(|(tag, value)| (tag, 4u16, 1, value)));
    for &(tag, values) in tags {
        let value = if let [only] = values { u32::from(*only) } else { 8 + body.len() as u32 };
        body.extend(values.iter().flat_map(|value| value.to_le_bytes()));
        entries.push((tag, 3, values.len() as u32, value));
    }
    entries.sort();
    let count = (entries.len() as u16).to_le_bytes();
    let entries = entries.into_iter().flat_map(|(tag, kind, count, value)| {
        [&tag.to_le_bytes()[..], &kind.to_le_bytes(), &count.to_le_bytes(), &value.to_le_bytes()].concat()
    });
    [&b"II*\0"[..], &(8 + body.len() as u32).to_le_bytes(), &body, &count, &Vec::from_iter(entries), &[0; 4]]
        .concat()
}

#[test]
fn colours_on_each_side_of_each_threshold() {
    for (colour, options, expected) in [
        ([99, 99, 100, 255], "", (Cover::Sand, -32)),
        ([0, 0, 99, 255], "", (Cover::Stone, 2)),
        ([0, 200, 200, 255], "", (Cover::Stone, 15)),
        ([149, 150, 149, 128], "", (Cover::Grass, 15)),
        ([0, 149, 0, 255], "", (Cover::Stone, 9)),
        ([150, 150, 0, 255], "", (Cover::Stone, 14)),
        ([0, 200, 0, 127], "", (Cover::Absent, 0)),
        ([250, 250, 250, 255], "rules=paint", (Cover::Stone, 26)),
        ([255, 255, 255, 255], "rules=paint height=10000", (Cover::Stone, 10201)),
        ([0, 200, 0, 255], "peaks=dark height=100", (Cover::Grass, 56)),
    ] {
        assert_eq!(tops(painting(1, &[colour]), options), [expected], "{colour:?}");
    }
}

#[test]
fn sand_is_beside_water_and_not_diagonal_to_it() {
    let covers = tops(painting(2, &[BLUE, GREEN, GREEN, GREEN]), "");
    assert_eq!(covers, [(Cover::Sand, -1), (Cover::Sand, 12), (Cover::Sand, 12), (Cover::Grass, 12)]);
}

#[test]
fn a_heightmap_stretches_all_sixteen_bits_over_the_height() {
    let greys = vec![0u16, 60000, 60001, 60002, 60003, 60064];
    let image = || DynamicImage::from(ImageBuffer::<Luma<u16>, _>::from_raw(6, 1, greys.clone()).unwrap());
    let (sand, grass, cliff) = (Cover::Sand, Cover::Grass, Cover::Cliff);
    assert_eq!(tops(image(), ""), [(sand, -1), (sand, 1), (grass, 2), (grass, 3), (cliff, 4), (cliff, 65)]);
    assert_eq!(tops(image(), "peaks=dark height=128")[1..3], [(sand, 129), (grass, 127)]);
}

#[test]
fn greys_in_a_colour_file_are_a_heightmap_whatever_hides_under_transparency() {
    let image = painting(2, &[[90, 90, 90, 255], [255, 0, 0, 0]]);
    assert_eq!(tops(image, ""), [(Cover::Grass, 1), (Cover::Absent, 0)]);
}

#[test]
fn a_shore_slopes_down_to_the_water() {
    let coast = painting(7, &[BLUE, GREEN, GREEN, GREEN, GREEN, GREEN, GREEN]);
    let grounds: Vec<_> = tops(coast, "shore=4").iter().map(|top| top.1).collect();
    assert_eq!(grounds, [-1, 0, 3, 6, 9, 12, 12]);
}

#[test]
fn smoothing_takes_the_mean_of_the_land_alone() {
    let [low, high] = [[50, 50, 50, 255], [200, 200, 200, 255]];
    let row = painting(6, &[BLUE, low, low, high, low, [0; 4]]);
    let grounds: Vec<_> = tops(row, "smooth=1").iter().map(|top| top.1).collect();
    assert_eq!(grounds, [-1, 6, 11, 11, 13, 0]);
}

#[test]
fn size_sets_the_longer_side() {
    assert_eq!(fitted((300, 200), Some(100)), (100, 67));
    assert_eq!(fitted((1, 4000), Some(10)), (1, 10));
}

#[test]
fn mostly_stone_is_explained() {
    let advice = |colour| {
        reading(painting(3, &[colour, colour, BLUE]), "").notes.first().map(|advice| advice.to_string())
    };
    assert!(
        advice([20, 110, 30, 255])
            .unwrap()
            .starts_with("66% of the picture became stone, because its green is too dark")
    );
    assert!(advice([10, 10, 80, 255]).unwrap().contains("blue is too dark"));
    assert!(advice([250, 248, 240, 255]).unwrap().contains("paper"));
    assert!(advice([200, 160, 90, 255]).unwrap().contains("brown"));
    assert_eq!(advice(GREEN), None);
}

#[test]
fn content_decides_the_format() {
    use ImageFormat::*;
    let image =
        DynamicImage::from(RgbaImage::from_fn(32, 16, |x, _| Rgba(if x < 16 { BLUE } else { GREEN })))
            .into_rgb8();
    for format in [Png, Jpeg, Bmp, Gif, Tiff, WebP] {
        let mut bytes = std::io::Cursor::new(Vec::new());
        image.write_to(&mut bytes, format).unwrap();
        let columns = all_columns(&read_bytes(bytes.get_ref()).unwrap());
        assert_eq!((columns[0].depth, columns[31].cover), (16, Cover::Grass), "{format:?}");
    }
}

#[test]
fn a_tiff_with_a_palette_is_the_picture_that_it_shows() {
    // On each side of the thresholds, where a slip of one would show.
    let colours = [
        [99, 99, 100, 255],
        [149, 150, 149, 255],
        [0, 0, 99, 255],
        [0, 149, 0, 255],
        BLUE,
        [250, 250, 250, 255],
    ];
    for (bits, widening) in [(1u16, 257), (2, 256), (4, 1), (8, 257), (8, 256)] {
        let indices =
            Vec::from_iter((0..13 * 5).map(|place| (place * place / 7) % colours.len().min(1 << bits)));
        let pack = |some: &[usize]| {
            (1..).zip(some).map(|(place, &index)| (index as u8) << (8 - bits * place)).sum::<u8>()
        };
        let data: Vec<_> =
            indices.chunks(13).flat_map(|row| row.chunks(usize::from(8 / bits)).map(pack)).collect();
        let channel = |channel: usize| {
            (0..1 << bits).map(move |index| u16::from(colours[index % 6][channel]) * widening)
        };
        let map: Vec<_> = (0..3).flat_map(channel).collect();
        let file = tiff((13, 5), &[(258, &[bits]), (262, &[3]), (320, &map)], &data);
        let shown = painting(13, &Vec::from_iter(indices.iter().map(|&index| colours[index])));
        assert_eq!(all_columns(&read_bytes(&file).unwrap()), all_columns(&reading(shown, "")), "{bits}");
    }
}

#[test]
fn a_refusal_is_in_our_own_words_and_knows_data_from_pictures() {
    let floats =
        |compression| tiff((2, 1), &[(258, &[32]), (259, &[compression]), (262, &[1]), (339, &[3])], &[7; 8]);
    let lab = tiff((1, 1), &[(258, &[8, 8, 8]), (262, &[8]), (277, &[3])], &[7; 3]);
    for (bytes, options, ending) in [
        (&floats(8)[..], "", "named.png is damaged or incomplete. Save or copy it again."),
        (b"\x89PNG\r\n\x1a\n\0\0", "", "named.png is damaged or incomplete. Save or copy it again."),
        (&floats(34925), "", "with Deflate or LZW compression or none."),
        (&floats(1), "rules=paint", "Load it by itself, with rules=heightmap."),
        (&lab, "", "and heights as one band of 32-bit floats."),
        (b"\x1f\x8b\x08", "rules=heightmap", "If it holds a picture, unpack it first."),
        (b"Height\r\n1,5;2\r\n3;-4\r\n", "", "or as an ESRI ASCII grid (.asc)."),
        (b"\x01\x02\x03", "", "or as GeoTIFF if it is elevation data."),
    ] {
        let text = read_with(bytes, options).err().unwrap().to_string();
        assert!(text.ends_with(ending), "{text}");
    }
}

#[test]
fn other_files_get_advice() {
    for (bytes, advice) in [
        (
            &b"\0\0\0\x18ftypheic\0\0\0\0"[..],
            "HEIC format, which imagemap cannot read. Open it, and save or export it as JPEG",
        ),
        (b"\0\0\0\x18ftypmif1\0\0\0\0", "HEIC"),
        (b"\0\0\0\x1cftypavif\0\0\0\0", "AVIF"),
        (b"%PDF-1.7", "PDF"),
        (b"hello", "not a PNG"),
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "damaged"),
        (
            b"GIF89a\xff\xff\xff\xff\x80\0\0\0\0\0\0\0\0,\0\0\0\0\x01\0\x01\0\0\x02\x02\x44\x01\0;",
            "limit is 300 million",
        ),
    ] {
        let text = read_bytes(bytes).err().unwrap().to_string();
        assert!(text.contains(advice) && text.contains("named.png"), "{text}");
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    use ImageFormat::*;
    let noise = |x: u32, y: u32| Rgba([(x * y * 7) as u8, (x * 31 + y * y) as u8, (x ^ y) as u8, 255]);
    let image = DynamicImage::from(RgbaImage::from_fn(96, 96, noise)).into_rgb8();
    for format in [Png, Jpeg, Bmp, Gif, Tiff, WebP] {
        let mut bytes = std::io::Cursor::new(Vec::new());
        image.write_to(&mut bytes, format).unwrap();
        let refusal = read_bytes(&bytes.get_ref()[..bytes.get_ref().len() * 2 / 3]).err();
        assert!(refusal.is_some_and(|refusal| refusal.to_string().contains("damaged")), "{format:?}");
    }
}

proptest! {
    #![proptest_config(imagemap_tools::seeded!(64))]

    /// Mixed, this blue and green would be stone, at a height that neither has.
    #[test]
    fn resizing_invents_nothing(water in prop::collection::vec(any::<bool>(), 120), size in 1..50) {
        let colours: Vec<_> = water.iter().map(|&water| if water { [0, 0, 110, 255] } else { [0, 150, 0, 255] }).collect();
        for column in all_columns(&reading(painting(12, &colours), &format!("size={size}"))) {
            prop_assert!(column.depth > 0 || (column.ground == 9 && column.cover != Cover::Stone), "{column:?}");
        }
    }

    #[test]
    fn a_window_does_not_depend_on_where_it_is_cut(
        colours in prop::collection::vec(prop::sample::select(vec![BLUE, BLUE, BLUE, BLUE, GREEN, [0; 4]]), 36),
        (left, top) in (0..20, 0..20),
    ) {
        let reading = reading(painting(6, &colours), "size=30 maxdepth=7 smooth=2 shore=3");
        let (whole, part) = (all_columns(&reading), Window { left, top, width: 10, height: 10 });
        let expected: Vec<_> = part.cells().map(|(x, y)| whole[(y * 30 + x) as usize]).collect();
        prop_assert_eq!(reading.terrain.columns(part).unwrap(), expected);
    }
}
