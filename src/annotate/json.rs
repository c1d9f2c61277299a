//! The review as JSON. `docs/study.md` lists the fields.

use serde_json::{Value, json};

use super::review::{Mark, Review, ReviewedMove};
use super::summary::{Summary, rounded};
use crate::notation::pdn::Record;
use crate::rules::Color;
use crate::study::exercise::Exercise;
use crate::study::judge::Assessment;
use crate::study::lines::names;
use crate::study::player;

impl Review {
    pub fn to_json(&self, record: &Record, exercises: &[Exercise]) -> Value {
        let summary = |side| Summary::default().with(self, side).to_json();
        json!({
            "white": player(record, Color::White),
            "black": player(record, Color::Black),
            "result": record.result.to_string(),
            "variant": record.start.variant().name(),
            "fen": record.start.to_string(),
            "start": with_assessment(json!({}), self.start),
            "moves": self.moves.iter().enumerate().map(move_json).collect::<Value>(),
            "summary": { "white": summary(Color::White), "black": summary(Color::Black) },
            "exercises": exercises.iter().map(Exercise::to_json).collect::<Value>(),
        })
    }
}

fn move_json((ply, reviewed): (usize, &ReviewedMove)) -> Value {
    let mistake = reviewed.remark.as_ref().filter(|remark| remark.mark != Mark::OnlyMove);
    let object = json!({
        "ply": ply,
        "move": reviewed.mv.to_string(),
        "loss": rounded(reviewed.loss.unwrap_or(0.0)),
        "mark": reviewed.mark().map(Mark::sign),
        "better": mistake.map(|remark| names(&remark.better)).unwrap_or_default(),
        "punishment": mistake.map(|remark| names(&remark.sequel)).unwrap_or_default(),
    });
    with_assessment(object, reviewed.after)
}

fn with_assessment(mut object: Value, assessment: Assessment) -> Value {
    object["expected"] = rounded(assessment.chances.expected()).into();
    object["wdl"] = json!(assessment.chances.per_mille());
    object["score"] = assessment.score.to_json();
    object["result"] = assessment.score.result().map(|wdl| wdl.to_string()).into();
    object
}
