//! Gathering the parts of a report.

use neatwork::{
    Checkpoint, Error, Evolution, Outcome, Phenotype, Run, RunFolder, SerdeStrategy, Settings,
    core::{Exhibit, Genome, Picture, Replay, Seed},
    experiment::{Comparison, Summary},
    figures::{counted, fitness},
    math::Simd,
    net::{Express, Names, Network},
    tasks::Arena,
};

use crate::{
    Figure, History,
    elites::{self, elite_map},
    findings,
    meaning::meaning,
    network_figure,
    plots::{
        comparison,
        counts::counts,
        drawing::drawings,
        front,
        heat_map::heat_map,
        images::images,
        network::CHAMPION,
        pattern::{pattern_network, receptive_field},
        progress::{self, Context, Estimate},
        self_play,
        shading::Shading,
    },
    replay::Player,
    verdict::verdict,
};

/// A substrate's network with more links than this is shown by one node's weights alone.
const MOST_SUBSTRATE_LINKS: usize = 100_000;

/// A page about a run or an experiment. Its figures appear in the order that they are added.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Report {
    pub(crate) title: String,
    pub(crate) sentence: String,
    pub(crate) meaning: String,
    pub(crate) command: Option<String>,
    pub(crate) players: Vec<Player>,
    pub(crate) figures: Vec<Figure>,
    pub(crate) summaries: Vec<Summary>,
    /// A run's settings without a name, or each arm's.
    pub(crate) settings: Vec<(String, Settings)>,
    /// The plots of progress draw on both of these, whichever is added first.
    history: Option<History>,
    context: Context,
}

impl Report {
    /// An empty page.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// The page of the run or experiment that was saved in `folder`.
    pub fn of_folder(folder: &RunFolder) -> Result<Self, Error> {
        if folder.comparison().exists() {
            let comparison = Comparison::load(folder.comparison())?;
            let task = comparison.arms.first().and_then(|arm| arm.settings.task.name);
            return Ok(Self::new(
                task.map_or("An experiment".into(), |task| format!("An experiment on {task}")),
            )
            .comparison(&comparison));
        }
        let evolution = Evolution::load(folder.checkpoint())?;
        let outcome = evolution.outcome();
        // Rows beyond the checkpoint belong to work that a crash lost.
        let history = History::read(folder, evolution.search().generations())?;
        match outcome {
            Some(outcome) => Self::of_run(&history, &outcome),
            None => Ok(Self::unscored()),
        }
    }

    /// The page of a run of any kind, which is saved first. The plots of its history are there if it
    /// has a folder.
    pub fn of<S: SerdeStrategy, P: Phenotype<S::Genome>>(
        run: &mut Run<S, P>,
    ) -> Result<Self, Error> {
        run.save_folder()?;
        let Some(outcome) = run.outcome() else { return Ok(Self::unscored()) };
        let report = Self::new("A run").outcome(&outcome);
        match run.folder() {
            Some(folder) => Ok(report.history(&History::read(folder, outcome.generations)?)),
            None => Ok(report),
        }
    }

    fn unscored() -> Self {
        Self::new("A run").sentence("Nothing has been scored yet.")
    }

    /// The whole page of a run, with a replay if its task is built in.
    pub fn of_run<G: Genome + Express>(
        history: &History,
        outcome: &Outcome<G>,
    ) -> Result<Self, Error> {
        let task = &outcome.settings.task;
        let mut report =
            Self::new(task.name.map_or("A run".into(), |name| name.to_string())).outcome(outcome);
        if task.name.is_some() {
            report = report.played_in(&*task.arena()?, outcome);
            report = report.exhibits(&task.exhibits()?, &Names::default());
        }
        Ok(report.history(history))
    }

    /// Puts a sentence under the title.
    pub fn sentence(self, sentence: impl Into<String>) -> Self {
        Self { sentence: sentence.into(), ..self }
    }

