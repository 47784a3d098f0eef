//! The `.tf`, `.tofu` and `.tf.json` files of a configuration, from a binary plan or given beside other inputs.
//!
//! Each directory is parsed when a question first needs it, and once, however many calls lead to it.

mod beside;
mod blocks;
mod directory;
mod fit;
mod json;
mod load;
mod lookup;
mod loose;
mod native;
mod prose;
pub mod syntax;
mod variables;
mod written;

use std::rc::Rc;

use self::load::Loader;
pub use self::native::{is_name, parse_body, parse_expression, parse_template};
pub use self::prose::configuration_in;
pub use self::variables::{Assignments, assignments, assignments_of, can_become, is_variable_file};
pub use self::variables::{variable_files, variable_files_of};
pub use self::written::{Patches, Written};
use crate::hash::HashMap;
use crate::model::{Configuration, Directory, SourceFile, Value};
pub use crate::model::{Sources, join};

/// Where `init` lists the modules that it installed, from the root module's directory.
const MANIFEST: &str = ".terraform/modules/modules.json";

/// How many files that do not parse are named.
const NOTES_SHOWN: usize = 5;

impl Sources {
    /// Whether a file of that path is of use to [`Sources::new`].
    pub fn takes(path: &str) -> bool {
        let path = path.replace('\\', "/");
        let is_hidden = path.rsplit('/').next().is_some_and(|name| name.starts_with(['.', '#']));
        path.ends_with(MANIFEST)
            || !is_hidden && [".tf", ".tofu", ".tf.json", ".tofu.json"].iter().any(|ending| path.ends_with(ending))
    }

    /// Takes each file's path, if it has one, and its text. Files with the same directory make one module.
    pub fn new(files: impl IntoIterator<Item = (Option<String>, String)>) -> Self {
        let mut sources = Self::default();
        for (path, text) in files {
            let path = join("", &path.unwrap_or_default());
            let text = text.strip_prefix('\u{feff}').map(String::from).unwrap_or(text);
            if let Some(root) = path.strip_suffix(MANIFEST) {
                let manifest = Value::from_json(&text).unwrap_or_default();
                sources.manifests.insert(join(root, ""), modules(manifest.get("Modules").unwrap_or(&Value::Null)));
            } else {
                let directory = path.rsplit_once('/').map_or("", |(directory, _)| directory);
                sources.directories.entry(directory.into()).or_default().files.push(SourceFile::new(path, text));
            }
        }
        sources.part_namesakes();
        sources
    }

    /// The configuration of a binary plan. `modules` is what [`modules`] gives for its list.
    pub fn into_planned(mut self, modules: HashMap<String, String>) -> Configuration {
        self.manifests.insert(String::new(), modules);
        Loader::new(Rc::new(self), "").configuration(&Configuration::default())
    }

    /// What Terraform reads of these sources, if that is not all.
    pub fn for_terraform(&self) -> Option<&Rc<Self>> {
        let without_tofu_files = || {
            let directories = self.directories.iter().map(|(path, it)| (path.clone(), it.without_tofu_files()));
            let (manifests, files) = (self.manifests.clone(), Rc::clone(&self.files));
            Rc::new(Self { directories: directories.collect(), manifests, files, ..Self::default() })
        };
        let has_some = || self.directories.values().any(Directory::has_tofu_files);
        self.for_terraform.get_or_init(|| has_some().then(without_tofu_files)).as_ref()
    }

    /// Every file, whether it parses or not.
    pub fn texts(&self) -> impl Iterator<Item = &Rc<SourceFile>> {
        self.directories.values().flat_map(|directory| &directory.files)
    }

    /// The directories of the modules.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn directories(&self) -> impl Iterator<Item = &str> {
        self.directories.keys().map(String::as_str)
    }

    /// Whole sentences on the files that have failed to parse so far.
    pub fn notes(&self) -> Vec<String> {
        notes_in(self.directories.values())
    }
}

fn notes_in<'a>(directories: impl Iterator<Item = &'a Directory>) -> Vec<String> {
    let mut all = directories.flat_map(Directory::notes);
    let mut notes: Vec<_> = all.by_ref().take(NOTES_SHOWN).cloned().collect();
    if let more @ 1.. = all.count() {
        notes.push(format!("Further source files that cannot be parsed: {more}."));
    }
    notes
}

/// The directory of each module in a list such as `[{"Key": "network.subnets", "Dir": "modules/subnets"}]`.
pub fn modules(list: &Value) -> HashMap<String, String> {
    let module = |entry: &Value| Some((entry.get("Key")?.as_str()?.into(), join("", entry.get("Dir")?.as_str()?)));
    list.as_list().into_iter().flatten().filter_map(module).collect()
}

/// A file at the start of a sentence.
fn named(path: &str) -> String {
    if path.is_empty() { "The pasted configuration".into() } else { format!("The file {}", code(path)) }
}

fn code(name: &str) -> String {
    format!("`{}`", name.replace('`', "'"))
}

#[cfg(test)]
mod tests;
