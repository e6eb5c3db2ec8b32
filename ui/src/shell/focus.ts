// The two fields that shortcuts and other panels send the focus to.

export const COMPOSER_ID = "composer";
export const SEARCH_ID = "thread-search";

export function focusField(id: typeof COMPOSER_ID | typeof SEARCH_ID) {
  document.getElementById(id)?.focus();
}