    /// Says under that what fitness and "solved" mean under these settings. An outcome or a
    /// comparison does so by itself.
    pub fn meaning(self, settings: &Settings) -> Self {
        Self { meaning: meaning(settings), ..self }
    }

    /// Shows the command that repeats the run.
    pub fn command(self, command: impl Into<String>) -> Self {
        Self { command: Some(command.into()), ..self }
    }

    /// Adds the plots of fitness, species and network size.
    pub fn history(mut self, history: &History) -> Self {
        self.history = Some(history.clone());
        self.figures.extend(progress::figures(history, self.context));
        self
    }

    /// Adds the result in a sentence, the champion's network and the settings.
    pub fn outcome<G, P: Phenotype<G>>(mut self, outcome: &Outcome<G, P>) -> Self {
        self.context = Context::of(outcome);
        for redrawn in self.history.iter().flat_map(|past| progress::figures(past, self.context)) {
            if let Some(old) = self.figures.iter_mut().rfind(|old| old.title == redrawn.title) {
                *old = redrawn;
            }
        }
        let interval = self.context.estimate.map(|Estimate { interval: [low, high], .. }| {
            let samples = counted(outcome.samples, "fresh evaluation");
            let failed = match outcome.failed_samples {
                0 => String::new(),
                failed => format!("; {} more gave NaN", neatwork::figures::count(failed)),
            };
            let [mean, low, high] = [outcome.fitness, low, high].map(fitness);
            format!("{mean} (95% interval {low} to {high}, from {samples}{failed})")
        });
        let effort = outcome.effort();
        self.sentence = format!(
            "{} in {}, from seed {}. The champion has a fitness of {}",
            effort[..1].to_uppercase() + &effort[1..],
            counted(outcome.generations, "generation"),
            outcome.seed,
            interval.unwrap_or_else(|| outcome.fitness_text()),
        );
        if let Some(network) = outcome.champion.as_network() {
            self.sentence += &format!(
                ", with {} and {}",
                counted(outcome.size.hidden_nodes as u64, "hidden node"),
                counted(outcome.size.connections as u64, "connection"),
            );
            let pattern = outcome.pattern.as_ref();
            let field = pattern.and_then(|pattern| receptive_field(pattern, network));
            if field.is_none() || outcome.size.connections <= MOST_SUBSTRATE_LINKS {
                self = self.network(network);
            }
            self.figures.extend(pattern.and_then(pattern_network).into_iter().chain(field));
        }
        if let Some(standings) = &outcome.self_play {
            // The history may have been added first.
            self.figures.retain(|figure| figure.title != progress::FITNESS);
            self.figures.extend(self_play::figures(standings));
        }
        self.sentence.push('.');
        self.sentence.extend(front::sentence(outcome));
        self.sentence.extend(outcome.remarks().iter().map(|remark| format!(" {remark}.")));
        self.figures.extend(front::figures(outcome).into_iter().chain(front::solver(outcome)));
        self.meaning = meaning(&outcome.settings);
        self.settings = vec![(String::new(), outcome.settings.clone())];
        self.exhibits(elite_map(outcome, &[], false).as_slice(), &Names::default())
    }

    /// Adds the picture of a network.
    pub fn network(mut self, network: &Network) -> Self {
        self.figures.extend(network_figure(network));
        self
    }

    /// Adds what an arena shows of the champion, such as a replay.
    pub fn played_in<G: Express>(mut self, arena: &dyn Arena, outcome: &Outcome<G>) -> Self {
        let rules = outcome.settings.task.rules(Simd::Auto);
        let mut exhibits = arena.exhibits(&outcome.champion, Seed(0), rules);
        let runs_downwards = |exhibit: &Exhibit| match &exhibit.picture {
            Picture::Replay(Replay { stage: Some(stage), .. }) => {
                stage.view[0][1] > stage.view[1][1]
            }
            _ => false,
        };
        // The arena knows more about the map than the outcome did.
        let is_turned = exhibits.iter().any(runs_downwards);
        if let Some(map) = elite_map(outcome, &arena.behaviour_names(), is_turned) {
            self.figures.retain(|figure| figure.title != elites::TITLE);
            exhibits.push(map);
        }
        exhibits.extend(findings::exhibits(arena, outcome, rules));
        self.exhibits_of(&outcome.champion, &exhibits)
    }

