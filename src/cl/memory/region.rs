//! The geometry of linear and rectangular transfers.

use std::ops::Range;

/// The position of a 3D region in linear memory. A pitch of 0 means tightly packed.
#[derive(Clone, Copy, Debug, Default)]
pub struct RectLayout {
    pub origin: [usize; 3],
    pub row_pitch: usize,
    pub slice_pitch: usize,
}

impl RectLayout {
    /// Returns the byte range of each row of `region`, in ascending order. Offsets saturate, so an
    /// overflow cannot pass a bounds check.
    pub fn list_rows(self, region: [usize; 3]) -> impl Iterator<Item = Range<usize>> {
        let [width, height, depth] = region;
        let row_pitch = if self.row_pitch == 0 { width } else { self.row_pitch };
        let slice_pitch =
            if self.slice_pitch == 0 { row_pitch.saturating_mul(height) } else { self.slice_pitch };
        let [x, y, z] = self.origin;
        (0..height.saturating_mul(depth)).map(move |index| {
            let row_offset = y.saturating_add(index % height).saturating_mul(row_pitch);
            let slice_offset = z.saturating_add(index / height).saturating_mul(slice_pitch);
            create_range(x.saturating_add(row_offset).saturating_add(slice_offset), width)
        })
    }
}

/// The bytes that a read, write or copy transfers. `from` is the source and `to` the destination.
#[derive(Clone, Copy, Debug)]
pub enum TransferRegion {
    Linear { from: usize, to: usize, size: usize },
    Rect { from: RectLayout, to: RectLayout, region: [usize; 3] },
}

impl TransferRegion {
    /// The first `size` bytes of both source and destination.
    pub const fn from_size(size: usize) -> Self {
        Self::Linear { from: 0, to: 0, size }
    }

    /// Returns the source and destination of each contiguous range.
    pub fn list_ranges(self) -> Vec<(Range<usize>, Range<usize>)> {
        match self {
            Self::Linear { from, to, size } => {
                vec![(create_range(from, size), create_range(to, size))]
            }
            Self::Rect { from, to, region } => {
                from.list_rows(region).zip(to.list_rows(region)).collect()
            }
        }
    }
}

fn create_range(start: usize, size: usize) -> Range<usize> {
    start..start.saturating_add(size)
}
