//! Car racing, after Togelius and Lucas (2006). Their tracks and constants were not published, so
//! these are a reconstruction.

mod car;
mod circuit;
mod file;
mod index;
mod picture;
mod sensors;
mod task;
mod track;

use std::path::Path;

pub use task::{Race, RaceNotes, waypoint_driver};
pub use track::Track;

use crate::{Baseline, Definition, Error, Flag, TaskSettings, text::read_file};

pub(crate) const DEFINITION: Definition = Definition {
    fitness: "Fitness is the number of laps driven in the time allowed, as a mean over the \
        tracks.",
    is_open_ended: true,
    budget: Some(50_000),
    // A (50 + 50) strategy on a tanh network with one hidden layer.
    classic_settings: "
        run.strategy = 'plus'
        run.population = 100
        [genome]
        start = 'layered'
        start_hidden = 5
        add_link = 0.0
        add_node = 0.0
        hidden_activations = ['tanh']
        output_activation = 'tanh'
        readout = 'unit'
        nudge = 'gaussian'
        mutate_weights = 1.0
        weight_step = 0.3
        redraw_weight = 0.0",
    flags: &[
        Flag {
            name: "track",
            key: "tracks",
            value_name: "N[,N...]|FILE",
            help: "built-in tracks from 1 to 8, or a track or circuit file",
            set: |task, given| {
                // A file's own name may have a comma in it.
                let is_file = Path::new(given).is_file();
                let names = given.split(|c| c == ',' && !is_file);
                task.tracks = names.map(|name| name.trim().into()).collect();
                Ok(())
            },
            get: |task| task.tracks.join(","),
        },
        Flag {
            name: "grip",
            key: "grip",
            value_name: "X",
            help: "the most sideways speed that the tyres take off in a step; less is harder",
            set: |task, given| {
                let refusal = |_| Error::setting("task.grip", given, "a number from 0 to 1");
                task.grip = given.parse().map_err(refusal)?;
                Ok(())
            },
            get: |task| task.grip.to_string(),
        },
    ],
    baselines: &[(Baseline::Waypoint, |task, _| Ok((Box::new(waypoint_driver()), task.arena()?)))],
    paths: |task| task.tracks.iter_mut().filter(|name| name.parse::<usize>().is_err()).collect(),
    numbers: |task| Ok(tracks(task)?.iter().flat_map(Track::numbers).collect()),
    ..Definition::new(|task| Ok(Box::new(Race::new(tracks(task)?)?.with_grip(task.grip)?.arena())))
};

fn tracks(task: &TaskSettings) -> Result<Vec<Track>, Error> {
    let load = |name: &String| match name.parse() {
        Ok(number) => Track::built_in(number)
            .ok_or_else(|| Error::setting("task.tracks", name, "from 1 to 8, or a file")),
        Err(_) => read_file(name, Track::MAX_FILE_BYTES, Track::parse),
    };
    task.tracks.iter().map(load).collect()
}
