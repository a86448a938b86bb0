//! Dates, as `__DATE__`, `__TIME__` and `__TIMESTAMP__` write them.

use std::time::SystemTime;

#[derive(Clone, Copy)]
pub struct Moment {
    year: i32,
    month: &'static str,
    day: i32,
    weekday: &'static str,
    clock: [i32; 3],
}

type Conversion = unsafe extern "C" fn(*const libc::time_t, *mut libc::tm) -> *mut libc::tm;

impl Moment {
    pub fn now() -> Moment {
        Moment::local(SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_secs() as i64))
    }

    pub fn local(seconds: i64) -> Moment {
        Moment::convert(seconds, libc::localtime_r)
    }

    pub fn universal(seconds: i64) -> Moment {
        Moment::convert(seconds, libc::gmtime_r)
    }

    /// Only the C library knows the user's time zone.
    #[allow(unsafe_code)]
    fn convert(seconds: i64, conversion: Conversion) -> Moment {
        // SAFETY: zeros make a valid `tm`, both pointers are to locals, and these two conversions
        // are safe among threads as long as none changes the environment, which none does.
        let parts = unsafe {
            let mut parts: libc::tm = std::mem::zeroed();
            conversion(&(seconds as libc::time_t), &mut parts);
            parts
        };
        let abbreviation = |names: &'static str, index: i32| &names[3 * index as usize..][..3];
        Moment {
            year: 1900 + parts.tm_year,
            month: abbreviation("JanFebMarAprMayJunJulAugSepOctNovDec", parts.tm_mon),
            day: parts.tm_mday,
            weekday: abbreviation("SunMonTueWedThuFriSat", parts.tm_wday),
            clock: [parts.tm_hour, parts.tm_min, parts.tm_sec],
        }
    }

    pub fn date(self) -> String {
        format!("{} {:2} {}", self.month, self.day, self.year)
    }

    pub fn time(self) -> String {
        let [hour, minute, second] = self.clock;
        format!("{hour:02}:{minute:02}:{second:02}")
    }

    pub fn stamp(self) -> String {
        format!("{} {} {:2} {} {}", self.weekday, self.month, self.day, self.time(), self.year)
    }
}
