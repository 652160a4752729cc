//! What the objects of a scene want of each model.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, bail};

use super::ModelOptions;
use crate::made;
use crate::model::Model;
use crate::model::bake::{Order, View};
use crate::scene_file::{self as file, Document, Shape};

/// A model, and the indices of the objects that show it.
pub struct Wanted {
    pub file: PathBuf,
    pub model: Model,
    pub users: Vec<usize>,
}

/// A model, and each way in which it is to be baked, with the objects that want that.
#[derive(Clone)]
pub struct Job {
    pub file: PathBuf,
    pub model: Model,
    pub orders: Vec<(Order, Vec<usize>)>,
}

pub fn jobs(document: &Document, wanted: Vec<Wanted>, options: &ModelOptions) -> Result<Vec<Job>> {
    for name in &options.clips {
        let choice = file::Clip::Name(name.clone());
        let mut found: Vec<_> = wanted
            .iter()
            .map(|wanted| (wanted, wanted.model.skeleton.clip(&choice)))
            .collect();
        // The most useful error is that of a model that has other clips.
        found.sort_by_key(|(wanted, clip)| (clip.is_err(), wanted.model.skeleton.clips.is_empty()));
        match found.first() {
            Some((_, Ok(_))) => {}
            Some((wanted, Err(error))) => bail!("{}: {error}", wanted.file.display()),
            None => bail!("there is no clip {name:?}: the scene has no model"),
        }
    }
    wanted
        .into_iter()
        .map(|wanted| job(document, wanted, options))
        .collect()
}

fn job(
    document: &Document,
    Wanted {
        file,
        mut model,
        users,
    }: Wanted,
    options: &ModelOptions,
) -> Result<Job> {
    let scene = &document.scene;
    // A chequer is laid out in the space of the vertices.
    let mut materials = users
        .iter()
        .filter_map(|&user| scene.material_of(&scene.objects[user]));
    if materials.any(|material| material.checker.is_some()) {
        model.move_origin_to_zero();
    }
    let clips: Vec<_> = model
        .skeleton
        .chosen(&options.clips)
        .iter()
        .map(|clip| clip.name.clone())
        .collect();
    let view = view(scene, &model, &users);
    let (mut orders, mut index_of) = (Vec::new(), HashMap::new());
    for user in users {
        let object = &scene.objects[user];
        let keeps_colors = model.has_colors()
            && scene
                .material_of(object)
                .is_some_and(file::Material::leaves_color_open);
        let pose = match (&object.shape, options.time.zip(clips.first())) {
            (_, Some((time, name))) => Some((name.clone(), time)),
            (
                Shape::Mesh {
                    clip: Some(clip),
                    time,
                    ..
                },
                _,
            ) if !object.is_made() => {
                let clip = model
                    .skeleton
                    .clip(clip)
                    .map_err(|error| document.object_error(user, "clip", error))?;
                Some((clip.name.clone(), time.unwrap_or(0.0)))
            }
            _ => None,
        };
        let key = (
            keeps_colors,
            pose.clone().map(|(name, time)| (name, time.to_bits())),
        );
        let index = *index_of.entry(key).or_insert_with(|| {
            // What fits a budget depends on the frames, and a still must show the same.
            let is_still = options.is_still && options.flash.is_none();
            orders.push((
                Order {
                    keeps_colors,
                    pose,
                    clips: clips.clone(),
                    is_still,
                    view,
                },
                Vec::new(),
            ));
            orders.len() - 1
        });
        orders[index].1.push(user);
    }
    Ok(Job {
        file,
        model,
        orders,
    })
}

/// How large the nearest of the objects shows the model.
fn view(scene: &file::SceneFile, model: &Model, users: &[usize]) -> View {
    let mut view = View {
        pixels_per_unit: 0.0,
    };
    if model.depends_on_view() {
        let (center, radius) = model.bounding_ball(&[]);
        let center = [0, 1, 2].map(|axis| center[axis] + f64::from(model.origin[axis]));
        let scales = users
            .iter()
            .map(|&user| made::pixels_per_unit(scene, &scene.objects[user], center, radius));
        view.pixels_per_unit = scales.fold(0.0, f64::max) as f32;
    }
    view
}
