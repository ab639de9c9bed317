//! The floating-point behaviour of a device: all that the oracle depends on.

use crate::{
    device::{Capabilities, FloatCapabilities, Profile, Scalar, Version},
    softfloat::Rounding,
};

#[derive(Clone, Copy, Debug)]
pub struct FloatMode {
    half: FloatCapabilities,
    float: FloatCapabilities,
    double: FloatCapabilities,
    /// Whether a saturated conversion of NaN must give 0. Before OpenCL 3.1 it only should.
    pub saturates_nan_to_zero: bool,
}

impl FloatMode {
    pub const IEEE: Self = Self {
        half: FloatCapabilities::IEEE,
        float: FloatCapabilities::IEEE,
        double: FloatCapabilities::IEEE,
        saturates_nan_to_zero: true,
    };

    pub fn from_capabilities(capabilities: &Capabilities) -> Self {
        let [half, float, double] =
            Scalar::FLOATS.map(|scalar| capabilities.get_float_capabilities(scalar));
        Self { half, float, double, saturates_nan_to_zero: capabilities.version >= Version(3, 1) }
    }

    /// Describes a device from user-supplied flags. `toward_zero` does not apply to double, whose
    /// default mode is always round to nearest even.
    pub fn from_flags(embedded: bool, may_flush: bool, toward_zero: bool) -> Self {
        let profile = if embedded { Profile::Embedded } else { Profile::Full };
        let double = FloatCapabilities { profile, may_flush, ..FloatCapabilities::IEEE };
        let rounding = if toward_zero { Rounding::TowardZero } else { Rounding::NearestEven };
        let float = FloatCapabilities { rounding, ..double };
        Self { half: float, float, double, ..Self::IEEE }
    }

    /// Returns the mode for `vload_half` and `vstore_half`, which may flush subnormals only in the
    /// embedded profile.
    pub fn to_half_storage_mode(&self) -> Self {
        let may_flush = self.get_profile() == Profile::Embedded;
        Self { half: FloatCapabilities { may_flush, ..self.half }, ..*self }
    }

    pub fn get_profile(&self) -> Profile {
        self.float.profile
    }

    /// Returns the arithmetic of `scalar`. Integer types neither flush nor truncate.
    pub fn get_arithmetic(&self, scalar: Scalar) -> FloatCapabilities {
        match scalar {
            Scalar::Half => self.half,
            Scalar::Float => self.float,
            Scalar::Double => self.double,
            _ => FloatCapabilities { profile: self.get_profile(), ..FloatCapabilities::IEEE },
        }
    }
}
