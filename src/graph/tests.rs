//! Following values through the sources.

use std::fmt::Write;
use std::rc::Rc;

use insta::assert_snapshot;

use super::{Graph, Neighbour};
use crate::eval::{Origin, Role, Source};
use crate::json::Lazy;
use crate::limits::Limit;
use crate::model::{Action, Address, Change, Path, Plan, RawSide, StateResource, Values};
use crate::sources::Sources;

/// A plan that creates `instances`, with `main.tf` and the module `./m`.
fn plan(main: &str, module: &str, instances: &str) -> Plan {
    let change = |address| Change::new(Address::new(address), Action::Create, Values::default());
    let changes: Vec<_> = instances.split_whitespace().map(change).collect();
    let files = [("main.tf", main), ("m/main.tf", module)].map(|(path, text)| (Some(path.into()), text.into()));
    let sources = Rc::new(Sources::new(files));
    let (plan, _) = sources.attach(&Plan { changes: changes.into(), ..Plan::default() }, &[], None);
    assert_eq!(sources.notes(), [""; 0]);
    plan
}

fn sources(plan: &Plan, graph: &Graph, user: &str) -> Vec<Source> {
    let (address, path) = Address::parse_prefix(user).unwrap();
    graph.over(plan).sources_at(&address, &Path::parse(path).unwrap())
}

/// The origins that are not fixed. `?` marks one that may supply the value, and `if` one that only selects it.
fn origins(plan: &Plan, user: &str) -> String {
    let origin = |source: Source| {
        let origin = match &source.origin {
            Origin::Resource(address, path) => format!("{address}{path}"),
            Origin::Undefined(address) => format!("undefined {address}"),
            Origin::Function | Origin::File(_) => source.functions.join(">"),
            Origin::Environment(name) => (*name).into(),
            Origin::Literal | Origin::Given(_) | Origin::InstanceKey | Origin::Mark => return None,
        };
        Some(match source.role {
            Role::Supplies => origin,
            Role::MaySupply => origin + "?",
            Role::Selects => format!("if {origin}"),
        })
    };
    let origins: Vec<_> = sources(plan, &Graph::default(), user).into_iter().filter_map(origin).collect();
    origins.join(", ")
}

const BLOCKS: &str = r#"
resource "t" "a" {}
resource "t" "b" {}
resource "t" "none" { count = 0 }
resource "t" "list" { count = 2 }
resource "t" "map" { for_each = toset(["x", "y"]) }
variable "on" { default = true }
variable "key" { default = "y" }
locals {
  object = { arn = t.a.arn, nested = { id = t.b.id }, whole = t.b }
  rows   = [{ name = "x", id = t.a.id }, { name = "y", id = t.b.id }]
  named  = { for row in local.rows : row.name => row }
}
module "m" {
  source   = "./m"
  for_each = local.named
  given    = { id = each.value.id, other = t.a.other }
}
"#;
const MODULE: &str = r#"
variable "given" {}
resource "t" "inner" { id = var.given.id }
output "both" { value = { inner = t.inner.arn, given = var.given } }
"#;
const INSTANCES: &str =
    r#"t.a t.b t.list[0] t.list[1] t.map["x"] t.map["y"] module.m["x"].t.inner module.m["y"].t.inner"#;

