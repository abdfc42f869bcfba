//! The files of `openings` that are compiled in, so that a GUI needs one file. A test holds these
//! lists to the folder.

/// Each file's name and bytes.
macro_rules! files {
    ($folder:literal: $($name:literal)*) => {
        &[$(($name, include_bytes!(concat!("../../", $folder, "/", $name)))),*]
    };
}

pub(super) const ROWS: &[(&str, &[u8])] = files!("openings":
    "Ale" "Ben" "Car" "Clo" "Clo2" "Clo3" "Clo4" "Eng" "Eng2" "Fre" "Fre2" "Gru" "Hop" "Kin"
    "Lop" "Lop2" "Nim" "Ope" "Ope2" "Ope3" "Ope4" "Pir" "Qgd" "Qgd2" "Qgd3" "Qin" "Sil" "Sil2"
);

pub(super) const ARTICLES: &[(&str, &[u8])] = files!("openings/articles":
    "Ale.md" "Ben.md" "Car.md" "Clo.md" "Eng.md" "Fre.md" "Gru.md" "Hop.md"
    "Kin.md" "Lop.md" "Nim.md" "Ope.md" "Pir.md" "Qgd.md" "Qin.md" "Sil.md"
);

/// It has the rows' moves and names too, so the engine reads no row before its first move.
pub(super) static BOOK: &[u8] = include_bytes!("../../openings/book.tbk");
