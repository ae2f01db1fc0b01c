//! NSGA-II: parents and children compete by front, and then by crowding.

use std::borrow::Cow;

use neatwork_core::{Checked, Evaluation, Genome, NonDominated, Rng, check_population, consistent};
use serde::{Deserialize, Serialize};

use super::{
    Front, ParetoSettings,
    crowding::least_crowded,
    point_of,
    sorting::{Ties, fronts},
};
use crate::{Error, Kept, Needs, Next, Noise, Strategy};

/// Under noise, one in this many of a generation are the best parents, which earn their points again.
const RESCORED: usize = 3;

/// Trades off any genome's [objectives](Evaluation::of_objectives) or, if evaluations have only a
/// fitness, that against its connections. [`Search::front`](crate::Search::front) has the result.
///
/// It departs from the paper in two ways. The last front that fits is thinned one member at a time.
/// And of equal points only the newest stays in its front, so that copies cannot take over.
///
/// ```
/// use neatwork_core::Seed;
/// use neatwork_evolve::{BoundedVector, Bounds, Fitness, GoalSettings, Nsga2, Search, Workers};
///
/// // Near both 0 and 1, as far as that can be.
/// let strategy = Nsga2::new(Bounds::new(vec![[-10.0, 10.0]])?, 50, Default::default())?;
/// let goal = GoalSettings { max_evaluations: Some(2000), ..Default::default() };
/// let mut search = Search::new(strategy, goal, Seed(1), Workers::one())?;
/// let nearness = |x: &BoundedVector| [-x.0[0].abs(), -(x.0[0] - 1.0).abs()];
/// search.run(&mut Fitness::new(nearness, &Workers::one()), |_: &_| ())?;
/// assert!(search.front().iter().all(|member| (-0.01..1.01).contains(&member.genome.0[0])));
/// # Ok::<(), neatwork_evolve::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
#[serde(bound(serialize = "G: Serialize, G::Context: Serialize"))]
#[serde(bound(deserialize = "G: Deserialize<'de>, G::Context: Deserialize<'de>"))]
pub struct Nsga2<G: Genome> {
    context: G::Context,
    population: usize,
    settings: Checked<ParetoSettings>,
    /// Each with its point, best first.
    parents: Vec<(G, Vec<f64>)>,
    children: Vec<G>,
    /// Genomes to score again, before any more are bred.
    waiting: Vec<G>,
    /// How many of the first parents are among those.
    #[serde(default)]
    rescored: usize,
    front: Front<G>,
}

impl<G: Genome> Nsga2<G> {
    /// A strategy with `population` parents, and as many children in each generation.
    pub fn new(
        context: G::Context,
        population: usize,
        settings: ParetoSettings,
    ) -> Result<Self, Error> {
        Ok(Self {
            context,
            population: check_population(population)?,
            settings: Checked::new(settings)?,
            parents: Vec::new(),
            children: Vec::new(),
            waiting: Vec::new(),
            rescored: 0,
            front: Front::default(),
        })
    }

    /// Changes the size and settings of the generations to come. On an error nothing changes.
    pub fn configure(&mut self, population: usize, settings: ParetoSettings) -> Result<(), Error> {
        (self.population, self.settings) = (check_population(population)?, Checked::new(settings)?);
        Ok(())
    }

    /// What the genomes share.
    pub fn context(&self) -> &G::Context {
        &self.context
    }

    /// What the genomes share, to change how they mutate.
    pub fn context_mut(&mut self) -> &mut G::Context {
        &mut self.context
    }

