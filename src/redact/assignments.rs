//! Finds the value that text gives to a secret's name: in scripts, settings, command lines, markup and messages.

use std::ops::Range;

use super::looks::{could_be_secret, is_plain};
use super::range_of;

/// No more of a line is looked at before a name, which keeps the search linear.
const LOOK_BACK: usize = 256;
const QUOTES: [char; 2] = ['"', '\''];
const BLANKS: [char; 2] = [' ', '\t'];
const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// The whole value of the name that stands at `name`.
pub fn value_of(text: &str, name: Range<usize>) -> Option<Range<usize>> {
    let before = &text[text.floor_char_boundary(name.start.saturating_sub(LOOK_BACK))..name.start];
    let lead = before.rsplit('\n').next()?;
    let value = Assignment { lead, name: &text[name.clone()], rest: &text[name.end..] }.value()?;
    could_be_secret(value).then(|| range_of(value, text))
}

struct Assignment<'a> {
    /// What its line has before it.
    lead: &'a str,
    name: &'a str,
    /// All text after it.
    rest: &'a str,
}

impl<'a> Assignment<'a> {
    fn value(&self) -> Option<&'a str> {
        // The name has run into an escape, and is met again once that is undone.
        if self.lead.ends_with('\\') && self.name.starts_with(['n', 'r', 't']) {
            return None;
        }
        if self.lead.ends_with('<') {
            return self.rest.strip_prefix('>').map(|content| until(content, &['<']).trim());
        }
        let after = self.rest.trim_start_matches(QUOTES).trim_start_matches(']').trim_start_matches(BLANKS);
        if let Some(value) =
            after.strip_prefix("=>").or_else(|| after.strip_prefix(":=")).or_else(|| after.strip_prefix('='))
        {
            self.after_equals(value)
        } else if let Some(value) = after.strip_prefix(':') {
            self.after_colon(value)
        } else if self.name.starts_with('-') && self.rest.starts_with(BLANKS) {
            let value = self.rest.trim_start_matches([' ', '\t', '\\', '\n']);
            quoted(value).or_else(|| Some(word(value)).filter(|word| !word.starts_with(['-', '<', '|', '&'])))
        } else {
            self.beside_label()
        }
    }

    /// `PASSWORD=x`, `password = x y`, `?token=x&…` or `;Password=x y;…`.
    fn after_equals(&self, after: &'a str) -> Option<&'a str> {
        let value = after.trim_start_matches(BLANKS);
        let is_spaced = value.len() < after.len();
        if value.starts_with(['=', '{', '[', '\\'])
            || value.starts_with("<<")
            || (is_spaced && self.rest.starts_with('='))
        {
            return None;
        }
        if let Some(inside) = quoted(value) {
            return Some(inside);
        }
        let value = match self.lead.chars().next_back() {
            Some('?' | '&') => until(word(value), &['&']),
            Some(';') => until(value, &[';', '"', '\n', '\r']),
            Some(quote @ ('"' | '\'')) if !self.rest.starts_with(quote) => until(value, &[quote, '\n']),
            // In a script, a command may follow the value.
            _ if self.starts_line() && (is_spaced || !is_command(line(value))) => line(value),
            _ => word(value),
        };
        Some(value).filter(|value| !is_expression(value))
    }

    /// `password: x y`, `"password": "x"`, or a block scalar. In a sentence, a colon mostly comes before a reason.
    fn after_colon(&self, after: &'a str) -> Option<&'a str> {
        let value = after.trim_start_matches(BLANKS);
        if let Some(inside) = quoted(value) {
            return Some(inside);
        }
        // A bare colon joins the parts of an ARN or of an IAM action.
        if value.len() == after.len() || value.starts_with(['{', '[', '\\', '#']) || value.starts_with("!Ref ") {
            return None;
        }
        if self.starts_line() && !self.is_error_code(line(value)) {
            return self.scalar(value);
        }
        let opener = self.lead.trim_end().chars().next_back();
        match opener {
            Some('{' | ',') if self.lead.contains('{') => Some(until(value, &[',', '}', '\n']).trim_end()),
            Some(quote @ ('"' | '\'')) if self.lead.ends_with(quote) && !self.rest.starts_with(quote) => {
                Some(until(value, &[quote, '\n']))
            }
            _ => {
                let first = word(value).trim_end_matches([':', ',', '.']);
                let is_identifier = self.name.contains('_') || !self.name.contains(char::is_lowercase);
                let is_secret = is_identifier || !is_plain(first.trim_matches(['(', ')']));
                (is_secret && !value[first.len()..].starts_with(':')).then_some(first)
            }
        }
    }

    /// A YAML scalar without quotes. It goes on in the lines that are indented further than its name.
    fn scalar(&self, value: &'a str) -> Option<&'a str> {
        let first = line(value);
        let is_block = first.starts_with(['|', '>']) && word(first).len() <= "|2-".len();
        if !is_block && let Some((content, _comment)) = first.split_once(" #").filter(|_| could_be_secret(first)) {
            return Some(content.trim_end());
        }
        let is_alias = first.strip_prefix('*').is_some_and(|anchor| is_plain(anchor) && !anchor.contains(' '));
        let is_inside = |line: &&str| line.trim().is_empty() || line.len() - line.trim_start().len() > self.lead.len();
        let mut lines = value.split_inclusive('\n');
        let head = lines.next().filter(|_| !first.is_empty() && !is_alias)?.len();
        let end = head + lines.take_while(is_inside).map(str::len).sum::<usize>();
        Some(value[if is_block { head } else { 0 }..end].trim())
    }

    /// `name: DB_PASSWORD` with `value: x` after it, in YAML, HCL or XML.
    fn beside_label(&self) -> Option<&'a str> {
        let label = self.lead.trim_end_matches(['"', '\'', ' ', ':', '=']);
        ["name", "Name", "key", "Key"].iter().any(|key| label.ends_with(key)).then_some(())?;
        let gap = self.rest.len() - self.rest.trim_start_matches(['"', '\'', ',', ' ', '\t', '\r', '\n']).len();
        let end = gap + "value".len();
        let name = self.rest.get(gap..end).filter(|name| name.eq_ignore_ascii_case("value"))?;
        let lead = self.rest[..gap].rsplit('\n').next()?;
        Assignment { lead, name, rest: &self.rest[end..] }.value()
    }

    fn starts_line(&self) -> bool {
        let lead = self.lead.trim_start_matches([' ', '\t', '-', '#']);
        matches!(lead, "" | "export " | "ENV " | "set ") || (lead.len() == 1 && self.rest.starts_with(lead))
    }

    /// `ExpiredToken: The security token has expired`.
    fn is_error_code(&self, value: &str) -> bool {
        let capitals = self.name.matches(char::is_uppercase).count();
        self.name.starts_with(char::is_uppercase)
            && (2..self.name.len() / 2).contains(&capitals)
            && value.split(' ').take(4).filter(|word| is_plain(word)).count() == 4
    }
}

fn until<'a>(text: &'a str, ends: &[char]) -> &'a str {
    &text[..text.find(ends).unwrap_or(text.len())]
}

