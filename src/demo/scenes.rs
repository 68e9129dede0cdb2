//! Events sent with a fault, or followed by a person's action. Nothing is staged: each state comes from the engine.

use std::time::{Duration, Instant};
use store::Reach;

use anyhow::Context;
use engine::door::{ActionRequest, Door};
use practice::{Answer, CrmMove, MailMove, SearchMove, lock};
use rules::{AccountName, Actor, Ask, OperationId, OperationState, Reference, StageName, WorkflowId};
use serde_json::{Value, json};
use strum::VariantArray;

use super::{Demo, scene::Scene};

const PATIENCE: Duration = Duration::from_secs(60);
const FIRST_NUMBER: usize = 100;
/// On the demo's schedule, these take about an hour.
const FAILED_SEARCHES: usize = 13;

/// Invented businesses, and what each asks.
const CUSTOMERS: [(&str, &str, &str); 7] = [
    ("Panadería La Espiga", "espiga", "We need two deck ovens before the spring."),
    ("Harbour Street Café", "harbour", "Please service our espresso machine this week."),
    ("Hotel Miramar", "miramar", "Please quote for refitting the breakfast kitchen."),
    ("Northfield School", "northfield", "The canteen dishwasher needs replacing."),
    ("Cocina Ñandú", "nandu", "We would like 40 place settings, in white."),
    ("Maple & Rye Bakery", "maple", "Do you deliver spiral mixers on Saturdays?"),
    ("Taberna El Faro", "faro", "Our cold room no longer holds its temperature."),
];

/// The demo's request of this number.
pub fn event(number: usize) -> Value {
    let customer = number % CUSTOMERS.len();
    let (name, mailbox, message) = CUSTOMERS[customer];
    let contact =
        json!({ "id": format!("C-0{}", customer + 1), "name": name, "email": format!("{mailbox}@example.org") });
    json!({ "request_id": format!("S-{number}"), "contact": contact, "message": message })
}

fn order_lines() -> Value {
    json!([
        { "sku": "OVEN-2", "title": "Deck oven", "quantity": 1 },
        { "sku": "TRAY-60", "title": "Baking tray", "quantity": 6 },
        { "sku": "PEEL-1", "title": "Oven peel", "quantity": 2 },
        { "sku": "BOOK-E", "title": "Recipes, as an e-book", "quantity": 1, "is_digital": true },
    ])
}

impl Demo {
    /// Returns once every state is on show.
    pub async fn play_all(&self, door: &Door) -> anyhow::Result<()> {
        // The first alone, since a later one nearly repeats its key.
        self.play(door, Scene::Normal).await?;
        let others = Scene::VARIANTS[1..].iter().flat_map(|scene| vec![*scene; scene.requests()]);
        let others = others.map(|scene| self.play(door, scene));
        futures_util::future::try_join_all(others).await?;
        lock(&self.played).operations.sort_by_key(|(scene, _)| std::cmp::Reverse(*scene));
        Ok(())
    }

    /// Sends a new request, and waits until it comes to rest.
    pub(super) async fn play(&self, door: &Door, scene: Scene) -> anyhow::Result<OperationId> {
        let mut event = self.next_event(scene);
        while let Some(key) = event["request_id"].as_str() {
            let id = OperationId::for_key(door.secret(), &WorkflowId::new(scene.workflow()), &[key.to_owned()]);
            // Someone may have posted this key by hand.
            if scene == Scene::SimilarKey || door.read_many(&Reach::whole(), vec![id.clone()]).await?.is_empty() {
                self.arrange(scene, &id);
                break;
            }
            event = self.next_event(scene);
        }
        let id = self.deliver(scene, &event).await?;
        lock(&self.played).operations.push((scene, id.clone()));
        match scene {
            Scene::Repeat | Scene::ChangedData => {
                reach(door, &id, OperationState::Completed).await?;
                if scene == Scene::ChangedData {
                    event["contact"]["email"] = json!("purchasing@example.org");
                }
                self.deliver(scene, &event).await?;
            }
            Scene::Approved | Scene::Rejected | Scene::Cancelled | Scene::HandedOff => {
                step_in(door, scene, &id).await?
            }
            _ => {}
        }
        // Which of an outage's requests are sent before the rest begins is left to chance.
        if scene != Scene::Outage {
            reach(door, &id, scene.ending()).await?;
        }
        Ok(id)
    }

