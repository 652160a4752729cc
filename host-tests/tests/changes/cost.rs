//! What redrawing the changes costs on the emulated cores.

use embedded_raytracer_host::bench::{Core, Program, Workshop};

#[test]
#[ignore = "needs QEMU and the bare-metal targets"]
fn a_small_ball_over_a_matte_floor_costs_a_fraction_of_a_frame() {
    let workshop = Workshop {
        build_dir: Some(env!("CARGO_TARGET_TMPDIR").into()),
        library: None,
    };
    for core in [Core::M4f, Core::M0] {
        for quality in ["", "draft"] {
            let program = Program {
                files: vec![("main.rs", include_str!("moving_ball.rs").into())],
                features: vec!["fpu-sqrt", quality],
            };
            let firmware = workshop.build(&program, core).unwrap();
            let steps = firmware.run().unwrap().steps;
            let (whole, later) = steps.split_first().unwrap();
            let dearest = later.iter().map(|step| step.instructions).max().unwrap();
            let share = dearest as f64 / whole.instructions as f64;
            println!(
                "{core:?} {quality}: {dearest} of {} instructions, {share:.3}",
                whole.instructions
            );
            assert!(share < 0.25);
        }
    }
}
