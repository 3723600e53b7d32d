//! Builds the argument parser from the verbs and kinds, and runs the verb that is asked for.

use clap::builder::{PossibleValue, PossibleValuesParser, Resettable, StyledStr};
use clap::{Arg, ArgAction, ArgMatches, Command};
use csp_core::CancelToken;
use csp_kit::{Kind, Options, Setting};

use crate::error::{Error, Status};
use crate::verbs::VERBS;
use crate::{examples, signals};

/// A subcommand. Its fields are its arguments and its doc comment is its help. List it in [`VERBS`].
pub trait Verb: clap::Args {
    const NAME: &str;
    /// Whether it works on a kind of puzzle, and so takes KIND and the kinds' own options.
    const TAKES_KIND: bool = true;

    fn run(self, context: &Context) -> Result<Status, Error>;
}

/// A [`Verb`] with its type erased.
pub struct Entry {
    name: &'static str,
    takes_kind: bool,
    add_arguments: fn(Command) -> Command,
    run: fn(&ArgMatches, &Context) -> Result<Status, Error>,
}

impl Entry {
    pub const fn of<V: Verb>() -> Self {
        Self {
            name: V::NAME,
            takes_kind: V::TAKES_KIND,
            add_arguments: V::augment_args,
            run: |matches, context| V::from_arg_matches(matches).unwrap_or_else(|error| error.exit()).run(context),
        }
    }
}

/// What a verb is told beside its own arguments.
pub struct Context<'a> {
    /// The program's name.
    pub program: &'static str,
    /// Every kind that the program has.
    pub kinds: &'a [Kind],
    /// The kind that was named, or the first for a verb that takes none.
    pub kind: &'a Kind,
    /// The values of that kind's own options.
    pub options: Options,
    /// Cancelled by Ctrl-C.
    pub cancel: CancelToken,
}

impl Context<'_> {
    /// The whole command line, for the verbs that describe it.
    pub fn parser(&self) -> Command {
        parser(self.program, self.kinds)
    }
}

pub fn run(name: &'static str, kinds: &[Kind]) -> Result<Status, Error> {
    let first_kind = kinds.first().ok_or_else(|| Error::Usage("this program has no kinds of puzzle".into()))?;
    let matches = parser(name, kinds).get_matches();
    let (verb, matches) = VERBS
        .iter()
        .find_map(|verb| Some((verb, matches.subcommand_matches(verb.name)?)))
        .expect("the parser requires a verb");
    let named = matches.try_get_one::<String>("kind").ok().flatten();
    let kind = kinds.iter().find(|kind| named.is_some_and(|name| name == kind.name)).unwrap_or(first_kind);
    let options = if verb.takes_kind { options(kinds, kind, matches)? } else { Options::default() };
    (verb.run)(matches, &Context { program: name, kinds, kind, options, cancel: signals::watch() })
}

fn parser(name: &'static str, kinds: &[Kind]) -> Command {
    let examples = |verb| Resettable::from(examples::section(verb, name, kinds).map(StyledStr::from));
    let has_flatzinc = kinds.iter().any(|kind| kind.name == csp_flatzinc::KIND.name);
    let verbs = VERBS.iter().filter(|verb| verb.name != "minizinc" || has_flatzinc).map(|verb| {
        let mut command = Command::new(verb.name).after_help(examples(verb.name));
        if verb.takes_kind && kinds.len() > 1 {
            let names =
                PossibleValuesParser::new(kinds.iter().map(|kind| PossibleValue::new(kind.name).help(kind.about)));
            let kind = Arg::new("kind").value_name("KIND").help("The kind of puzzle");
            command = command.arg(kind.required(true).value_parser(names));
        }
        command = (verb.add_arguments)(command);
        if verb.takes_kind { add_settings(command, kinds) } else { command }
    });
    Command::new(name)
        .about("Solves puzzles that are stated as constraints")
        .version(env!("CARGO_PKG_VERSION"))
        .after_help(examples(""))
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(verbs)
}

/// Sets a kind's option apart from a verb's own argument of the same name.
fn id(setting: &Setting) -> String {
    format!("kind.{}", setting.name)
}

/// Adds each kind's options, but for those that the verb or an earlier kind already has.
fn add_settings(mut command: Command, kinds: &[Kind]) -> Command {
    for setting in kinds.iter().flat_map(|kind| kind.settings) {
        if command.get_arguments().any(|argument| argument.get_long() == Some(setting.name)) {
            continue;
        }
        let owners: Vec<&str> = kinds.iter().filter(|kind| accepts(kind, setting)).map(|kind| kind.name).collect();
        let argument = Arg::new(id(setting))
            .long(setting.name)
            .help(format!("{} ({})", setting.help, owners.join(", ")))
            .help_heading("Options of some kinds");
        command = command.arg(match setting.value {
            Some(value) => argument.value_name(value),
            None => argument.action(ArgAction::Set).num_args(0).default_missing_value("on"),
        });
    }
    command
}

fn accepts(kind: &Kind, setting: &Setting) -> bool {
    kind.settings.iter().any(|own| own.name == setting.name)
}

fn options(kinds: &[Kind], kind: &Kind, matches: &ArgMatches) -> Result<Options, Error> {
    let mut options = Options::default();
    for setting in kinds.iter().flat_map(|kind| kind.settings) {
        let Ok(Some(value)) = matches.try_get_one::<String>(&id(setting)) else { continue };
        if !accepts(kind, setting) {
            return Err(Error::Usage(format!("{} has no option --{}", kind.name, setting.name)));
        }
        options = options.with(setting.name, value);
    }
    Ok(options)
}
