// Finds a sign-in form, and fills it by setting the fields themselves, so that no change of focus can divert a secret.

const CODE_FIELD =
  /one.?time|otp|2fa|mfa|two.?factor|authenticat|verif|\b(code|token|código|codice|kod)\b|код|验证码|コード/i;
const OTHER_CODE = /promo|coupon|zip|post|gift|voucher|discount|captcha|cv[vc]|country|area|recover|backup|search/i;
const USER_FIELD = /user|login|e.?mail|account|identifier|phone|benutzer|utilisateur|usu[aá]rio|utente/i;
const SIGN_IN_WORDS =
  /sign.?[io]n|log.?[io]n|auth|sso|anmeld|connexion|connecter|iniciar|entrar|acced|inlog|zaloguj|giriş|вход|войти|登录|登入|ログイン|로그인|الدخول|लॉग/i;
const ONWARD_WORDS = /next|continue|verify|submit|confirm|weiter|suivant|siguiente|avanti|далее|下一步|次へ|다음/i;
const ASIDE_WORDS = /forgot|reset|cancel|back|register|sign.?up|create|show|resend|passkey|with /i;

/** @param {HTMLInputElement} field */
function cluesOf(field) {
  return [field.autocomplete, field.name, field.id, nameOf(field, "textbox")].join(" ").replaceAll("_", " ");
}

/** One field, or a row of boxes. @param {HTMLInputElement[]} fields */
function codeFields(fields) {
  const boxes = fields.filter((field) => field.maxLength === 1);
  if (boxes.length >= 4 && boxes.length <= 10) return boxes;
  const named = fields.filter((field) => {
    const clues = cluesOf(field);
    const plain = field.type !== "password" && field.type !== "email" && !OTHER_CODE.test(clues);
    return field.autocomplete === "one-time-code" || (plain && CODE_FIELD.test(clues));
  });
  if (named.length >= 4) return named;
  // Among other fields, a "code" is some other kind.
  return named.filter((field) => fields.length <= 2 || field.autocomplete === "one-time-code").slice(0, 1);
}

/** A form that sets a password has two fields for it. @param {HTMLInputElement[]} fields */
function passwordField(fields) {
  const passwords = fields.filter((field) => field.type === "password" && field.autocomplete !== "one-time-code");
  /** @param {HTMLInputElement} field @param {HTMLInputElement[]} among */
  const company = (field, among) => among.filter((other) => other.form === field.form).length;
  /** @param {HTMLInputElement} field */
  const doubt = (field) =>
    company(field, fields) + ({ "current-password": -9, "new-password": 2 }[String(field.autocomplete)] ?? 0);
  const alone = passwords.filter((field) => company(field, passwords) === 1 && (doubt(field) < 5 || !field.form));
  return alone.sort((a, b) => doubt(a) - doubt(b))[0];
}

/** @param {HTMLInputElement} field */
function signInButton(field) {
  const scopes = field.form ? [[...formProperty(field.form, "elements")]] : [];
  for (const around of smallAncestors(field).take(5)) scopes.push([...descendants(around)]);
  for (const scope of scopes) {
    const buttons = scope
      .filter(
        (at) => controlRole(at) === "button" && at.checkVisibility() && (!formOf(at) || formOf(at) === field.form),
      )
      .map((button) => ({ button, name: nameOf(button, "button") }))
      .filter(({ name }) => !ASIDE_WORDS.test(name));
    const worded = buttons.find(({ name }) => SIGN_IN_WORDS.test(name) || ONWARD_WORDS.test(name));
    const found = buttons.find(({ button }) => isSubmitter(button)) ?? worded;
    if (found) return found.button;
  }
  return undefined;
}

