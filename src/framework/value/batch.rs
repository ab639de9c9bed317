//! Groups of operations that share programs, to reduce the number of builds.

use super::{
    InputStrategy, Operation, ValueCheck,
    programs::{BatchMember, ProgramKind, generate_program, get_build_options},
};
use crate::{device::Capabilities, framework::Check, program::Source};
use std::sync::Arc;

#[derive(Clone)]
pub struct OperationBatch(Arc<[Box<dyn Operation>]>);

impl OperationBatch {
    pub fn new<O: Operation + 'static>(operations: impl IntoIterator<Item = O>) -> Self {
        Self(operations.into_iter().map(|operation| Box::new(operation) as _).collect())
    }

    /// Creates the check of member `index` with `strategy`, named after the operation plus
    /// `suffix`.
    pub fn create_check(&self, index: usize, suffix: &str, strategy: InputStrategy) -> Check {
        let name = self.0[index].get_name() + suffix;
        Check::new(name, ValueCheck { batch: self.clone(), index, strategy })
    }

    /// Creates one check per member, named after its operation.
    pub fn create_checks(&self, strategy: InputStrategy) -> Vec<Check> {
        (0..self.0.len()).map(|index| self.create_check(index, "", strategy)).collect()
    }

    pub fn is_same_batch(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(super) fn get_member(&self, index: usize) -> BatchMember<'_> {
        BatchMember { index, operation: &*self.0[index] }
    }

    /// Generates the program of all members that the device supports and that build with `options`,
    /// or of member `only_index` if given. Also returns whether it has several members.
    pub(super) fn generate_source(
        &self,
        capabilities: &Capabilities,
        options: &str,
        kind: ProgramKind,
        only_index: Option<usize>,
    ) -> (Arc<Source>, bool) {
        let is_included = |member: &BatchMember| {
            only_index.is_none_or(|index| index == member.index)
                && member.is_in_program(kind)
                && get_build_options(member.operation, capabilities)
                    .is_ok_and(|member_options| member_options == options)
        };
        let members = (0..self.0.len()).map(|index| self.get_member(index)).filter(is_included);
        let members = Vec::from_iter(members);
        (Arc::new(generate_program(&members, options, capabilities, kind)), members.len() > 1)
    }
}
