//! The languages that the product speaks.

crate::named_enum! {
    pub enum Language { En, Es }
}
