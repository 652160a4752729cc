//! `raytrace render --watch`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::sandbox::{BALL, SQUARE_OBJ, Sandbox};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const WHITE: [u8; 3] = [255; 3];

/// A process that renders to `a.png`. It is ended also when a test fails.
struct Watcher<'a> {
    sandbox: &'a Sandbox,
    process: Child,
    lines: Receiver<String>,
}

impl<'a> Watcher<'a> {
    fn start(sandbox: &'a Sandbox, scene: &str) -> Self {
        let mut command = sandbox.command(&format!("render {scene} --watch -o a.png"));
        let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let messages = BufReader::new(process.stderr.take().unwrap());
        std::thread::spawn(move || {
            messages
                .lines()
                .try_for_each(|line| sender.send(line.unwrap()))
        });
        Self {
            sandbox,
            process,
            lines,
        }
    }

    /// Waits for the end of a run that says `text`, and returns the middle of the picture.
    fn after(&self, text: &str) -> [u8; 3] {
        // The timeout only keeps a failure from hanging.
        let next = || self.lines.recv_timeout(Duration::from_secs(120)).unwrap();
        while !next().contains(text) {}
        while !next().contains("watching") {}
        self.sandbox.picture("a.png")[(16, 8)].0
    }
}

impl Drop for Watcher<'_> {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn each_save_is_rendered_and_a_broken_file_is_survived() {
    let sandbox = Sandbox::new();
    let watcher = Watcher::start(&sandbox, "ball.toml");
    assert_eq!(watcher.after("wrote"), RED);

    sandbox.write("ball.toml", "ambient = [");
    assert_eq!(watcher.after("ball.toml:1:"), RED);

    // Many editors save by renaming.
    sandbox.write("draft", BALL.replace("#ff0000", "#ffffff"));
    fs::rename(sandbox.path("draft"), sandbox.path("ball.toml")).unwrap();
    assert_eq!(watcher.after("wrote"), WHITE);
}

#[test]
fn a_model_is_noticed_in_folders_that_are_made_later() {
    let sandbox = Sandbox::new();
    let watcher = Watcher::start(&sandbox, "ball.toml");
    watcher.after("wrote");
    let mesh = "ambient = [0, 1, 0]\nimage = { width = 32, height = 16 }\n\
        object = [{ shape = 'mesh', file = 'new/parts/a.obj', translate = [0, 0, -2] }]";
    sandbox.write("ball.toml", mesh);
    assert_eq!(watcher.after("cannot read new/parts/a.obj"), RED);

    sandbox.write("new/parts/a.obj", SQUARE_OBJ);

    assert_eq!(watcher.after("wrote"), GREEN);
}

#[test]
fn the_folder_of_the_scene_may_go_and_come_back() {
    let sandbox = Sandbox::new();
    sandbox.write("scenes/ball.toml", BALL);
    let watcher = Watcher::start(&sandbox, "scenes/ball.toml");
    watcher.after("wrote");

    fs::remove_dir_all(sandbox.path("scenes")).unwrap();
    assert_eq!(watcher.after("cannot read scenes/ball.toml"), RED);
    sandbox.write("scenes/ball.toml", BALL.replace("#ff0000", "#00ff00"));

    assert_eq!(watcher.after("wrote"), GREEN);
}
