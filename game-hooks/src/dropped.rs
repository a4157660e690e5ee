//! Giving the game a file that is dropped on its window.

use std::path::{Path, PathBuf};

use retake_protocol::Problem;

#[cfg(web)]
pub(crate) use self::browser::*;
#[cfg(not(web))]
pub(crate) use self::native::*;

#[cfg(not(web))]
mod native {
    use std::{env, fs, io};

    use retake_format::dropped::{self, Refusal};
    use retake_protocol::TEST_TEMP_VARIABLE;

    use super::{Path, PathBuf, Problem};

    /// `project` is as in the request.
    pub(crate) fn check(file: &Path, project: Option<&[PathBuf]>) -> Result<(), Problem> {
        let checked =
            project.map_or_else(|| dropped::check_file(file), |project| dropped::check(file, project));
        checked.map_err(|Refusal { reason, remedy }| Problem::Unplayable { reason, remedy })
    }

    /// The path that the game is to get. It is that of a copy, which the game may change, in the test's temporary folder,
    /// and so reads the same on every machine.
    pub(crate) fn hand_over(file: &Path) -> Result<Option<PathBuf>, Problem> {
        let Some(temporary) = env::var_os(TEST_TEMP_VARIABLE) else { return Ok(Some(file.to_owned())) };
        let folders = (1..).map(|number| Path::new(&temporary).join(format!("dropped-{number}")));
        let folder =
            folders.into_iter().find(|folder| folder.symlink_metadata().is_err()).unwrap_or_default();
        let copy = folder.join(file.file_name().unwrap_or_default());
        let made = link_to_sandbox(file, &folder).unwrap_or_else(|| fs::create_dir(&folder)).and_then(|()| {
            // The game may have changed the sandbox's, or that may be a link to the user's own.
            _ = fs::remove_file(&copy);
            fs::copy(file, &copy)
        });
        made.map(|_| Some(copy)).map_err(|error| Problem::Unplayable {
            reason: format!("cannot drop {}: {error}", file.display()),
            remedy: None,
        })
    }

    /// Where the sandbox has a copy of the file's folder, the game finds its neighbours too, such as a map's tiles.
    #[cfg(unix)]
    fn link_to_sandbox(file: &Path, link: &Path) -> Option<io::Result<()>> {
        let sandbox = fs::canonicalize(env::var_os(retake_protocol::SANDBOX_VARIABLE)?).ok()?;
        let folder = sandbox.join(fs::canonicalize(file.parent()?).ok()?.strip_prefix("/").ok()?);
        let is_copy = fs::canonicalize(&folder).ok()?.starts_with(sandbox);
        is_copy.then(|| std::os::unix::fs::symlink(folder, link))
    }

    /// A link needs a privilege there.
    #[cfg(not(unix))]
    fn link_to_sandbox(_: &Path, _: &Path) -> Option<io::Result<()>> {
        None
    }
}

#[cfg(web)]
mod browser {
    use super::{Path, PathBuf, Problem};
    use crate::page;

    /// The page fetches the file from the harness, which knows the project.
    pub(crate) fn check(file: &Path, _: Option<&[PathBuf]>) -> Result<(), Problem> {
        let Some(refusal) = page::ask("fetchFile", file.as_os_str().as_encoded_bytes()) else {
            return Ok(());
        };
        let mut parts =
            refusal.split(|byte| *byte == 0).map(|part| String::from_utf8_lossy(part).into_owned());
        Err(Problem::Unplayable { reason: parts.next().unwrap_or_default(), remedy: parts.next() })
    }

    /// A browser tells of a file by an event of the page, and gives no path.
    pub(crate) fn hand_over(file: &Path) -> Result<Option<PathBuf>, Problem> {
        page::call("dropFile", file.as_os_str().as_encoded_bytes());
        Ok(None)
    }
}
