//! What the user has given the page, as one state that only [`Workspace::apply`] changes. It has no browser types.
//!
//! There are three layers of inputs: the user's own, an example, and a shared report. Only the topmost is analysed, so
//! they never mix, and closing one uncovers the next as it was.

mod layer;

use self::layer::Layer;
pub use self::layer::{Input, Role};
use crate::protocol::{InputId, Setup};

/// Something that the user did, or that happened since. `C` is an input's content, which is only passed on.
#[derive(Debug, Clone)]
pub enum Action<C> {
    /// Each with its name. Like all that adds to the user's own inputs, this closes an example or a shared report.
    AddFiles(Vec<(String, C)>),
    /// With what to call it: "Pasted text".
    AddText(&'static str, C),
    /// Replaces the text that is being typed. `None` if the box is empty again.
    Type(Option<C>),
    /// What is typed next is another input.
    EndTyping,
    RequestExample(&'static str),
    /// Without files if they could not be had. Nothing happens unless this example is still awaited.
    ReceiveExample(&'static str, Vec<(String, C)>),
    /// With the link's payload, and the same as content.
    OpenLink(String, C),
    /// The address no longer has a payload.
    LeaveLink,
    Remove(InputId),
    /// Removes an input that the browser cannot read, for good.
    Discard(InputId),
    /// Closes a shared report, or without one removes everything.
    StartOver,
    Undo,
    Swap,
    /// A component and what was typed for it. An empty text restores the version that was found.
    SetVersion(String, String),
    Ignore(String),
    StopIgnoring(String),
    /// What an analysis found each input to be.
    Recognise(Vec<(InputId, Role)>),
}

/// Whose inputs are shown.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Source {
    Own,
    Example(&'static str),
    /// With its payload, unless it came as a file.
    Shared(Option<String>),
}

/// What [`Action::Undo`] would take back.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Removal {
    /// With its name.
    Input(String),
    SharedReport,
    Everything,
}

#[derive(Debug, Clone, PartialEq)]
struct Layers<C> {
    own: Layer<C>,
    example: Option<(&'static str, Layer<C>)>,
    shared: Option<(Option<String>, Layer<C>)>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Workspace<C> {
    layers: Layers<C>,
    /// The layers as they were before each removal. A new input empties this, or undoing would delete it.
    removals: Vec<(Removal, Layers<C>)>,
    awaited_example: Option<&'static str>,
    /// The input that is still being typed.
    draft: Option<InputId>,
    last_id: u32,
}

impl<C> Default for Workspace<C> {
    fn default() -> Self {
        Self { layers: Layers::empty(), removals: Vec::new(), awaited_example: None, draft: None, last_id: 0 }
    }
}

impl<C: Clone> Workspace<C> {
    pub fn source(&self) -> Source {
        match &self.layers {
            Layers { shared: Some((payload, _)), .. } => Source::Shared(payload.clone()),
            Layers { example: Some((name, _)), .. } => Source::Example(name),
            _ => Source::Own,
        }
    }

    pub fn inputs(&self) -> &[Input<C>] {
        self.layers.top().inputs()
    }

    pub fn setup(&self) -> Setup {
        self.layers.top().setup()
    }

    pub fn ignored_paths(&self) -> Vec<String> {
        self.layers.top().ignored_paths()
    }

    pub fn awaited_example(&self) -> Option<&'static str> {
        self.awaited_example
    }

    /// Whether a reload would lose something, even if it is covered now.
    pub fn has_own_inputs(&self) -> bool {
        !self.layers.own.inputs().is_empty()
    }

    /// Nothing while a shared report is open, which is about something else.
    pub fn last_removal(&self) -> Option<&Removal> {
        self.removals.last().filter(|_| self.layers.shared.is_none()).map(|(removal, _)| removal)
    }

    pub fn apply(&mut self, action: Action<C>) {
        match action {
            Action::AddFiles(files) => {
                for (name, content) in files {
                    self.add(name, content);
                }
            }
            Action::AddText(kind, content) => _ = self.add(self.layers.own.free_name(kind), content),
            Action::Type(content) => self.retype(content),
            Action::EndTyping => self.draft = None,
            Action::RequestExample(name) => self.awaited_example = Some(name),
            Action::ReceiveExample(name, files) => {
                if self.awaited_example.take_if(|awaited| *awaited == name).is_some() && !files.is_empty() {
                    self.layers.shared = None;
                    self.layers.example = Some((name, self.layer_of(files)));
                }
            }
            Action::OpenLink(payload, content) => {
                self.awaited_example = None;
                self.layers.shared = Some((Some(payload), self.layer_of(vec![("Shared link".into(), content)])));
            }
            Action::LeaveLink => _ = self.layers.shared.take_if(|(payload, _)| payload.is_some()),
            Action::Remove(id) => self.remove(id),
            Action::Discard(id) => self.layers.remove(id),
            Action::StartOver => self.start_over(),
            Action::Undo if self.last_removal().is_none() => {}
            Action::Undo => {
                self.awaited_example = None;
                self.layers = self.removals.pop().map_or_else(Layers::empty, |(_, layers)| layers);
            }
            Action::Swap => self.layers.top_mut().swap(),
            Action::SetVersion(component, typed) => self.layers.top_mut().set_version(component, typed),
            Action::Ignore(path) => self.layers.top_mut().ignore(path),
            Action::StopIgnoring(path) => self.layers.top_mut().stop_ignoring(&path),
            Action::Recognise(roles) => self.recognise(&roles),
        }
    }

    fn add(&mut self, name: String, content: C) -> InputId {
        let input = self.new_input(name, content);
        let id = input.id;
        self.uncover_own().push(input);
        id
    }

    fn retype(&mut self, content: Option<C>) {
        let draft = self.draft.take().filter(|id| self.layers.own.input(*id).is_some());
        match (draft, content) {
            (None, None) => {}
            (None, Some(content)) => self.draft = Some(self.add(self.layers.own.free_name("Typed text"), content)),
            (Some(old), None) => self.uncover_own().remove(old),
            (Some(old), Some(content)) => {
                let new = self.next_id();
                self.uncover_own().rewrite(old, new, content);
                self.draft = Some(new);
            }
        }
    }

    /// Prepares for a change to the user's own inputs.
    fn uncover_own(&mut self) -> &mut Layer<C> {
        (self.layers.example, self.layers.shared, self.awaited_example) = (None, None, None);
        self.removals.clear();
        &mut self.layers.own
    }

    fn remove(&mut self, id: InputId) {
        let Some(input) = self.layers.top().input(id) else { return };
        let is_shared = self.layers.shared.is_some();
        let removal = if is_shared { Removal::SharedReport } else { Removal::Input(input.name.clone()) };
        self.removals.push((removal, self.layers.clone()));
        self.layers.remove(id);
    }

    fn start_over(&mut self) {
        self.awaited_example = None;
        if self.layers.shared.is_some() {
            self.removals.push((Removal::SharedReport, self.layers.clone()));
            self.layers.shared = None;
        } else if !self.inputs().is_empty() {
            self.removals.push((Removal::Everything, std::mem::replace(&mut self.layers, Layers::empty())));
        }
    }

    /// A report that was given as the only input turns out to be a shared one.
    fn recognise(&mut self, roles: &[(InputId, Role)]) {
        self.layers.top_mut().recognise(roles);
        let is_report = matches!(self.inputs(), [input] if input.role == Role::Report && Some(input.id) != self.draft);
        if is_report && self.source() == Source::Own {
            self.layers.shared = Some((None, std::mem::take(&mut self.layers.own)));
        }
    }

    fn layer_of(&mut self, files: Vec<(String, C)>) -> Layer<C> {
        let mut layer = Layer::default();
        for (name, content) in files {
            layer.push(self.new_input(name, content));
        }
        layer
    }

    fn new_input(&mut self, name: String, content: C) -> Input<C> {
        Input { id: self.next_id(), name, content, role: Role::Unread }
    }

    /// An id always stands for the same content, so the worker never reads an input that it holds again.
    fn next_id(&mut self) -> InputId {
        self.last_id += 1;
        InputId(self.last_id)
    }
}

impl<C> Layers<C> {
    fn empty() -> Self {
        Self { own: Layer::default(), example: None, shared: None }
    }

    fn top(&self) -> &Layer<C> {
        match self {
            Self { shared: Some((_, layer)), .. } | Self { example: Some((_, layer)), .. } => layer,
            Self { own, .. } => own,
        }
    }

    fn top_mut(&mut self) -> &mut Layer<C> {
        match self {
            Self { shared: Some((_, layer)), .. } | Self { example: Some((_, layer)), .. } => layer,
            Self { own, .. } => own,
        }
    }

    /// An example or a shared report closes with its last input.
    fn remove(&mut self, id: InputId) {
        self.top_mut().remove(id);
        self.shared.take_if(|(_, layer)| layer.inputs().is_empty());
        self.example.take_if(|(_, layer)| layer.inputs().is_empty());
    }
}

#[cfg(test)]
mod tests;
