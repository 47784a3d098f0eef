//! What CI systems, wrappers and web pages do to the engine's output.

use crate::json::quote;

/// What stands before each line. `~` stands for two digits that change, and `§` for the line's number.
pub const PREFIXES: [(&str, &str); 42] = [
    ("GitHub Actions", "2024-05-01T10:00:~.12345~Z "),
    ("GitHub's command line", "deploy (prod)\tTerraform Apply\t2024-05-01T10:00:~.12345~Z "),
    ("GitHub's page with times", "Wed, 01 May 2024 10:00:~ GMT "),
    ("act", "[Deploy/apply]   | "),
    ("GitLab", "2024-05-01T10:00:~.1234~Z 01E "),
    ("Jenkins", "[2024-05-01T10:00:~.1~Z] "),
    ("Jenkins with a branch", "10:00:~  [eu-west-1] "),
    ("Azure DevOps", "2024-05-01T10:00:~.12345~Z ##[error]"),
    ("TeamCity", "[10:00:~]W:\t [Step 3/4] "),
    ("Bamboo", "error\t01-May-2024 10:00:~\t"),
    ("Octopus", "10:00:~   Error    |       "),
    ("Buildkite", "\x1b_bk;t=17145576~000\x07"),
    ("Cloud Build", "Step #2 - \"Apply\": "),
    ("CloudWatch", "17145576~000\t"),
    ("Spacelift", "[01HX5ZZKBKACTAV9WEVGEMMVRZ] "),
    ("Terragrunt", "10:00:~.1~ STDERR [live/app] terraform: "),
    ("Terragrunt in colour", "\x1b[0;90m10:00:~.1~\x1b[0m \x1b[0;31mSTDERR\x1b[0m \x1b[0;36mtofu: \x1b[0m"),
    ("Terragrunt with a module prefix", "[/builds/infra/app] "),
    ("Terratest", "TestStack/deploy 2024-05-01T10:00:~+02:00 logger.go:66: "),
    ("CDKTF", "[2024-05-01T10:00:~.1~] [ERROR] default - "),
    ("a stack's name", "network-stack  "),
    ("Docker Compose", "terraform_1  | "),
    ("BuildKit", "#14 §.3~ "),
    ("containerd", "2024-05-01T10:00:~.1234567~Z stderr F "),
    ("syslog", "May  1 10:00:~ runner-7 deploy[4021]: "),
    ("a twelve-hour clock", "5/1/2024 10:00:~ AM "),
    ("Python's logging", "2024-05-01 10:00:~,1~ - deploy - ERROR - "),
    ("the time elapsed", "[§.~s] "),
    ("logrus", "ERRO[00~] "),
    ("logfmt without quotes", "level=error msg="),
    ("a level", "ERROR "),
    ("Packer", "==> null.deploy: "),
    ("a provisioner", "null_resource.deploy (local-exec): "),
    ("a Markdown quote", "> "),
    ("a quote in a quote", "> > "),
    ("a comment", "// "),
    ("a shell comment", "# "),
    ("indentation", "        "),
    ("tabs", "\t\t"),
    ("line numbers", "§ "),
    ("line numbers from cat", "    §\t"),
    ("line numbers from grep", "apply.log:§:"),
];

pub fn prefixed(prefix: &str, text: &str) -> String {
    each_line(text, |at, line| {
        prefix.replace('~', &format!("{:02}", at * 7 % 60)).replace('§', &(at + 1).to_string()) + line
    })
}

