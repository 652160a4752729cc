//! How close to the right picture each way of rendering must come.

use std::cell::LazyCell;
use std::{env, fs, mem};

use embedded_raytracer_host::difference::{self, Difference};
use embedded_raytracer_host::render::{NumberType, Quality, render};
use embedded_raytracer_host::scene_file::{Document, Material, SceneFile, Shape};
use image::{Rgb, RgbImage};
use rayon::prelude::*;

use crate::cases::{self, Case, settings};
use crate::random::materials;
use crate::reference::Reference;

/// Cutting a scene down takes many renders, so only this many failures get it: `REDUCE=N`.
fn reduced() -> usize {
    env::var("REDUCE").map_or(2, |count| count.parse().expect("REDUCE is a number"))
}

/// After a few bounces, a ray can graze an edge that no ray near it does.
const GRAZING_RAYS: usize = 3;

#[derive(Clone, Copy, Debug)]
pub enum Standard {
    /// Against the right picture: for `f32` 99.5% of pixels within 2/255, for `Fixed` 98% within 8.
    Exact(NumberType),
    /// Against the right picture: hardly a pixel is wrong for any reason but a nearby edge. This
    /// catches a lost sliver or speck of shadow, which is too small to fail `Exact`.
    Complete(NumberType),
    /// Against the right picture: no pixel in `f32`, and at most five in `Fixed`, is more than
    /// 32/255 outside the range of the 3×3 pixels around it.
    Clean(NumberType),
    /// Against the exact picture of the same number type: a PSNR of 34 dB.
    Draft(NumberType),
    /// In photo mode, for a scene in which no light bounces off matte surfaces: as `Complete`.
    Photo,
    /// For the reference tracer itself: at most 8 pixels are off by more than 1/255, besides those
    /// within a thousandth of a pixel of an edge. The expected pictures read numbers as `f64`.
    Reference,
}

/// A picture that misses the standard.
struct Miss {
    by: Shortfall,
    drawn: RgbImage,
    right: RgbImage,
}

/// How far a picture is from the right one.
struct Shortfall {
    /// Wrong pixels, or for a draft the mean squared error in tenths. More is worse.
    amount: usize,
    words: String,
}

/// Checks that `share` of the pixels are within `steps` of the right ones.
fn within(drawn: &RgbImage, right: &RgbImage, steps: u8, share: f64) -> Result<(), Shortfall> {
    let wrong = Difference::between(drawn, right)
        .unwrap()
        .share_beyond(steps);
    if 1.0 - wrong >= share {
        return Ok(());
    }
    Err(Shortfall {
        amount: (wrong * drawn.pixels().len() as f64).round() as usize,
        words: format!("{:.2}% of pixels within {steps}/255", 100.0 * (1.0 - wrong)),
    })
}

/// Whether a pixel lies more than `steps` outside the range of some others. It looks at no more
/// of them than it must.
fn is_outside(pixel: Rgb<u8>, steps: u8, mut others: impl Iterator<Item = Rgb<u8>>) -> bool {
    let (mut too_dark, mut too_bright) = ([true; 3], [true; 3]);
    others.all(|other| {
        for (channel, value) in pixel.0.into_iter().enumerate() {
            too_dark[channel] &= value < other[channel].saturating_sub(steps);
            too_bright[channel] &= value > other[channel].saturating_add(steps);
        }
        too_dark.contains(&true) || too_bright.contains(&true)
    })
}

/// The pixels that are more than `steps` from all that `expected` gives for them, and from all
/// that the reference shows when it is nudged: by these shares of a pixel, and by a 500th of a
/// chequer or a texel.
fn unexplained<Colors: IntoIterator<Item = Rgb<u8>>>(
    drawn: &RgbImage,
    case: &Case,
    steps: u8,
    nudges: &[f64],
    expected: impl Fn(u32, u32) -> Colors,
) -> Vec<(u32, u32)> {
    let document = case.stage.document();
    let references =
        LazyCell::new(|| [0.0, -0.002, 0.002].map(|slip| Reference::new(document).with_slip(slip)));
    let is_stray = |&(x, y): &(u32, u32)| {
        let count = nudges.len();
        let nudged = (0..3 * count * count).map(|index| {
            let (right, down) = (nudges[index % count], nudges[index / count % count]);
            references[index / count / count].pixel_at(f64::from(x) + right, f64::from(y) + down)
        });
        is_outside(
            drawn[(x, y)],
            steps,
            expected(x, y).into_iter().chain(nudged),
        )
    };
    let pixels = drawn.enumerate_pixels().map(|(x, y, _)| (x, y));
    // A picture that is wrong all over would take long to search.
    pixels.filter(is_stray).take(1000).collect()
}

