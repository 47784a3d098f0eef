//! The sources of a run, and the blocks in them that an error can be about.

use std::ops::Range;

use super::Edit;
use super::text::split_modules;
use crate::hash::HashSet;
use crate::model::{Address, Configuration, Location, Module, ModuleCall, Path, Place, Snippet, Step};
use crate::sources::{Sources, join};

pub struct Written<'a> {
    pub configuration: &'a Configuration,
    pub sources: &'a Sources,
    /// The root module's directory.
    root: String,
    /// Each with what its addresses start with: `module.a.module.b.`. The root module is the first.
    modules: Vec<(String, &'a Module)>,
}

/// A block that an error quotes, in one of the places where its module is called.
pub struct Site<'a> {
    /// What the addresses in its module start with. It has no keys.
    pub prefix: &'a str,
    pub module: &'a Module,
    /// As its own module refers to it: `demo_item.a`, `module.b`, `output.c`, `local.d`.
    pub name: String,
    pub place: &'a Place,
    /// The sources start at the root module, so the addresses in them are whole.
    pub is_rooted: bool,
}

impl Site<'_> {
    pub fn address(&self) -> String {
        [self.prefix, &self.name].concat()
    }
}

impl<'a> Written<'a> {
    pub fn new(configuration: &'a Configuration) -> Option<Self> {
        let sources = configuration.sources.as_deref()?;
        let mut modules = vec![(String::new(), &*configuration.root)];
        let mut next = 0;
        while let Some((prefix, module)) = modules.get(next).cloned() {
            modules.extend(module.calls.iter().map(|call| (format!("{prefix}module.{}.", call.name), &*call.module)));
            next += 1;
        }
        let root = named_places(&configuration.root).next().map(|(_, place)| directory(&place.file.path).into());
        Some(Self { configuration, sources, root: root.unwrap_or_default(), modules })
    }

    pub fn modules(&self) -> impl Iterator<Item = (&str, &'a Module)> {
        self.modules.iter().map(|(prefix, module)| (prefix.as_str(), *module))
    }

