//! Fits sources that were given on their own to a plan or an error, and says where they do not fit.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::Rc;

use super::load::Loader;
use super::syntax::Block;
use super::{Sources, code, join, notes_in};
use crate::model::Directory;
use crate::model::{Action, Address, Configuration, Engine, Files, Plan};

/// The resources that must be declared, by the names of the calls that lead to their module, joined with dots.
type Wanted<'a> = BTreeMap<String, BTreeSet<&'a str>>;

impl Sources {
    /// The plan with these sources as its configuration, and notes on how they fit. `blamed` is what errors name.
    /// Of directories that fit equally well, the one named like the `unit` is used.
    ///
    /// For errors without a plan, give an empty [`PlanForm::Fragment`](crate::model::PlanForm). A binary plan has its own sources, and needs no others.
    pub fn attach(self: &Rc<Self>, plan: &Plan, blamed: &[&Address], unit: Option<&str>) -> (Plan, Vec<String>) {
        if plan.engine == Some(Engine::Terraform)
            && let Some(sources) = self.for_terraform()
        {
            return sources.attach(plan, blamed, unit);
        }
        let remaining = plan.changes.iter().filter(|change| !matches!(change.action, Action::Delete | Action::Forget));
        let is_in_plan = |address: &Address| plan.change(address).is_some();
        let blamed = blamed.iter().copied().filter(|address| !is_in_plan(address));
        let addresses: Vec<_> = remaining.map(|change| &change.address).chain(blamed).collect();
        let mut wanted = Wanted::new();
        for address in addresses.iter().filter(|address| !address.in_module().is_empty()) {
            let calls: Vec<_> = address.modules().map(|(name, _)| name).collect();
            wanted.entry(calls.join(".")).or_default().insert(address.in_module());
        }

        if self.directories.is_empty() {
            let files = Files::new(Rc::clone(&self.files), "", "");
            return (
                Plan { configuration: Configuration { files, ..plan.configuration.clone() }, ..plan.clone() },
                vec![],
            );
        }
        let mut roots = self.best_roots(&wanted);
        if let Some(own) = roots.iter().find(|root| unit.is_some_and(|unit| Path::new(root).ends_with(unit))) {
            roots = vec![own];
        }
        let root = roots.first().copied().unwrap_or_default();
        let mut loader = Loader::new(Rc::clone(self), root);
        loader.assumed = self.assumed_modules(&loader, root, &wanted);
        let missing = wanted.iter().filter(|(key, _)| loader.directory_of(key).is_none());
        let missing: Vec<_> = missing.map(|(key, _)| format!("module.{}", key.replace('.', ".module."))).collect();
        let configuration = loader.configuration(&plan.configuration);

        let mut notes = misfits(&configuration, &addresses, &missing);
        let texts = |root: &str| self.directories[root].files.iter().map(|file| &file.text);
        if roots.iter().skip(1).any(|other| !texts(other).eq(texts(root))) && !wanted.is_empty() {
            notes.push(format!("Several directories of the sources fit equally well. {} is used.", code(root)));
        }
        (Plan { configuration, ..plan.clone() }, notes)
    }

    /// Sentences on the files that do not parse, in the directories that may be a part of the plan's configuration.
    pub fn notes_about(&self, plan: &Plan, blamed: &[&Address]) -> Vec<String> {
        let addresses = plan.changes.iter().map(|change| &change.address).chain(blamed.iter().copied());
        let labels: BTreeSet<Vec<&str>> = addresses
            .flat_map(|it| {
                it.modules().map(|(name, _)| vec![name]).chain([it.in_module().rsplit('.').take(2).collect()])
            })
            .collect();
        let called = |(path, directory): (&String, &Directory)| {
            let sources =
                directory.blocks().iter().filter(|it| it.kind == "module").filter_map(|it| it.body.text("source"));
            sources.map(|source| join(path, source)).collect::<Vec<_>>()
        };
        let matters = |(path, directory): &(&String, &Directory)| {
            let is_named =
                |label: &&str| directory.files.iter().any(|file| file.text.contains(&format!("\"{label}\"")));
            let mut own = self.directories.iter().filter(|(path, _)| !is_downloaded(path));
            labels.is_empty()
                || is_downloaded(path)
                || labels.iter().any(|labels| labels.iter().all(is_named))
                || own.any(|caller| called(caller).contains(path))
        };
        notes_in(self.directories.iter().filter(|(_, it)| !it.notes().is_empty()).filter(matters).map(|(_, it)| it))
    }

