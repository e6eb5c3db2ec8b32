import "./Origin.css";

/** An origin with its host set apart. It is never cut short, as an imitation may differ only at the end. */
export function Origin({ origin }: { origin: string }) {
  const [, scheme, host] = /^([a-z]+:\/\/)?(.*)$/s.exec(origin) ?? [];
  return (
    <p className="origin" dir="ltr">
      {scheme}
      <strong>{host}</strong>
    </p>
  );
}
