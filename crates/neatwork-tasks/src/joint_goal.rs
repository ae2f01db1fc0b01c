//! Joint persistent goals (Cohen and Levesque; Tambe's STEAM).

/// Why a team may give up a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It has been reached.
    Achieved,
    /// It never can be.
    Unachievable,
    /// It does not matter any more.
    Irrelevant,
}

/// What a member who learns of an [`Ending`] in private owes the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duty {
    /// To tell them before dropping the goal, which is what makes it joint.
    Tell,
    /// Nothing, which leaves them pursuing it.
    None,
}

/// A goal that a team holds until it ends, with the messages that are on their way about it.
#[derive(Clone, Debug)]
pub struct JointGoal {
    duty: Duty,
    /// What each member knows.
    beliefs: Vec<Option<Ending>>,
    /// Each with the ticks that it has still to go, and whom it is for.
    messages: Vec<(u32, usize, Ending)>,
}

impl JointGoal {
    /// A goal that all of `members`, numbered from 0, pursue.
    pub fn new(members: usize, duty: Duty) -> Self {
        Self { duty, beliefs: vec![None; members], messages: Vec::new() }
    }

    /// Whether a member is still working for it.
    pub fn is_pursued_by(&self, member: usize) -> bool {
        self.beliefs.get(member) == Some(&None)
    }

    /// What a member knows of its end.
    pub fn belief(&self, member: usize) -> Option<Ending> {
        *self.beliefs.get(member)?
    }

    /// A member finds out for itself that it has ended. `delay` gives the ticks that its word takes
    /// to reach each other member.
    pub fn learn(&mut self, member: usize, ending: Ending, mut delay: impl FnMut(usize) -> u32) {
        if self.is_pursued_by(member) {
            let others =
                (0..self.beliefs.len()).filter(|&other| other != member && self.duty == Duty::Tell);
            self.messages.extend(others.map(|other| (delay(other), other, ending)));
            self.beliefs[member] = Some(ending);
        }
    }

    /// Lets a tick pass, and delivers the messages that are due.
    pub fn tick(&mut self) {
        self.messages.iter_mut().for_each(|(delay, ..)| *delay = delay.saturating_sub(1));
        for (_, member, ending) in self.messages.extract_if(.., |(delay, ..)| *delay == 0) {
            self.beliefs[member].get_or_insert(ending);
        }
    }
}
