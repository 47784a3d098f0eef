//! Terragrunt's `json` log format, whose records each hold a piece of one unit's output, cut anywhere.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Deserialize)]
struct Record {
    level: String,
    #[serde(rename = "working-dir")]
    unit: String,
    msg: String,
}

/// The log as Terragrunt's default format would have it, unit by unit. `None` for any other text.
pub fn to_lines(text: &str) -> Option<String> {
    memchr::memmem::find(text.as_bytes(), br#""working-dir":"#)?;
    let (mut others, mut outputs) = (String::new(), BTreeMap::<_, String>::new());
    for line in text.lines() {
        let record = line.find('{').and_then(|brace| serde_json::from_str::<Record>(&line[brace..]).ok());
        match record.filter(|record| matches!(record.level.as_str(), "stdout" | "stderr")) {
            // Standard output sorts first.
            Some(Record { level, unit, msg }) => outputs.entry((unit, level == "stderr")).or_default().push_str(&msg),
            None => others.extend([line, "\n"]),
        }
    }
    let lines = outputs.iter().flat_map(|((unit, _), output)| output.lines().map(move |line| (unit, line)));
    let prefixed: String = lines.flat_map(|(unit, line)| ["[", unit, "] terraform: ", line, "\n"]).collect();
    (!prefixed.is_empty()).then(|| prefixed + &others)
}