/// The pixels that are far from anything that the reference shows within half a pixel.
fn lost(drawn: &RgbImage, case: &Case) -> Vec<(u32, u32)> {
    const NUDGES: [f64; 7] = [0.0, -0.5, 0.5, -0.2, 0.2, -0.02, 0.02];
    unexplained(drawn, case, 16, &NUDGES, |x, y| [case.right[(x, y)]])
}

/// Specks, cracks and leaks: the pixels that are far from the right ones around them.
fn strays(drawn: &RgbImage, case: &Case) -> Vec<(u32, u32)> {
    // Nobody has looked at a random scene, in which a ray may graze a sliver between two pixels.
    let nudges: &[f64] = match case.name.starts_with("random") {
        true => &[0.0, -0.02, 0.02],
        false => &[],
    };
    unexplained(drawn, case, 32, nudges, |x, y| {
        let around =
            (0..9).map(move |it| ((x + it % 3).wrapping_sub(1), (y + it / 3).wrapping_sub(1)));
        around.filter_map(|(x, y)| case.right.get_pixel_checked(x, y).copied())
    })
}

fn at_most(allowed: usize, strays: Vec<(u32, u32)>) -> Result<(), Shortfall> {
    match strays.len() {
        count if count <= allowed => Ok(()),
        amount => Err(Shortfall {
            amount,
            words: format!("{amount} stray pixels, from {:?}", strays[0]),
        }),
    }
}

