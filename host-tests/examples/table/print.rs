//! The figures as Markdown.

use crate::Row;
use crate::plan::name_of;

/// A figure, with its target after it if it has one.
pub fn beside(figure: f64, target: Option<f64>) -> String {
    let digits = usize::from(figure < 100.0);
    match target {
        None => format!("{figure:.digits$}"),
        Some(target) if figure <= target => format!("{figure:.digits$} ({target:.0})"),
        Some(target) => format!("{figure:.digits$} ({target:.0}, missed)"),
    }
}

pub fn runs(rows: &[Row]) {
    println!(
        "| Core | Scene | Instructions per pixel (target) | Peer (our speed-up) \
         | tgx in strips (our speed-up) | Flash (limit) | RAM (limit) |\n\
         | --- | --- | ---: | ---: | ---: | ---: | ---: |"
    );
    for Row { run, report, .. } in rows {
        let count = report.instructions_per_pixel;
        let cell = |peer: f64| format!("{peer} ({:.1}×)", peer / count);
        let [peer, strip_peer] = run.peers.map(|peer| peer.map(cell).unwrap_or_default());
        println!(
            "| {} | {} | {} | {peer} | {strip_peer} | {} | {} |",
            name_of(run.job.core),
            run.label,
            beside(count, run.target),
            beside(report.flash_bytes.into(), run.flash_limit),
            beside(report.ram_bytes.into(), run.ram_limit),
        );
    }
}

pub fn comparisons(rows: &[Row]) {
    println!("\n| Core | Scene | Cost (target) | In |\n| --- | --- | ---: | --- |");
    for Row { run, report, .. } in rows {
        let Some(comparison) = &run.comparison else {
            continue;
        };
        let is_other =
            |row: &&Row| row.run.job.core == run.job.core && row.run.label == comparison.other;
        if let Some(other) = rows.iter().find(is_other) {
            let figure = (comparison.figure)(report, &other.report);
            let (core, cost) = (
                name_of(run.job.core),
                beside(figure, Some(comparison.target)),
            );
            println!("| {core} | {} | {cost} | {} |", run.label, comparison.unit);
        }
    }
}
