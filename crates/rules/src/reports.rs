//! What a delivery report proves, whenever it comes.

use super::{
    Attempt, Channel, Delivery, DeliveryReport, Outcome, Proof, Reason, Recipient, Refusal, Relation, Stage,
    builder::DecisionBuilder, refusal::require,
};

impl DecisionBuilder<'_> {
    pub(super) fn reported(&mut self, report: &DeliveryReport) -> Result<(), Refusal> {
        let at = self.stage_named(report.stage.as_str())?;
        let erased = self.operation().erased;
        let stage = self.stage(at);
        let is_message = stage.channel == Channel::Http && !stage.shape.is_read && !stage.shape.has_parts();
        require(stage.channel == Channel::Smtp || is_message, Refusal::NoSuchStage)?;
        let send = send_behind(stage, report).cloned();
        // After a restore, a report can name a send that the record has lost.
        require(send.is_some() || stage.met_restore(), Refusal::NoSuchAttempt)?;
        // What a person has acknowledged does not come back with each later report.
        let is_news =
            |id: &String| !stage.is_confirmed() || stage.sends().all(|it| it.external_id.as_ref() != Some(id));
        let external_id = report.external_id.clone().filter(is_news);
        let before = stage.delivery();
        let is_new_failure = !erased && note_delivery(stage, report);
        let delivery = stage.delivery();
        if let Some(send) = send.as_ref().filter(|send| send.external_id.is_none()) {
            self.amend(at, &send.id, |send| send.external_id.clone_from(&external_id));
        }
        self.confirm(at, Proof::Report, external_id, send.as_ref());
        if is_new_failure {
            self.hold(at, if delivery == Delivery::Bounced { Reason::Bounced } else { Reason::Contradicted });
        } else if before == Delivery::Unsent && !delivery.is_failure() {
            self.delivered_after_all(at);
        }
        Ok(())
    }

    /// The mail was reported as dropped. Nobody need look at it now, unless it was reissued in that belief.
    fn delivered_after_all(&mut self, at: usize) {
        if self.operation().linked(Relation::ReissuedAs).is_some() {
            return self.hold(at, Reason::Doubled);
        }
        self.stage(at).hold.take_if(|hold| hold.reason == Reason::Contradicted);
    }
}

/// The one that has the report's id or else, of those that it may be about, the latest that can have had an effect.
fn send_behind<'a>(stage: &'a Stage, report: &DeliveryReport) -> Option<&'a Attempt> {
    let fits = |send: &&Attempt| {
        report.attempt.is_none_or(|number| send.number == number)
            && report.version.is_none_or(|version| send.version == Some(version))
    };
    let unlikeliness = |send: &&Attempt| {
        let ids = send.external_id.as_ref().zip(report.external_id.as_ref());
        let is_same = ids.map(|(ours, theirs)| ours == theirs);
        (is_same != Some(true), send.final_outcome() == Some(Outcome::NotApplied), is_same == Some(false))
    };
    stage.sends().rev().filter(fits).min_by_key(unlikeliness)
}

/// Keeps the highest-ranking report of each recipient, and says whether this one is a new failure.
fn note_delivery(stage: &mut Stage, report: &DeliveryReport) -> bool {
    let known = stage.recipients.iter().position(|it| it.address.eq_ignore_ascii_case(&report.recipient));
    let recipient = match known {
        Some(at) => &mut stage.recipients[at],
        // An alias or a forwarder: the report names an address that we never wrote to.
        None => {
            let address = report.recipient.to_ascii_lowercase();
            stage.recipients.push_mut(Recipient { address, delivery: Delivery::Unconfirmed })
        }
    };
    let before = recipient.delivery;
    recipient.delivery = before.max(report.delivery);
    recipient.delivery.is_failure() && recipient.delivery != before
}
