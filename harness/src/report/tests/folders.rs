//! What a report folder holds after one run, after many processes, and after a merge.

use std::fs;
use std::time::Duration;

use tempfile::tempdir;

use super::{failing, nextest, passing, read, report, report_part, results, verdicts};
use crate::judge::outcome::Outcome;
use crate::judge::outcome::examples::Example;
use crate::report::{Listed, ReportError, Reporter, merge, record_listing_under};

const REPORTS: [&str; 3] = ["index.html", "junit.xml", "results.json"];

fn with_file(mut outcome: Outcome) -> Outcome {
    outcome.attach("proof.txt", b"proof".to_vec());
    outcome
}

fn later(outcome: Outcome) -> Outcome {
    Outcome { started: outcome.started + Duration::from_secs(5), ..outcome }
}

fn ignored(name: &str) -> Outcome {
    Outcome { skipped: Some("not yet".into()), ..passing(name) }
}

#[test]
fn a_run_first_removes_the_old_report_and_nothing_else() {
    let folder = tempdir().unwrap();
    let root = folder.path();
    report(root, [with_file(failing("s::old"))]);
    let old_file = root.join(results(root)["tests"][0]["attachments"][0].as_str().unwrap());
    assert!(old_file.exists());
    let theirs = ["README.md", "tests/a.png", "retake-data/notes.txt", "retake-data/run-of-mine/a.txt"]
        .map(|name| root.join(name));
    for path in &theirs {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "mine").unwrap();
    }

    let _reporter = Reporter::begin_under(root, None).unwrap();
    assert!(!old_file.exists() && !REPORTS.iter().any(|name| root.join(name).exists()));
    assert!(theirs.iter().all(|path| path.exists()));
}

#[test]
fn someone_elses_file_is_not_replaced() {
    for name in REPORTS {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join(name), "mine").unwrap();
        let error = Reporter::begin_under(folder.path(), None).unwrap_err();
        assert!(matches!(&error, ReportError::NotOurs { path } if path.ends_with(name)), "{error}");
        assert_eq!(read(folder.path(), name), "mine");
    }
}

#[test]
fn a_folder_that_cannot_be_written_is_refused_before_the_run() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let error = Reporter::begin_under(&file.path().join("reports"), None).unwrap_err().to_string();
    assert!(error.starts_with("cannot write the reports to") && error.contains("--reports"), "{error}");
}

#[test]
fn of_two_runs_at_once_a_green_one_never_hides_the_other() {
    let folder = tempdir().unwrap();
    let slow = Reporter::begin_under(folder.path(), None).unwrap();
    slow.record(&mut failing("s::slow")).unwrap();
    report(folder.path(), [passing("s::quick")]);
    assert!(!folder.path().join("junit.xml").exists());
    slow.finish(false).unwrap();
    assert_eq!(verdicts(folder.path()), ["s::slow failed"]);

    for (quick, left) in [(failing("s::quick"), "s::quick failed"), (passing("s::quick"), "s::slow passed")] {
        let slow = Reporter::begin_under(folder.path(), None).unwrap();
        slow.record(&mut passing("s::slow")).unwrap();
        report(folder.path(), [quick]);
        let conclusion = slow.finish(false).unwrap();
        assert!(conclusion.success);
        assert_eq!(conclusion.text.contains("no report was written"), left == "s::quick failed");
        assert_eq!(verdicts(folder.path()), [left]);
    }
}

#[cfg(windows)]
#[test]
fn a_file_that_a_viewer_has_open_stops_no_run_and_is_removed_by_a_later_one() {
    use std::os::windows::fs::OpenOptionsExt;

    let folder = tempdir().unwrap();
    report(folder.path(), [failing("s::old")]);
    let data = folder.path().join("retake-data");
    let old = data.join(std::fs::read_to_string(data.join("current.txt")).unwrap());
    let viewed = std::fs::File::options().write(true).create_new(true).share_mode(0).open(old.join("a.png"));
    report(folder.path(), [passing("s::new")]);
    assert_eq!(verdicts(folder.path()), ["s::new passed"]);
    assert!(old.exists());
    drop(viewed.unwrap());
    report(folder.path(), [passing("s::newer")]);
    assert!(!old.exists());
}

