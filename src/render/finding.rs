//! What is said about one finding.

use super::Block;
use crate::protocol::{
    Answer, Basis, ChainNode, Confidence, EntryRef, FindingCard, MatchedIssue, Span, Step, SymptomCard, UpstreamCard,
    unified,
};
use crate::respond::words::{counted, prose};

/// `state` says what the next apply would destroy, so it comes before any command.
pub(super) fn blocks(card: FindingCard, state: Vec<Block>, most_places: usize) -> Vec<Block> {
    let basis = match card.basis {
        Basis::Reported => "from the error",
        Basis::Compared => "from the two plans",
        Basis::Predicted if card.is_rehearsed => "rehearsed",
        Basis::Predicted => "foreseen",
        Basis::Unrecognised => "from a newer plandiff",
    };
    let confidence = match card.confidence {
        Confidence::Confirmed => "confirmed",
        Confidence::Likely => "likely",
        Confidence::Possible => "possible",
    };
    let mut title = prose(&format!("Finding {}", card.index + 1));
    title.extend(card.unit.into_iter().flat_map(|unit| [Span::Words(" in ".into()), Span::Code(unit)]));
    title.extend(prose(&format!(": {} ({basis}, {confidence})", card.title)));
    let mut blocks = vec![Block::Heading(2, title), Block::Paragraph(card.verdict)];
    let written = card.source.map(|source| Block::Labelled("In the configuration", vec![Span::Code(source.location)]));
    if (card.basis, card.confidence) == (Basis::Predicted, Confidence::Possible) && !card.is_rehearsed {
        // A guess gets its reasons and one remedy, but no page of advice.
        blocks.extend(card.evidence.into_iter().map(Block::Bullet));
        let others = card.symptoms.iter().skip(1).map(|symptom| place(&symptom.place));
        also_affected(
            &mut blocks,
            others.chain(card.more_places.iter().cloned().map(Span::Code)).collect(),
            most_places,
        );
        let remedy = card.unblock.into_iter().chain(card.prevent).take(1);
        titled(&mut blocks, "Before you apply", remedy.enumerate().flat_map(step));
        return blocks.into_iter().chain(state).collect::<Vec<_>>();
    }
    let is_of_shown_resource = |place: &str| {
        let mut paths = card.symptoms.iter().filter_map(|symptom| place.strip_prefix(&symptom.place.address));
        paths.any(|path| path.is_empty() || path.starts_with('.'))
    };
    let elsewhere =
        card.more_places.iter().filter(|place| !is_of_shown_resource(place)).cloned().map(Span::Code).collect();
    blocks.extend(card.symptoms.into_iter().flat_map(symptom));
    blocks.extend(card.more_symptoms.map(Block::Paragraph));
    blocks.extend(written);
    also_affected(&mut blocks, elsewhere, most_places);
    titled(&mut blocks, "From cause to symptom", card.chain.into_iter().enumerate().map(chain_node));
    blocks.extend(state);
    blocks.extend(card.blame.map(|it| answer("Whose bug", it)));
    blocks.extend(card.rerun.map(|it| answer("Does running it again help", it)));
    let is_ahead = card.basis == Basis::Predicted && card.confidence != Confidence::Confirmed;
    let now = if is_ahead { "Before you apply" } else { "Unblock now" };
    titled(&mut blocks, now, card.unblock.into_iter().enumerate().flat_map(step));
    titled(&mut blocks, "Stop it recurring", card.prevent.into_iter().enumerate().flat_map(step));
    titled(&mut blocks, "Known issues", card.issues.into_iter().flat_map(issue));
    titled(&mut blocks, "Evidence", card.evidence.into_iter().map(Block::Bullet));
    let alternatives =
        card.alternatives.into_iter().map(|it| [prose(&format!("{}. ", it.title)), it.decided_by].concat());
    titled(&mut blocks, "It could also be", alternatives.map(Block::Bullet));
    titled(&mut blocks, "Report it", card.upstream.into_iter().flat_map(upstream));
    blocks
}

fn also_affected(blocks: &mut Vec<Block>, places: Vec<Span>, most: usize) {
    let left_out = places.len().saturating_sub(most);
    let rest =
        (left_out > 0).then(|| prose(&format!("{}, which `--format text` lists.", counted(left_out, "more place"))));
    let listed = places.into_iter().take(most).map(|place| vec![place]);
    titled(blocks, "Also affected", listed.chain(rest).map(Block::Bullet));
}

/// Adds a heading and its content, if there is any.
pub(super) fn titled(blocks: &mut Vec<Block>, title: &str, content: impl Iterator<Item = Block>) {
    let mut content = content.peekable();
    blocks.extend(content.peek().map(|_| Block::Heading(3, prose(title))));
    blocks.extend(content);
}

fn place(place: &EntryRef) -> Span {
    Span::Code([place.address.as_str(), &place.path].concat())
}

fn symptom(symptom: SymptomCard) -> Vec<Block> {
    let heading = [vec![place(&symptom.place)], prose(": "), symptom.problem].concat();
    let [left, right] = symptom.columns;
    let lines = [vec![format!("# (-) {left}  (+) {right}")], unified(&symptom.rows, symptom.total_rows)].concat();
    let rows = (!symptom.rows.is_empty()).then(|| Block::Code { language: "diff".into(), lines });
    [Block::Paragraph(heading)].into_iter().chain(rows).collect()
}

pub(super) fn chain_node((at, node): (usize, ChainNode)) -> Block {
    let separator = prose(if node.note.is_empty() { "" } else { ": " });
    let doubt = prose(if node.inferred { " (inferred)" } else { "" });
    let location = node.source.map(|it| [prose(" ("), vec![Span::Code(it.location)], prose(")")].concat());
    Block::Numbered(
        at + 1,
        [vec![place(&node.place)], location.unwrap_or_default(), separator, node.note, doubt].concat(),
    )
}

fn answer(question: &'static str, answer: Answer) -> Block {
    Block::Labelled(question, [prose(&format!("{}. ", answer.short)), answer.reason].concat())
}

pub(super) fn step((at, step): (usize, Step)) -> Vec<Block> {
    let code = step
        .code
        .map(|code| Block::Code { language: code.language, lines: code.text.lines().map(Into::into).collect() });
    [Block::Numbered(at + 1, step.text)].into_iter().chain(code).collect()
}

fn issue(found: MatchedIssue) -> Vec<Block> {
    let sentence = [found.issue.summary, found.standing, found.why].join(&Span::Words(" ".into()));
    vec![Block::Bullet(sentence), Block::Links(found.issue.links)]
}

fn upstream(upstream: UpstreamCard) -> Vec<Block> {
    let search = upstream.search.map(|link| Block::Links(vec![link]));
    search.into_iter().chain([Block::BugReport(upstream.draft)]).collect()
}
