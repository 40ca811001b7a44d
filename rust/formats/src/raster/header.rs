//! The headers of BIL and GridFloat files, in ESRI's and ENVI's forms. An ASCII grid has ESRI's too.

use super::member::Member;
use super::raw::RawCells;
use super::{Coding, Grid, in_colour, sidecar};
use crate::decode::NumberType;
use geotiff_core::transform::GeoTransform;
use imagemap_base::files::Source;
use imagemap_base::message::{Message, Result, message};
use imagemap_model::earth::Crs;
use std::collections::HashMap;

/// Values by their keys in lower case.
pub struct Header<'a> {
    pub name: &'a str,
    pub fields: HashMap<String, String>,
}

impl Header<'_> {
    fn text(&self, key: &str) -> String {
        self.fields.get(key).map(|text| text.to_lowercase()).unwrap_or_default()
    }

    fn wrong(&self, key: &str) -> Message {
        match self.fields.get(key) {
            Some(value) => message!(
                "The header of @1 has @2 \"@3\", which cannot be used. Correct it.",
                self.name,
                key,
                value
            ),
            None => {
                message!("The header of @1 has no @2. Add it, or download the file again.", self.name, key)
            }
        }
    }

    /// The value of the first of the keys that is present.
    fn optional(&self, keys: &[&str]) -> Result<Option<f64>> {
        let found = keys.iter().find_map(|key| Some((key, self.fields.get(*key)?)));
        found.map(|(key, text)| sidecar::number(text).ok_or_else(|| self.wrong(key))).transpose()
    }

    fn number(&self, keys: &[&str]) -> Result<f64> {
        self.optional(keys)?.ok_or_else(|| self.wrong(keys[0]))
    }

    fn count(&self, key: &str, default: Option<u64>) -> Result<u64> {
        let number = self.optional(&[key])?.or(default.map(|default| default as f64));
        let whole = number.filter(|number| number.fract() == 0.0 && (0.0..1e12).contains(number));
        whole.map(|number| number as u64).ok_or_else(|| self.wrong(key))
    }

    pub fn esri_size(&self) -> Result<(u64, u64)> {
        Ok((self.count("ncols", None)?, self.count("nrows", None)?))
    }

    pub fn esri_nodata(&self) -> Result<Option<f32>> {
        Ok(self.optional(&["nodata_value", "nodata"])?.map(|value| value as f32))
    }

    pub fn esri_placement(&self) -> Result<GeoTransform> {
        let (across, down) =
            (self.number(&["cellsize", "xdim", "dx"])?, self.number(&["cellsize", "ydim", "dy"])?);
        if across.min(down) <= 0.0 {
            return Err(self.wrong("cellsize"));
        }
        let length = self.esri_size()?.1 as f64 * down;
        let west = match self.optional(&["xllcenter", "xllcentre", "ulxmap"])? {
            Some(centre) => centre - across / 2.0,
            None => self.number(&["xllcorner"])?,
        };
        let north = match (self.optional(&["ulymap"])?, self.optional(&["yllcenter", "yllcentre"])?) {
            (Some(centre), _) => centre + down / 2.0,
            (None, Some(centre)) => centre - down / 2.0 + length,
            (None, None) => self.number(&["yllcorner"])? + length,
        };
        Ok(GeoTransform::from_origin_and_pixel_size(west, north, across, -down))
    }

    /// Bytes from one row of the first band to the next.
    fn row_bytes(&self, layout_key: &str, width: u64, bands: u64, sample: NumberType) -> Result<u64> {
        match self.text(layout_key).as_str() {
            "bip" if bands > 1 => Err(self.wrong(layout_key)),
            "bsq" => Ok(width * sample.bytes()),
            _ => Ok((width * sample.bytes()).saturating_mul(bands)),
        }
    }
}

/// The inner error is for a valid file that is not a grid.
pub fn open(member: &Member, header: &Source) -> Result<Result<Grid>> {
    let text = sidecar::read_text(header)?;
    let is_envi = text.trim_start().starts_with("ENVI");
    let fields = if is_envi { envi_fields(&text) } else { esri_fields(&text) };
    let header = Header { name: &member.source.name, fields };
    let bands = header.count(if is_envi { "bands" } else { "nbands" }, Some(1))?;
    if bands >= 3 {
        return Ok(Err(in_colour(header.name)));
    }
    if is_envi { envi(member, &header, bands) } else { esri(member, &header, bands) }.map(Ok)
}

fn esri_fields(text: &str) -> HashMap<String, String> {
    let fields = text.lines().filter_map(|line| line.trim().split_once(char::is_whitespace));
    fields.map(|(key, value)| (key.to_lowercase(), value.trim().into())).collect()
}

