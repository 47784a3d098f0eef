//! The blocks of a configuration as they are written, and the same configuration with other blocks.

use std::rc::Rc;

use super::Sources;
use super::load::Loader;
use super::syntax::Block;
use crate::hash::HashMap;
use crate::model::{Configuration, Module, OnDemand, SourceFile};

pub struct Written {
    sources: Rc<Sources>,
    root: String,
    loader: Loader,
}

/// What takes the place of the sources, here and there.
#[derive(Default)]
pub struct Patches {
    /// By directory.
    pub blocks: HashMap<String, Vec<Block>>,
    /// By the names of the calls from the root, joined with dots.
    pub modules: HashMap<String, OnDemand<Module>>,
}

impl Written {
    /// `None` if the files of its root module are not at hand.
    pub fn of(configuration: &Configuration) -> Option<Self> {
        let (sources, root) = (configuration.sources.clone()?, configuration.root_directory.clone());
        sources.directories.contains_key(&root).then(|| Self {
            loader: Loader::new(Rc::clone(&sources), &root),
            sources,
            root,
        })
    }

    /// The directory of the root module.
    pub fn root(&self) -> &str {
        &self.root
    }

    /// The directory that the calls with these names lead to, if its files are there.
    pub fn directory(&self, key: &str) -> Option<String> {
        self.loader.directory_of(key)
    }

    pub fn blocks(&self, directory: &str) -> &[Block] {
        self.sources.directories.get(directory).map_or(&[], |directory| directory.blocks())
    }

    /// A sentence on the first file of a directory that cannot be parsed, once its blocks have been asked for.
    pub fn fault(&self, directory: &str) -> Option<&String> {
        self.sources.directories.get(directory)?.notes().first()
    }

    pub fn files(&self, directory: &str) -> &[Rc<SourceFile>] {
        self.sources.directories.get(directory).map_or(&[], |directory| &directory.files)
    }

    /// The name and the text of each file, in order.
    pub fn texts(&self, directory: &str) -> Vec<(&str, &str)> {
        let files = self.files(directory).iter();
        let mut texts: Vec<_> =
            files.map(|file| (file.path.rsplit('/').next().unwrap_or_default(), &*file.text)).collect();
        texts.sort_unstable();
        texts
    }

    pub fn patched(&self, patches: Patches) -> Configuration {
        let mut loader = Loader::new(Rc::clone(&self.sources), &self.root);
        loader.patches = patches;
        loader.configuration(&Configuration::default())
    }
}

impl Sources {
    /// The directories that may be a root module, each with its blocks.
    pub fn possible_roots(&self) -> impl Iterator<Item = (&str, &[Block])> {
        let own = self.directories.iter().filter(|(path, _)| !path.split('/').any(|part| part == ".terraform"));
        own.map(|(path, directory)| (path.as_str(), directory.blocks()))
    }

    pub fn configuration_at(self: &Rc<Self>, root: &str) -> Configuration {
        Loader::new(Rc::clone(self), root).configuration(&Configuration::default())
    }
}
