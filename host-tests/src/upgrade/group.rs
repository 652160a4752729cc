//! A group of version 1. Each leaf is a sphere:
//!
//! | Bytes | Content |
//! | --- | --- |
//! | 16 | The centre and the radius, as `i32` in 4096ths of a step |
//! | 4 | Where in the table the rest of its material starts |
//! | 6 | Its colour |

use anyhow::Result;
use embedded_raytracer::{Color, Group, Material, Object};

use super::container::{Container, Reader, share};

/// The flags of a material. The lowest four bits count the square roots of its highlight.
const ROOTS: u16 = 15;
const FRESNEL: u16 = 1 << 4;
const METAL: u16 = 1 << 5;

pub fn bake_again(mut old: Container) -> Result<(Vec<u8>, String)> {
    let mut spheres = Vec::new();
    while !old.leaves.is_empty() {
        let fine = old.leaves.array(i32::from_le_bytes)?;
        let [x, y, z, radius] = fine.map(|fine| fine as f32 / 4096.0);
        let [offset] = old.leaves.array(u32::from_le_bytes)?;
        let mut record = old.table;
        record.take(offset as usize)?;
        let sphere = Object::sphere(old.grid.point([x, y, z]), radius * old.grid.step);
        spheres.push(sphere.with_material(material(old.leaves.color()?, record)?));
    }
    let mut room = vec![0; Group::room(spheres.len())];
    let bytes = Group::bake(&spheres, &mut room)?.to_vec();
    Ok((bytes, format!("a group of {} spheres", spheres.len())))
}

/// Reads the thirteen 16-bit fields of a material.
fn material(color: Color, mut record: Reader) -> Result<Material<'static, f32>> {
    let level = |steps: u16| f32::from(steps) / 4096.0;
    let [flags] = record.array(u16::from_le_bytes)?;
    let emit = record.array(u16::from_le_bytes)?.map(level);
    let [reflect, transmit, _, ior, roughness] = record.array(u16::from_le_bytes)?;
    let [specular, _, fraction, whole] = record.array(u16::from_le_bytes)?;
    let shininess = (f32::from(whole) + share(fraction)) / f32::from(1_u16 << (flags & ROOTS));
    // The two shares were rounded one by one, and a group needs their sum to stay within 1.
    let transmit = share(transmit).min(1.0 - share(reflect));
    let mut material = Material::matte(color)
        .with_emit(Color::from(emit))
        .with_specular(share(specular), shininess)
        .with_reflect(share(reflect))
        .with_transmit(transmit, level(ior))
        .with_roughness(share(roughness));
    if flags & FRESNEL != 0 {
        material = material.with_fresnel();
    }
    if flags & METAL != 0 {
        material = material.with_metal();
    }
    Ok(material)
}
