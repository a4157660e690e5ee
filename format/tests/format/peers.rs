//! Replays and suites with peers.

use retake_format::model::{Action, Cue};
use retake_format::{load_replay, load_suite, pack, to_xml, unpack};

use crate::support::{Folder, additions, meaning};

const BOTH: &str = r#"<On peer="a"/><On peer="b"/>"#;

fn refusal(events: &str) -> String {
    Folder::new().replay(events).unwrap_err().to_string()
}

#[test]
fn they_are_written_and_packed_as_they_were_read() {
    let path = additions("peers.xml");
    let replay = load_replay(&path).unwrap().replay;
    assert_eq!(to_xml(&replay), std::fs::read_to_string(&path).unwrap().replace('\r', ""));
    assert_eq!(meaning(&unpack(&pack(&replay), &path).unwrap().replay), meaning(&replay));
    assert_eq!(replay.check_count(), 8);
}

#[test]
fn what_no_peer_could_play_is_refused() {
    for (events, words) in [
        (format!(r#"{BOTH}<EventStrip><Key key="A"/></EventStrip>"#), "which of them is to play this"),
        (format!("{BOTH}<Restart/>"), "which of them is to play this"),
        (r#"<Key key="A"><On peer="a"/></Key>"#.to_owned(), "which of them is to play this"),
        (
            r#"<On peer="a"><EventStrip><On peer="b"/></EventStrip></On>"#.to_owned(),
            "cannot stand inside an <On>",
        ),
        (r#"<On peer="a"><Network loss="1"/></On>"#.to_owned(), "cannot stand inside an <On>"),
        (r#"<On peer="a"><Parallel><Kill/></Parallel></On>"#.to_owned(), "cannot hold a <Kill>"),
        (r#"<Network loss="1"/>"#.to_owned(), "has no <On>"),
        ("<Kill/>".to_owned(), "has no <On>"),
        (r#"<On peer="../a"/>"#.to_owned(), "not a name for a peer"),
        (format!("{BOTH}<Network/>"), "needs `latency`"),
        (format!(r#"{BOTH}<Network loss="10"/>"#), "one packet in ten"),
        (format!(r#"{BOTH}<Network loss="10%"/>"#), "one packet in ten"),
        (format!(r#"{BOTH}<Network between="a" loss="1"/>"#), "only one peer"),
        (format!(r#"{BOTH}<Network between="a, c" loss="1"/>"#), "no <On> starts the peer `c`"),
        (format!(r#"{BOTH}<CheckSame peers="a, a"/>"#), "names `a` twice"),
        (format!(r#"{BOTH}<CheckSame component="Ball"/>"#), "use `components`"),
        (format!(r#"{BOTH}<CheckSame resource="A" exclude="A.b"/>"#), "names one value"),
        ((0..65).map(|number| format!(r#"<On peer="p{number}"/>"#)).collect(), "limit of 64 peers"),
    ] {
        assert!(refusal(&events).contains(words), "{events} gave {}", refusal(&events));
    }
}

#[test]
fn an_on_is_cut_where_its_process_ends() {
    let events = r#"<On peer="a"><EventStrip repeat="2"><Key key="A"/><Kill/><Restart/></EventStrip></On>
        <On peer="b"><Key key="B"/></On>"#;
    let casting = Folder::new().replay(events).unwrap().replay.casting("a");
    let letter = |cue: &Cue| match cue {
        Cue::Play(index) => char::from(b'0' + *index as u8),
        Cue::Kill(_) => 'K',
        Cue::Restart(_) => 'R',
    };
    assert_eq!(String::from_iter(casting.cues.values().flatten().map(letter)), "0KR1KR");
    assert_eq!(casting.replay.events().filter(|event| matches!(event.action, Action::Key(_))).count(), 2);
}

#[test]
fn a_peer_adds_to_its_suites_settings() {
    let folder = Folder::new();
    let read = |peers: &str| {
        let suite = format!(
            r#"<Suite><Replays path="."/><Arg value="all"/><Env name="A" value="1"/>{peers}</Suite>"#
        );
        load_suite(&folder.write("suite.xml", suite)).map_err(|invalid| invalid.to_string())
    };
    let suite =
        read(r#"<Peer name="a" bin="server"><Arg value="own"/><Env name="A" value="2"/></Peer>"#).unwrap();
    let own = suite.for_peer(&suite.peers[0]);
    assert_eq!((own.args.join(" "), &*own.env.last().unwrap().1), ("all own".to_owned(), "2"));
    let many =
        |count: u32| String::from_iter((0..count).map(|number| format!(r#"<Peer name="p{number}"/>"#)));
    assert_eq!(read(&many(64)).unwrap().peers.len(), 64);
    for (peers, words) in [
        (&*many(65), "limit of 64 peers"),
        (r#"<Peer name="a"/><Peer name="A"/>"#, "the name of another peer"),
        (r#"<Peer name="a" game="x" bin="y"/>"#, "cannot be combined with `game`"),
        (r#"<Peer name="a"><Replays path="."/></Peer>"#, "does not belong here"),
    ] {
        assert!(read(peers).unwrap_err().contains(words), "{peers}");
    }
}
