//! The virtual network: who has which port, and the packets on their way. Peers are known by their number in the suite.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::RangeInclusive;

use retake_format::model;
use retake_protocol::{Binding, Packet, Payload, Traffic, Transport};

use super::link::{Link, LinkTraffic};
use crate::base::text::count;

/// For sockets that ask for any.
const SPARE_PORTS: RangeInclusive<u16> = 49152..=65535;
const MOST_HINTS: usize = 3;

/// One direction of a connection, by the ports of its sender and its receiver.
type Flow = (u16, u16);

struct Segment {
    /// From one peer to another.
    way: [usize; 2],
    packet: Packet,
    due: u64,
    has_arrived: bool,
}

/// Packets for a port that no peer had had.
struct Miss {
    first_frame: u64,
    packets: u64,
}

pub(super) struct Network {
    names: Vec<String>,
    fps: u32,
    /// By sender, and then by receiver.
    links: Vec<Vec<Link>>,
    ports: Vec<(usize, Binding)>,
    spare_ports: std::iter::Cycle<RangeInclusive<u16>>,
    /// Who has first had each port, and from which frame.
    first_owners: BTreeMap<(Transport, u16), (usize, u64)>,
    /// The open ends of connections: whose each is, and the packet that would close it.
    ends: BTreeMap<Flow, (usize, Packet)>,
    /// By receiver, and then by the frame on which they are due.
    datagrams: Vec<BTreeMap<u64, Vec<Packet>>>,
    streams: BTreeMap<Flow, VecDeque<Segment>>,
    misses: BTreeMap<(usize, Transport, u16), Miss>,
}

impl Network {
    pub(super) fn new(names: Vec<String>, seed: u64, fps: u32) -> Self {
        let links =
            names.iter().map(|from| names.iter().map(|to| Link::new([from, to], seed)).collect()).collect();
        let (ports, first_owners, ends, streams, misses) = Default::default();
        let (datagrams, spare_ports) = (vec![BTreeMap::new(); names.len()], SPARE_PORTS.cycle());
        Self { names, fps, links, ports, spare_ports, first_owners, ends, datagrams, streams, misses }
    }

    /// What a peer sends to itself is never held up.
    pub(super) fn set(&mut self, network: &model::Network) {
        let is_meant =
            |peer: usize| network.between.as_ref().is_none_or(|pair| pair.contains(&self.names[peer]));
        for (from, links) in self.links.iter_mut().enumerate().filter(|(from, _)| is_meant(*from)) {
            for (_, link) in links.iter_mut().enumerate().filter(|(to, _)| *to != from && is_meant(*to)) {
                link.set(network);
            }
        }
    }

    /// Gives the port, unless it is taken.
    pub(super) fn bind(&mut self, peer: usize, mut binding: Binding, frame: u64) -> Option<u16> {
        if binding.address.port() == 0 {
            let is_free = |port: &u16| self.ports.iter().all(|(_, other)| other.address.port() != *port);
            binding.address.set_port(self.spare_ports.by_ref().take(SPARE_PORTS.len()).find(is_free)?);
        } else if self.ports.iter().any(|(_, other)| other.clashes(&binding)) {
            return None;
        }
        self.ports.push((peer, binding));
        self.first_owners.entry((binding.transport, binding.address.port())).or_insert((peer, frame));
        Some(binding.address.port())
    }

    pub(super) fn take(&mut self, peer: usize, traffic: Vec<Traffic>, frame: u64) {
        for traffic in traffic {
            match traffic {
                Traffic::Released(binding) => {
                    let at = self.ports.iter().position(|known| *known == (peer, binding));
                    at.map(|at| self.ports.remove(at));
                }
                Traffic::Sent(packet @ Packet { payload: Payload::Datagram(_), .. }) => {
                    self.send_datagram(peer, &packet, frame)
                }
                Traffic::Sent(packet) => self.send_segment(peer, packet, frame),
            }
        }
    }

    fn owners(&mut self, sender: usize, transport: Transport, packet: &Packet, frame: u64) -> Vec<usize> {
        let owners = self
            .ports
            .iter()
            .filter(|(_, binding)| binding.takes(transport, packet.to))
            .map(|(peer, _)| *peer);
        let is_for_all = Packet::is_for_all(packet.to);
        let owners = BTreeSet::from_iter(owners.take(if is_for_all { usize::MAX } else { 1 }));
        let port = packet.to.port();
        if !is_for_all && !self.first_owners.contains_key(&(transport, port)) {
            self.misses
                .entry((sender, transport, port))
                .or_insert(Miss { first_frame: frame, packets: 0 })
                .packets += 1;
        }
        Vec::from_iter(owners)
    }

