//! Games that run side by side and take turns, a second of play each.
//!
//! A shared machine's speed drifts by far more than the loops differ. In turns this short, it hits all alike.

use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};

/// Plays a game to its end, telling it where to ask for its turns.
pub(crate) type Contestant<'a> = &'a (dyn Fn(SocketAddr) -> io::Result<()> + Sync);

/// The seconds that each contestant took for so many turns.
pub(crate) fn race(contestants: &[Contestant<'_>], turns: u32) -> io::Result<Vec<f64>> {
    std::thread::scope(|scope| {
        let (mut games, mut lines) = (Vec::new(), Vec::new());
        for contestant in contestants {
            let listener = TcpListener::bind("127.0.0.1:0")?;
            let address = listener.local_addr()?;
            games.push(scope.spawn(move || {
                // A game that fails early would leave `accept` waiting.
                contestant(address).inspect_err(|_| drop(TcpStream::connect(address)))
            }));
            lines.push(listener.accept()?.0);
        }
        let seconds = give_turns(lines, turns);
        games.into_iter().try_for_each(|game| game.join().expect("a contestant only starts a process"))?;
        seconds
    })
}

fn give_turns(mut lines: Vec<TcpStream>, turns: u32) -> io::Result<Vec<f64>> {
    let mut seconds = vec![0.0; lines.len()];
    for _ in 0..turns {
        for (line, total) in lines.iter_mut().zip(&mut seconds) {
            let mut reply = [0; 8];
            line.write_all(&[0])?;
            line.read_exact(&mut reply)?;
            *total += f64::from_le_bytes(reply);
        }
    }
    Ok(seconds)
}
