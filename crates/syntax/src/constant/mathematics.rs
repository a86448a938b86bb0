//! The mathematical functions that GNU C lets a static initializer call.
//!
//! They are worked out in binary128, whose 113 bits leave 49 to spare over x87's format and 60 over `double`. So the
//! result is the correctly rounded one, as gcc's is, unless it falls within that margin of a tie. A binary128 result
//! has no bits to spare, and is given only by the functions that are exact.

use super::float;
use rustc_apfloat::ieee::Quad;
use rustc_apfloat::{Float, Round};
use std::ops::{Add, Div, Mul, Neg, Sub};
use target::FloatFormat;

#[derive(Clone, Copy)]
enum Formula {
    Unary(fn(Real) -> Real),
    Binary(fn(Real, Real) -> Real),
}

/// The first [`EXACT`] rows never round.
const TABLE: &[(&str, Formula)] = {
    use Formula::*;
    &[
        ("floor", Unary(|x| x.rounded(Round::TowardNegative))),
        ("ceil", Unary(|x| x.rounded(Round::TowardPositive))),
        ("trunc", Unary(|x| x.rounded(Round::TowardZero))),
        ("round", Unary(|x| x.rounded(Round::NearestTiesToAway))),
        ("roundeven", Unary(Real::nearest)),
        ("rint", Unary(Real::nearest)),
        ("nearbyint", Unary(Real::nearest)),
        ("fmin", Binary(|x, y| Real(x.0.min(y.0)))),
        ("fmax", Binary(|x, y| Real(x.0.max(y.0)))),
        ("fmod", Binary(|x, y| Real(x.0.c_fmod(y.0).value))),
        ("remainder", Binary(|x, y| Real(x.0.ieee_rem(y.0).value))),
        ("ldexp", Binary(Real::scaled)),
        ("scalbn", Binary(Real::scaled)),
        ("sqrt", Unary(|x| root(x, 2))),
        ("cbrt", Unary(|x| root(x.magnitude(), 3).with_sign_of(x))),
        ("hypot", Binary(hypotenuse)),
        ("pow", Binary(power)),
        ("exp", Unary(exp)),
        ("exp2", Unary(|x| power(number(2), x))),
        ("exp10", Unary(|x| power(number(10), x))),
        ("expm1", Unary(exp_minus_one)),
        ("log", Unary(log)),
        ("log2", Unary(|x| log(x) / log_two())),
        ("log10", Unary(|x| log(x) / log(number(10)))),
        ("log1p", Unary(log_one_plus)),
        ("sin", Unary(|x| sine(x, 0))),
        ("cos", Unary(|x| sine(x, 1))),
        ("tan", Unary(|x| sine(x, 0) / sine(x, 1))),
        ("asin", Unary(|x| angle(x, other_side(x)))),
        ("acos", Unary(|x| angle(other_side(x), x))),
        ("atan", Unary(|x| angle(x, number(1)))),
        ("atan2", Binary(angle)),
        ("sinh", Unary(hyperbolic_sine)),
        ("cosh", Unary(|x| (exp(x) + exp(-x)) / number(2))),
        ("tanh", Unary(|x| number(2) * hyperbolic_sine(x) / (exp(x) + exp(-x)))),
    ]
};

const EXACT: u8 = 13;

/// A row of the table.
#[derive(Clone, Copy)]
pub(crate) struct Operation(u8);

impl Operation {
    pub(crate) fn named(name: &[u8]) -> Option<Operation> {
        TABLE.iter().position(|(known, _)| known.as_bytes() == name).map(|row| Operation(row as u8))
    }

    /// The arguments are in binary128. `None` where the library would report an error.
    pub(super) fn apply(self, arguments: &[u128], format: FloatFormat) -> Option<u128> {
        let finite = |bits| Some(Real(Quad::from_bits(bits))).filter(|real| real.0.is_finite());
        let Real(result) = match (TABLE[usize::from(self.0)].1, arguments) {
            _ if format == FloatFormat::Quad && self.0 >= EXACT => return None,
            (Formula::Unary(formula), &[x]) => formula(finite(x)?),
            (Formula::Binary(formula), &[x, y]) => formula(finite(x)?, finite(y)?),
            _ => return None,
        };
        let bits = float::convert(FloatFormat::Quad, format, result.to_bits());
        let in_range = float::smallest_normal(format)..=float::largest(format);
        (result.is_zero() || in_range.contains(&float::absolute(format, bits))).then_some(bits)
    }
}

/// A NaN stands for any error.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Real(Quad);

