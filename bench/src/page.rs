//! How soon the page of `retake ui` shows the game's next picture, from the event in the browser to the picture's `load`.

#[path = "../../harness/tests/page/browser.rs"]
#[allow(dead_code, reason = "it is shared with the tests")]
mod browser;
#[path = "../../fixtures/support/ui_page.rs"]
#[allow(dead_code, reason = "it is shared with the tests")]
mod ui_page;

use std::time::Duration;
use std::{io, thread};

use self::ui_page::{Page, Served};
use crate::project::Project;

const THREE_MINUTES: &str = include_str!("../../replays/recorded/three-minutes.xml");
/// From one click to the next, as from a person in a hurry.
const PAUSE: Duration = Duration::from_millis(300);

pub(crate) fn measure(rounds: usize) -> io::Result<()> {
    if browser::find_chromium().is_none() {
        return Err(io::Error::other("`page` needs Chromium"));
    }
    println!("\nThe page, in milliseconds from a click to the new picture: median, and slowest");
    let menu = r#"<Replay><Click text="Options"/></Replay>"#;
    time("a click on the game, 1280 by 720", menu, 10 * rounds, |page| {
        page.click_in(r#"one(".screens .screen")"#, [0.5, 0.372])
    })?;
    // Its baseline is not here, and would fail on frame 0.
    let recording =
        Vec::from_iter(THREE_MINUTES.lines().filter(|line| !line.contains("<Baseline"))).join("\n");
    for (title, button) in [
        ("a frame back, at the end of three minutes", "Back a frame ([)"),
        ("a line back, likewise", "Back a line (,)"),
    ] {
        time(title, &recording, 20 * rounds, |page| page.press_button(button))?;
    }
    Ok(())
}

fn time(title: &str, replay: &str, clicks: usize, click: impl Fn(&mut Page)) -> io::Result<()> {
    let project = Project::new("menus", replay)?;
    let served = Served::start(project.command("ui")?);
    let mut page = Page::open(&served);
    page.open_test("bench::a");
    page.eval(
        r#"globalThis.times = [];
           addEventListener("click", ({ timeStamp }) => (globalThis.clicked = timeStamp), true);
           one(".screens img").addEventListener("load", () => globalThis.clicked && times.push(performance.now() - clicked) && (clicked = 0));"#,
    );
    for done in 1..=clicks {
        thread::sleep(PAUSE);
        click(&mut page);
        page.until(&format!("times.length === {done}"));
    }
    let mut times: Vec<f64> = serde_json::from_value(page.eval("times"))?;
    times.sort_by(f64::total_cmp);
    println!("  {title:<44}{:>6.0}{:>6.0}", times[times.len() / 2], times[times.len() - 1]);
    Ok(())
}
