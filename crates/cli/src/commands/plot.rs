use std::path::PathBuf;

use serde_json::json;
use wasserbed::io::quote;
use wasserbed::{Class, Model, Palette, PlotOptions, Result, Rgb};

use super::data::DataArgs;
use super::text::TextArgs;
use crate::args::check_output;
use crate::console::Console;

/// Draw the whole model, or the clouds of some items or of classes of items
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("subject"))]
pub struct Args {
    /// The model
    model: PathBuf,
    /// The items to draw [default: an overview of all]
    #[arg(value_name = "ITEM", allow_negative_numbers = true, group = "subject")]
    items: Vec<String>,
    /// The picture to write, ending in .svg or .png
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Draw these items as one density; repeat it for each class
    #[arg(long, value_name = "NAME=ITEM,ITEM", value_parser = class, group = "subject")]
    class: Vec<Class>,
    /// Draw the classes of a table whose rows are an item and its class
    #[arg(long, value_name = "FILE", group = "subject")]
    classes: Option<PathBuf>,
    /// Give each item or class its own panel, on shared axes
    #[arg(long, requires = "subject")]
    side_by_side: bool,
    #[command(flatten)]
    look: LookArgs,
    #[command(flatten)]
    data: DataArgs,
}

#[derive(clap::Args)]
pub struct LookArgs {
    /// Label each blob, or on a map each meaning, with up to N related items [default: 3 on a map, else 0]
    #[arg(long, value_name = "N")]
    blob_labels: Option<usize>,
    #[command(flatten)]
    pub text: TextArgs,
    /// A title for the picture
    #[arg(long)]
    title: Option<String>,
    /// The colours, as in teal,#d95f02, or each with its class, region or item, as in ill=red,well=navy
    #[arg(long, value_name = "A,B,...", value_parser = palette)]
    palette: Option<Palette>,
    /// Write no names on the picture
    #[arg(long)]
    no_labels: bool,
    #[command(flatten)]
    kernel: KernelArgs,
}

#[derive(clap::Args)]
pub struct KernelArgs {
    /// The width of the smoothing kernel, in the axes' units [default: chosen for the model]
    #[arg(long, value_name = "WIDTH")]
    pub bandwidth: Option<f64>,
    /// The density at the outline, between 0 and 1 [default: chosen for the model]
    #[arg(long, value_name = "DENSITY")]
    pub threshold: Option<f64>,
}

impl KernelArgs {
    pub fn options(&self) -> PlotOptions {
        PlotOptions {
            bandwidth: self.bandwidth,
            threshold: self.threshold,
            ..PlotOptions::default()
        }
    }
}

impl LookArgs {
    pub fn options(&self) -> PlotOptions {
        PlotOptions {
            title: self.title.clone(),
            blob_labels: self.blob_labels,
            text: self.text.text,
            palette: self.palette.clone(),
            hides_labels: self.no_labels,
            ..self.kernel.options()
        }
    }
}

fn palette(text: &str) -> Result<Palette, String> {
    let color = |text: &str| {
        let fault = |_| {
            format!(
                "{} is no colour; write a name of CSS, or #1b9e77",
                quote(text)
            )
        };
        text.trim().parse::<Rgb>().map_err(fault)
    };
    let named = |entry: &str| match entry.rsplit_once('=') {
        Some((name, own)) => Ok((name.trim().into(), color(own)?)),
        None => Err(String::from("give every colour a name, or none")),
    };
    let entries = text.split(',');
    match text.contains('=') {
        true => entries
            .map(named)
            .collect::<Result<_, _>>()
            .map(Palette::Named),
        false => entries
            .map(color)
            .collect::<Result<_, _>>()
            .map(Palette::List),
    }
}

pub fn class(text: &str) -> Result<Class, &'static str> {
    let (name, items) = text
        .split_once('=')
        .ok_or("write a name, = and items with commas between")?;
    let (name, items) = (name.into(), items.split(',').map(String::from).collect());
    Ok(Class { name, items })
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        check_output(&self.output, &self.data.inputs(&self.model))?;
        let model = Model::load(&self.model)?;
        let options = PlotOptions {
            side_by_side: self.side_by_side,
            data: self.data.join(&model, console)?,
            ..self.look.options()
        };
        let picture = match self.classes {
            Some(file) => model.plot_classes(&Class::read(&file, &model, console)?, &options)?,
            None if !self.class.is_empty() => model.plot_classes(&self.class, &options)?,
            None if !self.items.is_empty() => model.plot(&self.items, &options)?,
            None => model.overview(&options)?,
        };
        picture.save(&self.output, console)?;
        let output = self.output.to_string_lossy();
        console.result(&json!({ "output": output }), || output.to_string())
    }
}
