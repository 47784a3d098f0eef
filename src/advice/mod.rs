//! What to do about a finding.
//!
//! All of it is a pure function of a redacted [`Finding`], which may come from a stranger's link. So sentences hold
//! only our words and checked identifiers, with backticks around code, and the user's text is quoted inside [`Code`].

mod blanks;
mod errors;
mod fix;
mod known;
mod places;
mod quoting;
mod setting;
mod shell;
#[cfg(test)]
mod tests;
mod tracker;
pub mod traps;
mod upstream;
mod values;

use self::blanks::Blanks;
pub use self::errors::{ErrorStep, error_step};
use self::fix::Fix;
pub use self::known::{standing, why_matched};
use self::setting::Moment;
pub use self::setting::{Setting, Tool};
pub use self::shell::Shell;
pub use self::upstream::upstream;
pub use crate::catalogue::Rerun;
use crate::catalogue::{self, Blame, GENERAL, Outlook, Pattern, Recipe, TypeAttributes, UsualRemedy, When};
use crate::explain::{Basis, Confidence, Finding};
use crate::model::{Engine, Kind, Mode, is_vendored_path};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Advice {
    pub blame: Option<(Blame, String)>,
    /// Only where something has failed.
    pub rerun: Option<(Rerun, String)>,
    /// How to get this change through, in the order to try.
    pub unblock: Vec<Remedy>,
    /// How to stop it recurring.
    pub prevent: Vec<Remedy>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Remedy {
    pub text: String,
    pub code: Option<Code>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Code {
    /// `shell`, `hcl`, or `diff` for text to replace.
    pub language: &'static str,
    pub text: String,
}

/// One finding, and what decides which remedies suit it.
struct Situation<'a> {
    finding: &'a Finding,
    setting: Setting<'a>,
    pattern: Option<&'static Pattern>,
    moment: Moment,
    blanks: Blanks<'a>,
    fix: Option<Fix<'a>>,
}

pub fn advise(finding: &Finding, setting: Setting<'_>) -> Advice {
    let pattern = finding.pattern.as_deref().and_then(catalogue::pattern);
    let (moment, blanks, fix) = (Moment::of(finding), Blanks::of(finding, setting), Fix::of(finding));
    // Two plans may differ because someone meant them to, and then there is nothing to mend.
    if moment == Moment::Silent && pattern.is_none() {
        return Advice::default();
    }
    Situation { finding, setting, pattern, moment, blanks, fix }.advice()
}

impl Situation<'_> {
    fn advice(&self) -> Advice {
        let Self { finding, pattern, moment, ref blanks, .. } = *self;
        let blame = finding.blame.or(pattern.map(|pattern| pattern.blame));
        let mut advice = Advice {
            blame: blame.map(|blame| (blame, blanks.prose(blame_why(blame, pattern)))),
            rerun: self.rerun().map(|(answer, why)| (answer, blanks.prose(why))),
            unblock: self.usual_remedies(|it| it.unblock.as_ref()),
            prevent: self.usual_remedies(|it| it.prevent.as_ref()),
        };
        let is_stuck = moment == Moment::Foreseen || matches!(advice.rerun, Some((Rerun::No, _)));
        let (workarounds, first_general) = (self.workarounds(&advice), advice.prevent.len());
        if pattern.is_none() && finding.symptoms.first().is_some_and(|first| first.kind == Some(Kind::SensitiveChanged))
        {
            advice.unblock.extend(blanks.remedy(&GENERAL.hidden_value));
        }
        advice.unblock.extend(self.remedies(self.unblock_recipes()));
        advice.prevent.extend(self.remedies(pattern.map_or(&GENERAL.unexplained_prevent, |pattern| &pattern.prevent)));
        if is_stuck {
            advice.unblock.extend(workarounds);
        } else {
            advice.prevent.splice(first_general..first_general, workarounds);
        }
        self.put_foreign_edits_last(&mut advice);
        self.add_upgrade(&mut advice, is_stuck);
        advice.unblock.extend(self.untaint());
        if moment.has_applied() && !advice.makes_a_plan() {
            advice.unblock.extend(blanks.remedy(&GENERAL.replan));
        }
        if finding.basis == Basis::Reported && finding.confidence == Confidence::Possible && pattern.is_some() {
            advice.hedge(moment);
        }
        advice
    }

    fn rerun(&self) -> Option<(Rerun, &'static str)> {
        let told = |Outlook { answer, why }| (answer, why);
        Some(match (self.moment, self.pattern) {
            (Moment::Foreseen | Moment::Silent, _) => return None,
            (Moment::Reading, _) => (Rerun::No, "The provider gives the same answer to the same question."),
            (Moment::Planning, _) => (Rerun::No, "The plan itself is rejected, and will be again."),
            (Moment::FinalPlan, Some(pattern)) => told(pattern.rerun),
            (Moment::AfterApply, Some(pattern)) => told(pattern.rerun_after_apply()),
            (Moment::FinalPlan, None) => (Rerun::Maybe, "It often helps, as values that were unknown are now known."),
            (Moment::AfterApply, None) => {
                (Rerun::Maybe, "The change may have been made. A new plan shows what is left.")
            }
        })
    }

    fn unblock_recipes(&self) -> &'static [Recipe] {
        let is_data = self.finding.address.as_ref().is_some_and(|address| address.mode() != Mode::Managed);
        match (self.pattern, self.moment) {
            (_, Moment::Reading) if is_data => &GENERAL.data_source_unblock,
            (_, Moment::Reading) => &GENERAL.refresh_unblock,
            (Some(pattern), _) => &pattern.unblock,
            (None, _) => &GENERAL.unexplained_unblock,
        }
    }

    fn has_fix(&self) -> bool {
        self.fix.as_ref().is_some_and(Fix::is_exact)
    }

    fn suits(&self, recipe: &Recipe) -> bool {
        recipe.when.iter().all(|when| match when {
            When::Foreseen => matches!(self.moment, Moment::Foreseen | Moment::Planning),
            When::Failed => matches!(self.moment, Moment::FinalPlan | Moment::AfterApply),
            When::FinalPlan => self.moment == Moment::FinalPlan,
            When::AfterApply => self.moment == Moment::AfterApply,
            When::NoFix => !self.has_fix(),
            When::HasSource => self.blanks.has_upstream(),
            When::NoSource => !self.blanks.has_upstream(),
            When::Settable => !self.finding.symptoms.first().is_some_and(values::is_computed),
            When::HasCode => true,
        })
    }

    fn remedies(&self, recipes: &[Recipe]) -> Vec<Remedy> {
        recipes.iter().filter(|recipe| self.suits(recipe)).filter_map(|recipe| self.blanks.remedy(recipe)).collect()
    }

    /// The remedies for the type that fails, or for one that the value comes from.
    fn usual_remedies(&self, recipe_of: fn(&UsualRemedy) -> Option<&Recipe>) -> Vec<Remedy> {
        let fails_at = |place: &TypeAttributes| {
            self.finding.symptoms.first().is_some_and(|first| place.covers(first.address.resource_type(), &first.path))
        };
        let fitted = |usual: &UsualRemedy| {
            let recipe = recipe_of(usual).filter(|recipe| self.suits(recipe))?;
            let blanks = match &usual.source {
                Some(place) => &self.blanks.about(place)?,
                None => &self.blanks,
            };
            let remedy = blanks.remedy(recipe)?;
            Some(Remedy { text: format!("{} {}", remedy.text, usual.cost), ..remedy })
        };
        catalogue::usual_remedies(self.finding.pattern.as_deref())
            .filter(|usual| usual.resource.as_ref().is_none_or(fails_at))
            .filter_map(fitted)
            .collect()
    }

    /// Someone who is known to lack a fix needs that, and no workaround.
    fn workarounds(&self, advice: &Advice) -> Vec<Remedy> {
        let needs_fix = self.fix.as_ref().is_some_and(|fix| fix.is_exact() && fix.is_lacking());
        if needs_fix { Vec::new() } else { known::workarounds(self.finding, advice) }
    }

    /// The next `init` undoes an edit to a downloaded module, so every other way out comes first.
    fn put_foreign_edits_last(&self, advice: &mut Advice) {
        let Finding { declared, chain, .. } = self.finding;
        let mut places = declared.iter().map(|it| &it.block).chain(chain.iter().filter_map(|it| it.location.as_ref()));
        let is_all_foreign = places.clone().all(|place| is_vendored_path(&place.file));
        if !places.any(|place| is_vendored_path(&place.file)) {
            return;
        }
        let is_foreign_edit = |remedy: &Remedy| {
            let edit = remedy.code.as_ref().filter(|code| code.language != "shell");
            edit.is_some_and(|code| places::file_named_in(&code.text).map_or(is_all_foreign, is_vendored_path))
        };
        for remedies in [&mut advice.unblock, &mut advice.prevent] {
            remedies.sort_by_key(is_foreign_edit);
            if let Some(at) = remedies.iter().position(is_foreign_edit) {
                remedies.insert(at, Remedy { text: GENERAL.foreign_module.into(), code: None });
            }
        }
    }

    /// An upgrade that fixes this very failure leads the ways to stop it, unless the failure is only a guess.
    /// It is first aid too where nothing else gets the change through.
    fn add_upgrade(&self, advice: &mut Advice, is_stuck: bool) {
        let Some(fix) = &self.fix else { return };
        let mut remedy = fix.remedy(self.setting.tool);
        if let Some(first_aid) = Fix::first_aid(self.finding).filter(|_| is_stuck) {
            advice.unblock.insert(0, first_aid.remedy(self.setting.tool));
            if first_aid.release() == fix.release() {
                remedy =
                    Remedy { text: format!("Stay on {} or later once you have upgraded.", fix.release()), code: None };
            }
        }
        let leads = fix.is_exact() && (fix.is_lacking() || self.finding.confidence != Confidence::Possible);
        advice.prevent.insert(if leads { 0 } else { advice.prevent.len() }, remedy);
    }

    /// The engine keeps a new object whose result it rejects, and marks it for replacement.
    fn untaint(&self) -> Option<Remedy> {
        let first = self.finding.symptoms.first()?;
        let is_gone = first.kind == Some(Kind::ObjectVanished) && first.path.is_empty();
        match (self.setting.action)(&first.address) {
            _ if self.moment != Moment::AfterApply || is_gone => None,
            Some(action) => self.blanks.remedy(&GENERAL.tainted).filter(|_| action.creates()),
            None => self.blanks.remedy(&GENERAL.maybe_tainted),
        }
    }
}

