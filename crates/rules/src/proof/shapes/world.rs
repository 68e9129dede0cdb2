//! What is really so, each move, and what must hold after it.

use std::{
    collections::{BTreeSet, HashSet},
    time::Duration,
};

use super::{
    Shapes,
    deeds::{Deed, Person, TYPED},
    records::{Record, Records},
    workflow::{FIRST_DATA, KEPT, Kind, WAIT, kept_text},
};
use crate::{
    proof::{
        explore::{Broken, Model, hash, require},
        linked::Ending,
    },
    *,
};

/// The numbers are of records, but in `End` of calls.
#[derive(Clone, Copy, Debug)]
pub enum Move {
    Advance(usize),
    Wake(usize),
    End(usize, Ending),
    Approve(usize, Person),
    Do(Deed, usize),
    /// To this second.
    Tick(u64),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Call {
    operation: OperationId,
    attempt: AttemptId,
    /// None for a read.
    pub thing: Option<String>,
    quote: Option<String>,
    /// A plain stage is there to be waited for, and the other models try its faults.
    may_fail: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct World {
    pub records: Records,
    pub backup: Option<Vec<Record>>,
    pub calls: Vec<Call>,
    pub made: BTreeSet<String>,
    pub skipped: BTreeSet<String>,
    /// By someone other than the operator.
    pub approved: BTreeSet<Digest>,
    pub was_sent_now: bool,
    /// What the effects so far quoted.
    quoted: Option<String>,
    deeds: u8,
}

impl Shapes {
    fn advance(&self, world: &mut World, at: usize) -> Option<Decision> {
        let records = &mut world.records;
        records.decide(at, Command::CatchUp);
        let operation = &records.all[at].operation;
        let command = match records.with_context(|context| next_step(operation, context)) {
            Step::Render { stage } => {
                Command::Rendered { stage, prepared: Ok(self.stages[stage].render(operation, stage)) }
            }
            _ => Command::Advance,
        };
        records.decide(at, command)
    }

    /// Whether every thing of the stage was made, or given up by a person.
    fn is_done(&self, world: &World, request: &Operation, at: usize) -> bool {
        let stage = &request.stages[at];
        let data = stage.parts.as_ref().map_or(request.payload(), |parts| &parts.source.0);
        let is_done = |thing| world.made.contains(thing) || world.skipped.contains(thing);
        stage.shape.is_read || stage.is_left_out() || self.stages[at].things(request, at, data).iter().all(is_done)
    }

    fn begin_call(&self, world: &mut World, decision: Decision) -> Result<(), Broken> {
        let Some((stage, attempt)) = decision.call else { return Ok(()) };
        let at = world.records.position(&decision.operation.id).ok_or("a call of no operation")?;
        let (request, own) = (world.records.request_of(at), &decision.operation.stages[stage]);
        let number = request.stage_index(own.name.as_str()).ok_or("a part of no stage")?;
        let (kind, (thing, text)) = (self.stages[number], world.records.all[at].contents.get(&stage).cloned().unzip());
        let quote = text.filter(|_| kind == Kind::Quotes);
        let is_approved = own.version.as_ref().is_some_and(|version| world.approved.contains(&version.digest));

        require(!request.cancelled, "a send for a cancelled request")?;
        require(request.reviews.is_empty(), "a send while a question is undecided")?;
        require((0..number).all(|at| self.is_done(world, request, at)), "a send before an earlier stage is done")?;
        let has_waited = world.was_sent_now || world.records.seconds >= WAIT.as_secs();
        require(kind != Kind::Wait || has_waited, "a send before its time")?;
        require(kind != Kind::ApprovedByRule || is_approved, "a send without the approval that its rule asks for")?;
        if let Some(quote) = &quote {
            require(*quote == kept_text(request), "a send of another answer than the one that is kept")?;
            require(is_approved || !quote.contains(TYPED), "sent on the word of the one who typed it")?;
        }
        world.calls.push(Call {
            operation: decision.operation.id,
            attempt,
            thing,
            quote,
            may_fail: kind != Kind::Plain,
        });
        world.calls.sort();
        Ok(())
    }

    fn end_call(world: &mut World, call: usize, ending: Ending) -> Result<Option<Decision>, Broken> {
        let Call { operation, attempt, thing, quote, .. } = world.calls.remove(call);
        let at = world.records.position(&operation).ok_or("a call of no operation")?;
        let (cause, detail) = (if ending == Ending::Refused { Cause::Refused } else { Cause::NoReply }, String::new());
        let Some(thing) = thing else {
            // A model never gives the same answer twice.
            let fields = [(KEPT.to_owned(), attempt.as_str().into())].into_iter().collect();
            let result = match ending {
                Ending::Confirmed => ReadResult::Answered { fields, detail },
                _ => ReadResult::Failed { cause, detail, retry_after: None },
            };
            return Ok(world.records.decide(at, Command::ReadEnded { attempt, result }));
        };
        if matches!(ending, Ending::Confirmed | Ending::ReplyLost) {
            require(world.made.insert(thing), "a second effect for one thing")?;
            let is_same = quote.is_none_or(|quote| *world.quoted.get_or_insert(quote.clone()) == quote);
            require(is_same, "two effects that rest on different answers")?;
        }
        let result = match ending {
            Ending::Confirmed => SendResult::confirmed(None),
            Ending::Refused => SendResult::NotApplied { cause, detail, retry_after: None },
            _ => SendResult::Unknown { cause, detail },
        };
        world.records.decide(at, Command::SendEnded { attempt, result }).ok_or("an outcome was refused").map(Some)
    }

    /// The moves of a world in which nothing more goes wrong, and people see to what is shown to them.
    fn helpful_moves(world: &World) -> impl Iterator<Item = Move> {
        let records = || world.records.all.iter().enumerate();
        let calls = world.calls.first().map(|_| Move::End(0, Ending::Confirmed));
        let due = records().filter(|(_, record)| record.is_due).map(|(at, _)| Move::Advance(at));
        let people = records().filter(|(_, record)| !record.operation.has_ended()).flat_map(|(at, _)| {
            let deeds = [Deed::KeepOriginal, Deed::Attest, Deed::Resume].map(|deed| Move::Do(deed, at));
            [Move::Wake(at), Move::Approve(at, Person::Approver)].into_iter().chain(deeds)
        });
        calls.into_iter().chain(due).chain(people).chain([Move::Tick(2 * WAIT.as_secs())])
    }
}

impl Model for Shapes {
    type State = World;
    type Move = Move;

    fn start(&self) -> World {
        let mut world = World::default();
        for number in 0..self.requests {
            let opening = Opening {
                id: OperationId::new(format!("op_{number}")),
                workflow: WorkflowId::new("w"),
                workflow_version: None,
                key: Some(vec![number.to_string()]),
                contact: None,
                owner: None,
                terms: ApprovalTerms { second_person: true, approval_valid_for: Duration::from_secs(60) },
                event: PayloadId::new(FIRST_DATA),
                fingerprint: None,
                stages: self.stages.iter().enumerate().map(|(at, kind)| kind.plan(at)).collect(),
            };
            let admit = |context: &Context| admit_new(opening, Twins::default(), SimilarKeys::Review, None, context);
            world.records.write(&world.records.with_context(admit).1, None);
        }
        world
    }

    fn moves(&self, world: &World) -> Vec<Move> {
        let mut moves = Vec::from_iter(self.time_passes.then_some(Move::Tick(WAIT.as_secs())));
        for (at, call) in world.calls.iter().enumerate() {
            let faults =
                [Ending::Refused, Ending::ReplyLost, Ending::RequestLost].into_iter().filter(|_| call.may_fail);
            moves.extend(faults.chain([Ending::Confirmed]).map(|ending| Move::End(at, ending)));
        }
        for at in 0..world.records.all.len() {
            moves.extend([Move::Advance(at), Move::Wake(at), Move::Approve(at, Person::Approver)]);
            moves.extend(self.deeds.contains(&Deed::FillIn).then_some(Move::Approve(at, Person::Operator)));
            moves.extend(self.deeds.iter().filter(|_| world.deeds < self.most_deeds).map(|deed| Move::Do(*deed, at)));
        }
        moves
    }

    fn after(&self, world: &World, step: Move) -> Result<Option<World>, Broken> {
        let mut next = world.clone();
        let decision = match step {
            Move::Advance(at) => self.advance(&mut next, at),
            Move::Wake(at) => next.records.wake(at),
            Move::End(call, ending) => Self::end_call(&mut next, call, ending)?,
            Move::Approve(at, person) => return Ok(next.approve(at, person).map(|()| next)),
            Move::Do(deed, at) => {
                next.deeds = self.most_deeds.min(next.deeds + 1);
                next.perform(deed, at)
            }
            Move::Tick(seconds) => {
                next.records.seconds = seconds;
                return Ok(Some(next));
            }
        };
        let Some(decision) = decision else { return Ok(None) };
        self.begin_call(&mut next, decision)?;
        Ok(Some(next))
    }

    fn identity(world: &World) -> u64 {
        let mut essence = world.clone();
        for record in essence.records.all.iter_mut().chain(essence.backup.iter_mut().flatten()) {
            (record.operation.revision, record.operation.last_act) = (0, None);
        }
        hash(essence)
    }

    fn is_complete(world: &World) -> bool {
        world.records.all.iter().all(|record| record.operation.current_stage().is_none())
    }

    /// No request and no part is left waiting for word that never comes.
    fn check_future(&self, world: &World, ends_well: &mut HashSet<u64>) -> Result<(), Broken> {
        let (mut world, mut passed) = (world.clone(), HashSet::new());
        while !ends_well.contains(&Self::identity(&world)) {
            require(passed.insert(Self::identity(&world)) && passed.len() < 200, "a run without end")?;
            let mut outcomes = Self::helpful_moves(&world).filter_map(|step| self.after(&world, step).transpose());
            let Some(next) = outcomes.find(|next| next.as_ref() != Ok(&world)) else {
                for (at, Record { operation, .. }) in world.records.all.iter().enumerate() {
                    let has_question = !world.records.request_of(at).reviews.is_empty();
                    require(operation.has_ended() || has_question, "an operation is stuck, and nobody is asked")?;
                    let is_completed = operation.part.is_none() && operation.current_stage().is_none();
                    let is_done = || (0..self.stages.len()).all(|at| self.is_done(&world, operation, at));
                    require(!is_completed || is_done(), "a request completed without one of its effects")?;
                }
                break;
            };
            drop(outcomes);
            world = next?;
        }
        ends_well.extend(passed);
        Ok(())
    }
}
