//! What the sample's operator and approver do, and how long they take.

use std::collections::BTreeMap;
use store::Reach;

use anyhow::Context;
use chrono::TimeDelta;
use engine::door::{ActionRequest, Snapshot};
use futures_util::future::try_join_all;
use rules::{AccountName, Actor, Ask, Finding, OperationId, Ruling, StageName, Time};
use store::{fresh_id, reports::effort};

use super::{
    calendar::{Arriving, Fate},
    past::Past,
};

/// How many minutes cases wait for a person, in turn. Those whose turn would come after today stay open.
const WAITS: [i64; 11] = [35, 1500, 140, 3300, 55, 260, 20, 4700, 95, 1250, 410];

/// One person dealing with the cases of one day that have one fate.
pub struct Sitting {
    at: Time,
    fate: Fate,
    cases: Vec<OperationId>,
}

/// Each sitting begins when its cases arrived: [`attend`] adds the wait.
pub fn plan(at: Time, arrivals: impl Iterator<Item = (Arriving, OperationId)>) -> impl Iterator<Item = Sitting> {
    let mut by_fate: BTreeMap<Fate, Vec<OperationId>> = BTreeMap::new();
    for (arriving, id) in
        arrivals.filter(|(it, _)| !matches!(it.fate, Fate::Smooth | Fate::Repeated | Fate::TaskReplyLost))
    {
        by_fate.entry(arriving.fate).or_default().push(id);
    }
    by_fate.into_iter().map(move |(fate, cases)| Sitting { at, fate, cases })
}

pub async fn attend(past: &Past, mut sittings: Vec<Sitting>) -> anyhow::Result<()> {
    for (sitting, minutes) in sittings.iter_mut().zip(WAITS.into_iter().cycle()) {
        let days_ago = (past.today - sitting.at).num_days();
        let is_overlooked = matches!(
            (sitting.fate, days_ago),
            (Fate::MailReplyLost, 0 | 3 | 9) | (Fate::Bounced, 2) | (Fate::Conflicting, 4)
        );
        sitting.at = match sitting.fate {
            _ if is_overlooked => past.today,
            Fate::TaskRefused => sitting.at + TimeDelta::hours(26),
            Fate::NeedsApproval => sitting.at + TimeDelta::minutes(10 + minutes / 12),
            _ => sitting.at + TimeDelta::minutes(minutes),
        };
    }
    sittings.retain(|sitting| sitting.at < past.today - TimeDelta::minutes(30));
    sittings.sort_by_key(|sitting| sitting.at);
    for (sitting, turn) in sittings.into_iter().zip(0..) {
        sit(past, sitting, turn).await?;
    }
    Ok(())
}

/// `turn` varies how long things take.
async fn sit(past: &Past, Sitting { at, fate, cases }: Sitting, turn: i64) -> anyhow::Result<()> {
    let account = AccountName::new(if fate == Fate::NeedsApproval { "approver" } else { "operator" });
    let (db, on_the_page) = (past.door.db(), TimeDelta::seconds(110 + turn * 53 % 180));
    let elsewhere = match fate {
        Fate::MailReplyLost => Some(10 + turn % 3 * 5),
        Fate::TaskRefused => Some(20),
        _ => None,
    };
    if fate != Fate::NeedsApproval {
        past.set_clock(at - on_the_page).await?;
        let name = account.clone();
        let preview = effort::Topic::Preview(None);
        db.run(move |connection| effort::opened(connection, &name, &preview, effort::Approach::Unknown)).await?;
    }
    past.set_clock(at).await?;
    let (name, ids) = (account.clone(), cases.clone());
    let note_time = move |connection: &mut _| {
        if let Some(minutes) = elsewhere {
            effort::declare(connection, &name, &ids[0], &fresh_id("eff"), TimeDelta::minutes(minutes))?;
        }
        effort::acted_on_many(connection, &name, &ids)
    };
    db.run(note_time).await?;
    let mut requests = Vec::new();
    for snapshot in past.door.read_many(&Reach::whole(), cases.clone()).await? {
        let (ask, note) = answer(fate, &snapshot)?;
        let (operation, actor) = (snapshot.operation.id.clone(), Actor::Person(account.clone()));
        requests.push(ActionRequest {
            operation,
            actor,
            reach: Reach::whole(),
            revision: None,
            ask,
            note: Some(note.to_owned()),
            supplied: None,
        });
    }
    try_join_all(requests.into_iter().map(|request| past.door.act(request))).await?;
    past.settle(&cases).await.map(drop)
}

fn answer(fate: Fate, snapshot: &Snapshot) -> anyhow::Result<(Ask, &'static str)> {
    let (task, mail) = (StageName::new("task"), StageName::new("mail"));
    Ok(match fate {
        Fate::NeedsApproval => {
            let version = snapshot.operation.stages[0].version.as_ref().context("there is nothing to approve")?;
            (Ask::Approve { stage: task, digest: version.digest.clone() }, "Sample: the amount is right.")
        }
        Fate::MailReplyLost => {
            let finding = Finding::applied(None);
            (Ask::Resolve { stage: mail, finding }, "Sample: it is in the provider's log.")
        }
        Fate::Bounced => (Ask::Acknowledge, "Sample: told the customer by phone."),
        Fate::Conflicting => {
            (Ask::Decide(Ruling::KeepOriginal { event: None }), "Sample: the first quantity is right.")
        }
        _ => (Ask::Resume { stage: task }, "Sample: the credential was renewed."),
    })
}
