// How counts and dates are written.

export const counted = (count: number, thing: string) =>
  `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;

export const day = new Intl.DateTimeFormat("en", { dateStyle: "medium" });