function findSignIn() {
  const fields = /** @type {HTMLInputElement[]} */ (
    [...descendants(document)].filter((at) => at instanceof HTMLInputElement && isTextInput(at))
  ).filter((field) => !field.disabled && !field.readOnly && purposeOf(field) !== "search" && isShown(field));
  const password = passwordField(fields);
  const own = password ? fields.filter((field) => field.form === password.form && field !== password) : fields;
  const code = codeFields(own);
  const names = own.filter((field) => /^(text|email|tel)$/.test(field.type) && !code.includes(field));
  const stated = names.find((field) => /username/.test(field.autocomplete));
  let username = stated;
  if (password) {
    const before = names.filter((field) => isAfter(password, field) || field.getRootNode() !== password.getRootNode());
    username ??= before.findLast((field) => USER_FIELD.test(cluesOf(field))) ?? before.at(-1);
  } else if (!code.length && !fields.some((field) => field.type === "password")) {
    // An address on its own may be for a newsletter.
    username ??= names.find((field) => {
      const button = signInButton(field);
      const action = button ? nameOf(button, "button") : "";
      const place = `${location.pathname} ${document.title} ${headingAbove(field)}`;
      const signsIn =
        SIGN_IN_WORDS.test(action) || (SIGN_IN_WORDS.test(place) && (!action || ONWARD_WORDS.test(action)));
      return signsIn && (field.type === "email" || USER_FIELD.test(cluesOf(field)));
    });
  } else {
    username = undefined;
  }
  const last = password ?? code.at(-1) ?? username;
  if (!last) return null;
  const button = signInButton(last);
  const action = last.form && URL.parse(destinationOf(last.form, button).action);
  return {
    username,
    password,
    code,
    last,
    button,
    action: action?.protocol.startsWith("http") ? action.origin : origin,
  };
}

function describeSignIn() {
  const form = findSignIn();
  if (!form) return null;
  const asks = { username: !!form.username, password: !!form.password, code: form.code.length > 0 };
  return { origin, action: form.action, asks, field: refFor(form.last, "element", "") };
}

/** @param {HTMLInputElement} field @param {string} text @param {() => boolean} isSafe Asked last, as focusing runs the page's scripts. */
function setField(field, text, isSafe) {
  field.focus();
  field.dispatchEvent(new KeyboardEvent("keydown", { bubbles: true, composed: true }));
  if (!field.isConnected || field.ownerDocument !== document || !isSafe()) return false;
  field.value = text;
  field.dispatchEvent(new InputEvent("input", { bubbles: true, composed: true, inputType: "insertText", data: text }));
  field.dispatchEvent(new KeyboardEvent("keyup", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
  return true;
}

/**
 * Fills the form only while it is the one that was described.
 * @param {{ origin: string, action: string, username: string | null, password: string | null, code: string | null }} filling
 */
async function fillSignIn({ username, password, code, ...expected }) {
  const isSame = () => origin === expected.origin && findSignIn()?.action === expected.action;
  const changed = { obstacle: { kind: "stale", detail: "it changed while it was being filled in" } };
  const name = findSignIn()?.username;
  if (name && username && name.value !== username && !setField(name, username, isSame)) return changed;
  await nextTask();
  const field = findSignIn()?.password;
  if (password !== null) {
    if (!field) return changed;
    keepSecrets([password]);
    secretFields.add(field);
    if (!setField(field, password, () => field.type === "password" && isSame())) return changed;
  }
  const boxes = code === null ? [] : (findSignIn()?.code ?? []);
  if (code !== null) keepSecrets([code]);
  for (const [index, box] of boxes.entries()) {
    secretFields.add(box);
    if (!setField(box, (boxes.length > 1 ? code?.[index] : code) ?? "", () => origin === expected.origin))
      return changed;
    await nextTask();
  }
  return {};
}

/** How to submit the form, unless it has submitted itself. @param {number} ref */
function signInSubmitter(ref) {
  const form = findSignIn();
  if (!form || form.last !== bindings.get(ref)?.element.deref()) return null;
  form.last.focus();
  return { button: form.button && refFor(form.button, "element", "") };
}
