//! What the shop sells, and how it delivers.

use serde::Serialize;

use crate::Money;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Product {
    /// Its page is `/products/{slug}`.
    pub(crate) slug: &'static str,
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) price: Money,
    pub(crate) stock: u32,
}

const fn product(slug: &'static str, name: &'static str, cents: u64, stock: u32, about: &'static str) -> Product {
    Product { slug, name, about, price: Money(cents), stock }
}

pub(crate) const PRODUCTS: [Product; 8] = [
    product("linen-notebook", "Linen notebook", 1450, 240, "192 dotted pages, sewn so that they lie flat."),
    product("fountain-pen", "Fountain pen", 3800, 85, "A medium steel nib, with a converter for bottled ink."),
    product("desk-lamp", "Desk lamp", 6400, 42, "A warm, dimmable light on a jointed arm."),
    product("pencil-set", "Pencil set", 920, 310, "Three cedar pencils: hard, medium and soft."),
    product("stoneware-mug", "Stoneware mug", 1600, 120, "Holds 350 ml and is hard to knock over."),
    product("ink-bottle", "Ink bottle", 1175, 160, "50 ml of a deep blue that dries quickly."),
    product("envelope-pack", "Envelope pack", 680, 400, "Twenty-five heavy envelopes in recycled paper."),
    product("wall-clock", "Wall clock", 4500, 0, "A silent movement in a beech frame."),
];

#[derive(Serialize)]
pub(crate) struct Delivery {
    pub(crate) value: &'static str,
    pub(crate) name: &'static str,
    pub(crate) fee: Money,
}

pub(crate) const DELIVERIES: [Delivery; 3] = [
    Delivery { value: "standard", name: "Standard", fee: Money(0) },
    Delivery { value: "express", name: "Express", fee: Money(600) },
    Delivery { value: "collect", name: "Collect", fee: Money(0) },
];
