//! Writes, breaks, debugs and mends tests of Arena through the page of `retake ui` alone, in Chromium.
//! A client of `retake mcp` gets its pictures.

#[path = "../../fixtures/support/as_retake.rs"]
mod as_retake;
#[cfg(unix)]
#[path = "../../harness/tests/page/browser.rs"]
#[allow(dead_code, reason = "it is shared with the other tests")]
mod browser;
#[cfg(unix)]
#[path = "../../fixtures/support/mcp_client.rs"]
mod mcp_client;
#[cfg(unix)]
#[path = "../../fixtures/support/outer.rs"]
mod outer;
#[cfg(unix)]
#[path = "../../fixtures/support/ui_page.rs"]
#[allow(dead_code, reason = "it is shared with the other tests")]
mod ui_page;

use std::process::ExitCode;

use libtest_mimic::Arguments;

fn main() -> ExitCode {
    if let Some(code) = as_retake::serve() {
        return code;
    }
    libtest_mimic::run(&Arguments::from_args(), cfg_select! { unix => tests::all(), _ => Vec::new() })
        .exit_code()
}

#[cfg(unix)]
mod tests {
    use std::path::Path;
    use std::process::Command;
    use std::{env, fs};

    use libtest_mimic::{Completion, Trial};
    use serde_json::json;

    use crate::ui_page::{Page, Served};
    use crate::{as_retake, browser, mcp_client, outer};

    const SCREEN: &str = r#"one(".screens .screen")"#;
    const TITLE: &str =
        r#"<Replay window="320x180"><Check text="ARENA" within="1s"/><Screenshot name="title"/></Replay>"#;

    pub(super) fn all() -> Vec<Trial> {
        type Test = fn(&Path);
        let tests: [(&str, Test, bool); _] = [
            ("a_replay_is_written_saved_broken_debugged_and_mended", write_break_and_mend, true),
            ("a_screenshot_that_differs_is_rejected_and_then_accepted", review, true),
            ("with_no_adapter_a_sketch_takes_the_clicks", click_a_sketch, false),
            #[cfg(feature = "bevy-0-19")]
            ("a_client_of_mcp_gets_pictures_and_the_buttons_on_screen", ask_for_pictures, true),
        ];
        let trials = tests.map(|(name, test, needs_adapter)| {
            Trial::ignorable_test(name, move || {
                let folder = tempfile::tempdir()?;
                fs::create_dir(folder.path().join("replays"))?;
                let lacking =
                    browser::find_chromium().is_none().then_some("Chromium is not installed".to_owned());
                let lacking = lacking.or_else(|| {
                    (!mcp_client::is_installed() && name.contains("mcp"))
                        .then(|| format!("{} is not installed", mcp_client::NAME))
                });
                match lacking.or_else(|| {
                    (needs_adapter && !has_adapter()).then(|| "no graphics adapter was found".to_owned())
                }) {
                    Some(lack) if env::var_os("RETAKE_NO_SKIP").is_some() => Err(lack.into()),
                    Some(lack) => Ok(Completion::ignored_with(lack)),
                    None => {
                        test(folder.path());
                        Ok(Completion::Completed)
                    }
                }
            })
        });
        trials.into()
    }

    fn retake(folder: &Path, arguments: &[&str]) -> Command {
        let mut command = as_retake::command();
        outer::forget_settings(&mut command);
        command.args(arguments).current_dir(folder).env("PWD", folder);
        command
            .env("RETAKE_GAME", env!("CARGO_BIN_EXE_arena"))
            .env("BEVY_ASSET_ROOT", env!("CARGO_MANIFEST_DIR"));
        command
    }

    fn has_adapter() -> bool {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.xml"), TITLE).unwrap();
        retake(folder.path(), &["run", "a.xml", "--bless", "--require-gpu"])
            .output()
            .unwrap()
            .status
            .success()
    }

