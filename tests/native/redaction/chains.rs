//! Plants a secret, passes a copy through a random chain of encoders, and looks for it, decoded, in every export.

use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use flate2::Compression;
use flate2::read::{GzDecoder, ZlibDecoder};
use flate2::write::GzEncoder;
use plandiff::protocol::Scope;
use plandiff::{Analysis, Format};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::{Page, error, plan, update, with};

/// The first seven write what Terraform's functions do; the others are what templates and tools add.
#[derive(Debug, Clone, Copy)]
enum Encoder {
    UrlEncode,
    JsonEncode,
    YamlEncode,
    Base64,
    Base64Gzip,
    Utf16Le,
    Utf16,
    WrappedBase64,
    UrlSafeBase64,
    Xml,
    SingleQuoted,
    Shell,
    Hcl,
    Block,
    Sentence,
}

impl Encoder {
    const ALL: &[Self] = &[
        Self::UrlEncode,
        Self::JsonEncode,
        Self::YamlEncode,
        Self::Base64,
        Self::Base64Gzip,
        Self::Utf16Le,
        Self::Utf16,
        Self::WrappedBase64,
        Self::UrlSafeBase64,
        Self::Xml,
        Self::SingleQuoted,
        Self::Shell,
        Self::Hcl,
        Self::Block,
        Self::Sentence,
    ];

    fn encode(self, text: &str) -> String {
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        match self {
            Self::UrlEncode => {
                let escape = |byte: u8| match byte {
                    b' ' => "+".into(),
                    _ if byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) => char::from(byte).to_string(),
                    _ => format!("%{byte:02X}"),
                };
                format!("https://host/?a=1&b={}", text.bytes().map(escape).collect::<String>())
            }
            Self::JsonEncode => {
                json!({"a": [text]}).to_string().replace('<', r"\u003c").replace('>', r"\u003e").replace('&', r"\u0026")
            }
            Self::YamlEncode => format!("\"a\": {}\n", json!(text)).replace('😀', r"\U0001F600").replace(" w", "\n  w"),
            Self::Base64 => STANDARD.encode(text),
            Self::Base64Gzip => {
                let mut packed = GzEncoder::new(Vec::new(), Compression::default());
                packed.write_all(text.as_bytes()).unwrap();
                STANDARD.encode(packed.finish().unwrap())
            }
            Self::Utf16Le => format!("powershell -Enc {}", STANDARD.encode(utf16(text, u16::to_le_bytes))),
            Self::Utf16 => STANDARD.encode(utf16(&format!("\u{feff}{text}"), u16::to_be_bytes)),
            Self::WrappedBase64 => {
                let encoded = STANDARD.encode(format!("{} {text}", "-".repeat(40)));
                let lines: Vec<_> = encoded.as_bytes().chunks(64).map(|line| str::from_utf8(line).unwrap()).collect();
                format!("content: |\n  {}\nmode: 600\n", lines.join("\n  "))
            }
            Self::UrlSafeBase64 => format!("/files/{}", URL_SAFE_NO_PAD.encode(text)),
            Self::Xml => {
                let escaped =
                    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&#34;").replace('\'', "&#x27;");
                format!("<add v=\"{escaped}\"/>")
            }
            Self::SingleQuoted => format!("note: '{}'\n", text.replace('\'', "''")),
            Self::Shell => format!("echo '{}' > file", text.replace('\'', r"'\''")),
            Self::Hcl => format!("a = {}\n", json!(text)).replace("${", "$${"),
            Self::Block => format!("files:\n- body: |\n    {}\n", text.replace('\n', "\n    ")),
            Self::Sentence => format!("use {text} now"),
        }
    }
}

/// How the plan shows that it is a secret.
#[derive(Debug, Clone, Copy)]
enum Source {
    Variable,
    Marked,
    MarkedMap,
    MarkedJson,
    MarkedYaml,
    Name,
    Label,
    YamlLabel,
    Option,
    Manifest,
}

