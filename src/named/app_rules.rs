//! What the API demands of an app's arguments, beyond the constraints on each.

use super::arguments::{COMBINATION, INVALID};
use crate::spec::{Halt, Outcome, Verdict};
use crate::values::inputs::Input;
use crate::values::text;

const AUTOSCALING: &str = "autoscaling";
const FIXED: &str = "fixed";
const LEAST_THRESHOLD: i64 = 10;

/// The numbers of millicores that are also whole CPUs which an app can have.
const WHOLE_CPUS: [i64; 2] = [1, 2];

const GIT_HOSTS: [&str; 3] = ["github.com/", "gitlab.com/", "bitbucket.org/"];

const MOST_VARIABLES: usize = 100;
/// The reference does not say whether its KB are decimal, so the larger reading is taken.
const KB: usize = 1024;
const LARGEST_VALUE_KB: usize = 16;
const LARGEST_LIST_KB: usize = 64;

fn number(input: Input) -> Outcome<i64> {
    input.expected()?.as_i64().ok_or(Halt::Unknown)
}

/// Such as "`replicas` is 8".
fn stated(input: Input) -> Outcome<String> {
    let unset = if input.is_configured() {
        ""
    } else {
        "unset, and so "
    };
    Ok(format!("`{}` is {unset}{}", input.name(), number(input)?))
}

/// `low` is at most `high`. One that is unset counts as what the object has, or would get.
pub fn at_most(low: Input, high: Input) -> Verdict {
    let mut configured = [low, high].into_iter().filter(|one| one.is_configured());
    let Some(blamed) = configured.next() else {
        return Ok(());
    };
    if number(low)? <= number(high)? {
        return Ok(());
    }
    let detail = format!(
        "`{}` must not be above `{}`, but {} and {}. Set both.",
        low.name(),
        high.name(),
        stated(low)?,
        stated(high)?
    );
    blamed.error(COMBINATION, detail)
}

/// Unless `compute_mode` is `fixed`, `replicas` is at most `max_replicas`. One that is unset counts as what the app has, or would get.
pub fn room_to_scale(replicas: Input, max_replicas: Input, compute_mode: Input) -> Verdict {
    if text(&compute_mode.expected()?) == FIXED {
        return Ok(());
    }
    at_most(replicas, max_replicas)
}

/// When `compute_mode` is `autoscaling`, each threshold is 0 or at least 10, and not both are 0.
pub fn valid_thresholds(
    cpu_threshold: Input,
    memory_threshold: Input,
    compute_mode: Input,
) -> Verdict {
    if text(&compute_mode.expected()?) != AUTOSCALING {
        return Ok(());
    }
    let both = [cpu_threshold, memory_threshold];
    for threshold in both.into_iter().filter(|one| one.is_configured()) {
        if number(threshold).is_ok_and(|percent| (1..LEAST_THRESHOLD).contains(&percent)) {
            let detail = format!(
                "{}. It must be at least {LEAST_THRESHOLD} percent, or 0 to turn it off.",
                stated(threshold)?
            );
            return threshold.error(INVALID, detail);
        }
    }
    match both.into_iter().find(|one| one.is_configured()) {
        Some(blamed) if number(cpu_threshold)? == 0 && number(memory_threshold)? == 0 => {
            let detail = format!(
                "{} and {}, so the app would never scale. Set one, or set `{} = {FIXED:?}`.",
                stated(cpu_threshold)?,
                stated(memory_threshold)?,
                compute_mode.name()
            );
            blamed.error(COMBINATION, detail)
        }
        _ => Ok(()),
    }
}

/// Warns of a `cpu` of 1 or 2, which looks like whole CPUs.
pub fn in_millicores(cpu: Input) -> Verdict {
    match cpu.value()?.as_i64().filter(|cpu| WHOLE_CPUS.contains(cpu)) {
        Some(count) => {
            let detail = format!(
                "`{}` counts thousandths of a CPU. For {count} CPU, write {}.",
                cpu.name(),
                count * 1000
            );
            cpu.advise("The app gets next to no CPU", detail)
        }
        None => Ok(()),
    }
}

