//! From WGSL to pipelines, and their buffers.

use std::sync::{Arc, OnceLock, PoisonError};

use super::Gpu;
use crate::job::Job;
use crate::{Error, Result};

/// A compiled shader.
#[derive(Clone, Debug)]
pub(crate) struct Compiled {
    layout: wgpu::BindGroupLayout,
    /// One for each entry point.
    pub pipelines: Vec<wgpu::ComputePipeline>,
    /// After its self-test: what it got wrong, if anything.
    pub verdict: Arc<OnceLock<Option<String>>>,
}

impl Gpu {
    /// Compiles a shader, or finds it compiled. After its [`Job`] it binds `inputs` buffers that it
    /// only reads, and then `outputs` more. A source that does not compile leaves the device usable,
    /// and is an error about `argument`.
    pub(crate) fn compile(
        &self,
        argument: &'static str,
        source: String,
        entry_points: &[&str],
        inputs: u32,
        outputs: u32,
    ) -> Result<Compiled> {
        let shaders = || (self.0.shaders.lock()).unwrap_or_else(PoisonError::into_inner);
        if let Some(shader) = shaders().get(&source) {
            return Ok(shader.clone());
        }
        let device = &self.0.device;
        let entries: Vec<_> = (0..=inputs + outputs)
            .map(|binding| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::COMPUTE,
                ty: wgpu::BindingType::Buffer {
                    ty: match binding {
                        0 => wgpu::BufferBindingType::Uniform,
                        _ => wgpu::BufferBindingType::Storage {
                            read_only: binding <= inputs,
                        },
                    },
                    has_dynamic_offset: binding == 0,
                    min_binding_size: None,
                },
                count: None,
            })
            .collect();
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &entries,
        });
        let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&layout)],
            ..Default::default()
        });
        // What the driver's own compiler refuses is an internal error.
        let internal = device.push_error_scope(wgpu::ErrorFilter::Internal);
        let invalid = device.push_error_scope(wgpu::ErrorFilter::Validation);
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.as_str().into()),
        });
        let pipeline = |&entry_point| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(&pipeline_layout),
                module: &module,
                entry_point: Some(entry_point),
                // The shaders write all workgroup memory before they read it.
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            })
        };
        let pipelines = entry_points.iter().map(pipeline).collect();
        let refusal = pollster::block_on(invalid.pop()).or(pollster::block_on(internal.pop()));
        self.check()?;
        if let Some(cause) = refusal {
            let problem = format!("does not compile for the GPU: {}", cause.to_string().trim());
            return Err(Error::unsupported(argument, problem));
        }
        let shader = Compiled {
            layout,
            pipelines,
            verdict: Arc::default(),
        };
        shaders().insert(source, shader.clone());
        Ok(shader)
    }

    pub(crate) fn bind(
        &self,
        shader: &Compiled,
        jobs: &wgpu::Buffer,
        buffers: &[&wgpu::Buffer],
    ) -> wgpu::BindGroup {
        let job = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            buffer: jobs,
            offset: 0,
            size: wgpu::BufferSize::new(Job::STRIDE as u64),
        });
        let resources = buffers.iter().map(|buffer| buffer.as_entire_binding());
        let entries: Vec<_> = (0..)
            .zip([job].into_iter().chain(resources))
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        self.0.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &shader.layout,
            entries: &entries,
        })
    }
}
