//! Advice for the formats that elevation comes in, and that cannot be read as they are.

use super::damage::incomplete;
use imagemap_base::files::Source;
use imagemap_base::message::{Message, message};

/// A kind of file: its magic numbers, and its extensions.
type Kind = (&'static [&'static [u8]], &'static str);

const ARCHIVES: Kind = (
    &[b"7z\xbc\xaf\x27\x1c", b"Rar!\x1a", b"BZh9", b"\xfd7zXZ\0", b"\x28\xb5\x2f\xfd", b"\x1f\x9d"],
    "7z rar bz2 tbz tbz2 xz txz zst lz lz4 lzma z cab z01 001",
);
const GRIDS: Kind = (
    &[b"EHFA_HEADER_TAG", b"CDF\x01", b"CDF\x02", b"\x89HDF", b"DSAA", b"DSBB", b"DSRB", b"UHL1"],
    "img dem adf ddf dt0 dt1 dt2 nc nc4 grd jp2 sid ecw gpkg vrt hdf hdf5 h5 he5 bt sdat sgrd rst bag ter hf2 \
    ers gxf grb grb2 grib e00 kea mrf zmap",
);
const POINT_CLOUDS: Kind = (&[b"LASF", b"ASTM-E57"], "las laz zlas e57 pcd");
const SHAPES: Kind = (&[], "gml shp shx dbf kml kmz geojson dxf dwg dgn ntf");
const SPREADSHEETS: Kind = (&[], "xlsx xlsm xls ods numbers");
const MODELS: Kind = (&[], "stl obj ply glb gltf fbx 3mf");
const BARE: Kind = (&[], "raw r16 r32");
const SIDECARS: Kind = (&[], "hdr prj tfw tifw pgw pngw jgw wld blw aux ovr rrd stx");
/// The supported formats, which are recognised by their content.
const DOWNLOADS: Kind = (&[], "zip gz tgz tar tif tiff");

fn is((starts, extensions): Kind, source: &Source, start: &[u8]) -> bool {
    let extension = source.extension();
    starts.iter().any(|signature| start.starts_with(signature))
        || extensions.split(' ').any(|known| extension.rsplit('.').next() == Some(known))
}

/// Whether a zip is only the wrapping of a document.
pub fn is_document(source: &Source) -> bool {
    is(SPREADSHEETS, source, &[]) || is(SHAPES, source, &[])
}

/// Advice for a file in an unsupported format.
pub fn advice(source: &Source, start: &[u8]) -> Option<Message> {
    let (name, is) = (&source.name, |kind| is(kind, source, start));
    Some(match () {
        _ if is(ARCHIVES) => message!(
            "@1 is packed in a way that imagemap cannot open. Unpack it, with 7-Zip for example, and load what comes out. A .zip, .tar or .gz needs no unpacking.",
            name
        ),
        _ if is(POINT_CLOUDS) => message!(
            "@1 is a cloud of laser points, not a grid of heights. Download the terrain model (DEM or DTM) of that area as GeoTIFF, or make one from the points with QGIS or PDAL.",
            name
        ),
        _ if is(GRIDS) => to_convert(source),
        _ if is(SHAPES) => shapes(name),
        _ if is(SPREADSHEETS) => message!(
            "@1 is a spreadsheet. If it has columns of X, Y and Z, save it as CSV, and load that.",
            name
        ),
        _ if is(MODELS) => message!(
            "@1 is a 3D model, not a grid of heights. Export a heightmap from it as a 16-bit PNG, or download the area's elevation as GeoTIFF.",
            name
        ),
        _ if is(BARE) => message!(
            "@1 has bare numbers, and does not say how many are in a row. Export the heights as a 16-bit PNG or as GeoTIFF, or put an ESRI or ENVI header beside it, as @2.hdr.",
            name,
            source.stem()
        ),
        _ => return None,
    })
}

/// Advice for a file that has a download's extension but not its content.
pub fn failed_download(source: &Source, start: &[u8]) -> Option<Message> {
    let cause = match start.trim_ascii_start() {
        [] => message!("it is empty"),
        [b'<' | b'{', ..] => message!("it holds a web page or a server's message"),
        _ => message!("it does not hold what its name says"),
    };
    is(DOWNLOADS, source, start).then(|| incomplete(&source.name, cause))
}

/// Advice for a file that is skipped silently among others, but has been named by itself.
pub fn advice_if_alone(source: &Source, start: &[u8]) -> Option<Message> {
    let name = &source.name;
    Some(match () {
        _ if start.starts_with(b"%PDF") => message!(
            "@1 is in the PDF format, which imagemap cannot read. If it is a drawing, save or export it as JPEG. For a real place, download its elevation (a DEM) as GeoTIFF, since a printed map has no grid of heights.",
            name
        ),
        _ if source.extension() == "xml" && start.windows(4).any(|word| word == b"/gml") => shapes(name),
        _ if source.extension() == "xml" || is(SIDECARS, source, start) => message!(
            "@1 only describes another file. Load the one with the heights, or the folder that has both.",
            name
        ),
        _ => return None,
    })
}

fn shapes(name: &str) -> Message {
    message!(
        "@1 is in a format for shapes, such as contour lines, which imagemap cannot read. Download the area's elevation as a grid (GeoTIFF, .asc or .xyz), or make a GeoTIFF from it with QGIS.",
        name
    )
}

/// The input and output names for `gdal_translate`.
fn from_and_to(name: &str, ending: &str) -> [String; 2] {
    let name = name.rsplit('/').next().unwrap_or_default();
    let stem = name.rsplit_once('.').map_or(name, |parts| parts.0);
    [shell_word(name), shell_word(&format!("{stem}{ending}"))]
}

fn to_convert(source: &Source) -> Message {
    let [from, to] = from_and_to(&source.name, ".tif");
    message!(
        "@1 is in a format that imagemap cannot read. Convert it to GeoTIFF with GDAL, and load that: gdal_translate -of GTiff @2 @3",
        source.name,
        from,
        to
    )
}

pub fn unusual_tiff(name: &str) -> Message {
    let [from, to] = from_and_to(name, "_plain.tif");
    message!(
        "@1 is a kind of TIFF that imagemap cannot read. Convert it with GDAL, and load that: gdal_translate -ot Float32 -co TILED=YES @2 @3",
        name,
        from,
        to
    )
}

/// Quotes a name for the user to paste into a shell.
fn shell_word(name: &str) -> String {
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "._-".contains(letter));
    let name = if name.starts_with('-') { format!("./{name}") } else { name.into() };
    if is_plain { name } else { format!("'{}'", name.replace('\'', r"'\''")) }
}