#[track_caller]
fn assert_origins(setting: &str, user: &str, rows: &[(&str, &str)]) {
    let wrong = |(expression, expected): &(&str, &str)| {
        let main = format!("{BLOCKS}resource \"t\" \"user\" {{\n{setting}\nv = {expression}\n}}\n");
        let plan = plan(&main, MODULE, &format!("{INSTANCES} {user}"));
        Some(origins(&plan, &format!("{user}.v")))
            .filter(|got| got != expected)
            .map(|got| format!("{expression}: {got}"))
    };
    assert_eq!(rows.iter().filter_map(wrong).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn only_the_member_that_is_used_is_followed() {
    let rows = [
        ("local.object.arn", "t.a.arn"),
        ("local.object.nested", "t.b.id"),
        (r#"local.object["whole"].tags["k"]"#, "t.b.tags.k"),
        ("local.object", "t.a.arn, t.b.id, t.b"),
        ("local.named.y.id", "t.b.id"),
        ("local.named[var.key].id", "t.b.id"),
        ("local.named[t.a.key].id", "t.a.id?, t.b.id?, if t.a.key"),
        (r#"module.m["y"].both.given.id"#, "t.b.id"),
        ("module.m.x.both.inner", r#"module.m["x"].t.inner.arn"#),
        ("local.missing", "undefined local.missing"),
    ];
    assert_origins("", "t.user", &rows);
}

#[test]
fn loops_and_splats_keep_the_attribute() {
    let rows = [
        ("t.list[*].id", "t.list[0].id, t.list[1].id"),
        ("t.list.*.id[1]", "t.list[1].id"),
        ("t.a[*].id", "t.a.id"),
        ("values(t.map)[*].arn", r#"t.map["x"].arn, t.map["y"].arn"#),
        ("[for it in t.map : it.arn]", r#"t.map["x"].arn, t.map["y"].arn"#),
        (r#"[for k, it in t.map : it.arn if k != "x"]"#, r#"t.map["y"].arn"#),
        ("[for it in t.list : it.arn if it.on]", "t.list[0].arn?, t.list[1].arn?, if t.list[0].on, if t.list[1].on"),
        ("{ for k, it in t.map : k => it.id }.y", r#"t.map["y"].id"#),
        (r#"[for k in ["y"] : t.map[k].id]"#, r#"t.map["y"].id"#),
        ("[for it in t.a.rules : it.port]", "t.a.rules, if t.a.rules"),
        ("[for m in module.m : m.both.given.id]", "t.a.id, t.b.id"),
        ("flatten([[local.rows], [{ id = t.list[0].id }]])[*].id", "t.a.id, t.b.id, t.list[0].id"),
        (r#""%{ for it in t.list }${it.ip}%{ endfor }""#, "t.list[0].ip, t.list[1].ip"),
    ];
    assert_origins("", "t.user", &rows);
}

#[test]
fn an_instance_uses_the_one_that_its_key_leads_to() {
    let counted = [
        ("t.list[count.index - 2].id", "t.list[1].id"),
        ("element(t.list[*].id, count.index)", "t.list[1].id"),
        ("element(concat([t.a.id, t.b.id], t.list[*].id), count.index)", "t.list[1].id"),
        ("t.list[count.index % length(t.list)].id", "t.list[1].id"),
    ];
    assert_origins("count = 4", "t.user[3]", &counted);
    let keyed = [("each.value.id", "t.b.id"), ("t.map[each.value.name].id", r#"t.map["y"].id"#), ("each.key", "")];
    assert_origins("for_each = local.named", r#"t.user["y"]"#, &keyed);
    assert_origins("for_each = t.map", r#"t.user["x"]"#, &[("each.value.arn", r#"t.map["x"].arn"#)]);
}

#[test]
fn a_choice_is_sure_only_where_the_configuration_decides_it() {
    let rows = [
        ("var.on ? t.a.id : t.b.id", "t.a.id"),
        ("!var.on || length(t.none) > 0 ? t.a.id : t.b.id", "t.b.id"),
        ("t.a.on ? t.a.id : t.b.id", "t.a.id?, t.b.id?, if t.a.on"),
        ("try(t.none[0].id, t.a.id, t.b.id)", "t.a.id, t.b.id?"),
        ("merge({ k = t.a.id }, { k = t.b.id }).k", "t.b.id"),
        ("merge({ k = t.a.id }, t.b.tags).k", "t.a.id?, t.b.tags?"),
        (r#"lookup(local.object, "arn", t.b.arn)"#, "t.a.arn"),
        (r#"lookup(local.object, "none", t.b.arn)"#, "t.b.arn"),
        ("one(t.none[*].id)", ""),
    ];
    assert_origins("", "t.user", &rows);
}

#[test]
fn functions_that_read_the_world_are_origins() {
    let rows = [
        (r#"sha1(file("${path.module}/a"))"#, "sha1>file, if path.module"),
        ("abspath(path.cwd)", "path.cwd"),
        (r#"templatefile("a", { id = local.object.arn })"#, "templatefile, t.a.arn"),
        (r#"formatdate("YYYY", timestamp())"#, "formatdate>timestamp"),
        (r#"upper("a")"#, ""),
    ];
    assert_origins("", "t.user", &rows);
}

#[test]
fn a_dynamic_block_is_followed_through_its_iterator() {
    let user = r#"resource "t" "user" {
      rule { port = t.a.port }
      dynamic "rule" {
        for_each = local.named
        iterator = row
        content {
          id = row.value.id
          dynamic "peer" {
            for_each = t.a.peers
            content { ip = peer.value.ip }
          }
        }
      }
      tags = { A = t.a.a, B = t.b.b }
    }"#;
    let plan = plan(&[BLOCKS, user].concat(), MODULE, &format!("{INSTANCES} t.user"));
    assert_eq!(origins(&plan, "t.user.rule[5].id"), "t.a.id, t.b.id");
    assert_eq!(origins(&plan, "t.user.rule[0].port"), "t.a.port");
    assert!(origins(&plan, "t.user.rule[0].peer[0].ip").starts_with("t.a.peers, if t.a.peers"));
    assert_eq!(origins(&plan, r#"t.user.tags["B"]"#), "t.b.b");
}

#[test]
fn each_step_has_its_line() {
    let plan = plan(BLOCKS, MODULE, INSTANCES);
    let found = sources(&plan, &Graph::default(), r#"module.m["y"].t.inner.id"#);
    let source = found.iter().find(|source| source.resource().is_some()).unwrap();
    let (via, places) = (source.via(), source.places().collect::<Vec<_>>());
    assert_snapshot!(format!("{:?}\n{places:?}", via.iter().map(Address::as_str).collect::<Vec<_>>()), @r#"
    ["module.m[\"y\"].var.given", "local.named", "local.rows"]
    [Some(m/main.tf:3), Some(main.tf:16), Some(main.tf:12), Some(main.tf:11)]
    "#);
}

#[test]
fn users_are_found_through_locals_and_modules() {
    let (plan, graph) = (plan(BLOCKS, MODULE, INSTANCES), Graph::default());
    let users = |address| -> Vec<_> {
        graph.dependents(&plan, &Address::new(address)).into_iter().map(|it| it.address).collect()
    };
    assert_eq!(users("t.b"), [Address::new(r#"module.m["y"].t.inner"#)]);
    assert_eq!(users("t.list[0]"), []);
}

#[test]
fn a_resource_waits_for_what_its_module_does() {
    let main = r#"resource "t" "a" {}
      module "base" { source = "./m" }
      module "app" {
        source     = "./m"
        depends_on = [module.base, t.a]
      }"#;
    let plan = plan(main, MODULE, "t.a module.base.t.inner module.app.t.inner");
    let mut listed = String::new();
    for wait in Graph::default().over(&plan).waits(&Address::new("module.app.t.inner")) {
        writeln!(listed, "{} {:?} {} {}", wait.holder, wait.place.unwrap(), wait.named, wait.instances[0]).unwrap();
    }
    assert_eq!(listed, "module.app main.tf:5 module.base module.base.t.inner\nmodule.app main.tf:5 t.a t.a\n");
}

#[test]
fn of_thousands_that_state_records_as_users_only_the_real_one_is_listed() {
    const COUNT: usize = 3_000;
    let keys = "{ for it in flatten([for at in range(3) : [for more in range(1000) : at * 1000 + more]]) : it => it }";
    let main = format!(
        "locals {{ keys = {keys} }}
        resource \"t\" \"a\" {{ for_each = local.keys }}
        resource \"t\" \"user\" {{\nfor_each = local.keys\nv = t.a[each.key].id\n}}"
    );
    let instances: Vec<_> = (0..COUNT).map(|at| format!(r#"t.a["{at}"] t.user["{at}"]"#)).collect();
    let mut plan = plan(&main, "", &instances.join(" "));
    let recorded = |at| StateResource {
        address: Address::new(&format!(r#"t.user["{at}"]"#)),
        values: RawSide::default(),
        depends_on: Lazy::new(String::from(r#"["t.a"]"#).into(), |_| Ok(vec![Address::new("t.a")])),
        is_tainted: false,
    };
    plan.state = (0..COUNT).map(recorded).collect();
    let users = Graph::default().dependents(&plan, &Address::new(r#"t.a["7"]"#));
    assert_eq!(users, [Neighbour { address: Address::new(r#"t.user["7"]"#), inferred: false }]);
}

/// `t.user.v` is the last of `count` locals, each made from the one before as `step` says.
fn chain(count: usize, step: &str) -> (Vec<Source>, Vec<Limit>) {
    let mut main = format!("resource \"t\" \"user\" {{ v = local.l{count} }}\nlocals {{\nl0 = t.a.id\n");
    (0..count).for_each(|at| writeln!(main, "l{} = {}", at + 1, step.replace('@', &format!("local.l{at}"))).unwrap());
    let (plan, graph) = (plan(&(main + "}"), "", "t.a t.user"), Graph::default());
    (sources(&plan, &graph, "t.user.v"), graph.limits(&plan).into_iter().collect())
}

#[test]
fn many_ways_to_one_local_are_followed_once() {
    let (found, limits) = chain(20, "[@, @]");
    assert_eq!((found.iter().filter_map(Source::resource).count(), limits), (1, vec![]));
}

#[test]
fn a_limit_that_is_hit_is_told() {
    // A build without optimisation needs more stack than a test's thread has.
    let deep = std::thread::Builder::new().stack_size(16 << 20).spawn(|| chain(5_000, "@").1);
    assert_eq!(deep.unwrap().join().unwrap(), [Limit::TraceDepth]);
    assert_eq!(chain(40, "length(@) > 0 ? [@, @] : []").1, []);
    assert_eq!(chain(40, "[@, @, length([@, @]) > 0 ? 1 : 2]").1, [Limit::EvaluationSteps]);
}

#[test]
fn locals_that_refer_to_each_other_come_to_an_end() {
    let main = "locals {\na = local.b.x ? local.b : t.a.id\nb = local.a.y\n}\nresource \"t\" \"user\" { v = local.a }";
    assert_eq!(origins(&plan(main, "", "t.a t.user"), "t.user.v"), "t.a.id?");
}
