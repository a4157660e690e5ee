//! The virtual network of a test with peers. To them it is one machine, on which nothing else runs.

use std::net::SocketAddr;

use serde::{Deserialize, Serialize};

/// Each has ports of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Transport {
    /// Datagrams.
    Udp,
    /// Streams.
    Tcp,
}

/// A socket's claim to a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Binding {
    /// Of which kind.
    pub transport: Transport,
    /// An IPv4 address is never spelt as one of IPv6.
    pub address: SocketAddr,
    /// Whether it is for IPv4 too, if it is for every address of IPv6.
    pub is_dual: bool,
    /// Whether others that say so too may have the same port.
    pub is_shared: bool,
}

impl Binding {
    /// Whether what is sent to this address is for it.
    pub fn takes(&self, transport: Transport, to: SocketAddr) -> bool {
        let (own, asked) = (self.address.ip(), to.ip());
        let is_of_its_kind = own.is_ipv4() == asked.is_ipv4() || self.is_dual && asked.is_ipv4();
        (self.transport, self.address.port()) == (transport, to.port())
            && (own == asked || own.is_unspecified() && is_of_its_kind)
    }

    /// Whether the two cannot both be.
    pub fn clashes(&self, other: &Self) -> bool {
        (self.takes(other.transport, other.address) || other.takes(self.transport, self.address))
            && !(self.is_shared && other.is_shared)
    }
}

/// What a peer's sockets do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Traffic {
    /// One sends this.
    Sent(Packet),
    /// One is closed, and gives up its port.
    Released(Binding),
}

/// What travels from one socket to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Packet {
    /// The sender's address.
    pub from: SocketAddr,
    /// The receiver's.
    pub to: SocketAddr,
    /// What it carries.
    pub payload: Payload,
}

/// All but the first are TCP's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Payload {
    /// One of UDP.
    Datagram(#[serde(with = "serde_bytes")] Vec<u8>),
    /// Asks for a connection.
    Open,
    /// Grants one.
    Accept,
    /// The next bytes.
    Data(#[serde(with = "serde_bytes")] Vec<u8>),
    /// No more bytes follow.
    Finish,
    /// The same, and the sender reads none either.
    Close,
    /// There is no such connection, or nobody to grant it.
    Reset,
}

impl Packet {
    /// Whether it goes to every socket that has its port.
    pub fn is_for_all(to: SocketAddr) -> bool {
        to.ip().is_multicast() || matches!(to, SocketAddr::V4(to) if to.ip().is_broadcast())
    }

    /// One that goes the other way.
    #[must_use]
    pub fn answer(&self, payload: Payload) -> Self {
        Self { from: self.to, to: self.from, payload }
    }

    /// What a packet of TCP gets where its socket is not there.
    pub fn refusal(&self) -> Option<Self> {
        matches!(self.payload, Payload::Open | Payload::Accept | Payload::Data(_))
            .then(|| self.answer(Payload::Reset))
    }
}
