//! Timing several tools at one task, and the table of results.

use anyhow::{Context, Result, ensure};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// Each entrant runs this often unless it is very slow, and goes on while it has had less than its share of time.
const FEWEST_ROUNDS: u32 = 3;
const MOST_ROUNDS: u32 = 200;
const LONGEST: Duration = Duration::from_secs(10);
const SHARE: Duration = Duration::from_secs(1);

/// One tool's way of doing the task: commands that run one after another.
pub struct Entrant {
    pub name: &'static str,
    pub commands: Vec<Command>,
}

#[derive(Clone, Copy, Default)]
struct Cost {
    wall: Duration,
    processor: Duration,
    /// The most that any one process held.
    kilobytes: u64,
}

/// Waits for a child, and gives what it used if it succeeded.
#[allow(unsafe_code)]
fn wait_for(child: Child) -> Option<libc::rusage> {
    let mut status = 0;
    // SAFETY: zeros make a valid `rusage`, and the pointers are to locals.
    unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(child.id() as i32, &mut status, 0, &mut usage) > 0 && status == 0).then_some(usage)
    }
}

impl Entrant {
    fn run(&mut self) -> Result<Cost> {
        let (mut cost, start) = (Cost::default(), Instant::now());
        for command in &mut self.commands {
            let child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
            let usage = wait_for(child).with_context(|| format!("{command:?} failed"))?;
            let times = [usage.ru_utime, usage.ru_stime]
                .map(|time| Duration::new(time.tv_sec as u64, 1000 * time.tv_usec as u32));
            (cost.processor, cost.kilobytes) =
                (cost.processor + times[0] + times[1], cost.kilobytes.max(usage.ru_maxrss as u64));
        }
        Ok(Cost { wall: start.elapsed(), ..cost })
    }
}

/// Entrants take turns, so that a disturbance falls on all alike. Each one's best round counts.
fn race(entrants: &mut [Entrant]) -> Result<Vec<Cost>> {
    let mut best = vec![Cost { wall: Duration::MAX, processor: Duration::MAX, kilobytes: 0 }; entrants.len()];
    for round in 0..MOST_ROUNDS {
        for (entrant, best) in entrants.iter_mut().zip(&mut best) {
            if round == 0 || best.wall * round < if round < FEWEST_ROUNDS { LONGEST } else { SHARE } {
                let cost = entrant.run()?;
                *best = Cost { wall: best.wall.min(cost.wall), processor: best.processor.min(cost.processor), ..cost };
            }
        }
    }
    Ok(best)
}

/// A Markdown table that is printed as its rows are raced. The first entrant of each is Quartet.
pub struct Table {
    names: Vec<&'static str>,
    ratios: Vec<[f64; 3]>,
}

impl Table {
    pub fn start(title: &str) -> Table {
        println!("\n## {title}\n");
        Table { names: Vec::new(), ratios: Vec::new() }
    }

    /// The first row sets the columns. A later one may lack some of the peers.
    pub fn row(&mut self, label: &str, mut entrants: Vec<Entrant>) -> Result<()> {
        ensure!(entrants.len() > 1, "there is no peer to compare with");
        if self.names.is_empty() {
            self.names = entrants.iter().map(|entrant| entrant.name).collect();
            let names: String = self.names.iter().map(|name| format!(" {name} (ms) |")).collect();
            println!(
                "| |{names} wall / best peer | CPU / best peer | memory / best peer |\n|---|{}",
                "---:|".repeat(entrants.len() + 3)
            );
        }
        let costs = race(&mut entrants)?;
        let measures = |cost: &Cost| [cost.wall.as_secs_f64(), cost.processor.as_secs_f64(), cost.kilobytes as f64];
        let best = |column: usize| costs[1..].iter().map(|cost| measures(cost)[column]).fold(f64::MAX, f64::min);
        let [wall, processor, memory] =
            *self.ratios.push_mut([0, 1, 2].map(|column| measures(&costs[0])[column] / best(column)));
        let cell = |name: &&str| {
            let index = entrants.iter().position(|entrant| entrant.name == *name);
            index.map_or(" |".into(), |index| format!(" {:.1} |", 1000.0 * costs[index].wall.as_secs_f64()))
        };
        println!(
            "| {label} |{} {wall:.2} | {processor:.2} | {memory:.2} |",
            self.names.iter().map(cell).collect::<String>()
        );
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        let [wall, processor, memory] = [0, 1, 2].map(|column| {
            (self.ratios.iter().map(|row| row[column].ln()).sum::<f64>() / self.ratios.len() as f64).exp()
        });
        if self.ratios.len() > 1 {
            println!(
                "\nGeometric mean: {wall:.2} of the best peer's wall time, {processor:.2} of its CPU time, {memory:.2} of its memory."
            );
        }
        Ok(())
    }
}
