//! Generated data about resource types, as sorted lines of text with tabs between the columns.

use std::sync::OnceLock;

pub struct Table {
    text: &'static str,
    lines: OnceLock<Vec<&'static str>>,
}

impl Table {
    pub const fn new(text: &'static str) -> Self {
        Self { text, lines: OnceLock::new() }
    }

    pub fn lines(&self) -> &[&'static str] {
        self.lines.get_or_init(|| self.text.lines().collect())
    }

    /// The lines whose first column is `resource_type`.
    pub fn about(&self, resource_type: &str) -> &[&'static str] {
        let type_of = |line: &&'static str| line.split_once('\t').map_or(*line, |(first, _)| first);
        let rest = &self.lines()[self.lines().partition_point(|line| type_of(line) < resource_type)..];
        &rest[..rest.iter().take_while(|line| type_of(line) == resource_type).count()]
    }
}

/// The columns of a line. Those that it lacks at its end are empty.
pub fn columns<const N: usize>(line: &str) -> [&str; N] {
    let mut columns = line.split('\t');
    std::array::from_fn(|_| columns.next().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_all_lines_of_a_type_and_none_of_a_longer_name() {
        let table = Table::new("a\t1\nb\t2\nb\t3\nb_c\t4");
        assert_eq!(table.about("b"), ["b\t2", "b\t3"]);
        assert_eq!(table.about("b_c"), ["b_c\t4"]);
        assert!(table.about("b_").is_empty() && table.about("z").is_empty());
    }
}
