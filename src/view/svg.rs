//! A self-contained SVG diagram with arrows.

use std::fmt;

use shakmaty::{Color, File, Move, Position, Rank, Role, Square};

use super::diagram::touches;
use crate::chess::{Line, uci};
use crate::play::Share;
use crate::text::printable;

const SQUARE: f64 = 100.0;
const MARGIN: f64 = 40.0;
const SIDE: f64 = 8.0 * SQUARE + 2.0 * MARGIN;
const CAPTION: f64 = 50.0;
/// The shaft of an arrow whose move has all the weight.
const FULL_ARROW: f64 = 44.0;

/// Rarer moves would only bury the board.
const LEAST_SHARE: f64 = 0.01;

const BASE: &str = "M24 88V83Q24 77 31 77H69Q76 77 76 83V88Z";

/// A piece's outline and the lines drawn inside it, on a square of 100.
fn drawing(role: Role) -> (&'static str, &'static str) {
    match role {
        Role::Pawn => ("M34 77Q43 66 44 53H37Q36 46 44 44A12 12 0 1 1 56 44Q64 46 63 53H56Q57 66 66 77Z", ""),
        Role::Knight => (
            "M32 77Q32 64 43 56Q49 51 49 45Q43 50 35 51L27 58Q18 58 17 49L29 31Q33 25 38 23L39 12L48 20Q76 23 73 77Z",
            "M37 34h.5M53 28Q66 36 66 66",
        ),
        Role::Bishop => (
            "M35 77Q41 71 41 64Q30 58 33 46Q36 34 47 24A6 6 0 1 1 53 24Q64 34 67 46Q70 58 59 64Q59 71 65 77Z",
            "M56 37L48 49M43 64H57",
        ),
        Role::Rook => ("M31 77L35 68V42L28 36V18H38V25H45V18H55V25H62V18H72V36L65 42V68L69 77Z", "M38 42H62M38 68H62"),
        Role::Queen => (
            "M31 77L28 62L17 33A4.5 4.5 0 1 1 20 32L33 51L33 24A4.5 4.5 0 1 1 36 24L44 48L48.5 19A4.5 4.5 0 1 1 51.5 19L56 48L64 24A4.5 4.5 0 1 1 67 24L67 51L80 32A4.5 4.5 0 1 1 83 33L72 62L69 77Z",
            "M33 65Q50 60 67 65",
        ),
        Role::King => (
            "M31 77L29 66Q13 52 20 41Q28 31 42 39Q42 32 47 29V23H40V17H47V10H53V17H60V23H53V29Q58 32 58 39Q72 31 80 41Q87 52 71 66L69 77Z",
            "M33 67Q50 62 67 67M43 42Q50 50 50 60Q50 50 57 42",
        ),
    }
}

pub(crate) struct Diagram<'a> {
    pub(crate) line: &'a Line,
    pub(crate) caption: &'a str,
    pub(crate) arrows: Vec<Share<Move>>,
    /// The side at the bottom.
    pub(crate) viewer: Color,
}

impl fmt::Display for Diagram<'_> {
    fn fmt(&self, svg: &mut fmt::Formatter) -> fmt::Result {
        let height = SIDE + CAPTION;
        let caption = escaped(self.caption);
        writeln!(
            svg,
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {SIDE} {height}" width="{}" height="{}" role="img" font-family="sans-serif" text-anchor="middle">"#,
            SIDE / 2.0,
            height / 2.0
        )?;
        writeln!(svg, "<title>{caption}</title>")?;
        writeln!(svg, r##"<rect width="{SIDE}" height="{height}" fill="#faf7f0"/>"##)?;
        self.draw_squares(svg)?;
        for (square, piece) in self.line.position().board() {
            let (x, y) = self.corner(square);
            let (outline, inside) = drawing(piece.role);
            let (fill, detail) = piece.color.fold_wb(("#fff", "#1c1a18"), ("#33302c", "#e8e4dc"));
            write!(
                svg,
                r##"<g transform="translate({x} {y})" stroke-width="3" stroke-linejoin="round" stroke-linecap="round">"##
            )?;
            writeln!(
                svg,
                r##"<path d="{outline}{BASE}" fill="{fill}" stroke="#1c1a18"/><path d="{inside}M31 77H69" fill="none" stroke="{detail}"/></g>"##
            )?;
        }
        for arrow in self.arrows.iter().filter(|arrow| arrow.share >= LEAST_SHARE) {
            self.draw_arrow(svg, arrow.mv, arrow.share)?;
        }
        let size = (1500.0 / self.caption.chars().count().max(1) as f64).min(30.0);
        writeln!(
            svg,
            r##"<text x="{}" y="{}" font-size="{size:.1}" fill="#1c1a18">{caption}</text>"##,
            SIDE / 2.0,
            SIDE + 28.0
        )?;
        writeln!(svg, "</svg>")
    }
}

impl Diagram<'_> {
    fn draw_squares(&self, svg: &mut fmt::Formatter) -> fmt::Result {
        for square in Square::ALL {
            let (x, y) = self.corner(square);
            let is_moved = self.line.moves().last().is_some_and(|&mv| touches(mv, square));
            let fills = if is_moved { ["#d2bd52", "#efe289"] } else { ["#b48a64", "#eedcbc"] };
            writeln!(
                svg,
                r#"<rect x="{x}" y="{y}" width="{SQUARE}" height="{SQUARE}" fill="{}"/>"#,
                fills[usize::from(square.is_light())]
            )?;
        }
        for (file, rank) in File::ALL.into_iter().zip(Rank::ALL) {
            let (x, y) = self.corner(Square::from_coords(file, rank));
            for (x, y, text) in
                [(x + SQUARE / 2.0, SIDE - 12.0, file.char()), (MARGIN / 2.0, y + SQUARE / 2.0 + 8.0, rank.char())]
            {
                writeln!(svg, r##"<text x="{x}" y="{y}" font-size="24" fill="#6b6258">{text}</text>"##)?;
            }
        }
        Ok(())
    }

    fn draw_arrow(&self, svg: &mut fmt::Formatter, mv: Move, share: f64) -> fmt::Result {
        let Some((from, to)) = uci(mv).from().zip(uci(mv).to()) else { return Ok(()) };
        let (x, y) = self.corner(from);
        let (to_x, to_y) = self.corner(to);
        let length = (to_x - x).hypot(to_y - y);
        let angle = (to_y - y).atan2(to_x - x).to_degrees();
        // Rare moves stay visible as hairlines.
        let width = (share * FULL_ARROW).max(2.0);
        let head = width * 0.6 + 7.0;
        let neck = length - width * 0.7 - 14.0;
        write!(
            svg,
            r##"<g class="arrow" transform="translate({} {}) rotate({angle:.1})" opacity=".8" fill="#17703c"><title>{} {:.0}%</title>"##,
            x + SQUARE / 2.0,
            y + SQUARE / 2.0,
            uci(mv),
            share * 100.0
        )?;
        writeln!(
            svg,
            r##"<line x1="24" x2="{:.1}" stroke="#17703c" stroke-width="{width:.1}"/><path d="M{neck:.1} {head:.1}V-{head:.1}L{length:.1} 0Z"/></g>"##,
            neck + 1.0
        )
    }

    fn corner(&self, square: Square) -> (f64, f64) {
        let seen = self.viewer.fold_wb(square, square.rotate_180());
        (MARGIN + SQUARE * f64::from(seen.file().to_u32()), MARGIN + SQUARE * f64::from(7 - seen.rank().to_u32()))
    }
}

fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
