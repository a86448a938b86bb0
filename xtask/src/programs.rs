//! The real programs that are compiled and run.

pub struct Program {
    pub name: &'static str,
    /// The Debian source package.
    pub package: &'static str,
    /// A script that is run once in the unpacked source.
    pub prepare: &'static str,
    /// Patterns for the shell, which may use `$WORKLOADS`.
    pub sources: &'static str,
    pub flags: &'static str,
    /// A script that runs `$PROGRAM` for a second or so and prints the same whatever compiled it.
    /// `$PROGRAM` may be several words. `$TEXT` is a large text file, and `$WORKLOADS` is the folder of that name here.
    pub job: &'static str,
}

const ROUND_TRIP: &str = r#"$PROGRAM -9 <"$TEXT" | $PROGRAM -d | cksum"#;

pub const SQLITE: Program = Program {
    name: "sqlite",
    package: "sqlite3",
    prepare: "./configure --disable-tcl && make sqlite3.c shell.c",
    sources: "sqlite3.c shell.c",
    flags: "-DSQLITE_THREADSAFE=0 -DSQLITE_OMIT_LOAD_EXTENSION",
    job: r#"$PROGRAM <"$WORKLOADS/orders.sql""#,
};

pub const PROGRAMS: &[Program] = &[
    Program {
        name: "lua",
        package: "lua5.4",
        prepare: "rm src/luac.c",
        sources: "src/*.c",
        flags: "-DLUA_USE_POSIX",
        job: r#"$PROGRAM "$WORKLOADS/assorted.lua""#,
    },
    SQLITE,
    Program {
        name: "zlib",
        package: "zlib",
        prepare: "",
        sources: "*.c test/minigzip.c",
        flags: "-I. -DHAVE_UNISTD_H",
        job: ROUND_TRIP,
    },
    Program {
        name: "bzip2",
        package: "bzip2",
        prepare: "rm -f bzip2recover.c dlltest.c mk251.c spewG.c unzcrash.c",
        sources: "*.c",
        flags: "",
        job: ROUND_TRIP,
    },
    Program {
        name: "lz4",
        package: "lz4",
        prepare: "",
        sources: "lib/*.c programs/*.c",
        flags: "-Ilib",
        job: ROUND_TRIP,
    },
    Program {
        name: "zstd",
        package: "libzstd",
        prepare: "",
        sources: "lib/{common,compress,decompress}/*.c programs/{zstdcli,util,timefn,fileio,fileio_asyncio}.c",
        // tcc has no intrinsics, so nobody gets any.
        flags: "-DZSTD_NO_INTRINSICS -DZSTD_DISABLE_ASM -DDYNAMIC_BMI2=0 -DZSTD_LEGACY_SUPPORT=0 -DZSTD_NOBENCH \
                -DZSTD_NODICT -DZSTD_NOTRACE -DBACKTRACE_ENABLE=0",
        job: ROUND_TRIP,
    },
    Program {
        name: "tommath",
        package: "libtommath",
        prepare: "",
        sources: r#"*.c "$WORKLOADS/primes.c""#,
        flags: "-I.",
        job: "$PROGRAM",
    },
    Program {
        name: "kissfft",
        package: "kissfft",
        prepare: "",
        sources: r#"kiss_fft.c kiss_fftr.c "$WORKLOADS/spectrum.c""#,
        flags: "-I.",
        job: "$PROGRAM",
    },
    Program {
        name: "gsm",
        package: "libgsm",
        prepare: "",
        sources: "src/*.c",
        flags: "-Iinc -DSASR -DNeedFunctionPrototypes=1",
        job: r#"$PROGRAM -l <"$TEXT" | $PROGRAM -d -l | cksum"#,
    },
    Program {
        name: "lame",
        package: "lame",
        prepare: "",
        sources: r#"libmp3lame/*.c "$WORKLOADS/tune.c""#,
        flags: "-Iinclude -DSTDC_HEADERS -DHAVE_STDINT_H -Dieee754_float32_t=float",
        job: "$PROGRAM",
    },
    Program {
        name: "mujs",
        package: "mujs",
        prepare: "",
        sources: "one.c main.c",
        flags: "",
        job: r#"$PROGRAM "$WORKLOADS/objects.js""#,
    },
];
