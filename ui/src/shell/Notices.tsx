// What is told in the window's corner, until it is dismissed: a failure with no better place, and news of routines.

import { Bell } from "lucide-react";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import { openThread } from "../state/actions";
import type { News } from "../state/news";
import { useSession } from "../state/stores";
import "./Notices.css";

export function Notices() {
  const notice = useSession((session) => session.notice);
  const news = useSession((session) => session.news);
  return (
    <>
      {notice && (
        <div className="notice">
          <ErrorNote error={notice}>
            <Button onClick={() => useSession.setState({ notice: null })}>Dismiss</Button>
          </ErrorNote>
        </div>
      )}
      <div className="news" role="status">
        {news.map((item) => (
          <NewsCard key={item.title} item={item} />
        ))}
      </div>
    </>
  );
}

function NewsCard({ item }: { item: News }) {
  const { title, text, thread } = item;
  const dismiss = () => useSession.setState(({ news }) => ({ news: news.filter((other) => other !== item) }));
  return (
    <div className="news-card floating">
      <Bell />
      <div>
        <strong>{title}</strong>
        <p>{text}</p>
        <div className="button-row">
          {thread && <Button onClick={() => openThread(thread).then(dismiss)}>Open the run</Button>}
          <Button onClick={dismiss}>Dismiss</Button>
        </div>
      </div>
    </div>
  );
}
