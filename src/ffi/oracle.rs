//! The `clcheck_oracle_*` exports, which compute and verify results without a device.

use super::{
    boundary::{
        AbiError, call_returning_code, free_handle, get_shared_size, read_c_string, to_c_string,
        write_handle,
    },
    header::{self, clcheck_code, clcheck_judgement, clcheck_oracle},
};
use crate::{
    checks::selection,
    device::Scalar,
    oracle::{AccuracyRule, FloatMode},
    sweep::verify_buffers,
};
use std::{
    ffi::{CString, c_char, c_uint, c_void},
    ptr, slice,
};

/// What a `clcheck_oracle` pointer points to.
struct OracleHandle {
    rule: AccuracyRule,
    signature: CString,
}

/// Returns the caller's arrays as byte slices: `count` values for each of `types`.
///
/// # Safety
/// `list` is null, or holds one pointer per element of `types`.
unsafe fn read_array_pointers(
    argument: &str,
    list: *const *const c_void,
    types: &[Scalar],
    count: usize,
) -> Result<Vec<*mut [u8]>, AbiError> {
    if list.is_null() {
        return Err(AbiError::from_null_argument(argument));
    }
    // SAFETY: guaranteed by the caller.
    let list = unsafe { slice::from_raw_parts(list, types.len()) };
    let array = |(&start, scalar): (&*const c_void, &Scalar)| {
        if start.is_null() {
            return Err(AbiError::from_null_argument(&format!("one of the {argument}")));
        }
        let size =
            count.checked_mul(scalar.get_size()).filter(|&size| isize::try_from(size).is_ok());
        let size = size.ok_or_else(|| format!("no array has {count} values"))?;
        Ok(ptr::slice_from_raw_parts_mut(start.cast_mut().cast(), size))
    };
    list.iter().zip(types).map(array).collect()
}

#[unsafe(no_mangle)]
pub(super) unsafe extern "C" fn clcheck_oracle_new(
    function: *const c_char,
    width: c_uint,
    float_mode: c_uint,
    oracle: *mut *mut clcheck_oracle,
) -> clcheck_code {
    let known_flags = [
        header::CLCHECK_EMBEDDED_PROFILE,
        header::CLCHECK_FLUSH_TO_ZERO,
        header::CLCHECK_ROUND_TO_ZERO,
    ];
    let known_flags = known_flags.map(i32::cast_unsigned);
    let [is_embedded, may_flush, toward_zero] = known_flags.map(|flag| float_mode & flag != 0);
    call_returning_code(|| {
        // SAFETY: `function` is null or NUL-terminated.
        let check = selection::select_function(unsafe { read_c_string("function", function) }?)?;
        let (width, widths) = (width as usize, check.get_operation().get_widths());
        if !widths.contains(&width) {
            return Err(format!("width is {width}, not one of {widths:?}").into());
        } else if float_mode & !known_flags.iter().sum::<u32>() != 0 {
            return Err(format!("float_mode {float_mode:#x} has unknown bits").into());
        }
        let rule =
            check.create_rule(&FloatMode::from_flags(is_embedded, may_flush, toward_zero), width);
        let names = |types: &[Scalar]| {
            Vec::from_iter(types.iter().map(|scalar| scalar.get_name())).join(",")
        };
        let signature =
            to_c_string(&format!("{}->{}", names(&rule.operands), names(&rule.results)));
        // SAFETY: `oracle` is null or valid for writes.
        unsafe { write_handle("oracle", OracleHandle { rule, signature }, oracle) }
    })
}

#[unsafe(no_mangle)]
pub(super) unsafe extern "C" fn clcheck_oracle_free(oracle: *mut clcheck_oracle) {
    // SAFETY: `oracle` is null, or was created by `clcheck_oracle_new` and is not in use.
    unsafe { free_handle(oracle.cast::<OracleHandle>()) }
}

#[unsafe(no_mangle)]
pub(super) unsafe extern "C" fn clcheck_oracle_signature(
    oracle: *const clcheck_oracle,
) -> *const c_char {
    // SAFETY: `oracle` is null or a valid handle.
    unsafe { oracle.cast::<OracleHandle>().as_ref() }
        .map_or(c"", |oracle| &oracle.signature)
        .as_ptr()
}

#[unsafe(no_mangle)]
pub(super) unsafe extern "C" fn clcheck_oracle_reference(
    oracle: *const clcheck_oracle,
    operands: *const *const c_void,
    results: *const *mut c_void,
    count: usize,
) -> clcheck_code {
    // SAFETY: each array has `count` values. Only one is borrowed at a time, so they may overlap.
    call_returning_code(|| unsafe {
        let rule = &oracle
            .cast::<OracleHandle>()
            .as_ref()
            .ok_or(AbiError::from_null_argument("oracle"))?
            .rule;
        let operands = read_array_pointers("operands", operands, &rule.operands, count)?;
        let results = read_array_pointers("results", results.cast(), &rule.results, count)?;
        for index in 0..count {
            let input = operands.iter().zip(&rule.operands).map(|(&array, scalar)| {
                let mut bits = [0; 8];
                bits[..scalar.get_size()]
                    .copy_from_slice(&(&*array)[index * scalar.get_size()..][..scalar.get_size()]);
                u64::from_le_bytes(bits)
            });
            for (&array, expected) in results.iter().zip((rule.reference)(&Vec::from_iter(input))) {
                let (size, bits) =
                    (expected.scalar.get_size(), expected.correctly_rounded.unwrap_or(0));
                (&mut *array)[index * size..][..size].copy_from_slice(&bits.to_le_bytes()[..size]);
            }
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub(super) unsafe extern "C" fn clcheck_oracle_judge(
    oracle: *const clcheck_oracle,
    operands: *const *const c_void,
    results: *const *const c_void,
    count: usize,
    judgement: *mut clcheck_judgement,
) -> clcheck_code {
    // SAFETY: each array has `count` values, and `judgement` has as many bytes as its `size` member
    // states.
    call_returning_code(|| unsafe {
        let rule = &oracle
            .cast::<OracleHandle>()
            .as_ref()
            .ok_or(AbiError::from_null_argument("oracle"))?
            .rule;
        let size = get_shared_size("judgement", judgement)?;
        let operands = read_array_pointers("operands", operands, &rule.operands, count)?;
        let results = read_array_pointers("results", results, &rule.results, count)?;
        let arrays = Vec::from_iter(operands.into_iter().chain(results).map(|array| &*array));
        let verification = verify_buffers(rule, &arrays, count, false);
        let result = clcheck_judgement {
            size,
            first_wrong: verification
                .mismatch_indices
                .iter()
                .min()
                .map_or(count, |&index| index as usize),
            max_ulp: verification.max_error.map_or(-1.0, |(error, _)| error as f64 / 1000.0),
            worst: verification.max_error.map_or(0, |(_, index)| index as usize),
        };
        ptr::copy_nonoverlapping((&raw const result).cast::<u8>(), judgement.cast(), size);
        Ok(())
    })
}
