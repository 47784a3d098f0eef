//! Reads a directory as a revision in git has it. It changes nothing, and never lets git fetch.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::rc::Rc;

use crate::disk::{local_source, read_file, shown_name};
use crate::given::{Given, Input};
use crate::input::{Folder, MAX_INPUT_BYTES};
use crate::model::{OnDemand, join, relative};
use crate::sources::is_variable_file;

/// What `ls-tree` prints before the commit of a submodule.
const SUBMODULE_HEADER: &str = "160000 commit ";

/// Reads a file when it is called. `None` if there is none to read.
type Source = Rc<dyn Fn() -> Option<Vec<u8>>>;

impl Input {
    /// A [baseline](Input::into_baseline): the configuration in `directory` as it is at `revision`, such as `origin/main`.
    ///
    /// This runs `git`. Files that git does not track and will not, such as an ignored `terraform.tfvars`, count as
    /// they are today.
    pub fn from_revision(directory: impl AsRef<Path>, revision: &str) -> io::Result<Self> {
        let directory = directory.as_ref();
        let prefix = join("", git(directory, &["rev-parse", "--show-prefix"])?.trim_end_matches('\n'));
        let commit = commit(directory, revision)?;
        let (mut folder, name) = (Folder::default(), shown_name(directory));
        let mut files =
            tracked(directory, &commit, &prefix, &mut |path| folder.listing.skipped.push(join(&name, path)))?;
        if !files.keys().any(|path| !path.starts_with("../") && Folder::is_configuration(path)) {
            return Err(io::Error::other("That revision has no configuration in this directory."));
        }
        for path in untracked(directory)? {
            if path.ends_with('/') {
                folder.listing.skipped.push(join(&name, &path));
            } else {
                let file = directory.join(&path);
                files.entry(path).or_insert_with(|| Rc::new(move || read_file(&file).ok()));
            }
        }

        for (path, read) in &files {
            let read = Rc::clone(read);
            folder.listing.files.insert(join(&name, path), OnDemand::new(move || read().map(Into::into)));
        }
        let depth = prefix.split('/').filter(|part| !part.is_empty()).count();
        folder.listing.walked.extend((0..=depth).map(|up| join(&name, &"../".repeat(up))));
        add_sources(&mut folder, &name, &files)?;
        Ok(Self::of(Given::Folder(Box::new(folder))).into_baseline())
    }
}

fn commit(directory: &Path, revision: &str) -> io::Result<String> {
    let found =
        git(directory, &["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{revision}^{{commit}}")]);
    found.map(|commit| commit.trim().into()).map_err(|_| {
        let is_shallow =
            git(directory, &["rev-parse", "--is-shallow-repository"]).is_ok_and(|answer| answer.trim() == "true");
        let remedy = if is_shallow { " This clone is shallow, so fetch that commit first." } else { "" };
        io::Error::other(format!("git knows no such commit.{remedy}"))
    })
}

/// All files of a commit and of its submodules, by their paths from the directory with that `prefix`.
fn tracked(
    directory: &Path,
    commit: &str,
    prefix: &str,
    skip: &mut dyn FnMut(&str),
) -> io::Result<BTreeMap<String, Source>> {
    let objects = Rc::new(RefCell::new(Objects::open(directory)?));
    let mut files = BTreeMap::<_, Source>::new();
    for entry in git(directory, &["ls-tree", "-r", "-z", "--full-tree", commit])?.split('\0') {
        let Some((header, in_tree)) = entry.split_once('\t') else { continue };
        let Some(path) = relative(prefix, in_tree) else { continue };
        if let Some(pinned) = header.strip_prefix(SUBMODULE_HEADER) {
            // That fails if the submodule is not checked out, or lacks the commit.
            match tracked(&directory.join(&path), pinned, "", &mut |inner| skip(&join(&path, inner))) {
                Ok(inner) => files.extend(inner.into_iter().map(|(inner, read)| (join(&path, &inner), read))),
                Err(_) => skip(&path),
            }
        } else if in_tree.contains('\n') || directory.join(&path).is_dir() {
            skip(&path);
        } else {
            let (objects, name) = (Rc::clone(&objects), format!("{commit}:{in_tree}"));
            let (directory, file) = (directory.to_owned(), path.clone());
            let read = move || Some(as_checked_out(objects.borrow_mut().read(&name).ok()??, &directory, &file));
            files.insert(path, Rc::new(read));
        }
    }
    Ok(files)
}