pub type Framing = (&'static str, fn(&str) -> String);

/// These keep every line and its indentation, so plan text survives them too.
pub const LOSSLESS: [Framing; 30] = [
    ("CRLF", |text| text.replace('\n', "\r\n")),
    ("CR CR LF", |text| text.replace('\n', "\r\r\n")),
    ("non-breaking spaces", |text| text.replace(' ', "\u{a0}")),
    ("a fence", |text| format!("It failed:\n\n```console\n{text}```\n\nAny ideas?\n")),
    ("Atlantis", |text| format!("Ran Apply for dir: `app` workspace: `default`\n\n```diff\n{text}```\n</details>")),
    ("colours without the escape byte", |text| text.replace('\x1b', "")),
    ("colours with a replacement character", |text| text.replace('\x1b', "\u{fffd}")),
    ("colours as less shows them", |text| text.replace('\x1b', "ESC")),
    ("colours as cat -v shows them", |text| text.replace('\x1b', "^[")),
    ("Windows-1252", |text| text.replace('│', "â”‚").replace('╷', "â•·").replace('╵', "â•µ")),
    ("code page 437", |text| text.replace('│', "Γöé").replace('╷', "Γò╖").replace('╵', "Γò╡")),
    ("Latin-1", |text| text.bytes().map(char::from).collect()),
    ("Latin-1 without its controls", |text| text.replace('│', "â").replace('╷', "â·").replace('╵', "âµ")),
    ("a box of question marks", |text| text.replace(['│', '╷', '╵'], "?")),
    ("a box of replacement characters", |text| text.replace(['│', '╷', '╵'], "\u{fffd}\u{fffd}\u{fffd}")),
    ("a box of bars", |text| text.replace('│', "|")),
    ("numbers on lines of their own", |text| each_line(text, |at, line| format!("{}\n{line}", at + 98))),
    ("Docker's JSON log", |text| {
        each_line(text, |at, line| {
            format!(r#"{{"log":{},"stream":"stderr","time":{at}}}"#, quote(&[line, "\n"].concat()))
        })
    }),
    ("a JSON logger", |text| {
        each_line(text, |at, line| format!(r#"{{"level":"info","ts":1714557600.{at},"msg":{}}}"#, quote(line)))
    }),
    ("logfmt", |text| {
        each_line(text, |at, line| match line {
            "" => format!("time=\"2024-05-01T10:00:{at:02}Z\" level=error"),
            _ => format!("time=\"2024-05-01T10:00:{at:02}Z\" level=error msg={}", quote(line)),
        })
    }),
    ("an array of lines", |text| format!("\"stderr_lines\": [\n{}]", each_line(text, |_, line| quote(line) + ","))),
    ("an array in one line", |text| {
        format!("{{\"lines\": [{}]}}", text.lines().map(quote).collect::<Vec<_>>().join(", "))
    }),
    ("a string in JSON", |text| format!(r#"fatal: [localhost]: FAILED! => {{"rc": 1, "stderr": {}}}"#, quote(text))),
    ("JSON in JSON", |text| format!(r#"{{"body":{}}}"#, quote(&format!(r#"{{"output":{}}}"#, quote(text))))),
    ("a string without its quotes", |text| format!("apply failed: {}", quote(text).trim_matches('"'))),
    ("Python's bytes", |text| {
        format!("CalledProcessError: b'{}'", text.as_bytes().escape_ascii()).replace("\\\"", "\"")
    }),
    ("a GitHub annotation", |text| format!("::error::{}", text.replace('%', "%25").replace('\n', "%0A"))),
    ("syslog's line breaks", |text| format!("May  1 10:00:00 runner deploy: {}", text.replace('\n', "#012"))),
    ("an array of records", |text| {
        let records: Vec<_> =
            text.lines().map(|line| format!(r#"{{"time":1714557600,"message":{}}}"#, quote(line))).collect();
        format!(r#"{{"events":[{}]}}"#, records.join(","))
    }),
    ("HTML", |text| format!("<pre>{}</pre>", escape_html(text))),
];

/// These move line breaks, which an error survives.
pub const REFLOWING: [Framing; 18] = [
    ("one line", |text| text.replace('\n', " ")),
    ("one line with times", |text| prefixed("2024-05-01T10:00:~.12345~Z ", text).replace('\n', " ")),
    ("one line with levels", |text| prefixed("ERROR ", text).replace('\n', " ")),
    ("a panel", |text| each_line(&text.replace(['│', '╷', '╵'], ""), |_, line| format!("│ {line:<90} │"))),
    ("a blank line after each", |text| text.replace('\n', "\n\n")),
    ("no blank lines", |text| text.replace("\n\n", "\n").replace("│ \n", "")),
    ("padding to the terminal's width", |text| each_line(text, |_, line| format!("{line:<120}"))),
    ("HTML line breaks", |text| escape_html(text).replace('\n', "<br>")),
    ("a prefix on the first line only", |text| {
        format!("[2024-05-01T10:00:00.123] [ERROR] default - {}", text.trim_start().replace('\n', "\n      "))
    }),
    ("progress in between", |text| {
        each_line(text, |at, line| format!("{line}\ndemo_db.main: Still creating... [{at}0s elapsed]"))
    }),
    ("tags without entities", |text| each_line(text, |_, line| format!("<span class=\"line\">{line}</span>"))),
    ("Markdown's hard breaks", |text| text.replace('\n', "\\\n")),
    ("colours as chalk ends them", |text| each_line(&text.replace('\x1b', ""), |_, line| format!(" [31m{line}[39m"))),
    ("a level and a thread that change", |text| {
        each_line(text, |at, line| format!("10:00:00 [pool-thread-{at}] {} {line}", ["INFO", "ERROR"][at % 2]))
    }),
    ("other output in between", |text| {
        each_line(text, |_, line| {
            format!("{line}\nReleasing state lock. This may take a few moments...\na.b (local-exec): done")
        })
    }),
    ("Python's list", |text| {
        let lines: Vec<_> =
            text.lines().map(|line| format!("'{}'", line.replace('\\', "\\\\").replace('\'', "\\'"))).collect();
        format!("stderr_lines=[{}]", lines.join(", "))
    }),
    ("a record that is cut off", |text| {
        format!(r#"{{"summary":"Error: failed","detail":{}"#, quote(text).trim_end_matches('"'))
    }),
    ("a YAML string", |text| {
        let folded = super::printer::wrap(&quote(text), 70).join("\\\n      \\ ");
        format!("status:\n  conditions:\n  - message: {folded}\n    reason: ApplyFailure\n")
    }),
];

fn each_line(text: &str, frame: impl Fn(usize, &str) -> String) -> String {
    text.lines().enumerate().map(|(at, line)| frame(at, line) + "\n").collect()
}

fn escape_html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;").replace('\'', "&#39;")
}

/// The text in every prefix and every lossless framing, each with its name.
pub fn lossless(text: &str) -> impl Iterator<Item = (&'static str, String)> {
    let prefixed = PREFIXES.into_iter().map(move |(name, prefix)| (name, prefixed(prefix, text)));
    prefixed.chain(LOSSLESS.into_iter().map(move |(name, frame)| (name, frame(text))))
}
