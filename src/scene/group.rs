//! Baking objects into a group.

use super::Object;
use crate::error::Fault;
use crate::material::{BRIGHTEST, Bsdf};
use crate::math::{Number, Scalar, Transform};
use crate::shape::group::{Bead, bake};
use crate::shape::{BakeError, Geometry, Group};

impl Group<'_> {
    /// Whether a group can hold this object: a sphere with no transform, checker or pattern.
    ///
    /// Its colour, its highlight, and `reflect` plus `transmit` must be from 0 to 1, what it emits
    /// from 0 to below 16, and `ior` from 0.1 to 10.
    pub fn accepts<N: Number>(object: &Object<'_, N>) -> bool {
        let material = &object.material;
        let (reflect, transmit) = (material.reflect, material.transmit);
        let shares = [
            material.specular,
            reflect,
            transmit,
            reflect + transmit - 1e-6 * reflect,
        ];
        let mut shares = shares.into_iter().chain(material.color.to_array());
        matches!(object.geometry, Geometry::Sphere(..))
            && *object.transform() == Transform::IDENTITY
            && material.paint.is_none()
            && !material.shows_normals
            && shares.all(|share| (0.0..=1.0).contains(&share))
            && (material.emit.to_array().iter()).all(|emit| (0.0..BRIGHTEST).contains(emit))
            && (0.1..=10.0).contains(&material.ior)
    }

    /// Bakes spheres into the front of `buffer`, and returns the bytes for [`Group::new`].
    ///
    /// # Errors
    ///
    /// If the buffer is shorter than [`room`](Self::room), an object is at fault or is not one
    /// that a group [`accepts`](Self::accepts), or there are none or more than 10 million.
    pub fn bake<'b, N: Number>(
        spheres: &[Object<'_, N>],
        buffer: &'b mut [u8],
    ) -> Result<&'b [u8], BakeError> {
        for (index, object) in spheres.iter().enumerate() {
            if !Self::accepts(object) {
                return Err(BakeError::NotForGroups(index));
            }
            bead(object).map_err(|fault| BakeError::Part(index, fault))?;
        }
        bake(
            spheres.len(),
            |index| bead(&spheres[index]).unwrap_or(Bead::NONE),
            buffer,
        )
    }
}

fn bead<N: Number>(object: &Object<'_, N>) -> Result<Bead, Fault> {
    let fit = object.geometry.fit()?;
    let mut bead = Bead {
        center: fit.anchor.cast(),
        radius: fit.cube.axes[0].x.to_f32(),
        color: object.material.color,
        bsdf: Bsdf::BLACK,
    };
    Fault::number::<f32>(bead.center.largest() + bead.radius, "the sphere")?;
    // The lights are not known yet, so highlights are prepared for bright ones.
    bead.bsdf.prepare(&object.material, BRIGHTEST)?;
    Ok(bead)
}
