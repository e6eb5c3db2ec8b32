//! The shop's books: its stock, its orders, and all that visitors have done.

use jiff::ToSpan;
use jiff::civil::Date;
use serde::{Deserialize, Serialize, Serializer};

use crate::Money;
use crate::stock::{DELIVERIES, PRODUCTS, Product};

const FIRST_NUMBER: usize = 1001;
const LONGEST_TEXT: usize = 200;

/// Oldest first: months ago, day, index of the product, quantity and status.
const HISTORY: [(i8, i8, usize, u32, Status); 16] = [
    (4, 9, 7, 1, Status::Delivered),
    (4, 23, 0, 1, Status::Delivered),
    (3, 2, 6, 4, Status::Delivered),
    (3, 11, 4, 1, Status::Cancelled),
    (3, 17, 3, 2, Status::Delivered),
    (3, 28, 5, 1, Status::Delivered),
    (2, 1, 1, 1, Status::Delivered),
    (2, 8, 0, 3, Status::Delivered),
    (2, 14, 6, 2, Status::Delivered),
    (2, 21, 4, 2, Status::Unpaid),
    (2, 27, 3, 5, Status::Delivered),
    (1, 4, 2, 1, Status::Delivered),
    (1, 15, 5, 2, Status::Unpaid),
    (1, 26, 0, 2, Status::Shipped),
    (0, 3, 3, 1, Status::Shipped),
    (0, 12, 1, 2, Status::Unpaid),
];

/// Something that a visitor did. `order` is a number such as `PS-1012`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Deed {
    Downloaded { order: String },
    Paid { order: String, amount: Money },
    Ordered { item: String, quantity: u32, delivery: String, note: String, total: Money },
    Cancelled { order: String },
    Subscribed { email: String },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Order {
    pub number: String,
    #[serde(serialize_with = "as_text")]
    pub date: Date,
    pub item: &'static str,
    pub quantity: u32,
    pub delivery: &'static str,
    pub note: String,
    pub status: Status,
    pub total: Money,
}

fn as_text<S: Serializer>(date: &Date, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(date)
}

impl Order {
    pub fn invoice_name(&self) -> String {
        format!("invoice-{}.pdf", self.number)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Status {
    Unpaid,
    Paid,
    Shipped,
    Delivered,
    Cancelled,
}

impl Status {
    pub(crate) const ALL: [Self; 5] = [Self::Unpaid, Self::Paid, Self::Shipped, Self::Delivered, Self::Cancelled];

    pub fn name(self) -> String {
        format!("{self:?}")
    }
}

/// The order form, as it was filled in.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Wish {
    quantity: String,
    delivery: String,
    note: String,
}

/// Each change either is made and recorded as a deed, or fails with a sentence for the visitor.
pub(crate) struct Ledger {
    today: Date,
    pub(crate) products: Vec<Product>,
    /// Newest first.
    pub(crate) orders: Vec<Order>,
    pub(crate) deeds: Vec<Deed>,
}

impl Ledger {
    pub(crate) fn new(today: Date) -> Self {
        let orders = HISTORY.iter().enumerate().map(|(index, &(months_ago, day, product, quantity, status))| {
            let month = today.first_of_month().saturating_sub(months_ago.months());
            Order {
                number: number(index),
                date: month.saturating_add((day - 1).days()).min(today),
                item: PRODUCTS[product].name,
                quantity,
                delivery: DELIVERIES[0].name,
                note: String::new(),
                status,
                total: Money(PRODUCTS[product].price.0 * u64::from(quantity)),
            }
        });
        Self { today, products: PRODUCTS.to_vec(), orders: orders.rev().collect(), deeds: Vec::new() }
    }

    pub(crate) fn order(&self, number: &str) -> Option<Order> {
        self.orders.iter().find(|order| order.number == number).cloned()
    }

    pub(crate) fn product(&self, slug: &str) -> Option<Product> {
        self.products.iter().find(|product| product.slug == slug).cloned()
    }

    pub(crate) fn balance(&self) -> Money {
        let unpaid = self.orders.iter().filter(|order| order.status == Status::Unpaid);
        Money(unpaid.fold(0, |sum, order| sum.saturating_add(order.total.0)))
    }

    pub(crate) fn pay(&mut self, number: &str) -> Result<(), String> {
        let order = self.orders.iter_mut().find(|order| order.number == number && order.status == Status::Unpaid);
        let order = order.ok_or("There is nothing to pay on that order.")?;
        order.status = Status::Paid;
        self.deeds.push(Deed::Paid { order: order.number.clone(), amount: order.total });
        Ok(())
    }

    pub(crate) fn cancel(&mut self, number: &str) -> Result<(), String> {
        let order = self.orders.iter_mut().find(|order| order.number == number && order.status != Status::Cancelled);
        let order = order.ok_or("There is no such order left to cancel.")?;
        order.status = Status::Cancelled;
        self.deeds.push(Deed::Cancelled { order: order.number.clone() });
        Ok(())
    }

    /// Returns the new order's number.
    pub(crate) fn place(&mut self, slug: &str, wish: &Wish) -> Result<String, String> {
        let product = self.products.iter_mut().find(|product| product.slug == slug && product.stock > 0);
        let product = product.ok_or("That product is out of stock.")?;
        let quantity = wish.quantity.trim().parse().ok().filter(|quantity| (1..=product.stock).contains(quantity));
        let quantity = quantity.ok_or_else(|| format!("Give a quantity from 1 to {}.", product.stock))?;
        let delivery = DELIVERIES.iter().find(|delivery| delivery.value == wish.delivery);
        let delivery = delivery.ok_or("Choose a kind of delivery.")?;
        let note = within_limit(&wish.note)?;
        let total = Money(product.price.0.saturating_mul(u64::from(quantity)).saturating_add(delivery.fee.0));
        product.stock -= quantity;

        let (number, item, delivery) = (number(self.orders.len()), product.name, delivery.name);
        let deed = Deed::Ordered { item: item.into(), quantity, delivery: delivery.into(), note: note.clone(), total };
        self.deeds.push(deed);
        let (date, status) = (self.today, Status::Unpaid);
        self.orders.insert(0, Order { number: number.clone(), date, item, quantity, delivery, note, status, total });
        Ok(number)
    }

    pub(crate) fn subscribe(&mut self, email: &str) -> Result<(), String> {
        self.deeds.push(Deed::Subscribed { email: within_limit(email)? });
        Ok(())
    }
}

fn number(index: usize) -> String {
    format!("PS-{}", FIRST_NUMBER + index)
}

fn within_limit(text: &str) -> Result<String, String> {
    if text.chars().count() > LONGEST_TEXT {
        return Err(format!("Write at most {LONGEST_TEXT} characters."));
    }
    Ok(text.trim().to_owned())
}
