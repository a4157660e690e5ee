//! What the rounds of a profile amount to. All times are nanoseconds.
//!
//! A replay does the same work in each round, and whatever else the machine does can only add to a time. So the
//! least of the rounds is taken, for each frame and for each system in each turn.

use std::collections::BTreeMap;

use retake_protocol::{Timings, Work};

/// One playing of the replay.
#[derive(Default)]
pub(super) struct Round {
    /// All that has been named, with its place in a turn's times. Two closures may have one name.
    places: BTreeMap<Work, usize>,
    /// By the numbers of the game's present process.
    numbered: Vec<usize>,
    starts: Vec<Frame<usize>>,
    frames: Vec<Frame<usize>>,
    turns: Vec<Vec<u64>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Frame<Named = Work> {
    pub(super) number: u64,
    pub(super) time: u64,
    pub(super) longest: Vec<(Named, u64)>,
}

impl Round {
    pub(super) fn take(&mut self, timings: &Timings) {
        if timings.is_start {
            self.numbered.clear();
        }
        for work in &timings.new_work {
            let next = self.places.len();
            self.numbered.push(*self.places.entry(work.clone()).or_insert(next));
        }
        let place = |&(number, time): &(u32, u64)| Some((*self.numbered.get(number as usize)?, time));
        let frames = timings.frames.iter().map(|timed| Frame {
            number: timed.frame,
            time: timed.time,
            longest: timed.longest.iter().filter_map(place).collect(),
        });
        if timings.is_start {
            return self.starts.extend(frames);
        }
        self.frames.extend(frames);
        let mut turn = vec![0; self.places.len()];
        for (place, time) in self.numbered.iter().zip(&timings.totals) {
            turn[*place] += time;
        }
        self.turns.push(turn);
    }

    fn has_the_frames_of(&self, other: &Self) -> bool {
        self.frames.iter().map(|timed| timed.number).eq(other.frames.iter().map(|timed| timed.number))
    }

    fn time(&self, turn: usize, work: &Work) -> u64 {
        self.places.get(work).and_then(|place| self.turns.get(turn)?.get(*place)).copied().unwrap_or(0)
    }

    fn named(&self, frame: &Frame<usize>) -> Frame {
        let work =
            |place: usize| self.places.iter().find(|(_, known)| **known == place).map(|(work, _)| work);
        let longest = frame.longest.iter().filter_map(|&(place, time)| Some((work(place)?.clone(), time)));
        Frame { number: frame.number, time: frame.time, longest: longest.collect() }
    }
}

/// What each piece of work adds to the average frame.
pub(super) type Shares = BTreeMap<Work, f64>;

const SLOWEST_FRAMES: usize = 5;

#[derive(Debug)]
pub(super) struct Profile {
    pub(super) shares: Shares,
    /// Each round by itself, if it played the frames of the first.
    pub(super) rounds: Vec<Shares>,
    /// The time of each frame but the starts, from the least to the greatest.
    pub(super) frame_times: Vec<u64>,
    pub(super) slowest: Vec<Frame>,
    /// Start-up with the first frame, and the same after each `<Restart>`.
    pub(super) starts: Vec<Frame>,
}

impl Profile {
    /// `None` if no frame was timed.
    pub(super) fn of(rounds: &[Round]) -> Option<Self> {
        let first = rounds.first().filter(|first| !first.frames.is_empty())?;
        let rounds = Vec::from_iter(rounds.iter().filter(|round| round.has_the_frames_of(first)));
        let mut frames = fastest(&rounds, |round| &round.frames);
        frames.sort_by_key(|(_, frame)| frame.time);
        let named = |(round, frame): &(&Round, &Frame<usize>)| round.named(frame);
        Some(Self {
            shares: shares(first, &rounds),
            rounds: rounds.iter().map(|&round| shares(round, &[round])).collect(),
            frame_times: frames.iter().map(|(_, frame)| frame.time).collect(),
            slowest: frames.iter().rev().take(SLOWEST_FRAMES).map(named).collect(),
            starts: fastest(&rounds, |round| &round.starts).iter().map(named).collect(),
        })
    }

    pub(super) fn average_frame(&self) -> f64 {
        self.shares.values().sum()
    }
}

fn shares(first: &Round, rounds: &[&Round]) -> Shares {
    let share = |work: &Work| {
        let least = |turn: usize| rounds.iter().map(|round| round.time(turn, work)).min().unwrap_or(0);
        (0..first.turns.len()).map(least).sum::<u64>() as f64 / first.frames.len() as f64
    };
    first.places.keys().map(|work| (work.clone(), share(work))).filter(|(_, share)| *share > 0.0).collect()
}

/// Each of the frames, from the round that played it fastest.
fn fastest<'a>(
    rounds: &[&'a Round],
    frames: impl Fn(&'a Round) -> &'a Vec<Frame<usize>>,
) -> Vec<(&'a Round, &'a Frame<usize>)> {
    let least = |index: usize| {
        let versions = rounds.iter().filter_map(|&round| Some((round, frames(round).get(index)?)));
        versions.min_by_key(|(_, frame)| frame.time)
    };
    (0..).map_while(least).collect()
}
