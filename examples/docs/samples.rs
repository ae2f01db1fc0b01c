//! Compiles and runs the samples in the README and the manual.

/// Each page has a module of its own, so that a failure names it.
macro_rules! pages {
    ($($(#[$condition:meta])* $name:ident: $path:literal,)+) => {
        $(
            #[cfg(doctest)]
            $(#[$condition])*
            #[doc = include_str!(concat!("../../", $path))]
            mod $name {}
        )+

        #[cfg(test)]
        const COMPILED: &[&str] = &[$($path),+];
    };
}

pages! {
    readme: "README.md",
    getting_started: "docs/getting-started.md",
    your_own_task: "docs/your-own-task.md",
    tickets: "docs/tickets.md",
    self_play: "docs/self-play.md",
    searches: "docs/searches.md",
    tasks: "docs/tasks.md",
    creatures: "docs/creatures.md",
    settings: "docs/settings.md",
    interop: "docs/interop.md",
    #[cfg(feature = "mpi")]
    cluster: "docs/cluster.md",
}

#[test]
fn every_sample_of_a_file_can_be_read_and_no_rust_is_left_out() {
    use neatwork::{SettingsFile, net::Network, tasks::Track};

    let mut read = 0;
    for page in std::fs::read_dir("../docs").unwrap().map(|entry| entry.unwrap().path()) {
        let text = std::fs::read_to_string(&page).unwrap();
        for block in text.split("```").skip(1).step_by(2) {
            match block
                .split_once('\n')
                .map(|(language, sample)| (language.trim(), sample))
                .unwrap()
            {
                ("json", sample) => drop(Network::from_json(sample).unwrap()),
                ("toml", sample) if !sample.starts_with("[profile") => {
                    drop(SettingsFile::parse(sample).unwrap())
                }
                ("text", sample) if sample.starts_with("neatwork-track") => {
                    drop(Track::parse(sample).unwrap())
                }
                (language, _) => {
                    assert!(
                        !language.starts_with("rust")
                            || COMPILED.iter().any(|path| page.ends_with(path)),
                        "{page:?}"
                    );
                    continue;
                }
            }
            read += 1;
        }
    }
    assert_eq!(read, 3);
}
