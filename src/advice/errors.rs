//! Fills in the remedies for errors. A blank that cannot be filled faithfully is left as its name in capitals.

use super::Tool;
use super::quoting::{hcl_string, is_identifier};
use crate::catalogue::Recipe;
use crate::errors::{Edit, Remedy, distinct};
use crate::model::quote::{is_invisible, unquote, visible, visible_line};
use crate::phrase::{Phrase, Term, phrase};
use crate::redact::is_masked;

pub struct ErrorStep {
    pub text: Phrase,
    /// The language and the code.
    pub code: Option<(&'static str, String)>,
}

/// One step for all errors of a card that have this remedy. Without any, it is the catalogue's own wording.
pub fn error_step(recipe: &Recipe, remedies: &[&Remedy], tool: Tool<'_>) -> ErrorStep {
    let mut blanks = Blanks { remedies, unfilled: Vec::new() };
    let mut text = blanks.sentence(recipe.text, tool);
    let edits = distinct(remedies.iter().flat_map(|remedy| &remedy.edits).map(hunk));
    let code = match recipe.code() {
        _ if !edits.is_empty() => Some(("diff", edits.join("\n"))),
        Some(("shell", lines)) => {
            Some(("shell", lines.lines().map(|line| blanks.command(line, tool)).collect::<Vec<_>>().join("\n")))
        }
        Some(("hcl", block)) if remedies.is_empty() => Some(("hcl", blanks.hcl(block, &Remedy::default()))),
        Some(("hcl", block)) => {
            let gap = if block.contains('\n') { "\n\n" } else { "\n" };
            Some(("hcl", distinct(remedies.iter().map(|remedy| blanks.hcl(block, remedy))).join(gap)))
        }
        Some((language, example)) => {
            text = text + phrase!(" For example:");
            Some((language, example.into()))
        }
        None => None,
    };
    if edits.iter().any(|hunk| is_masked(hunk)) {
        text = text + phrase!(" Where the lines say `(sensitive)`, keep what your file has.");
    }
    if !remedies.is_empty() && !blanks.unfilled.is_empty() {
        text = text + phrase!(" Fill in {}.", distinct(blanks.unfilled).join(", ").as_str());
    }
    ErrorStep { text, code }
}

struct Blanks<'a> {
    remedies: &'a [&'a Remedy],
    unfilled: Vec<String>,
}

impl Blanks<'_> {
    fn values(&self, blank: &str) -> Vec<String> {
        distinct(self.remedies.iter().filter_map(|remedy| remedy.blanks.get(blank)).flatten().cloned())
    }

    fn leave(&mut self, blank: &str) -> String {
        self.unfilled.push(blank.to_uppercase());
        blank.to_uppercase()
    }

    fn sentence(&self, template: &str, tool: Tool<'_>) -> Phrase {
        let mut terms = Vec::new();
        // `{}` would be taken for the place of a term.
        let template = template.replace("{{command}}", tool.command()).replace("{}", "{{braces}}");
        let words = fill(&template, |blank, _| {
            let value = if blank == "braces" { Some("{}".into()) } else { self.values(blank).into_iter().next() };
            terms.push(Term::Name(value.unwrap_or_else(|| blank.to_uppercase())));
            "{}".into()
        });
        Phrase { words: words.into(), terms }
    }

    /// A word whose blank has several values is repeated for each.
    fn command(&mut self, template: &str, tool: Tool<'_>) -> String {
        let template = tool.adapt(template).replace("{{command}}", tool.command());
        let word = |word: &str| {
            let Some((blank, _)) = word.split_once("{{").and_then(|(_, rest)| rest.split_once("}}")) else {
                return word.to_owned();
            };
            let values: Option<Vec<_>> = self.values(blank).iter().map(|value| tool.shell.filling(value)).collect();
            let values = values.filter(|values| !values.is_empty()).unwrap_or_else(|| vec![self.leave(blank)]);
            values.iter().map(|value| fill(word, |_, _| value.clone())).collect::<Vec<_>>().join(" ")
        };
        tool.in_unit(template.split(' ').map(word).collect::<Vec<_>>().join(" "))
    }

    /// Inside quotes a blank takes any text, and outside them only a reference.
    fn hcl(&mut self, template: &str, remedy: &Remedy) -> String {
        fill(template, |blank, before| {
            let value = remedy.blanks.get(blank).and_then(|values| values.first());
            let written = value.and_then(|value| {
                let inside = || hcl_string(value).map(|quoted| quoted[1..quoted.len() - 1].to_owned());
                if before.ends_with('"') { inside() } else { hcl_reference(value) }
            });
            written.unwrap_or_else(|| self.leave(blank))
        })
    }
}

/// `filling` gets each blank's name, and the text before it.
fn fill(template: &str, mut filling: impl FnMut(&str, &str) -> String) -> String {
    let mut pieces = template.split("{{");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for (blank, after) in pieces.filter_map(|piece| piece.split_once("}}")) {
        let filled = filling(blank, &text);
        text.extend([&filled, after]);
    }
    text
}

/// An address as HCL writes it, if it is nothing but names and literal keys.
fn hcl_reference(address: &str) -> Option<String> {
    let (mut written, mut rest) = (String::new(), address);
    while !rest.is_empty() && !is_masked(address) && !address.contains(is_invisible) {
        let (name, after) = rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len()));
        written += Some(name).filter(|name| is_identifier(name))?;
        rest = after;
        if let Some(inside) = rest.strip_prefix('[') {
            let (key, after) = match unquote(inside) {
                Some((key, after)) => (hcl_string(&key)?, after.strip_prefix(']')?),
                None => inside
                    .split_once(']')
                    .and_then(|(index, after)| Some((index.parse::<u64>().ok()?.to_string(), after)))?,
            };
            written.extend(["[", &key, "]"]);
            rest = after;
        }
        let Some(next) = rest.strip_prefix('.') else { return rest.is_empty().then_some(written) };
        written.push('.');
        rest = next;
    }
    None
}

/// The lines that both sides start and end with are context.
fn hunk(Edit { file, line, old, new }: &Edit) -> String {
    let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    let head = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(old, new)| old == new).count();
    let parts = [
        ("  ", &old[..head]),
        ("- ", &old[head..old.len() - tail]),
        ("+ ", &new[head..new.len() - tail]),
        ("  ", &old[old.len() - tail..]),
    ];
    let lines =
        parts.into_iter().flat_map(|(sign, lines)| lines.iter().map(move |line| [sign, &visible_line(line)].concat()));
    [format!("# {}:{line}", visible(file))].into_iter().chain(lines).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_and_keys_make_a_reference() {
        let written = hcl_reference(r#"module.a["${x}"].demo_item.b[0]"#);
        assert_eq!(written.unwrap(), r#"module.a["$${x}"].demo_item.b[0]"#);
        for text in ["", "a.", "a.b\n}", "a[file(1)]", r#"a["(sensitive)"]"#, "a.b c", r#"a["k"]x"#] {
            assert_eq!(hcl_reference(text), None, "{text}");
        }
    }
}