impl Source {
    const ALL: &[Self] = &[
        Self::Variable,
        Self::Marked,
        Self::MarkedMap,
        Self::MarkedJson,
        Self::MarkedYaml,
        Self::Name,
        Self::Label,
        Self::YamlLabel,
        Self::Option,
        Self::Manifest,
    ];

    /// A resource that does not change.
    fn resource(self, secret: &str) -> Value {
        let value = match self {
            Self::Variable => Value::Null,
            Self::Marked => json!(secret),
            Self::MarkedMap => json!({"dsn": secret, "user": "postgres"}),
            Self::MarkedJson => json!(json!({"dsn": secret}).to_string()),
            Self::MarkedYaml => json!(format!("db:\n  dsn: {}\n", json!(secret))),
            Self::Name => json!({"DB_PASS": secret}),
            Self::Label => json!([{"name": "JWTSecret", "value": secret}]),
            Self::YamlLabel => json!(format!("env:\n- value: {}\n  name: API_KEY\n", json!(secret))),
            Self::Option => json!(["login", "--password", secret]),
            Self::Manifest => json!({"kind": "Secret", "data": {"dsn": STANDARD.encode(secret)}}),
        };
        let is_marked = matches!(self, Self::Marked | Self::MarkedMap | Self::MarkedJson | Self::MarkedYaml);
        json!({"actions": ["no-op"], "before": {"v": value}, "after": {"v": value},
            "before_sensitive": {"v": is_marked}, "after_sensitive": {"v": is_marked}})
    }
}

/// Where the copy stands.
#[derive(Debug, Clone, Copy)]
enum Container {
    Attribute,
    MapKey,
    InstanceKey,
    Output,
    Error,
    OtherError,
    /// The other side has an earlier secret, which nothing else knows of.
    Rotated,
}

impl Container {
    const ALL: &[Self] =
        &[Self::Attribute, Self::MapKey, Self::InstanceKey, Self::Output, Self::Error, Self::OtherError, Self::Rotated];
}

/// Three words that no escape changes, so that each shows a leak, between signs that are often escaped.
fn secret() -> impl Strategy<Value = ([String; 3], String)> {
    let word = || prop_oneof!["w[a-z]{9}", "w[a-zA-Z0-9]{9}"];
    let signs = || {
        select(
            &["'", "\"", "&", "<", " & ", "\\", "%", "+", "$", "${", "é ", "😀", "!\n", "# ", "%41", "\\n", "&lt;"][..],
        )
    };
    ([word(), word(), word()], signs(), prop_oneof![signs(), Just(" "), Just("/")]).prop_map(
        |([a, b, c], first, second)| ([a.clone(), b.clone(), c.clone()], [&a, first, &b, second, &c].concat()),
    )
}

fn inputs(source: Source, container: Container, secret: &str, [earlier, copy]: [String; 2]) -> Vec<Vec<u8>> {
    let create = |after| json!({"actions": ["create"], "after": after});
    let (address, change) = match container {
        Container::Attribute => ("demo_copy.a".into(), create(json!({"a": [{"b": copy}]}))),
        Container::MapKey => ("demo_copy.a".into(), create(json!({"a": {&copy: 1}}))),
        Container::InstanceKey => (format!("demo_copy.a[{}]", json!(copy)), create(json!({}))),
        Container::Rotated => ("demo_copy.a".into(), update(json!({"a": earlier}), json!({"a": copy}))),
        _ => ("demo_copy.a".to_owned(), create(json!({}))),
    };
    let plan = plan(&[("demo_source.a", source.resource(secret)), (&address, change)]);
    let mut plan: Value = serde_json::from_slice(&plan).unwrap();
    if let Source::Variable = source {
        let configuration = json!({"root_module": {"variables": {"v": {"sensitive": true}}}});
        plan = with(plan, &json!({"variables": {"v": {"value": secret}}, "configuration": configuration}));
    }
    let log = match container {
        Container::Output => {
            plan["output_changes"] = json!({"a": create(json!(copy))});
            None
        }
        Container::Error => {
            Some(error("demo_copy.a", ".a", &format!("cty.StringVal({})", json!(copy)), "cty.StringVal(\"x\")"))
        }
        Container::OtherError => Some(format!("Error: creating a thing\n\nThe API refused {}.\n", json!(copy)).into()),
        _ => None,
    };
    [plan.to_string().into()].into_iter().chain(log).collect()
}

