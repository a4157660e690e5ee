use std::collections::BTreeMap;

use walkdir::WalkDir;

use super::listing::{Size, Walk};
use super::*;

struct Disk {
    root: PathBuf,
    sandboxes: Sandboxes,
    _folder: tempfile::TempDir,
}

impl Disk {
    /// Each file holds its own path.
    fn with(files: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let disk =
            Self { root: paths::real(folder.path()), sandboxes: Sandboxes::default(), _folder: folder };
        for file in files {
            write(&disk.root.join(file), file);
        }
        disk
    }

    fn take(&self, exe: &str, folder: &str) -> Sandbox {
        let (exe, folder) = (self.root.join(exe), self.root.join(folder));
        self.sandboxes.take(&Originals { exe: &exe, working_folder: &folder, asset_root: &folder }).unwrap()
    }

    fn names_in(&self, sandbox: &Sandbox) -> Vec<String> {
        files(&sandbox.path_of(&self.root)).into_keys().collect()
    }
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn files(folder: &Path) -> BTreeMap<String, String> {
    let files =
        WalkDir::new(folder).into_iter().map(Result::unwrap).filter(|entry| !entry.file_type().is_dir());
    let name = |path: &Path| paths::with_forward_slashes(path.strip_prefix(folder).unwrap());
    files.map(|entry| (name(entry.path()), fs::read_to_string(entry.path()).unwrap_or_default())).collect()
}

#[test]
fn it_holds_the_game_and_its_workspace_but_no_build_and_nothing_from_outside() {
    let kept = [
        "assets/far.png",
        "work/Cargo.toml",
        "work/game/.env",
        "work/game/assets/a.png",
        "work/game/src/main.rs",
        "work/shared/rules.ron",
        "work/target/debug/.cargo-lock",
        "work/target/debug/game",
        "work/target/debug/saves/1.txt",
    ];
    let dropped = [
        "diary.txt",
        "work/.git/HEAD",
        "work/game/replays/a.golden/state.txt",
        "work/game/reports/retake-data/current.txt",
        "work/shared/lib.rs",
        "work/target/CACHEDIR.TAG",
        "work/target/debug/deps/libbevy.rlib",
    ];
    let disk = Disk::with(&[&kept[..], &dropped].concat());
    let sandbox = disk.take("work/target/debug/game", "work/game");
    assert_eq!(disk.names_in(&sandbox), kept);
    assert!(sandbox.root().starts_with(disk.root.join("work/target")) && sandbox.hint().is_none());
}

#[test]
fn two_tests_never_share_one_and_those_of_a_shipped_game_are_removed() {
    let disk = Disk::with(&["dist/game"]);
    let (one, other) = (disk.take("dist/game", "dist"), disk.take("dist/game", "dist"));
    let (first, pool) = (one.root().to_owned(), one.leftover().unwrap());
    assert_ne!(first, other.root());
    drop((one, other));
    assert_eq!(disk.take("dist/game", "dist").root(), first);
    drop(disk);
    assert!(!pool.exists());
}

#[test]
fn whatever_a_game_or_the_user_has_changed_the_next_test_finds_the_originals() {
    const NAMES: [&str; 6] = ["a", "b", "d/a", "d/b", "d/e/a", "f/a"];
    let disk = Disk::with(&["game/exe", "game/a", "game/b", "game/d/a", "game/d/b"]);
    let (real, mut random) = (disk.root.join("game"), fastrand::Rng::with_seed(1));
    for round in 0..200 {
        let sandbox = disk.take("game/exe", "game");
        let copy = sandbox.path_of(&real);
        let before = files(&real);
        assert_eq!(files(&copy), before, "round {round}");
        // A game takes longer than this to start, and a file's times are no finer.
        std::thread::sleep(std::time::Duration::from_millis(11));
        let mut change = |folder: &Path| {
            let [one, other] = [(); 2].map(|()| folder.join(random.choice(NAMES).unwrap()));
            let _ = match random.u8(..5) {
                0 => fs::rename(one, other),
                1 => fs::remove_file(one),
                2 => fs::remove_dir_all(folder.join("d")),
                _ => fs::create_dir_all(one.parent().unwrap())
                    .and_then(|()| fs::write(one, format!("{:06}", random.u16(..)))),
            };
        };
        for _ in 0..3 {
            change(&copy);
        }
        assert_eq!(files(&real), before, "round {round}");
        change(&real);
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_copied_as_what_it_leads_to_unless_that_is_a_loop_or_is_shared() {
    use std::os::unix::fs::symlink;
    let mark = format!("game/films/{}", listing::SHARED_MARK);
    let disk = Disk::with(&["game/exe", "cloud/save.txt", &mark]);
    for (target, link) in [
        ("../cloud", "game/saves"),
        ("../game", "cloud/back"),
        ("..", "game/up"),
        ("../gone", "game/new.txt"),
    ] {
        symlink(target, disk.root.join(link)).unwrap();
    }
    let sandbox = disk.take("game/exe", "game");
    assert_eq!(disk.names_in(&sandbox), ["game/exe", "game/films", "game/saves/save.txt"]);
    let copy = sandbox.path_of(&disk.root.join("game"));
    assert_eq!(fs::read_link(copy.join("films")).unwrap(), disk.root.join("game/films"));
    write(&copy.join("saves/save.txt"), "lost");
    assert_eq!(fs::read_to_string(disk.root.join("cloud/save.txt")).unwrap(), "cloud/save.txt");
}

#[test]
fn a_large_neighbour_is_left_out_and_named_and_a_walk_stops_at_its_limit() {
    let disk = Disk::with(&["work/Cargo.toml", "work/game/exe", "work/art/a", "work/art/b"]);
    File::create(disk.root.join("work/art/film")).unwrap().set_len(65 << 20).unwrap();
    let sandbox = disk.take("work/game/exe", "work/game");
    assert_eq!(disk.names_in(&sandbox), ["work/Cargo.toml", "work/game/exe"]);
    assert!(sandbox.hint().unwrap().contains("art; if the game only reads"));

    let art = disk.root.join("work/art");
    let fits = |files| Walk::new(&art, Size { files, bytes: u64::MAX }).entry(&art).is_ok();
    assert_eq!([fits(3), fits(4)], [false, true]);
}
