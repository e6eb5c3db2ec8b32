//! Holds the browser to the policy, and converts what it reads of a control into the policy's terms.

use errand_browser::Limits;
use errand_policy::{Control, Field, FieldKind, Form, Requester, Rules};
use errand_vault::Redactor;
use url::Url;

pub struct PolicyLimits {
    pub rules: Rules,
    pub redactor: Redactor,
}

impl Limits for PolicyLimits {
    fn refusal(&self, url: &Url, pages: Option<&[Url]>) -> Option<String> {
        self.rules.refusal_of(url, pages.map_or(Requester::Person, Requester::Pages))
    }

    fn socket_patterns(&self) -> Vec<(String, bool)> {
        self.rules.socket_patterns()
    }

    fn is_weighty(&self, control: &errand_browser::Control) -> bool {
        to_policy(control.clone()).is_none_or(|control| self.rules.is_weighty(&control))
    }

    fn has_secrets(&self) -> bool {
        !self.redactor.is_empty()
    }

    fn reveals_secret(&self, text: &str) -> bool {
        self.redactor.finds_in(text)
    }
}

pub(super) fn to_policy(control: errand_browser::Control) -> Option<Control> {
    let errand_browser::Control { page, role, name, link, heading, dialog, form, fields, amounts, record } = control;
    let field = |errand_browser::Field { label, value, kind }| {
        let kind = match kind.as_str() {
            "text" => FieldKind::Text,
            "search" => FieldKind::Search,
            "password" => FieldKind::Password,
            "new_password" => FieldKind::NewPassword,
            "card" => FieldKind::Card,
            "file" => FieldKind::File,
            "hidden" => FieldKind::Hidden,
            _ => FieldKind::Line,
        };
        Field { label, value, kind }
    };
    Some(Control {
        page: Url::parse(&page).ok()?,
        link: link.and_then(|link| Url::parse(&link).ok()),
        form: form.map(|form| Form { action: Url::parse(&form.action).ok(), posts: form.posts }),
        fields: fields.into_iter().map(field).collect(),
        role,
        name,
        heading,
        dialog,
        amounts,
        record,
    })
}
