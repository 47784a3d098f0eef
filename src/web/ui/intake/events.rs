//! Pasting and dropping anywhere on the page, and typing.

use std::time::Duration;

use js_sys::{Array, JsString};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{ClipboardEvent, DataTransfer, DragEvent, Event, File, FileList, HtmlTextAreaElement};

use crate::web::ui::browser;
use crate::web::ui::state::{Inputs, Origin, Page};

/// Longer text is an input even if it is pasted into a field, or inserted by a phone's keyboard.
const LONGEST_FIELD_TEXT: u32 = 400;
const TYPING_PAUSE: Duration = Duration::from_millis(700);

#[wasm_bindgen]
extern "C" {
    /// A `DataTransfer` whose text stays a JavaScript string: copying 30 MB into wasm would freeze the page.
    type Transfer;

    #[wasm_bindgen(method, js_name = getData)]
    fn text_as(this: &Transfer, format: &str) -> JsString;
}

pub fn listen(page: &'static Page) {
    browser::on_window("paste", move |event| {
        let Some(clipboard) = event.unchecked_ref::<ClipboardEvent>().clipboard_data() else { return };
        take(page, event, &clipboard, Origin::Pasted);
    });
    browser::on_window("drop", move |event| {
        show_drop_target(false);
        let Some(dropped) = event.unchecked_ref::<DragEvent>().data_transfer() else { return };
        take(page, event, &dropped, Origin::Dropped);
    });
    browser::on_window("dragover", |event| {
        event.prevent_default();
        show_drop_target(true);
    });
    browser::on_window("dragleave", |event| {
        show_drop_target(event.unchecked_ref::<DragEvent>().related_target().is_some());
    });
    // The page's own links and selections are not inputs.
    browser::on_window("dragstart", Event::prevent_default);
}

fn take(page: &'static Page, event: &Event, transfer: &DataTransfer, origin: Origin) {
    let text = transfer.unchecked_ref::<Transfer>().text_as("text/plain");
    let files = files(transfer.files().as_ref());
    let is_for_field = browser::source(event, "input[type=text], input[type=search]").is_some();
    if is_for_field && files.is_empty() && text.length() <= LONGEST_FIELD_TEXT {
        return;
    }
    event.prevent_default();
    page.sheet.set(None);
    // Copying from a document puts a picture of the text beside it.
    let is_picture = |file: &File| file.type_().starts_with("image/");
    if text.length() > 0 && files.iter().all(is_picture) {
        page.inputs.add_text(origin, &text);
    } else {
        page.inputs.add_files(files);
    }
}

pub fn files(list: Option<&FileList>) -> Vec<File> {
    list.iter().flat_map(|list| Array::from(list)).map(JsCast::unchecked_into).collect::<Vec<_>>()
}

fn show_drop_target(shown: bool) {
    if let Some(body) = document().body() {
        let _ = body.toggle_attribute_with_force("data-dragging", shown);
    }
}

/// Text that is being typed. It is analysed at each pause, as one input, until the box is left.
#[derive(Clone, Copy)]
pub struct Typing {
    inputs: &'static Inputs,
    edits: StoredValue<usize>,
    length: StoredValue<usize>,
}

impl Typing {
    pub fn new(inputs: &'static Inputs) -> Self {
        Self { inputs, edits: StoredValue::new(0), length: StoredValue::new(0) }
    }

    pub fn edited(self, text_box: &HtmlTextAreaElement) {
        let length = text_box.text_length() as usize;
        if length > self.length.get_value() + LONGEST_FIELD_TEXT as usize {
            return self.finish(text_box);
        }
        self.length.set_value(length);
        let (edit, text_box) = (self.next_edit(), text_box.clone());
        browser::after(TYPING_PAUSE, move || {
            if self.edits.get_value() == edit {
                self.inputs.set_draft(&text_box.value());
            }
        });
    }

    /// Keeps the text as an input, and empties the box for the next.
    pub fn finish(self, text_box: &HtmlTextAreaElement) {
        self.next_edit();
        self.length.set_value(0);
        self.inputs.set_draft(&text_box.value());
        self.inputs.keep_draft();
        text_box.set_value("");
    }

    fn next_edit(self) -> usize {
        *self.edits.write_value() += 1;
        self.edits.get_value()
    }
}
