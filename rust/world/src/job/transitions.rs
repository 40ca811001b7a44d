//! A job's state machine: which phase and task follow each answer from the host.

use super::proposal::{self, Summary};
use super::ring::Errand;
use super::task::{self, Reason};
use super::{Answer, Extent, Goal, Job, Outcome, Pass, Phase, Preparation, Proposal, Purpose, Task};
use crate::land::{Chore, Land, Survey};
use crate::watch::Watch;
use imagemap_base::message::{Message, message};
use imagemap_maps::apron;
use imagemap_store::history::Operation;

const CLAIMS_IN_A_CHECK: usize = 5;

type Next = std::result::Result<(Phase, Task), Reason>;

fn finish(outcome: Outcome) -> Next {
    Ok((Phase::Over, Task::Finish { outcome }))
}

fn begin_rewrite(purpose: Purpose, committed: Option<Box<(Summary, Extent)>>, land: &Land) -> Next {
    Ok((Phase::Rewriting(purpose, Pass::Working), Task::BeginRewrite { regions: land.changing(), committed }))
}

fn write(mut purpose: Purpose, survey: Survey, is_claimed: bool, land: &mut Land) -> Next {
    let chunk = land.grid.chunk_at(survey.area.min).min;
    let (change, put_away) = land.rewrite_slice(survey, is_claimed)?;
    if let Purpose::Change(summary) = &mut purpose {
        summary.put_away += u64::from(put_away);
    }
    Ok((Phase::Rewriting(purpose, Pass::Writing), Task::Write { change: Box::new(change), chunk }))
}

impl Job {
    pub(super) fn advance(
        &mut self,
        phase: Phase,
        answer: Answer,
        land: &mut Land,
        watch: Option<&mut Watch>,
    ) -> Next {
        match (phase, answer) {
            (Phase::Auditing(mut audit), Answer::Done) => Ok(match land.audit(&mut audit)? {
                true => (Phase::Refreshing, Task::Refresh),
                false => (Phase::Auditing(audit), Task::Wait),
            }),
            (Phase::Refreshing, Answer::Done) if land.timeline.is_unfinished() => {
                begin_rewrite(Purpose::CatchUp, None, land)
            }
            (Phase::Refreshing | Phase::Preparing, Answer::Done) => self.prepare(land, watch),
            (Phase::Sampling, answer) => {
                self.pending.as_mut().map(|pending| pending.take_answer(answer, land)).transpose()?;
                Ok((Phase::Preparing, Task::Proceed))
            }
            (Phase::Probing(mut proposal), Answer::Found(nodes)) => {
                proposal.add_found(&nodes, land);
                self.probe(proposal, land)
            }
            (Phase::FindingClaims(proposal, extent), Answer::Claims(claims)) => {
                self.weigh_claims(proposal, extent, claims, land)
            }
            (Phase::CountingContents(proposal, extent, claims), Answer::Contents(contents)) => {
                if !self.flags.check && contents.count == 0 {
                    return self.commit(*proposal, extent, land);
                }
                self.drop_order(land);
                let summary = Box::new(proposal.summary);
                finish(match self.flags.check {
                    true => Outcome::Checked { summary, extent, claims, contents },
                    false => Outcome::Question { summary, extent, contents },
                })
            }
            (Phase::Rewriting(purpose, Pass::Working), Answer::Survey(survey)) => {
                write(purpose, survey, false, land)
            }
            (Phase::Rewriting(purpose, Pass::Working), Answer::Claimed { claim, survey }) => {
                match land.can_turn_back()? {
                    true => Err(Reason::Protected(claim)),
                    false => write(purpose, survey, true, land),
                }
            }
            (Phase::Rewriting(purpose, Pass::Writing), Answer::Done) => {
                land.slice_written();
                self.rewrite(purpose, land)
            }
            (Phase::Rewriting(purpose, Pass::Working), Answer::Done) => self.rewrite(purpose, land),
            (Phase::Rewriting(purpose, Pass::Ending), Answer::Done) => self.after_rewrite(purpose, land),
            (Phase::Arriving(summary), Answer::Done) => finish(Outcome::Changed { summary }),
            (Phase::Generating(message), Answer::Done) => {
                // A finished build stays on disk until the engine has saved it.
                self.pending = None;
                finish(Outcome::Done { message })
            }
            (Phase::CountingChanges(map), Answer::Changes(changes)) => {
                self.drop_order(land);
                finish(Outcome::Compared { map, changes })
            }
            (Phase::Stopping { is_made }, _) => match self.turn_back(land)? {
                true => begin_rewrite(Purpose::RollBack, None, land),
                false if is_made => self.end_stopped(message!("The change itself is made.")),
                false => self.end_stopped(message!("Nothing was changed.")),
            },
            _ => Err(Message::bug("a job was given the answer to another task").into()),
        }
    }

