//! `extensions.icd`: a vendor's library must have all that an ICD loader requires of it.

use crate::{
    cl::{Info, raw},
    framework::{
        Check, CheckSpec, Requirement,
        context::{CheckContext, CheckResult, api_clause},
    },
};

const ICD: Requirement = Requirement::Query("cl_khr_icd", |check| {
    let platform = check.device.get_platform()?;
    let extensions = platform.get_info_text(raw::CL_PLATFORM_EXTENSIONS)?;
    Ok(platform.get_api().bypasses_loader || extensions.split(' ').any(|name| name == "cl_khr_icd"))
});

pub fn create_checks() -> Vec<Check> {
    let clause = api_clause!("Adding a Vendor Library");
    CheckSpec::create_checks(&[("extensions.icd", clause, &[ICD], check_loader_requirements)])
}

fn check_loader_requirements(check: &CheckContext) -> CheckResult {
    for defect in check.device.get_platform()?.list_icd_defects() {
        check.record_failure(defect, defect);
    }
    Ok(())
}
