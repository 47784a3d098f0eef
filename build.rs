//! Packs each folder of `catalogue/` into one msgpack file, from which the crate borrows its strings, and
//! gives the analysis worker its stack.
//!
//! Only the syntax is checked here. `cargo test catalogue` checks what the files say.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use walkdir::WalkDir;

/// The fields of a reproduced fault that only the page of reproductions shows. They are nine tenths of its size.
const REPRODUCTION: [&str; 2] = ["configuration", "state"];

/// The evaluator takes about 350 KB at its deepest. The page follows no such chains, and keeps the default.
const WORKER_STACK_BYTES: usize = 2 << 20;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=catalogue");
    if env::var("CARGO_CFG_TARGET_ARCH")? == "wasm32" {
        println!("cargo::rustc-link-arg-bin=worker=-zstack-size={WORKER_STACK_BYTES}");
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for entry in fs::read_dir("catalogue")? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            fs::write(out.join(entry.file_name()).with_extension("msgpack"), pack_folder(&entry.path())?)?;
        }
    }
    Ok(())
}

/// Each file's name with its content. That is packed on its own, so that it can be read on its own.
fn pack_folder(folder: &Path) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if let Some(id) = name.strip_suffix(".toml").filter(|id| !id.starts_with('.')) {
            let content = pack_file(&path).map_err(|error| format!("{}: {error}", path.display()))?;
            files.push(rmpv::Value::Array(vec![id.into(), content.into()]));
        }
    }
    let mut packed = Vec::new();
    rmpv::encode::write_value(&mut packed, &files.into())?;
    Ok(packed)
}

fn pack_file(path: &Path) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut content: toml::Table = fs::read_to_string(path)?.replace("\r\n", "\n").parse()?;
    let faults = content.get_mut("faults").and_then(toml::Value::as_array_mut).into_iter().flatten();
    for fault in faults.filter_map(toml::Value::as_table_mut) {
        fault.retain(|field, _| !REPRODUCTION.contains(&field));
    }
    Ok(rmp_serde::to_vec(&content)?)
}
