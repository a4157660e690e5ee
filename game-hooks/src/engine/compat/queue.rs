//! Reading a `Messages<M>` whose `M` is known only at run time. Bevy's reflection can do that only for a queue that the game
//! has registered, type by type.
//!
//! A queue is two lists and three counts, whatever it holds, so one of any other type shows where they lie. Each item of a
//! list is an id and a message, in an order that the compiler chooses. The id's number is known, and so tells which.

use std::alloc::Layout;
use std::ptr::NonNull;
use std::sync::LazyLock;

use bevy::ecs as bevy_ecs;
use bevy::ecs::message::MessageId;
use bevy::prelude::*;
use bevy::ptr::{Ptr, PtrMut};
use bevy::reflect::{self as bevy_reflect, GetPath, ReflectFromPtr};

use super::version;

/// The number of a queue's first message. No message holds it or its successors by chance, as many hold 0.
const FIRST_NUMBER: usize = usize::MAX / 7 * 3 - 0x0123_4567;

#[derive(Message, Reflect)]
#[reflect(no_auto_register)]
struct Sample;

/// In bytes from a queue's start.
struct Offsets {
    /// The older one first, each with the number of its first message.
    lists: [(usize, usize); 2],
    count: usize,
}

static OFFSETS: LazyLock<Option<Offsets>> = LazyLock::new(|| {
    let sample = Messages::<Sample>::default();
    let offset = |path: &str| {
        let field = std::ptr::from_ref(sample.reflect_path(path).ok()?);
        field.addr().checked_sub((&raw const sample).addr())
    };
    let list =
        |name: &str| offset(&format!("{name}.messages")).zip(offset(&format!("{name}.start_message_count")));
    Some(Offsets { lists: [list("messages_a")?, list("messages_b")?], count: offset("message_count")? })
});

/// How many messages a reflected queue has ever had, and the last of them, which it still has.
pub(crate) fn reflected_contents(queue: &dyn PartialReflect) -> Option<(usize, Vec<&dyn PartialReflect>)> {
    fn field<'v>(value: &'v dyn PartialReflect, name: &str) -> Option<&'v dyn PartialReflect> {
        value.reflect_ref().as_struct().ok()?.field(name)
    }
    let mut waiting = Vec::new();
    for buffer in ["messages_a", "messages_b"] {
        for instance in crate::value::parts(field(field(queue, buffer)?, "messages")?) {
            waiting.push(field(instance, "message")?);
        }
    }
    Some((*field(queue, "message_count")?.try_downcast_ref()?, waiting))
}

/// Reads the queues of one type of message.
pub(crate) enum QueueReader {
    /// By the reflection of the queue itself.
    Reflected(ReflectFromPtr),
    ByLayout(LayoutReader),
}

pub(crate) struct LayoutReader {
    offsets: &'static Offsets,
    /// The message's. One that has none can only be counted.
    reflect: Option<ReflectFromPtr>,
}

impl QueueReader {
    /// `None` if the queue's `layout` is not as expected. `reflect` is the message's.
    pub(crate) fn by_layout(layout: Layout, reflect: Option<ReflectFromPtr>) -> Option<Self> {
        let offsets = OFFSETS.as_ref().filter(|_| layout == Layout::new::<Messages<Sample>>())?;
        Some(Self::ByLayout(LayoutReader { offsets, reflect }))
    }

    /// Has a queue that is still unused number its messages so that they can be found. The game's readers only compare the
    /// numbers. Gives how many it then claims to have had.
    ///
    /// # Safety
    ///
    /// It must be a queue of the reader's type.
    pub(crate) unsafe fn prepare(&self, queue: PtrMut<'_>) -> usize {
        let Self::ByLayout(LayoutReader { offsets, reflect: Some(_) }) = self else { return 0 };
        let Offsets { lists: [(_, older), (_, newer)], count } = **offsets;
        // SAFETY: the caller vouches for the type, in which each of these is a `usize`.
        unsafe {
            let number = |offset: usize| queue.as_ptr().add(offset).cast::<usize>();
            if number(count).read() != 0 {
                return 0;
            }
            [older, newer, count].into_iter().for_each(|offset| number(offset).write(FIRST_NUMBER));
        }
        FIRST_NUMBER
    }

