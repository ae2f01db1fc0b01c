//! Drawing a creature and its ground for a replay.

use neatwork_core::{Frame, Role, Stage};

use crate::{
    LimbId, Terrain, World,
    layout::{ROOT, read},
};

impl<const LIMBS: usize> World<LIMBS> {
    /// Draws the rangefinders and the limbs, and gives the frame its position. `role` colours a limb.
    pub fn draw(&self, state: &[f32], frame: &mut Frame, role: impl Fn(LimbId) -> Role) {
        let (eye, mut shares) = (read(state, ROOT), vec![0.0; self.rays.len()]);
        self.ranges(state, &mut shares);
        if !shares.is_empty() {
            // One line, out and back along each ray, takes less room than a line for each.
            let ends = self.rays.iter().zip(shares).map(|(ray, share)| eye + ray.way * share);
            frame.canvas.line(Role::Faint, ends.flat_map(|end| [eye.array(), end.array()]));
        }
        for limb in self.creature.limbs() {
            frame.canvas.polygon(role(limb), self.corners(state, limb));
        }
        frame.position = Some(eye.array());
    }

    /// Fits a stage to the terrain from `left` to `right`, and has its view follow the creature.
    pub fn draw_ground(&self, terrain: &Terrain, [left, right]: [f32; 2], stage: &mut Stage) {
        let width = self.settings.cell_width;
        let size = self.creature.reach();
        let (left, right) = (left - 3.0 * size, right + 3.0 * size);
        let cells = (left / width).floor() as i64..(right / width).ceil() as i64;
        let corners = |index: i64| {
            let [left, right] = terrain.cell(index);
            [[index as f32 * width, left], [(index + 1) as f32 * width, right]]
        };
        let mut outline = Vec::from_iter(cells.clone().flat_map(corners));
        outline.dedup();
        let heights = || outline.iter().map(|&[_, y]| y);
        let [low, high] = [heights().fold(f32::MAX, f32::min), heights().fold(f32::MIN, f32::max)];
        let floor = low - 0.5 * size;
        stage.view = [[left, floor], [right, high + 2.0 * size]];
        stage.window = Some([4.5 * size, 2.7 * size]);
        stage
            .scenery
            .polygon(Role::Shade, outline.iter().copied().chain([[right, floor], [left, floor]]));
        // Marks in the ground show the speed where it is level.
        for index in cells.filter(|index| index % (size / width).ceil() as i64 == 0) {
            let [[x, y], _] = corners(index);
            stage.scenery.line(Role::Faint, [[x, y], [x, floor]]);
        }
        stage.scenery.line(Role::Solid, outline);
    }
}
