//! A robot of your own: the camera is a folder of frames, the driver a person at the keyboard, and
//! the motors print. Each frame is shown by name; type its move, from -2 to 2.
//!
//!     cargo run --release -p neatwork-examples --example own_robot -- FOLDER CASE_FILE

use std::path::PathBuf;

use neatwork_steer::{Camera, CaseWriter, Error, Frame, Motors, Move, Supervisor, capture};

struct Folder(std::vec::IntoIter<PathBuf>);

impl Camera for Folder {
    fn frame(&mut self) -> Result<Option<Frame>, Error> {
        self.0.next().inspect(|path| println!("{}", path.display())).map(Frame::load).transpose()
    }
}

struct Keyboard;

impl Supervisor for Keyboard {
    fn advise(&mut self, _: &Frame) -> Result<Move, Error> {
        for line in std::io::stdin().lines() {
            let typed = line.map_err(|error| Error::Robot(error.into()))?.trim().parse();
            match Move::ALL.into_iter().find(|command| typed == Ok(command.value())) {
                Some(command) => return Ok(command),
                None => println!("type -2, -1, 0, 1 or 2"),
            }
        }
        Err(Error::Robot("the driver has left".into()))
    }
}

struct Wheels;

impl Motors for Wheels {
    fn steer(&mut self, command: Move) -> Result<(), Error> {
        println!("steering {command:?}");
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, folder, out] = &std::env::args().collect::<Vec<_>>()[..] else {
        println!("Give a folder of JPEG or PNG frames, and a case file to write.");
        return Ok(());
    };
    let mut frames = std::fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<std::io::Result<Vec<_>>>()?;
    frames.retain(|path| {
        path.extension().is_some_and(|kind| {
            ["jpg", "jpeg", "png"].iter().any(|known| kind.eq_ignore_ascii_case(known))
        })
    });
    frames.sort();

    let mut writer = CaseWriter::open(out)?;
    let recorded =
        capture(&mut (Folder(frames.into_iter()), Wheels), &mut Keyboard, usize::MAX, |case| {
            writer.append(&case)
        });
    writer.sync()?;
    println!("recorded {} cases; next: neatwork steer train {out} --out pilot.json", recorded?);
    Ok(())
}
