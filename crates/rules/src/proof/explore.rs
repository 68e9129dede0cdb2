//! Breadth-first search of a model, so that a counterexample is a shortest one.

use std::{
    collections::{HashSet, VecDeque},
    fmt::Debug,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
};

pub type Broken = &'static str;

pub fn require(holds: bool, otherwise: Broken) -> Result<(), Broken> {
    if holds { Ok(()) } else { Err(otherwise) }
}

pub trait Model {
    type State: Clone + PartialEq;
    type Move: Copy + Debug;

    fn start(&self) -> Self::State;
    fn moves(&self, state: &Self::State) -> Vec<Self::Move>;
    /// The next state, or None if the rules refuse the move.
    fn after(&self, state: &Self::State, step: Self::Move) -> Result<Option<Self::State>, Broken>;
    /// The same for states that differ only in what no rule reads.
    fn identity(state: &Self::State) -> u64;
    fn is_complete(state: &Self::State) -> bool;

    /// Asked once of each state. `ends_well` is the model's own, to remember states in.
    fn check_future(&self, _state: &Self::State, _ends_well: &mut HashSet<u64>) -> Result<(), Broken> {
        Ok(())
    }
}

#[derive(Default)]
pub struct Explored {
    pub states: usize,
    pub transitions: usize,
    pub completed: usize,
}

pub fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// The error is a counterexample.
pub fn explore<M: Model>(model: &M) -> Result<Explored, String> {
    let start = model.start();
    let (mut seen, mut ends_well) = (HashSet::from([M::identity(&start)]), HashSet::new());
    // Each state's last move, and the index of the state before it.
    let mut trail: Vec<(M::Move, Option<usize>)> = Vec::new();
    let mut frontier = VecDeque::from([(start, None)]);
    let mut explored = Explored::default();
    while let Some((state, came_by)) = frontier.pop_front() {
        explored.states += 1;
        explored.completed += usize::from(M::is_complete(&state));
        for step in model.moves(&state) {
            let failed = |broken| {
                let earlier = std::iter::successors(came_by, |at: &usize| trail[*at].1).map(|at| trail[at].0);
                let mut moves: Vec<_> = std::iter::once(step).chain(earlier).collect();
                moves.reverse();
                format!("{broken}, after {moves:?}")
            };
            let Some(next) = model.after(&state, step).map_err(failed)? else { continue };
            explored.transitions += 1;
            if next != state && seen.insert(M::identity(&next)) {
                model.check_future(&next, &mut ends_well).map_err(failed)?;
                trail.push((step, came_by));
                frontier.push_back((next, Some(trail.len() - 1)));
            }
        }
    }
    Ok(explored)
}