    pub fn module(&self, prefix: &str) -> Option<&'a Module> {
        self.modules().find(|(known, _)| *known == prefix).map(|(_, module)| module)
    }

    /// The call of the module whose addresses start with `prefix`.
    pub fn call(&self, prefix: &str) -> Option<&'a ModuleCall> {
        let (outer, call) = split_modules(prefix.strip_suffix('.')?);
        self.module(outer)?.call(call.strip_prefix("module.")?)
    }

    /// Each directory once, with the first module that is loaded from it.
    pub fn directories(&self) -> Vec<(&str, &'a str)> {
        let mut seen = HashSet::default();
        let found = self.modules().filter_map(|(prefix, module)| {
            let variables = module.variables.iter().filter_map(|variable| variable.place.as_ref());
            let place = named_places(module).map(|(_, place)| place).chain(variables).next();
            let name = prefix.strip_suffix('.').unwrap_or("the root module");
            Some((name, directory(&place?.file.path)))
        });
        found.filter(|(_, directory)| seen.insert(*directory)).collect()
    }

    /// The blocks that the snippet can be from. One that no longer has the quoted code is none of them.
    pub fn sites(&self, snippet: &Snippet) -> Vec<Site<'_>> {
        let (wanted, file) = (quoted_name(snippet), join("", &snippet.file));
        let code: String = snippet.code.lines().next().unwrap_or_default().split_whitespace().collect();
        let has_code = |place: &Place| {
            let lines = place.file.text.lines().take(place.last_line()).skip(place.line() - 1);
            // Of an output, the model has only the value's place.
            let is_heading = snippet.block.is_empty();
            is_heading || lines.into_iter().any(|line| line.split_whitespace().collect::<String>().contains(&code))
        };
        let mut sites = Vec::new();
        for (prefix, module) in self.modules() {
            for (name, place) in named_places(module) {
                let is_named = match &wanted {
                    Some(wanted) => name == *wanted,
                    None => name.starts_with("local.") && (place.line()..=place.last_line()).contains(&snippet.line),
                };
                let path = &place.file.path;
                if is_named && (file.ends_with(file_name(path)) || path.is_empty()) && has_code(place) {
                    let is_rooted = self.file(place) == file || path.is_empty() && !file.contains('/');
                    sites.push(Site { prefix, module, name, place, is_rooted });
                }
            }
        }
        if sites.iter().any(|site| site.is_rooted) {
            sites.retain(|site| site.is_rooted);
        }
        sites
    }

    /// Where a resource sets the value at `path`. In a map that is written out, that is the line of its key.
    pub fn argument(&self, address: &Address, path: &Path) -> Option<Place> {
        let mut arguments = self.configuration.resource(address)?.arguments.iter();
        let argument = arguments.find(|it| !path.is_empty() && it.path.overlaps(path))?;
        let (place, key) = (argument.place.as_ref()?, path.get(argument.path.len()).and_then(Step::name));
        Some(key.and_then(|key| words_in(place, key)).unwrap_or_else(|| place.clone()))
    }

    /// The file's path as the engine prints it: from the root module's directory.
    pub fn file(&self, place: &Place) -> String {
        let (mut root, mut ups) = (self.root.as_str(), String::new());
        loop {
            match place.file.path.strip_prefix(root).and_then(|rest| rest.strip_prefix('/')) {
                Some(rest) if !root.is_empty() => return ups + rest,
                _ if root.is_empty() => return ups + &place.file.path,
                _ => (root, ups) = (directory(root), ups + "../"),
            }
        }
    }

    pub fn location(&self, place: &Place) -> Location {
        Location { file: self.file(place), ..Location::of(place) }
    }

    /// The first line of a block.
    pub fn heading(&self, block: &Place) -> Location {
        Location { file: self.file(block), ..Location::of_heading(block) }
    }

    /// Puts `new` in place of `bytes` of the file that `place` is in.
    pub fn edit(&self, place: &Place, bytes: Range<usize>, new: &str) -> Option<Edit> {
        Edit::new(&self.file(place), 1, &place.file.text, bytes, new)
    }

    /// Takes an item out of a `depends_on` list, and the argument with its last item.
    pub fn without_item(&self, item: &Place) -> Option<Edit> {
        let text = &item.file.text;
        let (before, after) = (text.get(..item.bytes.start)?, text.get(item.bytes.end..)?);
        let (head, tail) = (before.trim_end(), after.trim_start().trim_start_matches(',').trim_start());
        let bytes = match (head.ends_with('['), tail.starts_with(']')) {
            (true, true) => before.rfind("depends_on")?..text.len() - tail.len() + 1,
            (false, true) if !after.trim_start().starts_with(',') => head.strip_suffix(',')?.len()..item.bytes.end,
            _ => item.bytes.start..text.len() - after.trim_start_matches([' ', ',']).len(),
        };
        self.edit(item, bytes, "")
    }

    pub fn replace(&self, place: &Place, new: &str) -> Option<Edit> {
        self.edit(place, place.bytes.clone(), new)
    }
}

/// The source text at a place.
pub fn code_at(place: &Place) -> &str {
    place.file.text.get(place.bytes.clone()).unwrap_or_default()
}

/// The first place inside `block` that has these words.
pub fn words_in(block: &Place, words: &str) -> Option<Place> {
    let start = block.bytes.start + code_at(block).find(words)?;
    Some(Place { bytes: start..start + words.len(), ..block.clone() })
}

/// What the snippet's own module calls the quoted block. Locals have no such name.
pub fn quoted_name(snippet: &Snippet) -> Option<String> {
    let (kind, labels) = snippet.heading();
    match (kind, &labels[..]) {
        ("module" | "output", [name]) => Some(format!("{kind}.{name}")),
        _ => snippet.resource().map(|address| address.to_string()),
    }
}

fn named_places(module: &Module) -> impl Iterator<Item = (String, &Place)> {
    let resources = module.resources.iter().filter_map(|it| Some((it.address.clone(), it.place.as_ref()?)));
    let calls = module.calls.iter().filter_map(|it| Some((format!("module.{}", it.name), it.place.as_ref()?)));
    let outputs = module.outputs.iter().filter_map(|it| Some((format!("output.{}", it.name), it.expression.place()?)));
    let locals = module.locals.iter().map(|(name, term)| (format!("local.{name}"), &term.place));
    resources.chain(calls).chain(outputs).chain(locals)
}

fn directory(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(directory, _)| directory)
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
