//! `retake convert`. It holds a replay as a tree only if that drops files, since a tree takes ten times the memory.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use retake_format::cases::CaseChoice;
use retake_format::lean::{EncodedReplay, LeanReplay};
use retake_format::{convert_template, is_packed_path, load_lean, outlines, pack_encoded, write_encoded};
use tempfile::TempPath;

use crate::base::files::{Changes, WriteError};
use crate::base::paths;
use crate::discover::DiscoverError;
use crate::judge::golden;
use crate::tools::Error;
use crate::tools::replay_file::{ReplayFile, replay_path};

const MOST_CASES_READ_BACK: usize = 20;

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
    let head = retake_format::head(&input).map_err(Error::Invalid)?;
    let (mut output, content) = if head.cases.is_empty() && head.params.is_empty() {
        let LeanReplay { outline, encoded } =
            load_lean(&input, &CaseChoice::default(), || {}).map_err(Error::Invalid)?;
        let drops_files = outline.replay.dropped_files().next().is_some();
        drop(outline);
        let output = ReplayFile::claim(&options.output, options.force)?;
        let content = converted(encoded, drops_files, &output).map_err(WriteError::at(&output.path))?;
        (output, content)
    } else {
        let choices = CaseChoice::all(&head.cases, &[]).map_err(|limit| Error::Other(limit.into()))?;
        outlines(&input, &choices).try_for_each(|outline| outline.map(drop)).map_err(Error::Invalid)?;
        let output = ReplayFile::claim(&options.output, options.force)?;
        let content = with_cases(&input, &choices, &output)?;
        (output, content)
    };

    // Without its goldens, it would not be the same test.
    let mut goldens = Changes::default();
    golden::add_copies(&mut goldens, &input, &output.path, options.force)?;
    let (size, copies) = (content.len() as u64, Vec::from_iter(goldens.paths().map(Path::to_owned)));
    output.write_with(content, goldens)?;
    Ok(Converted { path: output.path, bytes: size, goldens: copies })
}

/// The content for `output`, once it has been read back as the same settings and events.
fn converted(replay: Arc<EncodedReplay>, drops_files: bool, output: &ReplayFile) -> io::Result<Vec<u8>> {
    let draft = draft_of(output)?;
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
    read_back(&draft, &CaseChoice::default(), fingerprint(replay)?)?;
    fs::read(draft)
}

/// The same for a replay whose cases and parameters must stay as they are written.
fn with_cases(input: &Path, choices: &[CaseChoice], output: &ReplayFile) -> Result<Vec<u8>, Error> {
    let (from, to) = (paths::real(output.folder()), paths::real(input.parent().unwrap_or(input)));
    let way_back = if from == to {
        String::new()
    } else {
        paths::with_forward_slashes(&paths::relative(&from, &to)) + "/"
    };
    let content = convert_template(input, &way_back, is_packed_path(&output.path)).map_err(Error::Invalid)?;
    let failed = || WriteError::at(&output.path);
    let draft =
        draft_of(output).and_then(|draft| fs::write(&draft, &content).map(|()| draft)).map_err(failed())?;
    let cases = retake_format::head(&draft).map(|head| head.cases).unwrap_or_default();
    if !cases.iter().eq(choices.iter().filter_map(|choice| choice.own.as_ref())) {
        return Err(WriteError::new(&output.path, "it would not have the same cases").into());
    }
    // Each is a reading of the whole file, and all are made alike.
    for choice in choices.iter().take(MOST_CASES_READ_BACK) {
        let replay = load_lean(input, choice, || {}).map_err(Error::Invalid)?.encoded;
        fingerprint(replay).and_then(|wanted| read_back(&draft, choice, wanted)).map_err(failed())?;
    }
    Ok(content)
}

/// Paths that are relative to the output are the same only beside it.
fn draft_of(output: &ReplayFile) -> io::Result<TempPath> {
    let name = output.path.file_name().unwrap_or_default();
    Ok(tempfile::Builder::new().prefix(".").suffix(name).tempfile_in(output.folder())?.into_temp_path())
}

/// Fails unless the draft has this [`fingerprint`] in this case.
fn read_back(draft: &Path, choice: &CaseChoice, wanted: u64) -> io::Result<()> {
    let replay = load_lean(draft, choice, || {}).map(|lean| lean.encoded).map_err(|invalid| {
        let mistakes =
            Vec::from_iter(invalid.diagnostics.iter().take(1).map(|diagnostic| diagnostic.message.as_str()));
        io::Error::other(format!("it would not be a valid replay: {}", mistakes.concat()))
    })?;
    if fingerprint(replay)? == wanted {
        Ok(())
    } else {
        Err(io::Error::other("it would not read as the same replay"))
    }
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
