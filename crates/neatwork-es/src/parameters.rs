//! What was tuned.

neatwork_core::settings! {
    /// How a [`Portfolio`](crate::Portfolio) searches. The defaults were tuned together, by a
    /// program, on one pool of tasks. Those that are "under noise" take effect by degrees, as far as
    /// noise is measured to matter.
    pub struct Parameters in "search" {
        /// About how far a new start's samples move the sum of a node.
        step: f64 = 1.0, from 1e-6, to 1e6;
        /// Without noise, the multiple of that for a start with one scale for all inputs, most of which
        /// are then small.
        common_step: f64 = 2.4, from 0.001, to 1000;
        /// Without noise and above 20 weights, steps shrink with this power of their number.
        size_power: f64 = 0.4, from 0, to 1;
        /// Weights stay within plus or minus this, for inputs and outputs in standard units.
        max_weight: f64 = 1000.0, from 0.001, to 1e9;
        /// Up to this many weights, a start learns how they vary together, at a cost that grows with
        /// their square. Above it, it learns a scale for each and a few directions.
        full_covariance: usize = 128, from 0, to 2000;
        /// Whether samples come in opposite pairs, at right angles to each other.
        mirrored: bool = true;
        /// How fast the covariance adapts, as a multiple of the published rate.
        shape_rate: f64 = 3.0, from 0, to 10;
        /// The step grows by this when a batch ties, up to about five times its start. It grows by less
        /// when only the better half does.
        plateau_growth: f64 = 2.0, from 1, to 10;

        /// Whitening first adds this to the eigenvalues of four inputs' correlations, and more for
        /// more inputs. A large value turns it off.
        eigenvalue_floor: f64 = 0.003, from 1e-6, to 1e9;
        /// An input is whitened by half if the earlier ones leave this share of its variance
        /// unexplained, and by more if they leave less.
        collinearity: f64 = 0.35, from 1e-9, to 1e9;
        /// Under noise, whether a start's units follow the inputs that it meets.
        following: bool = true;

        /// Noise counts in full once it is this share of the differences among scores.
        full_noise: f64 = 0.05, from 1e-9, to 1;
        /// Under noise, the share of the step that is left.
        noisy_step: f64 = 0.65, from 0.001, to 10;
        /// Above 20 weights, that grows with this power of their number, up to twofold.
        noisy_size_power: f64 = 0.2, from 0, to 1;
        /// Under noise, how far the mean moves, as a share of the way to its best samples.
        noisy_mean_rate: f64 = 0.8, from 0.001, to 10;
        /// Under noise, how fast the step adapts, as a multiple of the published rate.
        noisy_step_rate: f64 = 0.1, from 0, to 1;
        /// Under noise, the same for the covariance.
        noisy_shape_rate: f64 = 0.28, from 0, to 10;
        /// Under noise, whether samples are ranked by their lead over their episode's mean score.
        removes_luck: bool = true;
        /// How far samples share their luck is measured over about this many batches.
        luck_memory: f64 = 8.0, from 1, to 1e18;
        /// Under noise, the share of a bonus for staying alive that is left out of the ranking.
        survival_discount: f64 = 0.95, from 0, to 0.99;
        /// Under noise, a first batch has this share of the usual samples.
        noisy_batch: f64 = 0.8, from 0.001, to 1000;
        /// Batches then grow with the square root of a start's samples, counted in this many.
        batch_growth: f64 = 10000.0, from 1, to 1e18;
        /// Under noise, the weights shrink with this power of a start's samples at first, which keeps
        /// useless ones small.
        weight_decay: f64 = 2.2, from 0, to 10;
        /// That fades after about this many samples for each weight.
        decay_period: f64 = 65.0, from 1, to 1e6;

        /// Starts that began together are compared once they have had this many batches. Under noise,
        /// half are dropped then, and after each as many more.
        race: f64 = 3.0, from 0, to 1e18;
        /// One is dropped if it lags by this many times the usual difference among scores.
        race_doubt: f64 = 2.0, from 0, to 1e9;
        /// A start has stalled once its recent gain is below this share of all its gain. With 0 none does.
        stall: f64 = 0.03, from 0, to 1;
        /// Gains are measured over at least this many batches, and more where there are many weights.
        window: f64 = 3.8, from 1, to 1e6;
        /// Under noise, the same.
        noisy_window: f64 = 10.0, from 1, to 1e6;
        /// Under noise, they are also measured over at least this share of the whole search so far.
        patience: f64 = 0.3, from 0, to 1;
        /// What an evaluation of a restart counts for, when it is time to choose between one more
        /// and growing the best start so far. With 0 that is never grown.
        restart_cost: f64 = 0.4, from 0, to 1e9;
        /// Under noise, the same.
        noisy_restart_cost: f64 = 3.0, from 0, to 1e9;

        /// The second start is grown at the outset, to about this many weights. The first is not.
        first_weights: f64 = 35.0, from 0, to 1e6;
        /// Each later restart may be grown this many times more than the last.
        restart_growths: f64 = 1.8, from 0, to 100;
        /// The most times that a stalled start is grown at once.
        growths: usize = 3, from 1, to 100;
        /// A new link's step, as a multiple of an old one's.
        new_step: f64 = 1.4, from 0.001, to 100;
        /// The size of a new node's weights.
        node_gain: f64 = 1.4, from 0, to 100;
        /// A grown start's step is drawn from between its parent's and this share of a new start's.
        widening: f64 = 0.4, from 0.001, to 1000;
    }
}
