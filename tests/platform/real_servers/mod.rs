//! The product between Debian's Redmine and Postfix.

mod redmine;
mod repair;
mod story;
