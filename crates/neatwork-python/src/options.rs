//! Keywords as calls of [`Neat`].

use std::path::PathBuf;

use neatwork::{
    Evolution, Layer, Neat, Preset, Reward, RunFolder, SettingsFile, evolve::Objective,
    novelty::Resolution,
};
use neatwork_interop::neat_python::Problem;
use pyo3::{
    exceptions::{PyException, PyOverflowError, PyTypeError, PyValueError},
    prelude::*,
    types::{PyDict, PyMapping},
};
use serde::de::DeserializeOwned;

use crate::{network::Network, settings};

/// A run that is set up, and where it is to be kept.
pub struct Setup<'a> {
    pub neat: Neat<'a>,
    pub folder: Option<RunFolder>,
}

/// The keywords of `neatwork.Options`. One that is `None` counts as not given.
struct Keywords<'a, 'py>(&'a Bound<'py, PyDict>);

impl<'py> Keywords<'_, 'py> {
    /// Reads a keyword, and names it in any error about its type or value.
    fn read<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Bound<'py, PyAny>) -> PyResult<T>,
    ) -> PyResult<Option<T>> {
        let Some(value) = self.0.get_item(key)?.filter(|value| !value.is_none()) else {
            return Ok(None);
        };
        read(&value).map(Some).map_err(|error| {
            let py = value.py();
            let message = format!("{key}={:.80}: {}", format!("{value:?}"), error.value(py));
            if error.is_instance_of::<PyTypeError>(py) {
                PyTypeError::new_err(message)
            } else if error.is_instance_of::<PyValueError>(py)
                || error.is_instance_of::<PyOverflowError>(py)
            {
                PyValueError::new_err(message)
            } else {
                error
            }
        })
    }

    fn get<T: FromPyObjectOwned<'py>>(&self, key: &str) -> PyResult<Option<T>> {
        self.read(key, |value| value.extract().map_err(Into::into))
    }

    fn count(&self, key: &str) -> PyResult<Option<u64>> {
        self.read(key, count)
    }

    fn name<T: DeserializeOwned>(&self, key: &str) -> PyResult<Option<T>> {
        self.read(key, |value| {
            let name = value.extract::<&str>()?.to_lowercase();
            serde_json::from_value(name.into())
                .map_err(|error| PyValueError::new_err(error.to_string()))
        })
    }

    /// A list whose items are read one at a time, so that its stated length is never trusted.
    fn list<T: FromPyObjectOwned<'py>>(&self, key: &str) -> PyResult<Option<Vec<T>>> {
        self.read(key, |value| {
            if value.extract::<&str>().is_ok() {
                return Err(PyTypeError::new_err("give a list, not one string"));
            }
            let mut items = Vec::new();
            for item in value.try_iter()? {
                items.push(item?.extract().map_err(Into::into)?);
            }
            Ok(items)
        })
    }

    /// `inputs` or `outputs`, which a neat-python file may also give.
    fn size(&self, key: &str, in_file: Option<usize>) -> PyResult<usize> {
        match (self.count(key)?.map(|size| size as usize), in_file) {
            (Some(size), Some(other)) if size != other => Err(PyValueError::new_err(format!(
                "there are {size} {key}, but the settings have num_{key} = {other}; make them agree"
            ))),
            (size, _) => size.or(in_file).ok_or_else(|| {
                PyTypeError::new_err(format!("give {key}=, the number that a network has"))
            }),
        }
    }
}

/// People write a million as `1e6`.
fn count(value: &Bound<'_, PyAny>) -> PyResult<u64> {
    match value.extract::<f64>() {
        Ok(count) if count.fract() == 0.0 && (0.0..1e15).contains(&count) => Ok(count as u64),
        _ => value.extract().map_err(|_| PyValueError::new_err("give a whole number from 0")),
    }
}

/// An exception from the function ends its sampling, and is raised with the place.
fn with_activation<'a>(
    neat: Neat<'a>,
    name: &str,
    function: &Bound<'_, PyAny>,
) -> PyResult<Neat<'a>> {
    let mut failure = None;
    let neat = neat.activation(name, |z| {
        let value = failure.is_none().then(|| function.call1((z,))?.extract::<f32>());
        value
            .and_then(|value| value.map_err(|error| failure = Some((z, error))).ok())
            .unwrap_or(0.0)
    });
    match failure {
        None => Ok(neat),
        Some((_, cause)) if !cause.is_instance_of::<PyException>(function.py()) => Err(cause),
        Some((z, cause)) => {
            let error = PyValueError::new_err(format!(
                "the activation {name:?} failed at {z} ({cause}); it must turn any float from -64 to 64 into a number"
            ));
            error.set_cause(function.py(), Some(cause));
            Err(error)
        }
    }
}

