//! The command line.

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind, IsTerminal, Read, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, ValueEnum};
use plandiff::{Analysis, AttributePattern, Format, Gate, Input, MAX_INPUT_BYTES};

const GATE_MET: u8 = 1;
const UNUSABLE_INPUT: u8 = 2;

/// Explains "Provider produced inconsistent final plan", compares two plans, and warns before apply.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 analysed, 1 --fail-on was met, 2 an input could not be used or a gate could not check it all."
)]
struct Arguments {
    /// Plans (binary, JSON or text), logs, configuration, version output, lock files, provider schemas, directories
    /// or zip files of those, or a shared report.
    /// The first plan is A and the second is B. `-` is standard input
    #[arg(value_name = "FILE|DIR|-|LINK")]
    inputs: Vec<OsString>,

    #[arg(long, value_enum, default_value = "text")]
    format: FormatName,

    /// The address of the page that `--format link` points at
    #[arg(long, value_name = "URL", default_value = "", hide_default_value = true)]
    base_url: String,

    /// Exit with status 1 on this condition. May be repeated
    #[arg(long, value_enum, value_name = "CONDITION")]
    fail_on: Vec<GateName>,

    /// Fold the differences at this attribute path, such as `tags.Team` or `rule[*].id`. May be repeated
    #[arg(long, value_name = "PATH")]
    ignore: Vec<AttributePattern>,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatName {
    Text,
    Markdown,
    Json,
    Link,
    /// Only the `moved` blocks that would spare destroys
    Moved,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum GateName {
    /// A finding is likely or confirmed
    Likely,
    /// There is any finding
    Possible,
    /// Two plans differ in something that is not ignored
    Difference,
    /// The plan destroys or replaces a resource
    Destroy,
}

fn main() -> ExitCode {
    let mut arguments = Arguments::parse();
    if arguments.inputs.is_empty() {
        if io::stdin().is_terminal() {
            let _ = write!(io::stderr(), "{}", Arguments::command().render_help());
            return ExitCode::from(UNUSABLE_INPUT);
        }
        arguments.inputs.push("-".into());
    }

    let (mut names, mut problems) = (Vec::new(), Vec::new());
    let readable = arguments.inputs.iter().filter_map(|input| {
        let given = read(input).inspect_err(|error| problems.push(format!("{}: {error}", name(input)))).ok()?;
        names.push(name(input));
        Some(given)
    });
    let analysis = Analysis::of(readable).ignoring(arguments.ignore.clone());
    problems
        .extend(analysis.unusable_inputs().iter().map(|input| format!("{}: {}", names[input.position], input.reason)));

    if arguments.fail_on.contains(&GateName::Destroy) && !analysis.has_plan() {
        problems.push("--fail-on destroy needs a plan, and these inputs have none".into());
    }

    let report = analysis.render(&arguments.format()).unwrap_or_default();
    match io::stdout().write_all(report.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => problems.push(format!("standard output: {error}")),
        _ => {}
    }
    for message in problems.iter().cloned().chain(arguments.warnings(&analysis).map(String::from)) {
        complain(&message);
    }
    if !problems.is_empty() {
        return ExitCode::from(UNUSABLE_INPUT);
    }
    if arguments.fail_on.iter().any(|gate| analysis.meets(gate.gate())) {
        return ExitCode::from(GATE_MET);
    }
    let gaps = if arguments.fail_on.is_empty() { Vec::new() } else { analysis.gaps() };
    gaps.iter().for_each(|gap| complain(&format!("--fail-on could not check everything. {gap}")));
    if gaps.is_empty() { ExitCode::SUCCESS } else { ExitCode::from(UNUSABLE_INPUT) }
}

/// A closed or full standard error leaves nowhere to report that, and the exit status still tells the result.
fn complain(message: &str) {
    let _ = writeln!(io::stderr(), "plandiff: {message}");
}

impl Arguments {
    fn format(&self) -> Format {
        match self.format {
            FormatName::Text => Format::Text,
            FormatName::Markdown => Format::Markdown,
            FormatName::Json => Format::Json,
            FormatName::Moved => Format::Moved,
            FormatName::Link => Format::Link(self.base_url.clone()),
        }
    }

    fn warnings(&self, analysis: &Analysis) -> impl Iterator<Item = &'static str> {
        let has_nothing_to_compare = self.fail_on.contains(&GateName::Difference) && !analysis.compares_two_plans();
        let lacks_base = matches!(self.format, FormatName::Link) && self.base_url.is_empty();
        [
            has_nothing_to_compare.then_some("--fail-on difference has no effect without two plans"),
            lacks_base
                .then_some("without --base-url this is only a link's fragment; plandiff opens it when it is pasted"),
        ]
        .into_iter()
        .flatten()
    }
}

impl GateName {
    fn gate(self) -> Gate {
        match self {
            Self::Likely => Gate::Likely,
            Self::Possible => Gate::Possible,
            Self::Difference => Gate::Difference,
            Self::Destroy => Gate::Destroy,
        }
    }
}

/// A link carries its report, so nothing is ever fetched.
fn as_link(input: &OsStr) -> Option<&str> {
    input.to_str().filter(|text| text.contains("#r") && !std::path::Path::new(text).exists())
}

fn read(input: &OsStr) -> io::Result<Input> {
    if let Some(link) = as_link(input) {
        return Ok(Vec::from(link).into());
    }
    if input.to_str().is_some_and(|text| text.starts_with("https://") || text.starts_with("http://")) {
        return Err(io::Error::other("This address carries no report after its `#`, and plandiff fetches nothing."));
    }
    if input != "-" {
        return Input::from_path(input);
    }
    let mut bytes = Vec::new();
    // One byte past the limit is enough for the input to be refused.
    io::stdin().take(MAX_INPUT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes.into())
}

fn name(input: &OsStr) -> String {
    if input == "-" {
        "standard input".into()
    } else if as_link(input).is_some() {
        "the link".into()
    } else {
        input.to_string_lossy().replace(char::is_control, "\u{fffd}")
    }
}
