use serde_json::Value;

/// The output of `mirrorc model`. It is kept as JSON, so that the tests check the format that users
/// see.
#[derive(Clone, Debug, PartialEq)]
pub struct Model(pub Value);

impl Model {
    pub fn type_names(&self) -> Vec<&str> {
        names(&self.0["types"])
    }

    #[track_caller]
    pub fn ty(&self, name: &str) -> &Value {
        named(&self.0["types"], name)
    }

    #[track_caller]
    pub fn property(&self, ty: &str, name: &str) -> &Value {
        named(&self.ty(ty)["properties"], name)
    }

    /// The names in one list of a type: `properties`, `functions`, `enumerators` or `bases`.
    #[track_caller]
    pub fn names(&self, ty: &str, list: &str) -> Vec<&str> {
        names(&self.ty(ty)[list])
    }
}

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap()).collect()
}

#[track_caller]
fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    match list.as_array().unwrap().iter().find(|item| item["name"] == name) {
        Some(item) => item,
        None => panic!("no `{name}` among {:?}", names(list)),
    }
}
