//! Files that were chosen one by one. A browser tells their names and not their directories, so two may be `main.tf`.

use std::rc::Rc;

use super::{Sources, join};
use crate::model::Directory;
use crate::model::SourceFile;

impl Sources {
    /// Sorts the files of a directory into several, if names repeat in it.
    pub(super) fn part_namesakes(&mut self) {
        let has_namesakes = |directory: &Directory| sets(&directory.files).len() > 1;
        let crowded: Vec<_> = self.directories.extract_if(.., |_, directory| has_namesakes(directory)).collect();
        for (path, directory) in crowded {
            let mut sets: Vec<_> = sets(&directory.files).into_iter().map(Directory::of).collect();
            let root = sets.remove(sets.iter().position(|set| !local_modules(set).is_empty()).unwrap_or(0));
            let called = local_modules(&root);
            if let ([source], [module]) = (&called[..], &sets[..])
                && local_modules(module) != called
                && !self.directories.contains_key(&join(&path, source))
            {
                let inner = join(&path, source);
                let moved = |file: &Rc<SourceFile>| {
                    SourceFile::new(join(&inner, file.path.rsplit('/').next().unwrap_or_default()), file.text.clone())
                };
                let files = module.files.iter().map(moved).collect();
                self.directories.insert(inner, Directory::of(files));
            } else {
                self.directories
                    .extend((2..).zip(sets).map(|(number, set)| (join(&path, &format!("(set {number})")), set)));
            }
            self.directories.insert(path, root);
        }
    }
}

/// A new set starts wherever a name comes again, as people choose the files of one directory at a time.
fn sets(files: &[Rc<SourceFile>]) -> Vec<Vec<Rc<SourceFile>>> {
    let (mut sets, mut names) = (vec![Vec::new()], crate::hash::HashSet::default());
    for file in files {
        if !file.path.is_empty() && !names.insert(&file.path) {
            sets.push(Vec::new());
            names.retain(|name| **name == file.path);
        }
        sets.last_mut().expect("there is a set from the start").push(Rc::clone(file));
    }
    sets
}

/// The relative paths that its module calls name, each once.
fn local_modules(directory: &Directory) -> Vec<String> {
    let sources = directory.blocks().iter().filter(|it| it.kind == "module").filter_map(|it| it.body.text("source"));
    let mut local: Vec<_> = sources.filter(|source| source.starts_with('.')).map(|source| join("", source)).collect();
    local.sort();
    local.dedup();
    local
}
