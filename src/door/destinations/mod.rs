//! The clients that make calls. Private to the door.

mod http;
mod smtp;
