//! What may happen to an operation, and what follows. Pure: no I/O, no clock, no database.
//!
//! [`decide`] is the only way to change an [`Operation`]. [`next_step`] says what the automation does next, and
//! [`permit`] says whether a person may act, for buttons and for the door alike.

mod action;
mod admission;
mod approval;
mod approving;
mod attachment;
mod attempt;
mod automation;
mod builder;
mod command;
mod content;
mod context;
mod decide;
mod drafting;
mod envelope;
mod epochs;
mod evidence;
mod following;
mod gap;
mod guard;
mod ids;
mod incident;
mod language;
mod lineage;
mod listing;
mod merging;
mod operation;
mod outage;
mod part;
mod people;
mod permit;
mod policy;
mod prepared;
mod preparing_again;
#[cfg(test)]
mod proof;
mod protection;
mod quota;
mod reading;
mod reason;
mod refusal;
mod reports;
mod restore;
mod role;
mod rulings;
mod settlement;
mod shape;
mod stage;
mod status;
mod step;
mod tag;
mod teams;
mod upkeep;

pub use action::Action;
pub use admission::{
    EventOutcome, MOST_OPEN_CONFLICTS, Redelivery, Repeat, SimilarKeys, Twins, admit_new, admit_repeat,
};
pub use approval::{Approval, Authorship, VoidedApproval, VoidedBy};
pub use attachment::{Attachment, File};
pub use attempt::{Attempt, AttemptKind, Cause, Freed, LookupResult, Outcome, ReadResult, SendResult};
pub use builder::Decision;
pub use command::{Ask, Command, DeliveryReport, Erasure, Finding, Ruling, Supplied};
pub use content::{AnswerField, Content, Mail, Prompt, Query, Request, bare_address};
pub use context::{Context, Pause, Pauses, Policies};
pub use decide::decide;
pub use envelope::{Envelope, Origin};
pub use epochs::{Epochs, Suspicion};
pub use gap::Gap;
pub use ids::{
    AccountName, ActionName, Actor, AttemptId, DestinationName, Digest, IdSecret, OperationId, PayloadId, Reference,
    StageName, TeamName, WorkflowId,
};
pub use ids::{WorkflowNames, sortable_id};
pub use language::Language;
pub use lineage::next_to_lock;
pub use operation::{
    ApprovalTerms, ConflictQueue, Correction, LastAction, Link, Opening, Operation, Question, Relation, Review,
};
pub use outage::{Failure, Health, Outage, OutageKind, Outages};
pub use part::{Counts, ItemsOf, Part, Parts, Standing, Stop};
pub use permit::{nothing_unknown, permit};
pub use policy::{Channel, Policy, Protection, Schedule, SettingsId, SettingsIds};
pub use prepared::{Deviation, Draft, Item, Listing, PartDraft, Prepared};
pub use preparing_again::templates_id;
pub use protection::Cover;
pub use reason::Reason;
pub use refusal::Refusal;
pub use role::Role;
pub use settlement::Settlement;
pub use settlement::{Confirmation, Proof};
pub use shape::{Judgement, Keep, KeptFields, Rule, Shape, Wait};
pub use stage::{Acceptance, Delivery, Hold, Recipient, Round, Stage, StagePlan, Version};
pub use status::{Due, OperationState, StageState, Status};
pub use step::{Step, next_step};
pub use tag::Tag;
pub use teams::{Access, Approver, Approvers, BadTeamName, Teams};

pub type Time = chrono::DateTime<chrono::Utc>;

/// An enum whose variants have one snake_case name each, in JSON, in the database and in message keys.
#[macro_export]
macro_rules! named_enum {
    ($(#[$meta:meta])* pub enum $name:ident { $($body:tt)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[derive(strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray, utoipa::ToSchema)]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        pub enum $name { $($body)* }

        impl $name {
            pub fn as_str(self) -> &'static str {
                self.into()
            }
        }
    };
}