fn line(text: &str) -> &str {
    until(text, &LINE_ENDS).trim_end()
}

fn word(text: &str) -> &str {
    until(text, &[' ', '\t', '\n', '\r']).trim_end_matches([';', ',', '"', '\''])
}

/// What stands between the quotes that `text` starts with, or up to the end of the line if they never close.
fn quoted(text: &str) -> Option<&str> {
    let quote = text.chars().next().filter(|first| QUOTES.contains(first))?;
    let inside = &text[1..];
    let mut chars = inside.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        let is_escape = (c == '\\' && quote == '"') || (c == quote && chars.peek().is_some_and(|next| next.1 == quote));
        if is_escape {
            chars.next();
        } else if c == quote {
            return Some(&inside[..at]);
        }
    }
    Some(line(inside))
}

fn is_command(line: &str) -> bool {
    let mut words = line.split(' ').skip(1);
    line.contains("; ")
        || words.any(|word| word.starts_with(['-', '$', '|', '&', '>', '<', '\\', '.', '/']) || word.contains('='))
}

/// Code that fetches a secret: `var.password`, `os.environ["TOKEN"]` or `get_token()`.
fn is_expression(value: &str) -> bool {
    let name = until(value, &['(', '[']);
    let is_call = name.len() < value.len() && value.trim_end_matches([';', ',']).ends_with([')', ']']);
    let is_name = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_.".contains(&byte));
    (is_call && is_name)
        || ["var.", "local.", "data.", "module.", "each.", "`"].iter().any(|start| value.starts_with(start))
}
