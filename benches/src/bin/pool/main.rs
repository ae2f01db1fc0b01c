//! Runs the default search on each task of the pool.

use std::time::Instant;

use neatwork::prelude::*;

fn main() -> Result<(), neatwork::Error> {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    for problem in neatwork_benches::pool() {
        if !wanted.contains(&format!("{:?}", problem.group))
            && !wanted.contains(&problem.name.into())
        {
            continue;
        }
        let start = Instant::now();
        let outcome = problem.run(problem.settings(Preset::Default, 1))?;
        let (score, regret) = (problem.judge(&outcome.champion), problem.regret(&outcome));
        let (seconds, idle, script) =
            (start.elapsed().as_secs_f64(), problem.judge_idle(), problem.judge_script());
        println!(
            "{}: {score:.3}, regret {regret:.2}, {seconds:.2} s; idle {idle:.3}, script {script:.3?}",
            problem.name
        );
    }
    Ok(())
}