const UNDEFINED: Real = Real(Quad::NAN);

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Real {
            type Output = Real;

            fn $method(self, other: Real) -> Real {
                Real(self.0.$method(other.0).value)
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div);

impl Neg for Real {
    type Output = Real;

    fn neg(self) -> Real {
        Real(-self.0)
    }
}

impl Real {
    fn magnitude(self) -> Real {
        Real(self.0.abs())
    }

    fn with_sign_of(self, other: Real) -> Real {
        Real(self.0.copy_sign(other.0))
    }

    fn rounded(self, direction: Round) -> Real {
        Real(self.0.round_to_integral(direction).value)
    }

    fn nearest(self) -> Real {
        self.rounded(Round::NearestTiesToEven)
    }

    /// Out of range, it gives the nearest that is in range.
    fn integer(self) -> i32 {
        self.0.to_i128(32).value as i32
    }

    fn scaled(self, exponent: Real) -> Real {
        Real(self.0.scalbn(exponent.integer()))
    }
}

fn number(value: i32) -> Real {
    Real(Quad::from_i128(value.into()).value)
}

fn constant(digits: &str) -> Real {
    float::parse(FloatFormat::Quad, digits).map_or(UNDEFINED, |bits| Real(Quad::from_bits(bits)))
}

/// Sums the terms from `first` on, each of which is the one before times `ratio(n)`.
fn series(first: Real, ratio: impl Fn(i32) -> Real) -> Real {
    const ENOUGH: i32 = 64;
    let add_term = |(sum, term): (Real, Real), n| (sum + term * ratio(n), term * ratio(n));
    if first.0.is_zero() { first } else { (1..ENOUGH).fold((first, first), add_term).0 }
}

/// `x + square * x / 3 + square² * x / 5 ...`: atanh if `square` is `x²`, and atan if it is `-x²`.
fn odd_series(x: Real, square: Real) -> Real {
    series(x, |n| square * number(2 * n - 1) / number(2 * n + 1))
}

fn log_two() -> Real {
    log_one_plus(number(1))
}

fn log_one_plus(x: Real) -> Real {
    if x < -constant("0.5") || x > number(1) {
        return log(number(1) + x);
    }
    let ratio = x / (number(2) + x);
    number(2) * odd_series(ratio, ratio * ratio)
}

fn log(x: Real) -> Real {
    if x <= number(0) || !x.0.is_finite() {
        return UNDEFINED;
    }
    let exponent = number((x * constant("1.5")).0.ilogb());
    log_one_plus(x.scaled(-exponent) - number(1)) + exponent * log_two()
}

fn exp_minus_one(x: Real) -> Real {
    if x.magnitude() > number(1) { exp(x) - number(1) } else { series(x, |n| x / number(n + 1)) }
}

fn exp(x: Real) -> Real {
    if x.magnitude() > number(11000) {
        return UNDEFINED;
    }
    let twos = (x / log_two()).nearest();
    (exp_minus_one(x - twos * log_two()) + number(1)).scaled(twos)
}

fn hyperbolic_sine(x: Real) -> Real {
    (exp_minus_one(x) - exp_minus_one(-x)) / number(2)
}

/// A whole power is made by multiplying, since it may be exactly on a tie, as 10²³ is.
fn power(base: Real, exponent: Real) -> Real {
    let whole = exponent.integer();
    if number(whole) != exponent {
        return if base.0.is_zero() && exponent > number(0) { number(0) } else { exp(exponent * log(base)) };
    }
    let step =
        |result: Real, bit: u32| result * result * if whole.unsigned_abs() >> bit & 1 == 1 { base } else { number(1) };
    let result = (0..32).rev().fold(number(1), step);
    if whole < 0 { number(1) / result } else { result }
}

/// One step of Newton's method makes a root exact if it can be.
fn root(x: Real, degree: i32) -> Real {
    if x.0.is_zero() {
        return x;
    }
    let guess = exp(log(x) / number(degree));
    guess + (x / power(guess, number(degree - 1)) - guess) / number(degree)
}

/// The sides are scaled toward 1, since their squares could leave even binary128's range.
fn hypotenuse(x: Real, y: Real) -> Real {
    let longer = x.0.abs().max(y.0.abs());
    let exponent = number(if longer.is_zero() { 0 } else { longer.ilogb() });
    let (x, y) = (x.scaled(-exponent), y.scaled(-exponent));
    root(x * x + y * y, 2).scaled(exponent)
}

/// Of a right triangle whose hypotenuse is 1.
fn other_side(x: Real) -> Real {
    root((number(1) - x) * (number(1) + x), 2)
}

/// π/2 is the sum of the two, since the sine of a number near π depends on digits far down.
const RIGHT_ANGLE: [&str; 2] = ["0x1.921fb54442d18469898cc51701b8p0", "0x0.39a252049c1114cf98e804177d4cp-112"];

/// The sine of `x` plus so many right angles.
fn sine(x: Real, right_angles: i32) -> Real {
    if x.magnitude() > number(1 << 30) {
        return UNDEFINED;
    }
    let [high, low] = RIGHT_ANGLE.map(constant);
    let turns = (x / high).nearest();
    let rest = if turns.0.is_zero() { x } else { Real((-turns.0).mul_add(high.0, x.0).value) - turns * low };
    let quadrant = turns.integer() + right_angles;
    let (first, degree) = if quadrant & 1 == 0 { (rest, 1) } else { (number(1), 0) };
    let value = series(first, |n| -rest * rest / number((2 * n + degree - 1) * (2 * n + degree)));
    if quadrant & 2 == 0 { value } else { -value }
}

/// `atan2`
fn angle(y: Real, x: Real) -> Real {
    let right = constant(RIGHT_ANGLE[0]).with_sign_of(y);
    if x.0.is_zero() && !y.0.is_zero() {
        return right;
    }
    let halve = |slope: Real| slope / (number(1) + root(number(1) + slope * slope, 2));
    let slope = halve(halve(y / x));
    let acute = number(4) * odd_series(slope, -slope * slope);
    if x < number(0) { acute + number(2) * right } else { acute }
}
