//! Memory objects, and the commands that access them.

mod buffer;
mod host_memory;
mod image;
mod mapping;
mod native_kernel;
mod pipe;
mod region;
mod staged_buffer;
mod svm;
mod transfer;

pub use buffer::Buffer;
pub use image::{Image, Image2d, ImageDescriptor, ImageFormat, ImageLayout};
pub use mapping::Mapping;
pub use pipe::Pipe;
pub use region::{RectLayout, TransferRegion};
pub use staged_buffer::StagedBuffer;
pub use svm::SvmAllocation;
pub use transfer::{BlockingMode, Transfer};
