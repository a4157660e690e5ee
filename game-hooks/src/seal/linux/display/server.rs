//! As much of an X11 server as a clipboard needs. Like a desktop's clipboard manager, it asks for the text as soon as a
//! client has any, and then gives it to whoever pastes.

use std::collections::BTreeMap;
use std::os::unix::net::UnixStream;

use x11rb::NONE;
use x11rb::protocol::bigreq;
use x11rb::protocol::xproto::{self as x, Atom, Window};
use x11rb::x11_utils::Serialize;

use super::persons::PersonsClipboard;
use super::wire::{Client, ID_BITS, Request};
use crate::clipboard;

/// The protocol has given those below this a meaning.
const FIRST_ATOM: Atom = 100;
const KNOWN_ATOMS: [&[u8]; 3] = [b"CLIPBOARD", b"CLIPBOARD_MANAGER", b"UTF8_STRING"];
const CLIPBOARD: Atom = FIRST_ATOM;
const MANAGER: Atom = FIRST_ATOM + 1;
const TEXT: Atom = FIRST_ATOM + 2;
/// No client has the number 0.
const OWN_WINDOW: Window = 1;
/// The opcode of the extension without which a text ends at 256 KiB.
const BIG_REQUESTS: u8 = 128;

pub(super) struct Server {
    /// By their numbers.
    clients: BTreeMap<u32, Client>,
    /// The names of those after the known ones.
    atoms: Vec<Vec<u8>>,
    properties: BTreeMap<(Window, Atom), Vec<u8>>,
    /// The game's window that has the clipboard. Its library pastes from itself then, pictures too.
    owner: Option<Window>,
    persons: PersonsClipboard,
    pub(super) was_asked: bool,
}

impl Server {
    pub(super) const NEW: Self = Self {
        clients: BTreeMap::new(),
        atoms: Vec::new(),
        properties: BTreeMap::new(),
        owner: None,
        persons: PersonsClipboard::UNSEEN,
        was_asked: false,
    };

    pub(super) fn is_empty(&self) -> bool {
        self.clients.is_empty()
    }

    pub(super) fn add(&mut self, stream: UnixStream) {
        let number = (1..).find(|number| !self.clients.contains_key(number)).unwrap_or_default();
        self.clients.insert(number, Client::new(stream, number));
    }

    pub(super) fn awaits_text(&self) -> bool {
        self.clients.values().any(|client| client.debts > 0)
    }

    /// The owner is not told. It would forget its text on another thread, and so perhaps one that it has copied since.
    pub(super) fn take_clipboard(&mut self) {
        self.owner = None;
    }

    /// Answers all that it can, and says whether there was anything to do.
    pub(super) fn pump(&mut self) -> bool {
        let mut has_worked = false;
        for client in self.clients.values_mut() {
            has_worked |= client.receive();
        }
        loop {
            if let Some((number, request)) = self.next_request() {
                self.answer(number, &request);
            } else if let Some((gone, _)) = self.clients.extract_if(.., |_, client| client.is_gone).next() {
                self.properties.retain(|(window, _), _| window >> ID_BITS != gone);
                self.owner.take_if(|owner| *owner >> ID_BITS == gone);
            } else {
                self.was_asked |= has_worked;
                return has_worked;
            }
            has_worked = true;
        }
    }

    /// A paste waits for the text of the copy before it.
    fn next_request(&mut self) -> Option<(u32, Request)> {
        let awaits_text = self.awaits_text();
        self.clients.iter_mut().find_map(|(number, client)| {
            let must_wait = awaits_text && client.debts == 0;
            Some((
                *number,
                client.next_request(|opcode| !must_wait || opcode != x::CONVERT_SELECTION_REQUEST)?,
            ))
        })
    }

    fn send(&mut self, number: u32, packet: impl Into<Vec<u8>>) {
        if let Some(client) = self.clients.get_mut(&number) {
            client.send(packet);
        }
    }

    fn names(&self) -> impl Iterator<Item = &[u8]> {
        KNOWN_ATOMS.into_iter().chain(self.atoms.iter().map(Vec::as_slice))
    }

