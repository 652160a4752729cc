//! To and from the plain arrays, and the `mint` types, that other maths libraries also convert to.

use super::{Quaternion, Transform, Vec3};

impl From<Vec3> for [f32; 3] {
    fn from(vector: Vec3) -> Self {
        vector.to_array()
    }
}

/// From x, y, z and w.
impl From<[f32; 4]> for Quaternion {
    fn from([x, y, z, w]: [f32; 4]) -> Self {
        Self::new(x, y, z, w)
    }
}

impl From<Quaternion> for [f32; 4] {
    fn from(Quaternion { x, y, z, w }: Quaternion) -> Self {
        [x, y, z, w]
    }
}

/// From columns: where the three axes go, and then the origin.
impl From<[[f32; 3]; 4]> for Transform {
    fn from([x, y, z, origin]: [[f32; 3]; 4]) -> Self {
        Self::from_axes([x, y, z].map(Vec3::from), origin.into())
    }
}

impl From<Transform> for [[f32; 3]; 4] {
    fn from(transform: Transform) -> Self {
        let [x, y, z] = transform.axes;
        [x, y, z, transform.origin].map(Vec3::to_array)
    }
}

/// From the columns of a 4×4 matrix, as in glTF. Its last row is taken to be 0, 0, 0, 1.
impl From<[[f32; 4]; 4]> for Transform {
    fn from(columns: [[f32; 4]; 4]) -> Self {
        columns.map(|[x, y, z, _]| [x, y, z]).into()
    }
}

impl From<Transform> for [[f32; 4]; 4] {
    fn from(transform: Transform) -> Self {
        let mut columns = <[[f32; 3]; 4]>::from(transform).map(|[x, y, z]| [x, y, z, 0.0]);
        columns[3][3] = 1.0;
        columns
    }
}

/// Converts both ways between one of our types and one of `mint`'s, by way of an array.
#[cfg(feature = "mint")]
macro_rules! by_way_of {
    ($array:ty: $own:ty, $other:ty) => {
        impl From<$other> for $own {
            fn from(value: $other) -> Self {
                Into::<$array>::into(value).into()
            }
        }

        impl From<$own> for $other {
            fn from(value: $own) -> Self {
                <$array>::from(value).into()
            }
        }
    };
}

#[cfg(feature = "mint")]
mod with_mint {
    use super::{Quaternion, Transform, Vec3};

    by_way_of!([f32; 3]: Vec3, mint::Vector3<f32>);
    by_way_of!([f32; 3]: Vec3, mint::Point3<f32>);
    by_way_of!([f32; 4]: Quaternion, mint::Quaternion<f32>);
    by_way_of!([[f32; 3]; 4]: Transform, mint::ColumnMatrix3x4<f32>);
    by_way_of!([[f32; 4]; 4]: Transform, mint::ColumnMatrix4<f32>);

    #[test]
    fn the_real_part_and_the_translation_land_in_their_fields() {
        let turn = mint::Quaternion::from(Quaternion::new(1.0, 2.0, 3.0, 4.0));
        assert_eq!((turn.v.x, turn.s), (1.0, 4.0));
        let moved = Transform::IDENTITY.translated(Vec3::new(5.0, 6.0, 7.0));
        let matrix = mint::ColumnMatrix4::from(moved);
        assert_eq!(matrix.w, [5.0, 6.0, 7.0, 1.0].into());
        assert_eq!(Transform::from(matrix), moved);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_matrix_is_listed_by_columns() {
        let transform = Transform::IDENTITY
            .rotated_z(90.0)
            .translated(Vec3::X * 5.0);
        let columns = [
            [0.0, 1.0, 0.0, 0.0],
            [-1.0, 0.0, 0.0, 0.0],
            [0.0, 0.0, 1.0, 0.0],
            [5.0, 0.0, 0.0, 1.0],
        ];
        assert_eq!(<[[f32; 4]; 4]>::from(transform), columns);
        assert_eq!(Transform::from(columns), transform);
    }
}
