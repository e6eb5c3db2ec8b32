//! A timing's checks, its words and its moments. Each kind comes down to cron patterns.

use croner::Cron;
use croner::parser::{CronParser, FixedTimeRule, Seconds, Year};
use errand_protocol::{Error, Timing};
use jiff::civil::Time;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

use crate::invalid;

const DAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const LONGEST_EXPRESSION: usize = 200;
const CRON_FORM: &str = "Give minute, hour, day, month and weekday, such as \"30 8 * * MON-FRI\".";

/// `None` is the computer's own.
pub fn time_zone(name: Option<&str>) -> Result<TimeZone, Error> {
    let Some(name) = name else { return Ok(TimeZone::system()) };
    let known = TimeZone::get(name.trim()).ok().filter(|zone| !zone.is_unknown());
    known.ok_or_else(|| invalid(format!("\"{name:.60}\" is not a time zone."), "Give a name such as Europe/Berlin."))
}

/// The same timing in its one spelling.
pub fn clean_timing(timing: Timing) -> Result<Timing, Error> {
    let clean = |time: &str| time_of(time).map(|time| time.strftime("%H:%M").to_string());
    Ok(match timing {
        Timing::Hourly { minute: ..60 } => timing,
        Timing::Hourly { minute } => {
            return Err(invalid(format!("An hour has no minute {minute}."), "Choose from 0 to 59."));
        }
        Timing::Daily { time } => Timing::Daily { time: clean(&time)? },
        Timing::Weekly { days, time } if !days.is_empty() && days.iter().all(|day| (1..=7).contains(day)) => {
            Timing::Weekly { days: (1..=7).filter(|day| days.contains(day)).collect(), time: clean(&time)? }
        }
        Timing::Weekly { .. } => {
            return Err(invalid("A weekly schedule needs days of the week.", "Choose at least one of the seven."));
        }
        Timing::Monthly { day: day @ 1..=31, time } => Timing::Monthly { day, time: clean(&time)? },
        Timing::Monthly { day, .. } => {
            return Err(invalid(format!("No month has a day {day}."), "Choose from 1 to 31."));
        }
        Timing::Cron { expression } if expression.len() > LONGEST_EXPRESSION => {
            return Err(invalid(format!("A cron expression can have {LONGEST_EXPRESSION} characters."), CRON_FORM));
        }
        Timing::Cron { expression } => Timing::Cron {
            expression: parse(&expression).map(|_| Vec::from_iter(expression.split_whitespace()))?.join(" "),
        },
    })
}

/// The first moment later than `after`. A time of day that the clocks skip comes just after the gap, and one that they
/// double comes once. An interval, such as every hour, goes on in real time.
pub fn next_run(timing: &Timing, zone: &TimeZone, after: Timestamp) -> Result<Timestamp, Error> {
    let after = ZonedDateTime::new(after, zone.clone());
    let crons = patterns(timing)?.iter().map(|pattern| parse(pattern)).collect::<Result<Vec<_>, _>>()?;
    let moments = crons.iter().filter_map(|cron| cron.find_next_occurrence(&after, false).ok());
    let first = moments.map(|moment| moment.timestamp()).min();
    first.ok_or_else(|| invalid("That time never comes.", "Check its day and its month."))
}

/// Such as "Every Monday at 09:00".
pub fn in_words(timing: &Timing) -> String {
    match timing {
        Timing::Hourly { minute: 0 } => "Every hour, on the hour".to_owned(),
        Timing::Hourly { minute } => format!("Every hour at {minute} past"),
        Timing::Daily { time } => format!("Every day at {time}"),
        Timing::Weekly { days, time } => {
            let names: Vec<_> = (1..).zip(DAYS).filter(|(day, _)| days.contains(day)).map(|(_, name)| name).collect();
            let days = match &names[..] {
                all if all == DAYS => "day".to_owned(),
                working if working == &DAYS[..5] => "weekday".to_owned(),
                [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
                one => one.concat(),
            };
            format!("Every {days} at {time}")
        }
        Timing::Monthly { day: 31, time } => format!("On the last day of every month at {time}"),
        Timing::Monthly { day, time } => {
            let ending = match day {
                1 | 21 => "st",
                2 | 22 => "nd",
                3 | 23 => "rd",
                _ => "th",
            };
            format!("On the {day}{ending} of every month at {time}")
        }
        Timing::Cron { expression } => {
            parse(expression).map_or_else(|_| expression.clone(), |cron| cron.describe().trim_end_matches('.').into())
        }
    }
}

fn patterns(timing: &Timing) -> Result<Vec<String>, Error> {
    let at = |time: &str, days: &str| time_of(time).map(|time| format!("{} {} {days}", time.minute(), time.hour()));
    Ok(match timing {
        Timing::Hourly { minute } => vec![format!("{minute} * * * *")],
        Timing::Daily { time } => vec![at(time, "* * *")?],
        Timing::Weekly { days, time } => {
            vec![at(time, &format!("* * {}", Vec::from_iter(days.iter().map(|day| (day % 7).to_string())).join(",")))?]
        }
        Timing::Monthly { day: 31, time } => vec![at(time, "L * *")?],
        Timing::Monthly { day: day @ 29.., time } => vec![at(time, &format!("{day} * *"))?, at(time, "L 2 *")?],
        Timing::Monthly { day, time } => vec![at(time, &format!("{day} * *"))?],
        Timing::Cron { expression } => vec![expression.clone()],
    })
}

fn parse(pattern: &str) -> Result<Cron, Error> {
    let parser = CronParser::builder().seconds(Seconds::Disallowed).year(Year::Disallowed).sloppy_ranges(true);
    parser.fixed_time_rule(FixedTimeRule::NoWildcard).build().parse(pattern).map_err(|error| {
        let why = error.to_string();
        invalid(format!("{pattern:?} is not a cron expression ({}).", why.trim_end_matches('.')), CRON_FORM)
    })
}

fn time_of(text: &str) -> Result<Time, Error> {
    let tight = text.replace(' ', "").replace('.', ":");
    let time = ["%H:%M", "%I:%M%p", "%I%p", "%H"].into_iter().find_map(|form| Time::strptime(form, &tight).ok());
    time.ok_or_else(|| invalid(format!("\"{text:.40}\" is not a time of day."), "Write it as 09:00 or 17:30."))
}
