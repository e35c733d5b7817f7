//! Records dispatches, and submits them.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering;

use wgpu::BufferUsages as Usage;

use super::transfer::{Prefixes, Staging};
use super::{Gpu, LOST};
use crate::Result;
use crate::job::Job;
use crate::work::{self, Load, MOST_DISPATCHES, Piece};

/// Drivers hold only so many unfinished submissions.
const MOST_QUEUED: usize = 32;

/// One entry point of a shader, over some workgroups from its job's `first_group` on.
pub(crate) struct Stage<'a> {
    pub pipeline: &'a wgpu::ComputePipeline,
    pub buffers: &'a wgpu::BindGroup,
    pub job: Job,
    pub load: Load,
}

impl Gpu {
    /// Where [`Self::run`] puts the job of each dispatch.
    pub(crate) fn job_buffer(&self) -> Result<wgpu::Buffer> {
        let bytes = MOST_DISPATCHES * Job::STRIDE;
        self.allocate(bytes as u64, Usage::UNIFORM | Usage::COPY_DST)
    }

    /// Starts `stages`, which all bind `jobs`, in order and in submissions of bounded work. Then
    /// it copies `wanted`, end to end, to `download`.
    pub(crate) fn run(
        &self,
        jobs: &wgpu::Buffer,
        stages: &[Stage],
        wanted: &Prefixes,
        download: &mut Staging,
    ) -> Result<()> {
        let mut submissions = work::divide(stages.iter().map(|stage| stage.load), self.0.most_work);
        let last = submissions.pop().unwrap_or_default();
        let mut queued = VecDeque::new();
        for pieces in submissions {
            queued.push_back(self.submit(self.record(jobs, stages, &pieces))?);
            if queued.len() > MOST_QUEUED
                && let Some(oldest) = queued.pop_front()
            {
                self.wait(Some(&oldest))?;
            }
        }
        self.fetch(self.record(jobs, stages, &last), wanted, download)
    }

    pub(super) fn encoder(&self) -> wgpu::CommandEncoder {
        self.0.device.create_command_encoder(&Default::default())
    }

    fn record(
        &self,
        jobs: &wgpu::Buffer,
        stages: &[Stage],
        pieces: &[Piece],
    ) -> wgpu::CommandEncoder {
        let mut encoder = self.encoder();
        let mut pass = encoder.begin_compute_pass(&Default::default());
        let mut bytes = vec![0_u8; pieces.len() * Job::STRIDE];
        let is_idle = self.0.is_idle.load(Ordering::Relaxed);
        for (piece, offset) in pieces.iter().zip((0..).step_by(Job::STRIDE)) {
            let stage = &stages[piece.stage];
            let job = Job {
                first_group: stage.job.first_group + piece.groups.start as u32,
                ..stage.job
            };
            bytes[offset..][..size_of::<Job>()].copy_from_slice(bytemuck::bytes_of(&job));
            pass.set_pipeline(stage.pipeline);
            pass.set_bind_group(0, stage.buffers, &[offset as u32]);
            let groups = if is_idle { 0 } else { piece.groups.len() };
            pass.dispatch_workgroups(groups as u32, 1, 1);
        }
        drop(pass);
        self.write(jobs, 0, &bytes);
        encoder
    }

    pub(super) fn submit(&self, encoder: wgpu::CommandEncoder) -> Result<wgpu::SubmissionIndex> {
        let submission = self.0.queue.submit([encoder.finish()]);
        self.check()?;
        submission.ok_or_else(|| self.fail("it refused the work"))
    }

    /// Waits for a submission, if there is one, and runs the callbacks of finished work.
    pub(super) fn wait(&self, submission: Option<&wgpu::SubmissionIndex>) -> Result<()> {
        self.check()?;
        let until = submission.map_or(wgpu::PollType::Poll, |submission| wgpu::PollType::Wait {
            submission_index: Some(submission.clone()),
            timeout: None,
        });
        // wgpu panics if the device is lost during the wait.
        catch_unwind(AssertUnwindSafe(|| self.0.device.poll(until)))
            .map_err(|_| self.fail(LOST))?
            .map_err(|cause| self.fail(cause))?;
        self.check()
    }
}