    /// As [`reflected_contents`]. A message is `None` if it cannot be read.
    ///
    /// # Safety
    ///
    /// It must be a queue of the reader's type.
    pub(crate) unsafe fn contents<'q>(
        &self,
        queue: Ptr<'q>,
    ) -> Option<(usize, Vec<Option<&'q dyn PartialReflect>>)> {
        match self {
            Self::Reflected(reflect) => {
                // SAFETY: the caller vouches for the type.
                let queue = unsafe { version::as_reflect(reflect, queue) }.as_partial_reflect();
                reflected_contents(queue)
                    .map(|(count, waiting)| (count, waiting.into_iter().map(Some).collect()))
            }
            // SAFETY: the same. Every `Vec` keeps its address and its length in the same places, and only those are read.
            Self::ByLayout(reader) => unsafe {
                let number = |offset: usize| *queue.byte_add(offset).deref::<usize>();
                let items = reader.offsets.lists.iter().flat_map(|&(list, first)| {
                    let (list, first) = (queue.byte_add(list).deref::<Vec<u8>>(), number(first));
                    (0..list.len()).map(move |index| reader.message(list.as_ptr(), index, first + index))
                });
                Some((number(reader.offsets.count), items.collect()))
            },
        }
    }
}

impl LayoutReader {
    /// # Safety
    ///
    /// `items` must be those of a list of the reader's type, which has this index and lasts for `'q`.
    unsafe fn message<'q>(
        &self,
        items: *const u8,
        index: usize,
        number: usize,
    ) -> Option<&'q dyn PartialReflect> {
        let reflect = self.reflect.as_ref()?;
        let view = |address: *const u8| {
            // SAFETY: the first call only asks the type for its layout, at an address that has a message's alignment and
            // room. The second has the message's own address.
            Some(unsafe { version::as_reflect(reflect, Ptr::new(NonNull::new(address.cast_mut())?)) })
        };
        let (id, message) = (Layout::new::<MessageId<Sample>>(), Layout::for_value(view(items)?));
        let ((item, message_second), (_, id_second)) = (id.extend(message).ok()?, message.extend(id).ok()?);
        // SAFETY: an item has this size in either order, and both places lie within it. A volatile read of what may be
        // padding gives whatever is there.
        unsafe {
            let item = items.add(index * item.pad_to_align().size());
            let has_id_at = |offset: usize| {
                let place = item.add(offset + std::mem::offset_of!(MessageId<Sample>, id));
                place.cast::<usize>().read_volatile() == number
            };
            let offset = match (has_id_at(0), has_id_at(id_second)) {
                (true, is_also_second) if !is_also_second || message.size() == 0 => message_second,
                (false, true) => 0,
                _ => return None,
            };
            Some(view(item.add(offset))?.as_partial_reflect())
        }
    }
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroU8;

    use bevy::reflect::GetTypeRegistration;

    use super::*;

    #[derive(Message, Reflect, Clone, PartialEq, Debug)]
    struct Of<T: Send + Sync + 'static>(T);

    #[derive(Reflect, Clone, PartialEq, Debug)]
    #[repr(align(64))]
    struct Wide(u8);

    #[track_caller]
    fn reads_back<M: Message + Reflect + GetTypeRegistration + Clone + PartialEq + std::fmt::Debug>(
        sent: [M; 2],
    ) {
        let reflect = M::get_type_registration().data::<ReflectFromPtr>().cloned();
        let reader = QueueReader::by_layout(Layout::new::<Messages<M>>(), reflect).unwrap();
        let mut queue = Messages::<M>::default();
        let mut cursor = queue.get_cursor();
        // SAFETY: the queue has the reader's type.
        let before = unsafe { reader.prepare((&mut queue).into()) };
        for _ in 0..3 {
            queue.update();
            queue.write_batch(sent.clone());
            assert!(cursor.read(&queue).eq(&sent));
        }
        // SAFETY: the same.
        let (count, waiting) = unsafe { reader.contents((&queue).into()) }.unwrap();
        let read =
            Vec::from_iter(waiting.into_iter().map(|value| value.unwrap().try_downcast_ref::<M>().unwrap()));
        assert_eq!((count - before, read), (6, Vec::from_iter(sent.iter().chain(&sent))));
    }

    #[test]
    fn messages_of_every_size_alignment_and_niche_are_read_as_they_were_written() {
        macro_rules! each {
            ($($one:expr, $other:expr;)*) => { $(reads_back([Of($one), Of($other)]);)* };
        }
        each! {
            (), ();
            0_u8, 1;
            false, true;
            0_u32, 1;
            0_usize, 1;
            0_u128, u128::MAX;
            [5_usize, 0, 0], [0, 0, 1];
            [0_u8; 3], [1; 3];
            [0_u8; 32], [1; 32];
            [0.5_f32; 4], [0.0; 4];
            String::new(), "text".to_owned();
            None, Some(Entity::PLACEHOLDER);
            (NonZeroU8::MIN, 0_u64, 'a'), (NonZeroU8::MAX, 1, 'b');
            (vec![1_u16], 0_u128), (Vec::new(), 1);
            Wide(0), Wide(1);
        }
    }
}
