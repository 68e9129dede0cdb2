//! The model of operations that stand for one another, and of the people who make and approve them.
//!
//! A call ends at once here, at a destination with no protection: `calls` covers what happens during one.

use std::{collections::BTreeSet, time::Duration};

use super::{
    explore::{Broken, Model, hash, require},
    scenario::Scenario,
};
use crate::*;

/// What a person does. They tell the truth about the request, but may have a hand in what they approve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    Attest,
    Resume,
    Reissue,
    /// Other data arrives under the key.
    Dispute,
    Split,
    Copy,
    GoAhead,
    Cancel,
    Supply,
    Edit,
    BackUp,
    Restore,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Confirmed,
    Refused,
    ReplyLost,
    RequestLost,
}

/// The numbers are of operations, and then of people.
#[derive(Clone, Copy, Debug)]
pub enum Move {
    Advance(usize, Ending),
    Approve(usize, usize),
    Do(Deed, usize, usize),
}

pub struct Linked {
    /// Without a key, the one request arrives twice.
    keyed: bool,
    lacks_data: bool,
    stages: usize,
    deeds: &'static [Deed],
    most_deeds: u8,
    most_operations: usize,
    policies: Policies,
}

const PEOPLE: [&str; 2] = ["one", "another"];

/// What is really so of one operation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Truth {
    request: usize,
    /// Who made it, until its first effect.
    sponsors: BTreeSet<usize>,
    /// For each stage, who wrote text that is not yet approved, and who approved it since.
    writers: [BTreeSet<usize>; 2],
    approvers: [BTreeSet<usize>; 2],
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct World {
    operations: Vec<(Operation, Truth)>,
    /// For each request and stage.
    effects: [[bool; 2]; 2],
    disputed: bool,
    given_up: bool,
    deeds: u8,
    epoch: u32,
    backup: Option<Vec<(Operation, Truth)>>,
}

fn content(text: &str) -> Content {
    Content::Request(Request { path: String::new(), body: text.to_owned() })
}

impl Linked {
    fn new(deeds: &'static [Deed], most_deeds: u8) -> Self {
        let policies = Policies::from([(DestinationName::new("d"), Scenario::no_protection().policy)]);
        Self { keyed: true, lacks_data: false, stages: 2, deeds, most_deeds, most_operations: 4, policies }
    }

    pub fn twins() -> Self {
        Self { keyed: false, ..Self::new(&[Deed::Copy, Deed::GoAhead, Deed::Cancel, Deed::Reissue], 4) }
    }

    pub fn reissues_and_splits() -> Self {
        Self::new(&[Deed::Reissue, Deed::Attest, Deed::Resume, Deed::Dispute, Deed::Split], 3)
    }

    pub fn reissues_across_a_restore() -> Self {
        Self {
            stages: 1,
            most_operations: 2,
            ..Self::new(&[Deed::Cancel, Deed::BackUp, Deed::Reissue, Deed::Restore, Deed::Attest], 5)
        }
    }

    pub fn supplied_and_edited() -> Self {
        Self { lacks_data: true, ..Self::new(&[Deed::Supply, Deed::Edit], 4) }
    }

    fn with_context<T>(&self, epoch: u32, ask: impl FnOnce(&Context) -> T) -> T {
        let (now, epochs, pauses) = (Time::UNIX_EPOCH, Epochs { current: epoch, window: None }, &Pauses::new());
        ask(&Context {
            outages: &Default::default(),
            now,
            entropy: 0,
            policies: &self.policies,
            pauses,
            epochs,
            access: crate::Access::OPEN,
            approvers: &Default::default(),
            workflow_configured: true,
        })
    }

    /// As the door does. None if the rules refuse.
    fn decide(&self, world: &mut World, at: usize, command: Command) -> Option<Decision> {
        let (own, mut linked) = (&world.operations[at].0, Vec::new());
        while let Some(next) = next_to_lock(own, &linked, &command) {
            linked.push(&world.operations.iter().find(|(it, _)| it.id == *next)?.0);
        }
        let decision = self.with_context(world.epoch, |context| decide(own, &linked, command.clone(), context)).ok()?;
        for changed in decision.linked.iter().chain([&decision.operation]) {
            world.operations.iter_mut().find(|(it, _)| it.id == changed.id)?.0 = changed.clone();
        }
        Some(decision)
    }

