//! 3MF files: the objects of the build, with their colours and textures.
//!
//! `zip` unpacks them and `quick-xml` parses them, into the types of [`xml`]. The crates for the
//! whole format each lose something: `lib3mf` 0.1 refuses a triangle that a slicer has painted;
//! `lib3mf-core` 0.4 and `threemf2` 0.4 drop that paint unseen, so that there could be no warning,
//! and the first also drops the wrap modes of textures; `threemf` 0.8 has no colours.

mod package;
mod sheet;
mod xml;

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use embedded_raytracer::Transform;

use super::files::Files;
use crate::limits;
use crate::model::part::Part;
use crate::model::skeleton::Node;
use crate::model::{Model, Up, check_triangle_count};
use package::Package;
use sheet::Sheet;

/// Components within components.
const DEEPEST: usize = 64;

/// A package that is being read.
struct Reading<'a, 'b> {
    package: Package,
    files: &'a mut Files<'b>,
    sheets: HashMap<String, Rc<Sheet>>,
    /// The parts of each object that has been placed, by its sheet and its id.
    made: HashMap<(String, u32), Vec<usize>>,
    model: Model,
    triangles: usize,
}

pub fn parse(bytes: Vec<u8>, files: &mut Files) -> Result<Model> {
    let mut package = Package::open(bytes)?;
    let root = package.root()?;
    let mut reading = Reading {
        package,
        files,
        sheets: HashMap::new(),
        made: HashMap::new(),
        model: Model::default(),
        triangles: 0,
    };
    for item in &reading.sheet(&root)?.build {
        reading.place(item, &root, None, 0)?;
    }
    Ok(Model {
        up: Up::Z,
        ..reading.model
    })
}

impl Reading<'_, '_> {
    fn sheet(&mut self, name: &str) -> Result<Rc<Sheet>> {
        if !self.sheets.contains_key(name) {
            let sheet = Sheet::new(self.package.xml(name)?)?;
            self.sheets.insert(name.into(), Rc::new(sheet));
        }
        Ok(self.sheets[name].clone())
    }

    /// Adds a node for `instance`, which the sheet `within` lists, and all that hangs on it.
    fn place(
        &mut self,
        instance: &xml::Instance,
        within: &str,
        parent: Option<usize>,
        depth: usize,
    ) -> Result<()> {
        let (id, within) = (instance.object, instance.path.as_deref().unwrap_or(within));
        ensure!(
            depth < DEEPEST,
            "object {id} contains itself, or components are more than {DEEPEST} deep"
        );
        let sheet = self.sheet(within)?;
        let object = sheet
            .objects
            .get(&id)
            .with_context(|| format!("there is no object {id}"))?;

        let nodes = &mut self.model.skeleton.nodes;
        let node = nodes.len();
        limits::check(node as u64 + 1, "components or more", limits::NODES)?;
        nodes.push(Node::on(parent));
        nodes[node].joint.link = instance.transform.as_deref().map(transform).transpose()?;

        if let Some(mesh) = &object.mesh {
            self.triangles += mesh.triangles.items.len();
            check_triangle_count(self.triangles)?;
            let key = (within.to_owned(), id);
            let parts = match self.made.get(&key) {
                Some(made) => made
                    .iter()
                    .map(|&part| self.model.parts[part].clone())
                    .collect(),
                None => sheet
                    .parts(object, mesh, self)
                    .with_context(|| format!("object {id}"))?,
            };
            let first = self.model.parts.len();
            self.model.parts.extend(parts.into_iter().map(|part| Part {
                node: Some(node),
                ..part
            }));
            self.made
                .insert(key, (first..self.model.parts.len()).collect());
        }
        for component in &object.components.items {
            self.place(component, within, Some(node), depth + 1)?;
        }
        Ok(())
    }
}

fn transform(text: &str) -> Result<Transform> {
    let numbers: Option<Vec<f32>> = text
        .split_whitespace()
        .map(|word| word.parse().ok())
        .collect();
    let columns = numbers
        .filter(|numbers| numbers.len() == 12)
        .and_then(|numbers| numbers.as_chunks::<3>().0.first_chunk::<4>().copied());
    Ok(columns
        .with_context(|| format!("the transform {text:.200} is not twelve numbers"))?
        .into())
}
