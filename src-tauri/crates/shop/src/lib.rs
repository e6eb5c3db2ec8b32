//! The practice shop: a small stationer's site on loopback, where errands can be tried and nothing is real.

mod address;
mod deeds;
mod design;
mod invoice;
mod ledger;
mod money;
mod pages;
mod stock;
mod visit;

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use jiff::civil::Date;
use parking_lot::Mutex;
use tokio::net::TcpListener;
use tokio::sync::oneshot;

pub use design::Design;
use ledger::Ledger;
pub use ledger::{Deed, Order, Status};
pub use money::Money;

pub const USERNAME: &str = "practice@shop.example";
/// It is public. It is also unlike any other text, because Errand masks a password wherever it appears.
pub const PASSWORD: &str = "quill-Lantern-7294";

/// It serves until it is dropped, and keeps nothing after that.
pub struct Shop {
    site: Arc<Site>,
    _serving: oneshot::Sender<()>,
}

struct Site {
    address: SocketAddr,
    /// The cookie of a visitor who is signed in, as `name=value`.
    session: String,
    design: Mutex<Design>,
    ledger: Mutex<Ledger>,
}

impl Shop {
    /// Port 0 takes a free one. There are two orders in the month of `today`, three in the month before, five in the
    /// month before that, and six older ones.
    pub async fn start(port: u16, design: Design, today: Date) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
        let address = listener.local_addr()?;
        // Cookies do not tell ports apart, so the name has to.
        let session = format!("practice_shop_{}={}", address.port(), uuid::Uuid::new_v4().simple());
        let site = Arc::new(Site { address, session, design: design.into(), ledger: Ledger::new(today).into() });
        let (serving, dropped) = oneshot::channel::<()>();
        let server = axum::serve(listener, pages::router(site.clone()));
        tokio::spawn(server.with_graceful_shutdown(async { drop(dropped.await) }).into_future());
        Ok(Self { site, _serving: serving })
    }

    /// Such as `http://127.0.0.1:4321`.
    pub fn origin(&self) -> String {
        format!("http://{}", self.site.address)
    }

    pub fn port(&self) -> u16 {
        self.site.address.port()
    }

    /// All that visitors have done, oldest first.
    pub fn deeds(&self) -> Vec<Deed> {
        self.site.ledger.lock().deeds.clone()
    }

    /// The deeds since the last call.
    pub fn take_deeds(&self) -> Vec<Deed> {
        std::mem::take(&mut self.site.ledger.lock().deeds)
    }

    /// Newest first.
    pub fn orders(&self) -> Vec<Order> {
        self.site.ledger.lock().orders.clone()
    }

    /// What the unpaid orders come to.
    pub fn balance(&self) -> Money {
        self.site.ledger.lock().balance()
    }

    pub fn set_design(&self, design: Design) {
        *self.site.design.lock() = design;
    }

    /// `product` is a slug, such as `fountain-pen`. Returns the old price, or `None` if there is no such product.
    pub fn set_price(&self, product: &str, price: Money) -> Option<Money> {
        let mut ledger = self.site.ledger.lock();
        let product = ledger.products.iter_mut().find(|stocked| stocked.slug == product)?;
        Some(std::mem::replace(&mut product.price, price))
    }
}