    /// The directories that declare the most of what the root module must.
    fn best_roots(&self, wanted: &Wanted<'_>) -> Vec<&str> {
        let calls: BTreeSet<_> = wanted.keys().filter_map(|key| key.split('.').next()).collect();
        let is_wanted = |block: &&Block| match (block.resource_address(), &block.labels[..]) {
            (Some(address), _) => wanted.get("").is_some_and(|resources| resources.contains(address.as_str())),
            (None, [name]) => block.kind == "module" && calls.contains(name.as_str()),
            (None, _) => false,
        };
        let own = self.directories.iter().filter(|(path, _)| !is_downloaded(path));
        let mut ranked: Vec<_> =
            own.map(|(path, it)| (Reverse(it.blocks().iter().filter(is_wanted).count()), path.as_str())).collect();
        ranked.sort_by_key(|&(count, path)| (count, path.matches('/').count(), !path.is_empty()));
        let best = ranked.chunk_by(|left, right| left.0 == right.0 && left.0.0 > 0).next().unwrap_or_default();
        best.iter().map(|(_, path)| *path).collect()
    }

    /// People often give only the module that failed. The one directory that declares all its resources stands for it.
    fn assumed_modules(&self, loader: &Loader, root: &str, wanted: &Wanted<'_>) -> BTreeMap<String, String> {
        let (mut used, mut lacking) = (BTreeSet::new(), Vec::new());
        for (key, resources) in wanted.iter().filter(|(key, _)| !key.is_empty()) {
            match loader.directory_of(key) {
                Some(directory) => drop(used.insert(directory)),
                None => lacking.push((key, resources)),
            }
        }
        let assumed = lacking.into_iter().filter_map(|(key, resources)| {
            let first_call = key.split('.').next()?;
            let mut candidates = self.directories.iter().filter(|(path, directory)| {
                // Pasted text may mix the blocks of several modules. A real directory cannot call itself.
                let is_pasted = directory.files.iter().all(|file| file.path.is_empty());
                // So may files that came without a directory, but not the very file that calls the module.
                let is_beside = |call: &Block| {
                    let mut own = directory.blocks().iter().filter(|it| Rc::ptr_eq(&it.place.file, &call.place.file));
                    let is_wanted =
                        |block: &Block| block.resource_address().is_some_and(|it| resources.contains(it.as_str()));
                    !path.is_empty() || own.any(is_wanted)
                };
                let is_caller = *path == root && !is_pasted && directory.call(first_call).is_some_and(is_beside);
                !used.contains(*path) && !is_caller && resources.iter().all(|resource| directory.declares(resource))
            });
            candidates.next().filter(|_| candidates.next().is_none()).map(|(path, _)| (key.clone(), path.clone()))
        });
        assumed.collect()
    }
}

fn is_downloaded(path: &str) -> bool {
    path.split('/').any(|part| part == ".terraform")
}

fn misfits(configuration: &Configuration, addresses: &[&Address], missing_modules: &[String]) -> Vec<String> {
    let block_of = |address: &Address| {
        let calls = address.modules().flat_map(|(name, _)| ["module.", name, "."]);
        calls.chain([address.in_module()]).collect::<String>()
    };
    let is_written = |address: &Address| configuration.resource(address).is_some_and(|block| block.place.is_some());
    let is_in_missing_module = |block: &str| {
        let after_module = |module: &String| block.strip_prefix(module.as_str())?.strip_prefix('.');
        missing_modules.iter().filter_map(after_module).any(|rest| !rest.starts_with("module."))
    };
    let (fitting, others): (Vec<&Address>, _) = addresses.iter().partition(|address| is_written(address));
    if fitting.is_empty() && !others.is_empty() {
        return vec![format!(
            "The sources do not fit the other inputs: they lack {}, or were edited since.",
            some_of(others.into_iter().map(block_of).collect())
        )];
    }
    let blocks: BTreeSet<_> = others.into_iter().map(block_of).filter(|block| !is_in_missing_module(block)).collect();
    let mut notes = Vec::new();
    if !blocks.is_empty() {
        notes.push(format!("The sources lack {}, or were edited since. There they are not used.", some_of(blocks)));
    }
    if !missing_modules.is_empty() {
        let modules = some_of(missing_modules.iter().cloned().collect());
        notes.push(format!("The sources do not include {modules}. The binary plan holds the files of every module."));
    }
    notes
}

fn some_of(names: BTreeSet<String>) -> String {
    let mut names = names.into_iter();
    let first = code(&names.next().unwrap_or_default());
    if names.len() == 0 { first } else { format!("{first} and {} more", names.len()) }
}
