//! The small files beside a grid: world file, `.prj` and GDAL's `.aux.xml`.

use super::member::Member;
use super::{Grid, damaged, unit_named};
use geotiff_core::transform::GeoTransform;
use imagemap_base::files::Source;
use imagemap_base::message::{Result, message};
use imagemap_model::earth::Crs;
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::Event;
use std::fs::File;
use std::io::Read;

const LONGEST: u64 = 1 << 20;

pub fn read_text(source: &Source) -> Result<String> {
    let mut bytes = Vec::new();
    let read = File::open(&source.path).and_then(|file| file.take(LONGEST).read_to_end(&mut bytes));
    read.map_err(|error| damaged(&source.name, error))?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into())
}

/// Parses a number with a decimal point or a decimal comma.
pub fn number(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").replace('−', "-").parse().ok()
}

fn world_extensions(member: &Member) -> [String; 3] {
    let extension = member.source.extension();
    let short: String = extension.chars().take(1).chain(extension.chars().last()).collect();
    [format!("{short}w"), format!("{extension}w"), "wld".into()]
}

pub fn world_file<'a>(member: &'a Member) -> Option<&'a Source> {
    world_extensions(member).iter().find_map(|extension| member.sidecar(&[extension]))
}

/// Every sidecar that any format looks for, including packed ones.
pub fn all<'a>(member: &Member<'a>) -> impl Iterator<Item = &'a Source> + use<'a> {
    let extensions = ["hdr", "prj", "aux.xml"].map(String::from).into_iter().chain(world_extensions(member));
    let found = extensions.filter_map(|extension| member.sidecar(&[&extension, &format!("{extension}.gz")]));
    found.collect::<Vec<_>>().into_iter()
}

pub fn read_world_file(source: &Source) -> Result<GeoTransform> {
    let numbers: Option<Vec<_>> = read_text(source)?.split_whitespace().map(number).collect();
    let Some(&[pixel_width, skew_y, skew_x, pixel_height, x, y]) = numbers.as_deref() else {
        return Err(message!(
            "@1 is not a world file, which has six numbers, one on each line.",
            source.name
        ));
    };
    // A world file gives the centre of the first cell.
    let (origin_x, origin_y) = (x - (pixel_width + skew_x) / 2.0, y - (pixel_height + skew_y) / 2.0);
    Ok(GeoTransform { origin_x, pixel_width, skew_x, origin_y, skew_y, pixel_height })
}

/// Fills in from the sidecars whatever the file itself has not said.
pub fn complete(mut grid: Grid, member: &Member) -> Result<Grid> {
    if let Some(source) = member.sidecar(&["prj"]) {
        let text = read_text(source)?;
        let field = |name| arc_info_field(&text, name);
        grid.unit = grid.unit.or(field("zunits").and_then(unit_named));
        let definition = if field("projection").is_some() { from_arc_info(&text) } else { None };
        let is_blank = text.trim().is_empty();
        grid.crs =
            grid.crs.or((!is_blank).then(|| Crs::new(definition.unwrap_or_else(|| text.trim().into()))));
    }
    if let Some(source) = member.sidecar(&["aux.xml"]) {
        apply_gdal_metadata(&read_text(source)?, &mut grid);
    }
    grid.unit = grid.unit.or(grid.crs.as_ref().and_then(Crs::unit_of_height));
    Ok(grid)
}

/// The text of each innermost element that is about the first band or the whole file, by its role or else its name.
fn gdal_items(xml: &str) -> Option<Vec<(String, String)>> {
    let (mut reader, mut items) = (Reader::from_str(xml), Vec::new());
    // The element that has just been opened, and where its text starts.
    let mut open = None;
    loop {
        let before = reader.buffer_position() as usize;
        match reader.read_event().ok()? {
            Event::Start(tag) => {
                let attribute = |name: &str| Some(tag.try_get_attribute(name).ok()??.value.into_owned());
                let is_other = |name, first| attribute(name).is_some_and(|number| number != first);
                if is_other("band", "1") || is_other("sample", "0") {
                    reader.read_to_end(tag.name()).ok()?;
                    open = None;
                } else {
                    let name = attribute("role").unwrap_or(tag.local_name().as_ref().into());
                    open = Some((name.to_lowercase(), reader.buffer_position() as usize));
                }
            }
            Event::End(_) => {
                let Some((name, start)) = open.take() else { continue };
                items.push((name, unescape(xml.get(start..before)?).ok()?.into_owned()));
            }
            Event::Eof => return Some(items),
            _ => {}
        }
    }
}

