use shashki::Variant;

use super::folder::Folder;
use crate::settings::Settings;

const CLEAN: &str = "Threads = 2\nTablePath = C:\\Мои базы\\Шашки\nSkill Level = 7\nVariant = brazilian\n";

fn load(folder: &Folder, bytes: impl AsRef<[u8]>) -> (Settings, Vec<String>) {
    folder.write("shashki.ini", bytes);
    Settings::load(folder.path())
}

#[test]
fn a_file_reads_the_same_however_it_was_saved_or_typed() {
    let folder = Folder::empty();
    let clean = load(&folder, CLEAN);
    assert_eq!(
        (clean.0.option("tablepath"), clean.0.variant),
        (Some(r"C:\Мои базы\Шашки"), Variant::Brazilian)
    );
    let windows = format!("\u{feff}{}", CLEAN.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let typed = "[shashki]\n# mine\n\nThreads=9\n Threads\t=\t2 ; два\nTablePath = \"C:\\Мои базы\\Шашки\"\nSkill\u{a0}Level\u{a0}= 7\nVARIANT = Brazilian";
    for bytes in [
        windows.clone().into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        encoding_rs::WINDOWS_1251.encode(CLEAN).0.into_owned(),
        CLEAN.replace('\n', "\r").into_bytes(),
        typed.into(),
    ] {
        assert_eq!(load(&folder, &bytes), (clean.0.clone(), Vec::new()), "{bytes:?}");
    }
}

#[test]
fn a_bad_line_is_named_and_the_others_hold() {
    let folder = Folder::empty();
    let (settings, faults) = load(&folder, "Threads 4\r\nHash = 8\r\nVariant = bashni\r\nBookFile = a\0b");
    assert_eq!(settings.options, [("Hash".into(), "8".into())]);
    let causes: Vec<_> = faults.iter().map(|fault| fault.split_once(".ini, ").unwrap().1).collect();
    assert_eq!(
        causes,
        [
            "line 1: it is not Name = Value",
            "line 3: Variant is russian or brazilian",
            "line 4: a setting cannot hold a control character"
        ]
    );
    assert!(load(&folder, vec![b'\n'; 1 << 20]).1[0].contains("longer than 65536 bytes"));
}

#[test]
fn every_line_of_the_sample_is_one_that_the_engine_takes() {
    let lines = include_str!("../../shashki.ini").lines().filter(|line| !line.starts_with("; "));
    let folder = Folder::real(
        &lines
            .map(|line| format!("{}\n", line.trim_start_matches(';')))
            .collect::<String>()
            .replace("512", "4"),
    );
    let (engine, messages) = folder.engine();
    engine.new_game().unwrap();
    let told: Vec<_> = messages.try_iter().collect();
    assert!(told.len() == 2 && told[0].contains("tables") && told[1].contains("my.book"), "{told:?}");
}
