//! A second picture, whose colours are classes of land cover.

use imagemap_base::message::{Message, Result, message};
use imagemap_formats::decode::Pixels;
use imagemap_formats::decode::{eight_bits, is_opaque};
use imagemap_scenery::legend::{Ground, Legend, NO_CLASS};

/// Squared colour distances. Up to this one, a colour is the legend's own, with a JPEG's noise.
const SAME: i32 = 12 * 12;
/// Up to this distance a colour is meant as the legend's, as another program's "green" is.
const MEANT: i32 = 90 * 90;
/// Pixels across which a soft brush blends one colour into the next.
const BLEND: i32 = 2;
const LOOKS_PER_SIDE: usize = 256;

/// Bare paper, which is no class.
const WHITE: [u8; 3] = [255; 3];

pub struct PaintedCover {
    name: String,
    pixels: Pixels,
    /// Each colour with its class. Water is for the first picture to say, so here it is no class.
    colours: Vec<([u8; 3], u8)>,
}

impl PaintedCover {
    /// `under` is the size of the picture that it lies on.
    pub fn new(name: &str, pixels: Pixels, legend: &Legend, under: (i32, i32)) -> Result<PaintedCover> {
        let size = pixels.size();
        let height_if_alike = f64::from(size.0) * f64::from(under.1) / f64::from(under.0);
        if (height_if_alike - f64::from(size.1)).abs() > 1.0 + 0.02 * height_if_alike {
            return Err(message!(
                "@1 is @2 × @3 pixels, and the map's picture is @4 × @5. Paint the cover on a copy of that picture, so that they have the same shape.",
                name,
                size.0,
                size.1,
                under.0,
                under.1
            ));
        }
        let coloured = legend.classes.iter().zip(1..=u8::MAX).filter_map(|(class, number)| {
            Some((
                class.colour?,
                if matches!(class.ground, Ground::Water | Ground::Sea) { NO_CLASS } else { number },
            ))
        });
        let mut colours: Vec<_> = coloured.collect();
        if colours.is_empty() {
            return Err(message!(
                "The legend @1 has no colours, so it cannot read @2. Leave legend= out, or give its classes a \"colour\".",
                legend.name,
                name
            ));
        }
        colours.push((WHITE, NO_CLASS));
        Ok(PaintedCover { name: name.into(), pixels, colours })
    }

    /// The squared distance to the nearest colour, and that one's class.
    fn nearest(&self, x: i32, y: i32) -> (i32, u8) {
        let pixel = self.pixels.at(x, y);
        if !is_opaque(pixel) {
            return (0, NO_CLASS);
        }
        let rgb = pixel.map(|channel| eight_bits(channel) as i32);
        let distance =
            |colour: [u8; 3]| (0..3).map(|channel| (rgb[channel] - i32::from(colour[channel])).pow(2)).sum();
        self.colours
            .iter()
            .map(|&(colour, class)| (distance(colour), class))
            .min_by_key(|entry| entry.0)
            .expect("white is one")
    }

    /// `None` for a colour that means nothing.
    fn class_of_pixel(&self, x: i32, y: i32) -> Option<u8> {
        let (closest, (width, height)) = (self.nearest(x, y), self.pixels.size());
        if closest.0 <= SAME {
            return Some(closest.1);
        }
        // A blend of two colours may be near a third. It belongs to the nearest stretch of one colour.
        let is_inside = |&(x, y): &(i32, i32)| (0..width).contains(&x) && (0..height).contains(&y);
        let is_even = |&(x, y): &(i32, i32)| {
            let is_alike = |(right, down)| {
                let (one, other) = (self.pixels.at(x, y), self.pixels.at(right, down));
                (0..3).all(|channel| one[channel].abs_diff(other[channel]) <= 8 * 257)
            };
            imagemap_grid::sides((x, y)).into_iter().filter(is_inside).all(is_alike)
        };
        let steps = (0..=BLEND + 1).flat_map(|far| {
            [(-1, 0), (1, 0), (0, -1), (0, 1)].map(|(right, down)| (x + right * far, y + down * far))
        });
        let (distance, class) =
            steps.filter(is_inside).find(is_even).map_or(closest, |(x, y)| self.nearest(x, y));
        (distance <= MEANT).then_some(class)
    }

