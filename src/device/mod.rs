//! The device's reported capabilities, and the OpenCL types that describe them. They are queried
//! once, and determine kernel generation, skips and error bounds.

mod capabilities;
mod feature;
mod name_version;
mod scalar;
mod version;

pub use capabilities::{Capabilities, FloatCapabilities, Profile};
pub use feature::{FEATURES, Feature, list_image_formats};
pub use name_version::{NAME_VERSION_SIZE, NameVersion};
pub use scalar::{Scalar, ScalarValue};
pub use version::Version;