    fn advance(&self, world: &mut World, at: usize, ending: Ending) -> Result<Option<()>, Broken> {
        self.decide(world, at, Command::CatchUp);
        let operation = &world.operations[at].0;
        let command = match self.with_context(world.epoch, |context| next_step(operation, context)) {
            Step::Render { stage } if self.lacks_data && !operation.has_typed_data() => {
                Command::Rendered { stage, prepared: Err(Gap::Absent { field: String::new() }) }
            }
            Step::Render { stage } => {
                // What is typed reaches the last stage only.
                let is_typed = operation.baseline().is_some() && operation.has_typed_data() && stage == 1;
                let deviation = if is_typed { Deviation::Content } else { Deviation::None };
                let draft = Draft { deviation, ..Draft::plain(content(operation.payload().as_str())) };
                Command::Rendered { stage, prepared: Ok(Prepared::One(draft)) }
            }
            _ => Command::Advance,
        };
        let Some(decision) = self.decide(world, at, command) else { return Ok(None) };
        self.make_call(world, at, decision, ending).map(Some)
    }

    fn make_call(&self, world: &mut World, at: usize, decision: Decision, ending: Ending) -> Result<(), Broken> {
        let Some((stage, attempt)) = decision.call else { return Ok(()) };
        let truth = &mut world.operations[at].1;
        let involved: BTreeSet<_> = truth.sponsors.union(&truth.writers[stage]).copied().collect();
        let has_second_person = involved.is_empty() || !truth.approvers[stage].is_subset(&involved);
        require(has_second_person, "sent on the word of those who had a hand in it")?;
        require(!world.disputed || truth.request != 0, "a send while a conflict is undecided")?;
        if matches!(ending, Ending::Confirmed | Ending::ReplyLost) {
            require(
                !std::mem::replace(&mut world.effects[truth.request][stage], true),
                "a second effect for one request",
            )?;
            truth.sponsors.clear();
        }
        let result = match ending {
            Ending::Confirmed => SendResult::confirmed(None),
            Ending::Refused => {
                SendResult::NotApplied { cause: Cause::Refused, detail: String::new(), retry_after: None }
            }
            _ => SendResult::Unknown { cause: Cause::NoReply, detail: String::new() },
        };
        self.decide(world, at, Command::SendEnded { attempt, result }).map(drop).ok_or("an outcome was refused")
    }

    fn ask(&self, world: &mut World, at: usize, person: usize, request: Ask) -> Option<Decision> {
        let actor = Actor::Person(AccountName::new(PEOPLE[person]));
        self.decide(world, at, Command::Ask { actor, revision: None, request })
    }

    fn approve(&self, world: &mut World, at: usize, person: usize) -> Option<()> {
        let (operation, truth) = &mut world.operations[at];
        let current = operation.current_stage()?;
        let (stage, digest) =
            (operation.stages[current].name.clone(), operation.stages[current].version.clone()?.digest);
        truth.approvers[current].insert(person);
        self.ask(world, at, person, Ask::Approve { stage, digest }).map(drop)
    }

    /// None if the deed makes no sense here, or is refused.
    fn perform(&self, world: &mut World, deed: Deed, at: usize, person: usize) -> Option<Decision> {
        let (operation, truth) = world.operations[at].clone();
        let current = operation.current_stage().unwrap_or(self.stages - 1);
        let (stage, event) = (operation.stages[current].name.clone(), PayloadId::new("other"));
        let id = OperationId::new(format!("op_{}_{}", world.epoch, world.operations.len()));
        let others = || world.operations.iter().filter(|(it, _)| it.id != operation.id).map(|(it, _)| it);
        let request = match deed {
            Deed::Attest if world.effects[truth.request][current] => {
                Ask::Resolve { stage, finding: Finding::applied(None) }
            }
            Deed::Attest => Ask::Resolve { stage, finding: Finding::NotApplied },
            Deed::Resume => Ask::Resume { stage },
            Deed::Reissue if world.operations.len() == self.most_operations => return None,
            // A copy's request is its original's to carry out.
            Deed::Reissue if !self.keyed && operation.cancelled => return None,
            Deed::Reissue => Ask::Reissue { id, again: Vec::new(), correction: None },
            Deed::Split => Ask::Decide(Ruling::Split { event, id, contact: None }),
            Deed::Copy => Ask::Decide(Ruling::Copy { of: others().next()?.id.clone(), event: None }),
            Deed::GoAhead if others().any(|it| !it.sponsors.is_empty()) => return None,
            Deed::GoAhead => Ask::Decide(Ruling::GoAhead),
            Deed::Cancel => {
                world.given_up |= others().all(|it| it.cancelled);
                Ask::Cancel
            }
            Deed::Supply => {
                let supplied = Supplied { payload: PayloadId::new("typed"), contact: None, twin: None };
                Ask::Decide(Ruling::Supply { correction: Some(supplied), plans: Vec::new() })
            }
            Deed::Edit => Ask::Edit { stage, content: content(&world.deeds.to_string()) },
            Deed::Dispute | Deed::BackUp | Deed::Restore => {
                return self.happen(world, deed).filter(|_| at + person == 0);
            }
        };
        let decision = self.ask(world, at, person, request)?;
        let truth = &mut world.operations[at].1;
        match deed {
            Deed::GoAhead => drop(truth.sponsors.insert(person)),
            Deed::Supply => drop(truth.writers[1].insert(person)),
            Deed::Edit => {
                if !std::mem::take(&mut truth.approvers[current]).is_empty() {
                    truth.writers[current].clear();
                }
                truth.writers[current].insert(person);
            }
            _ => world.disputed &= deed != Deed::Split,
        }
        let request = if deed == Deed::Split { 1 } else { truth.request };
        let made = Truth { request, sponsors: [person].into(), ..Truth::default() };
        world.operations.extend(decision.offspring.clone().map(|offspring| (offspring, made)));
        Some(decision)
    }

