//! Creating, cloning and querying kernel objects.

use super::create_objects_source;
use crate::{
    cl::{Buffer, Info, NdRange, Object, raw},
    device::{Feature, Version},
    framework::{
        Check, CheckSpec, Requirement, add_binary_reload,
        context::{CheckContext, CheckResult, api_clause, check_queries, query},
        requirement::{COMPILER, OPENCL_1_2, OPENCL_2_1},
    },
};

const CLAUSE: &str = api_clause!("Kernel Object Queries");
const SUB_GROUPS: Requirement = Requirement::Feature(&Feature::SUB_GROUPS);
const DESCRIBED_SOURCE: &str = include_str!("../../../kernels/api/described.cl");

/// The kernels of the suite's program, sorted.
const KERNEL_NAMES: [&str; 8] = [
    "count",
    "first_only",
    "group_shape",
    "is_null",
    "no_arguments",
    "sum",
    "with_local",
    "with_struct",
];

pub fn create_checks() -> Vec<Check> {
    let checks = CheckSpec::create_checks_with_program(
        create_objects_source,
        &[
            ("api.kernel.queries", CLAUSE, &[], check_kernel_queries),
            (
                "api.kernel.create_all",
                api_clause!("Creating Kernel Objects"),
                &[],
                check_create_all,
            ),
            ("api.kernel.group_queries", CLAUSE, &[], check_work_group_queries),
            ("api.kernel.local_memory", CLAUSE, &[], check_local_memory),
            ("api.kernel.sub_group_queries", CLAUSE, &[SUB_GROUPS], check_sub_group_queries),
            ("api.kernel.clone", api_clause!("Copying Kernel Objects"), &[OPENCL_2_1], check_clone),
        ],
    );
    let mut checks = add_binary_reload(checks);
    let spec = CheckSpec::new("api.kernel.argument_info", CLAUSE, check_argument_info);
    checks.push(spec.with_requirements([OPENCL_1_2, COMPILER]).into_check());
    checks
}

fn check_kernel_queries(check: &CheckContext) -> CheckResult {
    let program = check.build_declared_program()?;
    for (name, argument_count) in [("sum", 3u32), ("no_arguments", 0)] {
        let kernel = program.create_kernel(name)?;
        check_queries!(check, kernel,
            CL_KERNEL_FUNCTION_NAME => name,
            CL_KERNEL_NUM_ARGS => argument_count,
            CL_KERNEL_CONTEXT => check.context.get_address(),
            CL_KERNEL_PROGRAM => program.get_address(),
        );
        check.check_reference_count("a kernel", &kernel, raw::CL_KERNEL_REFERENCE_COUNT)?;
        check.check_invalid_query("a kernel", &kernel);
    }
    Ok(())
}

fn check_create_all(check: &CheckContext) -> CheckResult {
    let mut names = Vec::new();
    for mut kernel in check.build_declared_program()?.create_all_kernels()? {
        let name = kernel.get_info_text(raw::CL_KERNEL_FUNCTION_NAME)?;
        if name == "count" {
            let description = "a kernel from clCreateKernelsInProgram";
            check.check_count_kernel(description, &mut kernel, &NdRange::new(&[4], &[]))?;
        }
        names.push(name);
    }
    names.sort();
    let expected = KERNEL_NAMES.map(String::from).into();
    check.check_equal("the kernel names from clCreateKernelsInProgram", names, expected);
    Ok(())
}

fn check_work_group_queries(check: &CheckContext) -> CheckResult {
    let call = "clGetKernelWorkGroupInfo";
    let kernel = check.create_kernel("count")?;
    let info = kernel.as_work_group_info();
    let check_value_size = |query, expected: usize| -> CheckResult {
        let actual = check.query_bytes(&info, query)?.len();
        check.check_equal(format_args!("{call}({query}): param_value_size_ret"), actual, expected);
        Ok(())
    };
    check_queries!(check, info, CL_KERNEL_COMPILE_WORK_GROUP_SIZE => vec![0usize; 3]);
    check_value_size(query!(CL_KERNEL_WORK_GROUP_SIZE), size_of::<usize>())?;
    check.check_invalid_query("a kernel", &info);
    if check.capabilities.version >= Version(1, 1) {
        check_value_size(query!(CL_KERNEL_PRIVATE_MEM_SIZE), size_of::<u64>())?;
        let multiple = info.get_info_number(raw::CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)?;
        let max_size = check.device.get_info_number(raw::CL_DEVICE_MAX_WORK_GROUP_SIZE)?;
        check.warn_unless(
            "preferred multiple",
            (1..=max_size).contains(&multiple),
            format_args!(
                "{call}(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE): expected 1 to {max_size}, \
                 actual {multiple}"
            ),
        );
    }
    Ok(())
}

fn check_local_memory(check: &CheckContext) -> CheckResult {
    // The size of the local array that the kernel declares.
    const DECLARED_SIZE: u64 = 64;
    let mut kernel = check.create_kernel("with_local")?;
    for argument_size in [0, 400] {
        if argument_size > 0 {
            kernel.set_local(1, argument_size)?;
        }
        let actual = kernel.as_work_group_info().get_info_number(raw::CL_KERNEL_LOCAL_MEM_SIZE)?;
        let minimum = DECLARED_SIZE + argument_size as u64;
        check.check_true(
            "CL_KERNEL_LOCAL_MEM_SIZE",
            actual >= minimum,
            format_args!(
                "clGetKernelWorkGroupInfo(CL_KERNEL_LOCAL_MEM_SIZE): expected at least {minimum}, \
                 actual {actual}"
            ),
        );
    }
    kernel.set_value(2, 100u32)?;
    check.check_kernel_output("a kernel with a local memory argument", &mut kernel, &[99 % 16])
}