/// `repository` is a name such as `acme/api`, not a URL.
pub fn repository_name(repository: Input) -> Verdict {
    let given = repository.text()?;
    // Only the path is shown, since a URL may hold a token.
    let path = match given.split_once("://") {
        Some((_, rest)) => rest.split_once('/').map(|(_, path)| path).or(Some("")),
        None => (given.rsplit_once(':').map(|(_, path)| path)).or_else(|| {
            let mut hosts = GIT_HOSTS.iter();
            hosts.find_map(|host| given.strip_prefix(host).filter(|path| path.contains('/')))
        }),
    };
    let Some(path) = path.and_then(|path| path.split(['?', '#']).next()) else {
        return Ok(());
    };
    let detail = format!(
        "`{}` takes the repository's name, not its URL. Write {:?}.",
        repository.name(),
        Some(path.trim_end_matches('/').trim_end_matches(".git"))
            .filter(|path| path.contains('/') && !path.contains('@'))
            .unwrap_or("<owner>/<name>")
    );
    repository.error(INVALID, detail)
}

/// A new or changed `username` needs `password`, and a new `password` needs `username`.
pub fn whole_login(username: Input, password: Input) -> Verdict {
    for (given, other) in [(username, password), (password, username)] {
        if given.is_set()? && !other.is_set()? && given.is_changing()? {
            let (name, other) = (given.name(), other.name());
            let detail = format!(
                "A registry login needs both `{name}` and `{other}`. Set `{other}`, or leave both out."
            );
            return given.error(COMBINATION, detail);
        }
    }
    Ok(())
}

/// Together they have at most 100 variables and 64 KB, and no value is over 16 KB.
pub fn variables_fit(plain: Input, sensitive: Input, write_only: Input) -> Verdict {
    let (mut count, mut bytes) = (0, 0);
    let names = [plain, sensitive, write_only].map(Input::name).join("`, `");
    for map in [plain, sensitive, write_only] {
        for (key, value) in map.partial()?.entries() {
            let size = text(value).len();
            if size > LARGEST_VALUE_KB * KB {
                let detail = format!(
                    "{key} in `{}` has {size} bytes, and a value may have {LARGEST_VALUE_KB} KB. \
                     Put it in the image or in a bucket.",
                    map.name()
                );
                return map.error("The variable is too large", detail);
            }
            (count, bytes) = (count + 1, bytes + key.len() + size);
        }
        if count > MOST_VARIABLES || bytes > LARGEST_LIST_KB * KB {
            let detail = format!(
                "Together, `{names}` may have {MOST_VARIABLES} variables and {LARGEST_LIST_KB} KB of names and values. \
                 They have at least {count} variables and {bytes} bytes. Move some to a file."
            );
            return map.error("The variables are over the limit", detail);
        }
    }
    Ok(())
}

/// Warns of a variable `PORT` that differs from `port`, which overrides it.
pub fn port_wins(port: Input, plain: Input, sensitive: Input, write_only: Input) -> Verdict {
    let own = port.text()?;
    for map in [plain, sensitive, write_only] {
        let variable = text(map.partial()?.get("PORT"));
        if !own.is_empty() && !variable.is_empty() && variable != own {
            let (name, port) = (map.name(), port.name());
            let detail =
                format!("Cloider sets PORT to `{port}`, which is {own}. Leave it out of `{name}`.");
            return map.advise(format!("PORT in `{name}` has no effect"), detail);
        }
    }
    Ok(())
}

/// Warns of these variables unless the app is built with buildpacks.
pub fn for_buildpacks(
    plain: Input,
    sensitive: Input,
    write_only: Input,
    builder: Input,
) -> Verdict {
    warn_unless_built_by("buildpacks", [plain, sensitive, write_only], builder)
}

/// Warns of these variables unless the app is built from a Dockerfile.
pub fn for_a_dockerfile(
    plain: Input,
    sensitive: Input,
    write_only: Input,
    builder: Input,
) -> Verdict {
    warn_unless_built_by("dockerfile", [plain, sensitive, write_only], builder)
}

/// The builder is known only while no change is planned, since the next build may have another.
fn warn_unless_built_by(reader: &str, maps: [Input; 3], builder: Input) -> Verdict {
    let builder = builder.text()?;
    match maps.into_iter().find(|map| map.is_configured()) {
        Some(map) if !builder.is_empty() && builder != reader => {
            let name = map.name();
            let detail = format!(
                "Only the builder {reader:?} reads `{name}`, and this app's is {builder:?}. Leave it out."
            );
            map.warning(format!("`{name}` has no effect"), detail)
        }
        _ => Ok(()),
    }
}
