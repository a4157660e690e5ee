//! The virtual network by itself.

use std::net::SocketAddr;

use retake_format::model;
use retake_protocol::{Binding, Packet, Payload, Traffic, Transport};

use super::link::Link;
use super::network::Network;

fn address(port: u16) -> SocketAddr {
    ([127, 0, 0, 1], port).into()
}

fn binding(transport: Transport, address: &str) -> Binding {
    Binding { transport, address: address.parse().unwrap(), is_dual: false, is_shared: false }
}

fn two_peers(seed: u64) -> Network {
    Network::new(vec!["host".into(), "guest".into()], seed, 60)
}

fn bad_link() -> model::Network {
    let (latency, jitter) = (Some(6), Some(2));
    model::Network {
        between: None,
        latency,
        jitter,
        loss: Some(0.3),
        duplicate: Some(0.2),
        reorder: Some(0.2),
    }
}

/// Baselines that users have stored depend on these.
#[test]
fn the_fate_of_each_packet_never_changes() {
    let mut link = Link::new(["host", "guest"], 7);
    link.set(&bad_link());
    let fates = Vec::from_iter((0..12).map(|frame| link.carry(frame)));
    assert_eq!(
        format!("{fates:?}"),
        "[[6], [], [], [8, 8], [], [10, 10], [13, 13], [], [15], [15], [15], []]"
    );
}

#[test]
fn a_stream_arrives_whole_and_in_order_over_any_link() {
    for seed in 0..50 {
        let (mut network, mut random) = (two_peers(seed), fastrand::Rng::with_seed(seed));
        network.set(&bad_link());
        network.bind(0, binding(Transport::Tcp, "0.0.0.0:5000"), 0).unwrap();
        let packet = |payload| Packet { from: address(50000), to: address(5000), payload };
        let data = (0..100).map(|byte| Payload::Data(vec![byte]));
        let sent =
            Vec::from_iter([Payload::Open].into_iter().chain(data).chain([Payload::Close]).map(packet));
        network.take(1, vec![Traffic::Sent(sent[0].clone())], 0);
        network.take(0, vec![Traffic::Sent(sent[0].answer(Payload::Accept))], 0);
        let (mut unsent, mut arrived) = (sent[1..].iter().cloned().map(Traffic::Sent), Vec::new());
        for frame in 0..2000 {
            network.take(1, unsent.by_ref().take(random.usize(..3)).collect(), frame);
            arrived.append(&mut network.arrivals(frame)[0]);
        }
        assert_eq!(arrived, sent, "seed {seed}");
    }
}

#[test]
fn ports_clash_as_on_one_machine() {
    let dual = Binding { is_dual: true, ..binding(Transport::Udp, "[::]:5000") };
    let shared = Binding { is_shared: true, ..binding(Transport::Udp, "0.0.0.0:5000") };
    for (first, second, clashes) in [
        (binding(Transport::Udp, "0.0.0.0:5000"), binding(Transport::Udp, "127.0.0.1:5000"), true),
        (binding(Transport::Udp, "127.0.0.2:5000"), binding(Transport::Udp, "127.0.0.1:5000"), false),
        (binding(Transport::Tcp, "0.0.0.0:5000"), binding(Transport::Udp, "0.0.0.0:5000"), false),
        (binding(Transport::Udp, "[::]:5000"), binding(Transport::Udp, "0.0.0.0:5000"), false),
        (dual, binding(Transport::Udp, "0.0.0.0:5000"), true),
        (shared, binding(Transport::Udp, "0.0.0.0:5000"), true),
        (shared, shared, false),
    ] {
        let mut network = two_peers(0);
        assert_eq!(network.bind(0, first, 0), Some(5000));
        assert_eq!(network.bind(1, second, 0).is_none(), clashes, "{first:?} and {second:?}");
        network.take(0, vec![Traffic::Released(first)], 0);
        assert!(!clashes || network.bind(1, second, 0).is_some());
    }
}

#[test]
fn a_spare_port_is_not_given_out_again_at_once() {
    let (mut network, any) = (two_peers(0), binding(Transport::Udp, "0.0.0.0:0"));
    let first = network.bind(1, any, 0);
    network.close_all(1, 0);
    assert_ne!(network.bind(1, any, 0), first);
}

#[test]
fn a_long_runs_traffic_keeps_its_totals_in_little_room() {
    let mut link = Link::new(["host", "guest"], 0);
    link.set(&bad_link());
    let lost = (0..100_000).filter(|&frame| link.loses(frame)).count() as u64;
    assert_eq!(link.traffic.totals(), [100_000, lost]);
    assert!((29_000..31_000).contains(&lost) && serde_json::to_string(&link.traffic).unwrap().len() < 4000);
}