impl Setup<'_> {
    pub fn new(options: &Bound<'_, PyDict>) -> PyResult<Self> {
        let given = Keywords(options);
        let mut neat = given.base()?;
        if let Some(seed) = given.count("seed")? {
            neat = neat.seed(seed);
        }
        if let Some(size) = given.count("population")? {
            neat = neat.population(size as usize);
        }
        if let Some(recurrent) = given.get("recurrent")? {
            neat = neat.recurrent(recurrent);
        }
        if let Some(ranges) = given.list("input_ranges")? {
            neat = neat.input_ranges(&ranges);
        }
        let functions = given.read("activations", |all| {
            all.cast::<PyMapping>()?.items()?.extract::<Vec<(String, _)>>()
        });
        for (name, function) in functions?.into_iter().flatten() {
            neat = with_activation(neat, &name, &function)?;
        }
        if let Some([low, high]) = given.get::<[f64; 2]>("output_range")? {
            neat = neat.output_range(low, high);
        }
        if let Some(bounds) = given.list("bounds")? {
            neat = neat.configure(move |settings| settings.diversity.bounds = bounds);
        }
        let cells = given.read("cells", |cells| match cells.len() {
            Ok(_) => cells
                .try_iter()?
                .map(|one| Ok(count(&one?)? as usize))
                .collect::<PyResult<_>>()
                .map(Resolution::Sides),
            Err(_) => Ok(Resolution::Side(count(cells)? as usize)),
        });
        if let Some(cells) = cells? {
            neat = neat.configure(move |settings| settings.diversity.set_resolution(cells));
        }
        if let Some(count) = given.count("centroids")? {
            neat = neat.centroids(count as usize);
        }
        if let Some(layers) = given.read("substrate", settings::from_python::<Vec<Layer>>)? {
            neat = neat.substrate(layers);
        }
        if let Some(network) = given.get::<PyRef<'_, Network>>("start_from")? {
            neat = neat.start_from_network(&network.network);
        }
        if let Some([inputs, outputs]) = given.get::<[usize; 2]>("second_player")? {
            neat = neat.second_player(inputs, outputs);
        }
        if let Some(network) = given.get::<PyRef<'_, Network>>("opponent")? {
            neat = neat.opponent(&network.network);
        }
        if options.contains("scripted_opponent")? {
            // Its games come as jobs, like any others, so that workers play them too.
            neat = neat.scripted_opponent(|_, _| f64::NAN);
        }
        let names = [given.list::<String>("input_names")?, given.list("output_names")?];
        if names.iter().any(Option::is_some) {
            let [inputs, outputs] =
                names.each_ref().map(|names| Vec::from_iter(names.iter().flatten().map(|s| &**s)));
            neat = neat.named(&inputs, &outputs);
        }
        given.saving(given.goal(neat)?)
    }
}

impl Keywords<'_, '_> {
    /// The shape and the settings, over which the other keywords are laid.
    fn base<'a>(&self) -> PyResult<Neat<'a>> {
        let (preset, search) = (self.name::<Preset>("preset")?, self.name::<Reward>("search")?);
        let objective = self
            .get("minimize")?
            .map(|minimize| if minimize { Objective::Minimize } else { Objective::Maximize });
        let (file, problem): (Option<SettingsFile>, Problem) = self
            .read("settings", |source| settings::read(source, objective))?
            .map_or_else(Default::default, |(file, problem)| (Some(file), problem));

        let mut neat =
            Neat::new(self.size("inputs", problem.inputs)?, self.size("outputs", problem.outputs)?);
        if let Some(mut file) = file {
            if let Some(search) = search {
                file = file.rewarding(search);
            }
            let settings = file.settings(preset, None);
            if settings.task.name.is_some() {
                let message = "the settings name a built-in task, which Python cannot run; take task.name out";
                return Err(PyValueError::new_err(message));
            }
            neat = neat.settings(settings);
        } else if let Some(preset) = preset {
            neat = neat.preset(preset);
        }
        if let Some(search) = search {
            neat = neat.search(search);
        }
        if let Some(objective) = objective {
            neat = neat.configure(move |settings| settings.goal.objective = objective);
        }
        if let Some(target) = problem.fitness_threshold.filter(|target| target.is_finite()) {
            neat = neat.target(target);
        }
        Ok(neat)
    }

    fn goal<'a>(&self, mut neat: Neat<'a>) -> PyResult<Neat<'a>> {
        if let Some(target) = self.get("target")? {
            neat = neat.target(target);
        }
        if let Some(keep_going) = self.get("keep_going")? {
            neat = neat.configure(move |settings| settings.goal.keep_going = keep_going);
        }
        if let Some((stages, fitness)) = self.get("curriculum")? {
            neat = neat.curriculum(stages, fitness);
        }
        if let Some(evaluations) = self.count("max_evaluations")? {
            neat = neat.max_evaluations(evaluations);
        }
        if let Some(generations) = self.count("max_generations")? {
            neat = neat.max_generations(generations);
        }
        if let Some(steps) = self.count("max_total_steps")? {
            neat = neat.max_total_steps(steps);
        }
        if let Some(steps) = self.count("default_total_steps")? {
            neat = neat.configure(move |settings| {
                if !settings.goal.has_budget() {
                    settings.goal.max_total_steps = Some(steps);
                }
            });
        }
        Ok(neat)
    }

    fn saving<'a>(&self, mut neat: Neat<'a>) -> PyResult<Setup<'a>> {
        let folder = self.get::<PathBuf>("save_to")?;
        neat = match (&folder, self.get("resume")?) {
            (Some(folder), Some(true)) => neat.resume_or_save_to(folder),
            (Some(folder), _) => neat.save_to(folder),
            (None, Some(true)) => {
                return Err(PyValueError::new_err("resume=True needs save_to=, the run's folder"));
            }
            (None, _) => neat,
        };
        if let Some(generations) = self.count("checkpoint_every")? {
            neat = neat.checkpoint_every(generations);
        }
        Ok(Setup { neat, folder: folder.map(RunFolder::new) })
    }
}

/// Names the changed settings that the run's search never reads.
pub fn warn_of_ignored(py: Python<'_>, run: &Evolution) -> PyResult<()> {
    match &run.settings().ignored()[..] {
        [] => Ok(()),
        keys => settings::warn(py, &format!("this search does not read {}", keys.join(", "))),
    }
}