    fn answer(&mut self, number: u32, request: &Request) {
        let [first, second, third, fourth, fifth] = request.words();
        match request.opcode {
            x::CREATE_WINDOW_REQUEST | x::CHANGE_WINDOW_ATTRIBUTES_REQUEST => {}
            x::DESTROY_WINDOW_REQUEST => {
                let response_type = x::DESTROY_NOTIFY_EVENT;
                let event = x::DestroyNotifyEvent { response_type, sequence: 0, event: first, window: first };
                self.send(number, event.serialize());
            }
            x::INTERN_ATOM_REQUEST => {
                let index = self.names().take_while(|name| *name != request.name()).count();
                if index == self.names().count() {
                    self.atoms.push(request.name().to_vec());
                }
                let atom = FIRST_ATOM + index as Atom;
                self.send(number, x::InternAtomReply { atom, ..Default::default() }.serialize());
            }
            x::GET_ATOM_NAME_REQUEST => {
                let name =
                    self.names().nth(first.wrapping_sub(FIRST_ATOM) as usize).unwrap_or_default().to_vec();
                self.send(number, x::GetAtomNameReply { name, ..Default::default() }.serialize());
            }
            x::CHANGE_PROPERTY_REQUEST => {
                self.properties.insert((first, second), request.bytes(20, fifth as usize).to_vec());
            }
            x::DELETE_PROPERTY_REQUEST => _ = self.properties.remove(&(first, second)),
            x::GET_PROPERTY_REQUEST => {
                let value = self.properties.get(&(first, second)).cloned().unwrap_or_default();
                let (type_, value_len) = (if value.is_empty() { NONE } else { TEXT }, value.len() as u32);
                let reply = x::GetPropertyReply { format: 8, type_, value_len, value, ..Default::default() };
                self.send(number, reply.serialize());
            }
            x::SET_SELECTION_OWNER_REQUEST if second == CLIPBOARD => self.copy(first),
            x::SET_SELECTION_OWNER_REQUEST => {}
            x::GET_SELECTION_OWNER_REQUEST => {
                self.owner.take_if(|_| self.persons.has_news());
                let owner = if first == CLIPBOARD { self.owner.unwrap_or(OWN_WINDOW) } else { NONE };
                self.send(number, x::GetSelectionOwnerReply { owner, ..Default::default() }.serialize());
            }
            x::CONVERT_SELECTION_REQUEST => self.convert(number, [first, second, third, fourth]),
            x::SEND_EVENT_REQUEST if first == OWN_WINDOW => self.take_text(number),
            x::SEND_EVENT_REQUEST => {}
            x::GET_INPUT_FOCUS_REQUEST => self.send(number, x::GetInputFocusReply::default().serialize()),
            x::QUERY_EXTENSION_REQUEST => {
                let present = request.name() == bigreq::X11_EXTENSION_NAME.as_bytes();
                let reply =
                    x::QueryExtensionReply { present, major_opcode: BIG_REQUESTS, ..Default::default() };
                self.send(number, reply.serialize());
            }
            BIG_REQUESTS => {
                let reply =
                    bigreq::EnableReply { maximum_request_length: u32::MAX / 4, ..Default::default() };
                self.send(number, reply.serialize());
            }
            _ => self.send(number, [0, x::IMPLEMENTATION_ERROR]),
        }
    }

    fn copy(&mut self, owner: Window) {
        self.persons.pass_over();
        self.owner = Some(owner).filter(|owner| *owner != NONE);
        if self.owner.is_some() { self.ask_for_text() } else { clipboard::store("") }
    }

    fn ask_for_text(&mut self) {
        let Some(owner) = self.owner else { return };
        let request = x::SelectionRequestEvent {
            response_type: x::SELECTION_REQUEST_EVENT,
            owner,
            requestor: OWN_WINDOW,
            selection: CLIPBOARD,
            target: TEXT,
            property: TEXT,
            ..Default::default()
        };
        if let Some(client) = self.clients.get_mut(&(owner >> ID_BITS)) {
            client.debts += 1;
            client.send(request.serialize());
        }
    }

    /// One that has copied a picture gives none.
    fn take_text(&mut self, number: u32) {
        self.clients.entry(number).and_modify(|client| client.debts = client.debts.saturating_sub(1));
        let text = self.properties.remove(&(OWN_WINDOW, TEXT)).unwrap_or_default();
        if self.owner.is_some() {
            clipboard::store(&String::from_utf8_lossy(&text));
        }
    }

    fn convert(&mut self, number: u32, [requestor, selection, target, property]: [u32; 4]) {
        let is_given = match (selection, target) {
            // A library that is shutting down waits until it has been asked once more.
            (MANAGER, _) => {
                self.ask_for_text();
                true
            }
            (CLIPBOARD, TEXT) => {
                self.persons.take_news().inspect(|text| clipboard::record_paste(text));
                let text = clipboard::stored();
                self.properties.insert((requestor, property), text.clone().into_bytes());
                !text.is_empty()
            }
            _ => false,
        };
        let (response_type, property) = (x::SELECTION_NOTIFY_EVENT, if is_given { property } else { NONE });
        let event = x::SelectionNotifyEvent {
            response_type,
            requestor,
            selection,
            target,
            property,
            ..Default::default()
        };
        self.send(number, event.serialize());
    }
}