    fn prepare(&mut self, land: &mut Land, watch: Option<&mut Watch>) -> Next {
        let Some(pending) = &mut self.pending else {
            return finish(Outcome::Done { message: message!("Finished an interrupted job.") });
        };
        match pending.prepare(land, watch)? {
            Preparation::Working { fraction, downloaded, waiting } => {
                let label = match downloaded {
                    Some(bytes) => message!("Downloading (@1 MB)", format!("{:.1}", bytes as f64 / 1e6)),
                    None if self.goal == Goal::Pack => message!("Packing"),
                    None => message!("Reading the file"),
                };
                self.show(waiting.unwrap_or(label), fraction);
                Ok((Phase::Preparing, Task::Wait))
            }
            Preparation::Measuring(None) => Ok((Phase::Preparing, Task::Proceed)),
            Preparation::Measuring(Some(Errand { task, label, fraction })) => {
                self.show(label, fraction);
                Ok((Phase::Sampling, task))
            }
            Preparation::Proposed(proposal) => self.probe(proposal, land),
            Preparation::Packed(packed) => {
                self.drop_order(land);
                let message = message!(
                    "Packed \"@1\" into @2. Copy that folder into the mods folder on any system, and enable it in a new world.",
                    packed.name,
                    packed.path.display()
                );
                let message =
                    packed.notes.into_iter().fold(message, |all, note| message!("@1 @2", all, note));
                finish(Outcome::Done { message })
            }
            Preparation::ToCompare(map, parts) => {
                self.show(message!("Looking for changes"), 0.0);
                Ok((Phase::CountingChanges(map.clone()), Task::CountChanges { map, parts }))
            }
            Preparation::ToBuild(map) => {
                let (chunks, revision) = (land.chunks_of(&map, 0, 0)?.1, land.timeline.finished);
                self.show(message!("Building \"@1\"", map), 0.0);
                let done = match chunks {
                    1 => message!("Built all of \"@1\": 1 chunk.", map),
                    _ => message!("Built all of \"@1\": @2 chunks.", map, chunks),
                };
                Ok((Phase::Generating(done), Task::Generate { map, chunks, revision }))
            }
        }
    }

    fn probe(&mut self, mut proposal: Box<Proposal>, land: &Land) -> Next {
        if let Some((fraction, nodes)) = proposal.next_probes(land)? {
            self.show(message!("Looking for land that exists"), fraction);
            return Ok((Phase::Probing(proposal), Task::Probe { nodes }));
        }
        let extent = proposal.extent(land)?;
        let most = if self.flags.check { CLAIMS_IN_A_CHECK } else { usize::from(!self.flags.force) };
        self.show(message!("Looking for protected land"), 0.0);
        Ok((Phase::FindingClaims(proposal, extent.clone()), Task::FindClaims { extent, most }))
    }

    fn weigh_claims(
        &mut self,
        proposal: Box<Proposal>,
        extent: Extent,
        mut claims: Vec<task::Claim>,
        land: &mut Land,
    ) -> Next {
        if !self.flags.check && !claims.is_empty() {
            return Err(Reason::Protected(claims.swap_remove(0)));
        } else if !self.flags.check && !self.flags.ask {
            return self.commit(*proposal, extent, land);
        }
        self.show(message!("Looking for chests"), 0.0);
        Ok((Phase::CountingContents(proposal, extent.clone(), claims), Task::CountContents { extent }))
    }

    fn commit(&mut self, mut proposal: Proposal, extent: Extent, land: &mut Land) -> Next {
        proposal.commit(land)?;
        let here = self.pending.as_ref().and_then(|pending| pending.order.caller.here);
        land.begin_at(here.into_iter().chain(proposal.summary.map.as_ref().map(|map| map.arrival)));
        self.drop_order(land);
        let committed = Box::new((proposal.summary.clone(), extent));
        begin_rewrite(Purpose::Change(Box::new(proposal.summary)), Some(committed), land)
    }

    fn rewrite(&mut self, purpose: Purpose, land: &mut Land) -> Next {
        let Some((fraction, chore)) = land.next_chore()? else {
            return Ok((
                Phase::Rewriting(purpose, Pass::Ending),
                Task::EndRewrite { revision: land.timeline.finished },
            ));
        };
        let label = if self.stopped_by.is_some() {
            message!("Rolling back")
        } else {
            message!("Rebuilding the land")
        };
        self.show(label, fraction);
        let task = match chore {
            Chore::Proceed => Task::Proceed,
            Chore::Prefetch(area) => Task::Prefetch { area },
            Chore::Survey(slice) => Task::Survey { slice, claim_reach: proposal::CLAIM_REACH },
            Chore::CarryLight(block) => Task::CarryLight { block },
        };
        Ok((Phase::Rewriting(purpose, Pass::Working), task))
    }

    fn after_rewrite(&mut self, mut purpose: Purpose, land: &mut Land) -> Next {
        if let Purpose::Change(summary) = &mut purpose
            && let Some(map) = summary.map.as_ref().filter(|_| summary.may_suggest_blend)
            && land.has_cliff_at_edge(map).unwrap_or(false)
        {
            summary.notes.push(apron::advice());
        }
        match purpose {
            Purpose::CatchUp => Ok((Phase::Preparing, Task::Proceed)),
            Purpose::RollBack => self.end_stopped(match land.step_numbered(land.timeline.wanted().number) {
                Ok(step) => message!(
                    "The land is as it was before. What people had built on the new land is kept as step @1 of /imagemap history.",
                    step.number
                ),
                Err(_) => message!("The land is as it was before."),
            }),
            Purpose::Change(summary) => match summary.map.as_ref().map(|map| (map.arrival, map.yaw)) {
                Some((feet, yaw)) if summary.repainted.is_none() && !matches!(summary.operation, Operation::Extension(_)) => {
                    self.show(message!("Finding a place to stand"), 1.0);
                    Ok((Phase::Arriving(summary), Task::Arrive { feet, yaw }))
                }
                _ => finish(Outcome::Changed { summary }),
            },
        }
    }

    fn end_stopped(&mut self, aftermath: Message) -> Next {
        let reason = self.stopped_by.take().expect("it has been stopped");
        let aftermath = match self.goal {
            Goal::Build => message!("The rest of the map appears as players come near."),
            _ => aftermath,
        };
        finish(Outcome::Stopped { reason, aftermath })
    }
}
