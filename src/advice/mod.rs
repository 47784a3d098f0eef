//! What to do about a finding.
//!
//! All of it is a pure function of a redacted [`Finding`], which may come from a stranger's link. So sentences hold
//! only our words and checked identifiers, with backticks around code, and the user's text is quoted inside [`Code`].

mod blanks;
mod fix;
mod known;
mod quoting;
#[cfg(test)]
mod tests;
mod tracker;
mod upstream;

use self::blanks::Blanks;
use self::fix::Fix;
pub use self::known::{standing, why_matched};
pub use self::upstream::upstream;
pub use crate::catalogue::Rerun;
use crate::catalogue::{self, Blame, Pattern, Recipe, When};
use crate::explain::{Basis, Confidence, Finding};
use crate::model::{Check, Engine};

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
    /// `shell` or `hcl`.
    pub language: &'static str,
    pub text: String,
}

const REPLAN: Recipe = Recipe {
    when: When::Always,
    text: "Make a new plan, and read what it destroys before you apply it.",
    code: Some(("shell", "{{command}} plan -out=tfplan")),
};

const UNEXPLAINED_UNBLOCK: [Recipe; 2] = [
    Recipe {
        when: When::Failed,
        text: "Plan again, and add the new plan and the one that failed here. What differs often names the cause.",
        code: Some(("shell", "{{command}} plan -out=tfplan && {{command}} show -json tfplan > replan.json")),
    },
    Recipe {
        when: When::AfterApply,
        text: "If it was being created, the object may now exist but be tainted, and the next apply would replace it. \
               To keep it, check that it is sound and untaint it.",
        code: Some(("shell", "{{command}} untaint {{address}}")),
    },
];

const UNEXPLAINED_PREVENT: [Recipe; 2] = [
    Recipe {
        when: When::NoFix,
        text: "Try the newest provider release. If it began with an upgrade, pin the release before it.",
        code: None,
    },
    Recipe {
        when: When::FinalPlan,
        text: "If it returns, keep the engine's warnings and add them here. They name resources that broke their \
               plan without an error, and may hold secrets.",
        code: Some(("shell", "TF_LOG=WARN TF_LOG_PATH=apply.log {{command}} apply")),
    },
];

/// How far the run had got.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Moment {
    Foreseen,
    /// Two plans differ, or what was foreseen has happened, and no error is known.
    Silent,
    Planning,
    FinalPlan,
    AfterApply,
}

impl Moment {
    fn of(finding: &Finding) -> Self {
        match (finding.basis, finding.symptoms.iter().find_map(|symptom| symptom.diagnostic)) {
            (Basis::Predicted, _) if finding.confidence != Confidence::Confirmed => Self::Foreseen,
            (Basis::Predicted | Basis::Compared | Basis::Unrecognised, _) => Self::Silent,
            (Basis::Reported, Some(Check::InvalidPlan | Check::InvalidRead)) => Self::Planning,
            (Basis::Reported, Some(Check::ResultAfterApply | Check::InvalidResult)) => Self::AfterApply,
            (Basis::Reported, Some(Check::FinalPlan) | None) => Self::FinalPlan,
        }
    }

    fn calls_for(self, when: When, has_fix: bool) -> bool {
        match when {
            When::Always => true,
            When::Foreseen => matches!(self, Self::Foreseen | Self::Planning),
            When::Failed => matches!(self, Self::FinalPlan | Self::AfterApply),
            When::FinalPlan => self == Self::FinalPlan,
            When::AfterApply => self == Self::AfterApply,
            When::NoFix => !has_fix,
        }
    }

