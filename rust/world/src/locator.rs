//! Finding one's way on real places.

use super::land::Land;
use imagemap_base::geometry::{Pos, pos};
use imagemap_base::message::{Message, Result, message};
use imagemap_model::earth::{Bearings, LatLon, Plane};
use imagemap_model::map::{Map, Place};
use imagemap_model::terrain::{Column, Cover, Water};
use serde::Serialize;

/// Where `goto` leads.
#[derive(Debug, Serialize)]
pub struct Destination {
    map: Map,
    /// The node that the visitor's feet are in.
    feet: Pos,
    /// The direction to face, if there is one.
    yaw: Option<u16>,
}

/// Keeps the projections that have been set up.
#[derive(Default)]
pub struct Locator {
    known: Vec<(Plane, Bearings)>,
}

/// A locator at work on the maps of one world.
pub struct Search<'a> {
    known: &'a mut Vec<(Plane, Bearings)>,
    land: &'a mut Land,
}

impl Locator {
    pub fn on<'a>(&'a mut self, land: &'a mut Land) -> Search<'a> {
        Search { known: &mut self.known, land }
    }
}

impl Search<'_> {
    /// The named map, or else all of them, the latest first.
    fn candidates(&self, name: Option<&str>) -> Vec<Map> {
        match name {
            Some(name) => self.land.timeline.map_named(name).into_iter().cloned().collect(),
            None => self.land.timeline.maps().iter().rev().cloned().collect(),
        }
    }

    fn column_at(&mut self, map: &Map, node: Pos) -> Option<Column> {
        let node = Pos { y: map.bounds.min.y, ..node };
        let column = map.bounds.contains(node).then(|| self.land.atlas.column(map, map.cell_at(node)))?;
        column.filter(|column| column.cover != Cover::Absent)
    }

    /// The map that shows at a position.
    fn map_at(&mut self, node: Pos) -> Option<(Map, Column)> {
        self.candidates(None)
            .into_iter()
            .find_map(|map| self.column_at(&map, node).map(|column| (map, column)))
    }

    fn bearings(&mut self, place: &Place) -> &Bearings {
        let plane = place.frame.plane;
        let index = self.known.iter().position(|known| known.0 == plane).unwrap_or_else(|| {
            self.known.push((plane, Bearings::new(plane)));
            self.known.len() - 1
        });
        &self.known[index].1
    }

    fn degrees_on(&mut self, map: &Map, node: Pos) -> Option<LatLon> {
        let place = map.place.as_ref()?;
        let column = f64::from(node.x) - f64::from(map.bounds.min.x) + 0.5;
        let row = f64::from(map.bounds.max.z) - f64::from(node.z) + 0.5;
        self.bearings(place).to_degrees(place.frame.metres((column, row)))
    }

    /// The latitude and longitude of a column's centre. With a map's name, the column may be outside that map.
    pub fn degrees_at(&mut self, node: Pos, name: Option<&str>) -> Option<LatLon> {
        let in_footprint =
            |map: &Map| name.is_some() || map.bounds.contains(Pos { y: map.bounds.min.y, ..node });
        let shown = if name.is_none() { self.map_at(node).map(|found| found.0) } else { None };
        let map = shown.or_else(|| self.candidates(name).into_iter().find(in_footprint))?;
        self.degrees_on(&map, node)
    }

    fn find(&mut self, point: LatLon, name: Option<&str>) -> Option<(Map, Pos, Column)> {
        self.candidates(name)
            .into_iter()
            .filter(|_| point.lat.abs() <= 90.0 && point.lon.is_finite())
            .find_map(|map| {
                let place = map.place.as_ref()?;
                let (column, row) = place.frame.cell(self.bearings(place).to_metres(point)?);
                let node = pos(
                    (f64::from(map.bounds.min.x) + column.floor()) as i32,
                    0,
                    (f64::from(map.bounds.max.z) - row.floor()) as i32,
                );
                let column = self.column_at(&map, node)?;
                let y = map.sealevel + i32::from(column.ground);
                Some((map, Pos { y, ..node }, column))
            })
    }

    /// The top solid node at a point, on the named map or on the latest that has it.
    pub fn ground_at(&mut self, point: LatLon, name: Option<&str>) -> Option<Pos> {
        self.find(point, name).map(|found| found.1)
    }

    /// The node over the ground or the water of a column, if a map has that.
    pub fn feet_at(&mut self, node: Pos) -> Option<Pos> {
        self.map_at(node).map(|(map, column)| Pos { y: map.sealevel + column.top() + 1, ..node })
    }

    /// Resolves a map's name, or a latitude and longitude.
    pub fn destination(&mut self, typed: &str) -> Result<Destination> {
        let named = self.land.timeline.map_named(typed).map(|map| Destination {
            map: map.clone(),
            feet: map.arrival,
            yaw: map.yaw,
        });
        let Some(point) = LatLon::parse(typed).filter(|_| named.is_err()) else {
            let is_numbers = typed.contains([',', '°'])
                && !typed.contains(|letter: char| letter.is_alphabetic() && !"NSEW".contains(letter));
            return named.map_err(|unknown| match is_numbers {
                true => message!("\"@1\" is not a latitude and a longitude. Write them as in: /imagemap goto 41.17, -71.58", typed.trim()),
                false => unknown,
            });
        };
        if let Some((map, ground, column)) = self.find(point, None) {
            return Ok(Destination {
                map,
                feet: Pos { y: ground.y + i32::from(column.depth) + 1, ..ground },
                yaw: None,
            });
        }
        let swapped = LatLon { lat: point.lon, lon: point.lat };
        if self.find(swapped, None).is_some() {
            return Err(message!(
                "Latitude comes first. Try: /imagemap goto @1, @2",
                swapped.lat,
                swapped.lon
            ));
        }
        let middle = self
            .candidates(None)
            .into_iter()
            .find_map(|map| Some((self.degrees_on(&map, map.bounds.centre())?, map.name)));
        Err(match middle {
            Some((middle, name)) => {
                message!("No map has that place. The middle of \"@1\" is at @2.", name, written(middle))
            }
            None => message!(
                "No map of this world is a real place with a latitude and longitude. Give a map's name."
            ),
        })
    }

    /// What real place a position stands for.
    pub fn describe_position(&mut self, node: Pos) -> Result<Message> {
        let (map, column) = self
            .map_at(node)
            .ok_or_else(|| message!("You are not on any map. /imagemap goto takes you to one."))?;
        let class = self
            .land
            .atlas
            .landscape(&map)
            .and_then(|landscape| Some(landscape.class_name(column.class)?.to_owned()));
        let Some(place) = &map.place else {
            if let Some(class) = class {
                return Ok(message!("You are on \"@1\", which was made from a picture: @2", map.name, class));
            }
            return Ok(message!(
                "You are on \"@1\", which was made from a picture and is no real place.",
                map.name
            ));
        };
        let mut facts =
            Vec::from_iter(self.degrees_on(&map, node).map(|point| message!("@1", written(point))));
        let metres = if column.water == Water::Sea {
            0.0
        } else {
            place.trim + f64::from(column.top()) * place.vscale
        };
        facts.push(message!("elevation about @1 m", metres.round() as i64));
        facts.extend(class.map(|class| message!("@1", class)));
        facts.extend(match column.water {
            Water::None => None,
            Water::Sea => Some(message!("sea")),
            Water::Lake => Some(message!("lake")),
            Water::River | Water::Lip => Some(message!("river")),
        });
        let facts =
            facts.into_iter().reduce(|some, more| message!("@1; @2", some, more)).expect("elevation is one");
        Ok(message!("You are on \"@1\": @2", map.name, facts))
    }
}

/// Formats a point as web maps take it.
fn written(point: LatLon) -> String {
    format!("{:.5}, {:.5}", point.lat, point.lon)
}
