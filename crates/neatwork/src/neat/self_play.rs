//! Starting self-play.

use neatwork_core::Seed;
use neatwork_evolve::{Dispatcher, IntoEvaluation};
use neatwork_net::Network;

use super::Neat;
use crate::{
    Engine, Error, Evolution, Outcome, Reward,
    self_play::{Opponent, Play, SelfPlay},
};

impl<'a> Neat<'a> {
    /// Has networks learn `game` from each other, on all cores. It gets two networks with fresh memories
    /// and the source of all its luck. It returns the first player's result, of which the second gets the
    /// negative, or an [`Evaluation`](neatwork_core::Evaluation) or a `Result` of that. A game is one evaluation.
    ///
    /// Opponents come from an archive of earlier champions, and each is met on both sides from one seed.
    /// The champion is chosen by play against that archive, and the outcome's fitness is its mean result
    /// there. That says little about any other opponent, so a [target](Neat::target) needs a fixed
    /// [one](Neat::opponent).
    ///
    /// ```
    /// use neatwork::prelude::*;
    ///
    /// // Whoever is nearer to 0.8 wins.
    /// let miss = |network: &mut Network| (network.activate(&[1.0])[0] - 0.8).abs();
    /// let game = |first: &mut Network, second: &mut Network, _| miss(second) - miss(first);
    /// let mut outcome = Neat::new(1, 1).seed(1).max_evaluations(5000).self_play(game)?;
    /// assert!(miss(&mut outcome.champion) < 0.05);
    /// # Ok::<(), neatwork::Error>(())
    /// ```
    pub fn self_play<R: IntoEvaluation>(
        mut self,
        game: impl Fn(&mut Network, &mut Network, Seed) -> R + Sync,
    ) -> Result<Outcome, Error> {
        let (script, mut dispatcher) = (self.script.take(), Dispatcher::default());
        self.self_play_with(&|_| Ok(()), &mut |games, results| {
            games.share(&mut dispatcher, results, &game, script.as_deref())
        })
    }

    /// [`Neat::self_play`] with games that are played elsewhere, such as in other processes. `play` plays any
    /// script's games too.
    /// `prepare` sees the run first, before anything is saved.
    pub fn self_play_with(
        mut self,
        prepare: &dyn Fn(&Evolution) -> Result<(), Error>,
        play: &mut Play<'_>,
    ) -> Result<Outcome, Error> {
        let mut evolution = self.begin_self_play()?;
        prepare(&evolution)?;
        self.open_folder(&mut evolution)?;
        let ended = evolution.play(play, &mut self.observers);
        evolution.with_best(ended)
    }

    /// Self-play as ask and tell.
    pub fn start_self_play(mut self) -> Result<SelfPlay, Error> {
        self.refuse_observers()?;
        if self.opponent == Some(Opponent::Script) {
            return Err(Error::setting(
                "opponent",
                "(a script)",
                "a network, when the loop is yours",
            ));
        }
        let mut evolution = self.begin_self_play()?;
        self.open_folder(&mut evolution)?;
        Ok(SelfPlay(evolution))
    }

    /// Gives the second player of [self-play](Neat::self_play) inputs, outputs and a champion of its own,
    /// as prey has against a hunter. Names, input ranges and starting networks are the first player's.
    pub fn second_player(self, inputs: usize, outputs: usize) -> Self {
        self.configure(move |settings| settings.self_play.second_player = Some([inputs, outputs]))
    }

    /// Measures the champions of [self-play](Neat::self_play) against this network, within the budget. The
    /// outcome's fitness and any target are then results against it. Nothing learns from it.
    pub fn opponent(self, network: &Network) -> Self {
        let mut own = Network::from(network.wiring().clone());
        own.names.clone_from(&network.names);
        Self { opponent: Some(Opponent::Network(own.into())), script: None, ..self }
    }

    /// [`Neat::opponent`] for one that is no network. `game` gives a network's result against it. A closure
    /// cannot be saved, so give it again to a run that is resumed.
    pub fn scripted_opponent<R: IntoEvaluation>(
        self,
        game: impl Fn(&mut Network, Seed) -> R + Sync + 'a,
    ) -> Self {
        let script = move |network: &mut Network, seed| game(network, seed).into_evaluation();
        Self { opponent: Some(Opponent::Script), script: Some(Box::new(script)), ..self }
    }

    fn begin_self_play(&mut self) -> Result<Evolution, Error> {
        let chosen = self.search.or(self.base.as_ref().map(|base| base.run.search));
        if chosen.is_none_or(|search| search == Reward::Objective) {
            self.search = Some(Reward::SelfPlay);
        }
        let evolution = self.begin(Engine::new)?;
        if evolution.league().is_none() {
            let search = serde_json::json!(evolution.settings().run.search);
            return Err(Error::setting(
                "run.search",
                search,
                "\"self_play\" or left out, from the run's start, to play games",
            ));
        }
        Ok(evolution)
    }

    /// Gives a new league its fixed opponent.
    pub(super) fn give_opponent(&self, engine: &mut Engine) {
        if let Some(league) = engine.league_mut() {
            league.opponent.clone_from(&self.opponent);
        }
    }

    /// Results against one opponent must never be taken for another's.
    pub(super) fn check_players(&self, run: &Evolution) -> Result<(), Error> {
        let second = run.settings().self_play.second_player;
        let Some(league) = run.league() else {
            let allowed = "given only for `self_play`";
            let is_given = self.opponent.is_some() || second.is_some();
            return if is_given {
                Err(Error::setting("opponent or second_player", "(set)", allowed))
            } else {
                Ok(())
            };
        };
        match (&league.opponent, &self.opponent) {
            (Some(Opponent::Script), None) => Err(Error::setting(
                "opponent",
                "(not set)",
                "the script that the run began with, given again",
            )),
            (own, Some(_)) if *own != self.opponent => {
                Err(Error::setting("opponent", "(set)", "what the run began with"))
            }
            (Some(Opponent::Network(network)), _) => {
                let (task, network) =
                    (second.map_or(run.shape(), <_>::into), (network.inputs(), network.outputs()));
                if task == network { Ok(()) } else { Err(Error::Shape { task, network }) }
            }
            _ => Ok(()),
        }
    }
}
