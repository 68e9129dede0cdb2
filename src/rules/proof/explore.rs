//! Breadth-first search of a scenario, so that a counterexample is a shortest one.

use std::{
    collections::{HashSet, VecDeque},
    fmt,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
};

use super::{
    scenario::Scenario,
    world::{Broken, Move, World},
};
use crate::rules::{AccountName, Action, Actor, OperationState, permit};

/// No run of a lone worker is longer, unless it never ends.
const LONGEST_RUN: usize = 200;

#[derive(Default)]
pub struct Explored {
    pub states: usize,
    pub transitions: usize,
    pub completed: usize,
}

pub struct Counterexample {
    broken: Broken,
    moves: Vec<Move>,
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, after {:?}", self.broken, self.moves)
    }
}

fn identity(world: &World) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(world.essence())
}

pub fn explore(scenario: &Scenario) -> Result<Explored, Counterexample> {
    let start = World::new(scenario);
    let (mut seen, mut ends_well) = (HashSet::from([identity(&start)]), HashSet::new());
    // Each state's last move, and the index of the state before it.
    let mut trail: Vec<(Move, Option<usize>)> = Vec::new();
    let mut frontier = VecDeque::from([(start, None)]);
    let mut explored = Explored::default();
    while let Some((world, came_by)) = frontier.pop_front() {
        explored.states += 1;
        explored.completed += usize::from(world.operation.current_stage().is_none());
        for step in world.moves(scenario) {
            let failed = |broken| {
                let earlier = std::iter::successors(came_by, |at: &usize| trail[*at].1).map(|at| trail[at].0);
                let mut moves: Vec<_> = std::iter::once(step).chain(earlier).collect();
                moves.reverse();
                Counterexample { broken, moves }
            };
            let Some(next) = world.after(step, scenario).map_err(failed)? else { continue };
            explored.transitions += 1;
            if next != world && seen.insert(identity(&next)) {
                comes_to_rest(next.clone().abandoned(), scenario, &mut ends_well).map_err(failed)?;
                trail.push((step, came_by));
                frontier.push_back((next, Some(trail.len() - 1)));
            }
        }
    }
    Ok(explored)
}

/// From here a lone worker, whose every call is lost, must finish the operation or bring it to a person who can act.
fn comes_to_rest(mut world: World, scenario: &Scenario, ends_well: &mut HashSet<u64>) -> Result<(), Broken> {
    let mut run = Vec::new();
    while run.len() < LONGEST_RUN {
        let state = identity(&world);
        run.push(state);
        let status = world.with_context(scenario, |context| world.operation.status(context));
        let Some(due) = status.due.filter(|_| !ends_well.contains(&state)) else {
            let rests_in_sight =
                ends_well.contains(&state) || status.state.is_finished() || has_way_out(&world, status.state, scenario);
            ends_well.extend(run);
            return if rests_in_sight { Ok(()) } else { Err("an operation is stuck out of sight") };
        };
        world.second = world.second.max(due.at.timestamp());
        world = world.after(Move::Knock, scenario)?.ok_or("the rules refuse their own next step")?.abandoned();
    }
    Err("the worker never comes to rest")
}

fn has_way_out(world: &World, state: OperationState, scenario: &Scenario) -> bool {
    let ways: &[Action] = match state {
        OperationState::AwaitingApproval => &[Action::Approve],
        OperationState::NeedsReview => &[Action::Resolve, Action::Decide, Action::Acknowledge],
        OperationState::HandedOff => &[Action::Release],
        _ => &[],
    };
    let (operation, anyone) = (&world.operation, Actor::Person(AccountName::new("anyone")));
    let is_allowed = |action: &Action| {
        world
            .with_context(scenario, |context| permit(operation, *action, operation.current_stage(), &anyone, context))
            .is_ok()
    };
    ways.iter().any(is_allowed)
}