    fn next_event(&self, scene: Scene) -> Value {
        let mut played = lock(&self.played);
        let mut sent = event(FIRST_NUMBER + played.keys_used);
        played.keys_used += 1;
        match scene {
            Scene::Order => (sent["lines"], sent["total"]) = (order_lines(), json!("1290.00")),
            Scene::NoKey => sent["request_id"] = Value::Null,
            Scene::MissingData => sent["contact"]["email"] = Value::Null,
            Scene::SimilarKey => {
                sent = event(FIRST_NUMBER);
                sent["request_id"] = json!(format!("s-{FIRST_NUMBER}"));
            }
            _ => {}
        }
        sent
    }

    async fn deliver(&self, scene: Scene, event: &Value) -> anyhow::Result<OperationId> {
        let answer = self.post(&format!("/hooks/{}", scene.workflow()), "application/json", event.to_string()).await?;
        answer["operation"]["id"].as_str().and_then(OperationId::parse).context("the hook named no operation")
    }

    /// Cues the destinations.
    fn arrange(&self, scene: Scene, id: &OperationId) {
        let [task, mail] = ["task", "mail"].map(|stage| Reference::of(id, &StageName::new(stage)));
        let refusal = |status, words| Answer::json(status, &json!({ "error": words }));
        let too_many = refusal(429, "Too many requests");
        let mut script = lock(&self.script);
        match scene {
            Scene::LostCrmReply => script.writes.plan(&task, [CrmMove::LoseReply]),
            Scene::LostMailReply => {
                script.mails.plan(&mail, [MailMove::LoseReply]);
                script.unreported.insert(mail.to_string());
            }
            Scene::HandedOff => script.mails.plan(&mail, [MailMove::LoseMessage]),
            Scene::Bounce => drop(script.bounces.insert(mail.to_string())),
            Scene::CrmRefuses => script.writes.plan(&task, [CrmMove::Refuse(refusal(422, "The account is locked"))]),
            Scene::CrmBusy => script.writes.plan(&task, [CrmMove::Refuse(too_many.header("Retry-After", 3600))]),
            Scene::CrmOverloaded => script.writes.plan(&task, vec![CrmMove::Refuse(too_many); 3]),
            Scene::SearchDown => {
                script.writes.plan(&task, [CrmMove::LoseReply]);
                let down = SearchMove::Answer(refusal(503, "Search is being reindexed"));
                script.searches.plan(&task, vec![down; FAILED_SEARCHES]);
            }
            Scene::Outage => drop(script.unserved.insert(task.to_string())),
            Scene::Doubled => {
                script.writes.plan(&task, [CrmMove::LoseReply]);
                self.crm.insert(task.as_str(), json!({ "subject": "A copy, made by a rule inside the CRM" }));
            }
            _ => {}
        }
    }
}

/// What one of the demo's accounts does once the operation waits for it.
async fn step_in(door: &Door, scene: Scene, id: &OperationId) -> anyhow::Result<()> {
    let waits = if scene == Scene::HandedOff { OperationState::NeedsReview } else { OperationState::AwaitingApproval };
    reach(door, id, waits).await?;
    let mail = door
        .read(&Reach::whole(), id)
        .await?
        .operation
        .stages
        .last()
        .cloned()
        .context("the operation has no stages")?;
    let (stage, version) = (mail.name, mail.version.context("the mail has no content")?);
    let (account, ask, note) = match scene {
        Scene::Approved => ("approver", Ask::Approve { stage, digest: version.digest }, None),
        Scene::Rejected => ("approver", Ask::Reject { stage }, Some("We cannot promise a quote by tomorrow.")),
        Scene::Cancelled => ("operator", Ask::Cancel, Some("They rang to withdraw the request.")),
        _ => {
            let ask = Ask::HandOff { stage, to: AccountName::new("admin") };
            ("operator", ask, Some("Please look for this one in the mail server's log."))
        }
    };
    let (actor, note) = (Actor::Person(AccountName::new(account)), note.map(str::to_owned));
    door.act(ActionRequest {
        operation: id.clone(),
        actor,
        reach: Reach::whole(),
        revision: None,
        ask,
        note,
        supplied: None,
    })
    .await?;
    Ok(())
}

/// Waits for a state. It does not wait at a destination that the user has paused, nor for a key like one of theirs.
async fn reach(door: &Door, id: &OperationId, state: OperationState) -> anyhow::Result<()> {
    let began = Instant::now();
    loop {
        let seen = door.read(&Reach::whole(), id).await?;
        let queue = seen.status.due.as_ref().and_then(|due| due.queue.as_ref());
        let is_doubted_twin = seen.status.reason == Some(rules::Reason::SimilarKey);
        if seen.status.state == state
            || is_doubted_twin
            || queue.is_some_and(|destination| seen.context().is_paused(destination))
        {
            return Ok(());
        }
        anyhow::ensure!(began.elapsed() < PATIENCE, "a practice event is {}, not {state}", seen.status.state);
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}
