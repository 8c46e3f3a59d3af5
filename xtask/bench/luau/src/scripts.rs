//! The scripts that are timed. Each returns the nanoseconds of one operation.

/// A name, a statement that is run `count` times, and what must hold afterwards.
pub const OPERATIONS: [(&str, &str, &str); 4] = [
    ("method call", "value = object:Heal(1)", "value == count"),
    ("property get", "value = object.Max", "value == 100"),
    ("property set", "object.Max = step", "object.Max == count"),
    ("construction", "value = FHealth.new()", "value.Max == 100"),
];

pub fn script(statement: &str, check: &str) -> String {
    format!(
        "local least, count = math.huge, 20000
        for _ = 1, 20 do
            local object, value, start = FHealth.new(), nil, os.clock()
            for step = 1, count do {statement} end
            least = math.min(least, os.clock() - start)
            assert({check})
        end
        return least * 1e9 / count"
    )
}
