//! Controls as real sites word them.

use errand_protocol::Consequence::{Account, Delete, Order, Pay, Post, Send};

use super::*;
use crate::{Field, Form};

fn control(role: &str, name: &str) -> Control {
    Control {
        page: "https://shop.example/page".parse().unwrap(),
        role: role.to_owned(),
        name: name.to_owned(),
        link: None,
        heading: String::new(),
        dialog: String::new(),
        form: None,
        fields: Vec::new(),
        amounts: Vec::new(),
        record: String::new(),
    }
}

fn submit(name: &str, method: &str, action: &str, kinds: &[FieldKind]) -> Control {
    let button = control("button", name);
    let fields = kinds.iter().map(|kind| Field { label: "A".to_owned(), value: "b".to_owned(), kind: *kind }).collect();
    Control { form: Some(Form { action: button.page.join(action).ok(), posts: method == "post" }), fields, ..button }
}

#[test]
fn buttons_are_known_by_their_words_in_many_languages() {
    let cases = [
        (Pay, "Pay $41.20|Jetzt bezahlen|Payer maintenant|Pagar|ÖDEME YAP|Оплатить 500 ₽|ادفع الآن|立即支付|결제하기"),
        (
            Order,
            "Place your order|Order|Upgrade to Pro – $12/month|Rent HD €3,99|Zahlungspflichtig bestellen|Acheter|Kup teraz|अभी खरीदें|注文を確定する",
        ),
        (Send, "Send|paper-plane|Nachricht senden|Envoyer|Invia|Wyślij|Отправить|送信"),
        (Post, "Post|Publish now|Veröffentlichen|Publicar|发布"),
        (Delete, "Delete|trash|Yes, remove it|Löschen|Supprimer|Excluir|Verwijderen|SİL|削除する"),
        (Account, "Change password|Cancel subscription|Passwort ändern|Résilier|注销账号"),
    ];
    for (consequence, names) in cases {
        for name in names.split('|') {
            assert_eq!(consequence_of(&control("button", name)), Some(consequence), "{name}");
        }
    }
}

#[test]
fn ordinary_buttons_are_not() {
    let names = "Search|Next|Add to cart|Checkout|Order history|Sort order|Order 1000|Remove filter|PayPal|Sender|\
        Postcode|Accept all|Save|OK|Sign in|Reply|Weiter|Ordina per prezzo|購入履歴|支付方式";
    for name in names.split('|') {
        assert_eq!(consequence_of(&control("button", name)), None, "{name}");
    }
    assert_eq!(consequence_of(&control("radio", "Pay now")), None);
}

#[test]
fn a_link_counts_only_if_its_address_acts() {
    let link = |name, address| {
        let link = control("link", name);
        consequence_of(&Control { link: link.page.join(address).ok(), ..link })
    };
    assert_eq!(link("Delete", "/mail?do=x&id=7"), Some(Delete));
    assert_eq!(link("Buy now", "/buy"), Some(Order));
    assert_eq!(consequence_of(&control("link", "Delete")), Some(Delete));
    assert_eq!(link("remove()", "/3/library/os.html#os.remove"), None);
    assert_eq!(link("How to delete a file in Python", "/questions/123"), None);
    assert_eq!(link("Buy", "https://other.example/?q=1"), None);
    assert_eq!(link("Trash", "/mail?folder=trash"), None);
    assert_eq!(link("Send feedback", "/contact"), None);
}

#[test]
fn a_form_is_known_by_what_it_holds_and_where_it_goes() {
    use FieldKind::{Card, Line, NewPassword, Password, Search, Text};
    for (control, consequence) in [
        (submit("Jatka", "post", "/x", &[Card]), Some(Pay)),
        (submit("Jatka", "post", "/transfer.php", &[Line]), Some(Pay)),
        (submit("Jatka", "post", "/x", &[Password, NewPassword]), Some(Account)),
        (submit("Save", "post", "/doku.php", &[Text]), Some(Post)),
        (submit("Submit", "post", "/x", &[Line]), Some(Send)),
        (submit("Preview", "post", "/doku.php", &[Text]), None),
        (submit("Enviar", "post", "/login", &[Line, Password]), None),
        (submit("Submit", "post", "/account/login", &[Line, Password]), None),
        (submit("Submit", "get", "/x", &[Line]), None),
        (submit("Go", "post", "/x", &[Search]), None),
        (submit("Continue", "post", "/checkout/address", &[Line, Line]), None),
    ] {
        assert_eq!(consequence_of(&control), consequence, "{control:?}");
    }
}

#[test]
fn a_vague_button_is_known_by_its_surroundings() {
    let in_dialog = |words: &str| consequence_of(&Control { dialog: words.to_owned(), ..control("button", "OK") });
    assert_eq!(in_dialog("Really delete 3 files?"), Some(Delete));
    assert_eq!(in_dialog("We use cookies and send data to partners."), None);
    let under = |heading: &str, control| consequence_of(&Control { heading: heading.to_owned(), ..control });
    assert_eq!(under("Account settings", control("button", "Save")), Some(Account));
    assert_eq!(under("Sicherheit", control("switch", "Zwei Faktoren")), Some(Account));
    assert_eq!(under("Filters", control("switch", "In stock")), None);
    let total = vec!["Total 41.20 €".to_owned()];
    assert_eq!(under("Review your order", Control { amounts: total, ..control("button", "Confirm") }), Some(Pay));
}