impl Standard {
    /// Panics if any scene is refused, or any picture misses the standard.
    pub fn hold<'a>(self, cases: impl IntoIterator<Item = &'a Case>) {
        let cases = Vec::from_iter(cases);
        let verdicts: Vec<_> = cases.par_iter().map(|case| self.judge(case)).collect();
        let mut failures = Vec::new();
        for (case, verdict) in cases.iter().zip(verdicts) {
            match verdict {
                Ok(None) => {}
                Ok(Some(miss)) if miss.by.amount <= self.known_miss(case) => {}
                Ok(Some(miss)) => {
                    failures.push(self.record(case, &miss, failures.len() < reduced()))
                }
                Err(_) if case.may_be_refused_in(self.number()) => {}
                Err(cause) => failures.push(format!("{} is refused: {cause}", case.name)),
            }
        }
        assert!(
            failures.is_empty(),
            "{} of {} scenes miss {self:?}. Their pictures are in folders of their names in {}. SEEDS=N \
             tests random scene N alone.\n{}",
            failures.len(),
            cases.len(),
            cases::folder("").display(),
            failures.join("\n")
        );
    }

    /// How far a scene is known to fall short, which it may not exceed. `STRICT=1` allows nothing.
    fn known_miss(self, case: &Case) -> usize {
        let start = format!("{self:?} {} ", case.name);
        let lines = include_str!("known_misses.txt").lines();
        let mut amounts = lines.filter_map(|line| line.strip_prefix(&start)?.parse().ok());
        (amounts.next().filter(|_| env::var_os("STRICT").is_none())).unwrap_or(0)
    }

    fn number(self) -> NumberType {
        match self {
            Self::Exact(it) | Self::Complete(it) | Self::Clean(it) | Self::Draft(it) => it,
            Self::Photo | Self::Reference => NumberType::F32,
        }
    }

    /// How the picture misses the standard, if it does, or why the scene is refused.
    fn judge(self, case: &Case) -> Result<Option<Miss>, String> {
        let mut drawn = match self {
            Self::Reference => Reference::new(case.stage.document()).picture(),
            _ => case.exact(self.number())?,
        };
        let mut right = case.right.clone();
        let verdict = match self {
            Self::Reference => {
                let same = |x, y| [drawn[(x, y)]];
                at_most(8, unexplained(&right, case, 1, &[0.0, -1e-3, 1e-3], same))
            }
            Self::Exact(NumberType::F32) => within(&drawn, &right, 2, 0.995),
            Self::Exact(NumberType::Fixed) => within(&drawn, &right, 8, 0.98),
            Self::Complete(_) | Self::Photo => at_most(GRAZING_RAYS, lost(&drawn, case)),
            Self::Clean(NumberType::F32) => at_most(0, strays(&drawn, case)),
            Self::Clean(NumberType::Fixed) => at_most(5, strays(&drawn, case)),
            Self::Draft(number) => {
                let draft = render(&case.stage, &settings(number, Quality::Draft)).unwrap();
                right = mem::replace(&mut drawn, draft);
                match Difference::between(&drawn, &right).unwrap().psnr() {
                    34.0.. => Ok(()),
                    psnr => Err(Shortfall {
                        amount: (650_250.0 / 10_f64.powf(psnr / 10.0)).ceil() as usize,
                        words: format!("{psnr:.1} dB"),
                    }),
                }
            }
        };
        Ok(verdict.err().map(|by| Miss { by, drawn, right }))
    }

    /// Saves the evidence, and returns a line about it.
    fn record(self, case: &Case, miss: &Miss, reduce: bool) -> String {
        let folder = cases::folder(&case.name);
        let stem = format!("{self:?}")
            .to_lowercase()
            .replace('(', "-")
            .replace(')', "");
        fs::create_dir_all(&folder).unwrap();
        let difference = difference::picture(&miss.drawn, &miss.right);
        for (name, picture) in [
            ("drawn", &miss.drawn),
            ("right", &miss.right),
            ("difference", &difference),
        ] {
            picture
                .save(folder.join(format!("{stem}-{name}.png")))
                .unwrap();
        }
        // The example scenes are known, and some are too large to cut down quickly.
        let mut scene = match reduce && case.name.starts_with("random") {
            true => self.reduce(case),
            false => case.stage.scene().clone(),
        };
        // A scene that was made from another has its models beside that one.
        for object in &mut scene.objects {
            if let Shape::Mesh { file, .. } = &mut object.shape {
                *file = case.stage.document().resolve(file);
            }
        }
        let text = toml::to_string(&scene).unwrap();
        fs::write(folder.join(format!("{stem}.toml")), text).unwrap();
        let Shortfall { amount, words } = &miss.by;
        format!("{self:?} {} {amount}: {words}; see {stem}.toml", case.name)
    }

    /// Takes out of a scene whatever it can do without and still miss the standard.
    fn reduce(self, case: &Case) -> SceneFile {
        let document = case.stage.document();
        let mut scene = document.scene.clone();
        let mut attempt = |simplify: &dyn Fn(&mut SceneFile)| {
            let mut simpler = Document::new(document.path(), scene.clone());
            simplify(&mut simpler.scene);
            if simpler.scene == scene {
                return;
            }
            if let Ok(Some(_)) = self.judge(&Case::traced(case.name.clone(), simpler.clone())) {
                scene = simpler.scene;
            }
        };
        attempt(&|scene| scene.image.samples = 1);
        for index in (0..document.scene.lights.len().min(10)).rev() {
            attempt(&|scene| _ = scene.lights.remove(index));
        }
        let plainer: [fn(&mut Material); 4] = [
            |material| material.checker = None,
            |material| material.specular = 0.0,
            |material| material.reflect = 0.0,
            |material| material.transmit = 0.0,
        ];
        for index in (0..document.scene.objects.len()).rev() {
            attempt(&|scene| _ = scene.objects.remove(index));
        }
        for (index, change) in (0..8).flat_map(|index| plainer.map(|change| (index, change))) {
            attempt(&|scene| {
                if let Some((_, material)) = materials(scene).nth(index) {
                    change(material);
                }
            });
        }
        scene
    }
}
