//! The practice shop, in its own design and in the redesigns that a routine has to survive or stop at.

use errand_shop::{Design, Shop};
use jiff::ZonedDateTime;

/// On a free port, with orders up to today.
pub async fn start() -> Shop {
    Shop::start(0, Design::default(), ZonedDateTime::now().date()).await.unwrap()
}
