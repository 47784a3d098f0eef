//! The core and the command line, driven from outside. One binary, so that it links once.

mod cli;
mod comparison;
mod folders;
mod reading;
mod redaction;
mod review;
mod rows;
mod rules;
mod search;
mod sharing;
mod sources;
mod support;
mod units;
mod whole_plan;
