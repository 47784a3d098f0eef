//! Inputs as a user gives them go in, and the sentences that a user reads come out.

mod aftermath;
mod foresight;
mod graph;
mod harness;
mod inputs;
mod patterns;
mod prefilters;
mod reproduced;
mod scale;
mod sources;
mod tracing;
mod verdicts;
