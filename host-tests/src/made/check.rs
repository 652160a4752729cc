//! Refusing numbers that describe no solid. The core does this for the shapes that it traces itself.

use anyhow::{Result, ensure};

use super::solid::vector;
use crate::scene_file::{Made, Shape, Triple};

/// An error's first word is the key at fault.
pub fn check(shape: &Shape) -> Result<()> {
    match *shape {
        Shape::Sphere { radius, .. } => positive("radius", radius),
        Shape::Box { min, max } => check_box(min, max, 0.0),
        Shape::Made(Made::RoundedBox { min, max, round }) => check_box(min, max, round),
        Shape::Cylinder { base, top, radius } => {
            ensure!(base != top, "top must differ from base");
            positive("radius", radius)
        }
        Shape::Cone { base, apex, radius } => {
            ensure!(base != apex, "apex must differ from base");
            positive("radius", radius)
        }
        Shape::Made(Made::Torus {
            axis, major, minor, ..
        }) => {
            ensure!(axis != [0.0; 3], "axis must not be [0, 0, 0]");
            positive("major", major)?;
            positive("minor", minor)?;
            ensure!(
                minor <= major,
                "minor must be no more than major, which is {major}"
            );
            Ok(())
        }
        Shape::Made(Made::Extrusion {
            width,
            depth,
            bevel,
            ..
        }) => {
            positive("width", width)?;
            check_depth(depth, bevel)
        }
        Shape::Made(Made::Text {
            height,
            depth,
            bevel,
            ..
        }) => {
            positive("height", height)?;
            check_depth(depth, bevel)
        }
        _ => Ok(()),
    }
}

fn positive(key: &str, value: f32) -> Result<()> {
    ensure!(value > 0.0, "{key} must be above 0");
    Ok(())
}

fn check_box(min: Triple, max: Triple, round: f32) -> Result<()> {
    let half = (vector(max) - vector(min)).min_element() / 2.0;
    ensure!(half > 0.0, "max must be above min on every axis");
    // Half of a side that is written in decimals may come out a little short.
    let fits = round >= 0.0 && f64::from(round) <= half * 1.0001;
    ensure!(
        fits,
        "round must be from 0 to {}, half of the shortest side",
        half as f32
    );
    Ok(())
}

fn check_depth(depth: f32, bevel: f32) -> Result<()> {
    positive("depth", depth)?;
    let half = depth / 2.0;
    ensure!(
        (0.0..=half).contains(&bevel),
        "bevel must be from 0 to {half}, half of depth"
    );
    Ok(())
}
