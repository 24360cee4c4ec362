//! Where the plugin listens: a Unix socket in a private folder or, on Windows, a loopback port.

use std::io;

use super::process::variable;

#[cfg(not(unix))]
pub(super) use tcp::Listener;
#[cfg(unix)]
pub(super) use unix::Listener;

#[cfg(unix)]
mod unix {
    use std::ffi::CString;
    use std::fs::{self, DirBuilder, Permissions};
    use std::hash::{BuildHasher, RandomState};
    use std::os::unix::fs::{DirBuilderExt, PermissionsExt, chown};
    use std::path::{Path, PathBuf};

    use tokio::net::{UnixListener, UnixStream};

    use super::{io, variable};

    /// Leaves room for the folder and the socket within the 104 bytes that macOS allows a path.
    const MAX_PARENT: usize = 70;

    pub struct Listener {
        socket: UnixListener,
        folder: PathBuf,
        address: String,
    }

    impl Listener {
        pub async fn bind() -> io::Result<Self> {
            let parent = variable("PLUGIN_UNIX_SOCKET_DIR").map_or_else(temp_dir, PathBuf::from);
            Self::bind_in(&parent).map_err(|error| {
                io::Error::other(format!(
                    "Cannot make a socket in {}: {error}",
                    parent.display()
                ))
            })
        }

        fn bind_in(parent: &Path) -> io::Result<Self> {
            let name = format!("plugin-{:016x}", RandomState::new().hash_one(()));
            let folder = std::path::absolute(parent.join(name))?;
            let path = folder.join("socket");
            DirBuilder::new().mode(0o700).create(&folder)?;
            let listener = Self {
                socket: UnixListener::bind(&path).inspect_err(|_| _ = fs::remove_dir(&folder))?,
                address: path.to_string_lossy().into_owned(),
                folder,
            };
            if let Some(group) = variable("PLUGIN_UNIX_SOCKET_GROUP") {
                let group = group_id(&group)?;
                for (path, mode) in [(&path, 0o660), (&listener.folder, 0o710)] {
                    chown(path, None, Some(group))?;
                    fs::set_permissions(path, Permissions::from_mode(mode))?;
                }
            }
            Ok(listener)
        }

        /// The network and the address, as go-plugin spells them.
        pub fn address(&self) -> (&'static str, &str) {
            ("unix", &self.address)
        }

        pub async fn accept(&self) -> io::Result<UnixStream> {
            Ok(self.socket.accept().await?.0)
        }

        /// Removes what listening left on disk.
        pub fn remove(&self) {
            let _ = fs::remove_dir_all(&self.folder);
        }
    }

    impl Drop for Listener {
        fn drop(&mut self) {
            self.remove();
        }
    }

    /// The temporary folder, unless its path cannot go into a socket address or the handshake line.
    fn temp_dir() -> PathBuf {
        let fits = |path: &str| path.len() <= MAX_PARENT && !path.contains(['|', '\n']);
        std::path::absolute(std::env::temp_dir())
            .ok()
            .filter(|dir| dir.to_str().is_some_and(fits))
            .unwrap_or_else(|| "/tmp".into())
    }

    fn group_id(group: &str) -> io::Result<u32> {
        if let Ok(id) = group.parse() {
            return Ok(id);
        }
        let name = CString::new(group)?;
        // SAFETY: the name is a C string, and the entry is null or valid until the next look-up.
        let id = unsafe { libc::getgrnam(name.as_ptr()).as_ref() }.map(|entry| entry.gr_gid);
        id.ok_or_else(|| io::Error::other(format!("there is no group `{group}`")))
    }
}

#[cfg(any(test, not(unix)))]
mod tcp {
    use std::net::Ipv4Addr;

    use tokio::net::{TcpListener, TcpStream};

    use super::{io, variable};

    pub struct Listener {
        socket: TcpListener,
        address: String,
    }

    impl Listener {
        /// Takes the first free port of the client's range, or any port if it names none.
        pub async fn bind() -> io::Result<Self> {
            let port = |name| variable(name).and_then(|port| port.parse::<u16>().ok());
            let (first, last) = port("PLUGIN_MIN_PORT")
                .zip(port("PLUGIN_MAX_PORT"))
                .unwrap_or((0, 0));
            for port in first..=last {
                if let Ok(socket) = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await {
                    let address = socket.local_addr()?.to_string();
                    return Ok(Self { socket, address });
                }
            }
            Err(io::Error::other(format!(
                "No port from {first} to {last} is free."
            )))
        }

        /// The network and the address, as go-plugin spells them.
        pub fn address(&self) -> (&'static str, &str) {
            ("tcp", &self.address)
        }

        pub async fn accept(&self) -> io::Result<TcpStream> {
            let (stream, _) = self.socket.accept().await?;
            stream.set_nodelay(true)?;
            Ok(stream)
        }

        /// A port leaves nothing on disk.
        pub fn remove(&self) {}
    }

    #[cfg(test)]
    #[tokio::test]
    async fn the_port_is_on_loopback_and_accepts() {
        let listener = Listener::bind().await.unwrap();
        let (network, address) = listener.address();
        assert!(network == "tcp" && address.starts_with("127.0.0.1:"));
        let client = TcpStream::connect(address).await.unwrap();
        let server = listener.accept().await.unwrap();
        assert_eq!(server.peer_addr().unwrap(), client.local_addr().unwrap());
        listener.remove();
    }
}