fn exports(inputs: Vec<Vec<u8>>) -> Vec<String> {
    let share = Page::open(inputs.clone()).share(Scope::Findings, true);
    let packed = URL_SAFE_NO_PAD.decode(share.link.split_once("#r1=").unwrap().1).unwrap();
    let link = std::io::read_to_string(ZlibDecoder::new(&packed[..])).unwrap();
    let analysis = Analysis::new(inputs);
    let forms = [Format::Json, Format::Text, Format::Markdown].map(|format| analysis.render(&format).unwrap());
    forms.into_iter().chain([link, share.markdown]).collect()
}

/// Whether `text` shows one of the words to someone who decodes all that they can. It shares no code with plandiff.
pub fn shows(text: &str, words: &[String], depth: usize) -> bool {
    if words.iter().any(|word| text.contains(word)) {
        return true;
    }
    let mut text = text.to_owned();
    for _ in 0..4 {
        text = text.replace("%25", "%").replace("%5C", "\\").replace(r"\\", "\\");
    }
    let text =
        text.replace('+', if text.contains("%0A++") { "" } else { "+" }).replace("%0A", "\n").replace("\\n", "\n");
    let text = text.replace("%2B", "+").replace("%2F", "/").replace('-', "+").replace('_', "/");
    let joined: String = text.lines().map(str::trim_start).collect();
    let mut runs =
        joined.split(|c: char| !c.is_ascii_alphanumeric() && !"+/".contains(c)).filter(|run| run.len() >= 12);
    depth > 0
        && runs.any(|run| {
            (0..4).chain(run.find("H4sI")).any(|start| {
                let padded = format!("{}{}", &run[start..], "A".repeat((4 - (run.len() - start) % 4) % 4));
                let (bytes, mut unpacked) = (STANDARD_NO_PAD.decode(padded).unwrap(), Vec::new());
                let _ = GzDecoder::new(&bytes[..]).read_to_end(&mut unpacked);
                shows(&String::from_utf8_lossy(&[bytes, unpacked].concat()).replace('\0', ""), words, depth - 1)
            })
        })
}

proptest! {
    #![proptest_config(ProptestConfig {
        // PROPTEST_RNG_SEED and PROPTEST_CASES try other chains.
        rng_seed: Some(ProptestConfig::default().rng_seed).filter(|seed| *seed != RngSeed::Random).unwrap_or(RngSeed::Fixed(1)),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_chain_of_encoders_carries_a_secret_into_an_export(
        (words, secret) in secret(),
        (earlier_words, earlier) in secret(),
        source in select(Source::ALL),
        chain in prop::collection::vec(select(Encoder::ALL), 0..5),
        container in select(Container::ALL),
    ) {
        let copies = [earlier, secret.clone()].map(|text| chain.iter().fold(text, |text, encoder| encoder.encode(&text)));
        // The search below proves nothing unless it finds the secret in what went in.
        prop_assume!(shows(&json!(copies[1]).to_string(), &words, chain.len()));
        let (words, shown) = ([words, earlier_words].concat(), exports(inputs(source, container, &secret, copies)));
        prop_assert!(shows(&shown[0], &["sensitive".into()], chain.len()), "the copy did not reach the report: {}", shown[0]);
        for export in shown {
            prop_assert!(!shows(&export, &words, chain.len()), "{export}");
        }
    }
}
