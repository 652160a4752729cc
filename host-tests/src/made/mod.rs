//! Shapes made on the host: tori, rounded boxes, extruded drawings and text, and subtractions.
//!
//! An object is checked and its files are read into a `Blueprint`. That is tessellated into a
//! `Solid` as finely as the picture needs, and from there on it is a [`Model`] like any other.
//!
//! ```
//! use embedded_raytracer_host::{made, scene_file::Document};
//!
//! let text = "object = [{ shape = 'torus', center = [0, 0, -9], major = 2, minor = 1 }]";
//! let document = Document::parse("ring.toml".as_ref(), text.into())?;
//! let ring = &made::models(&document, &mut Vec::new())?[0].model;
//! assert!(ring.corners().all(|[_, y, _]| y.abs() <= 1.0));
//! # anyhow::Ok(())
//! ```

mod blueprint;
mod check;
mod drawing;
mod extrude;
mod round;
mod solid;
mod subtract;
mod svg;
mod text;
mod tolerance;
mod workshop;

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::Result;

use crate::limits;
use crate::model::Model;
use crate::scene_file::{Document, Object, SceneFile, Step};
use tolerance::{Ball, Tolerance};
use workshop::Workshop;

/// A made shape, which all the objects that describe it share.
#[derive(Debug)]
pub struct MadeModel {
    /// What to call it in messages and in baked code.
    pub name: PathBuf,
    /// The indices of the objects that show it.
    pub users: Vec<usize>,
    /// Its triangles, before the transforms of those objects.
    pub model: Model,
    /// What its files hold that it leaves out.
    pub warnings: Vec<String>,
}

/// Makes every such shape of `document`, and adds each file to `inputs` before it reads it.
pub fn models(document: &Document, inputs: &mut Vec<PathBuf>) -> Result<Vec<MadeModel>> {
    let mut workshop = Workshop::new(document, inputs);
    let (mut models, mut triangles) = (Vec::new(), 0);
    for users in users_by_shape(&document.scene.objects)? {
        let place = [Step::Key("object"), Step::Index(users[0])];
        let made = workshop.make(users)?;
        triangles += made.model.triangles().count() as u64;
        limits::check(
            triangles,
            "triangles in the shapes up to here",
            limits::TRIANGLES as u64,
        )
        .map_err(|cause| document.error_at(&place, cause))?;
        models.push(made);
    }
    Ok(models)
}

/// The indices of the made objects, with those together that one mesh can serve.
fn users_by_shape(objects: &[Object]) -> Result<Vec<Vec<usize>>> {
    let (mut groups, mut positions) = (Vec::new(), HashMap::new());
    for (user, object) in objects.iter().enumerate() {
        if !object.is_made() {
            continue;
        }
        // What is left by a subtraction may have the object's material worked into it.
        let material = (!object.subtract.is_empty()).then_some(&object.material);
        // As text, since floats have no hash.
        let description = serde_json::to_string(&(&object.shape, &object.subtract, material))?;
        let position = *positions.entry(description).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[position].push(user);
    }
    Ok(groups)
}

/// The most pixels that one unit of length covers on `object`, whose shape lies in this ball.
pub(crate) fn pixels_per_unit(
    scene: &SceneFile,
    object: &Object,
    center: [f64; 3],
    radius: f64,
) -> f64 {
    let ball = Ball {
        center: center.into(),
        radius,
    };
    Tolerance::in_picture(scene, ball, workshop::transform(object)).pixels_per_unit()
}
