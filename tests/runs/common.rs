//! What the front door's tests share.

use neatwork::prelude::*;

pub const PRESETS: [Preset; 2] = [Preset::Default, Preset::Classic];

pub fn xor(net: &mut Network) -> f32 {
    let cases = [([0., 0.], 0.), ([0., 1.], 1.), ([1., 0.], 1.), ([1., 1.], 0.)];
    4.0 - cases.iter().map(|(x, y)| (net.activate(x)[0] - y).abs()).sum::<f32>()
}

pub fn neat<'a>(preset: Preset) -> Neat<'a> {
    Neat::new(2, 1).preset(preset).seed(1)
}

/// Asks, scores and tells, for some generations.
pub fn advance(
    evolution: &mut Evolution,
    generations: usize,
    fitness: impl Fn(&mut Network) -> f32,
) -> Vec<Record> {
    let generation = |_| {
        let mut batch = evolution.ask();
        let results: Vec<f32> = batch.networks.iter_mut().map(&fitness).collect();
        evolution.tell(&batch, results).unwrap()
    };
    (0..generations).map(generation).collect()
}

/// The bytes of what a run keeps in its folder.
pub fn files(folder: &std::path::Path) -> [Vec<u8>; 4] {
    let folder = neatwork::RunFolder::new(folder);
    [folder.champion(), folder.history(), folder.config(), folder.checkpoint()]
        .map(|path| std::fs::read(path).unwrap())
}
