use retake_format::model::Channel;
use retake_format::{parse_replay, retime, to_xml};

use super::*;

const MIXED: &str = r#"<Replay frames="400">
  <Key key="A" duration="0.5s" delay='1s'/>  <!-- in seconds -->
  <Check tag="One" exists="true" duration="20"/>
  <Key key="B"><Wait duration="9"/><Check tag="Two" exists="true" within="5"/></Key>
  <Parallel><Key key="C" duration="12"/><Key key="D" delay="4"/></Parallel>
  <LookPath frame="150">0:1,0 1,0 1,0 20:1,0 1,0 <!-- a pause --> 90:1,0</LookPath>
  <Key frame="160" key="E" duration="40"/>
  <Check frame="170" tag="Three" exists="true" duration="20"/>
  <Key frame="180" key="F" duration="0"/>
  <Check frame="260" tag="Four" exists="true"/>
  <Check frame="260" tag="Five" exists="true"/>
  <EventStrip repeat="2"><Click x="1" y="1"/><Wait duration="7"/></EventStrip>
</Replay>"#;

fn read(xml: &str) -> Replay {
    parse_replay(xml, "a.xml".as_ref()).unwrap_or_else(|invalid| panic!("{invalid}")).replay
}

#[test]
fn the_original_gaps_give_the_original() {
    let replay = read(MIXED);
    let gaps = Gaps::of(&replay);
    assert_eq!(gaps.apply(&gaps.unchanged()), Some(replay.clone()));
}

#[test]
fn any_gaps_keep_the_order_and_the_checks_and_can_be_written_into_the_file() {
    let (old, mut random, mut made) = (read(MIXED), fastrand::Rng::with_seed(1), 0);
    let gaps = Gaps::of(&old);
    for _ in 0..300 {
        let length =
            |gap: &Gap| if random.u8(..4) == 0 { random.u64(gap.range.clone()) } else { gap.original };
        let Some(new) = gaps.apply(&Vec::from_iter(gaps.all.iter().map(length))) else { continue };
        made += 1;

        let layout = Layout::of(&new);
        let spans = layout.spans(StripId::ROOT);
        assert!(spans.is_sorted_by_key(|span| span.start), "{}", to_xml(&new));
        assert!((spans[6].start..=spans[6].end).contains(&spans[7].start), "F has left its check");
        assert_eq!((spans[8].start, new.settings.frames - spans[10].end), (spans[9].start, 120));
        for (before, after) in old.events().zip(new.events()) {
            assert!(!before.action.is_check() || before.action == after.action);
            if let Action::Path { channel: Channel::Look, samples } = &after.action {
                assert_eq!(samples.iter().map(|sample| sample.value[0]).sum::<f32>(), 6.0);
            }
        }

        let written = String::from_utf8(retime(MIXED.as_bytes(), &old, &new).unwrap()).unwrap();
        assert_eq!(to_xml(&read(&written)), to_xml(&new), "{written}");
        assert!(written.contains("<!-- in seconds -->") && written.contains("<!-- a pause -->"));
    }
    assert!(made > 150, "{made}");
}