    /// Makes the best of the children and their parents the next parents, and updates the front.
    fn select(&mut self, evaluations: &[Evaluation]) {
        let (mut genomes, mut points) = (Vec::new(), Vec::new());
        for (child, evaluation) in self.children.drain(..).zip(evaluations) {
            points.push(point_of(&child, evaluation));
            genomes.push(Some(child));
        }
        for (parent, point) in self.parents.drain(..) {
            points.push(point);
            genomes.push(Some(parent));
        }
        let fronts = fronts(&points, Ties::Queued);
        // The other children are dominated by something that the run's front knows of.
        let best = fronts.first().into_iter().flatten();
        let best = best.filter_map(|&index| genomes[index].as_ref().zip(evaluations.get(index)));
        self.front.offer_each(best, self.settings.front_size);

        for front in fronts {
            let room = self.population - self.parents.len();
            if room == 0 {
                break;
            }
            let mut kept = least_crowded(&points, &front, room);
            kept.sort_by(|a, b| b.1.total_cmp(&a.1));
            self.parents.extend(kept.into_iter().filter_map(|(index, _)| {
                Some((genomes[index].take()?, std::mem::take(&mut points[index])))
            }));
        }
    }

    /// The winner of a tournament of two.
    fn parent(&self, rng: &mut Rng) -> usize {
        rng.index(self.parents.len()).min(rng.index(self.parents.len()))
    }

    fn child(&mut self, rng: &mut Rng) -> G {
        if self.parents.is_empty() {
            return G::random(&mut self.context, rng);
        }
        let (mother, father) = (self.parent(rng), self.parent(rng));
        let mut child = self.parents[mother].0.clone();
        if father != mother && rng.chance(self.settings.mating) {
            child.cross(&self.parents[father].0, &self.context, rng);
        }
        child.mutate(&self.context, rng);
        child.innovate_now(&mut self.context, rng);
        child
    }

    fn check(&self) -> Result<(), Error> {
        check_population(self.population)?;
        let parents = self.parents.iter().map(|(parent, _)| parent);
        let front = self.front.members().iter().map(|member| &member.genome);
        let mut genomes = self.children.iter().chain(&self.waiting).chain(parents).chain(front);
        consistent(
            genomes.all(|genome| genome.belongs(&self.context)),
            "a genome does not fit its population",
        )?;
        Ok(())
    }
}

impl<G: Genome> Strategy for Nsga2<G> {
    type Genome = G;

    fn start(&mut self, next: Next<'_>) {
        let (count, mut rng) = (self.population - next.reserved, next.seed.rng());
        self.children = self.waiting.drain(..count.min(self.waiting.len())).collect();
        while self.children.len() < count {
            let child = self.child(&mut rng);
            self.children.push(child);
        }
        G::end_generation(&mut self.context);
    }

    fn candidates(&self) -> &[G] {
        &self.children
    }

    fn advance(&mut self, evaluations: &[Evaluation], next: Next<'_>) {
        let (late, mut evaluations) = (next.take_late(&mut self.children), Cow::from(evaluations));
        if !late.is_empty() {
            next.take_late(evaluations.to_mut());
        }
        self.parents.drain(..self.rescored.min(self.parents.len()));
        let is_noisy = next.noise == Noise::Present;
        if is_noisy {
            self.front = Front::default();
        }
        self.select(&evaluations);
        // Otherwise the luckiest ever scored would breed for ever.
        let count = if is_noisy { (self.population - next.reserved) / RESCORED } else { 0 };
        self.rescored = count.min(self.parents.len());
        self.waiting.extend(self.parents[..self.rescored].iter().map(|(parent, _)| parent.clone()));
        self.start(next);
        self.children.splice(..0, late);
    }

    /// Points from an easier task would never be beaten, so the parents must earn theirs again.
    fn forget_scores(&mut self) {
        self.waiting.extend(self.parents.drain(..).map(|(parent, _)| parent));
        (self.rescored, self.front) = Default::default();
    }

    fn needs(&self) -> Needs {
        Needs { objectives: true, ..Needs::of_population(self.population) }
    }

    fn kept(&self) -> Option<&dyn Kept<G>> {
        Some(self)
    }
}

impl<G: Genome> Kept<G> for Nsga2<G> {
    fn front(&self, told: &[Evaluation]) -> Vec<NonDominated<G>> {
        self.front.preview(&self.children, told, self.settings.front_size)
    }
}

neatwork_core::serde_checked!(Nsga2<G: Genome> where G, G::Context);
