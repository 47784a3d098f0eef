//! Rows as the lines of a unified diff, for where there is no room for two columns.

use super::{Badge, Cell, Detail, Row, RowStatus, Segment, Shape};

impl Detail {
    pub fn to_lines(&self) -> Vec<String> {
        let item = self.item.iter().map(|item| {
            let unit = item.unit.as_ref().map(|unit| format!("[{unit}] ")).unwrap_or_default();
            format!("# {unit}{}: {}", item.address, item.action)
        });
        item.chain(unified(&self.rows, self.total_rows)).collect()
    }
}

/// Every line starts with a sign or a space, so nothing in a value can start one.
pub fn unified(rows: &[Row], total_rows: usize) -> Vec<String> {
    let more = total_rows.checked_sub(rows.len()).filter(|&more| more > 0);
    rows.iter().flat_map(lines).chain(more.map(|more| format!("  … {more} more rows"))).collect()
}

fn lines(row: &Row) -> Vec<String> {
    let (indent, label) = ("  ".repeat(row.depth), &row.label);
    let line = |sign: char, text: &str| match row.shape {
        Shape::Fold { .. } => format!("  {indent}… {label}"),
        Shape::Line => format!("{sign} {indent}| {text}"),
        Shape::Heading if text.is_empty() => format!("{sign} {indent}{label}"),
        Shape::Heading => format!("{sign} {indent}{label}: {text}"),
        Shape::Value => format!("{sign} {indent}{label} = {text}"),
    };
    let (left, right) = (text(&row.left), text(&row.right));
    let mut lines = match (row.status, row.shape) {
        (RowStatus::Added, _) => vec![line('+', &right)],
        (RowStatus::Removed, _) => vec![line('-', &left)],
        (RowStatus::Same, _) if matches!(row.right, Cell::NotShown | Cell::Absent) => vec![line(' ', &left)],
        (RowStatus::Same, _) => vec![line(' ', &right)],
        (RowStatus::Changed, Shape::Heading) if row.badges.iter().any(|badge| matches!(badge, Badge::Unseen(_))) => {
            vec![line('-', &left), line('+', &right)]
        }
        (RowStatus::Changed, Shape::Heading) if left == right => vec![line(' ', &right)],
        (RowStatus::Changed, Shape::Heading) => {
            vec![line(' ', &format!("{} -> {}", or_object(&left), or_object(&right)))]
        }
        (RowStatus::Changed, _) => vec![line('-', &left), line('+', &right)],
    };
    let badges: Vec<_> = row.badges.iter().map(badge).collect();
    if let Some(last) = lines.last_mut().filter(|_| !badges.is_empty()) {
        last.extend(["  # ", &badges.join("; ")]);
    }
    lines
}

fn or_object(caption: &str) -> &str {
    if caption.is_empty() { "{…}" } else { caption }
}

fn text(cell: &Cell) -> String {
    let segment = |segment: &Segment| match segment {
        Segment::Plain(text) | Segment::Changed(text) => text.clone(),
        Segment::Gap(chars) => format!("…({chars} characters)…"),
    };
    match cell {
        Cell::Absent => "(absent)".into(),
        Cell::Null => "null".into(),
        Cell::Unknown => "(known after apply)".into(),
        Cell::Sensitive => "(sensitive)".into(),
        Cell::NotShown => "(not shown)".into(),
        Cell::Caption(caption) => caption.clone(),
        Cell::Text(segments) => segments.iter().map(segment).collect(),
    }
}

fn badge(badge: &Badge) -> String {
    match badge {
        Badge::ForcesReplacement => "forces replacement".into(),
        Badge::Violation { rule, certain: true } => format!("not allowed: {rule}"),
        Badge::Violation { rule, certain: false } => format!("perhaps not allowed: {rule}"),
        Badge::Unseen(words) => words.clone(),
        Badge::Allowed => "allowed".into(),
        Badge::Finding(index) => format!("finding {}", index + 1),
    }
}