/// GDAL keeps the same facts in a TIFF tag as in `.aux.xml`. Both are mostly statistics, so damage is no error.
pub fn apply_gdal_metadata(xml: &str, grid: &mut Grid) {
    for (name, text) in
        &gdal_items(xml.trim_end_matches('\0').trim_start_matches('\u{feff}')).unwrap_or_default()
    {
        match name.as_str() {
            "scale" => grid.coding.scale = number(text).filter(|scale| scale.is_normal()),
            "offset" => grid.coding.offset = number(text).filter(|offset| offset.is_finite()),
            "nodatavalue" => grid.coding.nodata = number(text).map(|value| value as f32),
            "unittype" => grid.unit = unit_named(text).or(grid.unit),
            "srs" if grid.crs.is_none() && !text.is_empty() => grid.crs = Some(Crs::new(text.into())),
            _ => {}
        }
    }
}

fn arc_info_field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let mut fields = text.lines().filter_map(|line| line.trim().split_once(char::is_whitespace));
    fields.find(|field| field.0.eq_ignore_ascii_case(name)).map(|field| field.1.trim())
}

/// Converts the form of `.prj` that came before WKT, and that USGS downloads long had.
fn from_arc_info(text: &str) -> Option<String> {
    let field = |name| arc_info_field(text, name).map(str::to_uppercase);
    let datum = field("datum").filter(|datum| datum.starts_with("NAD")).unwrap_or("WGS84".into());
    let parameter = |line: &str| {
        let parts: Vec<f64> =
            line.split("/*").next()?.split_whitespace().map(number).collect::<Option<_>>()?;
        let size: f64 =
            parts.iter().zip([1.0, 60.0, 3600.0]).map(|(part, divisor)| part.abs() / divisor).sum();
        Some(size.copysign(*parts.first()?))
    };
    let parameters: Vec<_> = text.lines().filter_map(parameter).collect();
    let units = if field("units").is_some_and(|units| units == "FEET") { "us-ft" } else { "m" };
    let projection = match (field("projection")?.as_str(), &parameters[..]) {
        ("GEOGRAPHIC", _) => return Some(format!("+proj=longlat +datum={datum}")),
        ("UTM", _) => {
            let zone: i32 = field("zone")?.parse().ok()?;
            let is_south = zone < 0 || field("yshift").and_then(|shift| number(&shift)) == Some(1e7);
            format!("utm +zone={}{}", zone.unsigned_abs(), if is_south { " +south" } else { "" })
        }
        (conic @ ("ALBERS" | "LAMBERT"), [first, second, lon, lat, x, y]) => {
            let name = if conic == "ALBERS" { "aea" } else { "lcc" };
            format!("{name} +lat_1={first} +lat_2={second} +lon_0={lon} +lat_0={lat} +x_0={x} +y_0={y}")
        }
        _ => return None,
    };
    Some(format!("+proj={projection} +datum={datum} +units={units}"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_first_band_counts() {
        let xml = r#"<PAMDataset><SRS>GEOGCS[&quot;a&quot;]</SRS>
            <PAMRasterBand band="1"><Scale>0.5</Scale></PAMRasterBand>
            <PAMRasterBand band="2"><Scale>9</Scale></PAMRasterBand>
            <Item sample="1" role="offset">9</Item><Item sample="0" role="Offset">3</Item></PAMDataset>"#;
        let items = [("srs", "GEOGCS[\"a\"]"), ("scale", "0.5"), ("offset", "3")];
        assert_eq!(super::gdal_items(xml).unwrap(), items.map(|(name, text)| (name.into(), text.into())));
    }
}
