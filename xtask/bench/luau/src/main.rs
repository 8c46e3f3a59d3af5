//! Prints the nanoseconds of each operation: the least of many short rounds, loop included.

mod scripts;

use mlua::{Lua, Result, UserData, UserDataFields, UserDataMethods};
use scripts::{OPERATIONS, script};
use std::ffi::{c_char, c_void};

const GAMEPLAY: &str = include_str!("../cpp/gameplay.luau");
const ENTITIES: &str = include_str!("../cpp/entities.luau");

type Open = unsafe extern "C" fn(state: *mut c_void);

unsafe extern "C" {
    fn run_script(source: *const u8, size: usize, by_hand: bool, native: bool) -> f64;
    fn print_hook_costs();
    fn print_reload_costs(script_path: *const c_char);
    fn print_gameplay_costs(source: *const u8, size: usize, peer: *const c_char, open_peer: Open);
    fn open_gameplay_by_hand(state: *mut c_void);
    fn open_entities_by_hand(state: *mut c_void);
}

struct Health {
    max: f32,
    current: f32,
}

impl UserData for Health {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_field_method_get("Max", |_, this| Ok(this.max));
        fields.add_field_method_set("Max", |_, this, max| {
            this.max = max;
            Ok(())
        });
    }

    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_method_mut("Heal", |_, this, amount: f32| {
            this.current += amount;
            Ok(this.current)
        });
    }

    fn register(registry: &mut mlua::UserDataRegistry<Self>) {
        Self::add_fields(registry);
        Self::add_methods(registry);
        registry.enable_namecall();
    }
}

fn on_mlua(script: &str, native: bool) -> Result<f64> {
    let lua = Lua::new();
    lua.enable_jit(native);
    let new = lua.create_function(|_, ()| Ok(Health { max: 100.0, current: 0.0 }))?;
    lua.globals().set("FHealth", lua.create_table_from([("new", new)])?)?;
    lua.sandbox(true)?;
    lua.load(script).eval()
}

fn main() -> Result<()> {
    for native in [false, true] {
        let title = if native { "Luau, native code" } else { "Luau, interpreted" };
        println!(
            "\n| {title} | mirrorc, ns | by hand, ns | mlua, ns | x by hand | mlua / mirrorc |"
        );
        println!("|---|---|---|---|---|---|");
        let mut product = 1.0;
        for (name, statement, check) in OPERATIONS {
            let script = script(statement, check);
            // SAFETY: the function only reads this many bytes, and keeps no pointer to them.
            let run =
                |by_hand| unsafe { run_script(script.as_ptr(), script.len(), by_hand, native) };
            let mut least = [f64::INFINITY; 3];
            for _ in 0..9 {
                let round = [run(false), run(true), on_mlua(&script, native)?];
                least = std::array::from_fn(|index| least[index].min(round[index]));
            }
            let [ours, hand, mlua] = least;
            let (cost, gain) = (ours / hand, mlua / ours);
            println!("| {name} | {ours:.1} | {hand:.1} | {mlua:.1} | {cost:.2} | {gain:.1} |");
            product *= gain;
        }
        println!("| geometric mean | | | | | {:.1} |", product.powf(0.25));
    }
    let peers = [
        (GAMEPLAY, c"by hand", open_gameplay_by_hand as Open),
        (ENTITIES, c"EnTT by hand", open_entities_by_hand as Open),
    ];
    for (script, peer, open) in peers {
        // SAFETY: the function only reads the two texts, and keeps no pointer to them.
        unsafe { print_gameplay_costs(script.as_ptr(), script.len(), peer.as_ptr(), open) };
    }
    // SAFETY: it takes nothing.
    unsafe { print_hook_costs() };
    // SAFETY: the path ends with a zero.
    unsafe { print_reload_costs(concat!(env!("OUT_DIR"), "/Enemy.luau\0").as_ptr().cast()) };
    Ok(())
}
