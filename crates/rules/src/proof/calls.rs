//! The model of one operation and its calls: every interleaving, and that each run can end.

use std::collections::HashSet;

use super::{
    explore::{Broken, Model, hash},
    scenario::Scenario,
    world::{Move, World},
};
use crate::{AccountName, Action, Actor, OperationState, permit};

/// No run of a lone worker is longer, unless it never ends.
const LONGEST_RUN: usize = 200;

impl Model for Scenario {
    type State = World;
    type Move = Move;

    fn start(&self) -> World {
        World::new(self)
    }

    fn moves(&self, world: &World) -> Vec<Move> {
        world.moves(self)
    }

    fn after(&self, world: &World, step: Move) -> Result<Option<World>, Broken> {
        world.after(step, self)
    }

    fn identity(world: &World) -> u64 {
        hash(world.essence())
    }

    fn is_complete(world: &World) -> bool {
        world.operation.current_stage().is_none()
    }

    fn check_future(&self, world: &World, ends_well: &mut HashSet<u64>) -> Result<(), Broken> {
        comes_to_rest(world.clone().abandoned(), self, ends_well)
    }
}

/// From here a lone worker, whose every call is lost, must finish the operation or bring it to a person who can act.
fn comes_to_rest(mut world: World, scenario: &Scenario, ends_well: &mut HashSet<u64>) -> Result<(), Broken> {
    let mut run = Vec::new();
    while run.len() < LONGEST_RUN {
        let state = Scenario::identity(&world);
        run.push(state);
        let status = world.with_context(scenario, |context| world.operation.status(context));
        let Some(due) = status.due.filter(|_| !ends_well.contains(&state)) else {
            let rests_in_sight =
                ends_well.contains(&state) || status.state.is_finished() || has_way_out(&world, status.state, scenario);
            ends_well.extend(run);
            return if rests_in_sight { Ok(()) } else { Err("an operation is stuck out of sight") };
        };
        world.second = world.second.max(due.at.timestamp());
        world = world.after(Move::Advance, scenario)?.ok_or("the rules refuse their own next step")?.abandoned();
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
