use std::path::PathBuf;

use serde_json::json;
use wasserbed::{Class, Model, Result, output};
use wasserbed_studies::{PicturesOptions, pictures};

use super::plot::{KernelArgs, class};
use crate::args::check_output;
use crate::console::Console;

const CLASSES: [&str; 2] = [
    "cities=paris,berlin,rome,vienna,madrid",
    "metals=iron,copper,zinc,nickel,silver",
];

/// Draw the paper's four figures from a word model, best one with --dim 2
#[derive(clap::Args)]
pub struct Args {
    /// The word model
    model: PathBuf,
    /// The folder for the pictures
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
    /// Two related words and an unrelated one
    #[arg(long, value_delimiter = ',', default_value = "guitar,drums,parliament")]
    words: Vec<String>,
    /// A class of words; repeat it for each class
    #[arg(long, value_name = "NAME=WORD,WORD", value_parser = class, default_values = CLASSES)]
    class: Vec<Class>,
    /// Words with several meanings, whose blobs are labelled
    #[arg(
        long,
        value_name = "WORDS",
        value_delimiter = ',',
        default_value = "rock"
    )]
    meanings: Vec<String>,
    /// A word, the word that people associate with it, and one that the corpus may put nearer
    #[arg(
        long,
        value_name = "WORDS",
        value_delimiter = ',',
        default_value = "nice,friendly,venice"
    )]
    association: Vec<String>,
    #[command(flatten)]
    kernel: KernelArgs,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let model = Model::load(&self.model)?;
        let options = PicturesOptions {
            words: self.words,
            classes: self.class,
            meanings: self.meanings,
            association: self.association,
            plot: self.kernel.options(),
        };
        let (pictures, mut files) = (pictures(&model, &options)?, Vec::new());
        output::create_folder(&self.output)?;
        for (name, picture) in pictures {
            let [svg, png] = ["svg", "png"].map(|to| self.output.join(name).with_extension(to));
            check_output(&svg, &[&self.model])?;
            check_output(&png, &[&self.model])?;
            // The PNG reports the warnings of both.
            picture.save(&svg, &mut ())?;
            picture.save(&png, console)?;
            files.extend([svg, png].map(|path| path.display().to_string()));
        }
        console.result(&json!({ "files": files }), || files.join("\n"))
    }
}
