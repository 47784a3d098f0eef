//! Inputs that are analysed together, and what the user has said about them.

use crate::protocol::{InputId, Setup};

#[derive(Debug, Clone, PartialEq)]
pub struct Input<C> {
    pub id: InputId,
    pub name: String,
    pub content: C,
    pub role: Role,
}

/// What the latest analysis made of an input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Unread,
    /// It holds plan A or plan B.
    Plan,
    /// It is the shared report that is shown.
    Report,
    /// It holds errors, versions or schemas.
    Other,
    Unusable,
}

/// A typed version or an ignored path. It ends with the last of its owners, so it never reaches the next plan.
#[derive(Debug, Clone, PartialEq)]
struct Setting<T> {
    value: T,
    owners: Vec<InputId>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Layer<C> {
    inputs: Vec<Input<C>>,
    swapped: bool,
    /// A component, and the text that was typed for it.
    versions: Vec<Setting<(String, String)>>,
    ignored: Vec<Setting<String>>,
}

impl<C> Default for Layer<C> {
    fn default() -> Self {
        Self { inputs: Vec::new(), swapped: false, versions: Vec::new(), ignored: Vec::new() }
    }
}

impl<C> Layer<C> {
    pub fn inputs(&self) -> &[Input<C>] {
        &self.inputs
    }

    pub fn input(&self, id: InputId) -> Option<&Input<C>> {
        self.inputs.iter().find(|input| input.id == id)
    }

    pub fn setup(&self) -> Setup {
        Setup {
            inputs: self.inputs.iter().map(|input| input.id).collect(),
            swapped: self.swapped,
            versions: self.versions.iter().map(|setting| setting.value.clone()).collect(),
        }
    }

    pub fn ignored_paths(&self) -> Vec<String> {
        self.ignored.iter().map(|setting| setting.value.clone()).collect()
    }

    /// `kind`, with a number if an input has that name already.
    pub fn free_name(&self, kind: &str) -> String {
        let (mut name, mut number) = (kind.to_owned(), 1);
        while self.inputs.iter().any(|input| input.name == name) {
            number += 1;
            name = format!("{kind} {number}");
        }
        name
    }

    pub fn push(&mut self, input: Input<C>) {
        self.inputs.push(input);
    }

    pub fn remove(&mut self, id: InputId) {
        // The next two plans are not the two that were swapped.
        self.swapped &= self.input(id).is_none_or(|input| input.role != Role::Plan);
        self.inputs.retain(|input| input.id != id);
        self.versions.retain_mut(|setting| setting.outlives(id));
        self.ignored.retain_mut(|setting| setting.outlives(id));
    }

    /// Gives an input other content under a new id. It keeps its place and its settings.
    pub fn rewrite(&mut self, old: InputId, new: InputId, content: C) {
        let Some(input) = self.inputs.iter_mut().find(|input| input.id == old) else { return };
        (input.id, input.content) = (new, content);
        let owners = self.versions.iter_mut().map(|setting| &mut setting.owners);
        let owners = owners.chain(self.ignored.iter_mut().map(|setting| &mut setting.owners));
        for owner in owners.flatten().filter(|owner| **owner == old) {
            *owner = new;
        }
    }

    pub fn recognise(&mut self, roles: &[(InputId, Role)]) {
        for input in &mut self.inputs {
            input.role = roles.iter().find(|(id, _)| *id == input.id).map_or(input.role, |(_, role)| *role);
        }
        self.swapped &= !self.ids_of(&[Role::Plan]).is_empty();
    }

    pub fn swap(&mut self) {
        self.swapped = !self.swapped && !self.ids_of(&[Role::Plan]).is_empty();
    }

    pub fn set_version(&mut self, component: String, typed: String) {
        self.versions.retain(|setting| setting.value.0 != component);
        if !typed.is_empty() {
            self.versions.extend(self.setting((component, typed)));
        }
    }

    pub fn ignore(&mut self, path: String) {
        self.stop_ignoring(&path);
        self.ignored.extend(self.setting(path));
    }

    pub fn stop_ignoring(&mut self, path: &str) {
        self.ignored.retain(|setting| setting.value != path);
    }

    /// A setting belongs to the plans, or without a plan to all usable inputs. `None` if there are none.
    fn setting<T>(&self, value: T) -> Option<Setting<T>> {
        let candidates = [self.ids_of(&[Role::Plan]), self.ids_of(&[Role::Report, Role::Other])];
        candidates.into_iter().find(|owners| !owners.is_empty()).map(|owners| Setting { value, owners })
    }

    fn ids_of(&self, roles: &[Role]) -> Vec<InputId> {
        self.inputs.iter().filter(|input| roles.contains(&input.role)).map(|input| input.id).collect()
    }
}

impl<T> Setting<T> {
    /// Takes an owner away, and tells whether another is left.
    fn outlives(&mut self, owner: InputId) -> bool {
        self.owners.retain(|id| *id != owner);
        !self.owners.is_empty()
    }
}
