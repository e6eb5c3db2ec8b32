// A desktop may show no notifications, and those that it shows soon go, so the window keeps the latest.

import type { Event } from "../generated/protocol";

export type News = Extract<Event, { type: "notice" }>;

const MOST_NEWS = 3;

/** Newer news under a title takes the place of the older. */
export function withNews(news: News[], event: Event): News[] {
  if (event.type !== "notice") return news;
  return [...news.filter(({ title }) => title !== event.title), event].slice(-MOST_NEWS);
}