fn check_sub_group_queries(check: &CheckContext) -> CheckResult {
    let call = "clGetKernelSubGroupInfo";
    let kernel = check.create_kernel("count")?;
    let get_count = |local_size| {
        kernel.get_sub_group_info(raw::CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, &[local_size])
    };
    let max_count = kernel.get_sub_group_info(raw::CL_KERNEL_MAX_NUM_SUB_GROUPS, &[])?;
    check.check_equal(
        format_args!("{call}(CL_KERNEL_COMPILE_NUM_SUB_GROUPS)"),
        kernel.get_sub_group_info(raw::CL_KERNEL_COMPILE_NUM_SUB_GROUPS, &[])?,
        0,
    );
    for local_size in [1, check.clamp_work_group_size(&kernel, usize::MAX)?] {
        let max_size = kernel
            .get_sub_group_info(raw::CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, &[local_size])?;
        let (count, limit) = (get_count(local_size)?, max_count.min(local_size));
        check.check_true(
            "sub-group count",
            (1..=limit).contains(&count) && max_size.saturating_mul(count) >= local_size,
            format_args!(
                "{call}(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE): expected 1 to {limit} sub-groups of \
                 size {max_size} that cover a local size of {local_size}, actual {count}"
            ),
        );
    }
    let local_size =
        kernel.get_sub_group_info(raw::CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, &[1])?;
    if local_size != 0 {
        check.check_equal(
            format_args!(
                "the sub-group count for CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT [{local_size}]"
            ),
            get_count(local_size)?,
            1,
        );
    }
    Ok(())
}

fn check_clone(check: &CheckContext) -> CheckResult {
    check_queries!(check, check.create_kernel("no_arguments")?.clone_kernel()?,
        CL_KERNEL_FUNCTION_NAME => "no_arguments",
    );
    let (one, ten) =
        (Buffer::with_data(check.context, &[1u32])?, Buffer::with_data(check.context, &[10u32])?);
    let mut source = check.create_kernel("sum")?;
    source.set_buffer(1, &one)?;
    source.set_buffer(2, &ten)?;
    let mut clone = source.clone_kernel()?;
    check_queries!(check, clone, CL_KERNEL_REFERENCE_COUNT => 1u32);
    source.set_buffer(1, &ten)?;
    check.check_kernel_output("a clone after clSetKernelArg on its source", &mut clone, &[11])?;
    clone.set_buffer(2, &one)?;
    check.check_kernel_output("a kernel after clSetKernelArg on its clone", &mut source, &[20])?;
    drop(source);
    check.check_kernel_output("a clone after clReleaseKernel on its source", &mut clone, &[2])
}

fn check_argument_info(check: &CheckContext) -> CheckResult {
    use raw::{
        CL_KERNEL_ARG_TYPE_CONST as CONST, CL_KERNEL_ARG_TYPE_RESTRICT as RESTRICT,
        CL_KERNEL_ARG_TYPE_VOLATILE as VOLATILE,
    };
    let parameters = [
        ("source", "float*", raw::CL_KERNEL_ARG_ADDRESS_GLOBAL, CONST | RESTRICT),
        ("shared", "int4*", raw::CL_KERNEL_ARG_ADDRESS_LOCAL, VOLATILE),
        ("table", "uchar*", raw::CL_KERNEL_ARG_ADDRESS_CONSTANT, CONST),
        ("fixed", "named*", raw::CL_KERNEL_ARG_ADDRESS_GLOBAL, 0),
        ("count", "uint", raw::CL_KERNEL_ARG_ADDRESS_PRIVATE, 0),
        ("pair", "short2", raw::CL_KERNEL_ARG_ADDRESS_PRIVATE, 0),
    ];
    let program = check.create_program(DESCRIBED_SOURCE)?;
    let kernel = check.build_program(program, "-cl-kernel-arg-info")?.create_kernel("described")?;
    for (index, (name, type_name, address_qualifier, type_qualifier)) in (0..).zip(parameters) {
        check_queries!(check, kernel.as_argument_info(index),
            CL_KERNEL_ARG_NAME => name,
            CL_KERNEL_ARG_TYPE_NAME => type_name,
            CL_KERNEL_ARG_ADDRESS_QUALIFIER => address_qualifier,
            CL_KERNEL_ARG_ACCESS_QUALIFIER => raw::CL_KERNEL_ARG_ACCESS_NONE,
            CL_KERNEL_ARG_TYPE_QUALIFIER => type_qualifier,
        );
    }
    let count = parameters.len() as u32;
    check.check_error_code(
        format_args!(
            "clGetKernelArgInfo with an invalid arg_index [{count}, for {count} parameters]"
        ),
        kernel.as_argument_info(count).get_info_bytes(raw::CL_KERNEL_ARG_NAME),
        raw::CL_INVALID_ARG_INDEX,
    );
    Ok(())
}
