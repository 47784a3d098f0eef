//! Gives a binary plan the files that lie beside its sources. It holds only the sources themselves.

use std::cmp::Reverse;
use std::path::Path;
use std::rc::Rc;

use super::{Sources, assignments_of};
use crate::model::{Files, Listing, Plan, SourceFile, join};

impl Sources {
    #[must_use]
    pub fn with_files(self, files: Listing) -> Self {
        Self { files: Rc::new(files), ..self }
    }

    /// The files as the root module of a binary plan sees them. None, if it is not clear which directory that is.
    pub fn files_beside(&self, plan: &Plan, unit: Option<&str>) -> Files {
        self.root_of(plan, unit).map(|root| Files::new(Rc::clone(&self.files), &root, "")).unwrap_or_default()
    }

    /// Whether there are source files, and a binary plan holds none of them.
    pub fn are_other_than_those_of(&self, plan: &Plan) -> bool {
        let files =
            |sources: &'_ Self| sources.directories.values().flat_map(|it| it.files.clone()).collect::<Vec<_>>();
        let planned = plan.configuration.sources.as_deref().map(files).unwrap_or_default();
        let is_planned = |given: &Rc<SourceFile>| planned.iter().any(|file| given.text.lines().eq(file.text.lines()));
        !self.directories.is_empty() && !files(self).iter().any(is_planned)
    }

    /// The directory that has the plan's own root files. Of several, the one with its unit's name or its values,
    /// and then the outermost.
    fn root_of(&self, plan: &Plan, unit: Option<&str>) -> Option<String> {
        let own = plan.configuration.sources.as_ref()?;
        let planned = &own.directories.get("")?.files;
        if self.directories.is_empty() {
            let automatic = self.files.named_variable_files.iter().find(|path| path.contains("terraform.tfvars"));
            return Some(automatic.map(|path| join(path, "..")).unwrap_or_default());
        }
        let candidates = self.directories.iter().filter_map(|(path, directory)| {
            let is_planned = |given: &&Rc<SourceFile>| planned.iter().any(|file| is_same_file(file, given, path));
            let same_files = directory.files.iter().filter(is_planned).count();
            (same_files > 0).then_some((same_files, path))
        });
        let most = candidates.clone().map(|(same_files, _)| same_files).max()?;
        let merit = |path: &String| {
            let values = assignments_of(&Files::new(Rc::clone(&self.files), path, ""), &plan.variables);
            let own_values = values.values().filter(|term| !term.place.file.path.starts_with("..")).count();
            (
                unit.is_some_and(|unit| Path::new(path).ends_with(unit)),
                own_values,
                Reverse(path.split_terminator('/').count()),
            )
        };
        let best: Vec<_> = candidates.filter(|(same_files, _)| *same_files == most).map(|(_, path)| path).collect();
        if let [only] = best[..] {
            return Some(only.clone());
        }
        let mut ranked: Vec<_> = best.into_iter().map(|path| (merit(path), path)).collect();
        ranked.sort();
        let (first, path) = ranked.pop()?;
        ranked.last().is_none_or(|(second, _)| *second < first).then(|| path.clone())
    }
}

fn is_same_file(planned: &SourceFile, given: &SourceFile, directory: &str) -> bool {
    given.path == join(directory, &planned.path) && given.text.lines().eq(planned.text.lines())
}
