//! The expressions that specify a kernel test's outputs: C's integer operators on 128 bits.

use std::fmt;

/// Bounds the parser's recursion through brackets, unary operators and `?:`.
const MAX_NESTING_DEPTH: usize = 100;

/// Returns `None` where the result is undefined.
type BinaryFn = fn(i128, i128) -> Option<i128>;

/// Token, precedence and function. `&&` and `||` are parsed apart, as they short-circuit.
const BINARY_OPERATORS: [(&str, u8, BinaryFn); 16] = [
    ("|", 2, |a, b| Some(a | b)),
    ("^", 3, |a, b| Some(a ^ b)),
    ("&", 4, |a, b| Some(a & b)),
    ("==", 5, |a, b| Some((a == b).into())),
    ("!=", 5, |a, b| Some((a != b).into())),
    ("<", 6, |a, b| Some((a < b).into())),
    ("<=", 6, |a, b| Some((a <= b).into())),
    (">", 6, |a, b| Some((a > b).into())),
    (">=", 6, |a, b| Some((a >= b).into())),
    ("<<", 7, |a, b| a.checked_shl(b.try_into().ok()?)),
    (">>", 7, |a, b| a.checked_shr(b.try_into().ok()?)),
    ("+", 8, |a, b| Some(a.wrapping_add(b))),
    ("-", 8, |a, b| Some(a.wrapping_sub(b))),
    ("*", 9, |a, b| Some(a.wrapping_mul(b))),
    ("/", 9, i128::checked_div),
    ("%", 9, i128::checked_rem),
];

const TWO_CHARACTER_TOKENS: [&str; 8] = ["||", "&&", "==", "!=", "<=", ">=", "<<", ">>"];

/// A name that an expression can use. docs/kernel-tests.md defines their values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    InputElement,
    InputWord,
    InputByte,
    EncodeInteger,
    ToSigned,
    RepeatIndex,
    Unmodified,
    Unspecified,
    Width,
    StorageWidth,
    ScalarSize,
    PointerSize,
    WorkGroupSize,
    GlobalSize,
}

/// Name, symbol, and whether it takes an argument, as `name[x]` or `name(x)`.
const SYMBOLS: [(&str, Symbol, bool); 14] = [
    ("in", Symbol::InputElement, true),
    ("word", Symbol::InputWord, true),
    ("byte", Symbol::InputByte, true),
    ("whole", Symbol::EncodeInteger, true),
    ("signed", Symbol::ToSigned, true),
    ("i", Symbol::RepeatIndex, false),
    ("KEEP", Symbol::Unmodified, false),
    ("ANY", Symbol::Unspecified, false),
    ("N", Symbol::Width, false),
    ("SLOTS", Symbol::StorageWidth, false),
    ("BYTES", Symbol::ScalarSize, false),
    ("POINTER", Symbol::PointerSize, false),
    ("GROUP", Symbol::WorkGroupSize, false),
    ("ITEMS", Symbol::GlobalSize, false),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SyntaxError {
    /// `actual` is empty at the end of the text.
    UnexpectedToken {
        expected: &'static str,
        actual: String,
    },
    InvalidNumber(String),
    UnknownName(String),
    NestingTooDeep,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::UnexpectedToken { expected, actual } if actual.is_empty() => {
                write!(f, "expected {expected} at the end of the expression")
            }
            Self::UnexpectedToken { expected, actual } => {
                write!(f, "expected {expected} before {actual:?}")
            }
            Self::InvalidNumber(token) => {
                write!(f, "{token:?} is not a decimal or hexadecimal integer below 2^127")
            }
            Self::UnknownName(name) => {
                let names = SYMBOLS.map(|(name, ..)| name).join(", ");
                write!(f, "unknown name {name:?}: expected one of {names}")
            }
            Self::NestingTooDeep => {
                write!(f, "the expression is nested more than {MAX_NESTING_DEPTH} levels deep")
            }
        }
    }
}

/// An instruction of a stack machine.
#[derive(Clone, Copy, Debug)]
enum Instruction {
    Literal(i128),
    /// Pops the symbol's argument, which is 0 if it takes none.
    Resolve(Symbol),
    Unary(fn(i128) -> i128),
    Binary(BinaryFn),
    /// `||` if true, `&&` if false: the truth value of the left operand that decides the result.
    ShortCircuit(bool),
    Select,
}

/// An expression in postfix order, so that evaluation needs no recursion.
#[derive(Clone, Debug)]
pub struct Expression(Vec<Instruction>);

impl Expression {
    /// Parses one or more expressions separated by commas.
    pub fn parse_list(text: &str) -> Result<Vec<Self>, SyntaxError> {
        let mut parser = ExpressionParser { remaining: text, depth: 0, instructions: Vec::new() };
        let mut expressions = Vec::new();
        loop {
            parser.parse_conditional()?;
            expressions.push(Self(std::mem::take(&mut parser.instructions)));
            if !parser.accept_token(",") {
                return parser.expect_token("", "an operator or a comma").map(|()| expressions);
            }
        }
    }

    pub fn count_instructions(&self) -> usize {
        self.0.len()
    }

    pub fn uses_symbol(&self, symbol: Symbol) -> bool {
        self.0.iter().any(|step| matches!(step, Instruction::Resolve(used) if *used == symbol))
    }