#[test]
fn outcomes_from_many_threads_come_out_sorted_and_namesakes_stay_apart() {
    let folder = tempdir().unwrap();
    let reporter = Reporter::begin_under(folder.path(), None).unwrap();
    reporter.record(&mut failing("a::x")).unwrap();
    std::thread::scope(|scope| {
        for name in ["b::y", "a-b::z", "a::x", "a::w"] {
            scope.spawn(|| reporter.record(&mut passing(name)).unwrap());
        }
    });
    reporter.finish(false).unwrap();
    assert_eq!(
        verdicts(folder.path()),
        ["a::w passed", "a::x failed", "a::x (2) passed", "a-b::z passed", "b::y passed"]
    );
}

#[test]
fn an_interrupted_or_killed_run_is_no_success() {
    let folder = tempdir().unwrap();
    for is_killed in [false, true] {
        let reporter = Reporter::begin_under(folder.path(), None).unwrap();
        reporter.record(&mut passing("s::a")).unwrap();
        if !is_killed {
            assert!(reporter.finish(true).unwrap().text.contains("stopped early"));
            assert_eq!(results(folder.path())["run"]["success"], false);
        }
        drop(reporter);
        assert!(!merge(&[folder.path().into()], folder.path(), false).unwrap().success);
        assert_eq!(verdicts(folder.path()), ["s::a passed"]);
        assert_eq!(results(folder.path())["run"]["complete"], false);
        let junit = read(folder.path(), "junit.xml");
        assert!(junit.contains(r#"<testsuites name="retake" tests="2" failures="0" errors="1""#), "{junit}");
        assert!(junit.contains("the run is incomplete"), "{junit}");
    }
}

#[test]
fn two_partitions_merge_to_the_verdicts_of_one_run() {
    let [whole, one, two, merged] = [(); 4].map(|()| tempdir().unwrap());
    report(whole.path(), [passing("s::a"), failing("s::b"), passing("t::c"), ignored("t::d")]);
    for (folder, run) in [(&one, "1"), (&two, "2")] {
        record_listing_under(folder.path(), &nextest(run), Vec::new(), vec![ignored("t::d")]).unwrap();
    }
    report_part(one.path(), "1", passing("s::a"));
    report_part(one.path(), "1", passing("t::c"));
    report_part(two.path(), "2", with_file(failing("s::b")));
    assert!(!one.path().join("junit.xml").exists());

    assert!(!merge(&[one.path().into(), two.path().into()], merged.path(), false).unwrap().success);
    drop((one, two));
    assert_eq!(verdicts(merged.path()), verdicts(whole.path()));
    assert_eq!(
        read(merged.path(), results(merged.path())["tests"][1]["attachments"][0].as_str().unwrap()),
        "proof"
    );
}

#[test]
fn the_last_attempt_counts_and_a_second_merge_changes_nothing() {
    let folder = tempdir().unwrap();
    let root = folder.path();
    report_part(root, "1", later(passing("s::flaky")));
    report_part(root, "1", with_file(failing("s::flaky")));
    for _ in 0..2 {
        let merged = merge(&[root.into(), root.into()], root, false).unwrap();
        assert!(merged.success && merged.text.contains("flaky s::flaky: passed on attempt 2"), "{merged:?}");
        let test = &results(root)["tests"][0];
        assert_eq!((&test["verdict"], &test["flaky"]), (&"passed".into(), &true.into()));
        assert_eq!(test["earlier_attempts"].as_array().unwrap().len(), 1);
        assert!(read(root, "junit.xml").contains("<flakyFailure type=\"failed\""));
    }
}

#[test]
fn a_test_that_nextest_kills_does_not_go_missing() {
    let folder = tempdir().unwrap();
    let start = |name| {
        let reporter = Reporter::begin_under(folder.path(), Some(nextest("1"))).unwrap();
        reporter.starting(&Example::named(name).case).unwrap();
        reporter
    };
    drop(start("s::killed"));
    let stopped = start("s::stopped");
    stopped.record(&mut ignored("s::stopped")).unwrap();
    stopped.finish(true).unwrap();
    assert!(!merge(&[folder.path().into()], folder.path(), false).unwrap().success);
    assert_eq!(verdicts(folder.path()), ["s::killed timed_out", "s::stopped timed_out"]);
}

#[test]
fn old_parts_are_never_taken_for_this_runs() {
    let [folder, stale] = [(); 2].map(|()| tempdir().unwrap());
    let root = folder.path();
    report_part(root, "old", passing("s::gone"));
    record_listing_under(root, &nextest("only a listing"), Vec::new(), vec![ignored("s::listed")]).unwrap();
    report_part(root, "new", failing("s::a"));
    merge(&[root.into()], root, false).unwrap();
    assert_eq!(verdicts(root), ["s::a failed"]);

    report_part(stale.path(), "other", later(passing("s::a")));
    let error = merge(&[root.into(), stale.path().into()], root, false).unwrap_err();
    assert!(matches!(error, ReportError::TwoRuns { .. }), "{error}");
    assert!(!root.join("junit.xml").exists());
}

#[test]
fn a_merge_refuses_an_empty_folder_and_a_part_that_points_outside() {
    let [folder, target] = [(); 2].map(|()| tempdir().unwrap());
    let merged = || merge(&[folder.path().into()], target.path(), false);
    assert!(matches!(merged(), Err(ReportError::NoResults { .. })));
    let reporter = Reporter::begin_under(folder.path(), None).unwrap();
    reporter.record(&mut Outcome { folder: Some("../..".into()), ..failing("s::a") }).unwrap();
    assert!(matches!(merged(), Err(ReportError::Damaged { .. })));
}

#[test]
fn a_listed_test_with_no_outcome_is_red_in_the_run_and_after_a_kill() {
    let folder = tempdir().unwrap();
    let root = folder.path();
    for is_killed in [false, true] {
        let reporter = Reporter::begin_under(root, None).unwrap();
        reporter.list(["s::a", "s::b"].map(|name| Listed::new(name, "a.xml".as_ref())).into()).unwrap();
        reporter.record(&mut passing("s::a")).unwrap();
        let conclusion = if is_killed { merge(&[root.into()], root, false) } else { reporter.finish(false) };
        assert!(!conclusion.unwrap().success);
        assert_eq!(verdicts(root), ["s::a passed", "s::b crashed"]);
        assert_eq!(results(root)["run"]["complete"], false);
        assert!(read(root, "junit.xml").contains("has no result for it"));
    }
}

#[test]
fn the_results_of_another_release_are_refused() {
    let folder = tempdir().unwrap();
    let root = folder.path();
    fs::create_dir_all(root.join("retake-data/run-1")).unwrap();
    fs::write(root.join("retake-data/current.txt"), "run-1").unwrap();
    let begin = r#"{"Begin":{"version":"0.1.0","kind":"WholeRun"}}"#;
    fs::write(root.join("retake-data/run-1/part-1.jsonl"), format!("{begin}\n")).unwrap();
    let error = merge(&[root.into()], root, false).unwrap_err();
    assert!(error.to_string().ends_with("written by another version of Retake"), "{error}");
}

#[test]
fn a_run_of_nextest_that_starts_no_test_does_not_inherit_the_folders_old_results() {
    let [reused, other, target] = [(); 3].map(|()| tempdir().unwrap());
    let list = |folder: &tempfile::TempDir, run: &str| {
        let tests = vec![Listed::new("s::a", "a.xml".as_ref())];
        record_listing_under(folder.path(), &nextest(run), tests, Vec::new()).unwrap();
    };
    list(&reused, "old");
    report_part(reused.path(), "old", passing("s::a"));
    assert!(merge(&[reused.path().into()], target.path(), false).unwrap().success);

    list(&reused, "empty");
    assert!(!merge(&[reused.path().into()], target.path(), false).unwrap().success);
    assert_eq!(verdicts(target.path()), ["s::a crashed"]);
    let partial = merge(&[reused.path().into()], target.path(), true);
    assert!(matches!(partial, Err(ReportError::NoResults { .. })), "{partial:?}");

    list(&other, "new");
    report_part(other.path(), "new", passing("s::a"));
    assert!(merge(&[reused.path().into(), other.path().into()], target.path(), false).unwrap().success);
}

#[test]
fn a_missing_test_names_its_file_and_does_not_lengthen_the_run() {
    let folder = tempdir().unwrap();
    let reporter = Reporter::begin_under(folder.path(), None).unwrap();
    reporter.list(vec![Listed::new("s::b", "b.xml".as_ref())]).unwrap();
    reporter.record(&mut passing("s::a")).unwrap();
    reporter.finish(false).unwrap();
    let results = results(folder.path());
    assert_eq!((&results["tests"][1]["file"], &results["run"]["seconds"]), (&"b.xml".into(), &1.118.into()));
}