fn esri(member: &Member, header: &Header, bands: u64) -> Result<Grid> {
    let (size, kind) = (header.esri_size()?, header.text("pixeltype"));
    let is_grid_float = member.source.extension() == "flt" && kind.is_empty();
    let bits = header.count("nbits", Some(if is_grid_float { 32 } else { 8 }))?;
    // USGS's files hold negative numbers without saying so.
    let is_signed = kind == "signedint" || kind.is_empty() && bits > 8;
    let sample = NumberType::of(bits as usize / 8, is_signed, is_grid_float || kind == "float")
        .ok_or_else(|| header.wrong("nbits"))?;
    let order = header.text("byteorder");
    let cells = RawCells {
        path: member.source.path.clone(),
        sample,
        is_big_endian: order.starts_with('m') || order.is_empty() && !is_grid_float,
        start: header.count("skipbytes", Some(0))?,
        row_bytes: match header.count("totalrowbytes", Some(0))? {
            stated if stated > 0 && header.text("layout") != "bsq" && bands == 1 => stated,
            _ => header.row_bytes("layout", size.0, bands, sample)?,
        },
    };
    let placement = match (header.esri_placement(), sidecar::world_file(member)) {
        (Err(_), Some(world_file)) => sidecar::read_world_file(world_file)?,
        (placement, _) => placement?,
    };
    let coding = Coding { nodata: header.esri_nodata()?, ..Coding::default() };
    Ok(Grid { coding, ..cells.into_grid(header.name, size, placement)? })
}

/// `key = value`, where a value in braces may go over several lines.
fn envi_fields(mut text: &str) -> HashMap<String, String> {
    let mut fields = HashMap::new();
    while let Some((before, after)) = text.split_once('=') {
        let after = after.trim_start_matches([' ', '\t']);
        let (body, end) = after.strip_prefix('{').map_or((after, '\n'), |inside| (inside, '}'));
        let (value, rest) = body.split_once(end).unwrap_or((body, ""));
        fields.insert(before.lines().last().unwrap_or_default().trim().to_lowercase(), value.trim().into());
        text = rest;
    }
    fields
}

fn envi(member: &Member, header: &Header, bands: u64) -> Result<Grid> {
    use NumberType::*;
    let size = (header.count("samples", None)?, header.count("lines", None)?);
    let types = [(1, U8), (2, I16), (3, I32), (4, F32), (5, F64), (12, U16), (13, U32), (14, I64), (15, U64)];
    let kind = header.count("data type", None)?;
    let sample = types.iter().find(|known| known.0 == kind).ok_or_else(|| header.wrong("data type"))?.1;
    let cells = RawCells {
        path: member.source.path.clone(),
        sample,
        is_big_endian: header.count("byte order", Some(0))? == 1,
        start: header.count("header offset", Some(0))?,
        row_bytes: header.row_bytes("interleave", size.0, bands, sample)?,
    };
    let info = header.text("map info");
    let parts: Vec<_> = info.split(',').map(str::trim).collect();
    let numbers: Vec<_> = parts.iter().skip(1).map_while(|part| sidecar::number(part)).collect();
    let is_turned = parts
        .iter()
        .any(|part| part.strip_prefix("rotation=").is_some_and(|by| sidecar::number(by) != Some(0.0)));
    let (&[column, row, x, y, across, down, ..], false) = (&numbers[..], is_turned) else {
        return Err(header.wrong("map info"));
    };
    let placement = GeoTransform::from_origin_and_pixel_size(
        x - (column - 1.0) * across,
        y + (row - 1.0) * down,
        across,
        -down,
    );
    let datum = [("1927", "NAD27"), ("1983", "NAD83")]
        .iter()
        .find(|datum| parts.iter().any(|part| part.starts_with("north america") && part.ends_with(datum.0)));
    let datum = datum.map_or("WGS84", |datum| datum.1);
    let from_info = match (parts[0], numbers.get(6)) {
        ("utm", Some(zone)) => Some(format!(
            "+proj=utm +zone={zone} +datum={datum}{}",
            if parts.contains(&"south") { " +south" } else { "" }
        )),
        ("geographic lat/lon", _) => Some(format!("+proj=longlat +datum={datum}")),
        _ => None,
    };
    let first = |key| header.text(key).split(',').next().and_then(sidecar::number);
    Ok(Grid {
        crs: header.fields.get("coordinate system string").cloned().or(from_info).map(Crs::new),
        coding: Coding {
            nodata: first("data ignore value").map(|value| value as f32),
            scale: first("data gain values").filter(|scale| scale.is_normal()),
            offset: first("data offset values"),
        },
        ..cells.into_grid(header.name, size, placement)?
    })
}
