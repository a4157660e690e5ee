//! Small texts that outlast the game: files under the user's configuration folder, or a browser's `localStorage`.

pub(crate) use self::place::{read, write};

#[cfg(not(target_family = "wasm"))]
mod place {
    use std::{fs, io, path::PathBuf};

    fn file(name: &str) -> io::Result<PathBuf> {
        Ok(dirs::config_dir().ok_or(io::ErrorKind::NotFound)?.join(name))
    }

    pub(crate) fn read(name: &str) -> io::Result<String> {
        fs::read_to_string(file(name)?)
    }

    pub(crate) fn write(name: &str, text: &str) -> io::Result<()> {
        let file = file(name)?;
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(file, text)
    }
}

#[cfg(target_family = "wasm")]
mod place {
    use std::io;

    fn storage() -> io::Result<web_sys::Storage> {
        Ok(web_sys::window()
            .and_then(|window| window.local_storage().ok()?)
            .ok_or(io::ErrorKind::NotFound)?)
    }

    pub(crate) fn read(name: &str) -> io::Result<String> {
        Ok(storage()?.get_item(name).ok().flatten().ok_or(io::ErrorKind::NotFound)?)
    }

    pub(crate) fn write(name: &str, text: &str) -> io::Result<()> {
        storage()?.set_item(name, text).map_err(|_| io::ErrorKind::StorageFull.into())
    }
}
