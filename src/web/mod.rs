//! The browser app: the page (feature `web`) and the analysis worker behind it (feature `worker`).

#[cfg(feature = "web")]
mod host;
mod js;
#[cfg(feature = "web")]
pub mod offline;
#[cfg(feature = "web")]
pub mod samples;
#[cfg(feature = "web")]
pub mod ui;
pub mod worker;
