//! A slice of values of one scalar type, in the device's memory layout.

use crate::device::Scalar;
use bytemuck::cast_slice;

/// Evaluates `$body` with `$word` as the unsigned integer type of the size of `$scalar`.
macro_rules! by_size {
    ($scalar:expr, $word:ident => $body:expr) => {
        by_size!($scalar, $word => $body; 1 u8, 2 u16, 4 u32, _ u64)
    };
    ($scalar:expr, $word:ident => $body:expr; $($size:tt $type:ty),*) => {
        match $scalar.get_size() {
            // A conversion that some sizes need is a no-op for one of them.
            $(#[allow(clippy::useless_conversion, clippy::unnecessary_cast)]
            $size => {
                type $word = $type;
                $body
            })*
        }
    };
}
pub(crate) use by_size;

#[derive(Clone, Copy)]
pub struct Column<'a> {
    pub scalar: Scalar,
    /// Must be aligned for `scalar`.
    pub bytes: &'a [u8],
    /// Whether each bit pattern is known to be its predecessor plus one.
    pub is_consecutive: bool,
}

impl<'a> Column<'a> {
    /// Splits `bytes` into one column of `count` values for each type in `scalars`.
    pub fn split_bytes(scalars: &[Scalar], mut bytes: &'a [u8], count: usize) -> Vec<Self> {
        let column = |&scalar: &Scalar| {
            Some(Self {
                scalar,
                bytes: bytes.split_off(..count * scalar.get_size())?,
                is_consecutive: false,
            })
        };
        scalars.iter().filter_map(column).collect()
    }

    #[inline(always)]
    #[allow(clippy::len_without_is_empty, reason = "a column is never empty")]
    pub fn len(self) -> usize {
        self.bytes.len() / self.scalar.get_size()
    }

    pub fn get_bits(self, index: usize) -> u64 {
        by_size!(self.scalar, Word => cast_slice::<u8, Word>(self.bytes)[index].into())
    }

    pub fn is_constant(self) -> bool {
        let size = self.scalar.get_size();
        self.bytes[size..] == self.bytes[..self.bytes.len() - size]
    }

    #[inline(always)]
    pub fn get_range(self, start: usize, count: usize) -> Self {
        let size = self.scalar.get_size();
        Self { bytes: &self.bytes[start * size..][..count * size], ..self }
    }
}
