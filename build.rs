//! Checks the data in `catalogue/` and embeds it. `docs/catalogue.md` describes the files.

mod build {
    pub mod check;
    pub mod facts;
    pub mod issues;
    pub mod patterns;
}

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use build::check::Faults;
use build::{facts, issues, patterns};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=catalogue");
    let root = Path::new("catalogue");
    let mut faults = Faults::default();
    let patterns = patterns::load(&root.join("patterns"), &mut faults)?;
    let issues = issues::load(&root.join("issues"), &patterns, &mut faults)?;
    let facts = facts::load(&root.join("facts"), &mut faults)?;
    for line in faults.lines() {
        println!("cargo::error={line}");
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("OUT_DIR is not set"))?);
    fs::write(out.join("patterns.rs"), patterns::source(&patterns))?;
    fs::write(out.join("issues.txt"), issues::table(&issues))?;
    fs::write(out.join("facts.rs"), facts::source(&facts))
}
