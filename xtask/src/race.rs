//! Timing several tools at one task, and the table of results.

use anyhow::{Result, ensure};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// Each entrant runs at least this often, and goes on while it has had less than its share of time.
const FEWEST_ROUNDS: u32 = 3;
const MOST_ROUNDS: u32 = 200;
const SHARE: Duration = Duration::from_secs(1);

/// One tool's way of doing the task: commands that run one after another.
pub struct Entrant {
    pub name: &'static str,
    pub commands: Vec<Command>,
}

#[derive(Clone, Copy)]
struct Cost {
    wall: Duration,
    processor: Duration,
}

#[allow(unsafe_code)]
fn processor_time_of_children() -> Duration {
    // SAFETY: zeros make a valid `rusage`, and the pointer is to a local.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    [usage.ru_utime, usage.ru_stime]
        .iter()
        .map(|time| Duration::new(time.tv_sec as u64, 1000 * time.tv_usec as u32))
        .sum()
}

impl Entrant {
    fn run(&mut self) -> Result<Cost> {
        let (processor, start) = (processor_time_of_children(), Instant::now());
        for command in &mut self.commands {
            let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status()?;
            ensure!(status.success(), "{command:?} failed");
        }
        Ok(Cost { wall: start.elapsed(), processor: processor_time_of_children() - processor })
    }
}

/// Entrants take turns, so that a disturbance falls on all alike. Each one's best round counts.
fn race(entrants: &mut [Entrant]) -> Result<Vec<Cost>> {
    let mut best = vec![Cost { wall: Duration::MAX, processor: Duration::MAX }; entrants.len()];
    for round in 0..MOST_ROUNDS {
        for (entrant, best) in entrants.iter_mut().zip(&mut best) {
            if round < FEWEST_ROUNDS || best.wall * round < SHARE {
                let cost = entrant.run()?;
                *best = Cost { wall: best.wall.min(cost.wall), processor: best.processor.min(cost.processor) };
            }
        }
    }
    Ok(best)
}

/// A Markdown table that is printed as its rows are raced. The first entrant of each is Quartet.
pub struct Table {
    ratios: Vec<[f64; 2]>,
}

impl Table {
    pub fn start(title: &str) -> Table {
        println!("\n## {title}\n");
        Table { ratios: Vec::new() }
    }

    pub fn row(&mut self, label: &str, mut entrants: Vec<Entrant>) -> Result<()> {
        ensure!(entrants.len() > 1, "there is no peer to compare with");
        if self.ratios.is_empty() {
            let names: String = entrants.iter().map(|entrant| format!(" {} (ms) |", entrant.name)).collect();
            println!("| |{names} wall / best peer | CPU / best peer |\n|---|{}", "---:|".repeat(entrants.len() + 2));
        }
        let costs = race(&mut entrants)?;
        let ratio = |measure: fn(&Cost) -> Duration| {
            measure(&costs[0]).div_duration_f64(costs[1..].iter().map(measure).min().unwrap_or_default())
        };
        let [wall, processor] = [ratio(|cost| cost.wall), ratio(|cost| cost.processor)];
        let times: String = costs.iter().map(|cost| format!(" {:.1} |", 1000.0 * cost.wall.as_secs_f64())).collect();
        println!("| {label} |{times} {wall:.2} | {processor:.2} |");
        self.ratios.push([wall, processor]);
        Ok(())
    }

    pub fn finish(self) {
        let mean = |column: usize| {
            (self.ratios.iter().map(|row| row[column].ln()).sum::<f64>() / self.ratios.len() as f64).exp()
        };
        if self.ratios.len() > 1 {
            println!("\nGeometric mean: {:.2} of the best peer's wall time, {:.2} of its CPU time.", mean(0), mean(1));
        }
    }
}
