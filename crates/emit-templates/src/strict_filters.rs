//! Makes the filters that take the name of a key strict. Jinja's versions skip items that lack the
//! key, even in strict mode, so a misspelt name would produce an empty or unsorted list.

use minijinja::value::{Rest, ValueOrKwargs};
use minijinja::{Environment, Error, ErrorKind, State, Value, filters};

pub fn make_strict(env: &mut Environment) {
    macro_rules! check_before {
        ($($name:ident: $position:expr),*) => {$(
            let lenient = concat!("lenient ", stringify!($name));
            env.add_filter(lenient, filters::$name);
            env.add_filter(stringify!($name), |state: &mut State, arguments: Rest<ValueOrKwargs>| {
                let arguments: Vec<_> = arguments.0.into_iter().map(Value::from).collect();
                check(state, &arguments, $position)?;
                state.apply_filter(lenient, &arguments)
            });
        )*};
    }
    check_before!(selectattr: true, rejectattr: true, groupby: true, map: false, sort: false, unique: false);
}

/// Fails if an item lacks the key. `by_position` says that the key may be the first argument
/// instead of `attribute=`.
fn check(state: &State, arguments: &[Value], by_position: bool) -> Result<(), Error> {
    let named = |name| {
        let value = arguments.last().filter(|it| it.is_kwargs())?.get_attr(name).ok();
        value.filter(|it| !it.is_undefined())
    };
    let key = named("attribute").or(arguments.get(1).filter(|_| by_position).cloned());
    let test = arguments.get(2).and_then(Value::as_str);
    let may_lack = named("default").is_some() || matches!(test, Some("defined" | "undefined"));
    let keys = key.as_ref().and_then(Value::as_str).filter(|_| !may_lack);
    let (Some(keys), Some(Ok(items))) = (keys, arguments.first().map(Value::try_iter)) else {
        return Ok(());
    };
    for item in items {
        state.consume_fuel(1)?;
        for path in keys.split(',').map(str::trim) {
            let found = path.split('.').try_fold(item.clone(), |value, part| match part.parse() {
                Ok(index) => value.get_item_by_index(index),
                Err(_) => value.get_attr(part),
            });
            if !found.is_ok_and(|it| !it.is_undefined()) {
                return Err(Error::new(
                    ErrorKind::UndefinedError,
                    format!("an item has no `{path}`"),
                ));
            }
        }
    }
    Ok(())
}