    fn send_datagram(&mut self, from: usize, packet: &Packet, frame: u64) {
        for to in self.owners(from, Transport::Udp, packet, frame) {
            for due in self.links[from][to].carry(frame) {
                self.datagrams[to].entry(due).or_default().push(packet.clone());
            }
        }
    }

    fn send_segment(&mut self, from: usize, packet: Packet, frame: u64) {
        let flow = (packet.from.port(), packet.to.port());
        match packet.payload {
            Payload::Open | Payload::Accept => {
                _ = self.ends.insert(flow, (from, Packet { payload: Payload::Close, ..packet }))
            }
            Payload::Close => _ = self.ends.remove(&flow),
            _ => {}
        }
        let to = match packet.payload {
            Payload::Open => self.owners(from, Transport::Tcp, &packet, frame).pop(),
            _ => self.ends.get(&(flow.1, flow.0)).map(|(peer, _)| *peer),
        };
        if let Some(to) = to {
            self.enqueue([from, to], packet, frame);
        } else if let Some(refusal) = packet.refusal() {
            self.enqueue([from, from], refusal, frame);
        }
    }

    fn enqueue(&mut self, way: [usize; 2], packet: Packet, frame: u64) {
        let due = self.links[way[0]][way[1]].arrival(frame);
        let flow = self.streams.entry((packet.from.port(), packet.to.port())).or_default();
        flow.push_back(Segment { way, packet, due, has_arrived: false });
    }

    /// As the system does with the sockets of a process that has ended. What it has sent is still on its way.
    pub(super) fn close_all(&mut self, peer: usize, frame: u64) {
        self.ports.retain(|(owner, _)| *owner != peer);
        let open = self
            .ends
            .values()
            .filter(|(owner, _)| *owner == peer)
            .map(|(_, close)| Traffic::Sent(close.clone()));
        self.take(peer, open.collect(), frame);
    }

    /// What each peer is to get before the Update of this frame.
    pub(super) fn arrivals(&mut self, frame: u64) -> Vec<Vec<Packet>> {
        let due = |datagrams: &mut BTreeMap<u64, Vec<Packet>>| {
            let later = datagrams.split_off(&(frame + 1));
            std::mem::replace(datagrams, later).into_values().flatten().collect()
        };
        let mut arrivals: Vec<Vec<Packet>> = self.datagrams.iter_mut().map(due).collect();
        for flow in self.streams.values_mut() {
            // Loss is drawn at each attempt, so that a link which is mended carries all that has waited.
            for segment in flow.iter_mut().filter(|segment| !segment.has_arrived && segment.due <= frame) {
                let link = &mut self.links[segment.way[0]][segment.way[1]];
                (segment.has_arrived, segment.due) =
                    (!link.loses(frame), frame.saturating_add(link.resend_time(self.fps)));
            }
            while let Some(Segment { way: [_, to], packet, .. }) =
                flow.pop_front_if(|segment| segment.has_arrived)
            {
                arrivals[to].push(packet);
            }
        }
        self.streams.retain(|_, flow| !flow.is_empty());
        arrivals
    }

    /// Of the links between two peers that have carried anything.
    pub(super) fn traffic(&self) -> Vec<LinkTraffic> {
        let all = self.links.iter().flatten().map(|link| &link.traffic);
        all.filter(|traffic| traffic.from != traffic.to && traffic.totals()[0] > 0).cloned().collect()
    }

    /// For a failure: who has knocked where nobody was.
    pub(super) fn hints(&self) -> Vec<String> {
        let spell = |transport: Transport, port: u16| {
            format!("{} port {port}", if transport == Transport::Udp { "UDP" } else { "TCP" })
        };
        let chosen = self.first_owners.iter().filter(|((_, port), _)| !SPARE_PORTS.contains(port));
        let open = Vec::from_iter(chosen.map(|(&(transport, port), &(peer, _))| {
            format!("`{}` has had {}", self.names[peer], spell(transport, port))
        }));
        let open = if open.is_empty() { "No peer has opened a port".to_owned() } else { open.join(", ") };
        let hint = |(&(peer, transport, port), miss): (&(usize, Transport, u16), &Miss)| {
            let (sender, place) = (&self.names[peer], spell(transport, port));
            match self.first_owners.get(&(transport, port)) {
                None => Some(format!(
                    "`{sender}` sent {} to {place}, which no peer has opened. {open}",
                    count(miss.packets, "packet")
                )),
                // UDP is sent again.
                Some(_) if transport == Transport::Udp => None,
                Some(&(owner, frame)) => Some(format!(
                    "`{sender}` was refused at {place} on frame {}, and `{}` opened it only later, on frame {frame}",
                    miss.first_frame, self.names[owner]
                )),
            }
        };
        self.misses.iter().filter_map(hint).take(MOST_HINTS).collect()
    }
}
