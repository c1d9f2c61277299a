//! The unit of a build: a material with each side to move, since steps lead from one to the other.

use std::cmp::Ordering;
use std::fmt;

use crate::rules::Variant;
use crate::tables::material::Material;

/// If both sides have the same pieces, that is one slice.
#[derive(Clone)]
pub(super) struct Pair(pub Vec<Material>);

impl Pair {
    /// Every pair of at most `pieces` pieces, in an order in which they can be solved.
    pub fn up_to(pieces: u32) -> Vec<Pair> {
        let pair = |material: Material| match material.slot().cmp(&material.passed().slot()) {
            Ordering::Less => None,
            Ordering::Equal => Some(Pair(vec![material])),
            Ordering::Greater => Some(Pair(vec![material, material.passed()])),
        };
        Material::up_to(pieces).into_iter().filter_map(pair).collect()
    }

    pub fn pieces(&self) -> u32 {
        self.0[0].pieces()
    }

    pub fn positions(&self, variant: Variant) -> u64 {
        self.0.iter().map(|material| material.positions(&variant.spec().geometry)).sum()
    }

    /// Whether any captures and crownings can turn this pair into `other`.
    pub fn needs(&self, other: &Pair) -> bool {
        let material = self.0[0];
        !other.0.contains(&material) && other.0.iter().any(|&later| material.can_become(later))
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.0.iter().any(|material| material.to_string() == name)
    }
}

impl fmt::Display for Pair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0[0].fmt(f)
    }
}
