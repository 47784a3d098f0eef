//! The chain from a finding's cause to its symptom.

use leptos::prelude::*;

use crate::protocol::ChainNode;
use crate::web::ui::widgets::{each, paragraph, part, reference, span, when};

pub fn draw(chain: &[ChainNode]) -> Option<AnyView> {
    let node = |(position, node): (usize, &ChainNode)| {
        let is_inferred = node.inferred && position > 0;
        view! {
            <li class=if is_inferred { "inferred" } else { "certain" }>
                {reference(&node.place)}
                {when(node.inferred, || span("badge guess", "inferred"))}
                {paragraph("", &node.note)}
            </li>
        }
    };
    when(!chain.is_empty(), || {
        let nodes = view! { <ol class="chain">{each(chain.iter().enumerate(), node)}</ol> };
        part("", "From cause to symptom", nodes.into_any())
    })
}