    /// Adds an [arena's exhibits](Arena::exhibits) of a network. If there is a replay, the network
    /// is drawn beside it with its nodes' values, in place of any picture of the champion so far.
    pub fn exhibits_of(self, network: &Network, exhibits: &[Exhibit]) -> Self {
        self.add(exhibits, &network.names, Some(network))
    }

    /// Adds pictures of your own. `names` label a replay's inputs and outputs.
    pub fn exhibits(self, exhibits: &[Exhibit], names: &Names) -> Self {
        self.add(exhibits, names, None)
    }

    fn add(mut self, exhibits: &[Exhibit], names: &Names, network: Option<&Network>) -> Self {
        for Exhibit { title, caption, picture } in exhibits {
            let figure = match picture {
                Picture::Replay(replay) => {
                    let player = Player::new((title, caption), replay, names, network);
                    self.figures
                        .retain(|figure| player.network.is_none() || figure.title != CHAMPION);
                    self.players.push(player);
                    continue;
                }
                Picture::Curves(curves) => progress::curves(title, curves),
                Picture::Images(gallery) => images(title, gallery),
                Picture::HeatMap(map) => heat_map(title, map, Shading::Between(map.range)),
                Picture::Drawings(stages) => drawings(title, stages),
                Picture::Counts(table) => counts(title, table),
            };
            self.figures.push(figure.captioned(caption));
        }
        self
    }

    /// Adds an experiment's verdict, table, plots and settings.
    pub fn comparison(mut self, experiment: &Comparison) -> Self {
        self.summaries = experiment.summaries();
        let runs = experiment.arms.first().map_or(&[][..], |arm| &arm.runs);
        if let (Some(first), Some(last)) = (runs.first(), runs.last()) {
            let arms = counted(experiment.arms.len() as u64, "arm");
            self.sentence = format!(
                "{arms} of {} each, on seeds {} to {}.",
                counted(runs.len() as u64, "run"),
                first.seed,
                last.seed
            );
        }
        if let Some(verdict) = verdict(experiment) {
            self.sentence = format!("{verdict} There were {}", self.sentence);
        }
        if self.summaries.iter().any(|summary| summary.solved > 0) {
            self.figures.extend([
                comparison::share_solved(experiment),
                comparison::evaluations(experiment),
            ]);
        }
        let mut values = experiment.arms.iter().flat_map(|arm| &arm.runs).map(|run| run.fitness);
        if self.figures.is_empty()
            || values.next().is_some_and(|first| values.any(|other| other != first))
        {
            self.figures.push(comparison::fitness(experiment));
        }
        self.settings =
            experiment.arms.iter().map(|arm| (arm.name.clone(), arm.settings.clone())).collect();
        let meanings = Vec::from_iter(experiment.arms.iter().map(|arm| meaning(&arm.settings)));
        self.meaning = match &meanings[..] {
            [first, rest @ ..] if rest.iter().all(|other| other == first) => first.clone(),
            _ => {
                let of_arm = experiment.arms.iter().zip(&meanings);
                Vec::from_iter(of_arm.map(|(arm, text)| format!("“{}”: {text}", arm.name)))
                    .join(" ")
            }
        };
        self.command = self.command.or(experiment.command.clone());
        self
    }

    /// The settings of its run, if it is about one.
    pub fn run_settings(&self) -> Option<&Settings> {
        self.settings.first().filter(|_| self.summaries.is_empty()).map(|(_, settings)| settings)
    }

    /// Every figure on the page. A replay gives its last frame, its network, and a plot of each input and output.
    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.players.iter().flat_map(Player::figures).chain(&self.figures)
    }
}
