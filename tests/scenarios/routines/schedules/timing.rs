//! When each kind of schedule is due, and what a watch makes of a series of readings.

use errand_protocol::{Reading, Timing, Watch, WatchCondition};
use errand_schedule::{clean_timing, in_words, next_run, observe, time_zone};
use jiff::{Timestamp, ZonedDateTime};

fn daily(time: &str) -> Timing {
    Timing::Daily { time: time.into() }
}

fn weekly(days: &[u8]) -> Timing {
    Timing::Weekly { days: days.to_vec(), time: "09:00".into() }
}

fn monthly(day: u8) -> Timing {
    Timing::Monthly { day, time: "09:00".into() }
}

fn cron(expression: &str) -> Timing {
    Timing::Cron { expression: expression.into() }
}

#[test]
fn times_are_right_across_daylight_saving_and_short_months() {
    let (berlin, spring, autumn) = ("Europe/Berlin", "2027-03-27T23:45Z", "2027-10-30T23:45Z");
    for (timing, zone, after, expected) in [
        (daily("02:30"), berlin, spring, "03-28 03:00+02, 03-29 02:30+02, 03-30 02:30+02"),
        (daily("02:30"), berlin, autumn, "10-31 02:30+02, 11-01 02:30+01, 11-02 02:30+01"),
        (daily("02:30"), berlin, "2027-10-31T01:10Z", "11-01 02:30+01, 11-02 02:30+01, 11-03 02:30+01"),
        (Timing::Hourly { minute: 30 }, berlin, spring, "03-28 01:30+01, 03-28 03:30+02, 03-28 04:30+02"),
        (Timing::Hourly { minute: 30 }, berlin, autumn, "10-31 02:30+02, 10-31 02:30+01, 10-31 03:30+01"),
        (cron("15,45 2 * * *"), berlin, spring, "03-28 03:00+02, 03-29 02:15+02, 03-29 02:45+02"),
        (cron("30 2,14 * * *"), berlin, autumn, "10-31 02:30+02, 10-31 14:30+01, 11-01 02:30+01"),
        (weekly(&[1, 7]), "America/New_York", "2027-03-08T00:00Z", "03-08 09:00-05, 03-14 09:00-04, 03-15 09:00-04"),
        (daily("00:30"), "America/Santiago", "2027-09-04T00:00Z", "09-04 00:30-04, 09-05 01:00-03, 09-06 00:30-03"),
        (monthly(31), "UTC", "2027-01-31T09:00Z", "02-28 09:00+00, 03-31 09:00+00, 04-30 09:00+00"),
        (monthly(30), "UTC", "2027-01-01T00:00Z", "01-30 09:00+00, 02-28 09:00+00, 03-30 09:00+00"),
        (monthly(29), "UTC", "2028-01-01T00:00Z", "01-29 09:00+00, 02-29 09:00+00, 03-29 09:00+00"),
        (cron("0 8 * * mon-fri"), "UTC", "2027-01-01T07:59:59.9Z", "01-01 08:00+00, 01-04 08:00+00, 01-05 08:00+00"),
        (cron("@daily"), "UTC", "2027-01-01T00:00:00.2Z", "01-02 00:00+00, 01-03 00:00+00, 01-04 00:00+00"),
    ] {
        let (zone, mut moment) = (time_zone(Some(zone)).unwrap(), after.parse::<Timestamp>().unwrap());
        let times = [(); 3].map(|()| {
            moment = next_run(&timing, &zone, moment).unwrap();
            ZonedDateTime::new(moment, zone.clone()).strftime("%m-%d %H:%M%:::z").to_string()
        });
        assert_eq!(times.join(", "), expected, "{timing:?} after {after}");
    }
}

#[test]
fn a_timing_is_read_as_people_type_it_or_refused() {
    for (timing, words) in [
        (daily("9:05"), "Every day at 09:05"),
        (daily("5 PM"), "Every day at 17:00"),
        (daily("12.30am"), "Every day at 00:30"),
        (weekly(&[4, 1, 4, 7]), "Every Monday, Thursday and Sunday at 09:00"),
        (weekly(&[1, 2, 3, 4, 5]), "Every weekday at 09:00"),
        (monthly(22), "On the 22nd of every month at 09:00"),
    ] {
        assert_eq!(in_words(&clean_timing(timing).unwrap()), words);
    }
    let bad_crons = ["", "* * * *", "* * * * * *", "61 * * * *", "*/0 * * * *", "é * * * *", "@reboot"].map(cron);
    let others = [daily("25:00"), daily(""), weekly(&[]), weekly(&[8]), monthly(0), Timing::Hourly { minute: 60 }];
    for timing in bad_crons.into_iter().chain(others) {
        assert!(clean_timing(timing.clone()).is_err(), "{timing:?}");
    }
}

#[test]
fn a_watch_tells_only_of_a_change_or_of_a_condition_newly_met() {
    let series = ["9", "9", "12", "8", "7", "Sold out", "Sold  out", "7"];
    for (condition, expected) in [
        (WatchCondition::Changes, "..!!!!.!"),
        (WatchCondition::Below { number: 10.0 }, "!..!.??!"),
        (WatchCondition::Above { number: 9.0 }, "..!..??."),
        (WatchCondition::Contains { text: "sold OUT".into() }, ".....!.."),
    ] {
        let (watch, mut seen) = (Watch { value: "price".into(), condition }, None);
        let told = series.map(|text| {
            let reading = Reading { name: "price".into(), text: text.into(), number: text.parse().ok() };
            observe(&watch, &[reading], &mut seen).map_or('?', |news| if news.is_some() { '!' } else { '.' })
        });
        assert_eq!(String::from_iter(told), expected, "{watch:?}");
    }
}
