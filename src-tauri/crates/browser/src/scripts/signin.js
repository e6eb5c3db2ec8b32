// Finds a sign-in form, and fills it by setting the fields themselves, so that no change of focus can divert a secret.

const CODE_FIELD = /one.?time|otp|2fa|mfa|two.?factor|authenticator/i;
/** Beside a password these mean a company's code or a CAPTCHA, so they count only on a screen of their own. */
const LONE_CODE_FIELD = /verif|authenticat|\b(code|token|código|codice|kod)\b|код|验证码|コード/i;
const OTHER_CODE = /promo|coupon|zip|post|gift|voucher|discount|captcha|cv[vc]|country|area|recover|backup|search/i;
const SENT_CODE =
  /\bsms\b|text message|\b(sent|texted|e-?mailed)\b|gesendet|geschickt|envoyé|enviado|inviato|短信|送信しました/i;
const USER_FIELD = /user|login|e.?mail|account|identifier|phone|benutzer|utilisateur|usu[aá]rio|utente/i;
const SIGN_IN_WORDS =
  /sign.?[io]n|log.?[io]n|welcome back|\b(auth|sso)|anmeld|connexion|connecter|iniciar|entrar|acced|inlog|zaloguj|giriş|вход|войти|登录|登入|ログイン|로그인|الدخول|लॉग/i;
const SIGN_UP_WORDS =
  /regist|sign.?up|create|\bjoin\b|new (customer|user|here)|neu(er)? (hier|kunde)|neukunde|erstellen|inscri|créer|crear|criar|cadastr|rejestr|kayıt|регистр|注册|註冊|新規|会員登録|회원가입/i;
const ONWARD_WORDS = /next|continue|verify|submit|confirm|weiter|suivant|siguiente|avanti|далее|下一步|次へ|다음/i;
const ASIDE_WORDS = /forgot|reset|cancel|\bback\b|show|resend|passkey|with /i;

/** @param {HTMLInputElement} field */
function cluesOf(field) {
  return [field.autocomplete, field.name, field.id, nameOf(field, "textbox")].join(" ").replaceAll("_", " ");
}

/** One field, or a row of boxes. @param {HTMLInputElement[]} fields @param {boolean} alone No password is asked for. */
function codeFields(fields, alone) {
  const boxes = fields.filter((field) => field.maxLength === 1);
  if (boxes.length >= 4 && boxes.length <= 10) return boxes;
  /** @param {RegExp} words */
  const named = (words) =>
    fields.filter((field) => field.type !== "email" && words.test(cluesOf(field)) && !OTHER_CODE.test(cluesOf(field)));
  const sure = named(CODE_FIELD);
  const found = sure.length || !alone ? sure : named(LONE_CODE_FIELD);
  if (found.length >= 4) return found;
  return sure.length || fields.length <= 2 ? found.slice(0, 1) : [];
}

/** The control that carries a field's form on. Some pages have one form for everything, or none. @param {HTMLInputElement} field */
function signInButton(field) {
  /** @param {Element} at */
  const presses = (at) => {
    const role = controlRole(at);
    if (role) return role === "button" || (role === "link" && !destinationOfLink(at));
    return (
      !at.childElementCount &&
      (listensFor(at) === "press" || getComputedStyle(at).cursor === "pointer") &&
      !nearest(at, controlRole)
    );
  };
  const own = field.form ? [...formProperty(field.form, "elements")] : [];
  for (const around of [...smallAncestors(field).take(6), null]) {
    const buttons = [...(around ? descendants(around) : own)]
      .filter((at) => at.checkVisibility() && presses(at) && (!formOf(at) || formOf(at) === field.form))
      .filter((at) => isAfter(at, field) || at.hasAttribute("form") || at.getRootNode() !== field.getRootNode())
      .map((button) => ({ button, name: nameOf(button, "button") }))
      .filter(({ name }) => name.length < 40 && !ASIDE_WORDS.test(name));
    const [submitter] = buttons.filter(({ button }) => isSubmitter(button));
    const found =
      buttons.find(({ button, name }) => SIGN_IN_WORDS.test(name) && (!submitter || isSubmitter(button))) ??
      submitter ??
      buttons.find(({ name }) => ONWARD_WORDS.test(name));
    if (found) return found;
  }
  return undefined;
}

