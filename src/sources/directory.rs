//! Parses the files of one module.

use std::rc::Rc;

use super::syntax::{Block, Body, SyntaxError};
use super::{json, native};
use crate::model::{Directory, Parsed, SourceFile};

impl Directory {
    pub fn of(files: Vec<Rc<SourceFile>>) -> Self {
        Self { files, ..Self::default() }
    }

    /// The top-level blocks of all files, with override files applied. The first call parses them.
    pub fn blocks(&self) -> &[Block] {
        &self.parsed.get_or_init(|| self.parse()).blocks
    }

    /// A sentence for each file that does not parse. Empty until [`Self::blocks`] is called.
    pub fn notes(&self) -> &[String] {
        self.parsed.get().map_or(&[], |parsed| &parsed.notes)
    }

    pub fn declares(&self, resource: &str) -> bool {
        self.blocks().iter().any(|block| block.resource_address().is_some_and(|address| address == resource))
    }

    pub fn call(&self, name: &str) -> Option<&Block> {
        self.blocks().iter().find(|block| block.kind == "module" && block.labels == [name])
    }

    pub fn has_tofu_files(&self) -> bool {
        self.files.iter().any(|file| is_for_tofu(file))
    }

    pub fn without_tofu_files(&self) -> Self {
        Self { files: self.files.iter().filter(|file| !is_for_tofu(file)).cloned().collect(), ..Self::default() }
    }

    fn parse(&self) -> Parsed {
        let mut parsed = Parsed::default();
        let has_tofu_files = self.has_tofu_files();
        let files = self.files.iter().filter(|file| !(has_tofu_files && self.has_tofu_twin(file)));
        let (overrides, plain): (Vec<_>, Vec<_>) = files.partition(|file| is_override(&file.path));
        for file in plain {
            let blocks = parsed.read(file).blocks;
            // A `check` block may hold a data source.
            let nested: Vec<_> = blocks
                .iter()
                .filter(|it| it.kind == "check")
                .flat_map(|it| it.body.blocks_of("data"))
                .cloned()
                .collect();
            parsed.blocks.extend(blocks.into_iter().chain(nested));
        }
        for file in overrides {
            parsed.read(file).blocks.into_iter().for_each(|block| parsed.override_with(block));
        }
        parsed
    }

    /// OpenTofu reads `main.tofu` in place of `main.tf`.
    fn has_tofu_twin(&self, file: &SourceFile) -> bool {
        let Some((stem, ending)) = file.path.rsplit_once(".tf") else { return false };
        let is_twin = |path: &str| path.strip_prefix(stem).and_then(|it| it.strip_prefix(".tofu")) == Some(ending);
        self.files.iter().any(|other| is_twin(&other.path))
    }
}

impl Parsed {
    fn read(&mut self, file: &Rc<SourceFile>) -> Body {
        let body = if file.text.trim_start().starts_with('{') { json::parse(file) } else { native::parse_body(file) };
        body.unwrap_or_else(|SyntaxError { line, fault }| {
            let file = super::named(&file.path);
            self.notes.push(format!("{file} cannot be parsed at line {line} ({fault}), so it is not used."));
            Body::default()
        })
    }

    fn override_with(&mut self, block: Block) {
        let is_same = |other: &Block| {
            (&other.kind, &other.labels, other.body.text("alias"))
                == (&block.kind, &block.labels, block.body.text("alias"))
        };
        match self.blocks.iter_mut().find(|other| is_same(other) && block.kind != "locals") {
            Some(original) => original.body.override_with(&block.body),
            // Of locals with the same name, the first counts.
            None => self.blocks.insert(0, block),
        }
    }
}

fn is_for_tofu(file: &SourceFile) -> bool {
    [".tofu", ".tofu.json"].iter().any(|ending| file.path.ends_with(ending))
}

fn is_override(path: &str) -> bool {
    let stem = path.rsplit('/').next().and_then(|name| name.trim_end_matches(".json").rsplit_once('.'));
    stem.is_some_and(|(stem, _)| stem == "override" || stem.ends_with("_override"))
}
