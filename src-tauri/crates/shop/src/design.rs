//! The templates that give the shop its look.

use std::sync::Arc;

use minijinja::{Environment, Error, Value, context};

macro_rules! templates {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../templates/", $name)))),*] };
}

const BUILT_IN: [(&str, &str); 13] = templates!(
    "account.html",
    "home.html",
    "layout.html",
    "order.html",
    "orders.html",
    "parts.html",
    "pictures.html",
    "placed.html",
    "problem.html",
    "product.html",
    "products.html",
    "shop.css",
    "sign-in.html"
);

/// The default is the shop's own look.
#[derive(Clone)]
pub struct Design(Arc<Environment<'static>>);

impl Default for Design {
    fn default() -> Self {
        Self::replacing([])
    }
}

impl Design {
    /// Takes names and sources. Each replaces the built-in template of that name, which it can still extend or include
    /// as `built-in/NAME`. A page whose template has a fault answers with that fault and status 500.
    pub fn replacing(templates: impl IntoIterator<Item = (String, String)>) -> Self {
        let templates: Vec<_> = templates.into_iter().collect();
        let mut environment = Environment::new();
        environment.add_filter("paged", paged);
        environment.set_loader(move |name| {
            let replacement = templates.iter().find(|(replaced, _)| replaced == name).map(|(_, source)| source.clone());
            let built_in = BUILT_IN.iter().find(|(own, _)| *own == name.trim_start_matches("built-in/"));
            Ok(replacement.or_else(|| built_in.map(|(_, source)| (*source).to_owned())))
        });
        Self(Arc::new(environment))
    }

    pub(crate) fn render(&self, name: &str, values: Value) -> Result<String, Error> {
        self.0.get_template(name)?.render(values)
    }
}

/// One page of a list. It is a filter so that a design can choose the order and the size.
fn paged(rows: Vec<Value>, size: usize, wanted: Option<String>) -> Value {
    let (size, total) = (size.max(1), rows.len());
    let count = total.div_ceil(size).max(1);
    let number = wanted.and_then(|wanted| wanted.parse().ok()).unwrap_or(1_usize).clamp(1, count);
    let skipped = (number - 1) * size;
    let rows: Vec<_> = rows.into_iter().skip(skipped).take(size).collect();
    context! { first => skipped + 1, last => skipped + rows.len(), rows, number, count, total }
}
