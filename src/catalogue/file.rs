//! The files in `catalogue/`, as `build.rs` packs them. Each is read when it is first needed.

use std::sync::OnceLock;

use serde::Deserialize;

/// The [`File`]s in a folder of `catalogue/`, in order of name.
macro_rules! files {
    ($folder:literal) => {
        $crate::catalogue::File::list(include_bytes!(concat!(env!("OUT_DIR"), "/", $folder, ".msgpack")))
    };
}
pub(crate) use files;

#[derive(Clone, Copy, Deserialize)]
pub struct File {
    /// Its name, without the extension.
    pub id: &'static str,
    packed: &'static [u8],
}

impl File {
    pub fn list(packed: &'static [u8]) -> impl Iterator<Item = Self> {
        Self { id: "a folder", packed }.read::<Vec<Self>>().into_iter()
    }

    /// The tests read every file, so no release can fail here.
    pub fn read<T: Deserialize<'static>>(self) -> T {
        rmp_serde::from_slice(self.packed).unwrap_or_else(|error| panic!("{} in the catalogue: {error}", self.id))
    }
}

/// A folder with a file for each provider. A plan needs few of them.
pub struct ByProvider<T>(Vec<(File, OnceLock<T>)>);

impl<T: Deserialize<'static>> ByProvider<T> {
    pub fn new(files: impl Iterator<Item = File>) -> Self {
        Self(files.map(|file| (file, OnceLock::new())).collect())
    }

    pub fn get(&self, provider: &str) -> Option<&T> {
        let (file, content) = self.0.iter().find(|(file, _)| file.id == provider)?;
        Some(content.get_or_init(|| file.read()))
    }

    /// The file of the provider that the type's name starts with.
    pub fn of_type(&self, resource_type: &str) -> Option<&T> {
        self.get(resource_type.split('_').next()?)
    }

    /// Each provider's name with its file.
    pub fn all(&self) -> impl Iterator<Item = (&'static str, &T)> {
        self.0.iter().map(|(file, content)| (file.id, content.get_or_init(|| file.read())))
    }
}