    /// Returns `None` if the value is undefined, as after a division by zero. As in C, an operand
    /// that `?:`, `&&` or `||` does not select has no effect.
    pub fn evaluate_with(&self, resolve: impl Fn(Symbol, i128) -> Option<i128>) -> Option<i128> {
        let mut stack: Vec<Option<i128>> = Vec::new();
        for instruction in &self.0 {
            let mut pop = || stack.pop().flatten();
            let value = match *instruction {
                Instruction::Literal(value) => Some(value),
                Instruction::Resolve(symbol) => {
                    pop().and_then(|argument| resolve(symbol, argument))
                }
                Instruction::Unary(function) => pop().map(function),
                Instruction::Binary(function) => pop().zip(pop()).and_then(|(b, a)| function(a, b)),
                Instruction::ShortCircuit(deciding_value) => {
                    let [b, a] = [pop(), pop()].map(|operand| operand.map(|value| value != 0));
                    a.and_then(|a| if a == deciding_value { Some(a) } else { b }).map(i128::from)
                }
                Instruction::Select => {
                    let (if_false, if_true) = (pop(), pop());
                    pop().and_then(|condition| if condition != 0 { if_true } else { if_false })
                }
            };
            stack.push(value);
        }
        stack.pop().flatten()
    }
}

struct ExpressionParser<'a> {
    remaining: &'a str,
    depth: usize,
    instructions: Vec<Instruction>,
}

type ParseResult = Result<(), SyntaxError>;

impl<'a> ExpressionParser<'a> {
    /// Returns the empty string at the end of the text.
    fn peek_token(&self) -> &'a str {
        let text = self.remaining.trim_start();
        let is_word_byte = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        let length = match text.bytes().take_while(is_word_byte).count() {
            0 if TWO_CHARACTER_TOKENS.iter().any(|token| text.starts_with(token)) => 2,
            0 => text.chars().next().map_or(0, char::len_utf8),
            word_length => word_length,
        };
        &text[..length]
    }

    fn take_token(&mut self) -> &'a str {
        let token = self.peek_token();
        self.remaining = &self.remaining.trim_start()[token.len()..];
        token
    }

    fn accept_token(&mut self, token: &str) -> bool {
        self.peek_token() == token && self.take_token() == token
    }

    fn expect_token(&mut self, token: &str, expected: &'static str) -> ParseResult {
        match self.take_token() {
            actual if actual == token => Ok(()),
            actual => Err(SyntaxError::UnexpectedToken { expected, actual: actual.into() }),
        }
    }

    fn parse_nested(&mut self, parse: fn(&mut Self) -> ParseResult) -> ParseResult {
        if self.depth == MAX_NESTING_DEPTH {
            return Err(SyntaxError::NestingTooDeep);
        }
        self.depth += 1;
        parse(self)?;
        self.depth -= 1;
        Ok(())
    }

    fn parse_until(&mut self, terminator: &str, expected: &'static str) -> ParseResult {
        self.parse_nested(Self::parse_conditional)?;
        self.expect_token(terminator, expected)
    }

    fn parse_conditional(&mut self) -> ParseResult {
        self.parse_binary(0)?;
        if self.accept_token("?") {
            self.parse_until(":", "\":\"")?;
            self.parse_nested(Self::parse_conditional)?;
            self.instructions.push(Instruction::Select);
        }
        Ok(())
    }

    fn peek_binary_operator(&self) -> Option<(u8, Instruction)> {
        match self.peek_token() {
            "||" => Some((0, Instruction::ShortCircuit(true))),
            "&&" => Some((1, Instruction::ShortCircuit(false))),
            token => BINARY_OPERATORS
                .iter()
                .find(|(operator, ..)| *operator == token)
                .map(|&(_, precedence, function)| (precedence, Instruction::Binary(function))),
        }
    }

    fn parse_binary(&mut self, min_precedence: u8) -> ParseResult {
        self.parse_operand()?;
        while let Some((precedence, instruction)) = self.peek_binary_operator()
            && precedence >= min_precedence
        {
            self.take_token();
            self.parse_binary(precedence + 1)?;
            self.instructions.push(instruction);
        }
        Ok(())
    }

    fn parse_operand(&mut self) -> ParseResult {
        let token = self.take_token();
        let instruction = match token.as_bytes() {
            b"(" => return self.parse_until(")", "\")\""),
            b"-" => self.parse_unary(i128::wrapping_neg)?,
            b"~" => self.parse_unary(|value| !value)?,
            b"!" => self.parse_unary(|value| (value == 0).into())?,
            [b'0'..=b'9', ..] => {
                let hex_digits = token.strip_prefix("0x").or(token.strip_prefix("0X"));
                let value = hex_digits.map_or(token.parse(), |hex| i128::from_str_radix(hex, 16));
                Instruction::Literal(value.map_err(|_| SyntaxError::InvalidNumber(token.into()))?)
            }
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => self.parse_symbol(token)?,
            _ => {
                let (expected, actual) = ("an operand", token.into());
                return Err(SyntaxError::UnexpectedToken { expected, actual });
            }
        };
        self.instructions.push(instruction);
        Ok(())
    }

    fn parse_unary(&mut self, function: fn(i128) -> i128) -> Result<Instruction, SyntaxError> {
        self.parse_nested(Self::parse_operand).map(|()| Instruction::Unary(function))
    }

    fn parse_symbol(&mut self, name: &str) -> Result<Instruction, SyntaxError> {
        let entry = SYMBOLS.iter().find(|(symbol_name, ..)| *symbol_name == name);
        let &(_, symbol, has_argument) =
            entry.ok_or_else(|| SyntaxError::UnknownName(name.into()))?;
        if !has_argument {
            self.instructions.push(Instruction::Literal(0));
        } else if self.accept_token("(") {
            self.parse_until(")", "\")\"")?;
        } else {
            self.expect_token("[", "\"[\" or \"(\"")?;
            self.parse_until("]", "\"]\"")?;
        }
        Ok(Instruction::Resolve(symbol))
    }
}

#[cfg(test)]
mod tests;