/// On Windows, git mostly stores text with LF and checks it out with CRLF. That is no edit.
fn as_checked_out(stored: Vec<u8>, directory: &Path, path: &str) -> Vec<u8> {
    let is_converted = || {
        let endings = git(directory, &["--literal-pathspecs", "ls-files", "--eol", "--", path]);
        endings.is_ok_and(|endings| endings.split_whitespace().take(2).eq(["i/lf", "w/crlf"]))
    };
    let has_returns = || read_file(&directory.join(path)).is_ok_and(|today| today.contains(&b'\r'));
    if stored.contains(&b'\r') || !has_returns() || !is_converted() {
        return stored;
    }
    stored.split(|byte| *byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..])
}

/// What is ignored, and the variable files that a pipeline has written. A directory ends in a slash.
fn untracked(directory: &Path) -> io::Result<Vec<String>> {
    let others = ["ls-files", "-z", "--others", "--exclude-standard"];
    let (ignored, new) =
        (git(directory, &[&others[..], &["--ignored", "--directory"]].concat())?, git(directory, &others)?);
    let paths = ignored.split('\0').chain(new.split('\0').filter(|path| is_variable_file(path)));
    Ok(paths.filter(|path| !path.is_empty()).map(String::from).collect())
}

/// Reads the sources in the directory, and those of the modules outside it that they call.
fn add_sources(folder: &mut Folder, name: &str, files: &BTreeMap<String, Source>) -> io::Result<()> {
    let mut by_directory = BTreeMap::<_, Vec<_>>::new();
    for file in files.iter().filter(|(path, _)| Folder::is_configuration(path)) {
        by_directory.entry(join(file.0, "..")).or_default().push(file);
    }
    let mut wanted: BTreeSet<_> =
        by_directory.keys().filter(|directory| !directory.starts_with("..")).cloned().collect();
    while let Some(directory) = wanted.pop_first() {
        for (path, read) in by_directory.remove(&directory).unwrap_or_default() {
            let lacking = || io::Error::other(format!("git does not have the content of {path} at that revision."));
            let bytes = read().ok_or_else(lacking)?;
            wanted.extend(
                String::from_utf8_lossy(&bytes).lines().filter_map(local_source).map(|it| join(&directory, it)),
            );
            folder.add(&join(name, path), bytes);
        }
    }
    Ok(())
}

fn command(directory: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(directory).env("GIT_NO_LAZY_FETCH", "1").env("GIT_OPTIONAL_LOCKS", "0");
    // Releases before 2.45 do not know the first of those variables.
    command.args(["-c", "protocol.allow=never", "-c", "core.fsmonitor=false"]);
    command
}

fn git(directory: &Path, arguments: &[&str]) -> io::Result<String> {
    let output = command(directory)
        .args(arguments)
        .output()
        .map_err(|error| io::Error::other(format!("git cannot be run: {error}")))?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let message = String::from_utf8_lossy(&output.stderr);
    Err(io::Error::other(format!(
        "git says: {}",
        message.lines().next().unwrap_or_default().trim_start_matches("fatal: ")
    )))
}

/// One `git cat-file` that hands out all files.
struct Objects {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Objects {
    fn open(directory: &Path) -> io::Result<Self> {
        let mut command = command(directory);
        command.args(["cat-file", "--batch", "--follow-symlinks"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.stderr(Stdio::null()).spawn()?;
        let answers = BufReader::new(process.stdout.take().expect("the output is piped"));
        Ok(Self { process, answers })
    }

    /// `None` for what is missing or no file.
    fn read(&mut self, name: &str) -> io::Result<Option<Vec<u8>>> {
        writeln!(self.process.stdin.as_mut().expect("the input is piped"), "{name}")?;
        let mut header = String::new();
        self.answers.read_line(&mut header)?;
        let mut words = header.split_whitespace().rev();
        let Some(size) = words.next().and_then(|size| size.parse::<u64>().ok()) else { return Ok(None) };
        let (mut content, mut bytes) = (self.answers.by_ref().take(size + 1), Vec::new());
        if words.next() != Some("blob") || size > MAX_INPUT_BYTES as u64 {
            return io::copy(&mut content, &mut io::sink()).map(|_| None);
        }
        content.read_to_end(&mut bytes)?;
        Ok(bytes.pop().map(|_line_break| bytes))
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        // This closes its input, at which it ends.
        let _ = self.process.wait();
    }
}
