//! The unit of the network's first layer.

use bytemuck::{Pod, Zeroable};

pub(crate) const WIDTH: usize = 256;

/// The first layer's weights for one input, or its sums.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Row(pub [i16; WIDTH]);
