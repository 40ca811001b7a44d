//! Paints on the page's picture, and reads its tint back. Points are in fractions of the picture.

use super::browser::Browser;

pub type Point = [f64; 2];

impl Browser {
    pub fn pixel_at(&self, [x, y]: Point) -> [i32; 2] {
        let point = format!(
            "new DOMPoint({x} * $('#picture').width.baseVal.value, {y} * $('#picture').height.baseVal.value)"
        );
        let pixel = self.value(&format!("{point}.matrixTransform($('#picture').getScreenCTM()).toJSON()"));
        ["x", "y"].map(|axis| pixel[axis].as_f64().unwrap().round() as i32)
    }

    /// Until the tint and the land have all that has been painted.
    pub fn dry(&self) {
        self.settle();
        self.wait_until("$('#wet-paint').children.length === 0");
    }

    pub fn paint_with(&self, pointer: &str, brush: &str, points: &[Point]) {
        self.click(&format!("#brush-{brush}"));
        self.trace(pointer, &Vec::from_iter(points.iter().map(|&point| self.pixel_at(point))));
    }

    /// One point is a click.
    pub fn paint(&self, brush: &str, points: &[Point]) {
        self.paint_with("mouse", brush, points);
        self.dry();
    }

    /// At each point, the brush whose colour the tint has. Beside the sheet it is nearest to that of "nothing".
    pub fn tint_at(&self, points: &[Point]) -> Vec<String> {
        self.dry();
        self.wait_until("$('#tint image') && $('#tint').ariaBusy === 'false'");
        let script = "(points) => {
            const pen = new OffscreenCanvas(1000, 1000).getContext('2d');
            pen.drawImage($('#tint image'), 0, 0, 1000, 1000);
            return points.map(([x, y]) => {
                const seen = pen.getImageData(x * 1000, y * 1000, 1, 1).data;
                const off = (label) => Math.hypot(...label.querySelector('i').style.background.match(/\\d+/g).map((channel, at) => channel - seen[at]));
                return [...$('#brushes').children].sort((one, other) => off(one) - off(other))[0].textContent;
            });
        }";
        serde_json::from_value(self.value(&format!("({script})({points:?})"))).unwrap()
    }
}
