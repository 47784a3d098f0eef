//! What a link holds: in words, as its reader will see it, and as data.

use leptos::prelude::*;

use crate::protocol::{ExternalLink, Share};
use crate::web::ui::browser;
use crate::web::ui::widgets::{disclosure, external_link, list, remark};

/// In bytes. Laying out more text than this would hold up the page.
const LONGEST_PREVIEW: usize = 20_000;
/// Browsers refuse to open a longer address.
const LONGEST_ADDRESS: usize = 1_000_000;

pub fn contents(share: &Share) -> AnyView {
    let start = &share.file[..share.file.floor_char_boundary(LONGEST_PREVIEW)];
    let cut = (start.len() < share.file.len()).then(|| remark("This is only the start. Save the file to read it all."));
    let exact = view! { <pre class="exact" tabindex="0">{indented(start)}</pre> {cut} };
    let trial = (share.link.len() <= LONGEST_ADDRESS).then(|| {
        let url = browser::own_address() + &share.link;
        external_link(&ExternalLink { label: "See it as its readers will".to_owned(), url })
    });
    view! {
        {share.caution.clone().map(|text| view! { <p class="notice caution warning with-icon icon-warning">{text}</p> })}
        {list("bullets", share.contents.clone())}
        <div class="previews">{trial} {disclosure("Show exactly what is shared", exact)}</div>
    }
    .into_any()
}

/// Adds only white space to JSON, which may be cut off. Parsing it would round its numbers.
fn indented(json: &str) -> String {
    let mut text = String::new();
    let (mut depth, mut in_string, mut is_escaped) = (0_usize, false, false);
    for character in json.chars() {
        text.push(character);
        match character {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = true,
            '"' => in_string = !in_string,
            _ if in_string => {}
            '{' | '[' => depth += 1,
            '}' | ']' => depth = depth.saturating_sub(1),
            ':' => text.push(' '),
            ',' => {
                text.push('\n');
                text.extend(std::iter::repeat_n(' ', 2 * depth));
            }
            _ => {}
        }
    }
    text
}