/** Above 0 if the words around a field speak of signing in, and below 0 if of signing up. @param {HTMLInputElement} field */
function signInScore(field) {
  const action = signInButton(field)?.name ?? "";
  const place = headingAbove(field) || document.title;
  for (const [weight, words] of /** @type {const} */ ([
    [2, action],
    [1, place],
  ])) {
    if (SIGN_IN_WORDS.test(words)) return weight;
    if (SIGN_UP_WORDS.test(words)) return -weight;
  }
  return 0;
}

/** A form that sets a password has two fields for it, or says so. @param {HTMLInputElement[]} fields */
function passwordField(fields) {
  const passwords = fields.filter((field) => field.type === "password" && !CODE_FIELD.test(cluesOf(field)));
  /** @param {HTMLInputElement} field */
  const score = (field) => {
    const repeated = passwords.some((other) => other !== field && other.form === field.form && other.form);
    const stated = field.autocomplete === "current-password" ? 3 : 0;
    // Some sign-in forms claim a new password only to keep browsers from filling it.
    return repeated ? -1 : stated || signInScore(field) - (field.autocomplete === "new-password" ? 0.5 : 0);
  };
  const scored = passwords.map((field) => ({ field, score: score(field) })).filter(({ score }) => score >= 0);
  return scored.sort((a, b) => b.score - a.score)[0]?.field;
}

/** On a screen with no password, an address may as well be for a newsletter. @param {HTMLInputElement} field */
function beginsSignIn(field) {
  if (/username/.test(field.autocomplete)) return signInScore(field) >= 0;
  const action = signInButton(field)?.name ?? "";
  const placed =
    signInScore(field) > 0 ||
    (signInScore(field) === 0 && SIGN_IN_WORDS.test(`${location.pathname} ${document.title}`));
  const onward = !action || SIGN_IN_WORDS.test(action) || ONWARD_WORDS.test(action);
  return placed && onward && (field.type === "email" || USER_FIELD.test(cluesOf(field)));
}

function findSignIn() {
  // An empty field that is read-only until it is focused is another way of keeping browsers out.
  const fields = /** @type {HTMLInputElement[]} */ (
    [...descendants(document)].filter((at) => at instanceof HTMLInputElement && isTextInput(at))
  ).filter(
    (field) =>
      !field.disabled &&
      !(field.readOnly && field.value && field.type !== "password") &&
      purposeOf(field) !== "search" &&
      isShown(field),
  );
  const password = passwordField(fields);
  const own = password ? fields.filter((field) => field.form === password.form && field !== password) : fields;
  const code = codeFields(own, !password);
  const names = own.filter((field) => /^(text|email|tel)$/.test(field.type) && !code.includes(field));
  let username;
  if (password) {
    const before = names.filter((field) => isAfter(password, field) || field.getRootNode() !== password.getRootNode());
    const stated = before.findLast((field) => /username/.test(field.autocomplete));
    username = stated ?? before.findLast((field) => USER_FIELD.test(cluesOf(field))) ?? before.at(-1);
  } else if (!code.length) {
    const unpaired = names.filter(
      (name) => !fields.some((field) => field.type === "password" && field.form === name.form),
    );
    username = unpaired.find(beginsSignIn);
  }
  const last = password ?? code.at(-1) ?? username;
  if (!last) return null;
  const button = signInButton(last)?.button;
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
  const around = form.code.length ? [...smallAncestors(form.last).take(4)].at(-1) : undefined;
  const words = around ? seenText(around, 1000) : "";
  const sentCode = SENT_CODE.test(words) && !/authenticat(or|ion) app/i.test(words);
  const asks = { username: !!form.username, password: !!form.password, code: form.code.length > 0, sentCode };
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
  field.blur();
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
