//! All that was read from one input, unit by unit.

use super::InputError;
use crate::hash::HashMap;
use crate::model::{Diagnostic, Evidence, Tolerated, UnitLabel};

pub struct Reading {
    /// The first names no unit.
    pieces: Vec<Evidence>,
    positions: HashMap<UnitLabel, usize>,
    /// Why a document in the input could not be used.
    pub left_out: Option<InputError>,
}

impl Default for Reading {
    fn default() -> Self {
        Evidence::default().into()
    }
}

impl From<Evidence> for Reading {
    fn from(evidence: Evidence) -> Self {
        Self { pieces: vec![evidence], positions: HashMap::default(), left_out: None }
    }
}

impl Reading {
    /// What the input says about a unit.
    pub fn about(&mut self, label: Option<&UnitLabel>) -> &mut Evidence {
        let Some(label) = label else { return self.common() };
        let position = *self.positions.entry(label.clone()).or_insert_with(|| {
            self.pieces.push(Evidence { label: Some(label.clone()), ..Evidence::default() });
            self.pieces.len() - 1
        });
        &mut self.pieces[position]
    }

    /// What the input says without naming a unit.
    pub fn common(&mut self) -> &mut Evidence {
        &mut self.pieces[0]
    }

    pub fn into_pieces(self) -> Vec<Evidence> {
        self.pieces
    }

    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> + Clone {
        self.pieces.iter().flat_map(|piece| &piece.diagnostics)
    }

    pub fn tolerated(&self) -> impl Iterator<Item = &Tolerated> {
        self.pieces.iter().flat_map(|piece| &piece.tolerated)
    }

    pub fn plan_count(&self) -> usize {
        self.pieces.iter().map(|piece| piece.plans.len()).sum()
    }

    /// Whether it has more than versions.
    pub fn is_substantial(&self) -> bool {
        self.pieces.iter().any(|piece| piece.has_log() || !piece.plans.is_empty() || piece.schemas.is_some())
    }

    /// The evidence of all units as one.
    #[cfg(test)]
    pub fn merged(self) -> Evidence {
        let mut all = Evidence::default();
        self.pieces.into_iter().for_each(|piece| all.append(piece));
        all
    }
}
