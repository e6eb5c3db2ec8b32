// The controls that shortcuts and other panels send the focus to.

export const COMPOSER_ID = "composer";
export const SEARCH_ID = "thread-search";
export const PAGE_ID = "page-keys";
export const ADDRESS_ID = "page-address";
export const HAND_BACK_ID = "hand-back";
export const PRICE_ID = "price-of-input";

export type FieldId =
  typeof PRICE_ID | typeof COMPOSER_ID | typeof SEARCH_ID | typeof PAGE_ID | typeof ADDRESS_ID | typeof HAND_BACK_ID;

export function focusField(id: FieldId) {
  // Scrolling to the page's unseen field would move the picture under the pointer.
  document.getElementById(id)?.focus({ preventScroll: id === PAGE_ID });
}
