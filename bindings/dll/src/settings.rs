//! `shashki.ini`: a `Name = Value` a line, for the DLL itself or for an option of the engine.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use shashki::Variant;

const FILE: &str = "shashki.ini";
/// In bytes.
const MAX_FILE: u64 = 64 << 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    /// Where the engine runs, so that relative paths start there.
    pub folder: PathBuf,
    pub program: PathBuf,
    pub variant: Variant,
    /// The longest wait for the engine to start, or to answer once its time is up.
    pub timeout: Duration,
    /// Whether CheckerBoard takes lists of moves from the DLL when a person plays, too.
    pub move_list: bool,
    /// The engine's options, in order.
    pub options: Vec<(String, String)>,
}

impl Settings {
    /// The settings in `folder`, and what is wrong with them. A bad line leaves the others in force.
    pub fn load(folder: &Path) -> (Settings, Vec<String>) {
        let mut settings = Settings {
            folder: folder.into(),
            program: folder.join(format!("shashki{}", std::env::consts::EXE_SUFFIX)),
            variant: Variant::Russian,
            timeout: Duration::from_secs(15),
            move_list: false,
            options: Vec::new(),
        };
        let path = folder.join(FILE);
        let faults = match read_text(&path) {
            Ok(text) => {
                let text = text.replace("\r\n", "\n");
                let lines = text.split(['\n', '\r']).zip(1..);
                let fault = |(line, number)| {
                    Some(format!("{}, line {number}: {}", path.display(), settings.read_line(line).err()?))
                };
                lines.filter_map(fault).collect()
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            Err(error) => vec![format!("cannot read {}: {error}", path.display())],
        };
        (settings, faults)
    }

    pub fn option(&self, name: &str) -> Option<&str> {
        self.options.iter().find(|(own, _)| key(own) == key(name)).map(|(_, value)| value.as_str())
    }

    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), String> {
        if [name, value].iter().any(|text| text.contains(char::is_control)) {
            return Err("a setting cannot hold a control character".into());
        }
        self.options.retain(|(own, _)| key(own) != key(name));
        self.options.push((name.into(), value.into()));
        Ok(())
    }

    fn read_line(&mut self, line: &str) -> Result<(), String> {
        let line = line.trim();
        if line.is_empty() || line.starts_with([';', '#']) || line.starts_with('[') && line.ends_with(']') {
            return Ok(());
        }
        let (name, value) = line.split_once('=').ok_or("it is not Name = Value")?;
        let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
        let value = bare_value(value.trim());
        match key(&name).as_str() {
            "" => return Err("the name is missing".into()),
            "engine" => self.program = self.folder.join(value),
            "variant" | "uci_variant" => {
                let known = [Variant::Russian, Variant::Brazilian]
                    .into_iter()
                    .find(|variant| variant.name() == key(value));
                self.variant = known.ok_or("Variant is russian or brazilian")?;
            }
            "timeout" => {
                let seconds = value.parse().ok().filter(|seconds| (1..=3600).contains(seconds));
                self.timeout = Duration::from_secs(seconds.ok_or("Timeout is from 1 to 3600 seconds")?);
            }
            "movelist" => self.move_list = key(value).parse().map_err(|_| "MoveList is true or false")?,
            _ => self.set_option(&name, value)?,
        }
        Ok(())
    }
}

/// As the engine compares names.
fn key(name: &str) -> String {
    name.to_lowercase().replace(' ', "")
}

/// Without the quotes that Explorer puts round a copied path, and without a comment.
fn bare_value(value: &str) -> &str {
    if let Some((inside, _)) = value.strip_prefix('"').and_then(|rest| rest.split_once('"')) {
        return inside;
    }
    let starts_comment = |&at: &usize| at == 0 || value[..at].ends_with(char::is_whitespace);
    value[..value.match_indices(';').map(|(at, _)| at).find(starts_comment).unwrap_or(value.len())].trim_end()
}

fn read_text(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(MAX_FILE + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE {
        return Err(io::Error::other(format!("it is longer than {MAX_FILE} bytes")));
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes, true);
    Ok(detector.guess(None, Utf8Detection::Allow).decode(&bytes).0.into_owned())
}
