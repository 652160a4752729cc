//! Tests of the `raytrace` command and of the files that it reads.

mod baking;
mod benching;
mod comparing;
mod limits;
mod manual;
mod models;
mod moving;
mod outputs;
mod released;
mod rendering;
mod sandbox;
mod scene_files;
mod watching;
