//! Generates seeded sequences of valid buffer operations.

use super::model_executor::{BufferLayout, Operation, ROOT_COUNT};
use crate::{
    cl::{BlockingMode, RectLayout, TransferRegion, raw},
    device::Version,
    inputs::Random,
};
use std::ops::Range;

/// How many bytes larger than the buffer the host memory of a transfer may be.
const HOST_PADDING: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum OperationKind {
    Read,
    Write,
    Copy,
    MapRead,
    MapWrite,
    Launch,
    ReadRect,
    WriteRect,
    CopyRect,
    Fill,
    Migrate,
}

impl OperationKind {
    pub const ALL: [Self; 11] = [
        Self::Read,
        Self::Write,
        Self::Copy,
        Self::MapRead,
        Self::MapWrite,
        Self::Launch,
        Self::ReadRect,
        Self::WriteRect,
        Self::CopyRect,
        Self::Fill,
        Self::Migrate,
    ];

    pub fn get_min_version(self) -> Version {
        match self {
            Self::ReadRect | Self::WriteRect | Self::CopyRect => Version(1, 1),
            Self::Fill | Self::Migrate => Version(1, 2),
            _ => Version(1, 0),
        }
    }
}

pub struct OperationGenerator<'a> {
    pub random: Random,
    pub layout: &'a BufferLayout,
    pub kinds: Vec<OperationKind>,
    /// Whether the device has `CL_MAP_WRITE_INVALIDATE_REGION`.
    pub supports_invalidate: bool,
}

