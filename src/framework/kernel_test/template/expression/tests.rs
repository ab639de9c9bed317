use super::*;
use proptest::{prelude::*, sample::select, test_runner::RngSeed};

/// `in[x]` is `x * x`, and every other symbol is 3.
fn evaluate_list(text: &str) -> Result<Vec<Option<i128>>, SyntaxError> {
    let resolve = |symbol, x: i128| match symbol {
        Symbol::InputElement => Some(x.wrapping_mul(x)),
        _ => Some(3),
    };
    Ok(Expression::parse_list(text)?.iter().map(|item| item.evaluate_with(resolve)).collect())
}

#[test]
fn operators_have_the_precedence_of_c() {
    let text = "1 + 2 * 3, 1 << 2 + 1, 6 & 3 == 3, 7 - 2 - 1, -7 / 2, 0 ? 1 : 1 ? 2 : 3, \
                ~0x0f & 0xFF, in[1 + N] <= 16, 1 || 0 && 0, in(5) % 7, !5";
    let expected = [7, 8, 0, 4, -3, 2, 0xf0, 1, 1, 4, 0].map(Some);
    assert_eq!(evaluate_list(text).unwrap(), expected);
}

#[test]
fn undefined_values_propagate_only_from_selected_operands() {
    let undefined = "1 / 0, 1 % 0, 1 << 128, 1 >> -1, in[1 / 0], 1 / 0 ? 1 : 1, 1 && 1 / 0";
    assert_eq!(evaluate_list(undefined).unwrap(), [None; 7]);
    let defined = "1 ? 2 : 1 / 0, 0 ? 1 / 0 : 3, 0 && 1 / 0, 5 || 1 / 0";
    assert_eq!(evaluate_list(defined).unwrap(), [2, 3, 0, 1].map(Some));
}

#[test]
fn syntax_errors_name_the_cause() {
    for (text, expected) in [
        ("", "expected an operand at the end"),
        ("1 +, 2", "expected an operand before \",\""),
        ("(1", "expected \")\" at the end"),
        ("in[1)", "expected \"]\" before \")\""),
        ("in + 1", "expected \"[\" or \"(\" before \"+\""),
        ("N[1]", "expected an operator or a comma before \"[\""),
        ("1 ? 2", "expected \":\""),
        ("1 × 2", "before \"×\""),
        ("12u", "\"12u\" is not a decimal"),
        ("0x", "\"0x\" is not a decimal"),
        ("ITMES", "unknown name \"ITMES\""),
    ] {
        let actual = evaluate_list(text).unwrap_err().to_string();
        assert!(actual.contains(expected), "{text:?}: {actual}");
    }
}

#[test]
fn nesting_is_limited_and_length_is_not() {
    for prefix in ["(", "-", "in[", "1 ? 1 : ", "1 ? "] {
        assert_eq!(evaluate_list(&prefix.repeat(100_000)), Err(SyntaxError::NestingTooDeep));
    }
    assert_eq!(evaluate_list(&("1 + ".repeat(100_000) + "0")), Ok(vec![Some(100_000)]));
}

/// An expression's text with the fewest parentheses, its precedence, and its value.
type Sample = (String, usize, Option<i128>);

/// C's binary operators by ascending precedence, stated apart from the parser's table.
const PRECEDENCE_LEVELS: [&str; 10] =
    ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"];

fn apply_reference(operator: &str, a: Option<i128>, b: Option<i128>) -> Option<i128> {
    let a = a?;
    let shift_count = || b.filter(|count| (0..128).contains(count));
    Some(match operator {
        "||" => (a != 0 || b? != 0).into(),
        "&&" => (a != 0 && b? != 0).into(),
        "|" => a | b?,
        "^" => a ^ b?,
        "&" => a & b?,
        "==" => (a == b?).into(),
        "!=" => (a != b?).into(),
        "<" => (a < b?).into(),
        "<=" => (a <= b?).into(),
        ">" => (a > b?).into(),
        ">=" => (a >= b?).into(),
        "<<" => a << shift_count()?,
        ">>" => a >> shift_count()?,
        "+" => a.wrapping_add(b?),
        "-" => a.wrapping_sub(b?),
        "*" => a.wrapping_mul(b?),
        "/" => a.checked_div(b?)?,
        _ => a.checked_rem(b?)?,
    })
}

fn generate_sample() -> impl Strategy<Value = Sample> {
    const PRIMARY: usize = PRECEDENCE_LEVELS.len() + 1;
    fn format_operand((text, precedence, _): &Sample, min_precedence: usize) -> String {
        if *precedence < min_precedence { format!("({text})") } else { text.clone() }
    }
    let operators = (1..).zip(PRECEDENCE_LEVELS).flat_map(|(precedence, operators)| {
        operators.split(' ').map(move |operator| (precedence, operator))
    });
    let operators = Vec::from_iter(operators);
    let literal = (0..20i128).prop_map(|value| (value.to_string(), PRIMARY, Some(value)));
    literal.prop_recursive(5, 40, 3, move |operand| {
        let binary = (select(operators.clone()), operand.clone(), operand.clone()).prop_map(
            |((precedence, operator), a, b)| {
                let texts = [format_operand(&a, precedence), format_operand(&b, precedence + 1)];
                (texts.join(operator), precedence, apply_reference(operator, a.2, b.2))
            },
        );
        let negation = operand.clone().prop_map(|a| {
            (format!(" -{}", format_operand(&a, PRIMARY)), PRIMARY, a.2.map(i128::wrapping_neg))
        });
        let conditional = [operand.clone(), operand.clone(), operand].prop_map(|[a, b, c]| {
            let value = a.2.and_then(|condition| if condition != 0 { b.2 } else { c.2 });
            (format!("{} ? {} : {}", format_operand(&a, 1), b.0, c.0), 0, value)
        });
        prop_oneof![6 => binary, 1 => negation, 1 => conditional]
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(14),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn evaluation_matches_the_reference((text, _, expected) in generate_sample()) {
        prop_assert_eq!(evaluate_list(&text), Ok(vec![expected]), "{}", text);
    }

    #[test]
    fn accepted_text_has_balanced_brackets(text in "(in|N|0x|[0-9()\\[\\]?:,+/<~& é]){0,8}") {
        if let Ok(values) = evaluate_list(&text) {
            prop_assert_eq!(values.len(), text.matches(',').count() + 1);
            for [open, close] in [['(', ')'], ['[', ']'], ['?', ':']] {
                prop_assert_eq!(text.matches(open).count(), text.matches(close).count());
            }
        }
    }
}
