//! Baking the models of a scene, within `--triangles` and `--flash`.

use anyhow::{Context, Result, ensure};

use super::orders::Job;
use super::{Asset, ModelOptions, Sizes};
use crate::limits;
use crate::model::bake::{BakedModel, Detail};
use crate::scene_file::Document;

/// No baked triangle takes fewer bytes, so there is no point in trying more than fit at this size.
const LEAST_TRIANGLE_BYTES: f64 = 10.0;
/// A budget does not take a model below this many triangles.
const FEWEST_TRIANGLES: usize = 12;
const MOST_ATTEMPTS: usize = 16;

/// Each baked model, with the indices of the objects that show it.
type Baked = Vec<(Asset<BakedModel>, Vec<usize>)>;

/// `beside` is the flash that the rest of the scene takes.
pub fn bake(
    document: &Document,
    jobs: Vec<Job>,
    options: &ModelOptions,
    beside: usize,
) -> Result<Baked> {
    let counts: Vec<_> = jobs.iter().map(|job| job.model.triangle_count()).collect();
    let allowed = match options.triangles {
        Some(most) => share_out(most as usize, &counts),
        None => vec![usize::MAX; jobs.len()],
    };
    let mut details: Vec<_> = allowed
        .iter()
        .copied()
        .map(|triangles| Detail {
            triangles,
            texels: 1.0,
            frames: 1.0,
        })
        .collect();
    let Some(flash) = options.flash else {
        return bake_all(document, jobs, &details);
    };

    let mut room = flash.saturating_sub(beside) as f64;
    for (job, detail) in jobs.iter().zip(&mut details) {
        let count = job.model.triangle_count() as f64;
        let in_frames = job.model.triangles_in_frames(&job.orders[0].0);
        let fitting = (4.0 * room / LEAST_TRIANGLE_BYTES).min(limits::TRIANGLES as f64 / 4.0);
        if count + in_frames > fitting && room < LEAST_TRIANGLE_BYTES * (count + in_frames) {
            reduce(
                detail,
                count as usize,
                in_frames > 0.0,
                fitting / (count + in_frames),
                1.0,
            );
        }
    }
    let (mut least, mut best) = (usize::MAX, None);
    for attempt in 1..=MOST_ATTEMPTS {
        let baked = bake_all(document, jobs.clone(), &details)?;
        let sizes: Sizes = Sizes::of_each(
            baked
                .iter()
                .map(|(model, users)| (&model.content, users.len())),
        )
        .into_iter()
        .sum();
        if beside + sizes.total() <= flash {
            // Simplifying can do away with a texture, whose room may then go to triangles.
            let spare =
                (flash - beside - sizes.total()) as f64 / (sizes.meshes + sizes.frames) as f64;
            let is_simplified = details
                .iter()
                .zip(&counts)
                .any(|(detail, &count)| detail.triangles < count);
            if best.is_some() || spare < 0.2 || !is_simplified {
                return Ok(baked);
            }
            best = Some(baked);
            for (detail, &allowed) in details.iter_mut().zip(&allowed) {
                detail.triangles =
                    ((detail.triangles as f64 * (1.0 + 0.8 * spare)) as usize).min(allowed);
            }
            continue;
        }
        if best.is_some() {
            break;
        }
        least = least.min(beside + sizes.total());
        room = flash.saturating_sub(beside + sizes.keyframes + sizes.objects) as f64;
        let (geometry, textures) = (
            (sizes.meshes + sizes.frames + sizes.flipbooks) as f64,
            sizes.textures as f64,
        );
        // Aim lower each time, since a coarser mesh takes more bytes for each triangle.
        room *= 1.0 - 0.01 * attempt as f64;
        // Each has a right to its share of the room, and gets what the other does not need.
        let share = if sizes.flipbooks > 0 { 0.2 } else { 0.5 };
        let for_textures = textures.min((room * share).max(room - geometry));
        for (job, detail) in jobs.iter().zip(&mut details) {
            let models = baked
                .iter()
                .filter(|(_, users)| users[0] == job.orders[0].1[0]);
            let count = models.map(|(model, _)| model.content.triangles()).sum();
            reduce(
                detail,
                count,
                sizes.flipbooks > 0,
                (room - for_textures) / geometry,
                for_textures / textures,
            );
        }
    }
    best.with_context(|| {
        format!(
            "the scene does not fit in {flash} bytes of flash: simplified, it still takes {least}"
        )
    })
}

/// Lowers `detail` so that a model of `count` triangles keeps about these shares of its bytes.
fn reduce(detail: &mut Detail, count: usize, has_frames: bool, geometry: f64, textures: f64) {
    if geometry < 1.0 {
        let of_triangles = if has_frames {
            geometry.sqrt()
        } else {
            geometry
        };
        detail.triangles = detail
            .triangles
            .min(((count as f64 * of_triangles) as usize).max(FEWEST_TRIANGLES));
        detail.frames *= if has_frames { of_triangles as f32 } else { 1.0 };
    }
    if textures < 1.0 {
        detail.texels *= textures as f32;
    }
}

/// Divides `most` triangles among models in proportion, but so that a small one is not left with
/// none for the sake of a large one.
fn share_out(most: usize, counts: &[usize]) -> Vec<usize> {
    let floor = |count: usize| count.min(most / (4 * counts.len()));
    let (floors, all): (usize, usize) =
        (counts.iter().copied().map(floor).sum(), counts.iter().sum());
    let share = |&count: &usize| match all - floors {
        0 => most / counts.len(),
        above => floor(count) + (most - floors) * (count - floor(count)) / above,
    };
    counts.iter().map(share).collect()
}

fn bake_all(document: &Document, jobs: Vec<Job>, details: &[Detail]) -> Result<Baked> {
    let counts = jobs
        .iter()
        .zip(details)
        .map(|(job, detail)| job.orders.len() * job.model.triangle_count().min(detail.triangles));
    let (count, limit) = (counts.sum::<usize>(), limits::TRIANGLES);
    ensure!(
        count <= limit,
        "the scene has {count} triangles in all its poses and colourings, and the limit is {limit}"
    );
    let mut baked = Vec::new();
    for (
        Job {
            file,
            model,
            orders,
        },
        &detail,
    ) in jobs.into_iter().zip(details)
    {
        let models = std::iter::repeat_n(model, orders.len());
        for (model, (order, users)) in models.zip(orders) {
            let content = model.bake(&order, detail).map_err(|error| {
                document.object_error(
                    users[0],
                    "file",
                    error.context(format!("cannot use {}", file.display())),
                )
            })?;
            baked.push((
                Asset {
                    file: file.clone(),
                    content,
                },
                users,
            ));
        }
    }
    Ok(baked)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cube_beside_a_scan_keeps_its_triangles() {
        assert_eq!(share_out(1000, &[12, 1_000_000]), [12, 988]);
        assert_eq!(share_out(1000, &[5000, 5000]), [500, 500]);
    }
}