impl OperationGenerator<'_> {
    /// The sequence begins with one operation of each kind.
    pub fn generate_sequence(&mut self, length: usize) -> Vec<Operation> {
        let generate = |index| {
            let kind = self.kinds.get(index).copied();
            let kind = kind.unwrap_or_else(|| self.random.choose_from(&self.kinds));
            self.generate_operation(kind)
        };
        (0..length).map(generate).collect()
    }

    fn generate_operation(&mut self, kind: OperationKind) -> Operation {
        use OperationKind as Kind;
        let buffer = self.random.next_below(self.layout.views.len());
        let size = self.layout.views[buffer].range.len();
        let mode = self.random.choose_from(&[BlockingMode::Blocking, BlockingMode::NonBlocking]);
        let seed = self.random.next_u64() as u8;
        let is_rect = matches!(kind, Kind::ReadRect | Kind::WriteRect | Kind::CopyRect);
        match kind {
            Kind::Read | Kind::ReadRect => {
                let region = self.generate_region(is_rect, size, size + HOST_PADDING);
                Operation::Read { buffer, region, mode }
            }
            Kind::Write | Kind::WriteRect => {
                let region = self.generate_region(is_rect, size + HOST_PADDING, size);
                Operation::Write { buffer, region, mode, seed }
            }
            Kind::Copy | Kind::CopyRect => self.generate_copy(is_rect, buffer),
            Kind::MapRead => {
                let range = self.generate_range(size);
                Operation::Map { buffer, range, flags: raw::CL_MAP_READ, mode, seed }
            }
            Kind::MapWrite => {
                let choices = [
                    raw::CL_MAP_WRITE,
                    raw::CL_MAP_READ | raw::CL_MAP_WRITE,
                    raw::CL_MAP_WRITE_INVALIDATE_REGION,
                ];
                let flags =
                    self.random.choose_from(&choices[..2 + usize::from(self.supports_invalidate)]);
                Operation::Map { buffer, range: self.generate_range(size), flags, mode, seed }
            }
            Kind::Launch => Operation::Launch { buffer, range: self.generate_range(size) },
            Kind::Fill => {
                let pattern_size = 1 << self.random.next_below(size.min(128).ilog2() as usize + 1);
                let Range { start, end } = self.generate_range(size / pattern_size);
                let range = start * pattern_size..end * pattern_size;
                Operation::Fill { buffer, range, pattern_size, seed }
            }
            Kind::Migrate => {
                // Discarding a sub-buffer's contents might discard those of its parent.
                let discard_flag = if buffer < ROOT_COUNT {
                    raw::CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED
                } else {
                    0
                };
                let host_flag = self.random.choose_from(&[0, raw::CL_MIGRATE_MEM_OBJECT_HOST]);
                let flags = host_flag | self.random.choose_from(&[0, 0, discard_flag]);
                Operation::Migrate { buffer, flags }
            }
        }
    }

    /// Returns 1 to `max_length`, biased towards small values and `max_length`.
    fn generate_length(&mut self, max_length: usize) -> usize {
        let small = 1 + self.random.next_below(max_length.min(17));
        let uniform = 1 + self.random.next_below(max_length);
        self.random.choose_from(&[small, uniform, uniform, max_length])
    }

    /// Returns an offset of `length` bytes within `capacity`, biased towards both ends.
    fn generate_offset(&mut self, length: usize, capacity: usize) -> usize {
        let uniform = self.random.next_below(capacity - length + 1);
        self.random.choose_from(&[0, uniform, uniform, capacity - length])
    }

    fn generate_range(&mut self, capacity: usize) -> Range<usize> {
        let length = self.generate_length(capacity);
        let start = self.generate_offset(length, capacity);
        start..start + length
    }

    fn generate_region(
        &mut self,
        is_rect: bool,
        source_size: usize,
        target_size: usize,
    ) -> TransferRegion {
        if !is_rect {
            let size = self.generate_length(source_size.min(target_size));
            let from = self.generate_offset(size, source_size);
            return TransferRegion::Linear {
                from,
                to: self.generate_offset(size, target_size),
                size,
            };
        }
        // Tries decreasing limits until a region fits on both sides.
        for max_width in (1..24).rev() {
            let limits = [max_width, max_width / 3 + 1, max_width / 6 + 1];
            let region = limits.map(|limit| 1 + self.random.next_below(limit));
            let from = self.generate_layout(region, source_size);
            if let (Some(from), Some(to)) = (from, self.generate_layout(region, target_size)) {
                return TransferRegion::Rect { from, to, region };
            }
        }
        TransferRegion::Rect {
            from: RectLayout::default(),
            to: RectLayout::default(),
            region: [1; 3],
        }
    }

    /// Returns `None` unless every slice, including its padding, is within `capacity`. That is the
    /// strictest reading of the specification's "out of bounds".
    fn generate_layout(&mut self, region: [usize; 3], capacity: usize) -> Option<RectLayout> {
        let origin = [5, 3, 2].map(|limit| self.random.next_below(limit));
        let row_pitch = origin[0] + region[0] + self.random.next_below(4);
        let slice_pitch = row_pitch * (origin[1] + region[1] + self.random.next_below(2));
        let slice_count = origin[2] + region[2];
        if self.random.is_one_in(4) {
            let packed = RectLayout { origin: [0, 0, origin[2]], row_pitch: 0, slice_pitch: 0 };
            return (region[0] * region[1] * slice_count <= capacity).then_some(packed);
        }
        (slice_pitch * slice_count <= capacity).then_some(RectLayout {
            origin,
            row_pitch,
            slice_pitch,
        })
    }

    /// Copies to a buffer with another root, or from the first half of `source` to its second.
    fn generate_copy(&mut self, is_rect: bool, source: usize) -> Operation {
        let views = &self.layout.views;
        let targets: Vec<_> = (0..views.len())
            .filter(|&index| views[index].root_index != views[source].root_index)
            .chain([source])
            .collect();
        let (target, size) = (self.random.choose_from(&targets), views[source].range.len());
        if target != source {
            let region = self.generate_region(is_rect, size, views[target].range.len());
            return Operation::Copy { source, target, region };
        }
        let half_size = size / 2;
        let region = match self.generate_region(is_rect, half_size, half_size) {
            TransferRegion::Linear { from, to, size } => {
                TransferRegion::Linear { from, to: to + half_size, size }
            }
            // Within one buffer, source and destination must have the same pitches.
            TransferRegion::Rect { from, region, .. } => {
                let [x, y, z] = from.origin;
                let to = RectLayout { origin: [x, y, 2 * z + region[2]], ..from };
                TransferRegion::Rect { from, to, region }
            }
        };
        Operation::Copy { source, target, region }
    }
}
