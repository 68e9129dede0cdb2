//! Constancia makes automations safe to retry. A module imports only those declared above it.

pub mod rules;

pub mod config;

pub mod store;

pub mod messages;

pub mod intake;

pub mod door;

pub mod worker;

pub mod auth;

pub mod web;

pub mod practice;

pub mod cli;
