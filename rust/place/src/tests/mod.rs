//! Small generated places, from their files to their columns.

mod choice;
mod crops;
mod files;
mod glitches;
mod heights;
mod mismatches;
mod water;

use imagemap_base::geometry::{ChunkGrid, pos};
use imagemap_input::{Context, Input};
use imagemap_model::request::Request;
use imagemap_model::terrain::{Column, Cover, Window};
use imagemap_scenery::legend::{Legend, Registry};
use imagemap_tools::valley::ascii_grid;

struct Built {
    window: Window,
    columns: Vec<Column>,
    options: String,
    notes: String,
    scale: f64,
    legend: std::sync::Arc<Legend>,
}

impl Built {
    fn at(&self, column: i32, row: i32) -> Column {
        self.columns[self.window.index(column, row)]
    }

    /// The column at a point in metres from the south-west corner.
    fn near(&self, (x, y): (f64, f64)) -> Column {
        self.at((x / self.scale) as i32, self.window.height - 1 - (y / self.scale) as i32)
    }

    /// The role of the top node of a column that has its class's ground.
    fn surface(&self, column: Column) -> Option<&str> {
        let look = &self.legend.classes[usize::from(column.class.checked_sub(1)?)].look;
        Some(&*self.legend.materials.0[usize::from(look.ground)].name)
            .filter(|_| column.cover == Cover::OfClass)
    }

    fn grounds(&self) -> Vec<i16> {
        self.columns.iter().map(|column| column.ground).collect()
    }
}

/// The columns are asked for in windows of `side`, and water is solved on at most `cells` cells.
fn build_with(
    files: &[(&str, impl AsRef<[u8]>)],
    line: &str,
    cells: f64,
    side: i32,
) -> Result<Built, String> {
    let (folder, scratch) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    for (name, contents) in files {
        std::fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(name), contents).unwrap();
    }
    let edges = ChunkGrid::new(pos(5, 5, 5), 31007).edges;
    let context = Context {
        edges,
        water_level: 1,
        folders: vec![folder.path().into()],
        scratch: scratch.path().into(),
        registry: Registry::new(imagemap_scenery::legend::Vocabulary {
            folders: vec![folder.path().into()],
            ..Default::default()
        }),
        interpreter: None,
    };
    let build = || {
        let request = Request::from_line(line, None)?;
        let reading = super::read_with_sketch_of(
            cells,
            &Input::find(&request, &context)?,
            &request,
            &context,
            &Default::default(),
        )?;
        let (width, height) = reading.terrain.size();
        let window = Window { left: 0, top: 0, width, height };
        let mut columns = vec![Column::default(); window.area()];
        for part in window.parts(side) {
            part.cells()
                .zip(reading.terrain.columns(part)?)
                .for_each(|((x, y), column)| columns[window.index(x, y)] = column);
        }
        let notes = reading.notes.iter().map(|note| format!("{note}\n")).collect();
        Ok(Built {
            window,
            columns,
            options: reading.options.to_string(),
            notes,
            legend: reading.legend,
            scale: reading.place.unwrap().frame.scale,
        })
    };
    build().map_err(|refusal: imagemap_base::message::Message| refusal.to_string())
}

#[track_caller]
fn build(files: &[(&str, impl AsRef<[u8]>)], line: &str) -> Built {
    build_with(files, line, super::MOST_SKETCH_CELLS, 128).unwrap()
}

#[track_caller]
fn assert_refused(files: &[(&str, impl AsRef<[u8]>)], line: &str, cause: &str) {
    let refusal = build_with(files, line, super::MOST_SKETCH_CELLS, 128).err().expect(cause);
    assert!(refusal.contains(cause), "{refusal}");
}

/// A square of 1,200 m.
fn square(cell: f64, value: impl Fn(f64, f64) -> f64) -> String {
    ascii_grid((1200.0, 1200.0), cell, value)
}

const NO_DATA: f64 = -99999.0;
