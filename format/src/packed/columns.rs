//! Numbers of one kind, kept together and compressed on their own.

use miniz_oxide::deflate::core::{
    CompressionStrategy, CompressorOxide, TDEFLFlush, compress_to_output, create_comp_flags_from_zip_params,
};
use miniz_oxide::inflate::decompress_to_vec_with_limit;

use super::UnpackError;
use crate::limits;

/// The numbers are part of the format.
#[derive(Clone, Copy)]
pub(super) enum Column {
    Outline = 0,
    Shapes = 1,
    Frames = 2,
    Durations = 3,
    Gaps = 4,
    Values = 5,
    Steps = 6,
    Checksums = 7,
}

#[derive(Default)]
pub(super) struct Columns(pub(super) [Vec<u8>; 8]);

/// A column in the file: its bytes, and their length when inflated if they are compressed.
pub(super) type Stored<'a> = (&'a [u8], Option<usize>);

impl Columns {
    pub(super) fn put(&mut self, column: Column, number: impl Into<u128>) {
        put(&mut self.0[column as usize], number.into());
    }

    /// A difference that may wrap around, with small ones of either sign short.
    pub(super) fn put_change(&mut self, column: Column, from: u64, to: u64) {
        let change = to.wrapping_sub(from).cast_signed();
        self.put(column, ((change << 1) ^ (change >> 63)).cast_unsigned());
    }

    pub(super) fn put_bytes(&mut self, column: Column, bytes: &[u8]) {
        self.0[column as usize].extend(bytes);
    }

    pub(super) fn compress(&self) -> Vec<u8> {
        let mut body = vec![0];
        for (index, plain) in self.0.iter().enumerate().filter(|(_, plain)| !plain.is_empty()) {
            body[0] |= 1 << index;
            // Human timing has few real repeats, and looking for them often costs more than it saves.
            let strategies = [CompressionStrategy::Default, CompressionStrategy::HuffmanOnly];
            let smallest =
                strategies.map(|strategy| deflate(plain, strategy)).into_iter().min_by_key(Vec::len);
            let deflated = smallest.filter(|deflated| deflated.len() + 2 < plain.len());
            put(&mut body, (plain.len() as u128) << 1 | u128::from(deflated.is_some()));
            for deflated in deflated.iter() {
                put(&mut body, deflated.len() as u128);
            }
            body.extend(deflated.as_ref().unwrap_or(plain));
        }
        body
    }

    pub(super) fn locate(body: &[u8]) -> Result<[Stored<'_>; 8], UnpackError> {
        let mut input = Input(body);
        let present = input.bytes(1)?[0];
        let mut stored = [(&body[..0], None); 8];
        for (_, column) in stored.iter_mut().enumerate().filter(|(index, _)| present >> index & 1 == 1) {
            let lead: usize = input.number()?;
            let inflated = (lead & 1 == 1).then_some(lead >> 1);
            let length = if inflated.is_some() { input.number()? } else { lead >> 1 };
            *column = (input.bytes(length)?, inflated);
        }
        if input.0.is_empty() { Ok(stored) } else { Err(UnpackError::Malformed) }
    }

    pub(super) fn inflate(stored: [Stored; 8]) -> Result<Self, UnpackError> {
        let lengths = stored.map(|(bytes, inflated)| inflated.unwrap_or(bytes.len()));
        if lengths.into_iter().fold(0, usize::saturating_add) > limits::FILE_BYTES {
            return Err(UnpackError::TooLarge);
        }
        // Inflating doubles its buffer as it goes.
        if !limits::is_memory_left(2 * lengths.iter().sum::<usize>()) {
            return Err(UnpackError::NoMemory);
        }
        let mut columns = Self::default();
        for (column, (bytes, inflated)) in columns.0.iter_mut().zip(stored) {
            *column = match inflated {
                None => bytes.to_vec(),
                Some(length) => (decompress_to_vec_with_limit(bytes, length).ok())
                    .filter(|plain| plain.len() == length)
                    .ok_or(UnpackError::Malformed)?,
            };
        }
        Ok(columns)
    }

    pub(super) fn inputs(&self) -> Inputs<'_> {
        Inputs(self.0.each_ref().map(|bytes| Input(bytes)))
    }

    /// The last `left` bytes of a column.
    pub(super) fn rest(&self, column: Column, left: usize) -> Input<'_> {
        let bytes = &self.0[column as usize];
        Input(&bytes[bytes.len() - left..])
    }

    /// The inputs as they were when [`Inputs::left`] gave this.
    pub(super) fn resume(&self, left: [usize; 8]) -> Inputs<'_> {
        Inputs(std::array::from_fn(|index| Input(&self.0[index][self.0[index].len() - left[index]..])))
    }
}

/// LEB128.
fn put(bytes: &mut Vec<u8>, mut number: u128) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn deflate(plain: &[u8], strategy: CompressionStrategy) -> Vec<u8> {
    let mut compressor = CompressorOxide::new(create_comp_flags_from_zip_params(9, 0, strategy as i32));
    let mut deflated = Vec::new();
    compress_to_output(&mut compressor, plain, TDEFLFlush::Finish, |piece| {
        deflated.extend(piece);
        true
    });
    deflated
}

/// What is left to read of each column.
pub(super) struct Inputs<'a>([Input<'a>; 8]);

impl<'a> Inputs<'a> {
    pub(super) fn of(&mut self, column: Column) -> &mut Input<'a> {
        &mut self.0[column as usize]
    }

    pub(super) fn left(&self) -> [usize; 8] {
        self.0.each_ref().map(Input::left)
    }

    pub(super) fn are_spent(&self) -> bool {
        self.0.iter().all(|input| input.0.is_empty())
    }
}

#[derive(Clone)]
pub(super) struct Input<'a>(&'a [u8]);

impl<'a> Input<'a> {
    pub(super) fn left(&self) -> usize {
        self.0.len()
    }

    pub(super) fn bytes(&mut self, count: usize) -> Result<&'a [u8], UnpackError> {
        self.0.split_off(..count).ok_or(UnpackError::Cut)
    }

    pub(super) fn number<T: TryFrom<u128>>(&mut self) -> Result<T, UnpackError> {
        let mut number = 0;
        for shift in (0..70).step_by(7) {
            let byte = *self.0.split_off_first().ok_or(UnpackError::Cut)?;
            number |= u128::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return T::try_from(number).map_err(|_| UnpackError::Malformed);
            }
        }
        Err(UnpackError::Malformed)
    }

    /// The opposite of [`Columns::put_change`].
    pub(super) fn changed(&mut self, from: u64) -> Result<u64, UnpackError> {
        let change: u64 = self.number()?;
        Ok(from.wrapping_add((change >> 1) ^ (change & 1).wrapping_neg()))
    }
}