/// A pattern's advice for no finding in particular, with made-up names.
pub fn in_general(pattern: &Pattern, engine: Engine) -> Advice {
    let blanks = Blanks::example(engine);
    let remedies = |recipes: &[Recipe]| recipes.iter().filter_map(|recipe| blanks.remedy(recipe)).collect();
    let (answer, why) = match (pattern.rerun, pattern.rerun_after_apply()) {
        (before, after) if before == after => (before.answer, before.why.to_owned()),
        (before, after) => (Rerun::Maybe, format!("For a final plan: {} After apply: {}", before.why, after.why)),
    };
    Advice {
        blame: Some((pattern.blame, blanks.prose(pattern.blame_why))),
        rerun: Some((answer, blanks.prose(&why))),
        unblock: remedies(&pattern.unblock),
        prevent: remedies(&pattern.prevent),
    }
}

impl Advice {
    fn makes_a_plan(&self) -> bool {
        let mut commands = self.unblock.iter().filter_map(|remedy| remedy.code.as_ref());
        commands.any(|code| code.language == "shell" && [" plan ", " apply"].iter().any(|it| code.text.contains(it)))
    }

    /// A guess at the cause must not read like an answer.
    fn hedge(&mut self, moment: Moment) {
        if let Some((_, why)) = &mut self.blame {
            why.insert_str(0, "That is, if the guess is right. ");
        }
        // A plan that was rejected is rejected again, whatever the cause.
        if let Some((answer, why)) = self.rerun.as_mut().filter(|_| moment != Moment::Planning) {
            let opening = match answer {
                Rerun::Helps => "It does if the guess is right. ",
                Rerun::No => "Not if the guess is right. ",
                Rerun::Destroys | Rerun::Maybe => return,
            };
            why.insert_str(0, opening);
            *answer = Rerun::Maybe;
        }
    }
}

fn blame_why(blame: Blame, pattern: Option<&Pattern>) -> &'static str {
    match (blame, pattern) {
        (_, Some(pattern)) if pattern.blame == blame => pattern.blame_why,
        (Blame::Provider, _) => "Its answer breaks the rules that {{engine}} holds every provider to.",
        (Blame::Engine, _) => "The fault is in {{engine}} itself, not in the provider.",
        (Blame::Configuration, _) => "The configuration gave the provider different values at plan and at apply.",
    }
}
