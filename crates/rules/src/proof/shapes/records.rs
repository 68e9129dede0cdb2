//! The database and the door: what is locked with an operation, and who hears of a change.

use std::{collections::BTreeMap, sync::LazyLock, time::Duration};

use crate::{proof::scenario::Scenario, *};

static POLICIES: LazyLock<Policies> = LazyLock::new(|| {
    let policy = |channel| Policy { channel, ..Scenario::no_protection().policy };
    [Channel::Http, Channel::Model].map(|channel| (DestinationName::new(channel.as_str()), policy(channel))).into()
});

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Record {
    pub operation: Operation,
    /// For each stage, the thing that it makes and the text that it sends.
    pub contents: BTreeMap<usize, (String, String)>,
    /// A worker will come to it.
    pub is_due: bool,
    /// Shared parts that ended, and whether each was confirmed.
    pub wakeups: Vec<bool>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Records {
    pub all: Vec<Record>,
    pub seconds: u64,
    pub epoch: u32,
}

impl Records {
    pub fn with_context<T>(&self, ask: impl FnOnce(&Context) -> T) -> T {
        ask(&Context {
            outages: &Default::default(),
            now: Time::UNIX_EPOCH + Duration::from_secs(self.seconds),
            entropy: 0,
            policies: &POLICIES,
            pauses: &Pauses::new(),
            epochs: Epochs { current: self.epoch, window: None },
            access: crate::Access::OPEN,
            approvers: &Default::default(),
            workflow_configured: true,
        })
    }

    pub fn position(&self, id: &OperationId) -> Option<usize> {
        self.all.iter().position(|record| record.operation.id == *id)
    }

    fn find(&self, id: &OperationId) -> Option<&Operation> {
        Some(&self.all[self.position(id)?].operation)
    }

    pub fn request_of(&self, at: usize) -> &Operation {
        let operation = &self.all[at].operation;
        self.find(operation.request()).unwrap_or(operation)
    }

    /// None if the rules refuse.
    pub fn decide(&mut self, at: usize, command: Command) -> Option<Decision> {
        let (own, mut linked) = (&self.all[at].operation, Vec::new());
        while let Some(next) = next_to_lock(own, &linked, &command) {
            linked.push(self.find(next)?);
        }
        for part in command.listing().into_iter().flat_map(Listing::parts).filter_map(|it| self.find(&it.id)) {
            let lead = part.part.as_ref().filter(|part| part.lead != own.id).and_then(|part| self.find(&part.lead));
            linked.extend(lead.into_iter().chain([part]));
        }
        let decision = self.with_context(|context| decide(own, &linked, command.clone(), context)).ok()?;
        self.write(&decision.operation, decision.content.as_ref());
        decision.linked.iter().chain(&decision.offspring).for_each(|other| self.write(other, None));
        decision.parts.iter().for_each(|(part, content)| self.write(part, content.as_ref()));
        Some(decision)
    }

    pub fn write(&mut self, operation: &Operation, content: Option<&(usize, Content)>) {
        let at = self.position(&operation.id).unwrap_or(self.all.len());
        if at == self.all.len() {
            let operation = operation.clone();
            self.all.push(Record { operation, contents: BTreeMap::new(), is_due: true, wakeups: Vec::new() });
        }
        let is_due = self.with_context(|context| operation.status(context).due.is_some());
        let record = &mut self.all[at];
        let before = std::mem::replace(&mut record.operation, operation.clone());
        record.is_due = is_due;
        if let Some((stage, Content::Request(Request { path, body }))) = content {
            record.contents.insert(*stage, (path.clone(), body.clone()));
        }
        let (recalls, wakes) = (operation.has_news_for_parts(&before), operation.has_news_for_waiters(&before));
        for other in self.all.iter_mut().filter(|other| !other.operation.has_ended()) {
            other.is_due |= recalls && other.operation.part.as_ref().is_some_and(|part| part.lead == operation.id);
            let shares = other.operation.stages.iter().any(|stage| stage.shared_part() == Some(&operation.id));
            let leads = operation.part.as_ref().is_some_and(|part| part.lead == other.operation.id);
            other.wakeups.extend((wakes && shares && !leads).then(|| operation.stages[0].is_confirmed()));
        }
    }

    pub fn wake(&mut self, at: usize) -> Option<Decision> {
        let wakeups = Some(std::mem::take(&mut self.all[at].wakeups)).filter(|it| !it.is_empty())?;
        let count = |wanted| wakeups.iter().filter(|it| **it == wanted).count() as u32;
        self.decide(at, Command::PartsEnded { confirmed: count(true), otherwise: count(false) })
    }
}