    fn happen(&self, world: &mut World, deed: Deed) -> Option<Decision> {
        match deed {
            Deed::BackUp => world.backup = Some(world.operations.clone()),
            Deed::Restore => (world.operations, world.epoch) = (world.backup.take()?, world.epoch + 1),
            _ => {
                let (all, fingerprint): (Vec<_>, _) =
                    (world.operations.iter().map(|it| &it.0).collect(), Digest::new("x"));
                let disputed_before = world.disputed || world.operations.iter().any(|(_, truth)| truth.request == 1);
                let arrived =
                    Redelivery { fingerprint: fingerprint.clone(), same_as_first: Some(false), disputed_before };
                let Repeat::NewConflict(id) = admit_repeat(all[0], &all[1..], &arrived) else { return None };
                let at = all.iter().position(|it| it.id == id)?;
                world.disputed = true;
                return self.decide(world, at, Command::Dispute { event: PayloadId::new("other"), fingerprint });
            }
        }
        self.decide(world, 0, Command::CatchUp)
    }
}

impl Model for Linked {
    type State = World;
    type Move = Move;

    fn start(&self) -> World {
        let plan = |at: usize| StagePlan {
            name: StageName::new(at.to_string()),
            destination: DestinationName::new("d"),
            channel: Channel::Http,
            template: Digest::new("t"),
            written_for: None,
            planned_under: None,
            approval: false,
            shape: Default::default(),
        };
        let arrive = |number: usize| {
            let opening = Opening {
                id: OperationId::new(format!("op_0_{number}")),
                workflow: WorkflowId::new("w"),
                workflow_version: None,
                key: self.keyed.then(Vec::new),
                contact: None,
                owner: None,
                terms: ApprovalTerms { second_person: true, approval_valid_for: Duration::from_secs(1) },
                event: PayloadId::new("first"),
                fingerprint: None,
                stages: (0..self.stages).map(plan).collect(),
            };
            let admit = |context: &Context| admit_new(opening, Twins::default(), SimilarKeys::Review, None, context);
            (self.with_context(0, admit).1, Truth::default())
        };
        let operations = (0..if self.keyed { 1 } else { 2 }).map(arrive).collect();
        World {
            operations,
            effects: <_>::default(),
            disputed: false,
            given_up: false,
            deeds: 0,
            epoch: 0,
            backup: None,
        }
    }

    fn moves(&self, world: &World) -> Vec<Move> {
        let mut moves = Vec::new();
        for at in 0..world.operations.len() {
            let endings = [Ending::Confirmed, Ending::Refused, Ending::ReplyLost, Ending::RequestLost];
            moves.extend(endings.map(|ending| Move::Advance(at, ending)));
            for person in 0..PEOPLE.len() {
                moves.push(Move::Approve(at, person));
                let deeds = self.deeds.iter().filter(|_| world.deeds < self.most_deeds);
                moves.extend(deeds.map(|deed| Move::Do(*deed, at, person)));
            }
        }
        moves
    }

    fn after(&self, world: &World, step: Move) -> Result<Option<World>, Broken> {
        let mut next = world.clone();
        let happened = match step {
            Move::Advance(at, ending) => self.advance(&mut next, at, ending)?,
            Move::Approve(at, person) => self.approve(&mut next, at, person),
            Move::Do(deed, at, person) => {
                next.deeds += 1;
                let decision = self.perform(&mut next, deed, at, person);
                decision.map(|decision| self.make_call(&mut next, at, decision, Ending::Confirmed)).transpose()?
            }
        };
        let is_carried = next.operations.iter().any(|(operation, truth)| truth.request == 0 && !operation.cancelled);
        require(happened.is_none() || is_carried || next.given_up, "a request was dropped")?;
        Ok(happened.map(|()| next))
    }

    fn identity(world: &World) -> u64 {
        let mut essence = world.clone();
        for (operation, _) in essence.operations.iter_mut().chain(essence.backup.iter_mut().flatten()) {
            (operation.revision, operation.last_act) = (0, None);
        }
        hash(essence)
    }

    fn is_complete(world: &World) -> bool {
        world.operations.iter().any(|(operation, _)| operation.current_stage().is_none())
    }
}
