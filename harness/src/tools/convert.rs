//! `retake convert`. It holds a replay as a tree only if that drops files, since a tree takes ten times the memory.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use retake_format::lean::{EncodedReplay, LeanReplay};
use retake_format::{is_packed_path, load_lean, pack_encoded, write_encoded};

use crate::base::files::{Changes, WriteError};
use crate::base::paths;
use crate::discover::DiscoverError;
use crate::judge::golden;
use crate::tools::Error;
use crate::tools::replay_file::{ReplayFile, replay_path};

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// The replay, in either form
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write: packed if it ends in .retake, XML if in .xml
    #[arg(value_name = "OUT", value_parser = replay_path)]
    output: PathBuf,
    /// Replace OUT and its goldens if they exist
    #[arg(long)]
    force: bool,
}

pub(crate) struct Converted {
    pub(crate) path: PathBuf,
    pub(crate) bytes: u64,
    pub(crate) goldens: Vec<PathBuf>,
}

pub(crate) fn run(options: Options) -> Result<Converted, Error> {
    let input = paths::absolute(&options.input);
    if !input.exists() {
        return Err(DiscoverError::NoSuchPath(input).into());
    }
    let LeanReplay { outline, encoded } = load_lean(&input, || {}).map_err(Error::Invalid)?;
    let drops_files = outline.replay.dropped_files().next().is_some();
    drop(outline);
    let mut output = ReplayFile::claim(&options.output, options.force)?;
    let content = converted(encoded, drops_files, &output).map_err(WriteError::at(&output.path))?;

    // Without its goldens, it would not be the same test.
    let mut goldens = Changes::default();
    golden::add_copies(&mut goldens, &input, &output.path, options.force)?;
    let (size, copies) = (content.len() as u64, Vec::from_iter(goldens.paths().map(Path::to_owned)));
    output.write_with(content, goldens)?;
    Ok(Converted { path: output.path, bytes: size, goldens: copies })
}

/// The content for `output`, once it has been read back as the same settings and events.
fn converted(replay: Arc<EncodedReplay>, drops_files: bool, output: &ReplayFile) -> io::Result<Vec<u8>> {
    // Paths that are relative to the output are the same only beside it.
    let name = output.path.file_name().unwrap_or_default();
    let draft =
        tempfile::Builder::new().prefix(".").suffix(name).tempfile_in(output.folder())?.into_temp_path();
    if drops_files {
        let mut whole = replay.decode();
        whole.inline_includes();
        fs::write(&draft, output.content_of(&whole))?;
    } else if is_packed_path(&output.path) {
        fs::write(&draft, pack_encoded(&replay))?;
    } else {
        let mut file = BufWriter::new(File::create(&draft)?);
        write_encoded(&replay, &mut file)?;
        file.flush()?;
    }
    let wanted = fingerprint(replay)?;
    let read_back = load_lean(&draft, || {}).map(|lean| lean.encoded).map_err(|invalid| {
        let mistakes =
            Vec::from_iter(invalid.diagnostics.iter().take(1).map(|diagnostic| diagnostic.message.as_str()));
        io::Error::other(format!("it would not be a valid replay: {}", mistakes.concat()))
    })?;
    if fingerprint(read_back)? != wanted {
        return Err(io::Error::other("it would not read as the same replay"));
    }
    fs::read(draft)
}

/// It takes the replay, so that two are never held at once.
fn fingerprint(replay: Arc<EncodedReplay>) -> io::Result<u64> {
    struct Hashing(DefaultHasher);
    impl Write for Hashing {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.write(bytes);
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut hashing = BufWriter::new(Hashing(DefaultHasher::new()));
    write_encoded(&replay, &mut hashing)?;
    hashing.flush()?;
    Ok(hashing.get_ref().0.finish())
}