    fn rerun(self, pattern: Option<&Pattern>) -> Option<(Rerun, &'static str)> {
        Some(match (self, pattern) {
            (Self::Foreseen | Self::Silent, _) => return None,
            (Self::Planning, _) => (Rerun::No, "The plan itself is rejected, and will be again."),
            (Self::FinalPlan, Some(pattern)) => pattern.rerun,
            (Self::AfterApply, Some(pattern)) => pattern.rerun_after_apply,
            (Self::FinalPlan, None) => (Rerun::Maybe, "It often helps, as values that were unknown are now known."),
            (Self::AfterApply, None) => (Rerun::Maybe, "The change may have been made. A new plan shows what is left."),
        })
    }
}

pub fn advise(finding: &Finding, engine: Engine) -> Advice {
    let pattern = finding.pattern.as_deref().and_then(catalogue::pattern);
    let (moment, blanks) = (Moment::of(finding), Blanks::of(finding, engine));
    // Two plans may differ because someone meant them to, and then there is nothing to mend.
    if moment == Moment::Silent && pattern.is_none() {
        return Advice::default();
    }
    let fix = Fix::of(finding);
    let has_fix = fix.as_ref().is_some_and(Fix::is_exact);
    let remedies = |recipes: &[Recipe]| -> Vec<_> {
        let fitting = recipes.iter().filter(|recipe| moment.calls_for(recipe.when, has_fix));
        fitting.map(|recipe| blanks.remedy(recipe)).collect()
    };
    let blame = finding.blame.or(pattern.map(|pattern| pattern.blame));
    let mut advice = Advice {
        blame: blame.map(|blame| (blame, blanks.prose(blame_why(blame, pattern)))),
        rerun: moment.rerun(pattern).map(|(answer, why)| (answer, blanks.prose(why))),
        unblock: remedies(pattern.map_or(&UNEXPLAINED_UNBLOCK, |pattern| pattern.unblock)),
        prevent: remedies(pattern.map_or(&UNEXPLAINED_PREVENT, |pattern| pattern.prevent)),
    };
    // An upgrade comes first only where a new plan does not get past the error, and no migration comes with it.
    let rerun_gets_past = moment == Moment::Silent || matches!(advice.rerun, Some((Rerun::Helps | Rerun::Destroys, _)));
    if let Some(fix) = fix {
        let is_urgent = has_fix && !rerun_gets_past && !fix.is_major();
        if is_urgent { &mut advice.unblock } else { &mut advice.prevent }.insert(0, fix.remedy(engine));
    }
    let workarounds = if has_fix { Vec::new() } else { known::workarounds(finding) };
    if rerun_gets_past {
        advice.prevent.splice(0..0, workarounds);
    } else {
        advice.unblock.extend(workarounds);
    }
    if !matches!(moment, Moment::Planning | Moment::Foreseen) && !advice.makes_a_plan() {
        advice.unblock.push(blanks.remedy(&REPLAN));
    }
    if finding.basis == Basis::Reported && finding.confidence == Confidence::Possible && pattern.is_some() {
        advice.hedge(moment);
    }
    advice
}

/// A pattern's advice for no finding in particular, with made-up names.
pub fn in_general(pattern: &Pattern, engine: Engine) -> Advice {
    let blanks = Blanks::example(engine);
    let remedies = |recipes: &[Recipe]| recipes.iter().map(|recipe| blanks.remedy(recipe)).collect::<Vec<_>>();
    let (answer, why) = match (pattern.rerun, pattern.rerun_after_apply) {
        (before, after) if before == after => (before.0, before.1.to_owned()),
        ((_, before), (_, after)) => (Rerun::Maybe, format!("For a final plan: {before} After apply: {after}")),
    };
    Advice {
        blame: Some((pattern.blame, blanks.prose(pattern.blame_why))),
        rerun: Some((answer, blanks.prose(&why))),
        unblock: remedies(pattern.unblock),
        prevent: remedies(pattern.prevent),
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
        (Blame::Provider, _) => "It contradicted its own plan.",
        (Blame::Engine, _) => "The fault is in {{engine}} itself, not in the provider.",
        (Blame::Configuration, _) => "The configuration gave the provider different values at plan and at apply.",
    }
}
