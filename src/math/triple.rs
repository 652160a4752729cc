//! The arithmetic that vectors and colours share.

/// Gives a struct of three fields its constructors and component-wise operators.
macro_rules! triple {
    ($name:ident { $a:ident, $b:ident, $c:ident }) => {
        impl<T: Copy> $name<T> {
            /// Creates one from its components.
            #[inline(always)]
            pub const fn new($a: T, $b: T, $c: T) -> Self {
                Self { $a, $b, $c }
            }

            /// Creates one with the same value in every component.
            #[inline(always)]
            pub const fn splat(value: T) -> Self {
                Self::new(value, value, value)
            }

            /// The components in order.
            #[inline(always)]
            pub const fn to_array(self) -> [T; 3] {
                [self.$a, self.$b, self.$c]
            }

            /// Applies `f` to each component.
            #[inline(always)]
            pub fn map<U: Copy>(self, f: impl Fn(T) -> U) -> $name<U> {
                $name::new(f(self.$a), f(self.$b), f(self.$c))
            }

            /// Applies `f` to each pair of matching components.
            #[inline(always)]
            pub fn zip<U: Copy, V: Copy>(self, other: $name<U>, f: impl Fn(T, U) -> V) -> $name<V> {
                $name::new(f(self.$a, other.$a), f(self.$b, other.$b), f(self.$c, other.$c))
            }
        }

        impl $name<f32> {
            /// Whether no component is infinite or NaN.
            #[inline(never)]
            pub fn is_finite(&self) -> bool {
                self.largest().is_finite()
            }

            /// The largest absolute value of a component.
            #[inline(never)]
            pub(crate) fn largest(&self) -> f32 {
                // Without their signs, floats are in the same order as their bits.
                let bits = self.map(|c| c.abs().to_bits());
                f32::from_bits(bits.$a.max(bits.$b).max(bits.$c))
            }

            /// Converts each component to one of the tracer's types.
            #[inline(always)]
            pub fn convert<T: crate::math::Scalar>(&self) -> $name<T> {
                self.map(T::from_f32)
            }
        }

        impl<T: Copy> From<[T; 3]> for $name<T> {
            fn from([$a, $b, $c]: [T; 3]) -> Self {
                Self { $a, $b, $c }
            }
        }

        triple!(@pairwise $name, Add, add, AddAssign, add_assign);
        triple!(@pairwise $name, Sub, sub, SubAssign, sub_assign);
        triple!(@pairwise $name, Mul, mul, MulAssign, mul_assign);

        impl<T: Copy + core::ops::Mul<S, Output = T>, S: crate::math::Scalar> core::ops::Mul<S>
            for $name<T>
        {
            type Output = Self;
            #[inline(always)]
            fn mul(self, factor: S) -> Self {
                self.map(|c| c * factor)
            }
        }

        impl core::ops::Mul<$name<f32>> for f32 {
            type Output = $name<f32>;
            #[inline]
            fn mul(self, other: $name<f32>) -> $name<f32> {
                other * self
            }
        }

        impl core::ops::MulAssign<f32> for $name<f32> {
            #[inline]
            fn mul_assign(&mut self, factor: f32) {
                *self = *self * factor;
            }
        }

        impl core::ops::Div<f32> for $name<f32> {
            type Output = Self;
            #[inline]
            fn div(self, divisor: f32) -> Self {
                self.map(|c| c / divisor)
            }
        }

        impl core::ops::DivAssign<f32> for $name<f32> {
            #[inline]
            fn div_assign(&mut self, divisor: f32) {
                *self = *self / divisor;
            }
        }

        impl<T: Copy + core::ops::Neg<Output = T>> core::ops::Neg for $name<T> {
            type Output = Self;
            #[inline(always)]
            fn neg(self) -> Self {
                self.map(|c| -c)
            }
        }

        /// Components are numbered 0 to 2. Like an array, this panics beyond that.
        impl<T> core::ops::Index<usize> for $name<T> {
            type Output = T;
            #[inline(always)]
            fn index(&self, index: usize) -> &T {
                match index {
                    0 => &self.$a,
                    1 => &self.$b,
                    _ => [&self.$c][index - 2],
                }
            }
        }

        impl<T> core::ops::IndexMut<usize> for $name<T> {
            #[inline(always)]
            fn index_mut(&mut self, index: usize) -> &mut T {
                [&mut self.$a, &mut self.$b, &mut self.$c][index]
            }
        }

        /// Writes the components with spaces between, each with the precision asked for.
        impl<T: core::fmt::Display> core::fmt::Display for $name<T> {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                self.$a.fmt(f)?;
                f.write_str(" ")?;
                self.$b.fmt(f)?;
                f.write_str(" ")?;
                self.$c.fmt(f)
            }
        }
    };
    (@pairwise $name:ident, $op:ident, $method:ident, $assign:ident, $assign_method:ident) => {
        impl<T: Copy + core::ops::$op<Output = T>> core::ops::$op for $name<T> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, T::$method)
            }
        }

        impl<T: Copy + core::ops::$op<Output = T>> core::ops::$assign for $name<T> {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                *self = self.zip(other, T::$method);
            }
        }
    };
}
pub(super) use triple;
