//! Delivery reports at the door.
