//! How events come to the door.

use std::sync::Arc;

use definition::KeyPart;
use intake::{Arrival, Event, Identity, can_judge_again, fingerprint};
use rules::{Actor, Epochs, EventOutcome, Operation, Origin, PayloadId, Refusal};
use store::{DbError, events};

use super::{
    Door,
    error::DoorError,
    job::Extras,
    renderer::{EventData, Renderer, SMALL_DATA},
    work::{
        admit::{Admission, Admit, Admitted, opening_of},
        admit_batch::{AdmitBatch, BatchAdmission},
    },
};

impl Door {
    /// Stores an event, and answers only after the commit.
    pub async fn admit(&self, arrival: Arrival) -> Result<Admitted, DoorError> {
        self.admit_for(Actor::Worker, arrival).await
    }

    /// `arrival` comes from [`Self::read_again`]. It is refused if anyone has run that event before.
    pub async fn run_ignored(&self, arrival: Arrival, by: Actor) -> Result<Admitted, DoorError> {
        self.admit_for(by, arrival).await
    }

    /// What an ignored event would be if it arrived now. None if it cannot be run, or has been.
    pub async fn read_again(&self, event: events::Event) -> Result<Option<Arrival>, DbError> {
        let is_unrun = event.outcome == EventOutcome::Ignored && event.rerun_as.is_none();
        let workflow = self.config().workflow_by_id(&event.workflow).filter(|it| is_unrun && can_judge_again(it));
        let Some(workflow) = workflow.cloned() else { return Ok(None) };
        let (own, id) = (self.clone(), event.workflow.clone());
        let read = move |renderer: &Renderer| {
            let body = events::raw_body(&mut *own.db().connection()?, &event.id)?;
            let Some((body, data)) = body.zip(renderer.data(&event.id)?) else { return Ok(None) };
            let Origin { mut headers, peer, token, .. } = event.origin;
            // Older records keep the delivery's id, but not the header that it came in.
            let sender = &workflow.source.sender;
            let names = sender.delivery_id.iter().filter_map(KeyPart::header).flat_map(|it| sender.spellings(it));
            for (name, value) in names.flat_map(|name| Some(name.to_lowercase()).zip(event.delivery_id.clone())) {
                headers.entry(name).or_insert(value);
            }
            let read = Event::read_again(&workflow, &headers, body, data);
            let arrival = read.and_then(|read| Arrival::of(own.secret(), &workflow, &headers, peer, read).ok());
            Ok(arrival.map(|arrival| Arrival { reruns: Some(event.id), ..arrival.posted_with(token) }))
        };
        self.submitter.renderer.off_thread(&id, read).await
    }

    async fn admit_for(&self, by: Actor, arrival: Arrival) -> Result<Admitted, DoorError> {
        let arrival = Arc::new(arrival);
        let workflow = self.config().workflow_by_id(&arrival.envelope.workflow).ok_or(Refusal::WorkflowRemoved)?;
        let mut extras = Extras::default();
        // A large event might outlast the wait for its rendering, and then be in memory twice.
        let renders_ahead = arrival.gap.is_none() && arrival.envelope.body.len() < SMALL_DATA;
        if let Some(opening) = opening_of(&arrival, workflow).filter(|it| it.key.is_some() && renders_ahead) {
            let expected = Operation::open(opening, self.submitter.guess_now(), Epochs::default());
            extras.rendering = self
                .submitter
                .render_ahead(
                    expected.into(),
                    0,
                    Some(EventData::Parsed(arrival.data.clone(), arrival.envelope.body.len())),
                )
                .await;
        }
        let mut same_as_first = None;
        let Admitted { outcome, snapshot } = loop {
            let admit =
                Admit { arrival: arrival.clone(), by: by.clone(), config: self.config().clone(), same_as_first };
            match self.submitter.submit(admit, std::mem::take(&mut extras)).await?.0 {
                Admission::Stored(admitted) => break admitted,
                Admission::CompareWith(first) => same_as_first = Some(self.is_same_data(&arrival, first).await?),
            }
        };
        let at_hand =
            Some((arrival.envelope.id.clone(), EventData::Parsed(arrival.data.clone(), arrival.envelope.body.len())));
        drop(arrival);
        let Some(snapshot) = snapshot else { return Ok(Admitted { outcome, snapshot }) };
        Ok(Admitted { outcome, snapshot: Some(self.submitter.render_rest_from(snapshot, at_hand).await) })
    }

    /// The stored fingerprint of `first` may be from before `ignore` or `compare` changed.
    async fn is_same_data(&self, arrival: &Arrival, first: PayloadId) -> Result<bool, DbError> {
        let Identity::Keyed { fingerprint: arrived, .. } = &arrival.identity else { return Ok(false) };
        let (own, workflow, arrived) = (self.clone(), arrival.envelope.workflow.clone(), arrived.clone());
        let compare = move |renderer: &Renderer| {
            let both = own.config().workflow_by_id(&workflow).zip(renderer.data(&first)?);
            Ok(both.is_some_and(|(workflow, first)| fingerprint(own.secret(), workflow, &first) == arrived))
        };
        self.submitter.renderer.off_thread(&arrival.envelope.workflow, compare).await
    }

    /// Stores the elements of a batch, all or none. The workers take them from there.
    pub async fn admit_batch(&self, arrivals: Vec<Arrival>) -> Result<Vec<Admitted>, DoorError> {
        let admit = |arrival| Admit {
            arrival: Arc::new(arrival),
            by: Actor::Worker,
            config: self.config().clone(),
            same_as_first: None,
        };
        let mut elements: Vec<_> = arrivals.into_iter().map(admit).collect();
        loop {
            match self.submitter.submit(AdmitBatch(elements.clone()), Extras::default()).await?.0 {
                BatchAdmission::Stored(admitted) => return Ok(admitted),
                BatchAdmission::CompareWith(firsts) => {
                    for (at, first) in firsts {
                        elements[at].same_as_first = Some(self.is_same_data(&elements[at].arrival, first).await?);
                    }
                }
            }
        }
    }
}
