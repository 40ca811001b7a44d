//! A map's facts, for people and for programs.

use imagemap_export::pack::Packed;
use imagemap_export::preview::Facts;
use imagemap_fetch::Finding;

fn with_notes(first: String, facts: &Facts) -> String {
    facts.notes.iter().fold(first, |text, note| format!("{text}\n{note}"))
}

fn title(facts: &Facts) -> String {
    format!("\"{}\": {} × {} nodes", facts.name, facts.width, facts.length)
}

pub fn summary(facts: &Facts) -> String {
    with_notes(title(facts), facts)
}

pub fn details(facts: &Facts) -> String {
    let mut lines = vec![
        title(facts),
        format!("Read with {}", facts.resolved),
        format!("Y from {} to {}, with the sea at {}", facts.lowest, facts.highest, facts.sealevel),
        format!("{:.0}% water", facts.water_share * 100.0),
        format!("{} kB in a world's store", facts.stored_bytes.div_ceil(1000)),
    ];
    lines.extend(facts.centre.map(|centre| format!("Its middle is at {:.5}, {:.5}", centre.lat, centre.lon)));
    with_notes(lines.join("\n  "), facts)
}

pub fn packed(packed: &Packed, advice: &str) -> String {
    let notes: String = packed.notes.iter().map(|note| format!("{note}\n")).collect();
    format!("{notes}Wrote {} ({:.1} MB).\n{advice}", packed.path.display(), packed.bytes as f64 / 1e6)
}

pub fn findings(findings: &[Finding]) -> String {
    let line = |finding: &Finding| {
        finding.problem.as_ref().map_or(format!("{} works.", finding.service), ToString::to_string)
    };
    findings.iter().map(line).collect::<Vec<_>>().join("\n")
}

pub fn json(facts: &Facts) -> serde_json::Result<String> {
    let mut fields = serde_json::to_value(facts)?;
    fields["options"] = facts.resolved.to_string().into();
    fields["notes"] = facts.notes.iter().map(ToString::to_string).collect();
    serde_json::to_string_pretty(&fields)
}
