//! Shapes made on the host, against their own formulas.

mod drawings;
mod mistakes;
mod round;
mod subtraction;
mod support;
mod text;
