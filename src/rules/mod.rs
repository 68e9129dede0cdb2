//! What may happen to an operation, and what follows. Pure: no I/O, no clock, no database.
//!
//! [`decide`] is the only way to change an [`Operation`]. [`next_step`] says what the automation does next, and
//! [`permit`] says whether a person may act, for buttons and for the door alike.

mod admission;
mod approval;
mod attempt;
mod command;
mod content;
mod decide;
mod evidence;
mod guard;
mod ids;
mod lineage;
mod operation;
mod people;
mod permit;
mod policy;
#[cfg(test)]
mod proof;
mod protection;
mod refusal;
mod restore;
mod rulings;
mod stage;
mod status;
mod step;
mod upkeep;

pub use admission::{
    EventOutcome, MOST_OPEN_CONFLICTS, Redelivery, Repeat, SimilarKeys, Twins, admit_new, admit_repeat,
};
pub use approval::{Approval, Authorship, VoidedApproval, VoidedBy};
pub use attempt::*;
pub use command::*;
pub use content::*;
pub use decide::*;
pub use ids::*;
pub use lineage::next_to_lock;
pub use operation::*;
pub use permit::*;
pub use policy::*;
pub use protection::Cover;
pub use refusal::Refusal;
pub use restore::{Epochs, Suspicion};
pub use stage::*;
pub use status::*;
pub use step::*;

pub type Time = chrono::DateTime<chrono::Utc>;

/// An enum whose variants have one snake_case name each, in JSON, in the database and in message keys.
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
pub(crate) use named_enum;
