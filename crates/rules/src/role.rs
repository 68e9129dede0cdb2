//! What a person may do.

crate::named_enum! {
    /// No role includes another. Anyone who is signed in may read operations.
    pub enum Role { Operator, Approver, Manager, Admin }
}
