//! Ownership of references to OpenCL objects.

use super::{
    argument_override::{ArgumentOverride, Overridable},
    error::Result,
    info::Info,
    loader::Api,
};
use std::{
    ffi::c_void,
    ptr::NonNull,
    sync::{Arc, Weak},
};

/// A `clRetain*` or `clRelease*` entry point.
pub(super) type RefCountFn = unsafe fn(&Api, *mut c_void) -> Result<()>;

/// Host memory that must outlive an OpenCL object and the commands that use it.
pub(super) trait Dependency: Send + Sync {
    /// Called before a command that uses the object is enqueued on `queue`.
    fn record_use(&self, queue: &Handle);
}

/// One OpenCL reference to an object, released on drop.
pub struct Reference {
    api: Arc<Api>,
    raw: NonNull<c_void>,
    release: RefCountFn,
    dependency: Option<Arc<dyn Dependency>>,
}

// SAFETY: OpenCL objects may be used from any thread. The one exception, setting a kernel's
// arguments, takes `&mut Kernel`.
unsafe impl Send for Reference {}
// SAFETY: as for `Send`.
unsafe impl Sync for Reference {}

impl Reference {
    /// # Safety
    /// The caller transfers one reference to `raw`, which `release` releases.
    pub(super) unsafe fn from_owned_raw(
        api: &Arc<Api>,
        raw: NonNull<c_void>,
        release: RefCountFn,
        dependency: Option<Arc<dyn Dependency>>,
    ) -> Self {
        Self { api: api.clone(), raw, release, dependency }
    }

    /// Releases the reference now, to observe the result. After an error, drop tries again.
    pub fn release_reference(&mut self) -> Result<()> {
        // SAFETY: the reference is owned, and `release` is then replaced by a no-op.
        unsafe { (self.release)(&self.api, self.raw.as_ptr()) }?;
        self.release = |_, _| Ok(());
        Ok(())
    }

    /// Returns the handle as an argument of a command on `queue`.
    pub(super) fn get_raw_for(&self, queue: &Handle) -> *mut c_void {
        self.dependency.iter().for_each(|dependency| dependency.record_use(queue));
        self.raw.as_ptr()
    }
}

impl Overridable for Reference {
    fn set_override(&mut self, argument_override: ArgumentOverride) {
        self.api.set_override(argument_override);
    }
}

impl Drop for Reference {
    fn drop(&mut self) {
        let result = self.release_reference();
        self.api.record_cleanup_result(result);
    }
}

/// A shared `Reference`: cloning makes no OpenCL call.
#[derive(Clone)]
pub struct Handle {
    /// Carries this clone's argument override.
    pub(super) api: Arc<Api>,
    reference: Arc<Reference>,
}

impl Handle {
    /// # Safety
    /// As for `Reference::from_owned_raw`.
    pub(super) unsafe fn from_owned_raw(
        api: &Arc<Api>,
        raw: NonNull<c_void>,
        release: RefCountFn,
        dependency: Option<Arc<dyn Dependency>>,
    ) -> Self {
        // SAFETY: guaranteed by the caller.
        let reference = unsafe { Reference::from_owned_raw(api, raw, release, dependency) };
        Self { api: api.clone(), reference: Arc::new(reference) }
    }

    pub(super) fn as_raw(&self) -> *mut c_void {
        self.reference.raw.as_ptr()
    }

    /// Returns the handle as an argument of a command on `queue`.
    pub(super) fn get_raw_for(&self, queue: &Self) -> *mut c_void {
        self.reference.get_raw_for(queue)
    }

    pub(super) fn get_dependency(&self) -> Option<Arc<dyn Dependency>> {
        self.reference.dependency.clone()
    }

    pub(super) fn to_weak(&self) -> Weak<Reference> {
        Arc::downgrade(&self.reference)
    }

    pub(super) fn has_clones(&self) -> bool {
        Arc::strong_count(&self.reference) > 1
    }

    /// # Safety
    /// `retain` is the counterpart of this handle's `release`.
    pub(super) unsafe fn retain_reference(&self, retain: RefCountFn) -> Result<Reference> {
        let Reference { raw, release, .. } = *self.reference;
        // SAFETY: the object is alive, and the result owns the added reference.
        unsafe {
            retain(&self.api, raw.as_ptr())?;
            Ok(Reference::from_owned_raw(&self.api, raw, release, self.get_dependency()))
        }
    }
}

/// An OpenCL object with a reference count.
pub trait Object: Info + Overridable {
    /// Returns the handle as an integer, for comparison with the result of a query.
    fn get_address(&self) -> usize;

    /// Calls `clRetain*`.
    fn retain_reference(&self) -> Result<Reference>;
}

/// Implements `Object` and its supertraits for a type with a `handle` field.
macro_rules! impl_object {
    ($type:ty, $retain:ident, $query:ident) => {
        $crate::cl::info::impl_info!($type, $query, |this| this.handle.api, this.handle.as_raw());

        impl $crate::cl::Overridable for $type {
            fn set_override(&mut self, argument_override: $crate::cl::ArgumentOverride) {
                self.handle.api.set_override(argument_override);
            }
        }

        impl $crate::cl::Object for $type {
            fn get_address(&self) -> usize {
                self.handle.as_raw() as usize
            }

            fn retain_reference(&self) -> $crate::cl::Result<$crate::cl::Reference> {
                // SAFETY: the entry point matches the type of the object.
                unsafe { self.handle.retain_reference($crate::cl::Api::$retain) }
            }
        }
    };
}
pub(super) use impl_object;