    /// Clicks the picture where the state says that this object is.
    fn click_object(page: &mut Page, path: &str) {
        page.click(&format!(r#"one(".tree .object[title='{path}']")"#));
        page.until(r#"one(".screens .picked")"#);
        page.click(r#"one(".screens .picked")"#);
    }

    fn write_break_and_mend(folder: &Path) {
        let served = Served::start(retake(folder, &["ui"]));
        let mut page = Page::open(&served);
        let file = || fs::read_to_string(folder.join("replays/menus/lives.xml")).unwrap();

        page.new_test("menus/lives");
        page.until(r#"one(".screens img").naturalWidth === 1280"#);
        click_object(&mut page, "Title/Options");
        page.settle(r#"valueOf("Screen") === "Options""#);
        page.click_in(SCREEN, [0.5, 0.372]);
        page.settle(r#"valueOf("Settings.lives") === "4""#);
        page.press("ArrowRight");
        page.settle(r#"valueOf("Settings.lives") === "5""#);
        page.click(r#"shown(".tree .field").find((node) => node.textContent.startsWith("Settings.lives"))"#);
        assert_eq!(
            page.eval(r#"texts(".offer code").map((text) => text.match(/(\w+)="5"/)[1])"#),
            json!(["equals", "min", "max"])
        );
        page.press_button("Add");
        page.settle(r#"text().includes("<Check")"#);
        page.press_button("Pick");
        page.click_in(SCREEN, [0.5, 0.262]);
        page.press_button(r#"Add <Check text="OPTIONS" exists="true"/>"#);
        page.settle(r#"text().includes("OPTIONS")"#);
        page.press("Ctrl+s");
        page.until(r#"verdictOf("replays::menus::lives") === "passed""#);
        let written = r#"<Replay>
  <Wait duration="1"/>
  <Click tag="Options"/>
  <Click delay="2" tag="Lives"/>
  <Key delay="2" key="Right"/>
  <Check delay="2" resource="Settings" property="lives" equals="5"/>
  <Check text="OPTIONS" exists="true"/>
</Replay>
"#;
        assert_eq!(file(), written);

        // First a mistake in the text, and then one in the test.
        page.replace("<Key ", "<Kye ");
        page.until(
            r#"badge() === "invalid" && one(".backdrop [data-line='5'] u").textContent.includes("Kye")"#,
        );
        page.replace(r#"<Kye delay="2" key="Right"/>"#, r#"<Wait duration="3"/>"#);
        page.settle(r#"badge() === "failed""#);
        page.press("Ctrl+s");
        page.until(r#"verdictOf("replays::menus::lives") === "failed""#);
        let failure = page.eval(r#"[place(), shown(".fault dd").map((node) => node.textContent), one(".backdrop .marked").dataset.line]"#);
        assert_eq!(failure, json!(["frame 14 · line 6", ["5", "4"], "6"]));

        for (button, place, lives) in [
            ("Back a line (,)", "frame 9 · line 5", "4"),
            ("Back a frame ([)", "frame 8 · line 4", "3"),
            ("Back a line (,)", "frame 6 · line 4", "3"),
            ("Go to the start", "frame 0 · line 2", "3"),
            ("On a line (.)", "frame 1 · line 3", "3"),
            ("On a frame (])", "frame 2 · line 3", "3"),
        ] {
            page.press_button(button);
            page.settle(&format!(r#"place() === "{place}" && valueOf("Settings.lives") === "{lives}""#));
        }
        page.click(r#"one(".backdrop [data-line='6'] .gutter")"#);
        page.settle(r#"place() === "frame 14 · line 6""#);

        // The missing step goes in above the line that fails.
        page.press_button("Lives");
        page.settle(r#"badge() === "passed""#);
        page.replace("</Replay>", r#"  <Check tag="Spa"#);
        page.until(r#"texts(".completions code").includes("Sparks")"#);
        page.press("Enter");
        page.write("\" visible=\"true\"/>\n</Replay>");
        page.settle(r#"badge() === "passed""#);
        page.press_button("Save");
        page.until(r#"verdictOf("replays::menus::lives") === "passed""#);
        let mended = written
            .replace(
                r#"<Key delay="2" key="Right"/>"#,
                "<Wait duration=\"3\"/>\n  <Click delay=\"2\" tag=\"Lives\"/>",
            )
            .replace("</Replay>", "  <Check tag=\"Sparks\" visible=\"true\"/>\n</Replay>");
        assert_eq!(file(), mended);
        assert!(retake(folder, &["run"]).output().unwrap().status.success());
    }

    fn review(folder: &Path) {
        let (replay, golden) =
            (folder.join("replays/title.xml"), folder.join("replays/title.golden/title.png"));
        fs::write(&replay, TITLE).unwrap();
        assert!(retake(folder, &["run", "--bless"]).output().unwrap().status.success());
        let old = fs::read(&golden).unwrap();
        fs::write(
            &replay,
            TITLE.replace("<Screenshot", r#"<Key key="Down"/><Wait duration="3"/><Screenshot"#),
        )
        .unwrap();

        let served = Served::start(retake(folder, &["ui"]));
        let mut page = Page::open(&served);
        page.press_button("Run all");
        page.until(r#"verdictOf("replays::title") === "failed""#);
        for (start, answer, totals) in [
            ("Review goldens", "Reject", "0 differences accepted, 1 left"),
            ("Review", "Accept", "1 difference accepted, 0 left"),
        ] {
            assert_eq!(fs::read(&golden).unwrap(), old);
            page.open_test("replays::title");
            page.press_button(start);
            page.until(r#"all(".question img").filter((image) => image.naturalWidth === 320).length === 3"#);
            page.press_button(answer);
            page.until(&format!(r#"texts(".said").includes("{totals}")"#));
        }
        page.until(r#"verdictOf("replays::title") === "passed" && badge() === "passed""#);
        assert_ne!(fs::read(&golden).unwrap(), old);
    }

    #[cfg_attr(not(feature = "bevy-0-19"), expect(dead_code, reason = "only that build has `retake mcp`"))]
    fn ask_for_pictures(folder: &Path) {
        fs::write(
            folder.join("replays/a.xml"),
            r#"<Replay window="400x200"><Click text="Optoins" within="3"/></Replay>"#,
        )
        .unwrap();
        let calls = json!([
            ["read_failure", { "test": "a" }],
            ["start_game", { "window": "320x180" }],
            ["play", { "lines": [r#"<Click text="Options"/>"#, r#"<Wait duration="2"/>"#] }],
            ["picture", {}],
            ["look", {}],
        ]);
        let answers = mcp_client::converse(&retake(folder, &["mcp"]), &calls)["answers"].take();
        assert_eq!(
            [&answers[0]["pictures"], &answers[3]["pictures"]],
            [&json!(["image/png 400x200"]), &json!(["image/png 320x180"])]
        );
        let lead = "frame 6 (0.1 s)\n\nstates\n  Screen = Options\n\non screen\n  \"OPTIONS\"\n  button \"Lives\"  <Click tag=\"Lives\"/>\n";
        assert!(answers[4]["text"].as_str().unwrap().starts_with(lead), "{answers:#}");
    }

    fn click_a_sketch(folder: &Path) {
        let mut command = retake(folder, &["ui"]);
        command
            .env("WGPU_BACKEND", "vulkan")
            .env("VK_ICD_FILENAMES", "/nonexistent")
            .env("VK_DRIVER_FILES", "/nonexistent");
        let served = Served::start(command);
        let mut page = Page::open(&served);
        page.new_test("quit");
        assert_eq!(
            page.eval(r#"one(".screens .remark").textContent"#),
            "A sketch: no graphics adapter was found."
        );
        page.click(r#"all(".sketch text").find((node) => node.textContent === "Quit")"#);
        page.settle(r#"text().includes('<Click tag="Quit"/>\n  <CheckExit/>') && badge() === "passed""#);
    }
}
