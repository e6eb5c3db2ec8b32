//! Tells the controls of a CAPTCHA, which are the person's to work.

use crate::Control;
use crate::site::covers;

/// These serve nothing else in a frame.
const HOSTS: [&str; 4] = ["challenges.cloudflare.com", "funcaptcha.com", "captcha-delivery.com", "frcapi.com"];
/// The frames of reCAPTCHA, hCaptcha and Arkose, whose hosts have ordinary pages too.
const PATHS: [&str; 5] = ["/recaptcha/api2/", "/recaptcha/enterprise/", "/hcaptcha.html", "/fc/assets/", "/fc/gc/"];
const CLAIMS: [&str; 5] = ["not a robot", "i am human", "i'm human", "you are human", "you are a human"];

pub(crate) fn is_captcha(control: &Control) -> bool {
    let (page, name) = (&control.page, control.name.to_lowercase().replace('’', "'"));
    // A form in which a site's owner enters the service's key is not one.
    let wants_answer = name.contains("captcha") && !name.contains("key") && !name.contains("secret");
    HOSTS.iter().any(|host| covers(host, page))
        || PATHS.iter().any(|path| page.path().contains(path))
        || (control.role == "textbox" && wants_answer)
        || (matches!(&*control.role, "checkbox" | "button") && CLAIMS.iter().any(|claim| name.contains(claim)))
}