    /// The class of a column, in a map of that size.
    pub fn class_at(&self, (column, row): (i32, i32), size: (i32, i32)) -> u8 {
        let middle = |at: i32, columns: i32, pixels: i32| {
            (i64::from(2 * at + 1) * i64::from(pixels) / i64::from(2 * columns)) as i32
        };
        let (width, height) = self.pixels.size();
        self.class_of_pixel(middle(column, size.0, width), middle(row, size.1, height)).unwrap_or(NO_CLASS)
    }

    /// Says what the colours were taken for, since the nearest need not be the one that was meant.
    pub fn notes(&self, legend: &Legend) -> Vec<Message> {
        let spread = |side: i32| (0..side).step_by((side as usize).div_ceil(LOOKS_PER_SIDE));
        let (width, height) = self.pixels.size();
        let (mut counts, mut strays, mut seen) = ([0usize; 256], Vec::new(), 0);
        for (x, y) in spread(height).flat_map(|y| spread(width).map(move |x| (x, y))) {
            seen += 1;
            match self.class_of_pixel(x, y) {
                Some(class) => counts[usize::from(class)] += 1,
                None => strays.push(self.pixels.at(x, y).map(eight_bits)),
            }
        }
        let mut found: Vec<_> =
            legend.classes.iter().zip(&counts[1..]).filter(|entry| entry.1 * 200 >= seen).collect();
        found.sort_by_key(|entry| std::cmp::Reverse(entry.1));
        let percentages: Vec<_> = found
            .iter()
            .map(|(class, count)| format!("{} {}%", class.look.name, (*count * 100).div_ceil(seen)))
            .collect();
        let mut notes = vec![match percentages.is_empty() {
            true => message!(
                "@1 has little or nothing in the legend's colours. Dark green is forest, yellow is crops and red is a town.",
                self.name
            ),
            false => message!("@1 was read as: @2.", self.name, percentages.join(", ")),
        }];
        strays.sort();
        if let Some([red, green, blue, _]) =
            strays.get(strays.len() / 2).filter(|_| strays.len() * 100 >= seen)
        {
            notes.push(message!(
                "@1% of it is in colours that the legend lacks, such as @2, and was left plain. Repaint that, or give a class that colour with legend=.",
                strays.len() * 100 / seen,
                format!("#{red:02x}{green:02x}{blue:02x}")
            ));
        }
        notes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use image::{Rgba, RgbaImage};
    use imagemap_scenery::legend::LegendStack;

    fn read(row: &[[u8; 3]], under: (i32, i32)) -> Result<(Vec<String>, String)> {
        let legend = LegendStack::default().over("paint")?;
        let pixel = |x: u32, _| Rgba([row[x as usize][0], row[x as usize][1], row[x as usize][2], 255]);
        let picture = RgbaImage::from_fn(row.len() as u32, 4, pixel);
        let cover = PaintedCover::new("c.png", Pixels::new(picture.into(), false), &legend, under)?;
        let name = |column| match cover.class_at((column, 0), under) {
            NO_CLASS => String::new(),
            class => legend.classes[usize::from(class - 1)].look.name.clone(),
        };
        Ok(((0..under.0).map(name).collect(), cover.notes(&legend).iter().map(ToString::to_string).collect()))
    }

    #[test]
    fn a_soft_edge_between_two_classes_is_no_third() {
        let (red, orange, yellow) = ([255, 0, 0], [255, 100, 0], [250, 240, 10]);
        let (classes, _) = read(&[red, red, red, orange, yellow, yellow, yellow], (7, 4)).unwrap();
        assert_eq!(classes, ["Town", "Town", "Town", "Town", "Crops", "Crops", "Crops"]);
    }

    #[test]
    fn paper_water_and_strange_colours_are_left_plain() {
        let row = [[255; 3], [0, 0, 255], [120, 0, 200], [237, 28, 36]].map(|colour| [colour; 4]).concat();
        let (classes, notes) = read(&row, (4, 1)).unwrap();
        assert_eq!(classes, ["", "", "", "Town"]);
        assert!(notes.contains("Town 25%") && notes.contains("#7800c8"), "{notes}");
        assert!(read(&row, (16, 16)).unwrap_err().to_string().contains("same shape"));
    }
}
