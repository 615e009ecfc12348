//! What the operating system has to say about ending.

use std::io;

pub(super) enum Notice {
    /// Ctrl-C, which reaches Terraform too.
    Interrupt,
    #[cfg_attr(not(unix), expect(dead_code))]
    Terminate,
    /// The process that launched this one has ended.
    #[cfg_attr(not(unix), expect(dead_code))]
    Orphaned,
}

#[cfg(unix)]
pub(super) struct Signals {
    interrupt: tokio::signal::unix::Signal,
    terminate: tokio::signal::unix::Signal,
    parent: u32,
}

#[cfg(unix)]
impl Signals {
    /// From here on, these signals no longer end the process.
    pub fn capture() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self {
            interrupt: signal(SignalKind::interrupt())?,
            terminate: signal(SignalKind::terminate())?,
            parent: std::os::unix::process::parent_id(),
        })
    }

    pub async fn next(&mut self) -> Notice {
        loop {
            tokio::select! {
                _ = self.interrupt.recv() => return Notice::Interrupt,
                _ = self.terminate.recv() => return Notice::Terminate,
                () = tokio::time::sleep(std::time::Duration::from_secs(1)) => {}
            }
            if std::os::unix::process::parent_id() != self.parent {
                return Notice::Orphaned;
            }
        }
    }
}

#[cfg(windows)]
pub(super) struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Signals {
    /// From here on, Ctrl-C no longer ends the process.
    pub fn capture() -> io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    pub async fn next(&mut self) -> Notice {
        self.0.recv().await;
        Notice::Interrupt
    }
}
